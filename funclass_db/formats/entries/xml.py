"""UniProt XML."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...records import Entry
from ..files.json_records import expecting
from ..files.source import Source
from ..files.xml_records import xml_records
from ..labels.go_evidence import evidence_code
from . import fields

_NAME_KINDS = {
    **dict.fromkeys(["fullName", "shortName", "innName"], ""),
    "ecNumber": fields.NAME_PREFIXES["EC"],
    "allergenName": fields.NAME_PREFIXES["Allergen"],
    "biotechName": fields.NAME_PREFIXES["Biotech"],
    "cdAntigenName": fields.NAME_PREFIXES["CD_antigen"],
}
_FRAGMENTS = {"single": "Fragment", "multiple": "Fragments"}


def xml_entries(source: Source) -> Iterator[Entry]:
    for line, element in xml_records(source, {"entry"}):
        with expecting("a UniProt entry", source, line):
            entry = _entry(element, source.name, line)
        yield entry


def _texts(element: Element, path: str) -> list[str]:
    return [" ".join(each.text.split()) for each in element.iterfind(path) if each.text]


def _links(entry: Element, kind: str) -> list[Element]:
    return [link for link in entry.findall("dbReference") if link.get("type") == kind]


def _names(protein: Element) -> list[str]:
    return [
        _NAME_KINDS[each.tag] + " ".join(each.text.split())
        for group in protein
        if group.tag not in ("component", "domain")
        for each in group.iter()
        if each.tag in _NAME_KINDS and each.text
    ]


def _go_code(link: Element) -> str:
    evidence = link.find("property[@type='evidence']")
    return "" if evidence is None else evidence_code(evidence.get("value", ""))


def _entry(entry: Element, path: str, line: int) -> Entry:
    accessions = _texts(entry, "accession")
    sequence = next(entry.iterfind("sequence"), Element("sequence"))
    protein = next(entry.iterfind("protein"), Element("protein"))
    name = fields.protein_name(
        _names(protein),
        [_names(chain) for chain in protein.iterfind("component")],
        [_names(domain) for domain in protein.iterfind("domain")],
        _FRAGMENTS.get(sequence.get("fragment", ""), ""),
    )
    taxon = entry.find("organism/dbReference[@type='NCBI Taxonomy']")
    loci, genes = fields.loci_and_genes(
        " ".join(_texts(entry, "gene/name[@type='ordered locus']")),
        " ".join(_texts(entry, "gene/name")),
    )
    length = sequence.get("length")
    return Entry(
        accession=accessions[0],
        entry_name=entry.findtext("name", "").strip(),
        name=name,
        organism=fields.with_synonyms(_texts(entry, "organism/name")),
        taxon_id=None if taxon is None else fields.taxon_id(taxon.attrib["id"]),
        lineage=tuple(_texts(entry, "organism/lineage/taxon")),
        function=fields.function_text(_texts(entry, "comment[@type='function']/text")),
        keywords=fields.distinct(_texts(entry, "keyword")),
        locations=fields.distinct(
            fields.location_path(", ".join(_texts(place, "location")))
            for place in entry.iterfind("comment/subcellularLocation")
        ),
        ec=fields.distinct(
            [*fields.ec_numbers(name), *(e.attrib["id"] for e in _links(entry, "EC"))]
        ),
        interpro=fields.distinct(link.attrib["id"] for link in _links(entry, "InterPro")),
        go=tuple(sorted({(link.attrib["id"], _go_code(link)) for link in _links(entry, "GO")})),
        sequence=fields.checked_sequence(
            "".join((sequence.text or "").split()), path, line, int(length) if length else None
        ),
        secondary_accessions=fields.distinct(accessions[1:]),
        loci=loci,
        genes=genes,
    )
