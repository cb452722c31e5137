"""The report on one run, or on several side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple, TextIO

from .. import limits
from ..errors import InputError
from ..methods.calling import threshold
from ..progress import log
from ..records import PathLike
from ..results import ClassCount, RunInfo
from ..run import Run
from ..scheme import SchemeClass
from ..support.files import file_names, text_file
from .comparison import compare
from .page import packed, write_page
from .proteins import BLOCK, listing

_CONFIDENCE_BINS = 20
_SCRIPTS = ("classes.js", "sunburst.js", "overview.js", "proteins.js", "comparison.js", "runs.js")


class _Section(NamedTuple):
    data: str
    blocks: list[str]


def write_run_report(runs: Sequence[Run], path: PathLike | TextIO) -> None:
    """One HTML file that needs no network. Several runs are also compared by class."""
    if not runs:
        raise InputError("a report needs at least one run")
    counts = [run.class_counts() for run in runs]
    title = _input(runs[0].info) if len(runs) == 1 else f"{len(runs)} runs compared by class"
    with text_file(path, never=tuple(run.path for run in runs)) as out:
        write_page(
            out,
            "runs.html",
            _SCRIPTS,
            title=title,
            contents=packed(_contents(runs, counts)),
            sections=(_section(*each, len(runs)) for each in zip(runs, counts, strict=True)),
        )


def _input(run: RunInfo) -> str:
    return run.source or "Proteins"  # sequences given in Python come from no file


def _contents(runs: Sequence[Run], counts: Sequence[Sequence[ClassCount]]) -> dict[str, object]:
    """What the page needs before it opens any one run."""
    compared = compare(runs, counts) if len(runs) > 1 else []
    recipes = {(i.version_digest, i.snapshot_digest, i.settings) for i in (r.info for r in runs)}
    return {
        "runs": [
            {
                "number": info.number,
                "input": _input(info),
                "version": f"{info.base}@{info.version}",
                "method": info.settings.method,
                "date": (info.finished or "")[:10],
                "queries": info.queries,
                "called": info.called,
            }
            for info in (run.info for run in runs)
        ],
        "madeAlike": len(recipes) == 1,
        "classes": _linked([each.of for each in compared]),
        "totals": [each.totals for each in compared],
    }


def _section(run: Run, counts: Sequence[ClassCount], sharing: int) -> _Section:
    """One run's data. The `sharing` runs of a report get equal parts of its limits."""
    rows, blocks, explained = listing(
        run,
        {each.class_id: number for number, each in enumerate(counts)},
        limits.MAX_REPORT_PROTEINS // sharing,
        limits.MAX_REPORT_EXPLANATIONS_SIZE // sharing,
    )
    shortfall = ""
    if explained < run.info.queries:
        shortfall = (
            f"Run {run.number} is too large to hold in full. The charts count all"
            f" {run.info.queries:,} proteins; the table lists the first {len(rows):,} and explains"
            f" the first {explained:,}. `funclass export` and `funclass explain` give the rest."
        )
        log.warning("%s", shortfall)
    data = {
        "classes": _linked([run.scheme[each.class_id] for each in counts]),
        "counts": [(each.direct, each.total) for each in counts],
        "threshold": threshold(run.info.settings),
        **_tallies(run),
        "proteins": rows,
        "explained": explained,
        "blockSize": BLOCK,
        "shortfall": shortfall,
        "provenance": _provenance(run),
    }
    return _Section(packed(data), blocks)


def _linked(classes: Sequence[SchemeClass]) -> list[tuple[str, str, list[int]]]:
    """Each class's id and name, with its parents as positions in the list."""
    numbers = {each.id: number for number, each in enumerate(classes)}
    return [(each.id, each.name, [numbers[p] for p in each.parents]) for each in classes]


def _tallies(run: Run) -> dict[str, object]:
    """Over the whole run, listed or not: calls by confidence, and the rest by reason."""
    bins = [0] * _CONFIDENCE_BINS
    reasons: Counter[str] = Counter()
    for each in run:
        if each.confidence is not None and each.class_id:
            bins[min(int(each.confidence * _CONFIDENCE_BINS), _CONFIDENCE_BINS - 1)] += 1
        else:
            reasons[each.reason.partition(":")[0]] += 1  # details follow a colon
    return {"confidences": bins, "reasons": reasons.most_common()}


def _provenance(run: Run) -> dict[str, list[tuple[str, object]]]:
    info = run.info
    snapshot = run.snapshot
    return {
        "Run": [
            ("number", info.number),
            ("input", info.source),
            ("input hash", info.input_digest),
            ("database", file_names(run.path)),
            ("started (UTC)", info.started),
            ("finished (UTC)", info.finished),
        ],
        "Base and reference": [
            ("version", f"{info.base}@{info.version}"),
            ("version hash", info.version_digest),
            ("scheme release", run.scheme.release),
            ("snapshot", f"{info.snapshot}, of {snapshot.entries:,} entries"),
            ("snapshot hash", info.snapshot_digest),
            ("last import", f"{snapshot.source} {snapshot.release}".strip()),
        ],
        "Settings": [*asdict(info.settings).items(), ("method revision", info.method_revision)],
    }
