"""Commands that show bases and their history."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..results import ClassCount
from ..store.versions import VersionInfo
from ..training.labels import Label
from .app import Output, TableFormat, VersionName, checked_output, command, database
from .terminal import show, wants_table

_VERSION_COLUMNS = (
    *("base", "version", "instances", "active", "negatives"),
    *("origin", "message", "created", "tags"),
)


@command()
def bases(format: TableFormat = None, output: Output = None) -> None:
    """List the bases, each at its newest version.

    \b
    Example:
      funclass bases --format json
    """
    with database() as db:
        _show_versions(db.bases(), format, output)


@command()
def log(base: VersionName, format: TableFormat = None, output: Output = None) -> None:
    """List a base's versions, newest first.

    \b
    Example:
      funclass log riley
    """
    with database() as db:
        _show_versions(db.log(base), format, output)


def _show_versions(versions: list[VersionInfo], format: str | None, output: Path | None) -> None:
    if not wants_table(format, output):
        rows = (each[: len(_VERSION_COLUMNS)] for each in versions)
        show(_VERSION_COLUMNS, rows, format, checked_output(output))
        return
    brief = (
        (" ".join([str(v), *v.tags]), v.instances, v.active, v.origin, v.message, v.created[:10])
        for v in versions
    )
    show(("version", "instances", "active", "origin", "message", "date"), brief, format, None)


@command()
def tree(base: VersionName, format: TableFormat = None, output: Output = None) -> None:
    """Show a version's class tree, with the instances in each class.

    \b
    Example:
      funclass tree riley@published
    """
    with database() as db:
        counts = db.base(base).class_counts()
    if wants_table(format, output):
        rows = [
            ("  " * (each.depth - 1) + class_title(each), each.total, each.direct)
            for each in counts
        ]
        show(("class", "total", "direct"), rows, format, None)
    else:
        show(("class", *ClassCount._fields[1:]), counts, format, checked_output(output))


def class_title(count: ClassCount) -> str:
    """A path by its last level; an id with its name."""
    is_path = count.name and count.class_id.endswith(count.name)
    return count.name if is_path else f"{count.class_id} {count.name}".strip()


@command()
def instances(
    base: VersionName,
    left_out: Annotated[
        bool,
        typer.Option(
            "--left-out", help="List the rows that this version's training could not use."
        ),
    ] = False,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """List a version's instances, one class a row, with its region and note.

    \b
    Examples:
      funclass instances riley@2 -o labels.tsv
      funclass instances riley --left-out
    """
    path = checked_output(output)
    with database() as db:
        version = db.base(base)
        if left_out:
            show(("line", "key", "label", "cause"), version.left_out(), format, path)
            return
        show(("accession", "class", *Label._fields[2:]), version.labels(), format, path)


@command()
def diff(
    a: Annotated[str, typer.Argument(metavar="A", show_default=False)],
    b: Annotated[str, typer.Argument(metavar="B", show_default=False)],
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Show how two versions, or the calls of two runs, differ.

    \b
    Examples:
      funclass diff riley@1 riley
      funclass diff 3 4
    """
    if a.isdecimal() != b.isdecimal():
        raise InputError("compare two versions, or two run numbers")
    with database() as db:
        if a.isdecimal():
            subject, rows = "query", db.run(int(a)).diff(db.run(int(b)))
        else:
            subject, rows = "accession", db.base(a).diff(db.base(b))
        show((subject, "change", "before", "after"), rows, format, checked_output(output))
