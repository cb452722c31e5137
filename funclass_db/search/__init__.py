"""The built-in homology search: sequences in, hits out.

Raise `settings.SEARCH_REVISION` whenever the same query and targets may give other hits.
"""

from .searcher import Searcher
from .targets import SequenceTargets, Targets

__all__ = ["Searcher", "SequenceTargets", "Targets"]
