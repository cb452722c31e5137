"""Commands that spread one large job over many machines."""

import sys
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..settings import Reading
from .app import Sensitive, Threads, command, database
from .classify import Abundance, Contigs, Dna, GeneticCode, SampleName, summarise
from .terminal import counted, say, show


@command()
def split(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", show_default=False)],
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", show_default=False)],
    size: Annotated[int, typer.Option(min=1, metavar="N", help="Queries in a shard.")] = 100_000,
    abundance: Abundance = None,
    sample: SampleName = None,
    dna: Dna = None,
    genetic_code: GeneticCode = None,
    contigs: Contigs = None,
    base: Annotated[
        str | None,
        typer.Option(metavar="BASE[@V]", help="Search with it for the frames of transcripts."),
    ] = None,
    snapshot: Annotated[
        int | None, typer.Option(metavar="N", help="With --base: an earlier reference.")
    ] = None,
    sensitive: Sensitive = False,
    threads: Threads = None,
    only_list: Annotated[
        bool, typer.Option("--list", help="Only list the files that would be read, as JSON.")
    ] = False,
) -> None:
    """Check the samples that `classify` would take, and cut their proteins into shards.

    \b
    Examples:
      funclass split metagenome.faa shards --size 50000
      funclass split samples.tsv shards --abundance counts.tsv
      funclass split transcripts.fna shards --base ec
    """
    from ..classify.samples import inputs_of
    from ..classify.shards import split_fasta

    if only_list:
        inputs = inputs_of(files, contigs=contigs, abundance=abundance, name=sample)
        show(("sample", "file"), inputs.files(), "json", None)
        return
    options = locals()
    reading = {name: options[name] for name in Reading.__annotations__}
    if base is not None:
        with database() as db:
            shards = db.base(base).split(
                files, folder, size, snapshot=snapshot, sensitive=sensitive, **reading
            )
    elif sensitive or snapshot is not None:
        raise InputError("--snapshot and --sensitive are for the search, which needs --base")
    else:
        shards = split_fasta(files, folder, size, **reading)
    say(f"Wrote {counted(len(shards), 'shard')} to {folder}.")


@command()
def gather(
    side_files: Annotated[list[Path], typer.Argument(metavar="SIDE_FILE", show_default=False)],
) -> None:
    """Store the runs of side files, in order, as one run, and print its number.

    \b
    Example:
      funclass gather shards/*.db
    """
    with database() as db:
        run = db.gather(*side_files)
        summarise(run)
        print(run.number)


@command()
def workflow() -> None:
    """Print the Snakemake workflow that splits, classifies and gathers.

    \b
    Example:
      funclass workflow > Snakefile
    """
    sys.stdout.write(files("funclass_db").joinpath("workflow", "Snakefile").read_text("utf-8"))
