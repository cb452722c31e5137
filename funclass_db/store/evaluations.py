"""Stored results of `evaluate`."""

import json
from typing import Any, NamedTuple

from ..errors import NotFoundError
from .connection import Store
from .digests import now
from .models import EvaluationRow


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
    rows = store.rows(
        """SELECT e.id, b.label, v.number, e.summary, e.created FROM evaluation e
           JOIN version v ON v.id = e.version_id JOIN base b ON b.id = v.base_id ORDER BY e.id"""
    )
    return [EvaluationInfo(*row) for row in rows]


def load_evaluation(store: Store, number: int) -> Any:
    text = store.value("SELECT results FROM evaluation WHERE id = ?", number)
    if text is None:
        raise NotFoundError("evaluation", number)
    return json.loads(text)
