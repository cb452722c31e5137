"""Every instance of a version at once, as columns, with each shared value read only once."""

from typing import NamedTuple

from .connection import Store
from .content import Content
from .entries import load_organisms
from .interning import Terms, term_lists
from .models import OrganismRow


class InstanceColumns(NamedTuple):
    """One item for each instance, in order of accession."""

    accessions: list[str]
    classes: list[Terms]
    private: list[int]
    active: list[int]
    taxa: list[Terms]
    """The lineage from the root down, then the organism's name."""


def instance_columns(content: Content) -> InstanceColumns:
    rows = content.select("i.classes_id, e.private, i.active, e.organism_id")
    classes = term_lists(content.store, {labels for _, labels, _, _, _ in rows})
    organisms = load_organisms(content.store, {organism for _, _, _, _, organism in rows})
    taxa = {
        number: (*lineage, name) if name else lineage
        for number, (name, _, lineage) in organisms.items()
    }
    return InstanceColumns(
        [accession for accession, _, _, _, _ in rows],
        [classes[labels] for _, labels, _, _, _ in rows],
        [private for _, _, private, _, _ in rows],
        [active for _, _, _, active, _ in rows],
        [taxa[organism] for _, _, _, _, organism in rows],
    )


def lineage_down_to(store: Store, taxon: str) -> Terms:
    """The taxon with those above it, as the first organism that belongs to it names them."""
    organisms = load_organisms(store, store.column(OrganismRow.select(OrganismRow.id)))
    for taxa in sorted((*lineage, name) for name, _, lineage in organisms.values()):
        folded = [each.casefold() for each in taxa]
        if taxon.casefold() in folded:
            return taxa[: folded.index(taxon.casefold()) + 1]
    return (taxon,)
