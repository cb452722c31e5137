"""Which domain of life a protein, or a whole file of them, comes from."""

from collections.abc import Collection, Sequence

import numpy as np

from ...evidence.base_view import BaseView
from ...records import KINGDOMS
from ...store.taxonomy import lineages_of_entries
from ...support import cache
from ...support.draws import shuffled
from . import composition
from .arrays import Flags, Floats, Ints, pick, positions, shares
from .base_arrays import BaseArrays
from .hit_table import HitTable
from .taxon_rules import frequency_among, members_of, ruled_out

MIN_MEMBERS = 50
"""A kingdom with fewer proteins, in the base and the reference together, is not modelled."""
SAMPLE = 1000
TEMPER = 0.5
"""Composition counts for less than it seems to: genomes of one kingdom differ in it too."""
ODDS_BY_IDENTITY = [0, 0.2, 0.5, 0.7, 1], [0, 0, 1, 3, 12]
"""How the identical share of the query raises the log odds of a hit's kingdom."""

MIN_PROTEINS = 20
AGREEMENT = 0.9
"""A file is of one kingdom if this share of it is, and no close hit is to another."""
SURE = 0.999


class Kingdoms:
    """`names` holds those that can be told apart, if any class depends on them."""

    def __init__(self, view: BaseView, base: BaseArrays, key: str) -> None:
        self._base = base
        self._arrays = cache.arrays("kingdoms", key, lambda: _build(view, base))
        self.names = [KINGDOMS[each] for each in self._arrays["kingdoms"]]
        self.matter = bool(self._arrays["matter"].any())

    @property
    def foreign(self) -> Flags:
        """By kingdom and class."""
        return self._arrays["foreign"]

    @property
    def frequency(self) -> Floats | None:
        """By kingdom and class, if the base itself has several kingdoms."""
        return self._arrays.get("frequency")

    def chances(
        self, lineages: Sequence[Collection[str]], sequences: Sequence[str] | None, hits: HitTable
    ) -> Floats:
        """The chance that each query is from each kingdom.

        A close hit settles it, as do hits in many organisms. Else composition has a say.
        """
        organisms = pick(self._arrays["organism_of"], self._proteins(hits))
        kingdom_of = pick(self._arrays["kingdom_of"], organisms)
        closeness = np.interp(hits.identity * hits.query_coverage, *ODDS_BY_IDENTITY)
        kingdoms = range(len(self.names))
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
            if any(known := [each in lineage for each in self.names]):
                line[:] = known
        return chances

    def _proteins(self, hits: HitTable) -> Ints:
        """Instances come first among the proteins of known organism, and other entries after."""
        if not len(others := self._arrays["other accessions"]):
            return hits.instances
        cached = positions(others, ["" if hit.private else hit.subject for hit in hits.hits])
        cached = pick(np.where(cached >= 0, cached + len(self._base), -1), hits.places)
        return np.where(hits.instances >= 0, hits.instances, cached)

    def agreed(self, chances: Floats, by_hits: Floats) -> str:
        """The one kingdom of a sample, or "" if it may be mixed. `by_hits` ignores composition."""
        if len(chances) < MIN_PROTEINS:
            return ""
        mixture = np.ones(len(self.names))
        for _ in range(200):  # expectation maximisation
            mixture = shares(chances * mixture).mean(axis=0)
        best = int(mixture.argmax())
        is_clear = mixture[best] >= AGREEMENT and np.delete(by_hits, best, axis=1).max() < SURE
        return self.names[best] if is_clear else ""


def _residues(sequences: Sequence[str]) -> Floats:
    return np.array([composition.of_residues(composition.encoded(each)) for each in sequences])


def _build(view: BaseView, base: BaseArrays) -> cache.Arrays:
    foreign = np.array([ruled_out(view.scheme, base, [k], view.lineage_of) for k in KINGDOMS])
    in_base = [members_of(base, each) for each in KINGDOMS]
    is_mixed = sum(each.sum() >= MIN_MEMBERS for each in in_base) > 1
    constrained = any(view.scheme[each].taxon_constraints for each in base.class_ids)
    matter = np.array([is_mixed, foreign.any(), constrained])
    if not matter.any():
        return {"kingdoms": np.array([], np.int64), "matter": matter}

    cached = {} if base.covers_reference else lineages_of_entries(view.reference)
    others = sorted(cached.keys() - view.hidden)
    others = [key for key, at in zip(others, base.find(others), strict=True) if at < 0]
    number = {tuple(lineage): place for place, lineage in enumerate(base.lineages)}
    organisms = [number.setdefault(cached[key], len(number)) for key in others]
    organism_of = np.array([*base.organism_of, *organisms], np.int64)
    within = np.array([[each in lineage for lineage in number] for each in KINGDOMS], bool)
    (kingdoms,) = np.nonzero(within[:, organism_of].sum(axis=1) >= MIN_MEMBERS)
    if len(kingdoms) < 2:
        return {"kingdoms": kingdoms[:0], "matter": matter}

    samples = []
    for members in (np.flatnonzero(within[each, organism_of]) for each in kingdoms):
        own = members[members < len(base)]
        entries = base.entries(own[np.argsort(base.draws[own], kind="stable")[:SAMPLE]], view)
        if len(entries) < SAMPLE:
            more = shuffled((others[at] for at in members[len(own) :] - len(base)), "kingdoms")
            entries += view.reference.entries(more[: SAMPLE - len(entries)]).values()
        samples.append(_residues(sorted(each.sequence for each in entries)))
    arrays = {
        "kingdoms": kingdoms,
        "matter": matter,
        "other accessions": np.array([each.encode() for each in others], np.bytes_),
        "organism_of": organism_of,
        "kingdom_of": np.where(within[kingdoms].any(axis=0), within[kingdoms].argmax(axis=0), -1),
        "foreign": foreign[kingdoms],
        **_discriminant(samples),
    }
    if is_mixed:
        arrays["frequency"] = np.array(
            [
                frequency_among(base, members) if members.sum() >= MIN_MEMBERS else base.frequency
                for members in (in_base[each] for each in kingdoms)
            ]
        )
    return arrays


def _discriminant(samples: list[Floats]) -> cache.Arrays:
    """Naive Bayes on composition. Subtler models learn one genome and misjudge the next."""
    means = np.array([each.mean(axis=0) for each in samples])
    slopes = TEMPER * means / (np.mean([each.var(axis=0) for each in samples], axis=0) + 1e-5)
    return {"slopes": slopes, "intercepts": -(slopes * means).sum(axis=1) / 2}
