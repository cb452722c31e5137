"""A run's samples, and the columns of its table of abundances."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ..results import Outcome, Sample, SampleSet
from .connection import Store
from .models import AbundanceColumnRow, RunRow, SampleRow

_STORED = Sample._fields[:-1]
_DESCRIBED = _STORED[:-2]


def samples_of(store: Store, run: int) -> list[Sample]:
    query = SampleRow.select(*(getattr(SampleRow, name) for name in _STORED))
    samples, offset = [], 0
    for row in store.fetch(query.where(SampleRow.run == run).order_by(SampleRow.position)):
        samples.append(Sample._make((*row, offset)))
        offset += samples[-1].queries
    return samples


def abundance_columns(store: Store, run: int) -> dict[str, str]:
    """The group of each, by name, in the order of the table."""
    query = AbundanceColumnRow.select(AbundanceColumnRow.name, AbundanceColumnRow.group)
    return dict(
        store.fetch(query.where(AbundanceColumnRow.run == run).order_by(AbundanceColumnRow.id))
    )


def sample_set(store: Store, run: int) -> SampleSet:
    return SampleSet(samples_of(store, run), abundance_columns(store, run))


def positions(store: Store, run: int, sample: Sample | None = None) -> range:
    """Of the queries of a run or of one `sample`, counted from 0."""
    if sample:
        return range(sample.offset, sample.offset + sample.queries)
    return range(store.scalar(RunRow.select(RunRow.queries).where(RunRow.id == run)) or 0)


def save_samples(store: Store, run: int, given: SampleSet) -> None:
    """Inside `writing`. They start without queries."""
    store.insert(
        "sample",
        "run_id, position, " + ", ".join(f'"{name}"' for name in _STORED),
        [(run, n, *each[: len(_DESCRIBED)], 0, 0) for n, each in enumerate(given.samples, 1)],
    )
    columns = [(run, *each) for each in given.abundance_columns.items()]
    store.insert("abundance_column", 'run_id, name, "group"', columns)


def rename_samples(store: Store, run: int, given: SampleSet) -> None:
    """Inside `writing`: a resumed run takes the names, files and groups that are given now."""
    for position, each in enumerate(given.samples, 1):
        SampleRow.update(name=each.name, file=each.file, group=each.group).where(
            SampleRow.run == run, SampleRow.position == position
        ).execute()
    for name, group in given.abundance_columns.items():
        AbundanceColumnRow.update(group=group).where(
            AbundanceColumnRow.run == run, AbundanceColumnRow.name == name
        ).execute()


def count_in_samples(
    store: Store, run: int, outcomes: Sequence[Outcome], taxa: Mapping[str, str]
) -> dict[str, int]:
    """Inside `writing`: count new queries, and note the `taxa`. Gives the samples' ids by name."""
    queries = Counter(each.submission.sample for each in outcomes)
    called = Counter(each.submission.sample for each in outcomes if each.calls)
    sql = "SELECT name, id FROM sample WHERE run_id = ? AND name IN ({})"
    ids: dict[str, int] = dict(store.rows_in(sql, queries, run))
    sql = "UPDATE sample SET queries = queries + ?, called = called + ?, taxon = ? WHERE id = ?"
    for name, number in ids.items():
        store.rows(sql, queries[name], called[name], taxa[name], number)
    return ids
