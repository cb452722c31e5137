"""A call of `train`: its options, checked and read into a training set."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict, Unpack

from ..classify.inputs import Sequences
from ..errors import InputError
from ..records import PathLike
from ..scheme import Scheme
from ..store import versions
from ..store.committing import Committed
from ..store.connection import Store
from ..store.reference import Reference
from ..support.files import as_path
from .annotation_labels import Source
from .inputs import Labels, background_from, label_rows, own_entries, scheme_from, uncached_keys
from .train import train
from .training_set import TrainingSet


class TrainOptions(TypedDict, total=False):
    source: Source | None
    scheme: PathLike | Scheme | None
    sequences: "Sequences | None"
    background: "Sequences | None"
    add: bool
    replace: bool
    strict: bool
    column: str | None
    evidence: str
    keep_indirect: bool
    words: str
    fetch: bool
    message: str


@dataclass(frozen=True)
class _Options:
    source: Source | None = None
    scheme: PathLike | Scheme | None = None
    sequences: "Sequences | None" = None
    background: "Sequences | None" = None
    add: bool = False
    replace: bool = False
    strict: bool = False
    column: str | None = None
    evidence: str = "experimental"
    keep_indirect: bool = False
    words: str = ""
    fetch: bool = False
    message: str = ""


def train_on(
    store: Store, name: str, labels: "Labels | None", **options: Unpack[TrainOptions]
) -> Committed:
    how = _Options(**options)
    if how.add and how.replace:
        raise InputError("choose --add or --replace, not both")
    if labels is not None and how.source:
        raise InputError("give a labels file or --from, not both")
    if labels is None and not how.source:
        changes_more = how.scheme or how.words or how.background is not None
        if how.replace or how.sequences or not changes_more:
            raise InputError("give a labels file, or --from ec, go or location")
        if how.add or how.fetch or how.keep_indirect or how.evidence != "experimental":
            raise InputError("--add, --fetch, --evidence and --keep-indirect need labels")
        versions.find(store, name)
    path = as_path(labels)
    if how.column is not None and not path:
        raise InputError("--column chooses a column of a labels file, and none is given")
    training_set = TrainingSet(
        rows=[] if labels is None else label_rows(labels, how.column),
        path=path,
        source=how.source or "",
        scheme=scheme_from(store, how.scheme),
        own={} if how.sequences is None else own_entries(how.sequences),
        mode="add" if how.add else "replace" if how.replace else "set",
        strict=how.strict,
        evidence=how.evidence,
        keep_indirect=how.keep_indirect,
        collection=how.words,
        background=background_from(how.background),
    )
    if how.fetch:
        from ..reference.fetching import fetch_missing  # slow to load

        missing = uncached_keys(Reference(store), training_set.rows)
        fetch_missing(store, set(missing) - training_set.own.keys())
    origin = f"train --from {how.source}" if how.source else f"train {Path(path or '').name}"
    return train(store, name, training_set, origin.strip(), how.message)
