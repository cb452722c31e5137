"""The report on one sample, or on several side by side."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import TextIO

from .. import limits, progress
from ..errors import InputError
from ..methods.calling import threshold
from ..records import PathLike
from ..run import Run
from ..scheme import SchemeClass
from ..support.files import text_file
from .comparison import Amounts, Sample, samples_of, used_classes
from .explanations import BLOCK, blocks_within
from .page import packed, write_page
from .proteins import Proteins
from .provenance import differences, provenance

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
    title = runs[0].info.source or "Proteins"  # sequences given in Python come from no file
    with text_file(path, never=tuple(run.path for run in runs)) as out:
        write_page(
            out,
            "runs.html",
            _SCRIPTS,
            title=title if len(runs) == 1 else f"{len(runs)} runs compared by class",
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


class _Report:
    """The page's data, in parts that it unpacks as it needs them. Samples share the limits."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        self._by_run = [samples_of(run) for run in runs]
        self._samples = [sample for own in self._by_run for sample in own]
        sharing = len(self._samples)
        self._most = min(limits.MAX_REPORT_PROTEINS, MAX_LISTED_IN_ALL_SAMPLES // sharing)
        self._room = limits.MAX_REPORT_EXPLANATIONS_SIZE // sharing
        self.listed = self.explained = 0

    def parts(self) -> Iterator[tuple[str, str]]:
        """Each part's id and data."""
        yield "contents", packed(self._contents())
        if len(self._samples) > 1:
            yield "comparison", packed(self._comparison())
        numbers = iter(range(len(self._samples)))
        for at, samples in enumerate(self._by_run):
            classes = used_classes(samples)
            yield f"run-{at}", packed(_linked(classes))
            class_numbers = _numbered(classes)
            for sample in samples:
                yield from self._sample_parts(sample, next(numbers), class_numbers)

    def _contents(self) -> dict[str, object]:
        return {
            "runs": [_about(run) for run in self._runs],
            "samples": [
                {"run": at, "name": each.name, "group": each.group}
                | {"queries": each.proteins.total, "called": each.proteins.classified}
                for at, samples in enumerate(self._by_run)
                for each in samples
            ],
            "blockSize": BLOCK,
        }

    def _comparison(self) -> dict[str, object]:
        classes = used_classes(self._samples)

        def column(sample: Sample, amounts: Amounts | None) -> dict[str, object] | None:
            if amounts is None:
                return None
            by_class = [sample.amount(amounts, of.id) for of, _ in classes]
            return {"total": amounts.total, "classified": amounts.classified, "byClass": by_class}

        return {
            "classes": _linked(classes),
            "proteins": [column(each, each.proteins) for each in self._samples],
            "abundances": [column(each, each.abundances) for each in self._samples],
            "differences": differences(self._runs),
        }

    def _sample_parts(
        self, sample: Sample, at: int, class_numbers: Mapping[str, int]
    ) -> Iterator[tuple[str, str]]:
        proteins = Proteins(sample.run, class_numbers, self._most)
        explanations = islice(sample.run.explanations(), proteins.listed)
        for number, (batch, block) in enumerate(blocks_within(explanations, self._room)):
            yield f"sample-{at}-block-{number}", block
            for each in batch:
                proteins.add_hits(each)
            progress.report(f"Reporting on {sample.name}", proteins.explained, proteins.listed)
        yield f"sample-{at}", packed(proteins.data(sample.run.scheme))
        self.listed += proteins.listed
        self.explained += proteins.explained


def _about(run: Run) -> dict[str, object]:
    info = run.info
    return {
        "number": info.number,
        "version": f"{info.base}@{info.version}",
        "method": info.settings.method,
        "date": (info.finished or "")[:10],
        "threshold": threshold(info.settings),
        "provenance": provenance(run),
    }


def _numbered(classes: Sequence[tuple[SchemeClass, int]]) -> dict[str, int]:
    return {of.id: number for number, (of, _) in enumerate(classes)}


def _linked(classes: Sequence[tuple[SchemeClass, int]]) -> list[tuple[str, str, int, list[int]]]:
    """Each class's id, name and depth, with its parents as positions in the list."""
    numbers = _numbered(classes)
    return [(of.id, of.name, depth, [numbers[p] for p in of.parents]) for of, depth in classes]
