"""Commands that make a base's next version."""

from typing import Annotated, Literal

import typer

from ..base import Base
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
from .terminal import counted, say, show

_LISTED = 10

ClassName = Annotated[str, typer.Argument(metavar="CLASS", show_default=False)]


def tell_change(base: Base) -> None:
    """What a command did to a base. Every lost label is named, even under --quiet."""
    summary, info = base.summary, base.info
    assert summary
    for note in summary.notes:
        say(note)
    if summary.replaced:
        say(
            "Replaced "
            + ", ".join(f"{old} by {new}" for old, new in sorted(summary.replaced.items()))
        )
    for accession, label in summary.lost_labels:
        say(f"{accession} lost the label '{label}'", style="yellow", always=True)
    if summary.left_out:
        say(
            f"Warning: left out {counted(len(summary.left_out), 'row')}",
            style="yellow",
            always=True,
        )
        for line, key, label, cause in summary.left_out[:_LISTED]:
            say(f"  {f'line {line}: ' if line else ''}{key} '{label}': {cause}")
        if summary.is_new and summary.left_out[_LISTED:]:
            say(f"  `funclass instances {base} --left-out` lists them all")
    held = counted(info.instances, "instance")
    held += f", {counted(info.negatives, 'negative')} among them" if info.negatives else ""
    done = ", ".join(f"{count:,} {kind}" for kind, count in sorted(summary.counts.items()))
    if summary.is_new:
        say(f"{base}: {done + '. It' if done else 'it'} holds {held}.", style="green")
    else:
        say(f"Nothing changed: {base} holds {held}.")


@command()
def train(
    base: BaseName,
    labels: Annotated[
        str | None,
        typer.Argument(metavar="LABELS", help="A table of proteins and classes, a GAF or a GPAD."),
    ] = None,
    source: Annotated[
        Literal["ec", "go", "location"] | None,
        typer.Option("--from", help="Take the labels from the cached entries' own annotation."),
    ] = None,
    scheme: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="The classes and their names; `go` or `ec` for the fetched ones."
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
    column: Annotated[
        str | None,
        typer.Option(
            metavar="TITLE", help="The column that holds the classes, such as COG_category."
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
      funclass train toxins --background ecoli.faa
    """
    with database(create=sequences is not None or fetch) as db:
        trained = db.train(
            base,
            labels,
            source=source,
            scheme=scheme,
            sequences=sequences,
            background=background,
            add=add,
            replace=replace,
            strict=strict,
            column=column,
            evidence=evidence,
            keep_indirect=keep_indirect,
            words=words,
            fetch=fetch,
            message=message,
        )
        tell_change(trained)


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
