"""The curator's loop: decisions on a run's calls become the base's next version."""

import heapq
from collections.abc import Iterable, Iterator

from ..errors import InputError, NotFoundError
from ..formats.files.tables import cell_at, read_table, title_key
from ..formats.output.tables import unguarded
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
from .train import TrainingSet, train

COLUMNS = ("run", "query", "class", "name", "confidence", "best_hit", "identity", "decision")
_ACCEPT = {"accept", "ok", "yes"}  # no single letters: they are classes in schemes such as COG
_NEW = "new:"


def least_certain(store: Store, run: RunInfo, count: int) -> list[Prediction]:
    called = predictions.predictions(store, run, confidence=(0, 1))
    return heapq.nsmallest(count, called, key=lambda each: each.confidence or 0)


def review_rows(calls: Iterable[Prediction]) -> Iterator[tuple[object, ...]]:
    for p in calls:
        yield p.run, p.query, p.class_id, p.name, p.confidence, p.best_hit, p.identity, ""


def read_decisions(path: PathLike, run: RunInfo) -> Iterator[Decision]:
    rows = read_table(path)
    for _, cells in rows:
        titles = [title_key(cell) for cell in cells]
        if {"query", "decision"} <= set(titles):
            break
    else:
        raise InputError("has no header with the columns 'query' and 'decision'", path)
    for line, cells in rows:
        row = {title: unguarded(cell_at(cells, n)) for n, title in enumerate(titles)}
        if row.get("run") not in (None, "", str(run.number)):
            raise InputError(f"this row is of run {row['run']}, not {run.number}", path, line)
        yield Decision(row["query"], row["decision"], row.get("class") or None, line)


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
