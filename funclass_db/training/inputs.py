"""What callers give `train`, as rows and entries."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ..classify.inputs import Sequences, add_sequences
from ..errors import InputError
from ..formats.files.source import name_of, rereadable
from ..formats.labels.files import is_card_index, sort_files
from ..formats.labels.frames import frame_labels, pair_labels
from ..formats.labels.headers import fasta_labels
from ..formats.labels.label_set import LabelSet, label_set
from ..formats.labels.layout import Columns
from ..formats.labels.reader import read_labels
from ..formats.schemes.reader import read_scheme
from ..progress import log
from ..records import Cutoff, Entry, LabelRow, PathLike
from ..reference.identifiers import identify
from ..scheme import Notation, Scheme
from ..store.committing import LeftOut
from ..store.connection import Store
from ..store.reference import Reference
from ..store.schemes import cached_scheme
from ..store.spool import spool
from ..support.files import as_path
from ..support.memory import few_collections

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Labels: TypeAlias = "PathLike | Sequence[PathLike] | Mapping[str, Any] | DataFrame | Series[Any]"
SchemeFiles = PathLike | Sequence[PathLike]

_CACHED: dict[str, Notation] = {"go": "ontology", "ec": "ec"}


@dataclass
class GivenLabels:
    rows: list[LabelRow] = field(default_factory=list)
    faulty: list[LeftOut] = field(default_factory=list)
    own: dict[str, Entry] = field(default_factory=dict)
    is_release: bool = False
    cutoff: Cutoff | None = None
    scheme: Scheme | None = None
    path: PathLike | None = None
    """The file to which the rows' line numbers refer, if there is just one."""


def paths_in(given: object) -> list[PathLike]:
    """None for data that is in memory."""
    items = given if isinstance(given, list | tuple) else [given]
    paths = [path for each in items if (path := as_path(each)) is not None]
    return paths if len(paths) == len(items) else []


@few_collections()
def given_labels(labels: Labels, columns: Columns, class_pattern: str | None) -> GivenLabels:
    if paths := paths_in(labels):
        with ExitStack() as stack:
            opened = [p if Path(p).is_dir() else stack.enter_context(rereadable(p)) for p in paths]
            return _from_files(opened, columns, class_pattern)
    if class_pattern is not None:
        raise InputError("--class-pattern finds classes in FASTA headers, and no FASTA is given")
    given: Any = labels
    if hasattr(given, "itertuples"):
        found = label_set(frame_labels(given, columns))
    elif not hasattr(given, "items"):
        raise InputError("labels must be files, a DataFrame, a Series or a dict")
    elif columns != Columns():
        raise InputError("--column chooses a column of a labels file, and none is given")
    else:
        found = label_set(pair_labels(given.items()))
    if not (found.rows or found.unusable):
        raise InputError("there are no labels to train on")
    return _with_entries(found)


def _from_files(paths: Sequence[PathLike], columns: Columns, pattern: str | None) -> GivenLabels:
    """Beside a table, FASTA gives the sequences; alone, it gives the classes too."""
    fasta, tables, schemes = sort_files(paths)
    if tables and pattern is not None:
        raise InputError("--class-pattern is for FASTA given without a table of labels", tables[0])
    if tables:
        read = (read_labels(each, *columns.classes, protein=columns.protein) for each in tables)
        given = _with_entries(label_set(chain.from_iterable(read)))
        given.own = joined_entries(given.own, own_entries(*fasta))
        given.is_release = all(map(is_card_index, tables))
    elif not fasta:
        cause = "these files are schemes; give labels with them, or give them with --scheme"
        raise InputError(cause, name_of(schemes[0]))
    elif columns.protein is not None:
        raise InputError("--protein-column is for a table, and only FASTA is given")
    else:
        given = _with_entries(label_set(fasta_labels(fasta, columns.classes, pattern)))
    given.scheme = read_scheme(*schemes) if schemes else None
    given.path = name_of(labelled[0]) if len(labelled := tables or fasta) == 1 else None
    return given


def _with_entries(found: LabelSet) -> GivenLabels:
    return GivenLabels(
        found.rows,
        [LeftOut(row.line, row.keys[0], row.label, cause) for row, cause in found.unusable],
        {
            name: _own(name, each.description, each.sequence)
            for name, each in found.proteins.items()
        },
        found.is_release,
        found.cutoff,
    )


def _own(name: str, description: str, sequence: str) -> Entry:
    return Entry(name, name=description, sequence=sequence, private=True)


def scheme_from(store: Store, given: SchemeFiles | Scheme | None) -> Scheme | None:
    """`go` and `ec` stand for the schemes that were fetched or imported."""
    if given is None:
        return None
    if isinstance(given, Scheme):
        given.validate()
        return given
    if not (paths := paths_in(given)):
        raise InputError("a scheme must be a file, a list of files or a Scheme")
    first = paths[0]
    if isinstance(first, str) and first in _CACHED and not (paths[1:] or Path(first).is_file()):
        if not (cached := cached_scheme(store, _CACHED[first])):
            raise InputError(f"no such scheme is cached; `funclass fetch {first}` gets it")
        return cached
    return read_scheme(*paths)


def own_entries(*sources: "Sequences") -> dict[str, Entry]:
    """A lab's own proteins, by name."""
    entries: dict[str, Entry] = {}
    for sequences in sources:
        found = {}
        with spool() as checked:
            add_sequences(checked, sequences)
            for each in checked:
                if each.problem:
                    where = as_path(sequences) or "sequences"
                    log.warning("%s: '%s' is skipped: %s", where, each.name, each.problem)
                else:
                    found[each.name] = _own(each.name, each.description, each.sequence)
        entries = joined_entries(entries, found, as_path(sequences))
    return entries


def joined_entries(
    first: dict[str, Entry], second: dict[str, Entry], path: PathLike | None = None
) -> dict[str, Entry]:
    for name in sorted(first.keys() & second.keys()):
        if first[name].sequence != second[name].sequence:
            raise InputError(f"'{name}' has another sequence in another input", path)
    return first | second


def background_from(given: "Sequences | None") -> frozenset[str] | None:
    """A proteome's distinct sequences; none for the word `none`."""
    if given is None or given == "none":
        return None if given is None else frozenset()
    if not (sequences := frozenset(each.sequence for each in own_entries(given).values())):
        raise InputError("the background has no protein", as_path(given))
    return sequences


def uncached_keys(reference: Reference, rows: Iterable[LabelRow]) -> list[str]:
    fits = identify(reference, {row.keys for row in rows})
    return [key for keys, found in fits.items() if not found for key in keys]
