"""Merging two sides' instances, label by label."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

from ...store.committing import Draft
from ...store.content import StoredInstance
from ...store.reference import Reference, Revision
from ...store.version_links import ClassChanges
from ..labels import labelled, reclassed, regions_on, with_both, with_record_of, written
from .classes import MergedScheme
from .conflicts import three_way
from .sides import Side, Sides

T = TypeVar("T")


class _State(NamedTuple):
    """What one side says of a protein, in the merged scheme."""

    member: StoredInstance | None
    excluded: bool = False

    @property
    def word(self) -> object:
        """What a curator or the annotation said, apart from revisions and compaction."""
        return (self.member.labels, self.member.curated) if self.member else self.excluded

    @property
    def is_curators(self) -> bool:
        return self.member.curated if self.member else self.excluded

    def __str__(self) -> str:
        if not self.member:
            return "been removed"
        return f"'{'; '.join(written(self.member)) or 'no class'}'"


class InstanceMerge:
    def __init__(
        self, reference: Reference, draft: Draft, sides: Sides, classes: MergedScheme
    ) -> None:
        self._reference, self._draft, self._sides, self._classes = reference, draft, sides, classes
        self._scheme = classes.scheme

    def merged(self) -> tuple[dict[str, StoredInstance], set[str]]:
        """The instances, and the proteins that stay removed."""
        ours, theirs = self._sides.ours, self._sides.theirs
        members, excluded = {}, set()
        for key in sorted({*ours.members, *ours.excluded, *theirs.members, *theirs.excluded}):
            member, is_excluded = self._merged(key)
            if member:
                members[key] = member
            elif is_excluded:
                excluded.add(key)
        return members, excluded

    def _merged(self, key: str) -> _State:
        old, mine, other = states = self._states(key)
        if mine == other or other == old:
            return mine
        if mine == old:
            return other
        chosen = self._revision(key, *(each.member for each in states))
        old, mine, other = (self._on(each, chosen) for each in states)
        if other.word in (old.word, mine.word):
            result = mine
        elif mine.word == old.word:
            result = other
        else:
            result = self._both_changed(old, mine, other) or self._settled(key, mine, other)
        if not result.member:
            return result
        records = [each.member for each in states[1:]]
        if _record(states[0].member) == _record(records[0]):
            records.reverse()
        return _State(with_record_of(result.member, *records))

    def _states(self, key: str) -> tuple[_State, _State, _State]:
        sides, classes = self._sides, self._classes
        ancestor = sides.ancestor
        if ancestor and key in ancestor.disputed:
            ancestor = None
        earlier = ancestor.members.get(key) if ancestor else None
        old = earlier and self._moved(earlier, classes.ancestor)

        def state(side: Side, since: ClassChanges, onwards: ClassChanges) -> _State:
            if not (member := side.members.get(key)):
                return _State(None, key in side.excluded)
            # Labels that only followed the side's class edits are the ancestor's, even if the
            # merge does not take those edits.
            followed = earlier and self._moved(earlier, since, side)
            if old and followed and followed.labels == member.labels:
                member = member._replace(classes=old.classes, regions=old.regions, notes=old.notes)
                return _State(member)
            if side.label_source not in ("", sides.ours.label_source or side.label_source):
                member = member._replace(curated=True)  # the merged base reads another annotation
            return _State(self._moved(member, onwards))

        return (
            _State(old, bool(ancestor and key in ancestor.excluded)),
            state(sides.ours, sides.in_ours, classes.ours),
            state(sides.theirs, sides.in_theirs, classes.theirs),
        )

    def _moved(
        self, member: StoredInstance, changes: ClassChanges, side: Side | None = None
    ) -> StoredInstance | None:
        scheme = side.scheme if side else self._scheme
        return reclassed(member, scheme, lambda each: changes[each].new)

    def _revision(self, key: str, *members: StoredInstance | None) -> StoredInstance | None:
        """The instance whose entry serves: the one that changed, or else the current one."""
        old, mine, other = members
        if not (mine and other):
            return mine or other
        digests = [each and each.revision.digest for each in members]
        if digests[2] in digests[:2]:
            return mine
        is_current = key in self._current and self._current[key].digest == other.revision.digest
        return other if digests[0] == digests[1] or (old and is_current) else mine

    @cached_property
    def _current(self) -> dict[str, Revision]:
        return self._reference.revisions(self._sides.theirs.members)

    def _on(self, state: _State, chosen: StoredInstance | None) -> _State:
        if not (state.member and chosen):
            return state
        regions = regions_on(self._reference.store, self._draft, state.member, chosen)
        return _State(
            state.member._replace(revision=chosen.revision, private=chosen.private, regions=regions)
        )

    def _both_changed(self, old: _State, mine: _State, other: _State) -> _State | None:
        """None where they contradict each other."""
        if not (mine.member or other.member):
            return mine if mine.excluded else other
        if self._sides.ancestor and mine.is_curators != other.is_curators:
            curators, rest = (mine, other) if mine.is_curators else (other, mine)
            if rest.member:  # it only followed its annotation
                return curators
        if not (mine.member and other.member):
            return None
        joined = self._joined(old.member, mine.member, other.member)
        return joined and _State(joined._replace(curated=mine.is_curators or other.is_curators))

    def _joined(
        self, old: StoredInstance | None, mine: StoredInstance, other: StoredInstance
    ) -> StoredInstance | None:
        """Both sides' changes to different labels of one protein."""
        classes: Iterable[str] = mine.classes
        if mine.classes != other.classes:
            if not old or self._contradict(old, mine, other) or self._contradict(old, other, mine):
                return None
            classes = _both(old.classes, mine.classes, other.classes)
            if not classes and (mine.classes and other.classes):
                return None
        regions = []
        for key in {each for each, _ in mine.regions + other.regions}:
            was, first, second = (_of(key, m.regions if m else ()) for m in (old, mine, other))
            if first != second and was not in (first, second):
                return None
            regions += three_way(was, first, second)
        notes = _both(old.notes if old else (), mine.notes, other.notes)
        return labelled(mine, self._scheme, classes, regions, notes)

    def _contradict(self, old: StoredInstance, one: StoredInstance, other: StoredInstance) -> bool:
        """Whether the other side has said anything about a label that the first took away."""
        was, first, second = (set(each.classes or [""]) for each in (old, one, other))
        if "" in first - was and second - was:
            return True
        is_confirmed = other.labels == old.labels
        return any(
            (key in second and is_confirmed)
            or (key not in second and first - was != second - was)
            or (key in second and _remarks(key, other) != _remarks(key, old))
            for key in was - first
        )

    def _settled(self, key: str, mine: _State, other: _State) -> _State:
        choice = self._sides.settle("protein", key, str(mine), str(other))
        if choice != "union":
            return mine if choice == "first" else other
        if not (mine.member and other.member):
            return mine if mine.member else other
        both = with_both(mine.member, other.member, self._scheme)
        return _State(both._replace(curated=mine.is_curators or other.is_curators))


def _record(member: StoredInstance | None) -> object:
    return member and (member.active, member.successes, member.attempts)


def _of(class_id: str, pairs: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
    return [each for each in pairs if each[0] == class_id]


def _remarks(class_id: str, member: StoredInstance) -> object:
    return _of(class_id, member.regions), _of(class_id, member.notes)


def _both(old: Iterable[T], mine: Iterable[T], other: Iterable[T]) -> set[T]:
    """What neither side took away, and what either added."""
    was, first, second = set(old), set(mine), set(other)
    return (first & second) | ((first | second) - was)
