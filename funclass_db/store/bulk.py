"""Every instance of a version at once, as columns, with each shared value read only once."""

from typing import NamedTuple

from .content import Content
from .interning import Terms, term_lists
from .taxonomy import taxa_of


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
    taxa = taxa_of(content.store, {organism for _, _, _, _, organism in rows})
    return InstanceColumns(
        [accession for accession, _, _, _, _ in rows],
        [classes[labels] for _, labels, _, _, _ in rows],
        [private for _, _, private, _, _ in rows],
        [active for _, _, _, active, _ in rows],
        [taxa[organism] for _, _, _, _, organism in rows],
    )
