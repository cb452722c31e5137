"""Adding a version to a base, so that no concurrent change is lost."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, Self

from .. import progress
from ..records import Cutoff, Entry, digest_of
from ..scheme import Scheme
from ..support.batching import batched
from ..support.memory import few_collections
from ..text import printable
from . import versions
from .authors import current_author
from .backgrounds import Background, save_background
from .connection import Store
from .content import Change, Content, StoredInstance
from .cutoffs import cutoffs_digest, save_cutoffs
from .digests import SetHash, now
from .entries import ensure_entries, load_entries
from .interning import intern_term_lists
from .jobs import Job, job
from .models import BaseRow, VersionRow
from .packing import entry_digest
from .reference import Reference, Revision
from .schemes import save_scheme, scheme_digest
from .version_links import Links, save_links
from .words import describe_entries, save_words, words_digest

BATCH = 20_000
_UNSTORED = 0
_ATTEMPTS_WITHOUT_LOCK = 2


class LeftOut(NamedTuple):
    line: int
    key: str
    label: str
    cause: str


@dataclass
class Draft:
    """The next version: its `parent` with some changes."""

    parent: Content | None
    scheme: Scheme
    words: frozenset[str]
    closed_scheme: bool = False
    collection: str = ""
    label_source: str = ""
    background: Background | None = None
    cutoffs: dict[str, Cutoff] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    replaced: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unstored: dict[bytes, Entry] = field(default_factory=dict)
    links: Links = field(default_factory=Links)
    changes_what_is_merged: bool = False

    @classmethod
    def after(cls, parent: Content, *, like: Content | None = None) -> Self:
        """No change yet to the instances; all else is the parent's, or another's."""
        model = like or parent
        kept = model.version.closed_scheme, model.version.collection, model.version.label_source
        return cls(parent, model.scheme, model.words, *kept, model.background, dict(model.cutoffs))

    def follow_scheme(self) -> Self:
        """Cut-offs follow a class that was renamed or replaced, unless the new one has its own."""
        for key in [each for each in self.cutoffs if each and each not in self.scheme]:
            cutoff = self.cutoffs.pop(key)
            successors = [each for each in self.scheme.replaced.get(key, ()) if each in self.scheme]
            if {self.cutoffs.setdefault(each, cutoff) for each in successors} != {cutoff}:
                self.notes.append(f"The cut-offs of '{key}' are gone with that class")
        return self

    def revision_of(self, entry: Entry) -> Revision:
        """Take in an entry that the reference does not have."""
        digest = entry_digest(entry)
        self.unstored[digest] = entry
        return Revision(_UNSTORED, digest)

    def entries(self, store: Store, members: Iterable[StoredInstance]) -> dict[Revision, Entry]:
        """The revisions that these pin, stored or not."""
        revisions = {each.revision for each in members}
        stored = load_entries(store, {each.id for each in revisions} - {_UNSTORED})
        return {each: stored.get(each.id) or self.unstored[each.digest] for each in revisions}

    def change(self, before: StoredInstance | None, after: StoredInstance | None) -> None:
        """Note a change, unless it is none."""
        if before != after and (member := before or after):
            self.changes.append(Change(member.accession, before, after))

    def exclude(self, member: StoredInstance) -> None:
        """Remove an instance on a curator's word."""
        self.changes.append(Change(member.accession, member, None, excluded=True))

    @property
    def records_a_decision(self) -> bool:
        """Whether it is worth a version even with its parent's content."""
        return self.changes_what_is_merged or any(each.is_decision for each in self.changes)


class Committed(NamedTuple):
    version: versions.VersionInfo
    draft: Draft
    is_new: bool


Plan = Callable[[Content | None, Reference], Draft]


@few_collections()
def commit(store: Store, name: str, plan: Plan, origin: str, message: str) -> Committed:
    """Store what `plan` makes of the base's newest version, planning again if another got in."""
    versions.require_unversioned(name)
    versions.check_name("base", name)
    planned = _planned(store, name, plan)
    if planned.changes_nothing and planned.head:
        return Committed(planned.head, planned.draft, is_new=False)
    with job(store) as work, store.large_cache():
        for attempt in count():
            # Losing race after race to quicker writers must end, so in the end take the lock.
            with store.writing() if attempt >= _ATTEMPTS_WITHOUT_LOCK else nullcontext():
                if attempt or Reference(store).number != planned.snapshot:
                    planned = _planned(store, name, plan)
                head, draft = planned.head, planned.draft
                if planned.changes_nothing and head:
                    return Committed(head, draft, is_new=False)
                stamp = {"origin": origin, "message": printable(message), "created": now()}
                pending = write_version(
                    work, draft, planned.summary | stamp | {"author": current_author()}
                )
                if _publish(work, name, head, pending):
                    return Committed(versions.by_id(store, pending), draft, is_new=True)
    raise AssertionError("the loop above never ends")


def newest_of(store: Store, name: str, head: Content | None) -> Content:
    """For plans that need the base to exist."""
    return head or Content(store, versions.find(store, name))


class _Planned(NamedTuple):
    head: versions.VersionInfo | None
    snapshot: int
    draft: Draft
    summary: dict[str, object]

    @property
    def changes_nothing(self) -> bool:
        same = all(getattr(self.head, key, None) == value for key, value in self.summary.items())
        return same and not self.draft.records_a_decision


def _planned(store: Store, name: str, plan: Plan) -> _Planned:
    """Whatever came of a snapshot that gc freed meanwhile, even a refusal, does not count."""
    while True:
        head, reference = versions.newest(store, name), Reference(store)
        try:
            draft = plan(head and Content(store, head), reference).follow_scheme()
        except Exception:
            if not reference.is_gone():
                raise
        else:
            if not reference.is_gone():
                return _Planned(head, reference.number, draft, summary_of(draft))


def summary_of(draft: Draft) -> dict[str, object]:
    """The new version's hashes and counts, from its parent's and the changes alone."""
    last = draft.parent.version if draft.parent else None
    set_hash = SetHash(last.instances_digest) if last else SetHash()
    instances, active, negatives = (
        (last.instances, last.active, last.negatives) if last else (0,) * 3
    )
    for _, before, after, _ in draft.changes:
        for member, sign, update in ((before, -1, set_hash.remove), (after, 1, set_hash.add)):
            if member:
                update(member.digest)
                instances += sign
                active += sign * member.active
                negatives += sign * (not member.classes)
    parts = (
        set_hash.hex(),
        scheme_digest(draft.scheme),
        words_digest(draft.words),
        draft.label_source,
        *([f"background {draft.background.digest}"] if draft.background else []),
        *([f"cut-offs {cutoffs_digest(draft.cutoffs)}"] if draft.cutoffs else []),
    )
    return {
        "digest": digest_of(" ".join(parts)).hex(),
        "instances_digest": set_hash.hex(),
        "instances": instances,
        "active": active,
        "negatives": negatives,
        "label_source": draft.label_source,
        "closed_scheme": draft.closed_scheme,
        "collection": draft.collection,
    }


def write_version(work: Job, draft: Draft, columns: dict[str, object]) -> int:
    """Store the version in no base, where nobody sees it."""
    store, parent = work.store, draft.parent
    with work.writing():
        if parent:
            versions.require_kept(store, parent.version.id)
        word_set = save_words(store, draft.words)
        number = int(
            VersionRow.create(
                parent=parent and parent.version.id,
                scheme=save_scheme(store, draft.scheme, parent.scheme if parent else None),
                word_set=word_set,
                background=draft.background and save_background(store, draft.background),
                cutoff_set=save_cutoffs(store, draft.cutoffs) if draft.cutoffs else None,
                job=work.id,
                **columns,
            ).id
        )
        left_out = [(number, *row) for row in draft.left_out]
        store.insert("left_out", "version_id, line, key, label, cause", left_out)
        save_links(store, number, draft.links)

    def describe(entry_ids: Iterable[int]) -> None:
        describe_entries(store, word_set, draft.words, list(entry_ids))

    for done, changes in enumerate(batched(sorted(draft.changes), BATCH)):
        progress.report("Storing instances", done * BATCH, len(draft.changes))
        with work.writing():
            describe(_insert_changes(store, number, changes, draft.unstored))
    if parent and parent.version.word_set_id != word_set:
        for rows in batched(parent.select("e.id"), BATCH):
            with work.writing():
                describe(entry for _, entry in rows)
    return number


def _insert_changes(
    store: Store, version: int, changes: list[Change], unstored: dict[bytes, Entry]
) -> list[int]:
    """Return the ids of the entries that the changes pin."""
    kept = [change.after for change in changes if change.after]
    new = [unstored[each.revision.digest] for each in kept if each.revision.id == _UNSTORED]
    new_ids = ensure_entries(store, new)
    entry_ids = [each.revision.id or new_ids[each.revision.digest] for each in kept]
    classes = intern_term_lists(store, [each.classes for each in kept])
    rows: list[tuple[object, ...]] = [
        (version, m.accession, entry, classes.get(m.classes), int(m.active), m.successes,
         m.attempts, int(m.curated))
        for m, entry in zip(kept, entry_ids, strict=True)
    ]  # fmt: skip
    removals = (each for each in changes if not each.after)
    rows += [(version, c.accession, None, None, 0, None, None, int(c.excluded)) for c in removals]
    columns = "version_id, accession, entry_id, classes_id, active, successes, attempts, curated"
    store.insert("instance", columns, rows)
    regions = [(version, m.accession, key, *region) for m in kept for key, region in m.regions]
    store.insert("label_region", 'version_id, accession, key, start, "end"', regions)
    notes = [(version, m.accession, *note) for m in kept for note in m.notes]
    store.insert("label_note", "version_id, accession, key, text", notes)
    return entry_ids


def _publish(work: Job, name: str, head: versions.VersionInfo | None, pending: int) -> bool:
    with work.writing():
        newest = versions.newest(work.store, name)
        if (newest and newest.id) != (head and head.id):
            VersionRow.delete_by_id(pending)
            return False
        base = BaseRow.get(name=name) if head else BaseRow.create(name=name, label=name)
        VersionRow.update(
            base=base, number=head.number + 1 if head else 1, job=None, created=now()
        ).where(VersionRow.id == pending).execute()
        return True
