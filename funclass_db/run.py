"""A stored classification."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from .errors import InputError
from .records import PathLike
from .results import ClassCount, Outcome, Prediction, RunInfo, count_classes
from .scheme import Scheme
from .store import outcomes, predictions, runs, snapshots
from .store.connection import Store
from .training.differences import Difference

if TYPE_CHECKING:
    from pandas import DataFrame

    from .classify.explain import Explanation


class Run:
    """Iterating gives its predictions in input order.

    The attribute `info` has its version, snapshot, settings and counts.
    """

    def __init__(self, store: Store, info: RunInfo, protected: Iterable[PathLike] = ()) -> None:
        self._store, self._protected = store, tuple(protected)
        self.info = info

    def __repr__(self) -> str:
        return f"<Run {self.number} of {self.info.base}@{self.info.version}>"

    def _repr_html_(self) -> str:
        from .classify.notebook import run_html

        return run_html(self.info, self if self.info.finished else ())

    def __iter__(self) -> Iterator[Prediction]:
        return predictions.predictions(self._store, self._finished)

    @property
    def number(self) -> int:
        """Its number in the file that holds it, from 1."""
        return self.info.number

    @property
    def path(self) -> Path:
        """The file that holds the run: the database, or a side file."""
        return self._store.path

    @cached_property
    def scheme(self) -> Scheme:
        """The classes of the version that it was classified with."""
        return runs.scheme_of(self._store, self.info)

    @property
    def snapshot(self) -> snapshots.SnapshotInfo:
        """The state of the reference that it was classified against."""
        return snapshots.find(self._store, self.info.snapshot)

    @property
    def _finished(self) -> RunInfo:
        return runs.require_finished(self.info)

    def to_pandas(self) -> "DataFrame":
        """The predictions, with `pandas.NA` wherever one has no value. It needs pandas."""
        from .classify.data_frame import data_frame

        return data_frame(self)

    def outcomes(self) -> Iterator[Outcome]:
        """Each query with all that was kept: its hits, every class's score, and the evidence."""
        return outcomes.outcomes(self._store, self._finished.number, with_hits=True)

    def explain(self, query: str) -> "Explanation":
        """Why the `query` of this name got its calls, or none."""
        from .classify.explain import explain

        return explain(self._store, self._finished, query)

    def explanations(self) -> Iterator["Explanation"]:
        """`explain` for each query, in input order."""
        from .classify.explain import explanations

        return explanations(self._store, self._finished)

    def class_counts(self) -> list[ClassCount]:
        """The called classes and their ancestors, as a tree, with the queries in each."""
        called = predictions.class_counts(self._store, self._finished.number)
        return count_classes(self.scheme, called)

    def least_certain(self, count: int = 20) -> list[Prediction]:
        """The `count` calls with the lowest confidence, the lowest first."""
        from .training.review import least_certain

        if count < 0:
            raise InputError(f"a count cannot be negative, as {count} is")
        return least_certain(self._store, self._finished, count)

    def diff(self, other: "Run") -> Iterator[Difference]:
        """The queries whose called classes differ in the `other` run."""
        ours, theirs = (self._store, self._finished.number), (other._store, other._finished.number)
        for names in predictions.query_names(*ours):
            before, after = (predictions.calls_of(*side, names) for side in (ours, theirs))
            for name in names:
                old, new = before[name], after.get(name)
                if new is None:
                    yield Difference(name, f"only in run {self.number}", old, ())
                elif old != new:
                    change = "changed" if old and new else "lost" if old else "gained"
                    yield Difference(name, change, old, new)
        for names in predictions.query_names(*theirs):
            before = predictions.calls_of(*ours, names)
            extra = [name for name in names if name not in before]
            after = predictions.calls_of(*theirs, extra)
            yield from (Difference(n, f"only in run {other.number}", (), after[n]) for n in extra)

    def export(
        self,
        output: PathLike | TextIO,
        format: str | None = None,
        *,
        slim: PathLike | None = None,
        genome: PathLike | None = None,
        taxon_id: int | None = None,
    ) -> None:
        """Write the calls to `output`, a file or a stream.

        `format`: one that `funclass export --help` lists. By default a file's extension chooses it,
            or else it is TSV.
        `slim`: the file of a GO slim to map the calls to.
        `genome`: the GenBank or GFF3 file that the format "genome" copies.
        `taxon_id`: the NCBI taxon that goes into a GAF.
        """
        from .classify.export import Exporter

        exporter = Exporter(self._store, self._finished, slim, genome, taxon_id)
        exporter.write(output, format, self._protected)

    def slimmed(self, slim: PathLike) -> Iterator[Prediction]:
        """The predictions, mapped to the terms of the GO slim in the file `slim`."""
        from .classify.export import Exporter

        return Exporter(self._store, self._finished, slim).predictions()
