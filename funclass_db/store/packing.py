"""Entries as they are stored: each shared value once, under its digest.

Packing needs no database, so another process can do it while this one writes.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..records import Entry, digest_of
from .interning import EVIDENCE_SEPARATOR, Terms, list_digest

LINEAGE_SEPARATOR = "; "
SEQUENCE_VALUE = 3
"""The place of the sequence in `PackedEntry.values`."""


class PackedEntry(NamedTuple):
    digest: bytes
    length: int
    private: int
    entry_name: str
    values: tuple[bytes | None, ...]
    """Name, FUNCTION, organism, sequence, keywords, locations, EC, InterPro and GO."""
    aliases: list[tuple[str, str]]
    missing: frozenset[str]


@dataclass
class Packed:
    """Each table's rows, by digest. Entries are plain tuples, which cross a pipe faster."""

    entries: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    names: dict[bytes, tuple[str]] = field(default_factory=dict)
    functions: dict[bytes, tuple[str]] = field(default_factory=dict)
    organisms: dict[bytes, tuple[str, int | None, str]] = field(default_factory=dict)
    sequences: dict[bytes, tuple[int, str]] = field(default_factory=dict)
    lists: dict[bytes, Terms] = field(default_factory=dict)

    def add(self, entries: Iterable[Entry]) -> "Packed":
        """The last word on an accession wins."""
        seen: dict[object, bytes | None] = {(): None, ("", None, ()): None}
        names: dict[str, bytes | None] = {"": None}
        functions: dict[str, bytes | None] = {"": None}
        for e in entries:
            if e.missing and e.accession in self.entries:
                e = updated(self.unpacked(e.accession), e)
            if e.name not in names:
                digest = names[e.name] = digest_of(f"name {e.name}")
                self.names[digest] = (e.name,)
            if e.function not in functions:
                digest = functions[e.function] = digest_of(f"function {e.function}")
                self.functions[digest] = (e.function,)
            if (organism := (e.organism, e.taxon_id, e.lineage)) not in seen:
                row = e.organism, e.taxon_id, LINEAGE_SEPARATOR.join(e.lineage)
                digest = seen[organism] = digest_of("{}\n{}\n{}".format(*row))
                self.organisms[digest] = row
            sequence = None
            if e.sequence:
                sequence = digest_of(e.sequence)
                self.sequences[sequence] = len(e.sequence), e.sequence
            values = [names[e.name], functions[e.function], seen[organism], sequence]
            go = tuple([f"{t}{EVIDENCE_SEPARATOR}{code}" if code else t for t, code in e.go])
            for terms in (e.keywords, e.locations, e.ec, e.interpro, go):
                if terms not in seen:
                    digest = seen[terms] = list_digest(terms)
                    self.lists[digest] = terms
                values.append(seen[terms])
            aliases = [("gene", each) for each in e.genes]
            aliases += [("locus", each) for each in e.loci]
            aliases += [("secondary", each) for each in e.secondary_accessions]
            self.entries[e.accession] = (
                *(entry_digest(e), len(e.sequence), int(e.private), e.entry_name),
                *(tuple(values), aliases, e.missing),
            )
        return self

    def unpacked(self, accession: str) -> Entry:
        packed = PackedEntry(*self.entries[accession])
        name, function, organism, sequence, *lists = packed.values
        keywords, locations, ec, interpro, go = (self.lists[key] if key else () for key in lists)
        species, taxon, lineage = self.organisms[organism] if organism else ("", None, "")

        def aliases(kind: str) -> Terms:
            return tuple(text for each, text in packed.aliases if each == kind)

        return Entry(
            accession,
            packed.entry_name,
            name=self.names[name][0] if name else "",
            organism=species,
            taxon_id=taxon,
            lineage=split_lineage(lineage),
            function=self.functions[function][0] if function else "",
            keywords=keywords,
            locations=locations,
            ec=ec,
            interpro=interpro,
            go=go_pairs(go),
            sequence=self.sequences[sequence][1] if sequence else "",
            secondary_accessions=aliases("secondary"),
            loci=aliases("locus"),
            genes=aliases("gene"),
            private=bool(packed.private),
            missing=packed.missing,
        )


def entry_digest(entry: Entry) -> bytes:
    """Names a revision by all its content."""
    e, join = entry, "\x1f".join
    return digest_of(
        f"{e.accession}\n{e.entry_name}\n{e.name}\n{e.organism}\n{e.taxon_id}\n{join(e.lineage)}\n"
        f"{e.function}\n{join(e.keywords)}\n{join(e.locations)}\n{join(e.ec)}\n{join(e.interpro)}\n"
        f"{join(map(join, e.go))}\n{e.sequence}\n{join(e.secondary_accessions)}\n{join(e.loci)}\n"
        f"{join(e.genes)}\n{e.private}"
    )


def go_pairs(terms: Terms) -> tuple[tuple[str, str], ...]:
    return tuple([each.partition(EVIDENCE_SEPARATOR)[::2] for each in terms])


def split_lineage(text: str) -> Terms:
    return tuple(text.split(LINEAGE_SEPARATOR)) if text else ()


def updated(old: Entry, new: Entry) -> Entry:
    """The new record, with what its source cannot say kept from the old one."""
    kept = {name: getattr(old, name) for name in new.missing}
    if "go" not in kept:  # tables give terms without their evidence
        uncoded = {term for term, code in new.go if not code}
        known = {pair for pair in old.go if pair[0] in uncoded}
        coded = {term for term, _ in known}
        kept["go"] = tuple(sorted(known | {pair for pair in new.go if pair[0] not in coded}))
    return replace(new, **kept, missing=old.missing & new.missing)
