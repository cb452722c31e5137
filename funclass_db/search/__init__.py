"""The built-in homology search: sequences in, hits out."""

from typing import TYPE_CHECKING, Any

from .targets import SequenceTargets, Targets

if TYPE_CHECKING:
    from .searcher import Searcher

__all__ = ["REVISION", "Searcher", "SequenceTargets", "Targets"]

REVISION = 1
"""Raised whenever the same query and targets may give other hits."""


def __getattr__(name: str) -> Any:
    if name != "Searcher":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .searcher import Searcher  # loads NumPy

    return Searcher
