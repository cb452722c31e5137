"""Two labs' `gene1` are two proteins. In a merge the second becomes `BASE/gene1`."""

from dataclasses import replace

from ...store.committing import Draft
from ...store.connection import Store
from ...store.content import StoredInstance
from .sides import Side, Sides


class Namesakes:
    def __init__(self, store: Store, draft: Draft, sides: Sides) -> None:
        self._store, self._draft, self._sides = store, draft, sides

    def separate(self) -> None:
        """Rename proteins within the sides, so that one name is one protein."""
        ancestor, ours, theirs = self._sides[:3]
        if ancestor:
            self._follow(ancestor, ours, theirs)
            self._follow(ancestor, theirs, ours)
        earlier = ancestor.members if ancestor else {}
        for key in sorted(ours.members.keys() & theirs.members.keys()):
            mine, other, old = ours.members[key], theirs.members[key], earlier.get(key)
            if not (mine.private or other.private) or self._are_one(mine, other):
                continue
            if old and (self._are_one(old, mine) or self._are_one(old, other)):
                continue  # one side has corrected its sequence
            name = f"{theirs.base}/{key}"
            while self._is_taken(name, other):
                name = f"{theirs.base}/{name}"
            self._rename(theirs, key, name)
            earlier.pop(key, None)
            self._draft.notes.append(
                f"{key} of {theirs.title} is another protein, and is now {name}"
            )

    def _follow(self, ancestor: Side, side: Side, other: Side) -> None:
        """Give the ancestor and the other side the names that an earlier merge gave this one."""
        for name in sorted(key for key in {*side.members, *side.excluded} if "/" in key):
            key = name.partition("/")[2]
            old, heir = ancestor.members.get(key), side.members.get(name)
            if not old or name in ancestor.members or (heir and not self._are_one(old, heir)):
                continue
            if key in side.members and self._are_one(old, side.members[key]):
                continue
            self._rename(ancestor, key, name)
            if name in other.members or name in other.excluded:
                continue
            if key in other.members:
                self._rename(other, key, name)
            elif key in other.excluded:
                other.excluded ^= {key, name}

    def _is_taken(self, name: str, member: StoredInstance) -> bool:
        ours, theirs, parent = self._sides.ours, self._sides.theirs, self._draft.parent
        if name in theirs.members:
            return True
        if name in ours.members:
            return not self._are_one(ours.members[name], member)
        return bool(parent and parent.members([name]))

    def _are_one(self, one: StoredInstance, other: StoredInstance) -> bool:
        if one.revision.digest == other.revision.digest:
            return True
        entries = self._draft.entries(self._store, [one, other])
        return entries[one.revision].sequence == entries[other.revision].sequence != ""

    def _rename(self, side: Side, key: str, name: str) -> None:
        member = side.members.pop(key)
        entry = self._draft.entries(self._store, [member])[member.revision]
        revision = self._draft.revision_of(replace(entry, accession=name, private=True))
        side.members[name] = member._replace(accession=name, revision=revision, private=True)
