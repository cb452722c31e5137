"""Shrinking a base with IB3."""
