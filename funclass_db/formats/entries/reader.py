"""Entries from any of UniProt's formats, told apart by content."""

from collections.abc import Iterator
from itertools import chain
from typing import Literal

from ...records import Entry, PathLike
from ..domains.interpro2go import is_interpro2go
from ..files.json_records import is_json
from ..files.source import Source, open_source
from ..files.tables import opening_rows, table_rows
from ..files.xml_records import root_tag
from ..schemes.reader import is_scheme_text
from ..schemes.tables import is_scheme_table
from ..sequences.fasta import is_fasta
from .fasta import fasta_entries
from .flat import flat_chunks, is_flat, parse_chunk
from .json import json_entries
from .table import find_header, table_entries
from .xml import xml_entries


def read_entries(path: PathLike) -> Iterator[Entry]:
    """The entries of a UniProt flat file, XML, JSON or table, or of any FASTA file."""
    with open_source(path) as source:
        yield from source.at_least_one(_entries(source), "the file holds no entries")


def _entries(source: Source) -> Iterator[Entry]:
    if is_flat(source):
        return chain.from_iterable(map(parse_chunk, flat_chunks(source)))
    if is_fasta(source):
        return fasta_entries(source)
    if is_json(source):
        return json_entries(source)
    if (root := root_tag(source)) in ("uniprot", "entry"):
        return xml_entries(source)
    if root.lower() == "html":
        raise source.error("this is a web page; download the data itself")
    return table_entries(source)


def recognise(path: PathLike) -> Literal["entries", "interpro2go", "scheme"]:
    """Which reader a file is for. What fits none is left to `read_entries` to refuse.

    This reads from the input, so pass a pipe through `source.rereadable` first.
    """
    with open_source(path) as source:
        if is_flat(source) or is_fasta(source) or is_json(source) or root_tag(source):
            return "entries"
        if is_interpro2go(source):
            return "interpro2go"
        if is_scheme_text(source):
            return "scheme"
        opening = opening_rows(table_rows(source))
        return "scheme" if find_header(opening) is None and is_scheme_table(opening) else "entries"
