"""InterProScan's output: TSV, GFF3, JSON, JSON Lines or XML."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from ...records import PathLike
from ..entries.identifiers import INTERPRO_ID
from ..files.gff_rows import gff_row, is_gff, starts_fasta
from ..files.json_records import expecting, is_json, json_records
from ..files.source import Source, open_source
from ..files.tables import cell_at, is_comment, table_rows
from ..files.xml_records import root_tag, xml_records

_Matches = Iterator[tuple[str, Iterable[str]]]
_FEWEST_COLUMNS = 11
_OF_DNA = "this is about DNA; give InterProScan's output for the proteins"
_XML_OF_DNA = ("nucleotide-sequence", "nucleotideNode")


def read_interproscan(path: PathLike) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each protein with its InterPro ids, which may be none. Scattered rows repeat a protein."""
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
            yield protein, tuple(sorted({each for _, ids in group for each in ids}))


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
        yield cells[0].split()[0], INTERPRO_ID.findall(entry)


def _from_gff(source: Source) -> _Matches:
    in_features = True
    for line, text in source.lines():
        if starts_fasta(text) or text.startswith("##gff-version"):
            in_features = not starts_fasta(text)
        elif in_features and (row := gff_row(text, line, source)):
            if row.type == "CDS":
                raise source.error(_OF_DNA, line)
            yield row.seqid, INTERPRO_ID.findall(row.attributes().get("Dbxref", ""))


def _for_each_name(names: list[str], ids: list[str], source: Source, line: int) -> _Matches:
    """Identical sequences share one result."""
    if not names:
        raise source.error("this result names no protein: it has no xref", line)
    return ((name, ids) for name in names)


def _from_json(source: Source) -> _Matches:
    for line, protein in json_records(source):
        with expecting("InterProScan's result for a protein", source, line):
            if "openReadingFrames" in protein:
                raise source.error(_OF_DNA, line)
            entries = [match["signature"].get("entry") for match in protein["matches"]]
            ids = INTERPRO_ID.findall(" ".join(each["accession"] for each in entries if each))
            names = [each["id"].split()[0] for each in protein["xref"]]
        yield from _for_each_name(names, ids, source, line)


def _from_xml(source: Source) -> _Matches:
    for line, protein in xml_records(source, {"protein", *_XML_OF_DNA}):
        if protein.tag in _XML_OF_DNA:
            raise source.error(_OF_DNA, line)
        with expecting("InterProScan's result for a protein", source, line):
            entries = protein.iterfind(".//signature/entry")
            ids = INTERPRO_ID.findall(" ".join(each.attrib["ac"] for each in entries))
            names = [each.attrib["id"].split()[0] for each in protein.iterfind("xref")]
        yield from _for_each_name(names, ids, source, line)
