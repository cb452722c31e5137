"""An instance's classes, with their regions and notes, carried through changes."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..records import Region
from ..scheme import Scheme
from ..store.committing import Draft
from ..store.connection import Store
from ..store.content import Content, Regions, StoredInstance


class Label(NamedTuple):
    """One class of one instance, in one region. A negative has one, with an empty `class_id`."""

    accession: str
    class_id: str
    private: bool
    active: bool
    start: int | None
    end: int | None
    note: str


def labels_of(member: StoredInstance) -> Iterator[Label]:
    """A class above the instance's own is among them if it has a region or a note."""
    remarked = {key for key, _ in (*member.regions, *member.notes)}
    for key in sorted({*member.classes, *remarked}) or [""]:
        note = "; ".join(text for each, text in member.notes if each == key)
        regions: list[tuple[int | None, int | None]] = [r for c, r in member.regions if c == key]
        for start, end in regions or [(None, None)]:
            yield Label(member.accession, key, member.private, member.active, start, end, note)


def labels_in(content: Content) -> Iterator[Label]:
    for member in content.members().values():
        yield from labels_of(member)


def written(member: StoredInstance | None) -> tuple[str, ...]:
    """Its classes as people read them, each with its region: `Kinase (1-240)`."""
    labels = labels_of(member) if member else ()
    return tuple(
        f"{each.class_id} ({each.start}-{each.end})" if each.start else each.class_id
        for each in labels
        if each.class_id
    )


def labelled(
    member: StoredInstance,
    scheme: Scheme,
    classes: Iterable[str],
    regions: Iterable[tuple[str, Region]],
    notes: Iterable[tuple[str, str]],
) -> StoredInstance:
    """With these classes, and those of the regions and notes that belong to them."""
    specific = scheme.most_specific(classes)
    held = scheme.closure(specific) or {""}
    return member._replace(
        classes=specific,
        regions=tuple(sorted({each for each in regions if each[0] in held})),
        notes=tuple(sorted({each for each in notes if each[0] in held})),
    )


def with_both(one: StoredInstance, other: StoredInstance, scheme: Scheme) -> StoredInstance:
    """The first, with the other's labels too."""
    regions, notes = one.regions + other.regions, one.notes + other.notes
    return labelled(one, scheme, one.classes + other.classes, regions, notes)


def reclassed(
    member: StoredInstance, scheme: Scheme, new_id: Callable[[str], str]
) -> StoredInstance | None:
    """Under another scheme, where `new_id` is empty for a class that is gone.

    An instance that loses all its classes goes: it has not become a known negative.
    """
    if not member.classes:
        return member
    if not (classes := [new for each in member.classes if (new := new_id(each))]):
        return None
    regions = [(new_id(key), region) for key, region in member.regions]
    notes = [(new_id(key), text) for key, text in member.notes]
    # What has a region or a note was said of the protein, even if it is no ancestor any more.
    classes += [key for key, _ in (*regions, *notes) if key]
    return labelled(member, scheme, classes, regions, notes)


def regions_on(store: Store, draft: Draft, old: StoredInstance, new: StoredInstance) -> Regions:
    """The old regions, where their residues lie in the new sequence. Lost ones go in the notes."""
    if not old.regions or old.revision.digest == new.revision.digest:
        return old.regions
    entries = draft.entries(store, [old, new])
    before, after = entries[old.revision].sequence, entries[new.revision].sequence
    regions = set()
    for key, (start, end) in old.regions:
        residues = before[start - 1 : end]
        at = start - 1 if after[start - 1 : end] == residues else after.find(residues)
        if at >= 0:
            regions.add((key, Region(at + 1, at + len(residues))))
        else:
            draft.notes.append(
                f"The residues {start}-{end} of {old.accession} have changed, so '{key}' has lost"
                " that region"
            )
    return tuple(sorted(regions))


def with_record_of(new: StoredInstance, *olds: StoredInstance | None) -> StoredInstance:
    """An instance keeps what compaction found for as long as its entry and classes stay."""
    for old in olds:
        if old and (old.revision.digest, old.classes) == (new.revision.digest, new.classes):
            return old._replace(regions=new.regions, notes=new.notes, curated=new.curated)
    return new._replace(active=True, successes=None, attempts=None)
