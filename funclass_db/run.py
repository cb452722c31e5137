"""A stored classification."""

import heapq
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from .errors import InputError, NotFoundError
from .records import PathLike
from .results import ClassCount, Disagreement, Outcome, Prediction, RunInfo, Sample, count_classes
from .scheme import Scheme
from .store import outcomes, predictions, runs, snapshots, tallies
from .store.connection import Store
from .store.samples import samples_of
from .training.differences import Difference

if TYPE_CHECKING:
    from pandas import DataFrame

    from .classify.explain import Explainer, Explanation
    from .classify.matrix import Matrix, StoredRun, Values


class Run:
    """Iterating gives its predictions in input order.

    The attribute `info` has its version, snapshot, settings and counts.
    """

    def __init__(self, store: Store, info: RunInfo, protected: Iterable[PathLike] = ()) -> None:
        self._store, self._protected = store, tuple(protected)
        self.info = info
        self._whole: Run | None = None
        self._only: Sample | None = None

    def __repr__(self) -> str:
        sample = f", sample {self._only.name}" if self._only else ""
        return f"<Run {self.number} of {self.info.base}@{self.info.version}{sample}>"

    def _repr_html_(self) -> str:
        from .classify.notebook import run_html

        return run_html(self.info, self if self.info.finished else ())

    def __iter__(self) -> Iterator[Prediction]:
        return predictions.predictions(self._store, self._finished, self._only)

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
        return self._whole.scheme if self._whole else runs.scheme_of(self._store, self.info)

    @cached_property
    def samples(self) -> list[Sample]:
        """In input order, each with its file, group, taxon, kind of DNA, code and counts."""
        return [self._only] if self._only else samples_of(self._store, self.number)

    @cached_property
    def _by_name(self) -> dict[str, Sample]:
        return {each.name: each for each in self.samples}

    def sample(self, name: str) -> "Run":
        """The sample with this `name`, as a run by itself: its `info` has the sample's counts."""
        if not (only := self._by_name.get(name)):
            raise NotFoundError(f"sample in run {self.number} named", name, self._by_name)
        info = self.info._replace(queries=only.queries, called=only.called)
        info = info._replace(settings=info.settings.shared_by([only]))
        if len(self.samples) > 1:
            info = info._replace(source=Path(only.file).name or name)
        part = Run(self._store, info, self._protected)
        part._whole, part._only = self._whole or self, only
        return part

    @property
    def has_abundances(self) -> bool:
        """Whether all its samples have them."""
        from .classify.matrix import lacking_abundances

        return not lacking_abundances(self._stored)

    @property
    def snapshot(self) -> snapshots.SnapshotInfo:
        """The state of the reference that it was classified against."""
        return snapshots.find(self._store, self.info.snapshot)

    @property
    def _finished(self) -> RunInfo:
        return runs.require_finished(self.info)

    @property
    def _stored(self) -> "StoredRun":
        from .classify.matrix import StoredRun

        return StoredRun(self._store, self._finished, self.scheme, self._only)

    @property
    def _inputs(self) -> list[PathLike]:
        """The files that no output may overwrite."""
        files = (each.file for each in (self._whole or self).samples if each.file)
        return [*self._protected, self.path, *files]

    @cached_property
    def _explainer(self) -> "Explainer":
        from .classify.explain import Explainer

        if self._whole:
            return self._whole._explainer
        return Explainer(self._store, self._finished, self.scheme)

    def to_pandas(self) -> "DataFrame":
        """The predictions, with `pandas.NA` wherever one has no value. It needs pandas."""
        from .classify.data_frame import data_frame

        return data_frame(self)

    def outcomes(self) -> Iterator[Outcome]:
        """Each query with all that was kept: its hits, every class's score, and the evidence."""
        return outcomes.outcomes(self._store, self._finished.number, self._only, with_hits=True)

    def explain(self, query: str) -> "Explanation":
        """Why the `query` of this name got its calls, or none. It may be given as "SAMPLE:ID"."""
        return self._explainer.one(query, self._only)

    def explanations(self) -> Iterator["Explanation"]:
        """`explain` for each query, in input order."""
        return self._explainer.each(self._only)

    def class_counts(self) -> list[ClassCount]:
        """The called classes and their ancestors, as a tree, with the queries in each."""
        called = tallies.proteins(self._store, self._finished.number, self._only)
        return count_classes(self.scheme, called)

    def matrix(
        self,
        *others: "Run",
        values: "Values | None" = None,
        depth: int | None = None,
        split: bool = False,
    ) -> "Matrix":
        """Classes by samples, for this run and then any `others`.

        `values`: "counts" of proteins, their summed "abundances", or "shares" of the sample.
            Shares, and the default, are by abundance if all the samples have that.
        `depth`: only this level, from 1, and the calls that stop above it. By default every level.
        `split`: share a protein equally among its calls. By default it counts whole in each class.
        """
        from .classify.matrix import class_matrix

        given = self, *others
        protected = (path for run in given for path in run._inputs)
        return class_matrix([run._stored for run in given], values, depth, split, protected)

    def least_certain(self, count: int = 20) -> list[Prediction]:
        """The `count` calls with the lowest confidence, the lowest first."""
        if count < 0:
            raise InputError(f"a count cannot be negative, as {count} is")
        called = predictions.predictions(self._store, self._finished, self._only, confidence=(0, 1))
        return heapq.nsmallest(count, called, key=lambda each: each.confidence or 0)

    def diff(self, other: "Run") -> Iterator[Difference]:
        """The queries whose called classes differ in the `other` run.

        Where ids repeat between samples, they are matched by sample and given as "SAMPLE:ID".
        """
        from .classify.run_diff import Side, changed_calls

        sides = (Side(run._store, run._finished.number, run.samples) for run in (self, other))
        return map(Difference._make, changed_calls(*sides))

    def export(
        self,
        output: PathLike | TextIO,
        format: str | None = None,
        *,
        slim: PathLike | None = None,
        genome: PathLike | None = None,
        taxon_id: int | None = None,
    ) -> list[Disagreement]:
        """Write the calls to `output`, a stream or a file; or files, if it holds "{sample}".

        For an annotated genome, it returns where the calls disagree with what the file says.

        `format`: one that `funclass export --help` lists. By default a file's extension chooses it,
            or else it is TSV.
        `slim`: the file of a GO slim to map the calls to.
        `genome`: the file to write the calls into, in place of the one that was classified.
        `taxon_id`: the NCBI taxon that goes into a GAF.
        """
        from .classify.export import Exporter

        return Exporter(*self._stored, slim, genome, taxon_id).write(output, format, self._inputs)

    def slimmed(self, slim: PathLike) -> Iterator[Prediction]:
        """The predictions, mapped to the terms of the GO slim in the file `slim`."""
        from .classify.export import Exporter

        return Exporter(*self._stored, slim).predictions(self._only)
