"""One candidate's answers as the tables of an evaluation."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..scheme import Scheme
from ..settings import THRESHOLDS, Accuracy
from . import measures, results
from .measures import CUTS, HALF, Counts, Estimate, ScoreTable, rounded, share
from .results import Row, Tables
from .trials import HeldOutPrediction

NO_CLASS = "(no class)"
MAX_CLASSES = 500
MAX_CONFUSIONS = 50
_IDENTITY_EDGES = (0, 30, 40, 50, 70, 90, 100)


class Metrics:
    """Hierarchical measures are on the classified proteins. The others count negatives too."""

    def __init__(
        self, answers: Sequence[HeldOutPrediction], scheme: Scheme, roots: bool, seed: int
    ) -> None:
        self._answers, self._scheme, self._roots = answers, scheme, roots
        self._score_table = score_table = ScoreTable(answers, scheme, roots)
        self._counts = score_table.counts()
        self.hierarchical_f = measures.best_f(self._counts, measures.pooled, seed)
        self.f_max = {
            branch: measures.best_f(score_table.counts(branch), measures.protein_centric, seed)
            for branch in score_table.branches
        }

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {"hF": self.hierarchical_f} | {f"Fmax {b}": each for b, each in self.f_max.items()}

    def tables(self, accuracy: Accuracy, information: Callable[[str], float]) -> Tables:
        """`accuracy` is the level whose calls are broken down by class."""
        curve, bins = measures.pooled(self._counts), self._score_table.calibration()
        best = int(curve.f.argmax())
        low, high = self.hierarchical_f.interval
        summary = _at_cut(self._counts, best) | {
            "hF_low": low,
            "hF_high": high,
            "threshold": float(CUTS[best]),
            "hF_at_half": rounded(curve.f[0, HALF]),
            "calibration_error": measures.calibration_error(bins),
        }
        points = zip(CUTS.tolist(), *(map(rounded, each[0]) for each in curve), strict=True)
        return {
            results.SUMMARY: [summary],
            results.CAFA: [self._cafa(branch, information) for branch in self.f_max],
            results.LEVELS: [self._level(level) for level in THRESHOLDS],
            results.CALIBRATION: [
                {"confidence": rounded(confidence), "right": rounded(right), "count": count}
                for confidence, right, count in bins
            ],
            results.BY_IDENTITY: list(self._by_identity(best)),
            results.BY_CLASS: self._by_class(accuracy),
            results.CONFUSIONS: self._confusions(accuracy),
            results.CURVE: [
                {"threshold": cut, "coverage": coverage, "precision": precision, "recall": recall}
                for cut, coverage, precision, recall in points
                if coverage
            ],
        }

    def _cafa(self, branch: str, information: Callable[[str], float]) -> Row:
        counts, (low, high) = self._score_table.counts(branch), self.f_max[branch].interval
        return {
            "branch": branch,
            "proteins": int(np.count_nonzero(counts.true)),
            "Fmax": rounded(self.f_max[branch].value),
            "Fmax_low": low,
            "Fmax_high": high,
            "threshold": float(CUTS[measures.protein_centric(counts).f.argmax()]),
            "Smin": rounded(measures.s_min(self._score_table, branch, information)),
            "roots": "counted" if self._roots else "left out",
        }

    def _level(self, level: Accuracy) -> Row:
        """The 2003 paper judges one call a protein, so here the most confident stands for all."""
        tally: Counter[str] = Counter()
        for answer in self._answers:
            called, truth = answer.calls[level], self._scheme.closure(answer.truth)
            tally.update(calls=len(called), right=len(truth.intersection(called)))
            if not truth:
                tally.update(negatives=1, silent=not called)
                continue
            tally.update(classified=1, called=bool(called))
            if called and called[0] in truth:
                tally["exact" if called[0] in answer.truth else "under"] += 1
        return {
            "level": level,
            "sensitivity": share(tally["called"], tally["classified"]),
            "specificity": share(tally["silent"], tally["negatives"]),
            "correctness": share(tally["exact"], tally["called"]),
            "underprediction": share(tally["under"], tally["called"]),
            "calls": tally["calls"],
            "calls_right": share(tally["right"], tally["calls"]),
        }

    def _by_identity(self, cut: int) -> Iterator[Row]:
        identity = np.array([np.nan if a.identity is None else a.identity for a in self._answers])
        bands = np.digitize(100 * identity, _IDENTITY_EDGES[1:-1], right=True)
        groups = {"no hit": np.isnan(identity)}
        for band, low in enumerate(_IDENTITY_EDGES[:-1]):
            groups[f"{low}-{_IDENTITY_EDGES[band + 1]}%"] = (bands == band) & ~groups["no hit"]
        for title, chosen in groups.items():
            if (counts := self._counts.of(chosen)).true.any():
                yield {"identity": title, **_at_cut(counts, cut)}

    def _by_class(self, level: Accuracy) -> list[Row]:
        scheme = self._scheme
        true, called, right = Counter[str](), Counter[str](), Counter[str]()
        for answer in self._answers:
            truth, reached = scheme.closure(answer.truth), scheme.closure(answer.calls[level])
            true.update(truth)
            called.update(reached)
            right.update(truth & reached)
        telling = (c for c in true | called if scheme[c].parents or not scheme[c].branch)
        return [
            {
                "class": each,
                "name": scheme[each].name,
                "depth": scheme.depth(each),
                "proteins": true[each],
                "called": called[each],
                "precision": share(right[each], called[each]),
                "recall": share(right[each], true[each]),
                "F1": share(2 * right[each], true[each] + called[each]),
            }
            for each in sorted(telling, key=lambda each: (-true[each], each))[:MAX_CLASSES]
        ]

    def _confusions(self, level: Accuracy) -> list[Row]:
        """A wrong call with each class of its branch that was missed; too deep a call is none."""
        scheme, pairs = self._scheme, Counter[tuple[str, str]]()
        for answer in self._answers:
            truth, reached = scheme.closure(answer.truth), scheme.closure(answer.calls[level])
            for wrong in set(answer.calls[level]) - truth:
                missed = [
                    each
                    for each in answer.truth
                    if each not in reached and scheme[each].branch == scheme[wrong].branch
                ]
                pairs.update((each, wrong) for each in (missed if truth else [NO_CLASS]))
        commonest = sorted(pairs, key=lambda pair: (-pairs[pair], pair))[:MAX_CONFUSIONS]
        return [{"true": t, "called": c, "count": pairs[t, c]} for t, c in commonest]


def _at_cut(counts: Counts, cut: int) -> Row:
    curve = measures.pooled(counts)
    return {
        "proteins": int(np.count_nonzero(counts.true)),
        "coverage": rounded(curve.coverage[0, cut]),
        "precision": rounded(curve.precision[0, cut]) if curve.coverage[0, cut] else None,
        "recall": rounded(curve.recall[0, cut]),
        "hF": rounded(curve.f[0, cut]),
    }


def comparison(metrics: Metrics, first: Metrics) -> Iterator[Row]:
    for measure, estimate in metrics.estimates.items():
        if measure in first.estimates:
            gain = estimate - first.estimates[measure]
            low, high = gain.interval
            yield {"measure": measure, "difference": rounded(gain.value), "low": low, "high": high}
