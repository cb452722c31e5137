"""A sample sheet: a table with a row for each sample."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...records import PathLike
from ..entries.flat import is_flat
from ..files.source import Source, open_source
from ..files.tables import Row, cell_at, columns_titled, opening_rows, table_rows
from ..files.workbook import DateCell
from ..genes.reader import DNA_KINDS
from ..genomes.reader import is_genome
from ..labels.typed_ids import NO_VALUE
from ..sequences.fasta import is_fasta
from ..sequences.fastq import is_fastq

NAME_TITLES = "sample", "samplename", "sampleid", "samples"
_TITLES = {
    "name": (*NAME_TITLES, "name", "id", "genome", "bin", "binid", "mag"),
    "file": (
        *("file", "filename", "filepath", "path", "files", "fasta", "fastafile"),
        *("faa", "fna", "genbank", "gbk", "gff", "gff3", "assembly", "proteins", "sequences"),
    ),
    "group": ("group", "condition", "treatment"),
    "taxon": ("taxon", "taxonomy", "lineage"),
    "dna": ("dna",),
    "genetic_code": ("geneticcode", "translationtable", "transltable"),
    "hits": ("hits",),
    "interpro": ("interpro", "interproscan"),
    "contigs": ("contigs",),
    "abundance": ("abundance", "abundances"),
}
_FILES = "file", "hits", "interpro", "contigs", "abundance"


class SheetRow(NamedTuple):
    line: int
    name: str = ""
    file: Path | None = None
    group: str = ""
    taxon: str = ""
    dna: str | None = None
    genetic_code: int | None = None
    hits: Path | None = None
    interpro: Path | None = None
    contigs: Path | None = None
    abundance: Path | None = None


def read_sheet(path: PathLike) -> list[SheetRow] | None:
    """None if the file is no sample sheet. Nor is a pipe one, since it can be read only once."""
    if path == "-" or not Path(path).is_file():
        return None
    with open_source(path) as source:
        if is_fasta(source) or is_fastq(source) or is_genome(source) or is_flat(source):
            return None
        rows, folder = table_rows(source), Path(path).parent
        opening = opening_rows(rows)
        if not (layout := _by_header(opening) or _by_content(opening, folder)):
            return None
        start, columns = layout
        header = opening[start - 1][1] if start else None
        found = [
            _row(line, cells, columns, folder, source)
            for line, cells in chain(opening[start:], rows)
            if cells != header
            and not cells[0].startswith("#")
            and any(cell_at(cells, at) for at in columns.values())
        ]
        if not found:
            raise source.error("this sample sheet lists no sample")
    # Groups that differ only in case or spacing are one, as classes are.
    groups: dict[str, str] = {}
    return [
        row._replace(group=groups.setdefault(" ".join(row.group.casefold().split()), row.group))
        for row in found
    ]


def _by_header(opening: Sequence[Row]) -> tuple[int, dict[str, int]] | None:
    """Where the samples start, and the column of each field. A title may stand above the header."""
    headers = []
    for position, (_, cells) in enumerate(opening):
        titled = {field: columns_titled(cells, titles) for field, titles in _TITLES.items()}
        columns = {field: found[0] for field, found in titled.items() if found}
        if "file" not in columns and "contigs" in columns:
            columns["file"] = columns.pop("contigs")
        is_named = columns_titled(cells, NAME_TITLES) or ("name" in columns and len(columns) > 1)
        if "file" in columns or is_named:
            # R leaves out the title of its column of row names.
            below = [len(row) for _, row in opening[position + 1 :]]
            shift = int(bool(below) and all(cells) and set(below) == {len(cells) + 1})
            headers.append((position + 1, {field: at + shift for field, at in columns.items()}))
    return max(headers, key=lambda each: len(each[1]), default=None)


def _by_content(opening: Sequence[Row], folder: Path) -> tuple[int, dict[str, int]] | None:
    """Without a header: files, each perhaps after its name and before its group."""
    first = next((cells for _, cells in opening if not cells[0].startswith("#")), [])
    for at, cell in enumerate(first[:2]):
        if cell and _located(cell, folder):
            return 0, {"name": 0, "file": 1, "group": 2} if at else {"file": 0, "group": 1}
    return None


def _located(cell: str, folder: Path) -> Path | None:
    """A relative path starts at the sheet, or else at the current folder."""
    try:
        given = Path(cell).expanduser()
        return next((each for each in (folder / given, given) if each.is_file()), None)
    except (OSError, RuntimeError):  # too long for a name, or in the home of no user
        return None


def _row(
    line: int, cells: list[str], columns: dict[str, int], folder: Path, source: Source
) -> SheetRow:
    def error(cause: str) -> InputError:
        return source.error(cause, line)

    fields = {}
    for field, at in columns.items():
        cell = cell_at(cells, at)
        if isinstance(cell, DateCell):
            raise error(f"the spreadsheet made a date of this {field} ({cell}); format it as text")
        if cell and (field in ("name", "group") or cell not in NO_VALUE):
            fields[field] = str(cell)
    files = {field: _located(fields[field], folder) for field in _FILES if field in fields}
    if missing := next((field for field, found in files.items() if not found), None):
        cause = f"there is no file '{fields[missing]:.200}', from the sheet's folder or this one"
        raise error(cause if missing == "file" else f"{cause}, for the column '{missing}'")
    if "file" in columns and not files.keys() & {"file", "hits", "interpro"}:
        raise error("this sample has no file")
    if "file" not in columns and "name" not in fields:
        raise error("this sample has no name")
    code = re.fullmatch(r"([0-9]{1,2})(?:[.,]0+)?", fields.get("genetic_code", "0"))
    if not code:
        raise error(f"'{fields['genetic_code']:.40}' is not the number of a genetic code")
    if (dna := fields.get("dna", "").lower() or None) not in (None, *DNA_KINDS):
        raise error(f"'{dna:.40}' is no kind of DNA: choose {', '.join(DNA_KINDS)}")
    return SheetRow(
        line,
        fields.get("name", ""),
        group=fields.get("group", ""),
        taxon=fields.get("taxon", ""),
        dna=dna,
        genetic_code=int(code[1]) or None,
        **files,
    )
