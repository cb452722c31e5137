"""Protein entries, in UniProt's formats."""
