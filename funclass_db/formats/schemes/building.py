"""What every scheme format needs once its classes are read."""

import html
import re
from collections.abc import Collection, Container, Mapping

from ...limits import MAX_CLASS_DEPTH
from ...progress import log
from ...scheme import PATH_SEPARATOR, Notation, SchemeClass
from ..files.source import Source
from .notation import implied_parents


def final_successors(
    successors: Mapping[str, tuple[str, ...]], current: Container[str]
) -> dict[str, tuple[str, ...]]:
    """For each retired id, the current ids at the end of its chain of replacements."""
    final = {}
    for retired in successors:
        if retired in current:
            continue
        seen = newest = {retired}
        for _ in range(MAX_CLASS_DEPTH):
            newest = {n for old in newest if old not in current for n in successors.get(old, ())}
            newest -= seen
            if not newest:
                break
            seen = seen | newest
        final[retired] = tuple(sorted(each for each in seen if each in current))
    return final


def with_implied_parents(
    classes: Mapping[str, SchemeClass], notation: Notation, source: Source, *, tell: bool = True
) -> list[SchemeClass]:
    """The classes, and those that they name as parents but the file omits."""
    complete = dict(classes)
    waiting = [(parent, 1) for each in classes.values() for parent in each.parents]
    while waiting:
        class_id, height = waiting.pop()
        if height > MAX_CLASS_DEPTH:
            raise source.error(f"class '{class_id:.80}' is over {MAX_CLASS_DEPTH} levels deep")
        if class_id not in complete:
            name = class_id.rpartition(PATH_SEPARATOR)[2] if notation == "path" else ""
            parents = implied_parents(class_id, notation)
            complete[class_id] = SchemeClass(class_id, name, parents)
            waiting += [(parent, height + 1) for parent in parents]
    if tell:
        tell_implied(complete.keys() - classes.keys(), source)
    return list(complete.values())


def tell_implied(parents: Collection[str], source: Source) -> None:
    if parents:
        shown = ", ".join(sorted(parents)[:10]) + (", ..." if len(parents) > 10 else "")
        log.info("%s: added the parents that it omits (%d): %s", source.name, len(parents), shown)


def without_markup(name: str) -> str:
    """For databases whose names are cut from their web pages, as in `Na<sup>+</sup>`."""
    plain = re.sub(r"(?i)</?(?:a|b|i|em|strong|su[bp]|span|font|br|p)(?:[ /][^<>]*)?>", "", name)
    return " ".join(html.unescape(plain).split())
