"""Proteins with their classes."""
