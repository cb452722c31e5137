"""Merging versions into a base."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ... import progress
from ...errors import InputError
from ...store import versions
from ...store.committing import Committed, Draft, commit
from ...store.connection import Store
from ...store.content import Change, Content
from ...store.reference import Reference
from ...store.version_graph import GONE, VersionGraph, followed
from ...store.version_links import PARENT, ClassChange, ClassChanges
from ..labels import reclassed
from .classes import merge_schemes
from .conflicts import OnConflict, Referee, three_way
from .instances import InstanceMerge
from .namesakes import Namesakes
from .settings import merged_background, merged_cutoffs
from .sides import Side, Sides


def merge(
    store: Store, name: str, sources: Sequence[str], on_conflict: OnConflict, message: str
) -> Committed:
    referee = Referee(on_conflict)
    contents = [Content(store, versions.find(store, each)) for each in sources]
    if not contents:
        raise InputError("name at least one base to merge")

    def plan(head: Content | None, reference: Reference) -> Draft:
        referee.start()
        first, *others = [head, *contents] if head else contents
        return _Merge(reference, first, others).draft(referee)

    origin = f"merge {', '.join(str(each.version) for each in contents)}"
    return commit(store, name, plan, origin, message)


class _Merge:
    def __init__(self, reference: Reference, first: Content, others: Sequence[Content]) -> None:
        self._reference, self._first, self._others = reference, first, others
        self._graph = VersionGraph(reference.store)
        for each in (first, *others):
            versions.require_kept(reference.store, each.version.id)
        self._touched = set[str]().union(*map(first.may_differ, others))

    def draft(self, referee: Referee) -> Draft:
        progress.report("Merging", 0)
        draft = Draft.after(self._first)
        side = self._side(self._first)
        before, was_excluded = dict(side.members), set(side.excluded)
        for other in self._others:
            if not self._has_news(other, side):
                draft.notes.append(f"{other.version} has nothing that is not merged already")
                continue
            side = self._joined(draft, side, self._side(other), referee)
            draft.links.merged.append(other.version.uid)
            draft.changes_what_is_merged = True
        referee.finish()
        draft.notes = [*referee.remarks(), *dict.fromkeys(draft.notes)]

        draft.scheme, draft.closed_scheme = side.scheme, side.closed_scheme
        draft.words, draft.collection = side.words, side.collection
        draft.label_source, draft.background = side.label_source, side.background
        draft.cutoffs = side.cutoffs
        for uid, changes in side.inputs.items():
            source = PARENT if uid == self._first.version.uid else uid
            moved = {old: to for old, to in changes.items() if to != ClassChange(old)}
            draft.links.class_changes[source] = moved
        for key in {*before, *was_excluded, *side.members, *side.excluded}:
            change = Change(key, before.get(key), side.members.get(key), key in side.excluded)
            if (change.before, key in was_excluded) != (change.after, change.excluded):
                draft.changes.append(change)
        self._follow_classes(draft, side.inputs[self._first.version.uid])
        return draft

    def _has_news(self, other: Content, side: Side) -> bool:
        """Two curators who only merge each other's merges must come to an end."""
        ancestors = self._graph.common_ancestors(side.inputs, [other.version.uid])
        if len(ancestors) != 1:
            return True
        ancestor = self._graph.content(ancestors[0])
        return ancestor.digest != other.digest or any(
            change.is_decision for change in ancestor.changes_to(other)
        )

    def _side(self, content: Content, *twins: str) -> Side:
        return Side.of(content, self._touched, *twins)

    def _follow_classes(self, draft: Draft, changes: ClassChanges) -> None:
        """Two sides' edits together can change an instance that neither has touched."""
        old, new = self._first.scheme, draft.scheme
        if new is old:
            return
        moved = [c.id for c in old if new.classes.get(changes[c.id].new) != c]
        affected = set[str]().union(*map(old.subtree, moved))
        for key, member in self._first.members_in(affected).items():
            if key not in self._touched:
                draft.change(member, reclassed(member, new, lambda each: changes[each].new))

    def _ancestor(
        self, draft: Draft, ours: Collection[str], theirs: Collection[str]
    ) -> Side | None:
        """After crossed merges there are several, and their own merge stands for them."""
        graph = self._graph
        if not (uids := graph.common_ancestors(ours, theirs)):
            twins = graph.twins(ours, theirs)
            return self._side(graph.content(twins[0]), twins[1]) if twins else None
        first, *others = (self._side(graph.content(each)) for each in uids)
        referee = Referee("first")
        for other in others:
            first = self._joined(replace(draft, notes=[]), first, other, referee)
        first.disputed = {each.subject for each in referee.settled}
        return first

    def _joined(self, draft: Draft, ours: Side, theirs: Side, referee: Referee) -> Side:
        old = self._ancestor(draft, ours.inputs, theirs.inputs)
        in_ours, in_theirs = (old.classes_in(s, self._graph) if old else {} for s in (ours, theirs))
        sides = Sides(old, ours, theirs, in_ours, in_theirs, referee)
        Namesakes(self._reference.store, draft, sides).separate()
        classes = merge_schemes(sides)
        members, excluded = InstanceMerge(self._reference, draft, sides, classes).merged()
        inputs = {
            uid: {old: _onwards(change, onwards) for old, change in changes.items()}
            for side, onwards in ((ours, classes.ours), (theirs, classes.theirs))
            for uid, changes in side.inputs.items()
        }
        joined = replace(
            ours,
            scheme=classes.scheme,
            members=members,
            excluded=excluded,
            label_source=ours.label_source or theirs.label_source,
            background=merged_background(sides),
            cutoffs=merged_cutoffs(sides, classes),
            inputs=dict(inputs),
        )
        if old:
            joined.closed_scheme = three_way(
                old.closed_scheme, ours.closed_scheme, theirs.closed_scheme
            )
            was, mine, other = ((each.words, each.collection) for each in (old, ours, theirs))
            joined.words, joined.collection = three_way(was, mine, other)
        return joined


def _onwards(change: ClassChange, later: ClassChanges) -> ClassChange:
    """A stranger's classes that are not in use stay behind."""
    return followed(change, later) if change.new in later else GONE
