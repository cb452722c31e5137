"""A separate test set, read just as `train --replace` would read it, but never stored."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..evidence.base_view import BaseView
from ..formats.domains.interproscan import read_interproscan
from ..formats.entries.identifiers import subject_keys
from ..formats.labels.layout import Columns
from ..progress import log
from ..records import Entry, PathLike
from ..scheme import Scheme
from ..store.entries import load_entries
from ..support.files import as_path
from ..training.inputs import Labels, given_labels, own_entries
from ..training.train import dry_run
from ..training.training_set import TrainingSet
from .trials import Protein

if TYPE_CHECKING:
    from ..classify.inputs import Sequences


def proteins_to_test(
    view: BaseView, labels: Labels, sequences: "Sequences | None", interpro: PathLike | None
) -> tuple[dict[str, Protein], Scheme]:
    """The proteins, and the scheme grown by their new classes, which count as missed."""
    content, path = view.content, as_path(labels)
    own = {} if sequences is None else own_entries(sequences)
    scanned: dict[str, set[str]] = {}
    for name, domains in read_interproscan(interpro) if interpro else ():
        if sequences is None:
            own[name] = Entry(name, private=True)
        for key in {name, *subject_keys(name)}:
            scanned.setdefault(key, set()).update(
                each.interpro for each in domains if each.interpro
            )

    given = given_labels(labels, Columns(), None)
    training_set = TrainingSet(given.rows, path, own=own | given.own, mode="replace")
    draft = dry_run(content, view.reference, training_set)
    if draft.left_out:
        _, key, label, cause = draft.left_out[0]
        count = f"{len(draft.left_out):,}"
        log.warning("Test rows left out: %s, such as %s '%s': %s", count, key, label, cause)
    changed = content.members() | {change.accession: change.after for change in draft.changes}
    members = [each for each in changed.values() if each]
    stored = load_entries(content.store, [each.revision.id for each in members])
    proteins = {}
    for member in members:
        entry = draft.unstored.get(member.revision.digest) or stored[member.revision.id]
        if interpro:
            entry = replace(entry, interpro=tuple(sorted(scanned.get(entry.accession, ()))))
        proteins[member.accession] = Protein(entry, member.classes)
    return proteins, draft.scheme
