"""The history of one protein or one class: who changed it, when and why."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..errors import InputError, NotFoundError
from ..formats.schemes.class_resolver import find_class
from ..reference.identifiers import identify, why_not
from ..scheme import PATH_SEPARATOR, SchemeClass, full_title
from ..store import versions
from ..store.content import Change, Content, StoredInstance
from ..store.reference import Reference
from ..store.version_graph import VersionGraph
from ..store.version_links import ClassChanges
from .differences import is_confirmed, kind_of
from .labels import written


class Event(NamedTuple):
    """One version's change to a protein; or with an empty `protein`, to a class itself."""

    base: str
    version: int
    created: str
    author: str
    protein: str
    change: str
    """As in `Difference`, or confirmed. For a class: created, renamed, moved, merged or dropped."""
    before: tuple[str, ...]
    after: tuple[str, ...]
    note: str
    """The notes of the protein's labels afterwards."""
    origin: str
    message: str


def events(head: Content, protein: str | None, label: str | None) -> list[Event]:
    """Changes that came by a merge are listed where they were made, and where they arrived."""
    if protein is None and label is None:
        raise InputError("name a protein or a class; `log` lists the versions")
    graph = VersionGraph(head.store)
    class_id = None if label is None else find_class(head.scheme, label)
    history = graph.history([head.version.uid])
    accessions = None if protein is None else _accessions(head, graph, history, protein)
    own = {each.uid: each for each in versions.history(head.store, str(head.version))}
    found: list[Event] = []
    known: dict[str, set[str]] = {}

    def classes_of(uid: str) -> set[str]:
        """Those of a version that are now the class that was asked for."""
        fates = graph.trace(graph.content(uid), head) if uid else {}
        return {old for old, change in fates.items() if change.new == class_id}

    for uid in reversed(history):
        step = _Step(graph, uid, own.get(uid))
        changes = step.changes(accessions)
        if class_id is not None:
            after = known[uid] if uid in known else classes_of(uid)
            parent = graph.parent(uid)
            before = known[parent] = classes_of(parent) if step.changes_classes else after
            changes = step.within(changes, before, after)
            if protein is None and step.changes_classes:
                found += step.class_events(before, after)
        found += filter(None, map(step.protein_event, changes))
    return found


def _accessions(head: Content, graph: VersionGraph, history: list[str], key: str) -> set[str]:
    """The protein's, with those that its entry had earlier."""
    reference = Reference(head.store)

    def trained(names: set[str]) -> set[str]:
        return graph.touched_in(history, names)

    fits = [key] if trained({key}) else identify(reference, [(key,)])[(key,)]
    entries = reference.entries(fits)
    names = {
        each: found
        for each in fits
        if (
            found := trained(
                {each, *(entries[each].secondary_accessions if each in entries else ())}
            )
        )
    }
    if len(names) > 1:
        raise InputError(f"'{key}' {why_not(sorted(names))}")
    if not names:
        raise NotFoundError(f"protein in the history of {head.version} called", key)
    return set[str]().union(*names.values())


class _Step:
    """One version beside its parent."""

    def __init__(
        self, graph: VersionGraph, uid: str, known_as: versions.VersionInfo | None
    ) -> None:
        self._graph, self._new = graph, graph.content(uid)
        self._old = graph.content(graph.parent(uid)) if graph.parent(uid) else None
        self._version = known_as or self._new.version
        old_scheme = self._old and self._old.version.scheme_id
        self.changes_classes = old_scheme != self._new.version.scheme_id

    def changes(self, accessions: set[str] | None) -> list[Change]:
        if self._old:
            return self._old.changes_to(self._new, accessions)
        return [Change(key, None, each) for key, each in self._new.members(accessions).items()]

    def within(self, changes: list[Change], before: set[str], after: set[str]) -> list[Change]:
        """Those that touch a label in the class, other than by following an edit of classes."""

        def inside(member: StoredInstance | None, side: Content | None, ids: set[str]) -> bool:
            return bool(member and side and ids & side.scheme.closure(member.classes))

        def only_follows(each: Change) -> bool:
            if not (each.before and each.after and self.changes_classes):
                return False
            followed = {self._class_changes[key].new for key in each.before.classes}
            return each.before.classes != each.after.classes and followed == set(each.after.classes)

        found = []
        for each in changes:
            was, now = inside(each.before, self._old, before), inside(each.after, self._new, after)
            if was != now or (was and not only_follows(each)):
                found.append(each)
        return found

    @cached_property
    def _class_changes(self) -> ClassChanges:
        return self._graph.trace(self._old, self._new) if self._old else {}

    def class_events(self, before: set[str], after: set[str]) -> Iterator[Event]:
        new, changes = self._new.scheme, self._class_changes
        for each in sorted(after - {changes[old].new for old in before}):
            yield self._event("", "created", (), (_title(new[each]),))
        if not self._old:
            return
        for each in sorted(before):
            was, to = self._old.scheme[each], changes[each]
            if not to.new:
                yield self._event("", "dropped", (_title(was),), ())
                continue
            now = new[to.new]
            if to.merged:
                yield self._event("", "merged", (_title(was),), (_title(now),))
            elif {changes[parent].new for parent in was.parents} != set(now.parents):
                yield self._event("", "moved", (_placed(was),), (_placed(now),))
            elif (was.id, was.name) != (now.id, now.name):
                yield self._event("", "renamed", (_title(was),), (_title(now),))

    def protein_event(self, change: Change) -> Event | None:
        key, before, after, _ = change
        kind = "confirmed" if is_confirmed(change) else kind_of(before, after)
        notes = "; ".join(dict.fromkeys(text for _, text in after.notes)) if after else ""
        return self._event(key, kind, written(before), written(after), notes) if kind else None

    def _event(
        self,
        protein: str,
        change: str,
        before: tuple[str, ...],
        after: tuple[str, ...],
        note: str = "",
    ) -> Event:
        v = self._version
        return Event(
            v.base, v.number, v.created, v.author, protein, change, before, after, note,
            v.origin, v.message,
        )  # fmt: skip


def _title(each: SchemeClass) -> str:
    return full_title(each.id, each.name)


def _placed(each: SchemeClass) -> str:
    """A path shows its parent already."""
    above = [parent for parent in each.parents if not each.id.startswith(parent + PATH_SEPARATOR)]
    return _title(each) + (f" under {', '.join(above)}" if above else "")
