"""Curators' edits of classes outlast the schemes and annotation that know nothing of them."""

from collections.abc import Callable
from functools import cache
from graphlib import CycleError

from ..errors import InputError
from ..formats.schemes.class_resolver import ClassResolver, folded, path_levels
from ..scheme import PATH_SEPARATOR, Scheme, SchemeClass
from ..store.content import Content
from ..store.version_graph import VersionGraph
from .class_edits import edited, is_path
from .class_identity import id_in


def with_edits_of(head: Content, given: Scheme) -> Scheme:
    """A scheme that a base is given anew, with the edits that its curators have made."""
    ours, classes = head.scheme, dict(given.classes)
    changed: dict[str, SchemeClass] = {}
    merged = {}
    for old, (new, _, kind) in VersionGraph(head.store).class_edits(head.version.uid):
        if old not in given or new not in ours or given.notation != ours.notation:
            continue
        if old not in ours:
            merged[old] = new
        elif old == new and not is_path(given, given[old]):
            each, own = changed.get(old, given[old]), ours[old]
            moved, renamed = each._replace(parents=own.parents), each._replace(name=own.name)
            changed[old] = moved if kind == "move" else renamed
        if new not in given or kind == "move":
            classes = {each: ours[each] for each in ours.lineage(new)} | classes
    if classes == given.classes and not merged and all(given[c] == changed[c] for c in changed):
        return given
    grown = Scheme(classes.values(), given.notation, given.release, given.replaced)
    try:
        result, _ = edited(grown, changed, merged)
    except CycleError:
        raise InputError(
            f"the scheme contradicts how the classes of {head.version.base} were moved or merged;"
            " with labels, --replace takes it as it is"
        ) from None
    spellings = {
        old: new
        for old, new in ours.replaced.items()
        if old not in result and new and all(each in result for each in new)
    }
    return Scheme(result, result.notation, result.release, spellings | result.replaced)


def as_first_meant(head: Content) -> Callable[[str], str] | None:
    """Respells annotation, where a path that a class has taken over still means the first."""
    edits = VersionGraph(head.store).class_edits(head.version.uid)
    first = {old: change.new for old, change in edits if change.new}  # the earliest comes last
    today = ClassResolver(head.scheme, closed=True)
    if all(id_in(today, old) == new for old, new in first.items()):
        return None
    meant = {folded(old): new for old, new in first.items()}

    @cache
    def respelled(label: str) -> str:
        levels = path_levels(label)
        for depth in range(len(levels), 0, -1):
            if new := meant.get(folded(PATH_SEPARATOR.join(levels[:depth]))):
                return PATH_SEPARATOR.join([new, *levels[depth:]])
        return label

    return respelled
