"""The command that brings labels into a base."""

from typing import Annotated, Literal

import typer

from .app import (
    BaseName,
    Message,
    command,
    database,
)
from .changes import tell_change


@command()
def train(
    base: BaseName,
    labels: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE",
            help="A table of proteins and classes, a GAF, or a database's FASTA files or folder; "
            "also their sequences and scheme.",
            show_default=False,
        ),
    ] = None,
    source: Annotated[
        Literal["ec", "go", "location"] | None,
        typer.Option("--from", help="Take the labels from the cached entries' own annotation."),
    ] = None,
    scheme: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help="The classes and their names, once for each file; `go` or `ec` for the "
            "fetched ones.",
        ),
    ] = None,
    sequences: Annotated[
        str | None, typer.Option(metavar="FASTA", help="Your own proteins.")
    ] = None,
    background: Annotated[
        str | None,
        typer.Option(
            metavar="FASTA",
            help="A proteome that is mostly outside the classes; `none` removes it.",
        ),
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Keep the proteins' old classes too.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Make the labels the whole content.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail if any row must be left out.")
    ] = False,
    lenient: Annotated[
        bool, typer.Option("--lenient", help="Train even if most rows must be left out.")
    ] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TITLE",
            help="The column, or field of a FASTA header, that holds the classes; once for each "
            "level. `file` makes each FASTA file a class.",
        ),
    ] = None,
    protein_column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The column that names the proteins.")
    ] = None,
    class_pattern: Annotated[
        str | None,
        typer.Option(
            metavar="REGEX", help="Finds the classes in FASTA headers; each group is a level."
        ),
    ] = None,
    evidence: Annotated[
        str,
        typer.Option(
            metavar="CODES", help="GO evidence to accept: experimental, all, or codes with commas."
        ),
    ] = "experimental",
    keep_indirect: Annotated[
        bool,
        typer.Option(
            "--keep-indirect", help='Keep "protein binding", contributes_to and colocalizes_with.'
        ),
    ] = False,
    words: Annotated[str, typer.Option(metavar="NAME", help="The word collection to pin.")] = "",
    fetch: Annotated[
        bool, typer.Option("--fetch", help="Download entries that are not cached.")
    ] = False,
    message: Message = "",
) -> None:
    """Make a base, or its next version.

    The proteins given get these classes; the others stay as they are.

    \b
    Examples:
      funclass train riley labels.tsv -m "first curation"
      funclass train ec --from ec
      funclass train go yeast.gaf --scheme go-basic.obo
      funclass train toxins labels.csv --sequences ours.faa
      funclass train amr resfinder_db/
      funclass train tcdb tcdb.faa families.tsv
      funclass train ours ours.faa --class-pattern 'family=(\\S+)'
      funclass train toxins --background ecoli.faa
    """
    with database(create=bool(labels) or fetch) as db:
        trained = db.train(
            base,
            labels or None,
            source=source,
            scheme=scheme or None,
            sequences=sequences,
            background=background,
            add=add,
            replace=replace,
            strict=strict,
            lenient=lenient,
            column=column,
            protein_column=protein_column,
            class_pattern=class_pattern,
            evidence=evidence,
            keep_indirect=keep_indirect,
            words=words,
            fetch=fetch,
            message=message,
        )
        tell_change(trained)
