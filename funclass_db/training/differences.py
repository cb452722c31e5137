"""How two versions differ, in a form for people."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..scheme import Scheme
from ..store.committing import Committed, LeftOut
from ..store.content import Change
from ..support.memory import few_collections


class Difference(NamedTuple):
    """For versions, `change` is added, removed, relabelled, revised, set aside or restored.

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
    """Instances by kind of change, as in `Difference`."""
    lost_labels: list[tuple[str, str]]
    left_out: list[LeftOut]
    replaced: dict[str, str]
    """Outdated class ids that were met, with their successors."""
    notes: list[str]


def differences(changes: Iterable[Change]) -> Iterator[Difference]:
    for accession, before, after in changes:
        if not (before and after):
            kind = "added" if after else "removed"
        elif before.classes != after.classes:
            kind = "relabelled"
        elif before.revision.digest != after.revision.digest:
            kind = "revised"
        elif before.active != after.active:
            kind = "restored" if after.active else "set aside"
        else:
            continue
        yield Difference(
            accession, kind, *(each.classes if each else () for each in (before, after))
        )


@few_collections()
def summarise(committed: Committed) -> Summary:
    draft = committed.draft
    counts: Counter[str] = Counter()
    lost = []
    for each in differences(draft.changes if committed.is_new else ()):
        counts[each.change] += 1
        lost += [(each.protein, label) for label in _lost(each, draft.scheme)]
    return Summary(
        committed.is_new, counts, sorted(lost), draft.left_out, draft.replaced, draft.notes
    )


def _lost(difference: Difference, scheme: Scheme) -> list[str]:
    """A label lives on in its descendants, and in the class that replaced it."""
    gone = [label for label in difference.before if label not in difference.after]
    kept = scheme.closure(difference.after) if gone else frozenset()
    return [each for each in gone if kept.isdisjoint((each, *scheme.replaced.get(each, ())))]
