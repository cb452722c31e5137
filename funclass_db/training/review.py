"""The curator's loop: decisions on a run's calls become the base's next version."""

import heapq
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError, NotFoundError
from ..formats.files.json_records import is_json, json_records
from ..formats.files.source import Source, open_source
from ..formats.files.tables import cell_at, table_rows, title_key
from ..formats.labels.typed_ids import TypedIds
from ..formats.schemes.class_resolver import find_class
from ..records import Entry, LabelRow, PathLike
from ..reference.identifiers import identify
from ..results import Decision, Prediction, RunInfo, Submission
from ..scheme import Scheme
from ..store import outcomes, predictions, runs, versions
from ..store.committing import Committed
from ..store.connection import Store
from ..store.content import Content
from ..store.reference import Reference
from .train import train
from .training_set import TrainingSet

COLUMNS = ("run", "query", "class", "name", "confidence", "best_hit", "identity", "decision")
_ACCEPT = {"accept", "ok", "yes"}  # no single letters: they are classes in schemes such as COG
_NEW = "new:"
_NO_HEADER = "has no header with the columns 'query' and 'decision'"


def least_certain(store: Store, run: RunInfo, count: int) -> list[Prediction]:
    called = predictions.predictions(store, run, confidence=(0, 1))
    return heapq.nsmallest(count, called, key=lambda each: each.confidence or 0)


def review_rows(calls: Iterable[Prediction]) -> Iterator[tuple[object, ...]]:
    for p in calls:
        yield p.run, p.query, p.class_id, p.name, p.confidence, p.best_hit, p.identity, ""


def _filled_in_rows(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that has a decision, by column title."""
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
        row = {title: cell_at(cells, n) for n, title in enumerate(titles)}
        if row["decision"]:
            yield line, row


def read_decisions(path: PathLike, run: RunInfo) -> Iterator[Decision]:
    with open_source(path) as source:
        typed = TypedIds(source)
        for line, row in _filled_in_rows(source):
            if row.get("run") not in (None, "", str(run.number)):
                raise source.error(f"this row is of run {row['run']}, not {run.number}", line)
            decision = typed.checked(row["decision"], line)
            yield Decision(row["query"], decision, row.get("class") or None, line)


def refuse_to_overwrite_decisions(path: Path) -> None:
    if not (path.is_file() and path.stat().st_size):
        return
    try:
        with open_source(path) as source:
            if is_json(source):
                rows = (each for _, each in json_records(source) if isinstance(each, dict))
                is_filled_in = any(row.get("decision") for row in rows)
            else:
                is_filled_in = any(_filled_in_rows(source))
    except InputError as error:
        if error.cause == _NO_HEADER:
            return
        cause = f"may hold decisions, and will not be overwritten ({error.cause})"
        raise InputError(cause, path) from None
    if is_filled_in:
        raise InputError("holds decisions, and will not be overwritten; choose another file", path)


def label_meant(decision: str, scheme: Scheme) -> str:
    """A typo must not create a class, so a new one has to be asked for."""
    if decision.lower().startswith(_NEW) and (label := decision[len(_NEW) :].strip()):
        return label
    return "" if decision.lower() == "none" else find_class(scheme, decision)


def check_decision(decision: str, scheme: Scheme) -> None:
    if decision and decision.lower() not in _ACCEPT:
        label_meant(decision, scheme)


def apply_decisions(
    store: Store,
    run: RunInfo,
    decisions: Iterable[Decision],
    path: PathLike | None,
    message: str,
) -> Committed:
    head = Content(store, versions.find(store, run.base))
    if runs.version_of(store, run).id not in head.line:
        raise InputError(f"run {run.number} is of an earlier base '{run.base}', since deleted")
    reference, rows, own = Reference(store), [], {}
    for query, text, class_id, line in decisions:
        if not (decision := text.strip()):
            continue
        outcome = outcomes.outcome(store, run.number, query)
        if outcome is None:
            raise InputError(f"run {run.number} has no query '{query}'", path, line)
        if decision.lower() in _ACCEPT:
            labels = [c.class_id for c in outcome.calls if class_id in (None, c.class_id)]
            if not labels:
                cause = f"'{query}' has no call {class_id or ''}".strip()
                raise InputError(f"{cause} to accept; write the class as the decision", path, line)
        else:
            try:
                labels = [label_meant(decision, head.scheme)]
            except NotFoundError as error:
                advice = f"A decision is accept, none, a class, or {_NEW} and a new class"
                raise InputError(f"{error}. {advice}".replace("?.", "?"), path, line) from None
        protein = _protein(outcome.submission, run, head, reference)
        if isinstance(protein, Entry):
            own[protein.accession] = protein
        key = protein if isinstance(protein, str) else protein.accession
        rows += [LabelRow((key,), label, line) for label in labels]
    training_set = TrainingSet(
        rows, path, own=own, mode="overwrite", strict=True, keep_indirect=True
    )
    return train(store, run.base, training_set, f"review of run {run.number}", message)


def _protein(query: Submission, run: RunInfo, head: Content, reference: Reference) -> str | Entry:
    """The key of the cached entry or instance that the query is, or else a new own protein."""
    if query.accession:
        return query.accession
    named = identify(reference, [(query.name,)], genes=False)[(query.name,)]
    if not query.sequence:
        return query.name
    cached = reference.identical([query.sequence]).get(query.sequence, [])
    trained = [each.accession for each in head.identical([query.sequence]).get(query.sequence, [])]
    if same := [key for key in (query.name, *named) if key in cached + trained]:
        return same[0]
    if len(identical := trained or cached) == 1:
        return identical[0]
    # Another genome's `gene1` must not take the place of the base's own.
    taken = named or head.instances([query.name])
    name = f"{query.name}.run{run.number}" if taken else query.name
    domains = query.domains or ()
    return Entry(
        name, name=query.description, interpro=domains, sequence=query.sequence, private=True
    )
