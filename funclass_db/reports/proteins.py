"""A sample's proteins: all of them counted for the charts, and the first ones listed."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from ..classify.explain import Explanation
from ..results import Prediction, count_classes
from ..scheme import Scheme

_BINS = 20
_BIN_EDGES = [number / _BINS for number in range(1, _BINS)]


class Proteins:
    """What `readSample` in sample.js reads. Classes and hits are given by number."""

    def __init__(
        self, predictions: Iterable[Prediction], class_numbers: Mapping[str, int], most: int
    ) -> None:
        self._class_numbers = class_numbers
        self._labellings: Counter[tuple[str, ...]] = Counter()
        self._reasons: Counter[str] = Counter()
        self._confidences = [0] * _BINS
        self._hit_numbers: dict[str, int] = {"": 0}
        self._hits = [("", "")]
        self._rows: list[tuple[object, ...]] = []
        self._other_hits: list[list[int]] = []
        for _, group in groupby(predictions, key=lambda each: each.query):
            own = list(group)
            self._count(own)
            if self.listed < most:
                self._rows.append(self._row(own))

    @property
    def listed(self) -> int:
        return len(self._rows)

    @property
    def explained(self) -> int:
        return len(self._other_hits)

    def add_hits(self, explanation: Explanation) -> None:
        """Let the search find the next protein by any hit that its explanation shows."""
        hits = explanation.tables.get("Hits", ())
        self._other_hits.append([self._hit_number(each["hit"], each["name"]) for each in hits])

    def data(self, scheme: Scheme) -> dict[str, object]:
        return {
            "counts": [
                (self._class_numbers[each.class_id], each.direct, each.total)
                for each in count_classes(scheme, self._labellings)
            ],
            "confidences": self._confidences,
            "reasons": self._reasons.most_common(),
            "rows": self._rows,
            "hits": self._hits,
            "otherHits": self._other_hits,
        }

    def _count(self, predictions: Sequence[Prediction]) -> None:
        self._labellings[tuple(each.class_id for each in predictions if each.class_id)] += 1
        for each in predictions:
            if each.class_id:
                self._confidences[bisect_right(_BIN_EDGES, each.confidence or 0)] += 1
            else:
                self._reasons[each.reason.partition(":")[0]] += 1  # details follow a colon

    def _row(self, predictions: Sequence[Prediction]) -> tuple[object, ...]:
        """A protein without a class has one prediction all the same, for its best hit."""
        first = predictions[0]
        calls = [
            (
                self._class_numbers.get(each.class_id),
                each.confidence,
                each.start,
                each.end,
                each.partial,
                self._hit_number(each.best_hit, each.hit_name),
                each.identity and round(each.identity, 2),
            )
            for each in predictions
        ]
        return first.query, first.description, first.reason, calls

    def _hit_number(self, accession: str, name: str) -> int:
        if accession not in self._hit_numbers:
            self._hit_numbers[accession] = len(self._hits)
            self._hits.append((accession, name))
        return self._hit_numbers[accession]
