"""Stored results of `evaluate`."""

import json
from typing import Any, NamedTuple

from ..errors import NotFoundError
from .connection import Store
from .digests import now
from .models import BaseRow, EvaluationRow, VersionRow, is_number


class EvaluationInfo(NamedTuple):
    number: int
    base: str
    version: int
    summary: str
    created: str


def save_evaluation(store: Store, version_id: int, summary: str, results: object) -> int:
    with store.writing():
        text = json.dumps(results, allow_nan=False)
        saved = EvaluationRow.create(
            version=version_id, summary=summary, results=text, created=now()
        )
        return int(saved.id)


def evaluations(store: Store) -> list[EvaluationInfo]:
    columns = BaseRow.label, VersionRow.number, EvaluationRow.summary, EvaluationRow.created
    query = EvaluationRow.select(EvaluationRow.id, *columns).join(VersionRow).join(BaseRow)
    return list(map(EvaluationInfo._make, store.fetch(query.order_by(EvaluationRow.id))))


def load_evaluation(store: Store, number: int) -> Any:
    text = store.scalar(
        EvaluationRow.select(EvaluationRow.results).where(is_number(EvaluationRow.id, number))
    )
    if text is None:
        raise NotFoundError("evaluation", number)
    return json.loads(text)
