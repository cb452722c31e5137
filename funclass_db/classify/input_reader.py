"""A run's input with what needs look-ups: accessions, and the hits and domains that are given."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..errors import InputError
from ..evidence.base_view import BaseView
from ..formats.domains.reader import given_domains, member_databases
from ..formats.entries.identifiers import short_names
from ..formats.files.tables import read_accessions
from ..formats.hits.reader import read_hits
from ..progress import log
from ..records import Hit, PathLike
from ..reference.identifiers import fetch_command, identify, why_not
from ..results import Domain, Sample, Submission, mapped
from ..settings import Settings
from ..store.content import Content
from ..store.reference import Reference
from ..store.signatures import interpro_of
from ..store.spool import Kind, Spool
from ..support.batching import batched
from ..support.files import as_path
from .inputs import QueryHits, SequenceReader
from .samples import Accessions, SampleInput

_MOST_UNMATCHED_KEPT = 100_000


def keys_in(accessions: Accessions) -> Iterator[tuple[int, str]]:
    if path := as_path(accessions):
        return read_accessions(path)
    assert isinstance(accessions, Iterable)
    return ((0, key) for key in accessions)


class _Subject(NamedTuple):
    accession: str
    length: int
    private: bool = False


class InputReader(SequenceReader):
    """`fetch` is called with keys that are not cached, and gives the reference afterwards."""

    def __init__(
        self,
        spool: Spool,
        settings: Settings,
        content: Content,
        reference: Reference,
        fetch: Callable[[Collection[str]], Reference] | None,
        threads: int | None,
    ) -> None:
        super().__init__(spool, settings, self._frames_hits, threads)
        self._content, self._fetch = content, fetch
        self._view: BaseView | None = None
        self.reference = reference
        self.used_reference = False

    def _frames_hits(self, proteins: Sequence[str]) -> list[tuple[Hit, ...]]:
        self.used_reference = True
        self._view = self._view or BaseView(
            self._content, self.reference, sensitive=self._settings.sensitive, threads=self._threads
        )
        return self._view.search(proteins)

    def _add(self, given: SampleInput) -> Sample:
        sample, create = given.sample, given.sequences is None and given.accessions is None
        if given.sequences is not None:
            with self._with_sequences(given) as (sample, hits):
                if given.hits is not None:
                    self._add_hits(hits, given.hits, create)
        elif given.accessions is not None:
            self._add_entries(given.accessions)
        elif given.hits is not None:
            self._add_hits(read_hits(given.hits), given.hits, create)
        if given.interpro is not None:
            sample = sample._replace(member_databases=self._add_domains(given.interpro, create))
        looked_up = given.hits is not None or given.accessions is not None
        self.used_reference |= looked_up or bool(sample.member_databases)
        return sample

    def _add_hits(self, hits: QueryHits, path: PathLike, create: bool) -> None:
        self._attach("hits", self._resolved_hits(hits, path), path, create)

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

    def _resolved_hits(self, given: QueryHits, path: PathLike) -> Iterator[tuple[str, list[Any]]]:
        """Hits with their subjects as accessions. A base's own proteins can be subjects too."""
        own = self._content.outside(self.reference)
        subjects = {key: [_Subject(key, e.length, e.private)] for key, e in own.items()}
        shortened: defaultdict[str, list[_Subject]] = defaultdict(list)
        for key in own:
            for name in short_names(key):
                shortened[name] += subjects[key]
        usable = False
        for batch in batched(given, 500):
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

    def _add_domains(self, path: PathLike, create: bool) -> str:
        """Gives the member databases behind a table of HMMER's."""
        with given_domains(path) as (proteins, is_hmmer):
            if not is_hmmer:
                self._attach("domains", proteins, path, create)
                return ""
            entries, seen = interpro_of(self.reference.store, self.reference.number), set[str]()

            def with_entries() -> Iterator[tuple[str, tuple[Domain, ...]]]:
                for name, domains in proteins:
                    seen.update(each.signature for each in domains)
                    yield name, mapped(domains, entries)

            self._attach("profile matches", with_entries(), path, create)
        return member_databases(seen, entries)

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
        for query in self._spool.submissions(None, self._spool.sample) if unmatched else ():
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
