"""How versions descend from each other, and which class of one is which class of another."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ..scheme import Scheme
from . import versions
from .connection import Store
from .content import Content
from .models import InstanceRow, VersionRow
from .version_links import PARENT, ClassChange, ClassChanges, Links, load_links

GONE = ClassChange("")


class _Node(NamedTuple):
    id: int
    digest: str
    parent: str
    links: Links


class VersionGraph:
    """The versions of a file, by `uid`.

    A version that came back in another base has a second row, which only points at the first.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        columns = VersionRow.id, VersionRow.uid, VersionRow.digest, VersionRow.parent
        published = VersionRow.select(*columns).where(VersionRow.base.is_null(False))
        with store.consistent():
            rows, links = store.fetch(published.order_by(VersionRow.id)), load_links(store)
        uids = {number: uid for number, uid, _, _ in rows}
        self._nodes: dict[str, _Node] = {}
        for number, uid, digest, parent in rows:
            node = _Node(number, digest, uids.get(parent, ""), links.get(number, Links()))
            self._nodes.setdefault(uid, node)

    def __contains__(self, uid: object) -> bool:
        return uid in self._nodes

    def content(self, uid: str) -> Content:
        return Content(self._store, versions.by_id(self._store, self._nodes[uid].id))

    def links(self, uid: str) -> Links:
        return self._nodes[uid].links

    def parent(self, uid: str) -> str:
        """Empty for a first version."""
        return self._nodes[uid].parent

    def touched_in(self, uids: Iterable[str], accessions: Collection[str]) -> set[str]:
        """Those of the proteins that any of these versions changes."""
        ids = {self._nodes[uid].id for uid in uids}
        query = InstanceRow.select(InstanceRow.accession, InstanceRow.version)
        rows = self._store.fetch(query.where(InstanceRow.accession.in_(list(accessions))))
        return {accession for accession, version in rows if version in ids}

    def line(self, uid: str) -> Iterator[str]:
        """The version, its parent, and so on."""
        while uid:
            yield uid
            uid = self.parent(uid)

    def history(self, uids: Iterable[str]) -> list[str]:
        """These versions and all that ever went into them, each after its own sources."""
        found, waiting = set(), list(uids)
        while waiting:
            if (uid := waiting.pop()) in self and uid not in found:
                found.add(uid)
                waiting += [self.parent(uid), *self.links(uid).merged]
        return sorted(found, key=lambda uid: self._nodes[uid].id)

    def ancestors(self, uids: Iterable[str]) -> set[str]:
        """The same, less what was merged in by versions that a revert has undone."""
        standing = self._standing(uids)
        return {*standing, *(each for uid in standing for each in self._undone(uid, standing))}

    def _undone(self, uid: str, standing: Collection[str]) -> Iterator[str]:
        while (uid := self.parent(uid)) and uid not in standing:
            yield uid

    def _standing(self, uids: Iterable[str]) -> dict[str, tuple[str, ClassChanges]]:
        """The versions that these rest on, the nearest first, each with a step towards them."""
        found: dict[str, tuple[str, ClassChanges]] = dict.fromkeys(uids, ("", {}))
        waiting = deque(found)
        while waiting:
            node = self._nodes[uid := waiting.popleft()]
            changes = node.links.class_changes
            steps = [(node.parent, changes.get(PARENT, {}))]
            if node.links.reverted_to in self:
                steps = [(node.links.reverted_to, {})]
            for source, step in [*steps, *((s, changes.get(s, {})) for s in node.links.merged)]:
                if source in self and source not in found:
                    found[source] = uid, step
                    waiting.append(source)
        return found

    def common_ancestors(self, ours: Iterable[str], theirs: Iterable[str]) -> list[str]:
        """Those that no other descends from, oldest first. Crossed merges leave several."""
        shared = self.ancestors(ours) & self.ancestors(theirs)
        earlier = self.ancestors(
            source
            for uid in shared
            for source in (self.parent(uid), *self.links(uid).merged)
            if source in shared
        )
        return sorted(shared - earlier, key=lambda uid: self._nodes[uid].id)

    def twins(self, ours: Iterable[str], theirs: Iterable[str]) -> list[str]:
        """The newest pair of ancestors that have one content, as after training on one file."""
        mine, others = (self.history(self.ancestors(each)) for each in (ours, theirs))
        by_digest = {self._nodes[uid].digest: uid for uid in others}
        pairs = ([uid, by_digest.get(self._nodes[uid].digest, "")] for uid in reversed(mine))
        return next((pair for pair in pairs if pair[1]), [])

    def class_edits(self, uid: str) -> Iterator[tuple[str, ClassChange]]:
        """Each class id that a curator's edit touched, with what that class is in this version."""
        standing = self._standing([uid])
        for each in standing:
            changes = self.links(each).class_changes.get(PARENT, {})
            if edits := {old: change for old, change in changes.items() if change.edit}:
                since = _since(each, standing)
                for old, change in edits.items():
                    yield old, change._replace(new=followed(change, since).new)

    def trace(self, old: Content, new: Content) -> dict[str, ClassChange]:
        """What each class of `old` is in `new`, which must share an ancestor with it."""
        ours, theirs = self._standing([old.version.uid]), self._standing([new.version.uid])
        fork = next((uid for uid in ours if uid in theirs), None)
        found = {}
        if fork:
            back, forth = _since(fork, ours), _since(fork, theirs)
            for each in (old if fork == old.version.uid else self.content(fork)).scheme.classes:
                if not (there := followed(ClassChange(each), back)).merged:
                    found[there.new] = followed(ClassChange(each), forth)
        return completed(found, old.scheme, new.scheme)


def followed(change: ClassChange, later: ClassChanges) -> ClassChange:
    then = later.get(change.new)
    return ClassChange(then.new, change.merged or then.merged) if then else change


def _since(uid: str, standing: dict[str, tuple[str, ClassChanges]]) -> ClassChanges:
    """The steps from a version to the one that rests on it, as one."""
    total: dict[str, ClassChange] = {}
    while uid:
        uid, step = standing[uid]
        if step:
            total = {**step, **{old: followed(change, step) for old, change in total.items()}}
    return total


def completed(known: ClassChanges, old: Scheme, new: Scheme) -> dict[str, ClassChange]:
    """For every old class. One that history leads nowhere is its namesake, if that is no other."""
    found = {each: known[each] for each in old.classes if each in known and known[each].new in new}
    taken = {change.new for change in found.values() if not change.merged}
    return {
        each: found.get(each) or (ClassChange(each) if each in new and each not in taken else GONE)
        for each in old.classes
    }
