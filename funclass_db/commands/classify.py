"""Commands that make a run."""

import sys
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ..formats.output.tables import save_table, write_table
from ..methods.registry import METHODS
from ..records import PathLike
from ..results import Disagreement, Prediction
from ..run import Run
from ..scheme import full_title
from ..settings import Choices
from ..support.files import stored_path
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
        " clusterprofiler or biom; genome, genbank or embl for an annotated genome; gff3, bed or"
        " region-fasta for the calls' regions [default: by -o's extension].",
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
Abundance = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A table of the counts or coverage of genes or contigs."),
]
SampleName = Annotated[
    str | None, typer.Option(metavar="NAME", help="Name the one sample [default: by its file].")
]
Dna = Annotated[
    Literal["genome", "metagenome", "transcripts", "genes"] | None,
    typer.Option(help="What the DNA is [default: inferred]."),
]
GeneticCode = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="NCBI's number [default: inferred, 11 or 4].")
]
Contigs = Annotated[
    str | None, typer.Option(metavar="FASTA", help="The sequences of a GFF3 that lacks them.")
]
_IGNORE_SAME = "Ignore entries with the query's accession or sequence."
_SELECTION = "For svm, smo and adaboost: select InterPro ids."
_WEIGHTING = "For svm, smo and adaboost: weigh ids by correlation."


def _given_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Each setting is the option of its name."""
    return {k: options[k] for k in Choices.__annotations__ if options.get(k) is not None}


@command()
def classify(
    base: VersionName,
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="Proteins, any DNA, GenBank, EMBL or GFF3, each file a sample; folders of them;"
            " a sample sheet; or - for standard input.",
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
    abundance: Abundance = None,
    sample: SampleName = None,
    dna: Dna = None,
    genetic_code: GeneticCode = None,
    contigs: Contigs = None,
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
    """Classify proteins or DNA, and store the run with its evidence.

    An output whose name holds {sample} is written once for each sample.

    \b
    Examples:
      funclass classify riley proteome.faa -o calls.tsv
      funclass classify riley@published --hits diamond.tsv --accuracy high
      funclass classify go proteome.faa --interpro scan.tsv -o calls.gaf
      funclass classify go proteome.faa --profiles pfam
      funclass classify ec contigs.fna -o annotated.gbk
      funclass classify ec bins/ --abundance depth.tsv -o 'annotated/{sample}.gff3'
    """
    from ..classify.export_request import check_request, refuse_unused
    from ..classify.samples import inputs_of

    given: dict[str, Any] = {"hits": hits, "accessions": accessions, "interpro": interpro}
    given |= {"contigs": contigs, "abundance": abundance}
    with database() as db:
        version = db.base(base)
        inputs = inputs_of(files or None, name=sample, **given)
        never = database_path(), *inputs.paths, profiles, slim, side_file
        path = run_output(output, *never)
        if wants_table(format, path):
            refuse_unused("table", None, taxon_id)
        else:
            genomes = [(each.sample.name, stored_path(each.sample.file)) for each in inputs.samples]
            check_request(
                format, path, version.scheme, genomes, slim=slim, taxon_id=taxon_id, never=never
            )
        run = version.classify(
            files or None,
            sample=sample,
            snapshot=snapshot,
            fetch=fetch,
            threads=threads,
            resume=resume,
            side_file=side_file,
            **given,
            **_given_settings(locals()),
        )
        write_run(run, format, path, slim, None, taxon_id)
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
    from ..classify.export_request import check_request, genome_of

    path = run_output(output, profiles, side_file)
    changes = _given_settings(locals())
    with database() as db:
        if not wants_table(format, path):
            old = db.run(run)
            genomes = [(each.name, genome_of(each)) for each in old.samples]
            never = database_path(), profiles, side_file, *(each.file for each in old.samples)
            check_request(format, path, db.base(base or old.info.base).scheme, genomes, never=never)
        again = db.reclassify(
            run, base, threads=threads, resume=resume, side_file=side_file, **changes
        )
        write_run(again, format, path)
        summarise(again)


def run_output(output: Path | None, *inputs: PathLike | None) -> Path | None:
    """As `checked_output`. Files for each sample are checked once the samples are known."""
    from ..classify.export_request import is_for_each_sample

    return output if is_for_each_sample(output) else checked_output(output, *inputs)


def write_run(
    run: Run,
    format: str | None,
    path: Path | None,
    slim: str | None = None,
    genome: str | None = None,
    taxon_id: int | None = None,
) -> None:
    from ..classify.export_request import refuse_unused

    if not wants_table(format, path):
        if not path:
            clear_progress()
        found = run.export(path or sys.stdout, format, slim=slim, genome=genome, taxon_id=taxon_id)
        _list_disagreements(run, found, path)
        return
    refuse_unused("table", genome, taxon_id)
    first, last = int(not run.samples[1:]), 8 if run.scheme.notation == "ontology" else 7
    titles = "sample", "query", "class", "confidence", "region", "best hit", "identity", "branch"
    rows = (
        (
            p.sample,
            p.query,
            call_title(p),
            p.confidence,
            _region(p),
            p.best_hit,
            p.identity,
            p.branch,
        )
        for p in (run.slimmed(slim) if slim else run)
    )
    draw(titles[first:last], (row[first:last] for row in rows))


def _list_disagreements(run: Run, found: list[Disagreement], path: Path | None) -> None:
    """Beside each annotated genome; or on standard error, if that is no file."""
    from ..classify.export_request import output_of

    by_sample = {name: list(own) for name, own in groupby(found, lambda each: each.sample)}
    for sample in run.samples:
        own, genome = by_sample.get(sample.name, []), path and output_of(sample.name, path)
        listed = Path(f"{genome}.disagreements.tsv")
        if not (genome and genome.is_file()):
            if own:
                clear_progress()
                write_table(Disagreement._fields, own, "tsv", sys.stderr)
        elif own or listed.is_file():  # an earlier export's list must not outlast it
            save_table(Disagreement._fields, own, listed, never=(database_path(),))
            say(f"The disagreements are in {listed}.", always=True)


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
    proteins = counted(info.queries, "protein")
    share = f"{info.called:,} of {proteins} ({info.called / info.queries:.0%})"
    samples = f" in {len(run.samples):,} samples" if run.samples[1:] else ""
    say(
        f"Run {info.number}: {info.base}@{info.version} classified {share}{samples}.", style="green"
    )
