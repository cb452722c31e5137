"""Classes and their parents. One model serves trees and DAGs."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Literal, NamedTuple

from .errors import InputError, NotFoundError
from .limits import MAX_CLASS_DEPTH, MAX_NAME_LENGTH

Notation = Literal["path", "dotted", "ec", "ontology"]
PATH_SEPARATOR = " > "


class TaxonConstraint(NamedTuple):
    relation: Literal["never_in", "only_in"]
    taxon: str


class SchemeClass(NamedTuple):
    id: str
    name: str = ""
    parents: tuple[str, ...] = ()
    branch: str = ""
    """The ontology namespace, such as `molecular_function`; empty in a tree."""
    taxon_constraints: tuple[TaxonConstraint, ...] = ()


class Scheme:
    """An immutable set of classes.

    `replaced` maps alternative, obsolete and transferred ids to their successors, if any.
    """

    def __init__(
        self,
        classes: Iterable[SchemeClass],
        notation: Notation = "path",
        release: str = "",
        replaced: Mapping[str, tuple[str, ...]] | None = None,
    ) -> None:
        self.classes: Mapping[str, SchemeClass] = {each.id: each for each in classes}
        self.notation: Notation = notation
        self.release = release
        self.replaced = dict(replaced or {})
        self._lineages: dict[str, frozenset[str]] = {}
        self._depths: dict[str, int] = {}

    def __contains__(self, class_id: object) -> bool:
        return class_id in self.classes

    def __iter__(self) -> Iterator[SchemeClass]:
        return iter(self.classes.values())

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, class_id: str) -> SchemeClass:
        try:
            return self.classes[class_id]
        except KeyError:
            raise NotFoundError("class", class_id, self.classes) from None

    def lineage(self, class_id: str) -> frozenset[str]:
        """The class with all its ancestors."""
        found = self._lineages.get(class_id)
        if found is None:
            found = self._lineages[class_id] = self.closure(self[class_id].parents) | {class_id}
        return found

    def closure(self, class_ids: Iterable[str]) -> frozenset[str]:
        """The classes with all their ancestors."""
        return frozenset[str]().union(*map(self.lineage, class_ids))

    def depth(self, class_id: str) -> int:
        """The longest distance from the root; top-level classes have depth 1."""
        found = self._depths.get(class_id)
        if found is None:
            parents = self[class_id].parents
            found = self._depths[class_id] = 1 + max(map(self.depth, parents), default=0)
        return found

    def path(self, class_id: str) -> list[SchemeClass]:
        """From the top level down to the class, by the longest way."""
        path = [self[class_id]]
        while path[0].parents:
            path.insert(0, self[max(sorted(path[0].parents), key=self.depth)])
        return path

    def most_specific(self, class_ids: Iterable[str]) -> tuple[str, ...]:
        """Those of the classes that are no ancestor of another, sorted."""
        given = set(class_ids)
        above = self.closure(parent for each in given for parent in self[each].parents)
        return tuple(sorted(given - above))

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """The direct children of each class that has any."""
        children: dict[str, list[str]] = {}
        for each in self:
            for parent in each.parents:
                children.setdefault(parent, []).append(each.id)
        return children

    def subtree(self, class_id: str) -> set[str]:
        """The class with all its descendants."""
        found, waiting = set(), [self[class_id].id]
        while waiting:
            if (each := waiting.pop()) not in found:
                found.add(each)
                waiting += self.children.get(each, ())
        return found

    def validate(self) -> None:
        """Refuse a cycle, or names or nesting past the limits."""
        for each in self:
            if len(text := max(each.id, each.name, key=len)) > MAX_NAME_LENGTH:
                raise InputError(too_long("class", text))
        try:
            order = list(TopologicalSorter({c.id: c.parents for c in self}).static_order())
        except CycleError as error:
            raise InputError(f"the classes form a cycle: {' -> '.join(error.args[1])}") from None
        for class_id in order:
            if self.depth(class_id) > MAX_CLASS_DEPTH:
                raise InputError(f"class '{class_id:.80}' is over {MAX_CLASS_DEPTH} levels deep")


def too_long(kind: str, name: str) -> str:
    return f"{kind} '{name:.60}...' is over {MAX_NAME_LENGTH:,} characters long"


def full_title(class_id: str, name: str) -> str:
    """An id with its name; a path says its name already."""
    return class_id if class_id.endswith(name) else f"{class_id} {name}"
