"""Commands that make a base's next version from versions that exist."""

from typing import Annotated, Literal

import typer

from .app import (
    BaseName,
    Message,
    VersionName,
    command,
    database,
)
from .changes import tell_change
from .terminal import say


@command()
def untrain(
    base: BaseName,
    accessions: Annotated[list[str], typer.Argument(metavar="ACCESSION", show_default=False)],
    message: Message = "",
) -> None:
    """Remove instances, as a new version.

    \b
    Example:
      funclass untrain riley P0A6P7 P0A6W9
    """
    with database() as db:
        tell_change(db.untrain(base, accessions, message=message))


@command()
def tag(
    base: VersionName,
    name: Annotated[str, typer.Argument(metavar="TAG", show_default=False)],
    move: Annotated[
        bool, typer.Option("--move", help="Take the tag from another version.")
    ] = False,
) -> None:
    """Name a version.

    \b
    Example:
      funclass tag riley@3 published
    """
    with database() as db:
        tagged = db.tag(base, name, move=move)
        say(f"{tagged} is also {tagged.name}@{name}.")


@command()
def branch(
    base: VersionName,
    name: Annotated[str, typer.Argument(metavar="NEW", show_default=False)],
    message: Message = "",
) -> None:
    """Start a new base from a version.

    \b
    Example:
      funclass branch riley@published riley-trial
    """
    with database() as db:
        tell_change(db.branch(base, name, message=message))


@command()
def revert(
    version: Annotated[str, typer.Argument(metavar="BASE@V", show_default=False)],
    message: Message = "",
) -> None:
    """Make a new version with an old one's content.

    \b
    Example:
      funclass revert riley@3
    """
    with database() as db:
        tell_change(db.revert(version, message=message))


@command()
def refresh(base: BaseName, message: Message = "") -> None:
    """Move a base to the current entry revisions and words.

    \b
    Example:
      funclass refresh riley -m "Swiss-Prot 2026_04"
    """
    with database() as db:
        tell_change(db.refresh(base, message=message))


@command()
def merge(
    base: BaseName,
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE[@V]", show_default=False)],
    on_conflict: Annotated[
        Literal["union", "first", "refuse"],
        typer.Option(help="What to do where a protein's classes differ."),
    ] = "union",
    message: Message = "",
) -> None:
    """Join bases that share a scheme into BASE, new or not.

    \b
    Example:
      funclass merge bacteria ecoli bsubtilis
    """
    with database() as db:
        tell_change(db.merge(base, *sources, on_conflict=on_conflict, message=message))


@command("import-base")
def import_base(
    file: Annotated[str, typer.Argument(metavar="FILE", show_default=False)],
    name: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Its name here.")] = None,
    base: Annotated[
        str | None, typer.Option(metavar="BASE[@V]", help="Which base, if the file holds several.")
    ] = None,
    message: Message = "",
) -> None:
    """Take in an exported base: text, or a database file.

    \b
    Example:
      funclass import-base colleague.db --as theirs
    """
    with database(create=True) as db:
        tell_change(db.import_base(file, name, base=base, message=message))
