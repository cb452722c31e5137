"""Commands on collections of recognised words."""

from pathlib import Path
from typing import Annotated

import typer

from ..store.words import DEFAULT_COLLECTION
from .app import Output, TableFormat, app, checked_output, command, database, group
from .terminal import counted, say, show

words = group(
    """Keep the words that the 2003 method reduces names by.

    A base pins a collection through `train --words NAME`, and takes up its changes at `refresh`.

    \b
    Example:
      funclass words build
    """
)
app.add_typer(words, name="words")

Name = Annotated[
    str,
    typer.Option(
        "--collection", "-c", metavar="NAME", help="The collection; to read, also BASE@V."
    ),
]
WordList = Annotated[list[str], typer.Argument(metavar="WORD", show_default=False)]
File = Annotated[Path, typer.Argument(metavar="FILE", show_default=False)]
Replace = Annotated[bool, typer.Option("--replace", help="Replace a collection of this name.")]


def _tell(name: str, held: frozenset[str]) -> None:
    say(f"The collection '{name}' holds {counted(len(held), 'word')}.")


@command(within=words)
def build(name: Name = DEFAULT_COLLECTION, replace: Replace = False) -> None:
    """Build a collection the paper's way from the cached names.

    \b
    Example:
      funclass words build -c lab
    """
    with database() as db:
        _tell(name, db.words.build(name, replace=replace))


@command(within=words)
def collections(format: TableFormat = None, output: Output = None) -> None:
    """List the collections.

    \b
    Example:
      funclass words collections
    """
    with database() as db:
        show(
            ("collection", "words"), db.words.collections().items(), format, checked_output(output)
        )


@command("list", words)
def list_(
    name: Name = DEFAULT_COLLECTION, format: TableFormat = None, output: Output = None
) -> None:
    """List a collection's words, or those that a version pins.

    \b
    Example:
      funclass words list -c riley@2
    """
    with database() as db:
        show(
            ["word"],
            ([word] for word in sorted(db.words.get(name))),
            format,
            checked_output(output),
        )


@command(within=words)
def add(new: WordList, name: Name = DEFAULT_COLLECTION) -> None:
    """Add words to a collection.

    \b
    Example:
      funclass words add antitoxin holin
    """
    with database() as db:
        _tell(name, db.words.add(name, new))


@command(within=words)
def remove(old: WordList, name: Name = DEFAULT_COLLECTION) -> None:
    """Remove words from a collection.

    \b
    Example:
      funclass words remove factor
    """
    with database() as db:
        _tell(name, db.words.remove(name, old))


@command("import", words)
def import_(file: File, name: Name = DEFAULT_COLLECTION, replace: Replace = False) -> None:
    """Make a collection from a file of one word a line.

    \b
    Example:
      funclass words import words.txt -c lab
    """
    with database(create=True) as db:
        _tell(name, db.words.import_file(name, file, replace=replace))


@command(within=words)
def export(file: File, name: Name = DEFAULT_COLLECTION) -> None:
    """Write a collection, one word a line.

    \b
    Example:
      funclass words export words.txt
    """
    with database() as db:
        db.words.export(name, file)


@command(within=words)
def coverage(name: Name = DEFAULT_COLLECTION, format: TableFormat = None) -> None:
    """Report the share of cached names that hold a recognised word.

    \b
    Example:
      funclass words coverage
    """
    with database() as db:
        covered, names = db.words.coverage(name)
    share = round(covered / names, 3) if names else None
    show(("names", "covered", "share"), [(names, covered, share)], format, None)


@command(within=words)
def reduce(
    protein_name: Annotated[str, typer.Argument(metavar="TEXT", show_default=False)],
    name: Name = DEFAULT_COLLECTION,
    format: TableFormat = None,
) -> None:
    """Show, step by step, how one protein name is reduced.

    \b
    Example:
      funclass words reduce "Probable 6-phosphofructokinase 2 (EC 2.7.1.11)"
    """
    with database() as db:
        show(("step", "text"), db.words.reduce(protein_name, name).items(), format, None)
