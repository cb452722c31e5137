"""Protein and coding sequences."""
