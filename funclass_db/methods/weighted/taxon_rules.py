"""Which classes cannot occur in a part of the tree of life, and what their parents keep."""

from collections.abc import Callable, Sequence

import numpy as np

from ...scheme import Scheme
from .arrays import Flags, Floats, sums
from .base_arrays import BaseArrays
from .pairs import Pairs

PROKARYOTES = frozenset({"Archaea", "Bacteria"})
NEVER_IN_PROKARYOTES = {
    "GO:0005634": "nucleus",
    "GO:0005739": "mitochondrion",
    "GO:0009536": "plastid",
    "GO:0009507": "chloroplast",
    "GO:0005783": "endoplasmic reticulum",
    "GO:0005794": "golgi apparatus",
    "GO:0005768": "endosome",
    "GO:0005764": "lysosome",
    "GO:0005773": "vacuole",
    "GO:0005777": "peroxisome",
    "GO:0042579": "microbody",
    "GO:0031410": "cytoplasmic vesicle",
    "GO:0012505": "endomembrane system",
    "GO:0005819": "spindle",
    "GO:0005815": "microtubule organizing center",
    "GO:0005929": "cilium",
    "GO:0140053": "mitochondrial gene expression",
    "GO:0000959": "mitochondrial rna metabolic process",
    "GO:0032042": "mitochondrial dna metabolic process",
    "GO:0042775": "mitochondrial atp synthesis coupled electron transport",
    "GO:0007005": "mitochondrion organization",
    "GO:0006839": "mitochondrial transport",
    "GO:0006997": "nucleus organization",
    "GO:0051169": "nuclear transport",
    "GO:0000956": "nuclear-transcribed mrna catabolic process",
    "GO:0000398": "mrna splicing, via spliceosome",
    "GO:0007031": "peroxisome organization",
    "GO:0009657": "plastid organization",
    "GO:0007029": "endoplasmic reticulum organization",
    "GO:0007030": "golgi organization",
    "GO:0048193": "golgi vesicle transport",
    "GO:0016197": "endosomal transport",
    "GO:0007034": "vacuolar transport",
    "GO:0000278": "mitotic cell cycle",
    "GO:0051321": "meiotic cell cycle",
    "GO:0006360": "transcription by rna polymerase i",
    "GO:0006366": "transcription by rna polymerase ii",
    "GO:0006383": "transcription by rna polymerase iii",
    "GO:0006357": "regulation of transcription by rna polymerase ii",
}
"""Model-labelled, for go-basic and other schemes that state no taxon constraints. Outside GO, a
class is one of these if that is its whole name."""

MIN_EXPECTED = 10
FOREIGN_SHARE = 0.02
"""A class is foreign to a taxon that has under this share of the members expected by chance."""


def ruled_out(
    scheme: Scheme,
    base: BaseArrays,
    lineage: Sequence[str],
    lineage_of: Callable[[str], Sequence[str]],
) -> Flags:
    """The classes that a protein of this lineage cannot have, with all their descendants."""
    foreign = np.zeros(len(base.class_ids), bool)
    for taxon in lineage:
        foreign |= _absent_from(base, members_of(base, taxon))
    names = set(NEVER_IN_PROKARYOTES.values())
    for number, class_id in enumerate(base.class_ids):  # parents come first
        each = scheme[class_id]
        is_eukaryotic = class_id in NEVER_IN_PROKARYOTES or each.name.casefold() in names
        foreign[number] |= (
            (is_eukaryotic and not PROKARYOTES.isdisjoint(lineage))
            or foreign[base.parents.columns[base.parents.span(number)]].any()
            or any(
                taxon in lineage if relation == "never_in" else _apart(lineage, lineage_of(taxon))
                for relation, taxon in each.taxon_constraints
            )
        )
    return foreign


def _apart(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether neither taxon lies within the other. Of an unknown one, nothing can be said."""
    return bool(ours and theirs) and ours[-1] not in theirs and theirs[-1] not in ours


def remaining(pairs: Pairs, foreign: Flags) -> Floats:
    """For each pair, the share of its support that came through no class that is ruled out."""
    kept, (children, parents) = pairs.support * ~foreign[pairs.class_number], pairs.edges
    depths = pairs.base.depth[pairs.class_number]
    for depth in range(depths.max(initial=0) - 1, 0, -1):
        below, above = (each[depths[parents] == depth] for each in (children, parents))
        lost = sums(above, pairs.support[below] - kept[below], len(pairs))
        # A protein in two children is lost twice, so a parent keeps at least its best child's.
        kept = np.maximum(kept - lost, 0)
        np.maximum.at(kept, above, kept[below])
    share: Floats = np.minimum(kept / pairs.support, 1)
    return share


def members_of(base: BaseArrays, taxon: str) -> Flags:
    within = np.array([taxon in lineage for lineage in base.lineages], bool)
    members: Flags = within[base.organism_of]
    return members


def frequency_among(base: BaseArrays, members: Flags) -> Floats:
    """Each class's share of those members that are known in its branch."""
    return base.class_sizes(members) / np.maximum(_known(base, members), 1)


def _known(base: BaseArrays, members: Flags) -> Floats:
    known: Floats = base.known[base.labelling_of[members]].sum(axis=0)[base.branch_of]
    return known


def _absent_from(base: BaseArrays, members: Flags) -> Flags:
    expected = frequency_among(base, np.ones(len(base), bool)) * _known(base, members)
    return (expected >= MIN_EXPECTED) & (base.class_sizes(members) < FOREIGN_SHARE * expected)
