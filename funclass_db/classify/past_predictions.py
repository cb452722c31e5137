"""Past predictions, across runs."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from numbers import Integral
from typing import TypedDict

from ..errors import InputError, NotFoundError
from ..results import Prediction, RunInfo, Sample
from ..store import predictions, runs
from ..store.connection import Store
from ..store.samples import samples_of


class Filters(TypedDict, total=False):
    run: int | None
    base: str | None
    """A base, or one version as `riley@3`."""
    version: int | None
    sample: str | None
    query: str | None
    sequence: str | None
    """A protein's residues: its history across runs, whatever it was named."""
    class_id: str | None
    """A class, with all its descendants."""
    min_confidence: float | None
    max_confidence: float | None
    since: date | str | None
    until: date | str | None
    """Dates are UTC, and both ends count."""


def find_predictions(store: Store, filters: Filters) -> Iterator[Prediction]:
    """Mistaken filters fail at once; the rows are read as they are asked for."""
    if unknown := filters.keys() - Filters.__optional_keys__:
        raise NotFoundError("filter", min(unknown), Filters.__optional_keys__)
    chosen = _runs(store, filters)
    confidence = _confidence(filters.get("min_confidence"), filters.get("max_confidence"))
    sequence = filters.get("sequence")
    if sequence is not None:
        from ..formats.sequences.residues import letters_of

        sequence = letters_of(sequence)
    label = filters.get("class_id")
    class_rows = _class_rows(store, chosen, label) if label is not None else {}
    parts = _parts(store, chosen, filters.get("sample"))
    return (
        prediction
        for run, sample in parts
        for prediction in predictions.predictions(
            store,
            run,
            sample,
            query=filters.get("query"),
            sequence=sequence,
            class_rows=class_rows.get(run.number),
            confidence=confidence,
        )
    )


def _parts(
    store: Store, chosen: list[RunInfo], name: str | None
) -> list[tuple[RunInfo, Sample | None]]:
    """The runs whole, or the sample of this name in each that has one."""
    if name is None:
        return [(run, None) for run in chosen]
    samples = [(run, each) for run in chosen for each in samples_of(store, run.number)]
    if not any(each.name == name for _, each in samples):
        raise NotFoundError("sample", name, {each.name for _, each in samples})
    return [(run, each) for run, each in samples if each.name == name]


def _confidence(low: float | None, high: float | None) -> tuple[float, float] | None:
    if low is None and high is None:
        return None
    low, high = low or 0, 1 if high is None else high
    if not 0 <= low <= high <= 1:
        raise InputError(f"confidences run upwards from 0 to 1, not from {low} to {high}")
    return low, high


def _runs(store: Store, filters: Filters) -> list[RunInfo]:
    base, number, version = filters.get("base"), filters.get("run"), filters.get("version")
    if number is not None:
        number = runs.require_finished(runs.find_run(store, number)).number
    if version is not None and not (isinstance(version, Integral) and version >= 1):
        raise InputError(f"a version is a number from 1, not {version!r}; a tag goes in the base")
    since, until = _moment(filters.get("since")), _moment(filters.get("until"))
    if since[: len(until)] > until:
        raise InputError(f"the period from {since} until {until} ends before it begins")
    return [
        run
        for run in (runs.runs(store) if base is None else runs.runs_of(store, base))
        if run.finished
        and number in (None, run.number)
        and version in (None, run.version)
        and since <= run.finished
        and run.finished[: len(until)] <= until
    ]


def _moment(given: date | str | None) -> str:
    """Spelled as runs are stamped; a day alone has no time."""
    if given is None:
        return ""
    try:
        moment = datetime.fromisoformat(str(given))
    except ValueError:
        raise InputError(f"'{given}' is not a date like 2027-01-31") from None
    moment = moment.astimezone(UTC) if moment.tzinfo else moment
    return moment.strftime("%Y-%m-%d" if len(str(given)) <= 10 else "%Y-%m-%d %H:%M:%S")


def _class_rows(store: Store, chosen: list[RunInfo], label: str) -> dict[int, list[int]]:
    """For each run, the class with its descendants as the run's own scheme has them."""
    from ..formats.schemes.class_resolver import find_class

    by_scheme: dict[str, list[int]] = {}
    by_run, failure = {}, None
    for run in chosen:
        scheme = runs.scheme_of(store, run)
        if scheme.digest not in by_scheme:
            try:
                subtree = scheme.subtree(find_class(scheme, label))
            except NotFoundError as error:
                subtree, failure = set(), error
            by_scheme[scheme.digest] = list(scheme.row_ids(subtree).values())
        by_run[run.number] = by_scheme[scheme.digest]
    if failure and not any(by_scheme.values()):
        raise failure
    return by_run
