"""The curator's loop: decisions on a run's calls become the base's next version."""

from collections.abc import Iterable
from functools import cached_property

from ..errors import InputError, NotFoundError
from ..formats.schemes.class_resolver import find_class
from ..records import Decision, Entry, LabelRow, PathLike, Region
from ..reference.identifiers import identify
from ..results import Call, Outcome, RunInfo, Submission, qualified, sample_key
from ..scheme import Scheme
from ..store import outcomes, runs, versions
from ..store.committing import Committed, Draft, commit, newest_of
from ..store.connection import Store
from ..store.content import Content
from ..store.reference import Reference
from ..store.version_graph import VersionGraph
from ..store.version_links import ClassChanges
from .differences import listed
from .review_sheet import near_misses
from .train import dry_run
from .training_set import TrainingSet

_ACCEPT = {"accept", "ok", "yes"}  # no single letters: they are classes in schemes such as COG
_NEW = "new:"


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
    given = list(decisions)
    classified = Content(store, runs.version_of(store, run))

    def plan(head: Content | None, reference: Reference) -> Draft:
        head = newest_of(store, run.base, head)
        if classified.version.id not in {each.id for each in versions.history(store, run.base)}:
            raise InputError(f"run {run.number} is of an earlier base '{run.base}', since deleted")
        review = _Review(run, classified, head, reference, path)
        draft = dry_run(head, reference, review.training_set(given))
        if moved := {each.query for each in given if review.is_moved_but_undecided(each)}:
            draft.notes.append(
                f"Ignored, as their changed regions have no decision {listed(moved)}"
            )
        return draft

    return commit(store, run.base, plan, f"review of run {run.number}", message)


class _Review:
    def __init__(
        self,
        run: RunInfo,
        classified: Content,
        head: Content,
        reference: Reference,
        path: PathLike | None,
    ) -> None:
        self._run, self._classified, self._head = run, classified, head
        self._reference, self._path = reference, path

    def training_set(self, decisions: Iterable[Decision]) -> TrainingSet:
        rows, own, corrected = [], {}, set()
        for each in (each for each in decisions if each.decision.strip()):
            outcome = self._outcome(each)
            query = outcome.submission
            name = f"{query.name}.{sample_key(query.sample)}" if self._ids_repeat else query.name
            protein = _protein(query, name, self._run, self._head, self._reference)
            if isinstance(protein, Entry):
                own[protein.accession] = protein
            keys = (protein if isinstance(protein, str) else protein.accession,)
            calls = self._calls(each, outcome)
            labels = self._labels(each, calls)
            region = self._region(each, labels)
            for label in labels:
                rows.append(LabelRow(keys, label, each.line, region=region, note=each.note))
                if region and not any(region in call.regions for call in calls):
                    corrected.add((keys, label))
        # A class whose place was corrected on one row also has the places of its other rows.
        rows = [r if (r.keys, r.label) in corrected else r._replace(region=None) for r in rows]
        return TrainingSet(
            rows, self._path, own=own, mode="overwrite", strict=True, keep_indirect=True
        )

    def is_moved_but_undecided(self, decision: Decision) -> bool:
        if decision.decision.strip() or decision.start is None:
            return False
        try:
            calls = self._calls(decision, self._outcome(decision))
        except InputError:
            calls = []
        return not any((decision.start, decision.end) in call.regions for call in calls)

    @cached_property
    def _ids_repeat(self) -> bool:
        return outcomes.names_repeat(self._head.store, self._run.number)

    def _outcome(self, decision: Decision) -> Outcome:
        name = decision.query
        if decision.sample and self._ids_repeat:
            name = qualified(decision.sample, name)
        try:
            found = outcomes.outcome(self._head.store, self._run.number, name)
        except InputError as error:
            raise self._error(error.cause, decision) from None
        if found is None:
            raise self._error(f"run {self._run.number} has no query '{name}'", decision)
        return found

    def _calls(self, decision: Decision, outcome: Outcome) -> list[Call]:
        """Those that the decision is about."""
        if decision.class_id is None:
            return list(outcome.calls)
        offered = *outcome.calls, *near_misses(outcome, self._run, self._classified.scheme)
        return [each for each in offered if each.class_id == decision.class_id]

    def _labels(self, decision: Decision, calls: list[Call]) -> list[str]:
        text = decision.decision.strip()
        if text.lower() not in _ACCEPT:
            try:
                return [label_meant(text, self._head.scheme)]
            except NotFoundError as error:
                advice = f"A decision is accept, none, a class, or {_NEW} and a new class"
                raise self._error(f"{error}. {advice}".replace("?.", "?"), decision) from None
        advice = "write the class as the decision"
        if not calls:
            cause = f"'{decision.query}' has no call {decision.class_id or ''}".strip()
            raise self._error(f"{cause} to accept; {advice}", decision)
        if gone := [each.class_id for each in calls if not self._today[each.class_id].new]:
            cause = f"the class '{gone[0]}' of this call is not in {self._head.version}"
            raise self._error(f"{cause}; {advice}", decision)
        return [self._today[each.class_id].new for each in calls]

    @cached_property
    def _today(self) -> ClassChanges:
        """What has become of each class since the run."""
        return VersionGraph(self._head.store).trace(self._classified, self._head)

    def _region(self, decision: Decision, labels: list[str]) -> Region | None:
        if (decision.start is None and decision.end is None) or labels == [""]:
            return None
        if decision.start is None or decision.end is None:
            raise self._error("a region needs both a start and an end", decision)
        if labels[1:]:
            cause = f"'{decision.query}' has several calls; name the class that lies there"
            raise self._error(cause, decision)
        return Region(decision.start, decision.end)

    def _error(self, cause: str, decision: Decision) -> InputError:
        return InputError(cause, self._path, decision.line)


def _protein(
    query: Submission, name: str, run: RunInfo, head: Content, reference: Reference
) -> str | Entry:
    """The key of the cached entry or instance that the query is, or else a new own protein.

    That takes the `name`, which no other query of the run has.
    """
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
    if (named and name == query.name) or head.instances([name]):
        name = f"{name}.run{run.number}"
    domains = query.domains or ()
    return Entry(
        name, name=query.description, interpro=domains, sequence=query.sequence, private=True
    )
