"""Which proteins are tested, and what is kept from the method meanwhile."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..errors import InputError, NotFoundError
from ..evidence.base_view import BaseView
from ..evidence.homology import significant
from ..records import Hit
from ..store.bulk import instance_columns
from ..store.entries import load_organisms
from ..support.draws import seeded_hash, shuffled


class Fold(NamedTuple):
    tested: Sequence[str]
    held_out: frozenset[str]
    """Neither trained on nor in the reference. Empty for leave-one-out, which needs no refit."""


def fold_number(accession: str, folds: int, seed: int) -> int:
    return seeded_hash(accession, f"fold {seed}") % folds


def leave_one_out(drawn: Sequence[str], sample: int) -> list[Fold]:
    """`drawn`, here and below, holds the proteins that may be tested, in seeded order."""
    return [Fold(drawn[:sample], frozenset())]


def k_fold(
    drawn: Sequence[str], everyone: Collection[str], folds: int, seed: int, sample: int
) -> list[Fold]:
    """A sample fills one fold after the other: as fair as any, and it needs the fewest fits."""
    number = {each: fold_number(each, folds, seed) for each in everyone}
    held_out, tested = defaultdict(set), defaultdict(list)
    for accession, fold in number.items():
        held_out[fold].add(accession)
    for accession in sorted(drawn, key=number.__getitem__)[:sample]:
        tested[number[accession]].append(accession)
    return [Fold(each, frozenset(held_out[fold])) for fold, each in tested.items()]


def close(hits: Sequence[Hit], max_identity: float) -> list[Hit]:
    return [hit for hit in significant(hits) if hit.identity > max_identity]


def homologues_together(
    hits: Mapping[str, Sequence[Hit]], folds: int, max_identity: float
) -> list[Fold]:
    """Proteins linked by a chain of close hits share a fold, labelled or not.

    `hits` holds the tested proteins in seeded order. Only their hits are known, so a chain passes
    through no two untested proteins in a row.
    """
    number = {accession: place for place, accession in enumerate(hits)}
    links = [
        (number[accession], number.setdefault(hit.subject, len(number)))
        for accession, found in hits.items()
        for hit in close(found, max_identity)
    ]
    ends = np.array(links, np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), (len(number), len(number)))
    family_of = connected_components(graph, directed=False)[1]
    sizes = np.bincount(family_of[: len(hits)])
    if len(sizes) < 2:
        raise InputError("all the proteins are one family; raise --max-identity")
    fold_of, loads = np.zeros(len(sizes), int), np.zeros(min(folds, len(sizes)), int)
    for family in np.argsort(-sizes, kind="stable"):
        fold_of[family] = loads.argmin()
        loads[fold_of[family]] += sizes[family]
    members = defaultdict(list)
    for accession, fold in zip(number, fold_of[family_of].tolist(), strict=True):
        members[fold].append(accession)
    return [Fold([a for a in each if a in hits], frozenset(each)) for each in members.values()]


def organisms_apart(
    view: BaseView, drawn: Sequence[str], taxon: str, folds: int, sample: int
) -> dict[str, Fold]:
    """One taxon, or each of the largest organisms in turn, with all its cached entries."""
    reference, instances = view.reference, instance_columns(view.content)
    cached = {each.accession: each.organism for each in reference.annotated("ec")}
    organisms = load_organisms(reference.store, set(cached.values()))
    lines = {
        n: (*lineage, name) if name else lineage for n, (name, _, lineage) in organisms.items()
    }
    taxa = {accession: lines[number] for accession, number in cached.items()}
    taxa.update(zip(instances.accessions, instances.taxa, strict=True))

    group_of = {line: _group(line, taxon) for line in set(taxa.values())}
    tested, held_out = defaultdict(list), defaultdict(set)
    for accession in drawn:
        if group := group_of[taxa[accession]]:
            tested[group].append(accession)
    if taxon and not tested:
        raise NotFoundError("instance of the taxon", taxon, set[str]().union(*instances.taxa))
    if max(map(len, tested.values()), default=len(drawn)) == len(drawn):
        raise InputError("leaving an organism out needs instances of two or more")
    for accession, line in taxa.items():
        held_out[group_of[line]].add(accession)
    largest = sorted(tested, key=lambda group: (-len(tested[group]), group))[:folds]
    chosen = set([each for each in drawn if group_of[taxa[each]] in largest][:sample])
    return {
        group: Fold(sampled, frozenset(held_out[group]))
        for group in largest
        if (sampled := [each for each in tested[group] if each in chosen])
    }


def _group(line: Sequence[str], taxon: str) -> str:
    """UniProt puts strains and common names in brackets; those are one organism here."""
    species = line[-1].partition(" (")[0] if line else ""
    if not taxon:
        return species
    return taxon if taxon.casefold() in {each.casefold() for each in (*line, species)} else ""


def draw(accessions: Collection[str], seed: int) -> list[str]:
    return shuffled(accessions, f"sample {seed}")
