"""A query that is identical to an instance takes that instance's classes."""

from collections import Counter
from collections.abc import Sequence

from ...records import Instance, Query, Verdict
from ...scheme import Scheme
from ..knowledge import Knowledge
from ..protocol import LOWEST_SCORE

MAX_LISTED = 10


def twins_of(queries: Sequence[Query], knowledge: Knowledge) -> list[list[Instance]]:
    """The active instances with each query's sequence. An entry that is one has only itself."""
    by_sequence = knowledge.identical({query.sequence for query in queries if query.sequence})
    by_accession = knowledge.instances({query.entry.accession for query in queries if query.entry})
    twins = []
    for query in queries:
        found = by_sequence.get(query.sequence, [])
        if query.entry and not found and (own := by_accession.get(query.entry.accession)):
            found = [own] if own.private == query.entry.private else []
        twins.append([each for each in found if each.active])
    return twins


def with_twins(verdict: Verdict, twins: Sequence[Instance], scheme: Scheme) -> Verdict:
    """A class gets its share of the twins. Where none knows a branch, the verdict stands."""
    votes = Counter(each for twin in twins for each in scheme.closure(twin.classes))
    negatives = sum(not twin.classes for twin in twins)
    known = Counter(b for twin in twins for b in {scheme[each].branch for each in twin.classes})
    shared = {
        c: count / (known[scheme[c].branch] + negatives) for c, count in sorted(votes.items())
    }
    scores = {each: round(share, 3) for each, share in shared.items() if share >= LOWEST_SCORE}

    def is_open(class_id: str) -> bool:
        return not negatives and scheme[class_id].branch not in known

    scores |= {each: score for each, score in verdict.scores.items() if is_open(each)}
    evidence = {
        "Identical instances": [
            {"instance": twin.accession, "classes": "; ".join(twin.classes) or "none"}
            for twin in twins[:MAX_LISTED]
        ]
    }
    for title, table in verdict.evidence.items():
        if rows := [row for row in table if is_open(row["class"])]:
            evidence[title] = rows
    if min(shared.values(), default=1) < 1:
        reason = "identical to instances that disagree"
    else:
        reason = "identical to an instance" if votes else "identical to a known negative"
    return Verdict(scores, reason, evidence)
