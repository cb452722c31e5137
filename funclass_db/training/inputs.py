"""What callers give `train`, as rows and entries."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..classify.inputs import Sequences, add_sequences
from ..errors import InputError
from ..formats.labels.reader import read_labels
from ..formats.schemes.notation import tidy_label
from ..formats.schemes.reader import read_scheme
from ..progress import log
from ..records import Entry, LabelRow, PathLike
from ..reference.identifiers import identify
from ..scheme import Notation, Scheme
from ..store.connection import Store
from ..store.reference import Reference
from ..store.schemes import cached_scheme
from ..store.spool import spool
from ..support.files import as_path
from ..support.memory import few_collections

Labels = PathLike | Mapping[str, str | Iterable[str] | None]

_CACHED: dict[str, Notation] = {"go": "ontology", "ec": "ec"}


@few_collections()
def label_rows(labels: Labels, column: str | None) -> list[LabelRow]:
    if not isinstance(labels, Mapping):
        return list(read_labels(labels, column))
    if not labels:
        raise InputError("there are no labels to train on")
    return [
        LabelRow((key,), tidy_label(label))
        for key, given in labels.items()
        for label in ([given] if isinstance(given, str) else list(given or ()) or [""])
    ]


def scheme_from(store: Store, given: PathLike | Scheme | None) -> Scheme | None:
    """`go` and `ec` stand for the schemes that were fetched or imported."""
    if isinstance(given, Scheme):
        given.validate()
        return given
    if isinstance(given, str) and given in _CACHED and not Path(given).is_file():
        if not (cached := cached_scheme(store, _CACHED[given])):
            raise InputError(f"no such scheme is cached; `funclass fetch {given}` gets it")
        return cached
    return None if given is None else read_scheme(given)


def own_entries(sequences: "Sequences") -> dict[str, Entry]:
    """A lab's own proteins, by name."""
    entries = {}
    with spool() as checked:
        add_sequences(checked, sequences)
        for each in checked:
            if each.problem:
                where = as_path(sequences) or "sequences"
                log.warning("%s: '%s' is skipped: %s", where, each.name, each.problem)
            else:
                own = Entry(each.name, name=each.description, sequence=each.sequence, private=True)
                entries[each.name] = own
    return entries


def background_from(given: "Sequences | None") -> frozenset[str] | None:
    """A proteome's distinct sequences; none for the word `none`."""
    if given is None or given == "none":
        return None if given is None else frozenset()
    if not (sequences := frozenset(each.sequence for each in own_entries(given).values())):
        raise InputError("the background has no protein", as_path(given))
    return sequences


def uncached_keys(reference: Reference, rows: Sequence[LabelRow]) -> list[str]:
    fits = identify(reference, {row.keys for row in rows})
    return [key for keys, found in fits.items() if not found for key in keys]
