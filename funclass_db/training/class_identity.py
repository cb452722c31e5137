"""Classes stay themselves when curators rename, move and merge them."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from ..formats.schemes.class_resolver import ClassResolver, UnusableLabel, folded, path_levels
from ..scheme import PATH_SEPARATOR, Scheme
from ..store.version_links import ClassChange


class EditedClassResolver(ClassResolver):
    """Puts a new class below what its parent has become, where a label spells the old parent."""

    def _add(self, label: str) -> str:
        levels = path_levels(label) if self._start.notation == "path" else []
        for depth in range(len(levels) - 1, 0, -1):
            above = PATH_SEPARATOR.join(levels[:depth])
            if folded(above) in self._ids:
                break
            if len(self._successors.get(folded(above), ())) == 1:
                return self.resolve(PATH_SEPARATOR.join([self.resolve(above), *levels[depth:]]))
        return super()._add(label)

    def _parent(self, label: str) -> str:
        is_replaced = len(self._successors.get(folded(label), ())) == 1
        return self.resolve(label) if is_replaced else super()._parent(label)


def id_in(resolver: ClassResolver, label: str) -> str:
    """Empty if the label names no class."""
    with suppress(UnusableLabel):
        return resolver.resolve(label)
    return ""


def class_changes(new_ids: Mapping[str, str], edit: str = "") -> dict[str, ClassChange]:
    """From each old class's new id. Of several that get one id, the one that had it lives on."""
    taken = {old for old, new in new_ids.items() if old == new}
    changes = {}
    for old, new in new_ids.items():
        if old != new:
            changes[old] = ClassChange(new, bool(new) and new in taken, edit)
            taken.add(new)
    return changes


def outdated_ids(scheme: Scheme, new_ids: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """Old spellings keep their meaning, so that old labels files can be trained again."""
    earlier = {
        old: tuple(filter(None, (new_ids.get(each, each) for each in successors)))
        for old, successors in scheme.replaced.items()
    }
    return earlier | {old: (new,) for old, new in new_ids.items() if new}


def still_outdated(
    outdated: Mapping[str, tuple[str, ...]], live: Collection[str]
) -> dict[str, tuple[str, ...]]:
    """A path that another class has taken over now means that class, as does all below it."""
    spellings = set(map(folded, live))
    taken_over = tuple(
        folded(each + PATH_SEPARATOR)
        for each, successors in outdated.items()
        if folded(each) in spellings and [folded(each)] != list(map(folded, successors))
    )
    return {
        each: successors
        for each, successors in outdated.items()
        if each not in live and not folded(each).startswith(taken_over)
    }
