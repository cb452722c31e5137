"""Commands that make a base's next version from versions that exist."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..errors import InputError
from .app import (
    BaseName,
    Message,
    VersionName,
    command,
    database,
)
from .changes import tell_change
from .terminal import ask, say

if TYPE_CHECKING:
    from ..training.merging.conflicts import Choice, Conflict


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
        Literal["ask", "first", "last", "union", "refuse"] | None,
        typer.Option(
            help="Where both sides changed one thing differently [default: ask on a terminal, else"
            " refuse; between unrelated bases, the union of a protein's classes]."
        ),
    ] = None,
    message: Message = "",
) -> None:
    """Bring other bases' changes into BASE, new or not.

    What a branch or a colleague's copy has changed since it parted from BASE comes across:
    labels, removals, class edits and cut-offs. Unrelated bases are joined.

    \b
    Examples:
      funclass merge riley riley-trial
      funclass merge bacteria ecoli bsubtilis
    """
    from ..training.merging.conflicts import ConflictError

    with database() as db:
        merged = partial(db.merge, base, *sources, message=message)
        try:
            tell_change(merged(on_conflict=_ask if on_conflict == "ask" else on_conflict))
        except ConflictError:
            if on_conflict or not sys.stdin.isatty():
                raise
            tell_change(merged(on_conflict=_ask))


def _ask(conflict: "Conflict") -> "Choice":
    choices: dict[str, Choice] = {"first": "first", "last": "last"}
    if conflict.kind == "meaning":
        choices = {"both": "union"}
    elif conflict.kind == "protein":
        choices["both"] = "union"
    say(str(conflict), always=True)
    while True:
        answer = ask(f"Keep {' or '.join(choices)} (q: stop) >")
        if answer is None or answer.lower() == "q":
            raise InputError("stopped, so nothing was merged")
        for word, choice in choices.items():
            if answer and word.startswith(answer.lower()):
                return choice


@command("import-base")
def import_base(
    file: Annotated[str, typer.Argument(metavar="FILE", show_default=False)],
    name: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Its name here.")] = None,
    base: Annotated[
        str | None, typer.Option(metavar="BASE[@V]", help="Which base, if the file holds several.")
    ] = None,
    reference: Annotated[
        bool,
        typer.Option(
            "--reference", help="Import its reference over yours, as a full release would be."
        ),
    ] = False,
    message: Message = "",
) -> None:
    """Take in an exported base: text, or a database file.

    A database brings its log and tags, and later versions of a base continue it.

    \b
    Example:
      funclass import-base colleague.db --as theirs
    """
    with database(create=True) as db:
        tell_change(db.import_base(file, name, base=base, reference=reference, message=message))
