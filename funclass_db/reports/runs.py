"""The report on one sample, or on several side by side."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import TextIO

from .. import limits, progress
from ..errors import InputError
from ..methods.calling import threshold
from ..records import PathLike
from ..results import qualified
from ..run import Run
from ..support.files import text_file
from .comparison import comparison, linked
from .explanations import BLOCK, blocks_within
from .page import packed, write_page
from .proteins import Proteins
from .provenance import provenance

MAX_LISTED_IN_ALL_SAMPLES = 500_000
"""The page unpacks one sample at a time, so it can hold more proteins than one sample may list."""

_SCRIPTS = (
    *("address.js", "classes.js"),
    *("sunburst.js", "overview.js", "filters.js"),
    *("tracks.js", "explanation.js", "proteins.js", "sample.js"),
    *("clustering.js", "statistics.js", "heatmap.js", "heatmap_view.js", "differences.js"),
    *("comparison.js", "runs.js"),
)


def write_run_report(runs: Sequence[Run], path: PathLike | TextIO) -> None:
    """One HTML file that needs no network. Several samples or runs are also compared by class."""
    if not runs:
        raise InputError("a report needs at least one run")
    report = _Report(runs)
    with text_file(path, never=tuple(run.path for run in runs)) as out:
        write_page(
            out,
            "runs.html",
            _SCRIPTS,
            title=_title(runs),
            parts=report.parts(),
        )
    total = sum(run.info.queries for run in runs)
    if report.explained < total:
        progress.log.warning(
            "%s",
            f"The report cannot hold everything. Its charts count all {total:,} proteins; it lists"
            f" {report.listed:,} and explains {report.explained:,}."
            " `funclass export` and `funclass explain` give the rest.",
        )


def _title(runs: Sequence[Run]) -> str:
    if len(runs) > 1:
        return f"{len(runs)} runs compared by class"
    if len(runs[0].samples) > 1:
        return f"{len(runs[0].samples):,} samples"
    return runs[0].info.source or "Proteins"  # sequences given in Python come from no file


class _Report:
    """The page's data, in parts that it unpacks as it needs them. Samples share the limits."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        keys = [(at, sample.name) for at, run in enumerate(runs) for sample in run.samples]
        self._places = {key: place for place, key in enumerate(keys)}
        self._most = min(limits.MAX_REPORT_PROTEINS, MAX_LISTED_IN_ALL_SAMPLES // len(keys))
        self._room = limits.MAX_REPORT_EXPLANATIONS_SIZE // len(keys)
        self._to_list = sum(min(each.queries, self._most) for run in runs for each in run.samples)
        self.listed = self.explained = 0

    def parts(self) -> Iterator[tuple[str, str]]:
        """Each part's id and data."""
        yield "contents", packed(self._contents())
        yield "comparison", packed(comparison(self._runs, self._places))
        for at, run in enumerate(self._runs):
            class_ids = [each.class_id for each in run.class_counts()]
            yield f"run-{at}", packed(linked(run.scheme, class_ids))
            numbers = {each: number for number, each in enumerate(class_ids)}
            for sample in run.samples:
                place = self._places[at, sample.name]
                yield from self._sample_parts(run.sample(sample.name), f"sample-{place}", numbers)

    def _contents(self) -> dict[str, object]:
        def title(run: Run, name: str) -> str:
            return f"{name} (run {run.number})" if len(self._runs) > 1 else name

        return {
            "runs": [_about(run) for run in self._runs],
            "samples": [
                {"run": at, "name": title(run, each.name), "key": _key(run, each.name)}
                | {"queries": each.queries, "called": each.called}
                for at, run in enumerate(self._runs)
                for each in run.samples
            ],
            "blockSize": BLOCK,
        }

    def _sample_parts(
        self, sample: Run, part: str, class_numbers: Mapping[str, int]
    ) -> Iterator[tuple[str, str]]:
        proteins = Proteins(sample, class_numbers, self._most)
        explanations = islice(sample.explanations(), proteins.listed)
        for number, (batch, block) in enumerate(blocks_within(explanations, self._room)):
            yield f"{part}-block-{number}", block
            for each in batch:
                proteins.add_hits(each)
            self._show_progress(self.listed + proteins.explained)
        yield part, packed(proteins.data(sample.scheme) | {"provenance": provenance(sample)})
        self.listed += proteins.listed
        self.explained += proteins.explained
        self._show_progress(self.listed)

    def _show_progress(self, done: int) -> None:
        progress.report("Writing the report", done, self._to_list)


def _key(run: Run, sample: str) -> str:
    """What goes before a query's id, for `funclass explain` to find it."""
    return qualified(sample, "") if len(run.samples) > 1 else ""


def _about(run: Run) -> dict[str, object]:
    info = run.info
    return {
        "number": info.number,
        "version": f"{info.base}@{info.version}",
        "method": info.settings.method,
        "date": (info.finished or "")[:10],
        "threshold": threshold(info.settings),
    }
