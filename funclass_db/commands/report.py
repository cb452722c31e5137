"""The command that writes reports."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .app import checked_output, command, database
from .terminal import say


@command()
def report(
    runs: Annotated[list[int] | None, typer.Argument(metavar="RUN", show_default=False)] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write here; - for standard output [default: report-RUN.html].",
        ),
    ] = None,
    matrix: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Also write the numbers of proteins by class and sample."
        ),
    ] = None,
    evaluation: Annotated[
        int | None, typer.Option(metavar="N", help="Report on this evaluation, not on runs.")
    ] = None,
) -> None:
    """Write a report: one HTML file that works offline.

    Several samples, or several runs, are also compared by class.

    \b
    Examples:
      funclass report 1
      funclass report 1 2 3 -o genomes.html --matrix genomes.xlsx
      funclass report --evaluation 1
    """
    if evaluation is None and runs:
        _report_runs(list(dict.fromkeys(runs)), output, matrix)
    elif evaluation is not None and not runs and not matrix:
        _report_evaluation(evaluation, output)
    elif evaluation is None:
        raise typer.BadParameter("name a run, or --evaluation N; `funclass runs` lists the runs")
    else:
        raise typer.BadParameter("--evaluation takes no runs and no --matrix")


def _report_runs(numbers: list[int], output: Path | None, matrix: Path | None) -> None:
    from ..reports.comparison import counts_matrix
    from ..reports.runs import write_run_report

    named = "-".join(map(str, numbers)) if len(numbers) <= 5 else f"{len(numbers)}-runs"
    output = output or Path(f"report-{named}.html")
    if matrix and matrix.resolve() == output.resolve():
        raise InputError("cannot take both the report and the matrix", matrix)
    page, table = checked_output(output), checked_output(matrix)
    with database() as db:
        runs = [db.run(number) for number in numbers]
        write_run_report(runs, page or sys.stdout)
        _tell(page)
        if matrix:
            counts_matrix(runs).export(table or sys.stdout)
            _tell(table)


def _report_evaluation(number: int, output: Path | None) -> None:
    from ..reports.evaluation import write_evaluation_report

    page = checked_output(output or Path(f"report-evaluation-{number}.html"))
    with database() as db:
        write_evaluation_report(db.evaluation(number), page or sys.stdout)
    _tell(page)


def _tell(written: Path | None) -> None:
    if written:
        say(f"Wrote {written}", style="green")
