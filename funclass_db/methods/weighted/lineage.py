"""Which classes are foreign to a query's part of the tree of life."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ...evidence.base_view import BaseView
from ...scheme import Scheme
from ...support import cache
from . import composition
from .arrays import Flags, Floats, Ints, pick, shares
from .base_arrays import BaseArrays
from .hit_table import HitTable
from .pairs import Pairs

KINGDOMS = ("Archaea", "Bacteria", "Eukaryota", "Viruses")
MIN_MEMBERS = 50
"""A kingdom with fewer instances is not modelled."""
SAMPLE = 1000
TEMPER = 0.5
"""Composition counts for less than it seems to: genomes of one kingdom differ in it too."""
ODDS_BY_IDENTITY = [0, 0.2, 0.5, 0.7, 1], [0, 0, 1, 3, 12]
"""How the identical share of the query raises the log odds of a hit's kingdom."""
MIN_EXPECTED = 10
FOREIGN_SHARE = 0.02
"""A class is foreign to a taxon that has under this share of the members expected by chance."""

_ORGANELLE = re.compile(
    r"(?<!host )\b(?:nucleus|nucleol|nucleoplasm|mitochondri|chloroplast|plastid|golgi|peroxisom"
    r"|endoplasmic reticulum|lysosom|endosom)",
    re.IGNORECASE,
)
"""Model-labelled: what no prokaryote has, even where the base has no prokaryote to show it."""


def foreign_classes(scheme: Scheme, base: BaseArrays, lineage: Collection[str]) -> Flags:
    """The classes that a protein of this lineage cannot have."""
    foreign = np.zeros(len(base.class_ids), bool)
    for taxon in lineage:
        foreign |= _foreign(base, _members(base, taxon))
    if "Archaea" in lineage or "Bacteria" in lineage:
        names = [scheme[each].name or each for each in base.class_ids]
        foreign |= np.array([bool(_ORGANELLE.search(each)) for each in names], bool)
    return foreign


class Origin(NamedTuple):
    """What the query's likely kingdom says about each pair."""

    occurs: Floats
    """The chance that the class occurs in that kingdom at all."""
    frequency: Floats
    """How common it is there."""


class Kingdoms:
    """Those that the base has enough instances of."""

    def __init__(self, view: BaseView, base: BaseArrays, key: str) -> None:
        self._base = base
        self._arrays = cache.arrays("kingdoms", key, lambda: _build(view, base))
        self._kingdoms = [KINGDOMS[each] for each in self._arrays["kingdoms"]]

    def origin(self, chances: Floats, pairs: Pairs) -> Origin:
        tables = (self._arrays[field].T[pairs.class_number] for field in Origin._fields)
        return Origin(*((chances[pairs.query] * table).sum(axis=1) for table in tables))

    @property
    def differ(self) -> bool:
        """Whether the base has several kingdoms to tell apart."""
        return len(self._kingdoms) > 1

    def chances(
        self,
        lineages: Sequence[Collection[str]],
        sequences: Sequence[str] | None,
        hit_table: HitTable,
        instances: Ints,
    ) -> Floats:
        """The chance that each query is from each of the base's kingdoms.

        A close hit settles it, as do hits in many organisms. Else composition has a say.
        """
        organisms = pick(self._base.organism_of, instances)
        kingdom_of = pick(self._arrays["kingdom_of"], organisms)
        closeness = np.interp(hit_table.identity * hit_table.query_coverage, *ODDS_BY_IDENTITY)
        kingdoms = range(len(self._kingdoms))
        logits = np.stack([(closeness * (kingdom_of == k)).max(axis=1) for k in kingdoms], axis=1)
        organisms.sort(axis=1)
        distinct = np.where(np.diff(organisms, prepend=-1) > 0, organisms, -1)
        kingdom_of = pick(self._arrays["kingdom_of"], distinct)
        logits += np.log1p(np.stack([(kingdom_of == k).sum(axis=1) for k in kingdoms], axis=1))
        if sequences:
            logits += np.einsum("qr,kr->qk", _residues(sequences), self._arrays["slopes"])
            logits += self._arrays["intercepts"]
        chances = shares(np.exp(logits - logits.max(axis=1, keepdims=True)))
        for line, lineage in zip(chances, lineages, strict=True):
            if any(known := [each in lineage for each in self._kingdoms]):
                line[:] = known
        return chances


def _residues(sequences: Sequence[str]) -> Floats:
    return np.array([composition.of_residues(composition.encoded(each)) for each in sequences])


def _members(base: BaseArrays, taxon: str) -> Flags:
    within = np.array([taxon in lineage for lineage in base.lineages], bool)
    members: Flags = within[base.organism_of]
    return members


def _known(base: BaseArrays, members: Flags) -> Floats:
    """For each class, how many of the members are known in its branch."""
    known: Floats = base.known[base.labelling_of[members]].sum(axis=0)[base.branch_of]
    return known


def _foreign(base: BaseArrays, members: Flags) -> Flags:
    everyone = np.ones(len(base), bool)
    frequency = base.class_sizes(everyone) / np.maximum(_known(base, everyone), 1)
    expected = frequency * _known(base, members)
    return (expected >= MIN_EXPECTED) & (base.class_sizes(members) < FOREIGN_SHARE * expected)


def _build(view: BaseView, base: BaseArrays) -> cache.Arrays:
    every = {number: _members(base, name) for number, name in enumerate(KINGDOMS)}
    groups = {number: each for number, each in every.items() if each.sum() >= MIN_MEMBERS}
    kingdom_of = np.full(len(base.lineages), -1)
    for place, members in enumerate(groups.values()):
        kingdom_of[base.organism_of[members]] = place
    if len(groups) < 2:
        return {"kingdoms": np.array([], np.int64)}
    frequency = [base.class_sizes(m) / np.maximum(_known(base, m), 1) for m in groups.values()]
    return {
        "kingdoms": np.array(list(groups), np.int64),
        "kingdom_of": kingdom_of,
        "frequency": np.array(frequency),
        "occurs": np.array([~foreign_classes(view.scheme, base, [KINGDOMS[k]]) for k in groups]),
        **_discriminant(view, base, list(groups.values())),
    }


def _discriminant(view: BaseView, base: BaseArrays, groups: list[Flags]) -> cache.Arrays:
    """Naive Bayes on composition. Subtler models learn one genome and misjudge the next."""
    samples = []
    for members in map(np.flatnonzero, groups):
        drawn = base.accessions(members[np.argsort(base.draws[members], kind="stable")[:SAMPLE]])
        entries = view.instance_entries(drawn)
        samples.append(_residues([entries[each].sequence for each in drawn]))
    means = np.array([each.mean(axis=0) for each in samples])
    slopes = TEMPER * means / (np.mean([each.var(axis=0) for each in samples], axis=0) + 1e-5)
    return {"slopes": slopes, "intercepts": -(slopes * means).sum(axis=1) / 2}
