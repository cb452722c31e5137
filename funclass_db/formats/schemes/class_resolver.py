"""Labels, as people spell them, to the classes of a scheme."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from ...errors import NotFoundError
from ...scheme import PATH_SEPARATOR, Scheme, SchemeClass
from .notation import complete_ec, implied_parents, is_class_id, tidy_label

EC_TOP_LEVEL = {
    "1.-.-.-": "Oxidoreductases",
    "2.-.-.-": "Transferases",
    "3.-.-.-": "Hydrolases",
    "4.-.-.-": "Lyases",
    "5.-.-.-": "Isomerases",
    "6.-.-.-": "Ligases",
    "7.-.-.-": "Translocases",
}
_KEGG_PREFIX = re.compile(r"^(?:ko:|ko|map)(?=K?[0-9]{5}$)")
"""As in `ko:K00844` and `map00010`, which BRITE spells without it."""


class UnusableLabel(Exception):
    """A label that names no class. The message says why."""


def folded(label: str) -> str:
    """Names that differ only in case or spacing are one class."""
    return "".join(label.split()).casefold()


def path_levels(label: str) -> list[str]:
    return list(filter(None, tidy_label(label).split(PATH_SEPARATOR)))


class ClassResolver:
    """Finds the classes that labels mean; an open scheme grows by the ones that it lacks."""

    def __init__(self, scheme: Scheme, *, closed: bool) -> None:
        self._start = scheme
        # enzclass.txt stops at the third level, so EC numbers are always welcome.
        self._closed = closed and scheme.notation != "ec"
        self.new: dict[str, SchemeClass] = {}
        self.replaced: dict[str, str] = {}
        """The outdated ids that were met, with their successors."""

    def scheme(self) -> Scheme:
        start = self._start
        if not self.new:
            return start
        grown = Scheme([*start, *self.new.values()], start.notation, start.release, start.replaced)
        grown.validate()
        return grown

    def resolve(self, label: str) -> str:
        if label in self._start:
            return label
        if self._start.notation == "ec":
            label = _ec_number(label)
        if known := self._ids.get(folded(label)):
            return known
        if (successors := self._successors.get(folded(label))) is not None:
            if len(successors) != 1:
                split = f"was split into {', '.join(successors)}"
                raise UnusableLabel(split if successors else "is obsolete, with no replacement")
            self.replaced[label] = self.resolve(successors[0])
            return self.replaced[label]
        if not self._closed:
            return self._add(label)
        if (kegg_id := _KEGG_PREFIX.sub("", label)) in self._start:
            return kegg_id
        if len(named := self._named.get(folded(label), ())) != 1:
            raise UnusableLabel(
                f"is the name of {len(named)} classes" if named else "is not in the scheme"
            )
        return named[0]

    def _add(self, label: str) -> str:
        if self._start.notation == "path":
            if not (levels := path_levels(label)):
                raise UnusableLabel("names no class")
            parent = ""
            for level in levels:
                spelled = f"{parent}{PATH_SEPARATOR}{level}" if parent else level
                parent = self._ensure(SchemeClass(spelled, level, (parent,) if parent else ()))
            return parent
        if not is_class_id(label := "".join(label.split())):
            raise UnusableLabel("is not an id, as the other classes are")
        parents = tuple(map(self._parent, implied_parents(label, self._start.notation)))
        return self._ensure(SchemeClass(label, EC_TOP_LEVEL.get(label, ""), parents))

    def _parent(self, label: str) -> str:
        return self._ids.get(folded(label)) or self._add(label)

    def _ensure(self, wanted: SchemeClass) -> str:
        if folded(wanted.id) not in self._ids:
            self._ids[folded(wanted.id)] = wanted.id
            self.new[wanted.id] = wanted
        return self._ids[folded(wanted.id)]

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {folded(class_id): class_id for class_id in self._start.classes}

    @cached_property
    def _successors(self) -> dict[str, tuple[str, ...]]:
        return {folded(old): new for old, new in self._start.replaced.items()}

    @cached_property
    def _named(self) -> dict[str, Sequence[str]]:
        """A scheme with ids can also be addressed by a name, or by a path of names."""
        named = defaultdict(list)
        for each in self._start:
            names = [level.name for level in self._start.path(each.id)]
            for spelling in {each.name, ">".join(names)}:
                named[folded(spelling)].append(each.id)
        return dict(named)


def _ec_number(label: str) -> str:
    if not (number := complete_ec(folded(label).removeprefix("ec").lstrip(":"))):
        raise UnusableLabel("is not an EC number")
    return number


def combined_ec(older: Scheme, newer: Scheme) -> Scheme:
    """ENZYME comes in two files: one names the upper levels, the other the fourth."""
    classes = {each.id: each for each in older if each.id not in newer.replaced}
    classes |= {each.id: each for each in newer if each.name or each.id not in classes}
    replaced = {**older.replaced, **newer.replaced}
    live = {old: new for old, new in replaced.items() if old not in classes}
    return Scheme(classes.values(), "ec", newer.release or older.release, live)


def leaves(scheme: Scheme) -> Iterable[str]:
    return (class_id for class_id in scheme.classes if class_id not in scheme.children)


def find_class(scheme: Scheme, label: str) -> str:
    """The id of an existing class, from its id or name in any case."""
    try:
        return scheme[ClassResolver(scheme, closed=True).resolve(label)].id
    except UnusableLabel:
        raise NotFoundError("class", label, scheme.classes) from None
