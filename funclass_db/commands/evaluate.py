"""Commands that measure a base, and shrink it."""

import json
import sys
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import InputError, NotFoundError
from ..evaluation import results
from ..evaluation.results import Evaluation, Row
from ..formats.output.tables import TABLE_FORMATS, format_of, write_table
from ..methods.registry import METHODS
from ..support.files import text_file
from .app import (
    BaseName,
    Message,
    Output,
    Sensitive,
    TableFormat,
    Threads,
    checked_output,
    command,
    database,
)
from .classify import Profiles
from .terminal import clear_progress, counted, draw, say, show, wants_table

TABLES = {
    "setup": results.SETUP,
    "summary": results.SUMMARY,
    "comparison": results.COMPARISON,
    "cafa": results.CAFA,
    "levels": results.LEVELS,
    "calibration": results.CALIBRATION,
    "identity": results.BY_IDENTITY,
    "classes": results.BY_CLASS,
    "confusions": results.CONFUSIONS,
    "curve": results.CURVE,
    "inconsistency": results.INCONSISTENCY,
    "homologues": results.INCONSISTENT_HOMOLOGUES,
    "instances": results.INCONSISTENT_INSTANCES,
    "twelve-way": results.TWELVE_WAY,
}
_LONG_TABLES = ("calibration", "classes", "confusions", "curve", "homologues", "instances")

Table = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"Only this table: {', '.join(TABLES)}.")
]
Report = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write an HTML report, with plots.")
]
Seed = Annotated[int, typer.Option(metavar="N", help="Decides every random draw.")]


@command()
def evaluate(
    bases: Annotated[list[str], typer.Argument(metavar="BASE[@V]", show_default=False)],
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"{', '.join(METHODS)} or frequency; repeat it to compare [default: weighted].",
        ),
    ] = None,
    query: Annotated[
        Literal["sequence", "entry", "interpro", "domains"] | None,
        typer.Option(
            help="What a held-out protein brings; interpro is its sequence with its domains"
            " [default: sequence]."
        ),
    ] = None,
    split: Annotated[
        Literal["k-fold", "leave-one-out", "homologues", "organism", "classes", "outsiders"] | None,
        typer.Option(help="How proteins are held out [default: k-fold]."),
    ] = None,
    folds: Annotated[int, typer.Option(metavar="K", help="How many folds, or organisms.")] = 10,
    max_identity: Annotated[
        float | None,
        typer.Option(metavar="X", help="Closer homologues share a fold [default: 0.3]."),
    ] = None,
    organism: Annotated[str, typer.Option(metavar="NAME", help="Leave out this one taxon.")] = "",
    test: Annotated[
        str | None, typer.Option(metavar="LABELS", help="Test on these proteins instead.")
    ] = None,
    sequences: Annotated[
        str | None, typer.Option(metavar="FASTA", help="The test proteins' own sequences.")
    ] = None,
    interpro: Annotated[
        str | None, typer.Option(metavar="FILE", help="InterProScan output for the test proteins.")
    ] = None,
    profiles: Profiles = None,
    sample: Annotated[int, typer.Option(metavar="N", help="The most proteins to test.")] = 10_000,
    shuffle: Annotated[
        bool, typer.Option("--shuffle", help="Deal the labels out at random, as a control.")
    ] = False,
    roots: Annotated[bool, typer.Option(help="Count an ontology's roots as terms.")] = True,
    twelve_way: Annotated[
        bool,
        typer.Option("--twelve-way", help="The InterPro study's table, for all large classes."),
    ] = False,
    term: Annotated[
        list[str] | None,
        typer.Option(metavar="CLASS", help="The twelve-way table for this class; repeatable."),
    ] = None,
    accuracy: Annotated[
        Literal["high", "medium", "low"],
        typer.Option(help="The level whose calls are broken down by class."),
    ] = "medium",
    sensitive: Sensitive = False,
    feature_selection: Annotated[
        bool, typer.Option("--feature-selection", help="As in classify.")
    ] = False,
    weighted_interpro: Annotated[
        bool, typer.Option("--weighted-interpro", help="As in classify.")
    ] = False,
    min_proteins: Annotated[int, typer.Option(metavar="N", help="As in classify.")] = 50,
    seed: Seed = 0,
    threads: Threads = None,
    table: Table = None,
    report: Report = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Measure methods and versions on held-out proteins.

    The results are stored; `funclass evaluations` shows them again.

    \b
    Examples:
      funclass evaluate riley
      funclass evaluate riley@1 riley@2 --method weighted --method vote --report gain.html
      funclass evaluate ec --organism "Escherichia coli"
      funclass evaluate riley --test new.tsv --sequences new.faa
      funclass evaluate go --term GO:0003677 --term GO:0006412
    """
    view = _View(table, format, output, report, (test, sequences, interpro, profiles))
    with database() as db:
        evaluation = db.evaluate(
            *bases,
            methods=[name.strip() for each in method or () for name in each.split(",")],
            query=query,
            split=split,
            folds=folds,
            max_identity=max_identity,
            organism=organism,
            test=test,
            sequences=sequences,
            interpro=interpro,
            profiles=profiles,
            sample=sample,
            shuffle=shuffle,
            roots=roots,
            twelve_way=twelve_way,
            terms=term or (),
            accuracy=accuracy,
            sensitive=sensitive,
            feature_selection=feature_selection,
            weighted_interpro=weighted_interpro,
            min_proteins=min_proteins,
            seed=seed,
            threads=threads,
        )
    if evaluation.number:
        say(f"Evaluation {evaluation.number}: {evaluation.title}.", style="green")
    view.present(evaluation)


@command()
def evaluations(
    number: Annotated[
        int | None, typer.Argument(metavar="NUMBER", help="Show this one's tables.")
    ] = None,
    table: Table = None,
    report: Report = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """List the stored evaluations, or show one.

    \b
    Examples:
      funclass evaluations
      funclass evaluations 2 --table homologues -o doubtful.xlsx
    """
    with database() as db:
        if number is not None:
            _View(table, format, output, report).present(db.evaluation(number))
        elif table or report:
            raise InputError("--table and --report need the number of an evaluation")
        else:
            columns = "evaluation", "base", "version", "summary", "created"
            show(columns, db.evaluations(), format, checked_output(output))


class _View:
    """How to show an evaluation, checked before any work is done for it."""

    def __init__(
        self,
        table: str | None,
        format: str | None,
        output: Path | None,
        report: Path | None,
        inputs: tuple[str | None, ...] = (),
    ) -> None:
        self._table, self._output = table, checked_output(output, *inputs)
        self._report = checked_output(report, *inputs)
        self._drawn = wants_table(format, self._output)
        self._format = format or (format_of(self._output) if self._output else "tsv")
        if table is not None and table not in TABLES:
            raise NotFoundError("table", table, TABLES)
        if not self._drawn and self._format not in TABLE_FORMATS:
            raise NotFoundError("format", self._format, TABLE_FORMATS)
        if not (table or self._drawn or self._format in ("tsv", "json")):
            raise InputError(f"{self._format} holds one table: choose it with --table")

    def present(self, evaluation: Evaluation) -> None:
        if self._report:
            from ..reports.evaluation import write_evaluation_report

            write_evaluation_report(evaluation, self._report)
        tables = {name: evaluation.tables.get(title, []) for name, title in TABLES.items()}
        if self._table:
            if not tables[self._table]:
                say(f"The table '{self._table}' has no rows in this evaluation.", always=True)
            show(
                *_cells(tables[self._table]), "table" if self._drawn else self._format, self._output
            )
        elif self._drawn:
            for name, rows in tables.items():
                if rows and name not in _LONG_TABLES:
                    draw(*_NARROWER.get(name, _cells)(rows), title=TABLES[name])
            if more := [name for name in _LONG_TABLES if tables[name]]:
                again = f"`funclass evaluations {evaluation.number}` with " * bool(
                    evaluation.number
                )
                say(f"More, from {again}--table: {', '.join(more)}.")
        else:
            self._write({name: rows for name, rows in tables.items() if rows})

    def _write(self, tables: dict[str, list[Row]]) -> None:
        clear_progress()
        with text_file(self._output or sys.stdout) as out:
            if self._format == "json":
                out.write(json.dumps(tables, ensure_ascii=False, indent=1) + "\n")
                return
            for name, rows in tables.items():
                out.write(f"# {name}\n")
                write_table(*_cells(rows), "tsv", out)
                out.write("\n")


_Cells = tuple[list[str], list[list[object]]]


def _cells(rows: list[Row]) -> _Cells:
    return list(rows[0] if rows else ()), [list(row.values()) for row in rows]


def _candidates_across(rows: list[Row]) -> _Cells:
    header, *body = ([column, *(row[column] for row in rows)] for column in rows[0])
    return header, body


def _switches_across(rows: list[Row]) -> _Cells:
    """The rows of one term and learner come in the order of these columns."""
    groups = groupby(rows, itemgetter("term", "learner"))
    errors = (
        [*key, *(row["error"] for row in group), None, None, None][:6] for key, group in groups
    )
    return ["term", "learner", "plain", "weighting", "selection", "both"], list(errors)


_NARROWER = {"summary": _candidates_across, "twelve-way": _switches_across}


@command()
def compact(
    base: BaseName,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Report the outcome, but make no version.")
    ] = False,
    max_loss: Annotated[
        float, typer.Option(metavar="X", help="The most hF, or in an ontology Fmax, to lose.")
    ] = 0.01,
    textbook: Annotated[
        bool, typer.Option("--textbook", help="Plain IB3, whatever is lost, even whole classes.")
    ] = False,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="The method whose accuracy is measured.")
    ] = "weighted",
    seed: Seed = 0,
    threads: Threads = None,
    message: Message = "",
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Set aside redundant and noisy instances, by IB3, as a new version.

    \b
    Examples:
      funclass compact riley --dry-run
      funclass compact go --max-loss 0.005 -m "for the cluster"
    """
    path = checked_output(output)
    if not wants_table(format, path) and format not in (None, *TABLE_FORMATS):
        raise NotFoundError("format", format, TABLE_FORMATS)
    with database() as db:
        done = db.compact(
            base,
            dry_run=dry_run,
            max_loss=max_loss,
            textbook=textbook,
            method=method,
            seed=seed,
            threads=threads,
            message=message,
        )
    size = ("", "active instances", done.before, done.after, done.before - done.after, None, None)
    columns = "query", "measure", "before", "after", "loss", "loss_low", "loss_high"
    show(columns, [size, *done.accuracy], format, path)
    if done.accuracy:
        say(f"Measured on {counted(done.tested, 'protein')} that did not steer the compaction.")
    if done.version:
        kept = f"{done.version} keeps {done.after:,} of {counted(done.before, 'instance')} active"
        say(f"{kept}. `funclass revert {done.source}` undoes it.", style="green")
    elif not done.examined:
        say(f"Nothing changed: {done.source} has no instance that is new since it was compacted.")
    else:
        say("A dry run: no version was made." if dry_run else "Nothing could be set aside.")
