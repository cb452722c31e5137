"""How two versions differ, in a form for people."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..scheme import Scheme
from ..store.committing import Committed, LeftOut
from ..store.content import Change, StoredInstance
from ..support.memory import few_collections
from .labels import written

REGIONS = "delimited"
_LISTED = 20


class Difference(NamedTuple):
    """For versions, `change` is added, removed, relabelled, revised (its entry), delimited (its
    regions), annotated (its notes), set aside or restored.

    For runs it is gained, lost or changed, or `only in` one of them.
    """

    protein: str
    change: str
    before: tuple[str, ...]
    after: tuple[str, ...]


@dataclass(frozen=True)
class Summary:
    """What a command did to a base."""

    is_new: bool
    """False when nothing changed, so that no version was made."""
    counts: Counter[str]
    """Instances by kind of change, as in `Difference`, or confirmed by a review."""
    lost_labels: list[tuple[str, str]]
    left_out: list[LeftOut]
    replaced: dict[str, str]
    """Outdated class ids that were met, with their successors."""
    notes: list[str]


def differences(changes: Iterable[Change]) -> Iterator[Difference]:
    for accession, before, after, _ in changes:
        if kind := kind_of(before, after):
            sides = before, after
            shown = (
                map(written, sides) if kind == REGIONS else (s.classes if s else () for s in sides)
            )
            yield Difference(accession, kind, *shown)


def kind_of(before: StoredInstance | None, after: StoredInstance | None) -> str:
    """Empty where there is nothing to tell."""
    if not (before and after):
        return "added" if after else "removed" if before else ""
    if before.classes != after.classes:
        return "relabelled"
    if before.revision.digest != after.revision.digest:
        return "revised"
    if before.regions != after.regions:
        return REGIONS
    if before.notes != after.notes:
        return "annotated"
    if before.active != after.active:
        return "restored" if after.active else "set aside"
    return ""


def is_confirmed(change: Change) -> bool:
    """Whether a curator has only said that the labels are right."""
    _, before, after, _ = change
    return bool(before and after and after.curated > before.curated and not kind_of(before, after))


def listed(names: Collection[str]) -> str:
    """For the end of a remark."""
    shown = ", ".join(heapq.nsmallest(_LISTED, names))
    return f"({len(names):,}): {shown}{', ...' if len(names) > _LISTED else ''}"


@few_collections()
def summarise(committed: Committed) -> Summary:
    draft = committed.draft
    counts: Counter[str] = Counter()
    lost = []
    for each in differences(draft.changes if committed.is_new else ()):
        counts[each.change] += 1
        if each.change != REGIONS:
            lost += [(each.protein, label) for label in _lost(each, draft.scheme)]
    if confirmed := sum(map(is_confirmed, draft.changes)):
        counts["confirmed"] = confirmed
    return Summary(
        committed.is_new, counts, sorted(lost), draft.left_out, draft.replaced, draft.notes
    )


def _lost(difference: Difference, scheme: Scheme) -> list[str]:
    """A label lives on in its descendants, and in the class that replaced it."""
    gone = [label for label in difference.before if label not in difference.after]
    kept = scheme.closure(difference.after) if gone else frozenset()
    return [each for each in gone if kept.isdisjoint((each, *scheme.replaced.get(each, ())))]
