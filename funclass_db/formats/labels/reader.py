"""Proteins with their classes, from a table, a GAF, a GPAD, or eggNOG-mapper or KofamScan."""

import re
from collections.abc import Iterator
from itertools import chain

from ...records import PathLike
from ..entries.identifiers import ACCESSION
from ..files.json_records import is_json
from ..files.source import Source, open_source
from ..files.tables import opening_rows, table_rows
from ..files.xml_records import root_tag
from .eggnog import eggnog_rows
from .gaf import go_format, go_rows
from .kofam import is_kofam, kofam_rows
from .label_set import Label
from .layout import (
    Columns,
    find_header,
    is_eggnog_header,
    titled_layout,
    untitled_layout,
    without_titles,
)
from .table import table_labels

# Spaces part this accession from its class, so a comma in the file is no delimiter.
_SPACED_ROW = re.compile(
    rf"^(?:{ACCESSION.pattern}) ++(?![,;\n]|{ACCESSION.pattern})", re.MULTILINE
)


def read_labels(path: PathLike, *classes: str, protein: str | None = None) -> Iterator[Label]:
    """One row for each class of each protein. `classes` and `protein` choose columns."""
    with open_source(path) as source:
        labels = _labels(source, Columns(classes, protein))
        yield from source.at_least_one(labels, "the file holds no labels")


def _labels(source: Source, columns: Columns) -> Iterator[Label]:
    if source.head.startswith(">") or is_json(source) or root_tag(source):
        raise source.error("labels must be a table of proteins and classes, a GAF or a GPAD")
    if form := go_format(source):
        _refuse_protein_column(columns, source)
        return go_rows(source, form, columns.classes)
    if is_kofam(source):
        _refuse_protein_column(columns, source)
        return kofam_rows(source, columns.classes)
    spaced = 2 * len(_SPACED_ROW.findall(source.head)) > source.head.count("\n")
    rows = table_rows(source, "\t" if spaced else "")
    opening = opening_rows(rows)
    if all(len(cells) == 1 for _, cells in opening):  # Only spaces part a key from its class.
        opening = [(line, cells[0].split(None, 1)) for line, cells in opening]
        rows = ((line, cells[0].split(None, 1) + cells[1:]) for line, cells in rows)
    position = find_header(opening, columns, source)
    if position is None:
        body = without_titles(opening, source)
        return table_labels(chain(body, rows), untitled_layout(body, columns, source), source)
    header, body = opening[position], opening[position + 1 :]
    if is_eggnog_header(header[1]):
        _refuse_protein_column(columns, source)
        return eggnog_rows(header[1], columns.classes, chain(body, rows), source)
    return table_labels(chain(body, rows), titled_layout(header, body, columns, source), source)


def _refuse_protein_column(columns: Columns, source: Source) -> None:
    if columns.protein is not None:
        raise source.error("this format has its own column of proteins; drop --protein-column")
