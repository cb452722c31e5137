"""UniProt's tables, with the column titles of the present site or of the one before 2022."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from ...progress import log
from ...records import Entry
from ..files.source import Source
from ..files.tables import Row, before_data, columns_titled, is_comment, opening_rows, table_rows
from ..labels.typed_ids import NO_VALUE
from ..schemes.notation import complete_ec
from . import fields
from .identifiers import GO_ID, INTERPRO_ID

_ACCESSION_TITLES = ("entry", "accession", "primaryaccession", "uniprotaccession", "uniprotid")
_GO_BRANCHES = ("biologicalprocess", "molecularfunction", "cellularcomponent")
_TITLES = {
    "entry_name": ("entryname",),
    "name": ("proteinnames", "proteinname"),
    "organism": ("organism", "organismname"),
    "taxon_id": ("organismid", "taxonid"),
    "lineage": ("taxonomiclineage", "taxonomiclineageall", "lineage"),
    "function": ("functioncc", "ccfunction"),
    "keywords": ("keywords", "keyword"),
    "locations": ("subcellularlocationcc", "subcellularlocation", "ccsubcellularlocation"),
    "ec": ("ecnumber", "ec"),
    "interpro": ("interpro", "crossreferenceinterpro", "xrefinterpro"),
    "go": ("geneontologyids", "geneontologygo", "goid"),
    "sequence": ("sequence",),
    "loci": ("genenamesorderedlocus", "geneoln"),
    "genes": ("genenames", "genenamesprimary", "genenamessynonym", "genenamesorf"),
}
_RANK = re.compile(r" \((?:no rank|[a-z]+(?: group| subgroup)?)\)(?=,|$)")
_DOTTED_NUMBER = re.compile(r"[0-9]++(?:\.[-n0-9]++)++")
_ROOTS = ("cellular organisms", "Viruses", "Bacteria", "Archaea", "Eukaryota")
_OBSOLETE = re.compile(r"(?i)deleted\.?|(?:de)?merged(?: into .*)?")


def _lineage(cell: str) -> tuple[str, ...]:
    names = [name.strip() for name in _RANK.sub("", cell).split(",") if name.strip()]
    if names and names[-1] in _ROOTS and names[0] not in _ROOTS:
        names.reverse()
    return tuple(name for name in names if name != "cellular organisms")


def _ec_numbers(cell: str) -> tuple[str, ...]:
    numbers = [complete_ec(each) for each in _DOTTED_NUMBER.findall(cell)] if cell else []
    if not all(numbers):
        raise ValueError(f"'{cell:.60}' is not a list of EC numbers")
    return fields.distinct(numbers)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "taxon_id": lambda cell: fields.taxon_id(cell) if cell else None,
    "lineage": lru_cache(maxsize=4096)(_lineage),
    "function": lambda cell: fields.function_text(cell.split("FUNCTION: ")),
    "keywords": lambda cell: fields.distinct(map(str.strip, cell.split(";"))),
    "locations": lambda cell: fields.locations_in(cell.split("SUBCELLULAR LOCATION: ")),
    "ec": _ec_numbers,
    "interpro": lambda cell: fields.distinct(INTERPRO_ID.findall(cell)),
    "go": lambda cell: tuple([(term, "") for term in fields.distinct(GO_ID.findall(cell))]),
}


class _Layout:
    """Where a table's header puts each field."""

    def __init__(self, header: list[str]) -> None:
        self.header = header
        self.accession = columns_titled(header, _ACCESSION_TITLES)[:1]
        self.length = columns_titled(header, ["length"])
        self.columns: dict[str, list[int]] = {}
        for field, titles in _TITLES.items():
            if found := columns_titled(header, titles):
                self.columns[field] = found if field == "genes" else found[:1]
        branches = columns_titled(header, [f"geneontology{each}" for each in _GO_BRANCHES])
        if len(branches) == len(_GO_BRANCHES):  # Fewer would erase the other branches' terms.
            self.columns.setdefault("go", branches)
        self.missing = fields.ANNOTATION.difference(self.columns)

    def entry(self, cells: list[str], path: str, line: int) -> Entry:
        values: dict[str, Any] = {}
        for field, at in self.columns.items():
            cell = cells[at[0]] if len(at) == 1 else " ".join([cells[each] for each in at])
            if cell in NO_VALUE:
                cell = ""
            elif "\n" in cell:
                cell = " ".join(cell.split())
            values[field] = _PARSERS.get(field, str)(cell)
        values["loci"], values["genes"] = fields.loci_and_genes(
            values.get("loci", ""), values.get("genes", "")
        )
        if sequence := values.get("sequence"):
            stated = cells[self.length[0]] if self.length else ""
            length = int(stated) if stated.isdecimal() else None
            values["sequence"] = fields.checked_sequence(
                sequence.replace(" ", "").removesuffix("*"), path, line, length
            )
        missing = self.missing
        if "ec" in missing and (numbers := fields.ec_numbers(values.get("name", ""))):
            values["ec"], missing = numbers, missing - {"ec"}
        return Entry(cells[self.accession[0]], **values, missing=missing)


def find_header(opening: Sequence[Row]) -> int | None:
    """The position of the row that titles an accession and at least one field of an entry."""
    for position, cells in before_data(opening):
        layout = _Layout(cells)
        if layout.accession and layout.columns:
            return position
    return None


def table_entries(source: Source) -> Iterator[Entry]:
    rows = table_rows(source)
    opening = opening_rows(rows)
    position = find_header(opening)
    if position is None:
        raise source.error(
            "this is not a UniProt flat file, XML, JSON or FASTA, nor a table with an 'Entry'"
            " column and some of UniProt's other columns"
        )
    layout = _Layout(opening[position][1])
    width, last_line, last_width = len(layout.header), 0, len(layout.header)
    skipped = []
    for line, cells in chain(opening[position + 1 :], rows):
        if cells == layout.header or is_comment(cells):
            continue
        if any(cells[width:]):
            raise source.error(f"the row has {len(cells)} cells, but the header has {width}", line)
        last_line, last_width = line, len(cells)
        cells += [""] * (width - len(cells))
        name = cells[layout.columns["name"][0]] if "name" in layout.columns else ""
        if len(cells[layout.accession[0]].split()) != 1 or _OBSOLETE.fullmatch(name):
            skipped.append(line)
            continue
        try:
            yield layout.entry(cells, source.name, line)
        except ValueError as error:
            raise source.error(str(error), line) from None
    if source.ends_mid_line and last_width < width and last_line not in skipped[-1:]:
        raise source.error("the file is cut off in the middle of this row", last_line)
    if source.ends_mid_line and layout.columns.get("sequence") == [width - 1] and not layout.length:
        log.warning("%s has no final line break: its last sequence may be cut off", source.name)
    if skipped:
        message = "%s: skipped %d rows that hold no current entry, the first on line %d"
        log.warning(message, source.name, len(skipped), skipped[0])
