"""The built-in homology search: sequences in, hits out."""

from .searcher import Searcher
from .targets import SequenceTargets, Targets

__all__ = ["REVISION", "Searcher", "SequenceTargets", "Targets"]

REVISION = 1
"""Raised whenever the same query and targets may give other hits."""
