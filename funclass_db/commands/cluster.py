"""Commands that spread one large job over many machines."""

import sys
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from .. import split as split_fasta
from .app import command, database
from .classify import summarise
from .terminal import counted, say


@command()
def split(
    fasta: Annotated[str, typer.Argument(metavar="FASTA", show_default=False)],
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", show_default=False)],
    size: Annotated[int, typer.Option(min=1, metavar="N", help="Queries in a shard.")] = 100_000,
) -> None:
    """Check a FASTA file and cut it into shards.

    \b
    Example:
      funclass split metagenome.faa shards --size 50000
    """
    shards = split_fasta(fasta, folder, size)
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
