"""The rows of a training set, gathered by protein."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ..formats.schemes.class_resolver import ClassResolver, UnusableLabel
from ..records import LabelRow, Region
from ..reference.identifiers import Keys
from ..store.committing import Draft, LeftOut
from ..store.connection import Store
from ..store.content import StoredInstance
from ..text import printable


class ProteinLabels(NamedTuple):
    protein: StoredInstance
    labels: set[str]
    """Its classes; the empty label marks a negative."""
    denied: set[str]
    """The classes of its `NOT` rows."""
    regions: list[tuple[str, Region]]
    notes: list[tuple[str, str]]


def by_protein(
    store: Store,
    draft: Draft,
    rows: Sequence[LabelRow],
    proteins: Mapping[Keys, StoredInstance | str],
    resolver: ClassResolver,
) -> tuple[dict[str, ProteinLabels], list[LeftOut]]:
    """The usable rows by accession, and the others."""
    placed = [
        protein
        for keys in {row.keys for row in rows if row.region}
        if not isinstance(protein := proteins[keys], str)
    ]
    entries = draft.entries(store, placed)
    resolve = cache(resolver.resolve)
    given: dict[str, ProteinLabels] = {}
    left_out = []
    for row in rows:
        protein, class_id = proteins[row.keys], ""
        if isinstance(protein, str):
            left_out.append(LeftOut(row.line, row.keys[0], row.label, f"protein {protein}"))
            continue
        cause = _misfit(row, row.region, entries[protein.revision].sequence) if row.region else ""
        try:
            class_id = resolve(row.label) if row.label and not cause else ""
        except UnusableLabel as why:
            cause = f"class {why}"
        if cause:
            left_out.append(LeftOut(row.line, row.keys[0], row.label, cause))
            continue
        if protein.accession not in given:
            given[protein.accession] = ProteinLabels(protein, set(), set(), [], [])
        its = given[protein.accession]
        if "NOT" in row.qualifiers:
            its.denied.add(class_id)
            continue
        its.labels.add(class_id)
        if row.region:
            its.regions.append((class_id, Region(*map(int, row.region))))
        if row.note and (note := " ".join(printable(row.note).split())):
            its.notes.append((class_id, note))
    return given, left_out


def _misfit(row: LabelRow, region: Region, sequence: str) -> str:
    """Why the region cannot be used; empty if it can."""
    where = f"region {region.start}-{region.end}"
    if not row.label:
        return f"{where} has no class"
    if not 1 <= region.start <= region.end:
        return f"{where} must count from 1, and not end before it starts"
    if not sequence:
        return f"{where} is of a protein that has no sequence"
    if region.end > len(sequence):
        return f"{where} ends past the protein's {len(sequence):,} residues"
    return ""
