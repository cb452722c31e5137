"""Plain records that pass between the layers."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

PathLike = str | os.PathLike[str]
KINGDOMS = ("Archaea", "Bacteria", "Eukaryota", "Viruses")


def digest_of(text: str) -> bytes:
    """The 16-byte content hash that names sequences, entries and versions."""
    return hashlib.sha256(text.encode()).digest()[:16]


@dataclass(frozen=True, slots=True)
class Entry:
    """A protein record. Every tuple but `lineage` is sorted and holds no repeats."""

    accession: str
    entry_name: str = ""
    name: str = ""
    """As UniProt's tables write it: `Full name (Short) (EC 1.1.1.1) (Other name)`."""
    organism: str = ""
    taxon_id: int | None = None
    lineage: tuple[str, ...] = ()
    """Taxon names from the root down."""
    function: str = ""
    """The FUNCTION comments, without evidence tags."""
    keywords: tuple[str, ...] = ()
    locations: tuple[str, ...] = ()
    """Subcellular locations as paths: `Mitochondrion > Mitochondrion inner membrane`."""
    ec: tuple[str, ...] = ()
    interpro: tuple[str, ...] = ()
    go: tuple[tuple[str, str], ...] = ()
    """Pairs of term and evidence code; the code is empty where the source has none."""
    sequence: str = ""
    secondary_accessions: tuple[str, ...] = ()
    loci: tuple[str, ...] = ()
    genes: tuple[str, ...] = ()
    private: bool = False
    """A lab's own protein: it belongs to a base and is no part of the reference."""
    missing: frozenset[str] = field(default=frozenset(), compare=False)
    """Fields that the source cannot carry, which an import therefore leaves as they were."""


class Region(NamedTuple):
    """A stretch of a protein. Residues count from 1, and both ends belong to it."""

    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start + 1

    def overlap(self, other: "Region") -> int:
        """The residues that the two share."""
        return max(min(self.end, other.end) - max(self.start, other.start) + 1, 0)


class Hit(NamedTuple):
    """One alignment of a query to an entry. Positions count from 1; 0 means not known."""

    subject: str
    evalue: float
    bits: float
    identity: float
    """Identical columns as a fraction of `length`."""
    length: int
    query_start: int
    query_end: int
    subject_start: int
    subject_end: int
    query_length: int = 0
    subject_length: int = 0
    mismatches: int = 0
    gap_openings: int = 0
    private: bool = False
    """The subject is one of the base's own proteins."""

    @property
    def query_region(self) -> Region | None:
        return _region(self.query_start, self.query_end)

    @property
    def subject_region(self) -> Region | None:
        return _region(self.subject_start, self.subject_end)

    @property
    def query_coverage(self) -> float | None:
        return _coverage(self.query_start, self.query_end, self.query_length)

    @property
    def subject_coverage(self) -> float | None:
        return _coverage(self.subject_start, self.subject_end, self.subject_length)


def _region(start: int, end: int) -> Region | None:
    return Region(min(start, end), max(start, end)) if start else None


def _coverage(start: int, end: int, length: int) -> float | None:
    return min((abs(end - start) + 1) / length, 1.0) if start and length else None


class GeneLocation(NamedTuple):
    """Where a protein is encoded in a user's DNA. Bases count from 1, and `start` <= `end`."""

    contig: str
    start: int
    end: int
    strand: int
    """1 or -1."""
    lacks_start: bool = False
    lacks_stop: bool = False


class SequenceRecord(NamedTuple):
    """A protein as read from a user's file. `problem` says why it cannot be classified."""

    name: str
    sequence: str
    description: str = ""
    line: int = 0
    problem: str = ""
    location: GeneLocation | None = None


class LabelRow(NamedTuple):
    """One class of one protein, as a labels file gives it."""

    keys: tuple[str, ...]
    """Names that may identify the protein, the most trusted first."""
    label: str
    """Empty for a known negative."""
    line: int = 0
    evidence: str = ""
    qualifiers: tuple[str, ...] = ()
    """GAF qualifiers, such as `NOT` and `contributes_to`."""
    region: Region | None = None
    """The part of the protein that carries the class, where the file says."""
    note: str = ""
    """A curator's remark, which stays with the label."""


class Decision(NamedTuple):
    """`decision` is `accept`, `none` (it has no class), a class, `new:` and a class, or empty."""

    query: str
    decision: str
    class_id: str | None = None
    """The call that is decided on; None for all the query's calls."""
    line: int = 0
    start: int | None = None
    end: int | None = None
    """Where the class lies. They become the label's region, unless they are the call's own."""
    note: str = ""
    sample: str = ""
    """Needed where several samples have a query of this name."""


class Instance(NamedTuple):
    """A protein of a base with its most specific classes; none makes it a known negative."""

    accession: str
    classes: tuple[str, ...]
    private: bool = False
    active: bool = True
    """False once compaction has set it aside: it then serves only for calibration."""


class Cutoff(NamedTuple):
    """The least that a hit in a class must have, as shares of 1. None sets no limit."""

    identity: float | None = None
    coverage: float | None = None
    """Of the instance."""


class SearchResult(NamedTuple):
    hits: tuple[Hit, ...] = ()
    """In the reference."""
    own_hits: tuple[Hit, ...] = ()
    """Among the instances that the reference lacks, or that its other hits crowd out."""


class Homologues(NamedTuple):
    hits: tuple[Hit, ...] = ()
    """Those that count, best first."""
    found: SearchResult = SearchResult()
    """All of them, as a run keeps them."""


ANNOTATION, DOMAINS, HOMOLOGY = "annotation", "domains", "homology"


@dataclass(frozen=True, slots=True)
class Query:
    """All that a method is told about one protein."""

    name: str
    sequence: str = ""
    evidence: Mapping[str, Any] = field(default_factory=dict)
    """Each source's value, by the source's name."""
    problem: str = ""

    @property
    def entry(self) -> Entry | None:
        """Its own annotation, when a cached entry is classified."""
        return self.evidence.get(ANNOTATION)

    @property
    def domains(self) -> tuple[str, ...] | None:
        """Its InterPro ids; None when no scan was given."""
        return self.evidence.get(DOMAINS)

    @property
    def hits(self) -> tuple[Hit, ...]:
        homologues: Homologues = self.evidence.get(HOMOLOGY) or Homologues()
        return homologues.hits

    def with_evidence(self, source: str, value: object) -> "Query":
        return replace(self, evidence={**self.evidence, source: value})

    def with_hits(self, hits: tuple[Hit, ...]) -> "Query":
        found = self.evidence.get(HOMOLOGY, Homologues()).found
        return self.with_evidence(HOMOLOGY, Homologues(hits, found))


@dataclass(frozen=True, slots=True)
class ClassScores:
    """A method's answer for one query."""

    scores: Mapping[str, float] = field(default_factory=dict)
    """Confidence of every class at 0.01 or more, ancestors included, none above a parent's."""
    reason: str = ""
    """A few words on what the scores rest on, or on why there are none."""
    evidence: Mapping[str, Any] = field(default_factory=dict)
    """Tables for `explain`, as JSON: title to a list of rows, each a dict of column to value."""
    regions: Mapping[str, tuple[Region, ...]] = field(default_factory=dict)
    """Where classes lie, the surest place first. A class that is left out has the whole protein."""
