"""A call of `train`: its options, checked and read into a training set."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict, Unpack

from ..classify.inputs import Sequences
from ..errors import InputError
from ..formats.labels.layout import Columns
from ..scheme import Scheme
from ..store import versions
from ..store.committing import Committed
from ..store.connection import Store
from ..store.reference import Reference
from ..support.files import file_names
from .annotation_labels import Source
from .inputs import (
    GivenLabels,
    Labels,
    SchemeFiles,
    background_from,
    given_labels,
    joined_entries,
    own_entries,
    paths_in,
    scheme_from,
    uncached_keys,
)
from .train import train
from .unusable_rows import UsersLabels


class TrainOptions(TypedDict, total=False):
    source: Source | None
    scheme: SchemeFiles | Scheme | None
    sequences: "Sequences | None"
    background: "Sequences | None"
    add: bool
    replace: bool
    strict: bool
    lenient: bool
    column: str | Sequence[str] | None
    protein_column: str | None
    class_pattern: str | None
    evidence: str
    keep_indirect: bool
    words: str
    fetch: bool
    message: str


@dataclass(frozen=True)
class _Options:
    source: Source | None = None
    scheme: SchemeFiles | Scheme | None = None
    sequences: "Sequences | None" = None
    background: "Sequences | None" = None
    add: bool = False
    replace: bool = False
    strict: bool = False
    lenient: bool = False
    column: str | Sequence[str] | None = None
    protein_column: str | None = None
    class_pattern: str | None = None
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
    if how.strict and how.lenient:
        raise InputError("choose --strict or --lenient, not both")
    if labels is not None and how.source:
        raise InputError("give a labels file or --from, not both")
    if labels is None and not how.source:
        changes_more = how.scheme or how.words or how.background is not None
        if how.replace or how.sequences or not changes_more:
            raise InputError("give a labels file, or --from ec, go or location")
        if how.add or how.fetch or how.keep_indirect or how.evidence != "experimental":
            raise InputError("--add, --fetch, --evidence and --keep-indirect need labels")
        versions.find(store, name)
    given = _read(labels, how)
    if given.rows and not (given.own or how.fetch or store.path.exists()):
        raise InputError(
            f"no row can be trained on, as there is no database at {store.path}. Give the "
            "proteins' FASTA file too; UniProt's entries need `funclass import` or --fetch",
            given.path,
        )
    training_set = UsersLabels(
        rows=given.rows,
        faulty=given.faulty,
        path=given.path,
        source=how.source or "",
        scheme=given.scheme or scheme_from(store, how.scheme),
        own=given.own,
        is_release=given.is_release,
        cutoff=given.cutoff,
        mode="add" if how.add else "replace" if how.replace else "set",
        strict=how.strict,
        lenient=how.lenient,
        evidence=how.evidence,
        keep_indirect=how.keep_indirect,
        collection=how.words,
        background=background_from(how.background),
    )
    if how.fetch:
        from ..reference.fetching import fetch_missing  # slow to load

        missing = uncached_keys(Reference(store), training_set.rows)
        fetch_missing(store, set(missing) - training_set.own.keys())
    origin = f"--from {how.source}" if how.source else file_names(*paths_in(labels))
    return train(store, name, training_set, f"train {origin}".strip(), how.message)


def _read(labels: "Labels | None", how: _Options) -> GivenLabels:
    levels = [how.column] if isinstance(how.column, str | int) else how.column or ()
    protein = None if how.protein_column is None else str(how.protein_column)
    columns = Columns(tuple(map(str, levels)), protein)
    if labels is None:
        if columns != Columns() or how.class_pattern is not None:
            raise InputError("--column, --protein-column and --class-pattern need a labels file")
        given = GivenLabels()
    else:
        given = given_labels(labels, columns, how.class_pattern)
    if given.scheme and how.scheme is not None:
        raise InputError("one of the files is a scheme; give every part of it with --scheme")
    if how.sequences is not None:
        given.own = joined_entries(given.own, own_entries(how.sequences))
    return given
