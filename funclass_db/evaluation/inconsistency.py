"""Labels that disagree with those of like proteins: the 2003 paper's Tables 6 and 7."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from .. import progress
from ..evidence.base_view import BaseView
from ..methods.funclass.method import LEAST_SIMILARITY, STRICT_EVALUE
from ..methods.funclass.neighbours import Neighbour, Neighbours, profile_of
from ..methods.transfer import LabelledHit, labelled_hits
from ..records import Hit
from ..scheme import Scheme
from ..support.batching import batched
from . import results
from .measures import rounded, share
from .results import Row, Tables
from .trials import BATCH, Protein

MAX_LISTED = 500
_MAX_PAIRS = 200_000_000
"""Proteins checked for like instances, times the instances: in a large base each has thousands."""
_STRICT, _LENIENT = LEAST_SIMILARITY["high"], LEAST_SIMILARITY["medium"]

_Ranked = list[tuple[float, Row]]


def inconsistencies(
    view: BaseView, proteins: Sequence[Protein], hits: Mapping[str, Sequence[Hit]]
) -> Tables:
    classified = [each for each in proteins if each.classes]
    checked, homologues = _homologues(view, classified, hits)
    compared = classified[: max(_MAX_PAIRS // view.content.version.instances, 1)]
    instances = _instances(view, compared)
    strict = sum(row["similarity"] > _STRICT for _, row in instances)
    counts = [
        (f"homologues, E < {STRICT_EVALUE}", checked, len(homologues)),
        (f"instances, similarity > {_STRICT}", len(compared), strict),
        (f"instances, similarity > {_LENIENT}", len(compared), len(instances)),
    ]
    return {
        results.INCONSISTENCY: [
            {"check": check, "checked": total, "inconsistent": bad, "share": share(bad, total)}
            for check, total, bad in counts
        ],
        results.INCONSISTENT_HOMOLOGUES: _best(homologues),
        results.INCONSISTENT_INSTANCES: _best(instances),
    }


def _best(ranked: _Ranked) -> list[Row]:
    ranked.sort(key=lambda item: (-item[0], item[1]["protein"]))
    return [row for _, row in ranked[:MAX_LISTED]]


def _about(protein: Protein) -> Row:
    return {
        "protein": protein.entry.accession,
        "name": protein.entry.name.partition(" (")[0],
        "classes": "; ".join(protein.classes),
    }


def _homologues(
    view: BaseView, proteins: list[Protein], hits: Mapping[str, Sequence[Hit]]
) -> tuple[int, _Ranked]:
    """How many could be checked, and those that lack each class of half their homologues."""
    scheme, checked, found = view.scheme, 0, []
    close = [[h for h in hits[p.entry.accession] if h.evalue < STRICT_EVALUE] for p in proteins]
    for protein, homologues in zip(proteins, labelled_hits(view, close), strict=True):
        if not (shared := _shared_classes(protein, homologues, scheme)):
            continue
        checked += 1
        if scheme.closure(protein.classes).isdisjoint(shared):
            agreeing = [each for each in homologues if shared[0] in each.instance.classes]
            nearest = agreeing[0].hit
            row = _about(protein) | {
                "homologues_class": shared[0],
                "agreeing": len(agreeing),
                "homologues": len(homologues),
                "nearest": nearest.subject,
                "identity": round(nearest.identity, 2),
            }
            # One dissenting homologue is as likely to be the mistake as this protein.
            found.append((nearest.identity * len(agreeing) / (len(homologues) + 1), row))
    return checked, found


def _shared_classes(protein: Protein, homologues: list[LabelledHit], scheme: Scheme) -> list[str]:
    known = {scheme[each].branch for each in protein.classes}
    counts = Counter(each for homologue in homologues for each in homologue.instance.classes)
    shared = (c for c in counts if 2 * counts[c] >= len(homologues) and scheme[c].branch in known)
    return sorted(shared, key=lambda each: (-counts[each], each))


def _instances(view: BaseView, proteins: list[Protein]) -> _Ranked:
    found, words = [], view.content.words
    for done, batch in enumerate(batched(proteins, BATCH)):
        progress.report("Comparing instances", done * BATCH, len(proteins))
        asked = [(profile_of(p.entry, words), frozenset([p.entry.accession])) for p in batch]
        similar = Neighbours(view).similar(asked, _LENIENT)
        for protein, question in zip(batch, asked, strict=True):
            if ranked := _disagreement(protein, similar[question]):
                found.append(ranked)
    return found


def _disagreement(protein: Protein, neighbours: list[Neighbour]) -> tuple[float, Row] | None:
    own = set(protein.classes)
    others = [each for each in neighbours if own.isdisjoint(each.instance.classes)]
    if not others:
        return None
    row = _about(protein) | {
        "neighbour": others[0].instance.accession,
        "neighbour_classes": "; ".join(others[0].instance.classes),
        "similarity": rounded(others[0].similarity),
        "disagreeing": len(others),
        "neighbours": len(neighbours),
    }
    # Keywords alone make many faint neighbours, so a strong match must far outweigh them.
    rivals: defaultdict[tuple[str, ...], float] = defaultdict(float)
    for each in others:
        rivals[each.instance.classes] += each.similarity**4
    # Neighbours that disagree among themselves show a mixed family, not one wrong label.
    return max(rivals.values()) / (sum(each.similarity**4 for each in neighbours) + 1), row
