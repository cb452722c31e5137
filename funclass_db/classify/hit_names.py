"""What the entries behind hits are called."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ..evidence.base_view import BaseView
from ..records import Hit
from ..results import BestHit, Outcome

_PARTS = re.compile(r" \[(?:Includes|Cleaved into|Contains):.*")


def short_name(name: str) -> str:
    """Without the other names, EC numbers and parts that UniProt lists after it.

    >>> short_name("tRNA (guanine-N(7)-)-methyltransferase (EC 2.1.1.33) (tRNA (m7G46) methylase)")
    'tRNA (guanine-N(7)-)-methyltransferase'
    """
    name, depth = _PARTS.sub("", name), 0
    end = len(name)
    for place in reversed(range(end)):
        if not depth and place < end and name[place] != ")":
            break
        depth += (name[place] == ")") - (name[place] == "(")
        if not depth and place < end:
            if name[place - 1 : place] != " ":
                break
            end = place - 1
    return name[:end]


def with_hit_names(outcomes: Sequence[Outcome], view: BaseView) -> list[Outcome]:
    """A run keeps the names of its best hits, since a side file has no entries to look in."""
    shown = [_best_hits(each) for each in outcomes]
    names = _names({(h.subject, h.private) for hits in shown for h in hits.values()}, view)

    def name(best: BestHit, hits: dict[str, Hit]) -> str:
        hit = hits.get(best.subject)
        return names.get((hit.subject, hit.private), "") if hit else ""

    return [
        replace(
            outcome,
            hit_name=name(outcome.best_hit, hits),
            calls=tuple(c._replace(hit_name=name(c.best_hit, hits)) for c in outcome.calls),
        )
        for outcome, hits in zip(outcomes, shown, strict=True)
    ]


def _best_hits(outcome: Outcome) -> dict[str, Hit]:
    subjects = {outcome.best_hit.subject, *(call.best_hit.subject for call in outcome.calls)}
    hits: Iterable[Hit] = (h for h in outcome.hits + outcome.own_hits if h.subject in subjects)
    return {hit.subject: hit for hit in sorted(hits, key=lambda hit: hit.bits)}


def _names(subjects: Collection[tuple[str, bool]], view: BaseView) -> dict[tuple[str, bool], str]:
    cached = view.reference.titles({key for key, private in subjects if not private})
    names = {(key, False): short_name(name) for key, (name, _) in cached.items()}
    pinned = view.content.entries({key for key, private in subjects if (key, private) not in names})
    return names | {
        (key, each.private): each.name if each.private else short_name(each.name)
        for key, each in pinned.items()
    }
