"""Measures over all thresholds: hierarchical F1, CAFA's Fmax and Smin, and calibration."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..scheme import Scheme
from ..support.draws import seeded_hash
from .trials import HeldOutPrediction

Floats = NDArray[np.float64]

CUTS = np.arange(1, 100) / 100
HALF = int(CUTS.searchsorted(0.5))
RESAMPLES = 500
CALIBRATION_BINS = 10


class Counts(NamedTuple):
    """A row for each protein, and in `called` and `right` a column for each of `CUTS`."""

    true: Floats
    called: Floats
    right: Floats

    def of(self, chosen: NDArray[np.bool_]) -> "Counts":
        return Counts(*(each[chosen] for each in self))


class Curve(NamedTuple):
    """A row for each weighting of the proteins, and a column for each of `CUTS`."""

    coverage: Floats
    precision: Floats
    recall: Floats

    @property
    def f(self) -> Floats:
        return ratio(2 * self.precision * self.recall, self.precision + self.recall)


Averaging = Callable[[Counts, Floats | None], Curve]


def ratio(part: Floats, whole: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    quotient: Floats = part / np.where(whole > 0, whole, np.inf)
    return quotient


def share(part: float, whole: float) -> float | None:
    return rounded(part / whole) if whole else None


def rounded(value: float | np.floating) -> float:
    return round(float(value), 4) + 0.0  # which also turns -0.0 into 0.0


class ScoreTable:
    """Answers as arrays: one item for each class that was scored, and each that is true."""

    def __init__(
        self, answers: Sequence[HeldOutPrediction], scheme: Scheme, roots: bool = True
    ) -> None:
        self.proteins = len(answers)
        number: dict[str, int] = {}
        scored: list[int] = []
        true: list[int] = []
        truths = [scheme.closure(each.truth) for each in answers]
        for answer, truth in zip(answers, truths, strict=True):
            scored += [number.setdefault(each, len(number)) for each in answer.scores]
            true += [number.setdefault(each, len(number)) for each in sorted(truth)]
        self.classes = [scheme[each] for each in number]
        self._counts = np.array([roots or bool(c.parents) or not c.branch for c in self.classes])
        self._scored, self._true = np.array(scored, int), np.array(true, int)
        self._scored_for = np.repeat(range(len(answers)), [len(each.scores) for each in answers])
        self._true_for = np.repeat(range(len(answers)), list(map(len, truths)))
        self._confidence = np.array([s for each in answers for s in each.scores.values()], float)
        self._right = np.array(
            [c in truth for a, truth in zip(answers, truths, strict=True) for c in a.scores], bool
        )

    @property
    def branches(self) -> list[str]:
        return sorted({self.classes[each].branch for each in np.unique(self._true)} - {""})

    def counts(
        self, branch: str | None = None, worth: Callable[[str], float] | None = None
    ) -> Counts:
        """Classes counted, or summed by `worth`. A protein with no true class has only zeros."""
        inside = np.array([branch in (None, each.branch) for each in self.classes], bool)
        weights = (inside * self._counts).astype(float)
        known = np.bincount(self._true_for, weights[self._true], self.proteins) > 0
        if worth:
            weights[inside] *= [worth(c.id) for c, i in zip(self.classes, inside, strict=True) if i]
        width = len(CUTS) + 1
        cells = self._scored_for * width + CUTS.searchsorted(self._confidence, side="right")
        scored = weights[self._scored] * known[self._scored_for]

        def at_each_cut(values: Floats) -> Floats:
            table = np.bincount(cells, values, self.proteins * width).reshape(-1, width)
            return table[:, :0:-1].cumsum(axis=1, dtype=float)[:, ::-1]

        true = np.bincount(self._true_for, weights[self._true], self.proteins).astype(float)
        return Counts(true[:, None], at_each_cut(scored), at_each_cut(scored * self._right))

    def calibration(self) -> list[tuple[float, float, int]]:
        """Mean confidence, share right and count of each tenth that is used. Negatives count."""
        kept = self._counts[self._scored].astype(bool)
        confidence, right = self._confidence[kept], self._right[kept]
        bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
        return [
            (float(confidence[inside].mean()), float(right[inside].mean()), int(inside.sum()))
            for inside in (bins == each for each in np.unique(bins))
        ]


def calibration_error(bins: Sequence[tuple[float, float, int]]) -> float | None:
    """The lowest tenth is left out: its many easy cases would hide the rest."""
    judged = [each for each in bins if each[0] >= 1 / CALIBRATION_BINS - 1e-9]
    gaps = sum(abs(confidence - right) * count for confidence, right, count in judged)
    return share(gaps, sum(count for *_, count in judged))


def pooled(counts: Counts, weights: Floats | None = None) -> Curve:
    """Hierarchical precision and recall, over the classes of all proteins together."""
    total = _summing(counts, weights)
    right = total(counts.right)
    coverage = ratio(total(counts.called > 0), total(counts.true > 0))
    return Curve(coverage, ratio(right, total(counts.called)), ratio(right, total(counts.true)))


def protein_centric(counts: Counts, weights: Floats | None = None) -> Curve:
    """CAFA's: precision averaged over the proteins with a call, and recall over all."""
    total = _summing(counts, weights)
    covered, known = total(counts.called > 0), total(counts.true > 0)
    precision = ratio(total(ratio(counts.right, counts.called)), covered)
    recall = ratio(total(ratio(counts.right, counts.true)), known)
    return Curve(ratio(covered, known), precision, recall)


def _summing(counts: Counts, weights: Floats | None) -> Callable[[NDArray[np.generic]], Floats]:
    chosen = np.ones((1, len(counts.true))) if weights is None else weights
    return lambda table: chosen @ table.astype(float)


class Estimate(NamedTuple):
    """The best F, and its values on resamples. With one seed, candidates' resamples are paired."""

    value: float
    resampled: Floats

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.resampled - other.resampled)

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.quantile(self.resampled, [0.025, 0.975])
        return rounded(low), rounded(high)


def best_f(counts: Counts, averaging: Averaging, seed: int) -> Estimate:
    proteins, random = len(counts.true), np.random.default_rng(seeded_hash("bootstrap", seed))
    draws = (random.integers(proteins, size=proteins) for _ in range(RESAMPLES))
    weights = np.array([np.bincount(each, minlength=proteins) for each in draws], float)
    return Estimate(averaging(counts, None).f.max(), averaging(counts, weights).f.max(axis=1))


def s_min(score_table: ScoreTable, branch: str, information: Callable[[str], float]) -> float:
    """The least distance from no missed and no wrong information, in bits a protein."""
    proteins = max(np.count_nonzero(score_table.counts(branch).true), 1)
    true, called, right = (each.sum(axis=0) for each in score_table.counts(branch, information))
    return float(np.hypot(true - right, called - right).min() / proteins)


def information_accretion(
    labellings: Mapping[tuple[str, ...], int], scheme: Scheme
) -> Callable[[str], float]:
    """Bits that a term adds to its parents (Clark and Radivojac, 2013), from a base's labels.

    One imagined protein has every term, so that a term no instance has is finite.
    """
    sizes = np.array(list(labellings.values()))
    having = defaultdict(list)
    for number, classes in enumerate(labellings):
        for each in scheme.closure(classes):
            having[each].append(number)
    arrays = defaultdict(lambda: np.zeros(0, int), {c: np.array(n) for c, n in having.items()})

    def bits(term: str) -> float:
        if not (parents := [arrays[each] for each in scheme[term].parents]):
            return 0.0
        with_all = reduce(lambda a, b: np.intersect1d(a, b, assume_unique=True), parents)
        return math.log2((sizes[with_all].sum() + 1) / (sizes[arrays[term]].sum() + 1))

    return bits
