"""What to train a base on, once it has been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..records import Cutoff, Entry, LabelRow, PathLike
from ..scheme import Scheme

Mode = Literal["set", "overwrite", "add", "replace"]
"""`overwrite` is `set` in which a negative does erase classes: a curator has said so."""


@dataclass
class TrainingSet:
    """What to train, and how."""

    rows: Sequence[LabelRow] = ()
    path: PathLike | None = None
    source: str = ""
    scheme: Scheme | None = None
    own: Mapping[str, Entry] = field(default_factory=dict)
    """Proteins that need not be in the reference, by the key that the rows use."""
    is_release: bool = False
    """The labels are a database's own, so they yield to curators as those of a `source` do."""
    cutoff: Cutoff | None = None
    """For a new base."""
    mode: Mode = "set"
    strict: bool = False
    evidence: str = "experimental"
    keep_indirect: bool = False
    collection: str = ""
    words: frozenset[str] | None = None
    """For a new base without a collection; by default they are built from the cached names."""
    background: frozenset[str] | None = None
    """Its sequences. None keeps the base's, and an empty set removes it."""

    @property
    def is_annotation(self) -> bool:
        """Whether the labels are anyone's but a curator's."""
        return bool(self.source) or self.is_release
