"""A query that is identical to an instance takes that instance's classes."""

from collections import Counter
from collections.abc import Sequence

from ...evidence.base_view import BaseView
from ...records import ClassScores, Instance, Query
from ...scheme import Scheme
from ..protocol import LOWEST_SCORE

MAX_LISTED = 10


def duplicates_of(queries: Sequence[Query], view: BaseView) -> list[list[Instance]]:
    """The active instances with each query's sequence. An entry that is one has only itself."""
    by_sequence = view.identical({query.sequence for query in queries if query.sequence})
    by_accession = view.instances({query.entry.accession for query in queries if query.entry})
    duplicates = []
    for query in queries:
        found = by_sequence.get(query.sequence, [])
        if query.entry and not found and (own := by_accession.get(query.entry.accession)):
            found = [own] if own.private == query.entry.private else []
        duplicates.append([each for each in found if each.active])
    return duplicates


def with_duplicates(
    scored: ClassScores, duplicates: Sequence[Instance], scheme: Scheme
) -> ClassScores:
    """A class gets its share of the duplicates. Where none knows a branch, the scores stand."""
    votes = Counter(each for duplicate in duplicates for each in scheme.closure(duplicate.classes))
    negatives = sum(not duplicate.classes for duplicate in duplicates)
    known = Counter(
        b for duplicate in duplicates for b in {scheme[each].branch for each in duplicate.classes}
    )
    shared = {
        c: count / (known[scheme[c].branch] + negatives) for c, count in sorted(votes.items())
    }
    scores = {each: round(share, 3) for each, share in shared.items() if share >= LOWEST_SCORE}

    def is_open(class_id: str) -> bool:
        return not negatives and scheme[class_id].branch not in known

    scores |= {each: score for each, score in scored.scores.items() if is_open(each)}
    evidence = {
        "Identical instances": [
            {"instance": duplicate.accession, "classes": "; ".join(duplicate.classes) or "none"}
            for duplicate in duplicates[:MAX_LISTED]
        ]
    }
    for title, table in scored.evidence.items():
        if rows := [row for row in table if is_open(row["class"])]:
            evidence[title] = rows
    if min(shared.values(), default=1) < 1:
        reason = "identical to instances that disagree"
    else:
        reason = "identical to an instance" if votes else "identical to a known negative"
    return ClassScores(scores, reason, evidence, scored.regions)
