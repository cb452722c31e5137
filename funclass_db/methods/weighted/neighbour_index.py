"""The instances as vectors, and a query's weighted neighbours among them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...evidence.base_view import BaseView
from ...evidence.sources import Sources
from ...records import HOMOLOGY, Entry
from ...support import cache
from . import composition, kernels
from .arrays import Floats, Ints, Rows, frozen, pick, shares
from .base_arrays import BaseArrays
from .cases import Case
from .hit_table import HitTable
from .pairs import Pairs
from .sampling import representatives
from .vocabulary import Vocabulary

NEIGHBOURS = 48
MAX_FEATURE_INSTANCES = 400
"""A feature that more instances have is slow to count, and seldom telling."""
PENALTY = 0.3
OWN_WEIGHT = 0.4
"""What an instance counts for in its own family, beside the mean of its hits."""
FLOOR = 0.02
"""Smaller values are dropped from a vector of length 1: they cost time and change little."""

Space = Literal["annotation", "family"]
"""An instance is either its own annotation, or that with its homologues' and its composition."""


class Neighbours(NamedTuple):
    """Tables with a line for each query, the nearest instance first."""

    instances: Ints
    similarity: Floats
    cosine: Floats
    """The part of the similarity that rests on shared features."""
    weights: Floats
    """From ridge regression, by branch. Neighbours that resemble each other share one's weight."""

    @property
    def closeness(self) -> Floats:
        """Weights for a plain vote, in which the nearest count far more than the rest."""
        return self.similarity**3


class NeighbourIndex:
    def __init__(
        self, view: BaseView, base: BaseArrays, key: str, sources: Sources, families: bool
    ) -> None:
        self._base = base
        self.spaces: tuple[Space, ...] = ("annotation", "family") if families else ("annotation",)
        self._arrays = cache.arrays(
            "neighbours", f"{key} {self.spaces}", lambda: _build(view, base, sources, families)
        )
        self._members: Ints = self._arrays["members"]
        self._place_of = np.full(len(base), -1)
        self._place_of[self._members] = np.arange(len(self._members))
        self.vocabulary = Vocabulary(self._arrays, sources)

    def own_vectors(self, entries: Sequence[Entry]) -> Rows:
        alone = np.arange(len(entries))[:, None]
        return _mean(alone, np.ones(alone.shape), self.vocabulary.vectors(entries), self.vocabulary)

    def profiles(self, hit_table: HitTable, subjects: Sequence[Entry], table: Ints) -> Rows:
        """Each query as the mean of its hits, shortened when even the best of them is weak."""
        weights = hit_table.weight[:, : table.shape[1]]
        mean = _mean(table, weights, self.vocabulary.vectors(subjects), self.vocabulary)
        return mean.with_values(mean.values * np.repeat(hit_table.trust, mean.sizes))

    def neighbours(
        self,
        space: Space,
        queries: Rows,
        cases: Sequence[Case],
        sequences: Sequence[str] | None,
    ) -> Neighbours:
        """Among families, the composition of the `sequences` counts too."""
        if space != "family":
            sequences = None
        traits = self._arrays["traits"][: None if sequences else 0]
        own_traits = composition.traits(sequences or ()) * self._arrays["trait scales"]
        postings = Rows.load(self._arrays, f"{space} postings")
        found, similarity, cosine = kernels.nearest(
            queries, postings, own_traits.astype(np.float32), traits, self._bans(cases), NEIGHBOURS
        )
        instances = pick(self._members, found)
        weights = kernels.ridge_weights(
            found,
            similarity,
            self._base.known_in(instances),
            Rows.load(self._arrays, space),
            traits,
            len(self.vocabulary),
            PENALTY,
        )
        return Neighbours(instances, similarity, cosine, weights)

    def feature_rates(self, queries: Rows, cases: Sequence[Case], pairs: Pairs) -> Floats:
        """One keyword or domain can settle a class, however little else its instances share."""
        base, postings = (
            self._base,
            Rows.load(self._arrays, "annotation postings"),
        )
        labelling_of = base.labelling_of[self._members]
        labels = kernels.Labels(labelling_of, base.labellings, base.known, base.branch_of)
        bans = self._bans(cases)
        return kernels.feature_rates(
            queries, postings, bans, labels, pairs.as_rows(), MAX_FEATURE_INSTANCES
        )

    def _bans(self, cases: Sequence[Case]) -> kernels.Bans:
        places = ([self._place_of[each] for each in case.banned] for case in cases)
        return kernels.Bans(
            Rows.of_sets([[each for each in line if each >= 0] for line in places]),
            np.array([case.banned_organism for case in cases], np.int64),
            self._base.organism_of[self._members],
        )

    def shared_features(self, space: Space, queries: Rows, query: int, instance: int) -> Ints:
        """The features that a query shares with an instance, the weightiest first."""
        vectors = Rows.load(self._arrays, space)
        own, other = queries.span(query), vectors.span(self._place_of[instance])
        shared, here, there = np.intersect1d(
            queries.columns[own], vectors.columns[other], assume_unique=True, return_indices=True
        )
        products = queries.values[own][here] * vectors.values[other][there]
        return shared[np.argsort(-products, kind="stable")].astype(np.int64)


def _mean(members: Ints, weights: Floats, vectors: Rows, vocabulary: Vocabulary) -> Rows:
    """Features that the index lacks count towards a vector's length, and are then dropped."""
    width = int(vectors.columns.max(initial=0)) + 1
    members, weights = frozen(members, np.int64), frozen(weights, np.float64)
    mean = Rows.of(*kernels.mean_vectors(members, weights, vectors, width, FLOOR))
    return mean.where(mean.columns < len(vocabulary))


def _build(view: BaseView, base: BaseArrays, sources: Sources, families: bool) -> cache.Arrays:
    members = representatives(base)
    entries = base.entries(members, view)
    sequences = [each.sequence if families else "" for each in entries]
    hit_table = HitTable(
        [Case(q) for q in sources.held_out(entries, [HOMOLOGY])] if families else [], base
    )
    subjects, table = hit_table.subjects(view)
    # A homologue that is itself a member is read only once.
    number = {each: place for place, each in enumerate(dict.fromkeys([*entries, *subjects]))}
    vocabulary, vectors = Vocabulary.learn(number, sources)

    own = np.arange(len(entries))[:, None]
    spaces = {"annotation": _mean(own, np.ones(own.shape), vectors, vocabulary)}
    if families:
        hits = pick(np.array([number[each] for each in subjects]), table)
        weights = shares(hit_table.weight[:, : table.shape[1]]) * hit_table.trust[:, None]
        everyone = np.hstack([own, hits]), np.hstack([np.full(own.shape, OWN_WEIGHT), weights])
        spaces["family"] = _mean(*everyone, vectors, vocabulary)

    traits = composition.traits(sequences)
    scales = composition.EMPHASIS / np.linalg.norm(composition.EMPHASIS) / (traits.std(0) + 0.005)
    arrays = {
        "members": members,
        "traits": (traits * scales).T.astype(np.float32),
        "trait scales": scales,
        **vocabulary.arrays,
    }
    for name, rows in spaces.items():
        postings = rows.transposed(len(vocabulary))
        arrays |= {**rows.saved(name), **postings.saved(f"{name} postings")}
    return arrays
