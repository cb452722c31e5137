"""A separate test set, read just as `train --replace` would read it, but never stored."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..evaluation.trials import Protein
from ..files import as_path
from ..formats.identifiers import subject_keys
from ..formats.interproscan import read_interproscan
from ..methods.knowledge import Knowledge
from ..progress import log
from ..records import Entry, PathLike
from ..scheme import Scheme
from ..store.entries import load_entries
from .lessons import Labels, label_rows, own_entries
from .training import Lesson, rehearse

if TYPE_CHECKING:
    from .submitting import Sequences


def proteins_to_test(
    knowledge: Knowledge, labels: Labels, sequences: "Sequences | None", interpro: PathLike | None
) -> tuple[dict[str, Protein], Scheme]:
    """The proteins, and the scheme grown by their new classes, which count as missed."""
    content, path = knowledge.content, as_path(labels)
    own = {} if sequences is None else own_entries(sequences)
    scanned: dict[str, set[str]] = {}
    for name, ids in read_interproscan(interpro) if interpro else ():
        if sequences is None:
            own[name] = Entry(name, private=True)
        for key in {name, *subject_keys(name)}:
            scanned.setdefault(key, set()).update(ids)

    lesson = Lesson(label_rows(labels, None), path, own=own, mode="replace")
    draft = rehearse(content, knowledge.reference, lesson)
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
