"""InterProScan's output: TSV, GFF3, JSON, JSON Lines or XML."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any
from xml.etree.ElementTree import Element

from ...records import PathLike
from ...results import Domain
from ..entries.identifiers import INTERPRO_ID
from ..files.gff_rows import gff_row, is_gff, starts_fasta
from ..files.json_records import expecting, is_json, json_records
from ..files.source import Source, open_source
from ..files.tables import cell_at, is_comment, table_rows
from ..files.xml_records import root_tag, xml_records

_Matches = Iterator[tuple[str, Sequence[Domain]]]
_FEWEST_COLUMNS = 11
_OF_DNA = "this is about DNA; give InterProScan's output for the proteins"
_XML_OF_DNA = ("nucleotide-sequence", "nucleotideNode")


def read_interproscan(path: PathLike) -> Iterator[tuple[str, tuple[Domain, ...]]]:
    """Each protein with its matches, which may be none. Scattered rows repeat a protein."""
    with open_source(path) as source:
        if is_json(source):
            matches = _from_json(source)
        elif root := root_tag(source):
            if root not in ("protein-matches", "results"):
                raise source.error("this XML is not InterProScan's output for proteins")
            matches = _from_xml(source)
        elif is_gff(source):
            matches = _from_gff(source)
        else:
            matches = _from_table(source)
        for protein, group in groupby(matches, key=itemgetter(0)):
            yield protein, tuple(dict.fromkeys(each for _, found in group for each in found))


def _domain(
    signature: str, name: str | None, entry: str, start: object, end: object, evalue: object
) -> Domain:
    """Only the InterPro id decides a class, so a place that cannot be read is just not known."""
    first, last = _number(start) or 0, _number(end) or 0
    place = (int(first), int(last)) if 1 <= first <= last < 2**31 else (0, 0)
    interpro = next(iter(INTERPRO_ID.findall(entry)), "")
    name = "" if name in (None, "-") else str(name)
    return Domain(*place, str(signature or interpro), name, _number(evalue), interpro)


def _number(value: object) -> float | None:
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _with_evalue(library: str, score: str) -> str:
    """These member databases write a score where the others write an E-value."""
    return "" if library.casefold() in ("hamap", "prositeprofiles") else score


def _from_table(source: Source) -> _Matches:
    for position, (line, cells) in enumerate(table_rows(source)):
        if is_comment(cells):
            continue
        if len(cells) < _FEWEST_COLUMNS:
            cause = f"InterProScan's TSV has 11 to 15 columns, but this row has {len(cells)}"
            raise source.error(cause, line)
        entry = cell_at(cells, 11)
        if not position and not any(cell.isdigit() for cell in cells):
            continue  # A header that the user added.
        if not cells[0] or not (entry in ("", "-", "NULL") or INTERPRO_ID.fullmatch(entry)):
            raise source.error(
                "expected a protein in column 1 and an InterPro id or '-' in 12", line
            )
        name, evalue = cells[5].strip("-") or cell_at(cells, 12), _with_evalue(cells[3], cells[8])
        yield cells[0].split()[0], [_domain(cells[4], name, entry, cells[6], cells[7], evalue)]


def _from_gff(source: Source) -> _Matches:
    in_features = True
    for line, text in source.lines():
        if starts_fasta(text) or text.startswith("##gff-version"):
            in_features = not starts_fasta(text)
        elif in_features and (row := gff_row(text, line, source)):
            if row.type == "CDS":
                raise source.error(_OF_DNA, line)
            value, score = row.attributes().get, text.split("\t")[5]
            named = value("Name", ""), value("signature_desc"), value("Dbxref", "")
            domain = _domain(*named, row.start, row.end, _with_evalue(row.source, score))
            yield row.seqid, [domain] if domain.signature and row.type != "polypeptide" else []


def _for_each_name(names: list[str], found: list[Domain], source: Source, line: int) -> _Matches:
    """Identical sequences share one result."""
    if not names:
        raise source.error("this result names no protein: it has no xref", line)
    return ((name, found) for name in names)


def _from_json(source: Source) -> _Matches:
    for line, protein in json_records(source):
        with expecting("InterProScan's result for a protein", source, line):
            if "openReadingFrames" in protein:
                raise source.error(_OF_DNA, line)
            found = [each for match in protein["matches"] for each in _of_json_match(match)]
            names = [each["id"].split()[0] for each in protein["xref"]]
        yield from _for_each_name(names, found, source, line)


def _of_json_match(match: Any) -> Iterator[Domain]:
    signature = match["signature"]
    entry = signature["entry"]["accession"] if signature.get("entry") else ""
    named = signature.get("accession"), signature.get("description") or signature.get("name"), entry
    for each in match.get("locations") or [{}]:
        evalue = each.get("evalue", match.get("evalue"))
        yield _domain(*named, each.get("start"), each.get("end"), evalue)


def _of_xml_match(match: Element) -> Iterator[Domain]:
    for signature in match.iterfind("signature"):
        entry = next((each.attrib["ac"] for each in signature.iterfind("entry")), "")
        named = signature.get("ac", ""), signature.get("desc") or signature.get("name"), entry
        for each in [place.attrib for place in match.iterfind("locations/*")] or [{}]:
            evalue = each.get("evalue", match.get("evalue"))
            yield _domain(*named, each.get("start"), each.get("end"), evalue)


def _from_xml(source: Source) -> _Matches:
    for line, protein in xml_records(source, {"protein", *_XML_OF_DNA}):
        if protein.tag in _XML_OF_DNA:
            raise source.error(_OF_DNA, line)
        with expecting("InterProScan's result for a protein", source, line):
            found = [
                each for match in protein.iterfind("matches/*") for each in _of_xml_match(match)
            ]
            names = [each.attrib["id"].split()[0] for each in protein.iterfind("xref")]
        yield from _for_each_name(names, found, source, line)
