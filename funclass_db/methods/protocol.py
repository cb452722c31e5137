"""What every method is. `registry` says what each one uses."""

from collections.abc import Sequence
from typing import ClassVar, Protocol, runtime_checkable

from ..evidence.base_view import BaseView
from ..records import ClassScores, Query
from ..settings import Settings

NO_HIT = "no hit"
NO_SIMILAR_INSTANCE = "no similar instance"
BELOW_THRESHOLD = "below the threshold"
BELOW_CUTOFFS = "below the cut-offs"
NEAR_NEGATIVE = "its closest known relative has no class either"
LOWEST_SCORE = 0.01


class Method(Protocol):
    revision: ClassVar[int]
    """Raised whenever the same input would get other scores."""

    def __init__(self, view: BaseView, settings: Settings) -> None: ...

    def predict(self, queries: Sequence[Query]) -> list[ClassScores]:
        """Scores for each query, whatever else is in the batch.

        Queries with a `problem` never get here. Under `ignore_same` their own hits are already
        gone, and `BaseView.same_instances` names the instances that must not count.
        A result without scores gives `NO_HIT`, `NO_SIMILAR_INSTANCE` or the like as its reason.
        """


@runtime_checkable
class InfersTaxon(Protocol):
    """A method that can tell from the hits which kingdom a file is of."""

    @property
    def depends_on_taxon(self) -> bool:
        """Whether any class of the base is foreign to some part of the tree of life."""

    def common_kingdom(self, queries: Sequence[Query]) -> str:
        """Of a fair sample of a file; empty unless the queries clearly agree."""
