"""The choices that a prediction depends on."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Literal, TypedDict

from .errors import InputError, NotFoundError

Accuracy = Literal["high", "medium", "low"]
THRESHOLDS: dict[Accuracy, float] = {"high": 0.8, "medium": 0.5, "low": 0.2}

NO_TAXON = "none"
PFAM = "pfam"
"""In place of a file of profiles: the library that was fetched."""
SEARCH_REVISION = 2
"""Raised whenever the same query and targets may give other hits."""
LISTED_SEQUENCES = 32
"""The most distinct sequences that a search lists for one query."""
OF_SAMPLE = "taxon", "dna", "genetic_code", "member_databases"
"""The settings that each sample has for itself. A finished run has those that all of them share."""


@dataclass(frozen=True, slots=True)
class Settings:
    method: str = "weighted"
    accuracy: Accuracy = "medium"
    min_confidence: float | None = None
    """Call at this confidence, in place of the accuracy level's."""
    min_identity: float | None = None
    min_coverage: float | None = None
    """No class without a hit in it that has these, in place of the cut-offs kept with the base."""
    taxon: str = ""
    """Classes foreign to it are ruled out. Without one it is inferred; `none` rules nothing out."""
    ignore_same: bool = False
    """Drop hits and instances that have the query's accession or its exact sequence."""
    sensitive: bool = False
    feature_selection: bool = False
    weighted_interpro: bool = False
    min_proteins: int = 50
    """The fewest proteins for which `svm`, `smo` and `adaboost` learn a class."""
    profiles: str = field(default="", compare=False)
    """Where the library of profiles was. Only its content matters, which the digest names."""
    profiles_digest: str = ""
    member_databases: str = ""
    """If the domains came in a table of HMMER's: how InterPro's signatures among them begin."""
    dna: str | None = None
    """The kind of DNA that the proteins were read from."""
    genetic_code: int | None = None

    def __post_init__(self) -> None:
        if self.accuracy not in THRESHOLDS:
            raise NotFoundError("accuracy level", self.accuracy, THRESHOLDS)
        check_share("a confidence", self.min_confidence)
        check_share("an identity", self.min_identity)
        check_share("a coverage", self.min_coverage)

    def shared_by(self, samples: Collection[object]) -> "Settings":
        """With each of `OF_SAMPLE` as all the `samples` have it, or else at its default."""
        found = {name: {getattr(each, name) for each in samples} for name in OF_SAMPLE}
        shared = {name: values.pop() for name, values in found.items() if len(values) == 1}
        return replace(self, **{name: getattr(Settings(), name) for name in OF_SAMPLE} | shared)


def check_share(what: str, value: float | None) -> None:
    if value is not None and not 0 <= value <= 1:
        hint = f"; write {value:g}% as {value / 100:g}" if 1 < value <= 100 else ""
        raise InputError(f"{what} lies between 0 and 1, not at {value}{hint}")


class Reading(TypedDict, total=False):
    """How files are read as samples when they are split, as keyword arguments."""

    dna: str | None
    genetic_code: int | None
    contigs: str | PathLike[str] | None
    abundance: str | PathLike[str] | None
    sample: str | None
    threads: int | None


class Choices(TypedDict, total=False):
    """The fields of `Settings` that a user chooses, as keyword arguments."""

    method: str
    accuracy: Accuracy
    min_confidence: float | None
    min_identity: float | None
    min_coverage: float | None
    taxon: str
    ignore_same: bool
    sensitive: bool
    feature_selection: bool
    weighted_interpro: bool
    min_proteins: int
    profiles: str | PathLike[str] | None
    dna: str | None
    genetic_code: int | None
