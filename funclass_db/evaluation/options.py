"""What `evaluate` can be asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypedDict, get_args

from ..classify.domain_sources import with_profiles
from ..errors import InputError, NotFoundError
from ..methods.registry import FREQUENCY, declared, for_method, refuse_unused
from ..records import PathLike
from ..settings import Accuracy, Settings, check_share
from .trials import QUERY_KINDS, QueryKind

if TYPE_CHECKING:
    from ..classify.inputs import Sequences
    from ..training.inputs import Labels

Split = Literal["k-fold", "leave-one-out", "homologues", "organism", "classes", "outsiders"]


class EvaluationOptions(TypedDict, total=False):
    methods: str | Sequence[str]
    """Each is tried on each version. `frequency` is the floor that class frequencies give."""
    query: QueryKind | None
    split: Split | None
    folds: int
    max_identity: float | None
    """For the `homologues` split, which it implies: closer proteins share a fold."""
    organism: str
    """For the `organism` split, which it implies: the one taxon to leave out."""
    test: "Labels | None"
    """Labels of other proteins to test on, in place of a split."""
    sequences: "Sequences | None"
    interpro: PathLike | None
    """With `sequences`, the test proteins' own data, where they are not cached."""
    profiles: PathLike | None
    """A library of HMMER profiles to scan the tested proteins with, as `classify` does."""
    sample: int
    """The most proteins to test."""
    seed: int
    shuffle: bool
    """Deal the labels out at random first: a control that must fall to `frequency`."""
    roots: bool
    """Whether an ontology's roots count as terms."""
    twelve_way: bool
    terms: str | Sequence[str]
    """For the twelve-way table, which they imply. Without them it takes every eligible class."""
    accuracy: Accuracy
    sensitive: bool
    feature_selection: bool
    weighted_interpro: bool
    min_proteins: int
    threads: int | None


@dataclass
class Plan:
    """The options with their defaults, checked."""

    methods: Sequence[str] = ()
    query: QueryKind | None = None
    split: Split | None = None
    folds: int = 10
    max_identity: float | None = None
    organism: str = ""
    test: "Labels | None" = None
    sequences: "Sequences | None" = None
    interpro: PathLike | None = None
    profiles: PathLike | None = None
    sample: int = 10_000
    seed: int = 0
    shuffle: bool = False
    roots: bool = True
    twelve_way: bool = False
    terms: Sequence[str] = ()
    accuracy: Accuracy = "medium"
    sensitive: bool = False
    feature_selection: bool = False
    weighted_interpro: bool = False
    min_proteins: int = 50
    threads: int | None = None

    def __post_init__(self) -> None:
        self.methods, self.terms = listed(self.methods), listed(self.terms)
        self.twelve_way |= bool(self.terms)
        if not self.twelve_way:
            floor = [FREQUENCY] * self.shuffle
            self.methods = listed([*(self.methods or [Settings().method]), *floor])
        for name in self.methods:
            declared(name)
        if not self.twelve_way:
            refuse_unused(self.shared_settings, self.methods)
        if self.kind not in QUERY_KINDS:
            raise NotFoundError("kind of query", self.kind, QUERY_KINDS)
        for name, least in (("folds", 2), ("sample", 1), ("min_proteins", 2), ("threads", 1)):
            if (value := getattr(self, name)) is not None and value < least:
                raise InputError(f"--{name.replace('_', '-')} must be at least {least}")
        check_share("an identity", self.max_identity)
        if self.test is None and not (self.sequences is None and self.interpro is None):
            raise InputError("--sequences and --interpro describe the proteins of --test")
        self._settle_split()

    def _settle_split(self) -> None:
        if self.split not in (None, *get_args(Split)):
            raise NotFoundError("split", self.split, get_args(Split))
        implied: dict[Split, bool] = {
            "homologues": self.max_identity is not None,
            "organism": bool(self.organism),
            "k-fold": self.twelve_way,
        }
        wanted = {split for split, given in implied.items() if given}
        wanted.update([self.split] if self.split else [])
        ways = sorted([*wanted, *["a test file"] * (self.test is not None)])
        if ways[1:]:
            raise InputError(f"these options ask for both {ways[0]} and {ways[1]}; choose one")
        self.split = wanted.pop() if wanted else "k-fold"

    @property
    def kind(self) -> QueryKind:
        return self.query or ("interpro" if self.twelve_way or self.interpro else "sequence")

    def settings(self, method: str) -> Settings:
        return for_method(self.shared_settings, method)

    @property
    def shared_settings(self) -> Settings:
        settings = Settings(
            accuracy=self.accuracy,
            sensitive=self.sensitive,
            feature_selection=self.feature_selection,
            weighted_interpro=self.weighted_interpro,
            min_proteins=self.min_proteins,
        )
        return with_profiles(settings, self.profiles)


def listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))
