"""Commands that show bases and their history."""

from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from ..results import ClassCount
from ..store.versions import VersionInfo
from ..training.labels import Label
from .app import Output, TableFormat, VersionName, checked_output, command, database
from .terminal import show, wants_table

if TYPE_CHECKING:
    from ..training.events import Event

_VERSION_COLUMNS = (
    *("base", "version", "instances", "active", "negatives"),
    *("origin", "message", "created", "tags", "author"),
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
def log(
    base: VersionName,
    protein: Annotated[
        str | None, typer.Option("--protein", metavar="P", help="The changes to this protein.")
    ] = None,
    label: Annotated[
        str | None,
        typer.Option("--class", metavar="C", help="The changes to this class, and to its labels."),
    ] = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """List a base's versions, or who changed a protein or a class and why, newest first.

    \b
    Examples:
      funclass log riley
      funclass log riley --protein P0A6P7
      funclass log riley --class "Protein folding"
    """
    with database() as db:
        if protein is None and label is None:
            _show_versions(db.log(base), format, output)
        else:
            _show_events(db.base(base).history(protein=protein, class_id=label), format, output)


def _show_versions(versions: list[VersionInfo], format: str | None, output: Path | None) -> None:
    if not wants_table(format, output):
        rows = map(attrgetter("base", "number", *_VERSION_COLUMNS[2:]), versions)
        show(_VERSION_COLUMNS, rows, format, checked_output(output))
        return
    brief = (
        (" ".join([str(v), *v.tags]), v.instances, v.active, v.origin, v.message, _stamp(v))
        for v in versions
    )
    show(("version", "instances", "active", "origin", "message", "made"), brief, format, None)


def _show_events(events: "list[Event]", format: str | None, output: Path | None) -> None:
    from ..training.events import Event

    if not wants_table(format, output):
        show(Event._fields, events, format, checked_output(output))
        return
    brief = (
        (
            *(f"{e.base}@{e.version}", _stamp(e), f"{e.protein} {e.change}".strip()),
            *(e.before, e.after, tuple(filter(None, [e.note, e.message])) or e.origin),
        )
        for e in events
    )
    show(("version", "made", "change", "before", "after", "why"), brief, format, None)


def _stamp(made: "VersionInfo | Event") -> str:
    return f"{made.created[:10]} {made.author}".strip()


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
