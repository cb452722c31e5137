"""The floor for any method: every protein gets each class's share of the instances."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

from ..evidence.base_view import BaseView
from ..records import ClassScores, Query
from ..settings import Settings
from .protocol import LOWEST_SCORE


class Frequency:
    revision: ClassVar[int] = 1

    def __init__(self, view: BaseView, settings: Settings) -> None:
        scheme = view.scheme
        labellings = Counter(each.classes for each in view.instances().values() if each.active)
        sizes, known = Counter[str](), Counter[str]()
        for classes, count in labellings.items():
            sizes.update(dict.fromkeys(scheme.closure(classes), count))
            known.update(dict.fromkeys({scheme[each].branch for each in classes}, count))
        shares = {c: n / (known[scheme[c].branch] + labellings[()]) for c, n in sizes.items()}
        scores = {each: round(share, 3) for each, share in shares.items() if share >= LOWEST_SCORE}
        self._scored = ClassScores(scores, "class frequencies")

    def predict(self, queries: Sequence[Query]) -> list[ClassScores]:
        return [self._scored] * len(queries)
