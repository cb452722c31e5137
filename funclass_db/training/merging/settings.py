"""Merging two sides' backgrounds and cut-offs."""

from functools import partial

from ...records import Cutoff
from ...store.backgrounds import Background
from ...store.version_links import ClassChanges
from .classes import MergedScheme
from .conflicts import Choice, three_way
from .sides import Side, Sides


def merged_background(sides: Sides) -> Background | None:
    ancestor, ours, theirs = sides[:3]
    old, mine, other = (
        s and s.background and s.background.digest for s in (ancestor, ours, theirs)
    )

    def settle() -> Choice:
        first, last = (len(s.background.sequences()) if s.background else 0 for s in (ours, theirs))
        return sides.settle("setting", "the background", f"{first:,} proteins", f"{last:,} others")

    return (ours if three_way(old, mine, other, settle) == mine else theirs).background


def merged_cutoffs(sides: Sides, classes: MergedScheme) -> dict[str, Cutoff]:
    def by_new_id(side: Side | None, changes: ClassChanges) -> dict[str, Cutoff]:
        """A class's own rule comes before that of one that was merged into it."""
        rules = side.cutoffs if side else {}
        order = sorted(rules, key=lambda key: bool(key) and not changes[key].merged)
        return {
            key and changes[key].new: rules[key] for key in order if not key or changes[key].new
        }

    old = by_new_id(sides.ancestor, classes.ancestor)
    ours, theirs = by_new_id(sides.ours, classes.ours), by_new_id(sides.theirs, classes.theirs)
    merged = {}
    for key in sorted({*ours, *theirs}):
        subject = f"the class '{key}'" if key else "the base"
        mine, other = ours.get(key), theirs.get(key)
        is_disputed = sides.ancestor and subject in sides.ancestor.disputed
        settle = partial(sides.settle, "setting", subject, _rule(mine), _rule(other))
        if rule := three_way(Cutoff() if is_disputed else old.get(key), mine, other, settle):
            merged[key] = rule
    return merged


def _rule(cutoff: Cutoff | None) -> str:
    limits = cutoff._asdict().items() if cutoff else ()
    named = " and ".join(f"{name} {value}" for name, value in limits if value is not None)
    return f"cut-offs at {named}" if named else "no cut-offs"
