"""A run's input, checked and joined by query name before anything is stored."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ..errors import InputError
from ..formats.domains.reader import given_domains, member_databases
from ..formats.entries.identifiers import short_names
from ..formats.files.tables import read_accessions
from ..formats.hits.reader import read_hits
from ..formats.sequences.reader import clean_records, read_sequences
from ..progress import log
from ..records import PathLike, SequenceRecord
from ..reference.identifiers import fetch_command, identify, why_not
from ..results import Domain, Submission, mapped
from ..store.content import Content
from ..store.reference import Reference
from ..store.signatures import interpro_of
from ..store.spool import Kind, Spool
from ..support.batching import batched
from ..support.files import as_path, file_names

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord

Sequences: TypeAlias = "PathLike | Mapping[str, Any] | Iterable[SeqRecord] | SeqRecord"
Accessions = PathLike | Iterable[str]

PROBLEM_MARK = " funclass-problem="
"""In a shard's header: why the record that was split off has no sequence."""
_MOST_UNMATCHED_KEPT = 100_000


@dataclass(frozen=True)
class Inputs:
    sequences: "Sequences | None" = None
    hits: PathLike | None = None
    accessions: Accessions | None = None
    interpro: PathLike | None = None

    def __post_init__(self) -> None:
        if all(each is None for each in vars(self).values()):
            raise InputError("give sequences, --hits, --accessions or --interpro to classify")
        if self.accessions is not None and not (self.sequences is None and self.hits is None):
            raise InputError("--accessions classifies cached entries: give no sequences or hits")

    @property
    def paths(self) -> list[PathLike]:
        return [path for each in vars(self).values() if (path := as_path(each))]

    def __str__(self) -> str:
        return file_names(*self.paths)


def sequence_records(sequences: "Sequences") -> Iterator[SequenceRecord]:
    if path := as_path(sequences):
        return read_sequences(path)
    if isinstance(sequences, Mapping):
        pairs = ((name, getattr(each, "seq", each)) for name, each in sequences.items())
    else:
        records: Any = [sequences] if hasattr(sequences, "seq") else sequences
        pairs = ((record.id, record.seq) for record in records)
    return clean_records((str(name), str(sequence)) for name, sequence in pairs)


def add_sequences(spool: Spool, sequences: "Sequences") -> None:
    for each in sequence_records(sequences):
        query = Submission(each.name, each.sequence, each.description, each.problem)
        if each.problem and PROBLEM_MARK in f" {each.description}":
            description, _, problem = f" {each.description}".rpartition(PROBLEM_MARK)
            query = query._replace(description=description.strip(), problem=problem)
        # MMseqs2 writes the query `sp|P12345|NAME` as `P12345`.
        spool.add(query, as_path(sequences), each.line, short_names(each.name))


def keys_in(accessions: Accessions) -> Iterator[tuple[int, str]]:
    if path := as_path(accessions):
        return read_accessions(path)
    assert isinstance(accessions, Iterable)
    return ((0, key) for key in accessions)


class _Subject(NamedTuple):
    accession: str
    length: int
    private: bool = False


class InputReader:
    """`fetch` is called with keys that are not cached, and gives the reference afterwards."""

    def __init__(
        self,
        spool: Spool,
        content: Content,
        reference: Reference,
        fetch: Callable[[Collection[str]], Reference] | None = None,
    ) -> None:
        self._spool, self._content, self._fetch = spool, content, fetch
        self.reference = reference
        self.member_databases = ""
        self.used_reference = False

    def read(self, inputs: Inputs) -> None:
        if inputs.sequences is not None:
            add_sequences(self._spool, inputs.sequences)
        if inputs.accessions is not None:
            self._add_entries(inputs.accessions)
        create = inputs.sequences is None and inputs.accessions is None
        if inputs.hits is not None:
            self._attach("hits", self._resolved_hits(inputs.hits), inputs.hits, create)
        if inputs.interpro is not None:
            self._attach_domains(inputs.interpro, create)
        looked_up = inputs.hits is not None or inputs.accessions is not None
        self.used_reference = looked_up or bool(self.member_databases)
        if not self._spool.count:
            raise InputError("there is no query to classify", next(iter(inputs.paths), None))

    def _identify(self, keys: set[str], *, genes: bool) -> dict[str, Any]:
        fits = identify(self.reference, {(key,) for key in keys}, genes=genes)
        if self._fetch and (missing := [key for (key,), found in fits.items() if not found]):
            self.reference = self._fetch(missing)
            fits = identify(self.reference, fits.keys(), genes=genes)
        return {key: found for (key,), found in fits.items()}

    def _add_entries(self, accessions: Accessions) -> None:
        unknown, usable = set(), False
        for batch in batched(keys_in(accessions), 5000):
            fits = self._identify({key for _, key in batch}, genes=True)
            entries = self.reference.entries({each[0] for each in fits.values() if len(each) == 1})
            for line, key in batch:
                if len(fits[key]) == 1:
                    entry, usable = entries[fits[key][0]], True
                    query = Submission(key, entry.sequence, entry.name, accession=entry.accession)
                else:
                    query = Submission(key, problem=why_not(fits[key]))
                    unknown.update([] if fits[key] else [key])
                self._spool.add(query, as_path(accessions), line)
        if unknown:
            _report_uncached("accessions", unknown, usable, as_path(accessions))

    def _resolved_hits(self, path: PathLike) -> Iterator[tuple[str, list[Any]]]:
        """Hits with their subjects as accessions. A base's own proteins can be subjects too."""
        own = self._content.outside(self.reference)
        subjects = {key: [_Subject(key, e.length, e.private)] for key, e in own.items()}
        shortened: defaultdict[str, list[_Subject]] = defaultdict(list)
        for key in own:
            for name in short_names(key):
                shortened[name] += subjects[key]
        usable = False
        for batch in batched(read_hits(path), 500):
            new = {hit.subject for _, hits in batch for hit in hits} - subjects.keys()
            fits = self._identify(new, genes=False)
            lengths = self.reference.lengths({a for each in fits.values() for a in each})
            for key, found in fits.items():
                subjects[key] = [_Subject(each, lengths.get(each, 0)) for each in found]
                if not found and len(shortened.get(key, ())) == 1:
                    subjects[key] = shortened[key]
                if found[1:]:
                    log.warning("The hit %s %s; it counts for each", key, why_not(found))
            for name, hits in batch:
                resolved = [
                    hit._replace(
                        subject=key, subject_length=hit.subject_length or length, private=private
                    )
                    for hit in hits
                    for key, length, private in subjects[hit.subject]
                ]
                usable |= bool(resolved)
                yield name, resolved
        if unknown := {key for key, found in subjects.items() if not found}:
            _report_uncached("entries hit", unknown, usable, path)

    def _attach_domains(self, path: PathLike, create: bool) -> None:
        with given_domains(path) as (proteins, is_hmmer):
            if not is_hmmer:
                self._attach("domains", proteins, path, create)
                return
            entries, seen = interpro_of(self.reference.store, self.reference.number), set[str]()

            def with_entries() -> Iterator[tuple[str, tuple[Domain, ...]]]:
                for name, domains in proteins:
                    seen.update(each.signature for each in domains)
                    yield name, mapped(domains, entries)

            self._attach("profile matches", with_entries(), path, create)
        self.member_databases = member_databases(seen, entries)

    def _attach(
        self, kind: Kind, records: Iterable[tuple[str, Any]], path: PathLike, create: bool
    ) -> None:
        self._spool.expect(kind)
        matched, unmatched, unmatched_names = 0, 0, set[str]()
        for name, items in records:
            spellings = dict.fromkeys([name, name.removeprefix("lcl|")])  # BLAST adds the prefix
            if any(self._spool.attach(each, kind, items, create=create) for each in spellings):
                matched += 1
                continue
            unmatched += 1
            if len(unmatched_names) < _MOST_UNMATCHED_KEPT:
                unmatched_names.add(name)
        for query in self._spool if unmatched else ():
            if shared := unmatched_names.intersection(short_names(query.name)):
                cause = f"'{min(shared)}' is short for several queries, such as '{query.name}'"
                raise InputError(f"{cause}; give them ids that stay distinct", path)
        if unmatched and not matched:
            raise InputError("none of its query names is among the queries given", path)
        if unmatched:
            log.warning(
                "%s: %s records are for other queries, and were ignored", path, f"{unmatched:,}"
            )


def _report_uncached(what: str, keys: set[str], usable: bool, path: PathLike | None) -> None:
    advice = f"such as {min(keys)}. Try {fetch_command(keys)}"
    if not usable:
        raise InputError(f"none of the {what} is cached, {advice}", path)
    log.warning("%s of the %s are not cached, %s", f"{len(keys):,}", what, advice)
