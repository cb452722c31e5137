"""Commands on the cached entries."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..support.files import text_file
from .app import Output, Sensitive, TableFormat, Threads, checked_output, command, database
from .terminal import clear_progress, counted, say, show

if TYPE_CHECKING:
    from ..reference.importing import ImportReport


@command("import")
def import_(
    files: Annotated[list[str], typer.Argument(metavar="FILE", show_default=False)],
    full: Annotated[
        bool,
        typer.Option(
            "--full",
            help="This is a whole Swiss-Prot release: retire the reviewed entries it lacks.",
        ),
    ] = False,
    release: Annotated[str, typer.Option(metavar="TEXT", help="The release, for the record.")] = "",
) -> None:
    """Cache entries, interpro2go, interpro.xml, GO or ENZYME files.

    Entries come in any UniProt format or as FASTA, compressed or not.

    \b
    Examples:
      funclass import uniprot_sprot.dat.gz --full --release 2026_04
      funclass import ecoli.tsv interpro2go go-basic.obo
    """
    with database(create=True) as db:
        _tell(db.import_entries(*files, full=full, release=release))


@command()
def fetch(
    what: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="swissprot | go | ec | interpro2go | pfam | ACCESSION", show_default=False
        ),
    ] = None,
    query: Annotated[str | None, typer.Option(metavar="TEXT", help="A UniProt query.")] = None,
) -> None:
    """Download into the cache, recording the release.

    `pfam` is Pfam's profiles with their InterPro mapping.

    \b
    Examples:
      funclass fetch swissprot ec
      funclass fetch P0A6P7 P07269
      funclass fetch --query "reviewed:true AND organism_id:83333"
    """
    with database(create=True) as db:
        for report in db.fetch(*what or (), query=query):
            _tell(report)


def _tell(report: "ImportReport") -> None:
    for scheme in report.schemes:
        say(f"Cached the scheme: {scheme}")
    if report.mappings:
        say(f"interpro2go: {counted(report.mappings, 'mapping')}")
    kinds = {kind: getattr(report, kind) for kind in ("added", "changed", "unchanged", "retired")}
    if any(kinds.values()):
        done = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
        say(f"Entries: {done}. Snapshot {report.snapshot} holds {report.entries:,}.")


@command()
def snapshots(format: TableFormat = None, output: Output = None) -> None:
    """List the states of the reference, one for each import that changed it.

    \b
    Example:
      funclass snapshots
    """
    columns = "snapshot", "entries", "residues", "source", "release", "created", "pruned"
    with database() as db:
        show(
            columns,
            (each[: len(columns)] for each in db.snapshots()),
            format,
            checked_output(output),
        )


@command()
def search(
    fasta: Annotated[str, typer.Argument(metavar="FASTA", show_default=False)],
    base: Annotated[
        str | None,
        typer.Option(metavar="BASE[@V]", help="Search this base's proteins, not the reference."),
    ] = None,
    output: Output = None,
    sensitive: Sensitive = False,
    threads: Threads = None,
) -> None:
    """Run the built-in search alone, as 12-column BLAST tabular.

    \b
    Examples:
      funclass search proteome.faa -o hits.tsv
      funclass search proteome.faa --base toxins
    """
    from ..formats.output.blast import tabular_lines

    path: Path | None = checked_output(output, fasta)
    with database() as db:
        searched = db if base is None else db.base(base)
        lines = tabular_lines(searched.search(fasta, sensitive=sensitive, threads=threads))
        if path:
            with text_file(path) as out:
                out.writelines(lines)
        else:
            for text in lines:
                clear_progress()
                sys.stdout.write(text)
