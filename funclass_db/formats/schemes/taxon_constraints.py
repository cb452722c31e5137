"""GO's taxon constraints, which go.obo and go-plus hold and go-basic.obo lacks."""

import re

from ...scheme import TaxonConstraint

_CONSTRAINT = re.compile(
    r"\n(?:relationship|property_value): *(?P<relation>(?:never_|only_)?in_taxon|RO:000216[012]) +"
    r"NCBITaxon:(?P<id>[0-9]+)[^!\n]*(?:! *(?P<name>[^<\n]*))?"
)
_TAXA = {
    "2": "Bacteria",
    "2157": "Archaea",
    "2759": "Eukaryota",
    "10239": "Viruses",
    "4751": "Fungi",
    "4890": "Ascomycota",
    "4895": "Schizosaccharomyces",
    "4930": "Saccharomyces",
    "33090": "Viridiplantae",
    "3193": "Embryophyta",
    "33208": "Metazoa",
    "6231": "Nematoda",
    "6237": "Caenorhabditis",
    "6656": "Arthropoda",
    "50557": "Insecta",
    "7711": "Chordata",
    "7742": "Vertebrata",
    "8782": "Aves",
    "40674": "Mammalia",
}
"""Entries give their lineage in names, and a constraint often gives only NCBI's id."""


def constraints_in(stanza: str) -> tuple[TaxonConstraint, ...]:
    """A taxon with no known name keeps its id, and so rules nothing out."""
    if "NCBITaxon:" not in stanza:
        return ()
    found = {
        TaxonConstraint(
            "never_in" if each["relation"] in ("never_in_taxon", "RO:0002161") else "only_in",
            _TAXA.get(each["id"]) or (each["name"] or "").strip() or f"NCBITaxon:{each['id']}",
        )
        for each in _CONSTRAINT.finditer(stanza)
    }
    return tuple(sorted(found))
