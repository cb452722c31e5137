"""Commands that edit a base's classes and their cut-offs."""

from typing import Annotated

import typer

from ..errors import InputError
from .app import (
    BaseName,
    Message,
    MinCoverage,
    MinIdentity,
    VersionName,
    app,
    command,
    database,
    group,
)
from .changes import tell_change
from .terminal import show

ClassName = Annotated[str, typer.Argument(metavar="CLASS", show_default=False)]


@command()
def cutoffs(
    base: VersionName,
    label: Annotated[
        str | None,
        typer.Option("--class", metavar="CLASS", help="For this class and all below it alone."),
    ] = None,
    min_identity: MinIdentity = None,
    min_coverage: MinCoverage = None,
    clear: Annotated[bool, typer.Option("--clear", help="Remove the cut-offs.")] = False,
    message: Message = "",
) -> None:
    """List a base's cut-offs, or set them as a new version.

    \b
    Examples:
      funclass cutoffs amr --min-identity 0.9 --min-coverage 0.6
      funclass cutoffs amr --class blaTEM --min-identity 0.98
      funclass cutoffs amr
    """
    is_set = min_identity is not None or min_coverage is not None
    if is_set == clear and (clear or label is not None or message):
        raise InputError("give either --min-identity and --min-coverage, or --clear")
    with database() as db:
        if is_set or clear:
            limits = {"min_identity": min_identity, "min_coverage": min_coverage}
            tell_change(db.set_cutoffs(base, label, message=message, **limits))
        else:
            rows = ((key, *each) for key, each in db.base(base).cutoffs.items())
            show(("class", "min_identity", "min_coverage"), rows, None, None)


classes = group(
    """Rename, move and merge a base's classes.

    \b
    Example:
      funclass classes rename riley Chaperones "Protein folding"
    """
)
app.add_typer(classes, name="classes")


@command("rename", classes)
def rename_class(
    base: BaseName,
    label: ClassName,
    name: Annotated[str, typer.Argument(metavar="NAME", show_default=False)],
    message: Message = "",
) -> None:
    """Give a class another name.

    \b
    Example:
      funclass classes rename riley Chaperones "Protein folding"
    """
    with database() as db:
        tell_change(db.rename_class(base, label, name, message=message))


@command("move", classes)
def move_class(
    base: BaseName,
    label: ClassName,
    parent: Annotated[
        str | None, typer.Argument(metavar="PARENT", help="Without it, the top level.")
    ] = None,
    message: Message = "",
) -> None:
    """Put a class, with all below it, under another.

    \b
    Example:
      funclass classes move riley Chaperones "Protein modification"
    """
    with database() as db:
        tell_change(db.move_class(base, label, parent, message=message))


@command("merge", classes)
def merge_classes(
    base: BaseName,
    label: ClassName,
    into: Annotated[str, typer.Argument(metavar="INTO", show_default=False)],
    message: Message = "",
) -> None:
    """Hand a class's instances and subclasses to another.

    \b
    Example:
      funclass classes merge riley "Sugars & acids" "Sugars and acids"
    """
    with database() as db:
        tell_change(db.merge_classes(base, label, into, message=message))
