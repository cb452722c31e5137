"""Plain records of what a run was given and what it found."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .records import ClassScores, GeneLocation, Hit, Region
from .scheme import Scheme
from .settings import Settings


class Domain(NamedTuple):
    """One match of a signature, such as a profile, in a protein. A position of 0 is not known."""

    start: int
    end: int
    signature: str
    """Its accession without a version, such as `PF00069`, or else its name."""
    name: str = ""
    evalue: float | None = None
    interpro: str = ""
    """The InterPro entry that the signature belongs to, if that is known."""

    @property
    def region(self) -> Region:
        return Region(self.start, self.end)

    @property
    def id(self) -> str:
        """What a match of a profile is compared by."""
        return self.interpro or self.signature


def mapped(domains: Iterable[Domain], interpro_of: Mapping[str, str]) -> tuple[Domain, ...]:
    return tuple(each._replace(interpro=interpro_of.get(each.signature, "")) for each in domains)


def without_overlaps(
    matches: Iterable[Domain], inserted: Mapping[Domain, int] | None = None
) -> tuple[Domain, ...]:
    """Of two that share over half of the shorter, only the one with the lower E-value. By start.

    `inserted` has a bit for each residue that a match skips, where another may lie nested.
    """
    kept: dict[Domain, int] = {}
    for match in sorted(matches, key=lambda each: (each.evalue, each.start - each.end, each)):
        own = ((2 << match.end) - (1 << match.start)) & ~(inserted or {}).get(match, 0)
        if all(
            2 * (own & other).bit_count() <= min(own.bit_count(), other.bit_count())
            for other in kept.values()
        ):
            kept[match] = own
    return tuple(sorted(kept))


class Submission(NamedTuple):
    """One protein as the user gave it."""

    name: str
    sequence: str = ""
    description: str = ""
    problem: str = ""
    accession: str = ""
    """The cached entry to classify from its own annotation."""
    domains: tuple[str, ...] | None = None
    hits: tuple[Hit, ...] | None = None
    """None asks for the built-in search."""
    matches: tuple[Domain, ...] = ()
    """Where the given domains lie."""
    sample: str = ""
    location: GeneLocation | None = None
    abundances: tuple[tuple[str, float], ...] = ()
    """Those above 0, each after the name of its column, in order of name."""


class Sample(NamedTuple):
    """One input file of a run, with the settings that are its own."""

    name: str
    file: str = ""
    """The absolute path of its sequences. Empty if they came from no file, or through a pipe."""
    group: str = ""
    taxon: str = ""
    dna: str | None = None
    genetic_code: int | None = None
    member_databases: str = ""
    queries: int = 0
    called: int = 0
    offset: int = 0
    """How many of the run's queries come before its first."""


class SampleSet(NamedTuple):
    samples: list[Sample]
    abundance_columns: dict[str, str]
    """The group of each, by name. One that has a sample's name holds that sample's abundances."""


def sample_key(name: str) -> str:
    """A sample's name as part of an id or of a file's name.

    >>> sample_key("day 1/a"), sample_key("..")
    ('day_1_a', '_.')
    """
    return re.sub(r"[^\w.+-]|^[.+-]", "_", name)


def qualified(sample: str, query: str) -> str:
    """An id that no other sample of the run has."""
    return f"{sample_key(sample)}:{query}"


class BestHit(NamedTuple):
    subject: str = ""
    identity: float | None = None
    query_coverage: float | None = None
    subject_coverage: float | None = None


class Call(NamedTuple):
    class_id: str
    name: str
    branch: str
    confidence: float
    regions: tuple[Region, ...] = ()
    """Where it lies, the surest place first. Empty if the query's length is not known."""
    partial: bool = False
    """The query is a fragment: it lacks much of what the protein that it matches has there."""
    best_hit: BestHit = BestHit()
    """The best of the hits that support it."""
    hit_name: str = ""


@dataclass(frozen=True, slots=True)
class Outcome:
    """Everything that a run keeps about one query."""

    submission: Submission
    calls: tuple[Call, ...]
    """The most specific classes called, the most confident first, then by id."""
    verdict: ClassScores
    best_hit: BestHit
    hits: tuple[Hit, ...] = ()
    """The hits in the reference, or those that were given."""
    own_hits: tuple[Hit, ...] = ()
    """The hits among instances that the reference lacks."""
    ignored: tuple[str, ...] = ()
    """The subjects of the hits that `ignore_same` dropped."""
    hit_name: str = ""
    """The name of the entry behind `best_hit`."""
    scanned: tuple[Domain, ...] = ()
    """What the run's profiles found."""

    @property
    def domains(self) -> list[Domain]:
        """Those that were given and those that were found, from the N-terminus on."""
        return sorted({*self.submission.matches, *self.scanned}, key=lambda each: each[:4])


class Prediction(NamedTuple):
    """One called class of one query; a query with no call has one, with an empty `class_id`."""

    query: str
    class_id: str
    name: str
    confidence: float | None
    reason: str
    best_hit: str
    identity: float | None
    query_coverage: float | None
    subject_coverage: float | None
    branch: str
    run: int
    base: str
    version: int
    date: str
    start: int | None = None
    end: int | None = None
    """Of the surest region of the class. Residues count from 1, and both ends belong to it."""
    partial: bool | None = None
    description: str = ""
    """The query's."""
    hit_name: str = ""
    sample: str = ""
    contig: str = ""
    gene_start: int | None = None
    gene_end: int | None = None
    """On the contig, if the protein was read from DNA. Bases count from 1."""
    strand: int | None = None
    """1 or -1."""


PREDICTION_COLUMNS = ("query", "class", *Prediction._fields[2:])


class Disagreement(NamedTuple):
    """What a genome's file says of a gene, and so keeps, against what was called."""

    query: str
    qualifier: str
    stated: str
    called: str
    confidence: float
    sample: str = ""


class RunInfo(NamedTuple):
    number: int
    base: str
    version: int
    version_digest: str
    snapshot: int
    snapshot_digest: str
    settings: Settings
    method_revision: int
    source: str
    input_digest: str
    queries: int
    called: int
    started: str
    finished: str | None
    """UTC; None while the run is going on, or after it was interrupted."""


class ClassCount(NamedTuple):
    class_id: str
    name: str
    depth: int
    direct: int
    """Proteins for which this is a most specific class."""
    total: int
    """Proteins in this class or below it, each counted once."""


def count_classes(scheme: Scheme, labelled: Mapping[tuple[str, ...], int]) -> list[ClassCount]:
    """The classes that hold any protein, each after its parent on its longest path."""
    direct: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for classes, count in labelled.items():
        direct.update(dict.fromkeys(classes, count))
        total.update(dict.fromkeys(scheme.closure(classes), count))
    return [
        ClassCount(each, scheme[each].name, scheme.depth(each), direct[each], total[each])
        for each in sorted(total, key=lambda each: [natural_key(c.id) for c in scheme.path(each)])
    ]


def natural_key(name: str) -> str:
    """A key by which 1.2 comes before 1.10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold()) + name
