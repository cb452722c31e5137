"""The sheet on which a curator decides: a run's doubtful calls out, and the decisions back in."""

import heapq
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..formats.files.json_records import is_json, json_records
from ..formats.files.source import Source, open_source
from ..formats.files.tables import cell_at, table_rows, title_key
from ..formats.labels.typed_ids import NO_VALUE, TypedIds
from ..methods.calling import calls, threshold
from ..records import Decision, PathLike, Region
from ..results import Call, Outcome, RunInfo
from ..scheme import Scheme, full_title
from ..store import outcomes, runs
from ..store.connection import Store

NEAR = 0.5
"""A near miss has at least this share of the confidence that a call needs."""
_NO_HEADER = "has no header with the columns 'query' and 'decision'"
_RIVALS = 3
_POSITION = re.compile(r"([0-9]{1,9})(?:[.,]0{1,2})?")
"""pandas writes a column of whole numbers that has gaps as 12.0."""


class SheetRow(NamedTuple):
    """One region of a call, or the best near miss of a query that has no call."""

    run: int
    query: str
    class_id: str
    name: str
    confidence: float
    best_hit: str
    identity: float | None
    decision: str
    note: str
    start: int | None
    end: int | None
    called: bool
    description: str
    hit_name: str
    query_coverage: float | None
    subject_coverage: float | None
    near_misses: tuple[str, ...]
    """The query's other classes that came near a call, with their confidences."""
    sample: str


COLUMNS = tuple("class" if each == "class_id" else each for each in SheetRow._fields)


def sheet_rows(store: Store, run: RunInfo, count: int) -> list[SheetRow]:
    """For the `count` calls and near misses that are closest to the threshold."""
    if count < 0:
        raise InputError(f"a count cannot be negative, as {count} is")
    scheme, least = runs.scheme_of(store, run), threshold(run.settings)
    candidates = (
        (outcome, call)
        for outcome in outcomes.outcomes(store, run.number, with_hits=False)
        for call in outcome.calls or near_misses(outcome, run, scheme)[:1]
    )
    rows = []
    for outcome, call in heapq.nsmallest(count, candidates, lambda c: abs(c[1].confidence - least)):
        query, hit = outcome.submission, call.best_hit
        others = [each for each in near_misses(outcome, run, scheme) if each != call][:_RIVALS]
        rivals = tuple(f"{full_title(c.class_id, c.name)} ({c.confidence})" for c in others)
        for region in call.regions or [None]:
            row = SheetRow(
                run.number, query.name, call.class_id, call.name, call.confidence,
                hit.subject, hit.identity, "", "", region and region.start, region and region.end,
                bool(outcome.calls), query.description, call.hit_name,
                hit.query_coverage, hit.subject_coverage, rivals, query.sample,
            )  # fmt: skip
            rows.append(row)
    return rows


def near_misses(outcome: Outcome, run: RunInfo, scheme: Scheme) -> list[Call]:
    """The most specific classes that fell short of a call by little, the nearest first."""
    called = scheme.closure(each.class_id for each in outcome.calls)
    length = len(outcome.submission.sequence)
    whole = (Region(1, length),) if length else ()
    return [
        each._replace(regions=whole, best_hit=outcome.best_hit, hit_name=outcome.hit_name)
        for each in calls(outcome.verdict.scores, scheme, NEAR * threshold(run.settings))
        if each.class_id not in called
    ]


def _rows(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row, by column title."""
    rows = table_rows(source, guarded_tsv=True)
    for _, cells in rows:
        titles = [title_key(cell) for cell in cells]
        if {"query", "decision"} <= set(titles):
            break
    else:
        raise source.error(_NO_HEADER)
    for line, cells in rows:
        if any(cells[len(titles) :]):
            raise source.error("the row has more cells than the header; quote commas", line)
        yield line, {title: cell_at(cells, n) for n, title in enumerate(titles)}


def read_decisions(path: PathLike, run: RunInfo) -> Iterator[Decision]:
    with open_source(path) as source:
        typed = TypedIds(source)
        for line, row in _rows(source):
            is_ours = row.get("run") in (None, "", str(run.number))
            cells = [row.get(each, "") for each in ("start", "end")]
            if row["decision"]:
                if not is_ours:
                    raise source.error(f"this row is of run {row['run']}, not {run.number}", line)
            elif not (is_ours and all(map(_POSITION.fullmatch, cells))):
                continue
            decision, call = typed.checked(row["decision"], line), row.get("class") or None
            start, end = (_position(each, source, line) for each in cells)
            note, sample = row.get("note", ""), row.get("sample", "")
            yield Decision(row["query"], decision, call, line, start, end, note, sample)


def _position(cell: str, source: Source, line: int) -> int | None:
    if not cell or cell in NO_VALUE:
        return None
    if not (number := _POSITION.fullmatch(cell)):
        raise source.error(f"'{cell:.40}' is not the number of a residue", line)
    return int(number[1])


def refuse_to_overwrite_decisions(path: Path) -> None:
    if not (path.is_file() and path.stat().st_size):
        return
    try:
        with open_source(path) as source:
            records = json_records(source) if is_json(source) else _rows(source)
            rows = (each for _, each in records if isinstance(each, dict) and "decision" in each)
            is_filled_in = any(row["decision"] or row.get("note") for row in rows)
    except InputError as error:
        if error.cause == _NO_HEADER:
            return
        cause = f"may hold decisions, and will not be overwritten ({error.cause})"
        raise InputError(cause, path) from None
    if is_filled_in:
        raise InputError("holds decisions, and will not be overwritten; choose another file", path)
