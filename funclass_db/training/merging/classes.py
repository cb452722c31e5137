"""Merging two schemes. Classes are matched through the ancestor, whatever they are now called."""

from collections.abc import Collection, Hashable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ...errors import InputError
from ...formats.schemes.class_resolver import folded
from ...scheme import PATH_SEPARATOR, Notation, Scheme, SchemeClass, full_title
from ...store.schemes import scheme_digest
from ...store.version_links import ClassChange, ClassChanges
from ..class_edits import is_path
from ..class_identity import EditedClassResolver, id_in, outdated_ids, still_outdated
from .conflicts import Choice, three_way
from .sides import Side, Sides

Key = Hashable
"""An ancestor's class id; or for a newer class, its own id, or its parent's key and its name."""


class MergedScheme(NamedTuple):
    scheme: Scheme
    ancestor: ClassChanges
    ours: ClassChanges
    theirs: ClassChanges
    """What each class of these has become."""


class _Node(NamedTuple):
    own: SchemeClass
    """Without its parents, and without its id if that is a path."""
    parents: frozenset[Key] = frozenset()
    into: Key = None
    """The class that it was merged into."""


_MERGED = SchemeClass("")


class _Keyed(NamedTuple):
    """One side's classes."""

    side: Side
    keys: dict[str, Key]
    nodes: dict[Key, _Node]

    def title(self, key: Key) -> str:
        """A class's fate on this side, for a message."""
        if not (node := self.nodes.get(key)):
            return "no such class"
        wanted = key if node.into is None else node.into
        each = self.side.scheme[next(id for id, its in self.keys.items() if its == wanted)]
        title = f"'{full_title(each.id, each.name)}'"
        if node.into is not None:
            return f"been merged into {title}"
        is_below = each.parents and not is_path(self.side.scheme, each)
        return f"become {title}" + (f" under '{', '.join(each.parents)}'" if is_below else "")


class _Clash(Exception):
    """Classes that each side placed well, but that form a cycle or share an id together."""

    def __init__(self, *keys: Key, is_cycle: bool = False) -> None:
        self.keys, self.is_cycle = keys, is_cycle


def merge_schemes(sides: Sides) -> MergedScheme:
    ancestor, ours, theirs = sides.ancestor, sides.ours, sides.theirs
    changes = [*sides.in_ours.items(), *sides.in_theirs.items()]
    is_same = scheme_digest(ours.scheme) == scheme_digest(theirs.scheme)
    if is_same and all(change == ClassChange(old) for old, change in changes):
        same = {each: ClassChange(each) for each in ours.scheme.classes}
        return MergedScheme(ours.scheme, same, same, same)
    notations = ours.scheme.notation, theirs.scheme.notation
    if len(set(notations) - {ancestor and ancestor.scheme.notation}) > 1:
        raise _not_shared(sides, " and ".join(notations) + " classes")
    return _SchemeMerge(sides).merged()


def _not_shared(sides: Sides, cause: str) -> InputError:
    return InputError(f"{sides.ours.title} and {sides.theirs.title} do not share a scheme: {cause}")


class _SchemeMerge:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        old = sides.ancestor.scheme if sides.ancestor else Scheme(())
        self._old = {each.id: _node(old, each, frozenset(each.parents)) for each in old}
        self._ours = self._keyed(sides.ours, sides.in_ours, None)
        self._theirs = self._keyed(sides.theirs, sides.in_theirs, self._ours)
        self._reset: set[Key] = set()
        self._one_class: set[frozenset[Key]] = set()

    def merged(self) -> MergedScheme:
        sides, ours, theirs = self._sides, self._ours, self._theirs
        nodes = {
            key: node for key in {**ours.nodes, **theirs.nodes} if (node := self._merged_node(key))
        }
        while True:
            self._keep_needed(nodes)
            try:
                classes, fates = self._placed(nodes)
                break
            except _Clash as clash:
                self._settle_clash(clash, nodes)
        old, mine, others = (
            _changes(keys, fates) for keys in ({k: k for k in self._old}, ours.keys, theirs.keys)
        )
        outdated = outdated_ids(sides.ours.scheme, {id: to.new for id, to in mine.items()})
        kind = _kind(sides.ours)
        if sides.ancestor:
            new_ids = {id: to.new for id, to in others.items()}
            outdated = _either(outdated, outdated_ids(sides.theirs.scheme, new_ids), classes)
            kind = three_way(_kind(sides.ancestor), kind, _kind(sides.theirs))
        scheme = Scheme(classes.values(), *kind, still_outdated(outdated, classes))
        scheme.validate()
        return MergedScheme(scheme, old, mine, others)

    def _keyed(self, side: Side, changes: ClassChanges, ours: _Keyed | None) -> _Keyed:
        """The second side's new classes are matched with those of `ours`."""
        scheme, is_stranger = side.scheme, ours and not self._sides.ancestor
        keys: dict[str, Key] = {to.new: old for old, to in changes.items() if not to.merged}
        keys.pop("", None)
        nodes: dict[Key, _Node] = {}
        wanted = scheme.closure(_in_use(side, {}, None)) if is_stranger else set(scheme.classes)
        resolver = EditedClassResolver(
            self._sides.ours.scheme, closed=self._sides.ours.closed_scheme
        )
        apart: set[str] = set()
        for each in map(scheme.__getitem__, sorted(wanted, key=lambda c: (scheme.depth(c), c))):
            node = _node(scheme, each, frozenset(keys[parent] for parent in each.parents))
            key = keys.get(each.id)
            if key in self._old:
                # A parent that was merged away has not moved its children.
                earlier = self._old[str(key)].parents
                if set(each.parents) == {changes[str(parent)].new for parent in earlier}:
                    node = node._replace(parents=earlier)
            else:
                key = (folded(each.id),) if node.own.id else (node.parents, folded(each.name))
                if ours and (apart & set(each.parents) or self._means_other(key, node, ours)):
                    apart.add(each.id)
                    own = node.own._replace(id=node.own.id and f"{side.base}/{each.id}")
                    key, node = (side.title, key), node._replace(own=own)
                elif ours and is_stranger and key not in ours.nodes:
                    known = id_in(resolver, each.id)
                    if known in ours.keys:  # under an outdated id, or by its name
                        keys[each.id] = ours.keys[known]
                        continue
                    if not known:
                        self._sides.referee.finish()
                        raise _not_shared(self._sides, f"the first has no class '{each.id}'")
            keys[each.id], nodes[key] = key, node
        for old, to in changes.items():
            if to.merged and to.new:
                nodes[old] = _Node(_MERGED, into=keys[to.new])
        return _Keyed(side, keys, nodes)

    def _means_other(self, key: Key, node: _Node, ours: _Keyed) -> bool:
        """Whether both sides have taken one id for different classes. Those are kept apart."""
        mine = ours.nodes.get(key)
        if not (mine and mine.own.id) or self._is_public(mine):
            return False
        names = folded(mine.own.name), folded(node.own.name)
        if names[0] == names[1] if all(names) else mine.parents == node.parents:
            return False
        meanings = (
            f"the name '{each.own.name}'" if all(names) else where
            for each, where in ((mine, "one parent"), (node, "another"))
        )
        self._sides.settle("meaning", f"the class '{mine.own.id}'", *meanings)
        return True

    def _is_public(self, node: _Node) -> bool:
        """An EC number or an ontology's term means the same in every release."""
        return bool(node.own.branch) or self._sides.ours.scheme.notation == "ec"

    def _merged_node(self, key: Key) -> _Node | None:
        old = self._old.get(key) if isinstance(key, str) else None
        mine, other = self._ours.nodes.get(key), self._theirs.nodes.get(key)
        if not (mine and other):
            return None if (mine or other) == old else mine or other

        def settle() -> Choice:
            return self._settle(key)

        if not old:
            parents = mine.parents
            if not self._is_public(mine):
                parents = three_way(None, parents, other.parents, settle)
            return _Node(mine.own._replace(name=mine.own.name or other.own.name), parents)
        if mine.into is None and other.into is None:
            own = SchemeClass._make(
                three_way(*values, settle)
                for values in zip(old.own, mine.own, other.own, strict=True)
            )
            return _Node(own, three_way(old.parents, mine.parents, other.parents, settle))
        # Both merged it into one class, and one side has merged that class further.
        for near, far, further in ((mine, other, self._theirs), (other, mine, self._ours)):
            onward = further.nodes.get(near.into)
            if onward and onward.into is not None and onward.into == far.into:
                return near
        return three_way(old, mine, other, settle)

    def _settle(self, *keys: Key) -> Choice:
        ours, theirs = self._ours, self._theirs
        names = {key: id for side in (theirs, ours) for id, key in side.keys.items()}
        subject = " and ".join(f"'{key if key in self._old else names[key]}'" for key in keys)
        first, last = (" and ".join(map(side.title, keys)) for side in (ours, theirs))
        return self._sides.settle("class", f"the class {subject}", first, last)

    def _keep_needed(self, nodes: dict[Key, _Node]) -> None:
        """A class that one side dropped stays if the other has put something new in it."""
        sides = self._sides
        waiting: list[Key] = [
            keyed.keys[each]
            for keyed, changes in ((self._ours, sides.in_ours), (self._theirs, sides.in_theirs))
            for each in _in_use(keyed.side, changes, sides.ancestor)
        ]
        waiting += [each for node in nodes.values() for each in _needs(node)]
        while waiting:
            if (key := waiting.pop()) not in nodes:
                known = self._ours.nodes.get(key) or self._theirs.nodes.get(key)
                nodes[key] = known or self._old[str(key)]
                waiting += _needs(nodes[key])

    def _placed(
        self, nodes: Mapping[Key, _Node]
    ) -> tuple[dict[str, SchemeClass], dict[Key, ClassChange]]:
        """The classes by id, and what each key has become."""
        needs = {key: sorted(_needs(node), key=repr) for key, node in nodes.items()}
        try:
            order = list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            raise _Clash(*error.args[1][1:], is_cycle=True) from None
        classes: dict[str, SchemeClass] = {}
        fates: dict[Key, ClassChange] = {}
        holders: dict[str, Key] = {}
        for key in order:
            own, above, into = nodes[key]
            if into is not None:
                fates[key] = ClassChange(fates[into].new, merged=True)
                continue
            parents = tuple(sorted({fates[each].new for each in above}))
            class_id = own.id or PATH_SEPARATOR.join([*parents, own.name])
            holder = holders.setdefault(folded(class_id), key)
            if holder == key:
                classes[class_id] = own._replace(id=class_id, parents=parents)
                fates[key] = ClassChange(class_id)
                continue
            pair = frozenset([holder, key])
            if (
                pair not in self._one_class
                and nodes[holder].parents == above
                and self._are_two(pair)
            ):
                raise _Clash(holder, key)
            fates[key] = ClassChange(fates[holder].new, merged=True)
        return classes, fates

    def _are_two(self, keys: Collection[Key]) -> bool:
        """Whether either side has both, as separate classes."""
        return any(
            all(key in side.nodes and side.nodes[key].into is None for key in keys)
            for side in (self._ours, self._theirs)
        )

    def _settle_clash(self, clash: _Clash, nodes: dict[Key, _Node]) -> None:
        """The classes go where one side has them. Two that still share an id become one."""
        winner = (self._theirs if self._settle(*clash.keys) == "last" else self._ours).nodes
        keys = (set(clash.keys) & winner.keys()) - self._reset
        if reset := {key: winner[key] for key in keys if winner[key] != nodes[key]}:
            nodes |= reset
            self._reset |= reset.keys()
        elif clash.is_cycle:
            raise InputError("with these choices, a class would lie within itself")
        else:
            self._one_class.add(frozenset(clash.keys))


def _node(scheme: Scheme, each: SchemeClass, parents: frozenset[Key]) -> _Node:
    return _Node(each._replace(id="" if is_path(scheme, each) else each.id, parents=()), parents)


def _kind(side: Side) -> tuple[Notation, str]:
    return side.scheme.notation, side.scheme.release


def _needs(node: _Node) -> Collection[Key]:
    return node.parents if node.into is None else [node.into]


def _in_use(side: Side, changes: ClassChanges, ancestor: Side | None) -> set[str]:
    """The classes that a side has given to proteins since the ancestor, or set cut-offs for."""
    earlier = ancestor.members if ancestor else {}
    relabellings = {
        (member.classes, earlier[key].classes if key in earlier else ())
        for key, member in side.members.items()
    }
    used = set[str]().union(
        *(set(now) - {changes[each].new for each in then} for now, then in relabellings)
    )
    had_cutoffs = {changes[each].new for each in ancestor.cutoffs if each} if ancestor else set()
    return used | (side.cutoffs.keys() - had_cutoffs - {""})


def _changes(keys: Mapping[str, Key], fates: Mapping[Key, ClassChange]) -> ClassChanges:
    """Of the classes that end as one, exactly one lives on."""
    changes = {old: fates.get(key, ClassChange("")) for old, key in keys.items()}
    living: dict[str, str] = {}
    for old in sorted(changes, key=lambda old: (changes[old].merged, old != changes[old].new)):
        living.setdefault(changes[old].new, old)
    return {
        old: ClassChange(to.new, bool(to.new) and living[to.new] != old)
        for old, to in changes.items()
    }


def _either(
    ours: Mapping[str, tuple[str, ...]],
    theirs: Mapping[str, tuple[str, ...]],
    live: Collection[str],
) -> dict[str, tuple[str, ...]]:
    """Outdated ids with our successors, or else theirs."""
    both = {old: ours.get(old) or theirs.get(old, ()) for old in {*ours, *theirs}}
    return {old: tuple(each for each in new if each in live) for old, new in both.items()}
