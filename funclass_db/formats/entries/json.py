"""The JSON of UniProt's REST service."""

from collections.abc import Iterator
from typing import Any

from ...progress import log
from ...records import Entry
from ..files.json_records import expecting, json_records
from ..files.source import Source
from . import fields

_Object = dict[str, Any]

# The service leaves out what is empty and what was not asked for alike. Only a whole entry
# has an `entryAudit`, a `sequence` and `references`; in any other, what is absent is unknown.
_WHOLE_ENTRY = {"entryAudit", "sequence", "references"}


def json_entries(source: Source) -> Iterator[Entry]:
    inactive = 0
    for line, record in json_records(source):
        with expecting("an entry from rest.uniprot.org", source, line):
            record = record.get("to", record)  # ID mapping wraps each entry.
            if record.get("entryType") == "Inactive":
                inactive += 1
                continue
            entry = _entry(record, source.name, line)
        yield entry
    if inactive:
        log.warning("%s: skipped %d deleted or merged entries", source.name, inactive)


def _values(holder: _Object, *keys: str) -> list[str]:
    return [each["value"].strip() for each in _objects(holder, *keys)]


def _objects(holder: _Object, *keys: str) -> list[_Object]:
    """What the keys hold, be it one object or a list of them."""
    found = []
    for key in keys:
        held = holder.get(key, [])
        found += held if isinstance(held, list) else [held]
    return found


def _names(protein: _Object) -> list[str]:
    names = []
    for group in _objects(protein, "recommendedName", "submissionNames", "alternativeNames"):
        names += _values(group, "fullName", "shortNames")
        names += [fields.NAME_PREFIXES["EC"] + number for number in _values(group, "ecNumbers")]
    for kind, key in (
        ("Allergen", "allergenName"),
        ("Biotech", "biotechName"),
        ("CD_antigen", "cdAntigenNames"),
    ):
        names += [fields.NAME_PREFIXES[kind] + name for name in _values(protein, key)]
    return names + _values(protein, "innNames")


def _go_code(link: _Object) -> str:
    properties = {each["key"]: each["value"] for each in _objects(link, "properties")}
    return str(properties.get("GoEvidenceType", "")).partition(":")[0]


def _entry(record: _Object, path: str, line: int) -> Entry:
    def comments(kind: str, key: str) -> list[_Object]:
        chosen = [each for each in _objects(record, "comments") if each["commentType"] == kind]
        return [part for each in chosen for part in _objects(each, key)]

    def links(database: str) -> list[_Object]:
        return [
            e for e in _objects(record, "uniProtKBCrossReferences") if e["database"] == database
        ]

    def gene_names(*keys: str) -> str:
        return " ".join(name for gene in _objects(record, "genes") for name in _values(gene, *keys))

    protein, organism = record.get("proteinDescription", {}), record.get("organism", {})
    name = fields.protein_name(
        _names(protein),
        [_names(chain) for chain in _objects(protein, "contains")],
        [_names(domain) for domain in _objects(protein, "includes")],
        protein.get("flag", ""),
    )
    loci, genes = fields.loci_and_genes(
        gene_names("orderedLocusNames"), gene_names("geneName", "synonyms", "orfNames")
    )
    organism_names = [organism[key] for key in ("scientificName", "commonName") if key in organism]
    values: _Object = {
        "entry_name": record.get("uniProtkbId", "").strip(),
        "name": name,
        "organism": fields.with_synonyms(organism_names + organism.get("synonyms", [])),
        "taxon_id": fields.taxon_id(str(organism["taxonId"])) if "taxonId" in organism else None,
        "lineage": tuple(map(str.strip, organism.get("lineage", ()))),
        "function": fields.function_text(each["value"] for each in comments("FUNCTION", "texts")),
        "keywords": fields.distinct(each["name"].strip() for each in _objects(record, "keywords")),
        "locations": fields.distinct(
            fields.location_path(place)
            for each in comments("SUBCELLULAR LOCATION", "subcellularLocations")
            for place in _values(each, "location")
        ),
        "ec": fields.ec_numbers(name),
        "interpro": fields.distinct(link["id"].strip() for link in links("InterPro")),
        "go": tuple(sorted({(link["id"].strip(), _go_code(link)) for link in links("GO")})),
        "sequence": fields.checked_sequence(
            record.get("sequence", {}).get("value", ""), path, line
        ),
        "secondary_accessions": fields.distinct(
            map(str.strip, record.get("secondaryAccessions", ()))
        ),
        "loci": loci,
        "genes": genes,
    }
    whole = record.keys() >= _WHOLE_ENTRY
    missing = frozenset(key for key, value in values.items() if not (value or whole))
    return Entry(record["primaryAccession"].split()[0], **values, missing=missing)
