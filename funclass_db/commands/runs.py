"""Commands on past runs."""

import json
import sys
from dataclasses import asdict, replace
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ..database import Database
from ..errors import InputError
from ..formats.output.tables import cell_text, columns_and_rows
from ..results import PREDICTION_COLUMNS, RunInfo
from ..run import Run
from ..settings import Settings
from .app import Output, RunNumber, TableFormat, checked_output, command, database
from .classify import RunFormat, Slim, TaxonId, call_title, run_output, write_run
from .drawing import drawing
from .terminal import clear_progress, draw, show, wants_table

OfSample = Annotated[str | None, typer.Option(metavar="NAME", help="Only this sample.")]


def _text(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


def _run(db: Database, number: int, sample: str | None) -> Run:
    return db.run(number) if sample is None else db.run(number).sample(sample)


@command()
def runs(
    base: Annotated[str | None, typer.Option(metavar="BASE[@V]", help="Only this base's.")] = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """List the runs.

    \b
    Example:
      funclass runs --base riley
    """
    with database() as db:
        found = db.runs(base)
    if wants_table(format, output):
        draw(("run", "version", "method", "source", "called", "date"), map(_briefly, found))
        return
    columns = (
        *("run", "base", "version", "snapshot", "method", "settings", "source"),
        *("queries", "called", "status", "date"),
    )
    rows = (
        (
            *(run.number, run.base, run.version, run.snapshot, run.settings.method),
            *(_unusual(run.settings), run.source, run.queries, run.called),
            *("complete" if run.finished else "unfinished", run.finished or run.started),
        )
        for run in found
    )
    show(columns, rows, format, checked_output(output))


def _briefly(run: RunInfo) -> tuple[object, ...]:
    """Narrow enough for a terminal."""
    method = f"{run.settings.method} {_unusual(run.settings)}".strip()
    called = f"{run.called:,} of {run.queries:,}"
    date = run.finished[:16] if run.finished else "unfinished"
    return run.number, f"{run.base}@{run.version}", method, run.source, called, date


def _unusual(settings: Settings) -> str:
    defaults = asdict(Settings(method=settings.method))
    shown = asdict(replace(settings, profiles=Path(settings.profiles).name, profiles_digest=""))
    return " ".join(f"{k}={v}" for k, v in shown.items() if v != defaults[k])


@command()
def samples(run: RunNumber, format: TableFormat = None, output: Output = None) -> None:
    """List a run's samples.

    \b
    Example:
      funclass samples 1
    """
    with database() as db:
        found = db.run(run).samples
    path = checked_output(output, *(each.file for each in found))
    fields: tuple[str, ...] = "group", "taxon", "dna", "genetic_code", "queries", "called"
    fields += ("file",) * (not wants_table(format, path))
    show(("sample", *fields), map(attrgetter("name", *fields), found), format, path)


@command()
def matrix(
    runs: Annotated[list[int], typer.Argument(metavar="RUN...", show_default=False)],
    values: Annotated[
        Literal["counts", "abundances", "shares"] | None,
        typer.Option(help="[default: abundances if the samples have them, else counts]."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this level [default: all].")
    ] = None,
    split: Annotated[
        bool, typer.Option("--split", help="Share a protein equally among its calls.")
    ] = False,
    format: Annotated[
        str | None,
        _text(
            "F",
            "table, tsv, csv, json, jsonl, xlsx or biom [default: by -o's extension].",
            "--format",
        ),
    ] = None,
    output: Output = None,
) -> None:
    """Write the classes by the samples of some runs.

    Without --split, a protein counts whole in each of its classes.

    \b
    Examples:
      funclass matrix 1 -o classes.xlsx
      funclass matrix 1 2 --depth 3 --values shares --split -o classes.biom
    """
    path = checked_output(output)
    with database() as db:
        first, *others = map(db.run, dict.fromkeys(runs))
        found = first.matrix(*others, values=values, depth=depth, split=split)
    if wants_table(format, path):
        draw(*found.table())
    else:
        clear_progress()
        found.export(path or sys.stdout, format)


@command()
def predictions(
    run: Annotated[int | None, _text("N", "Of this run.")] = None,
    base: Annotated[str | None, _text("BASE[@V]", "Made with this base.")] = None,
    version: Annotated[int | None, _text("N", "Made with this version number.")] = None,
    sample: OfSample = None,
    query: Annotated[str | None, _text("NAME", "Of the query with this name.")] = None,
    sequence: Annotated[str | None, _text("RESIDUES", "Of this sequence, by any name.")] = None,
    class_id: Annotated[str | None, _text("CLASS", "In this class or below it.", "--class")] = None,
    min_confidence: Annotated[float | None, _text("X", "At least this confident.")] = None,
    max_confidence: Annotated[float | None, _text("X", "At most this confident.")] = None,
    since: Annotated[str | None, _text("DATE", "On or after this day (UTC).")] = None,
    until: Annotated[str | None, _text("DATE", "On or before this day (UTC).")] = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """List past predictions.

    \b
    Examples:
      funclass predictions --query thrA
      funclass predictions --run 2 --class "Transport of small molecules"
      funclass predictions --base riley --min-confidence 0.8 --since 2027-01-01
    """
    path = checked_output(output)
    with database() as db:
        found = db.predictions(
            run=run,
            base=base,
            version=version,
            sample=sample,
            query=query,
            sequence=sequence,
            class_id=class_id,
            min_confidence=min_confidence,
            max_confidence=max_confidence,
            since=since,
            until=until,
        )
        if wants_table(format, path):
            rows = (
                (
                    p.run,
                    f"{p.base}@{p.version}",
                    p.sample,
                    p.query,
                    call_title(p),
                    p.confidence,
                    p.date[:10],
                )
                for p in found
            )
            draw(("run", "version", "sample", "query", "class", "confidence", "date"), rows)
        else:
            show(PREDICTION_COLUMNS, found, format, path)


@command()
def explain(
    run: RunNumber,
    query: Annotated[str, typer.Argument(metavar="QUERY", show_default=False)],
    sample: OfSample = None,
    format: Annotated[
        Literal["table", "tsv", "json"] | None,
        typer.Option("--format", help="[default: table on a terminal, else tsv]."),
    ] = None,
) -> None:
    """Show why a query was, or was not, classified.

    \b
    Examples:
      funclass explain 1 thrA
      funclass explain 2 gene_7 --sample bin3
    """
    with database() as db:
        show_explanation(_run(db, run, sample), query, format)


def show_explanation(run: Run, query: str, format: str | None) -> None:
    why, info = run.explain(query), run.info
    clear_progress()
    if format == "json":
        context = {"run": info.number, "base": info.base, "version": info.version}
        print(json.dumps(context | why.as_dict(), ensure_ascii=False, indent=1))
        return
    print(cell_text(f"{why.query} {why.description}".strip()))
    version = f"{info.base}@{info.version}"
    sample = cell_text(f", sample {why.sample}") if run.samples[1:] else ""
    print(f"Run {info.number}: {version}, {info.settings.method}, snapshot {info.snapshot}{sample}")
    print(cell_text(why.summary), end="\n\n")
    if why.tracks and wants_table(format, None):
        print(*drawing(why), sep="\n", end="\n\n")
    for title, records in why.tables.items():
        columns, rows = columns_and_rows(records)
        if wants_table(format, None):
            draw(columns, rows, title=title)
        else:
            print(f"# {title}")
            show(columns, rows, "tsv", None)
            print()


@command()
def export(
    what: Annotated[str, typer.Argument(metavar="RUN | BASE[@V]", show_default=False)],
    output: Output = None,
    format: RunFormat = None,
    sample: OfSample = None,
    slim: Slim = None,
    genome: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="The genome to write the calls into [default: the one classified]."
        ),
    ] = None,
    taxon_id: TaxonId = None,
) -> None:
    """Write a run's calls, or a base, to a file.

    A base goes out as a database with all that its calls depend on (--format db), without the
    reference (small), as FASTA (fasta) or as the paper's text (text).

    \b
    Examples:
      funclass export 1 -o calls.xlsx
      funclass export 1 --format gff3 -o regions.gff3
      funclass export 2 --format gaf --taxon-id 83333 -o calls.gaf
      funclass export 3 -o 'annotated/{sample}.gbk'
      funclass export riley@published -o riley.db
    """
    path = run_output(output, slim, genome)
    with database() as db:
        if what.isdecimal():
            write_run(_run(db, int(what), sample), format, path, slim, genome, taxon_id)
        elif sample or slim or genome or taxon_id:
            raise InputError(
                "--sample, --slim, --genome and --taxon-id are for a run, not for a base"
            )
        else:
            if not path:
                clear_progress()
            db.base(what).export(path or sys.stdout, format)
