"""Commands that make a run."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ..methods.registry import METHODS
from ..results import Prediction
from ..run import Run
from ..scheme import full_title
from ..settings import Choices
from .app import (
    MinCoverage,
    MinIdentity,
    Output,
    RunNumber,
    Sensitive,
    Threads,
    VersionName,
    checked_output,
    command,
    database,
    database_path,
)
from .bases import class_title
from .terminal import clear_progress, counted, draw, is_quiet, say, wants_table

_SUMMARY_CLASSES = 12

Method = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"{', '.join(METHODS)} [default: weighted].")
]
Accuracy = Annotated[
    Literal["high", "medium", "low"] | None,
    typer.Option(help="Call at a confidence of 0.8, 0.5 or 0.2 [default: medium]."),
]
MinConfidence = Annotated[
    float | None, typer.Option(metavar="X", help="Call at this confidence instead.")
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Go on with an interrupted run of this command.")
]
SideFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Store the run here, to `gather` later.")
]
RunFormat = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="F",
        help="table, tsv, csv, json, jsonl, xlsx, cafa, fasta, krona, gaf, topgo, goatools,"
        " clusterprofiler or genome; gff3, bed or region-fasta for the calls' regions"
        " [default: by -o's extension].",
    ),
]
Slim = Annotated[str | None, typer.Option(metavar="OBO", help="Map the calls to this GO slim.")]
TaxonId = Annotated[int | None, typer.Option(metavar="N", help="The NCBI taxon to write in a GAF.")]


Taxon = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Rule out classes foreign to it; `none` for no taxon [default: by the file or hits].",
    ),
]
MinProteins = Annotated[
    int | None,
    typer.Option(
        min=2, metavar="N", help="For svm, smo and adaboost: the smallest class [default: 50]."
    ),
]
Profiles = Annotated[
    str | None,
    typer.Option(
        metavar="HMM",
        help="Find domains with this HMMER library: a file, a folder, `pfam` or `none`.",
    ),
]
_IGNORE_SAME = "Ignore entries with the query's accession or sequence."
_SELECTION = "For svm, smo and adaboost: select InterPro ids."
_WEIGHTING = "For svm, smo and adaboost: weigh ids by correlation."


def _given_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Each setting is the option of its name."""
    return {name: options[name] for name in Choices.__annotations__ if options[name] is not None}


@command()
def classify(
    base: VersionName,
    fasta: Annotated[
        str | None,
        typer.Argument(
            metavar="FASTA", help="Proteins, genes, GenBank or GFF3; - for standard input."
        ),
    ] = None,
    hits: Annotated[
        str | None, typer.Option(metavar="FILE", help="BLAST, DIAMOND or MMseqs2 hits to use.")
    ] = None,
    accessions: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Cached entries, to classify from their own annotation."),
    ] = None,
    interpro: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="InterProScan output, or HMMER's --domtblout."),
    ] = None,
    profiles: Profiles = None,
    method: Method = None,
    accuracy: Accuracy = None,
    min_confidence: MinConfidence = None,
    min_identity: MinIdentity = None,
    min_coverage: MinCoverage = None,
    taxon: Taxon = None,
    ignore_same: Annotated[bool, typer.Option("--ignore-same", help=_IGNORE_SAME)] = False,
    sensitive: Sensitive = False,
    feature_selection: Annotated[
        bool, typer.Option("--feature-selection", help=_SELECTION)
    ] = False,
    weighted_interpro: Annotated[
        bool, typer.Option("--weighted-interpro", help=_WEIGHTING)
    ] = False,
    min_proteins: MinProteins = None,
    snapshot: Annotated[
        int | None, typer.Option(metavar="N", help="An earlier state of the reference.")
    ] = None,
    fetch: Annotated[
        bool, typer.Option("--fetch", help="Download entries that are not cached.")
    ] = False,
    threads: Threads = None,
    resume: Resume = False,
    side_file: SideFile = None,
    format: RunFormat = None,
    slim: Slim = None,
    taxon_id: TaxonId = None,
    output: Output = None,
) -> None:
    """Classify proteins, and store the run with its evidence.

    \b
    Examples:
      funclass classify riley proteome.faa -o calls.tsv
      funclass classify riley@published --hits diamond.tsv --accuracy high
      funclass classify go proteome.faa --interpro scan.tsv -o calls.gaf
      funclass classify go proteome.faa --profiles pfam
      funclass classify ec genome.gbk -o annotated.gbk
    """
    from ..classify.export import check_request, refuse_unused

    path = checked_output(output, fasta, hits, accessions, interpro, profiles, slim, side_file)
    with database() as db:
        version = db.base(base)
        is_table = wants_table(format, path)
        chosen = "table" if is_table else check_request(format, path, version.scheme, slim, fasta)
        refuse_unused(chosen, None, taxon_id)
        run = version.classify(
            fasta,
            hits=hits,
            accessions=accessions,
            interpro=interpro,
            snapshot=snapshot,
            fetch=fetch,
            threads=threads,
            resume=resume,
            side_file=side_file,
            **_given_settings(locals()),
        )
        write_run(run, format, path, slim, fasta if chosen == "genome" else None, taxon_id)
        summarise(run)


@command()
def reclassify(
    run: RunNumber,
    base: Annotated[
        str | None,
        typer.Argument(
            metavar="BASE[@V]", help="Without it, the newest version of the run's base."
        ),
    ] = None,
    profiles: Profiles = None,
    method: Method = None,
    accuracy: Accuracy = None,
    min_confidence: MinConfidence = None,
    min_identity: MinIdentity = None,
    min_coverage: MinCoverage = None,
    taxon: Taxon = None,
    ignore_same: Annotated[bool | None, typer.Option(help=_IGNORE_SAME)] = None,
    sensitive: Annotated[bool | None, typer.Option(help="Search again, harder or not.")] = None,
    feature_selection: Annotated[bool | None, typer.Option(help=_SELECTION)] = None,
    weighted_interpro: Annotated[bool | None, typer.Option(help=_WEIGHTING)] = None,
    min_proteins: MinProteins = None,
    threads: Threads = None,
    resume: Resume = False,
    side_file: SideFile = None,
    format: RunFormat = None,
    output: Output = None,
) -> None:
    """Classify a run's queries again, with its hits, snapshot and settings.

    \b
    Examples:
      funclass reclassify 1
      funclass reclassify 1 riley@published --accuracy high
    """
    from ..classify.export import check_request

    path = checked_output(output, profiles, side_file)
    changes = _given_settings(locals())
    with database() as db:
        if not wants_table(format, path):
            scheme = db.base(base or db.run(run).info.base).scheme
            check_request(format, path, scheme, None, None)
        again = db.reclassify(
            run, base, threads=threads, resume=resume, side_file=side_file, **changes
        )
        write_run(again, format, path)
        summarise(again)


def write_run(
    run: Run,
    format: str | None,
    path: Path | None,
    slim: str | None = None,
    genome: str | None = None,
    taxon_id: int | None = None,
) -> None:
    from ..classify.export import refuse_unused

    if not wants_table(format, path):
        if not path:
            clear_progress()
        run.export(path or sys.stdout, format, slim=slim, genome=genome, taxon_id=taxon_id)
        return
    refuse_unused("table", genome, taxon_id)
    width = 7 if run.scheme.notation == "ontology" else 6
    rows = (
        (p.query, call_title(p), p.confidence, _region(p), p.best_hit, p.identity, p.branch)[:width]
        for p in (run.slimmed(slim) if slim else run)
    )
    draw(("query", "class", "confidence", "region", "best hit", "identity", "branch")[:width], rows)


def _region(row: Prediction) -> str:
    return f"{row.start}-{row.end}{' partial' if row.partial else ''}" if row.start else ""


def call_title(prediction: Prediction) -> str:
    return full_title(prediction.class_id, prediction.name) or f"({prediction.reason})"


def summarise(run: Run) -> None:
    info = run.info
    if run.path != database_path().absolute():
        say(f"The run is in the side file {run.path}; `funclass gather` stores it.", always=True)
    if is_quiet():
        return
    level = 2 if run.scheme.notation == "ontology" else 1  # below the three roots
    top = sorted(
        (each for each in run.class_counts() if each.depth == level), key=lambda c: -c.total
    )
    rows = [(class_title(each), each.total) for each in top[:_SUMMARY_CLASSES]]
    if rows and sys.stderr.isatty():
        draw(("largest classes", "proteins"), rows, stderr=True)
    elif rows:
        say("Largest classes: " + "; ".join(f"{title} ({count:,})" for title, count in rows[:5]))
    share = (
        f"{info.called:,} of {counted(info.queries, 'protein')} ({info.called / info.queries:.0%})"
    )
    say(f"Run {info.number}: {info.base}@{info.version} classified {share}.", style="green")
