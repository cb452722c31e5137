"""Class schemes, and the spelling of their classes."""
