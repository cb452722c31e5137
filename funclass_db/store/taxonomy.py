"""The lineages of the proteins that one version and one snapshot hold."""

from collections.abc import Collection

from .connection import Store
from .content import Content
from .entries import load_organisms
from .interning import Terms
from .reference import Reference


def lineages_of_entries(reference: Reference) -> dict[str, Terms]:
    """For each accession, the taxa from the root down to its organism's name."""
    rows = [row for page in reference.pages("e.accession, e.organism_id") for row in page]
    taxa = taxa_of(reference.store, {organism for _, organism in rows})
    return {accession: taxa[organism] for accession, organism in rows}


def known_lineages(content: Content, reference: Reference) -> list[Terms]:
    """Those of the entries and the instances, sorted."""
    rows = reference.store.rows(
        f"""SELECT id FROM organism o WHERE EXISTS (
              SELECT 1 FROM entry e WHERE e.organism_id = o.id AND ({reference.holds} OR EXISTS (
                SELECT 1 FROM instance i WHERE i.entry_id = e.id AND {content.holds})))"""
    )
    return sorted(filter(None, taxa_of(reference.store, [number for (number,) in rows]).values()))


def taxa_of(store: Store, organisms: Collection[int | None]) -> dict[int | None, Terms]:
    return {
        number: (*lineage, name) if name else lineage
        for number, (name, _, lineage) in load_organisms(store, organisms).items()
    }
