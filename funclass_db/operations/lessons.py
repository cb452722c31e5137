"""What callers give `train`, as rows and entries."""

from collections.abc import Iterable, Mapping, Sequence

from ..errors import InputError
from ..files import as_path
from ..formats.labels import read_labels
from ..formats.notation import tidy_label
from ..formats.schemes import read_scheme
from ..memory import few_collections
from ..progress import log
from ..records import Entry, LabelRow, PathLike
from ..scheme import Scheme
from ..store.reference import Reference
from ..store.spool import spool
from .identifying import identify
from .submitting import Sequences, add_sequences

Labels = PathLike | Mapping[str, str | Iterable[str] | None]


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


def scheme_from(given: PathLike | Scheme | None) -> Scheme | None:
    if isinstance(given, Scheme):
        given.validate()
        return given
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


def uncached_keys(reference: Reference, rows: Sequence[LabelRow]) -> list[str]:
    fits = identify(reference, {row.keys for row in rows})
    return [key for keys, found in fits.items() if not found for key in keys]
