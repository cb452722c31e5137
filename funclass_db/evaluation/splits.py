"""Which proteins are tested, and what is kept from the method meanwhile."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..errors import InputError, NotFoundError
from ..evidence.base_view import BaseView
from ..evidence.homology import significant
from ..records import Hit, Instance
from ..scheme import Scheme
from ..store.bulk import instance_columns
from ..store.taxonomy import lineages_of_entries
from ..support.draws import seeded_hash, shuffled


class Fold(NamedTuple):
    tested: Sequence[str]
    held_out: frozenset[str]
    """Neither trained on nor in the reference. Empty for leave-one-out, which needs no refit."""
    missing: frozenset[str] = frozenset()
    """The classes that are left without any instance."""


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


def classes_apart(
    drawn: Sequence[str],
    instances: Mapping[str, Instance],
    scheme: Scheme,
    folds: int,
    seed: int,
    sample: int,
    *,
    mixed: bool,
) -> list[Fold]:
    """Each fold holds out some classes whole, which makes their proteins outsiders.

    If `mixed`, half the proteins are tested in an ordinary fold instead, beside those outsiders.
    """
    leaves = scheme.most_specific({c for each in instances.values() for c in each.classes})
    of_class = {each: place % folds for place, each in enumerate(shuffled(leaves, f"fold {seed}"))}
    held_out, fold_of = defaultdict(set), {}
    for accession, instance in instances.items():
        own = sorted({of_class[each] for each in instance.classes if each in of_class})
        if mixed and (not own or seeded_hash(accession, f"mixed {seed}") % 2):
            own.insert(0, fold_number(accession, folds, seed))
        for fold in own:
            held_out[fold].add(accession)
        if own:
            fold_of[accession] = own[0]
    tested = defaultdict(list)
    for accession in sorted((each for each in drawn if each in fold_of), key=fold_of.__getitem__)[
        :sample
    ]:
        tested[fold_of[accession]].append(accession)

    def classes_of(accessions: Iterable[str]) -> frozenset[str]:
        return scheme.closure({c for each in accessions for c in instances[each].classes})

    if len(leaves) < 2:
        raise InputError("holding out classes needs a base with two or more")
    return [
        Fold(each, frozenset(gone), classes_of(gone) - classes_of(instances.keys() - gone))
        for fold, each in tested.items()
        for gone in [held_out[fold]]
    ]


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
    taxa, instances = lineages_of_entries(view.reference), instance_columns(view.content)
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
