"""A version into another file, with all that went into it. What is there already is shared."""

from collections.abc import Sequence

from ... import progress
from ...errors import InputError
from ...text import printable
from .. import versions, words
from ..committing import Draft, LeftOut, summary_of, write_version
from ..connection import Store
from ..content import Change, Content
from ..jobs import Job, job
from ..models import BaseRow, TagRow, VersionRow
from ..reference import Reference
from ..senders import SenderReference, save_sender_reference
from ..version_graph import VersionGraph
from ..versions import VersionInfo

_STAMPS = "origin", "message", "created", "author", "uid"


class HistoryCopy:
    """Makes the base `name` in `target`, or continues it, up to the version `head`."""

    def __init__(self, head: Content, target: Store, name: str) -> None:
        versions.require_unversioned(name)
        versions.check_name("base", name)
        self._head, self._target, self._name = head, target, name
        self._graph = VersionGraph(head.store)
        self._log = versions.history(head.store, str(head.version))[::-1]
        self.local = versions.newest(target, name)
        """The base's newest version there."""
        self.notes: list[str] = []

    def later_versions(self) -> list[str] | None:
        """The uids that the base gains, oldest first; None if it has taken another course."""
        uid = self._head.version.uid
        if not self.local:
            return [each.uid for each in self._log]
        if uid in VersionGraph(self._target).history([self.local.uid]):
            return []
        line = list(self._graph.line(uid))[::-1]
        return line[line.index(self.local.uid) + 1 :] if self.local.uid in line else None

    def is_related(self) -> bool:
        ours = VersionGraph(self._target).history([self.local.uid] if self.local else [])
        return not set(ours).isdisjoint(self._graph.history([self._head.version.uid]))

    def write(self, later: Sequence[str], sender: SenderReference, message: str) -> VersionInfo:
        """All or nothing. `message` is added to that of the last version."""
        target, own = self._target, set(later)
        with job(target) as work, target.large_cache():
            there, reference = VersionGraph(target), Reference(target)
            rows = {self.local.uid: self.local.id} if self.local else {}

            def row_of(uid: str) -> Content | None:
                if uid in rows:
                    return Content(target, versions.by_id(target, rows[uid]))
                return there.content(uid) if uid in there else None

            written = {}
            needed = self._graph.history(later[-1:])
            for done, uid in enumerate(needed):
                if uid in there and uid not in own:
                    continue
                progress.report("Copying versions", done, len(needed))
                source = self._graph.content(uid)
                if uid in there:
                    draft = Draft.after(there.content(uid))
                else:
                    draft = self._draft(source, row_of(self._graph.parent(uid)), reference)
                rows[uid] = self._write(work, source, draft)
                written[uid] = source.version
            with work.writing():
                self._publish(written, rows, later)
                if later:
                    save_sender_reference(target, rows[later[-1]], sender)
                    self._add_message(rows[later[-1]], message)
                self._copy_tags()
                return versions.find(target, self._name)

    def _draft(self, source: Content, parent: Content | None, reference: Reference) -> Draft:
        uid = source.version.uid
        draft = Draft.after(source)
        draft.parent, draft.links = parent, self._graph.links(uid)
        if parent:
            changes = self._graph.content(self._graph.parent(uid)).changes_to(source)
        else:
            changes = [Change(key, None, each) for key, each in source.members().items()]
        pinned = {each.accession: each.after.revision.digest for each in changes if each.after}
        cached = reference.revisions(pinned)
        revisions = {key: there for key, there in cached.items() if there.digest == pinned[key]}
        for key, entry in source.entries(pinned.keys() - revisions.keys()).items():
            revisions[key] = draft.revision_of(entry)
        draft.changes = [
            each._replace(
                after=each.after and each.after._replace(revision=revisions[each.accession])
            )
            for each in changes
        ]
        return draft

    def _write(self, work: Job, source: Content, draft: Draft) -> int:
        version, columns = source.version, summary_of(draft)
        if columns["digest"] != version.digest:
            cause = f"{version} is not as it was stored; `funclass check` says more"
            raise InputError(cause, source.store.path)
        draft.left_out = [LeftOut(*row) for row in versions.left_out(source.store, version)]
        return write_version(work, draft, columns | {key: getattr(version, key) for key in _STAMPS})

    def _publish(
        self, written: dict[str, VersionInfo], rows: dict[str, int], later: Sequence[str]
    ) -> None:
        target, name, local = self._target, self._name, self.local
        newest = versions.newest(target, name)
        if (newest and newest.id) != (local and local.id):
            raise InputError(f"{name} was changed meanwhile; try again")
        base = BaseRow.get(name=name) if local else BaseRow.create(name=name, label=name)
        numbers = {uid: n for n, uid in enumerate(later, local.number + 1 if local else 1)}
        for uid, version in written.items():
            # What it branched from or merged is kept as a deleted base's versions are.
            holder = base if uid in numbers else BaseRow.create(label=version.base)
            VersionRow.update(base=holder, number=numbers.get(uid, version.number), job=None).where(
                VersionRow.id == rows[uid]
            ).execute()
        collection = self._head.version.collection
        if later and collection and collection not in words.collections(target):
            words.set_collection(target, collection, self._head.words)  # `refresh` looks it up

    def _add_message(self, version: int, message: str) -> None:
        if message:
            theirs = self._head.version.message
            both = "; ".join(filter(None, [theirs, printable(message)]))
            VersionRow.update(message=both).where(VersionRow.id == version).execute()

    def _copy_tags(self) -> None:
        here = versions.history(self._target, self._name)
        by_uid = {each.uid: each for each in here}
        taken = {tag: each for each in here for tag in each.tags}
        base = BaseRow.get(name=self._name)
        for theirs in (each for each in self._log if each.uid in by_uid):
            ours = by_uid[theirs.uid]
            for tag in theirs.tags:
                if tag not in taken:
                    TagRow.create(base=base, name=tag, version=ours.id)
                elif taken[tag].id != ours.id:
                    self.notes.append(
                        f"The tag '{tag}' stays with {taken[tag]}; the sender has it on {ours}"
                    )
