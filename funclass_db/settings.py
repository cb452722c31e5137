"""The choices that a prediction depends on."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from .errors import InputError, NotFoundError

Accuracy = Literal["high", "medium", "low"]
THRESHOLDS: dict[Accuracy, float] = {"high": 0.8, "medium": 0.5, "low": 0.2}

SEARCH_REVISION = 1
"""Raised whenever the same query and targets may give other hits."""


@dataclass(frozen=True, slots=True)
class Settings:
    method: str = "weighted"
    accuracy: Accuracy = "medium"
    min_confidence: float | None = None
    """Call at this confidence, in place of the accuracy level's."""
    taxon: str = ""
    """A taxon that the queries belong to; classes foreign to it are ruled out."""
    ignore_same: bool = False
    """Drop hits and instances that have the query's accession or its exact sequence."""
    sensitive: bool = False
    feature_selection: bool = False
    weighted_interpro: bool = False
    min_proteins: int = 50
    """The fewest proteins for which `svm`, `smo` and `adaboost` learn a class."""

    def __post_init__(self) -> None:
        if self.accuracy not in THRESHOLDS:
            raise NotFoundError("accuracy level", self.accuracy, THRESHOLDS)
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(f"a confidence lies between 0 and 1, not at {self.min_confidence}")


class Choices(TypedDict, total=False):
    """The fields of `Settings`, as keyword arguments."""

    method: str
    accuracy: Accuracy
    min_confidence: float | None
    taxon: str
    ignore_same: bool
    sensitive: bool
    feature_selection: bool
    weighted_interpro: bool
    min_proteins: int
