"""All that a method may know: one version, seen against one reference snapshot."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Self

from ..formats.entries.identifiers import subject_keys
from ..records import KINGDOMS, Entry, Hit, Instance, Query, SearchResult, digest_of
from ..scheme import Scheme
from ..store.content import Content
from ..store.reference import Reference
from ..store.taxonomy import known_lineages
from .domain_vocabulary import DomainSources, DomainVocabulary
from .hit_search import HitSearch


class BaseView:
    """Look-ups take batches and leave out what they do not find.

    `content` and `reference` are the store's own views. Code that reads them directly must pass
    instances through `seen`, and skip the accessions in `hidden`.
    """

    def __init__(
        self,
        content: Content,
        reference: Reference,
        *,
        sensitive: bool = False,
        threads: int | None = None,
        domains: DomainSources | None = None,
    ) -> None:
        self.content, self.reference, self.threads = content, reference, threads
        self.hit_search = HitSearch(content, reference, sensitive, threads)
        self.domains = DomainVocabulary(content, reference, domains or DomainSources(), threads)
        self.held_out: frozenset[str] = frozenset()
        self.hidden: frozenset[str] = frozenset()
        self._overrides: Mapping[str, Instance] = {}

    def without(self, accessions: Iterable[str], *, hide_entries: bool = False) -> Self:
        """As if these had never been trained on; with `hide_entries`, nor ever imported."""
        other, gone = self._derived(), frozenset(accessions)
        other.held_out |= gone
        if hide_entries:
            other.hidden |= gone
        return other

    def overriding(self, instances: Iterable[Instance]) -> Self:
        """As if these instances had other classes, or were inactive."""
        other = self._derived()
        other._overrides = {**self._overrides, **{each.accession: each for each in instances}}
        return other

    def _derived(self) -> Self:
        self.hit_search.remember()  # trials search the same proteins over and over
        other = copy(self)
        vars(other).pop("digest", None)
        return other

    @cached_property
    def digest(self) -> str:
        """Names everything here by content: the key for whatever is fitted."""
        trial = sorted(self.held_out), sorted(self.hidden), sorted(self._overrides.values())
        evidence = f"{self.hit_search.digest} {self.domains.digest}"
        return digest_of(f"{self.content.digest} {evidence} {trial}").hex()

    @property
    def reference_digest(self) -> str:
        """Names the whole snapshot by content, `hidden` entries included."""
        return self.reference.digest

    @property
    def scheme(self) -> Scheme:
        return self.content.scheme

    @property
    def label_source(self) -> str:
        """`ec`, `go` or `location` when labels came from that field of the entries, else empty."""
        return self.content.version.label_source

    @property
    def is_trial(self) -> bool:
        """Whether any instance is held out or overridden."""
        return bool(self.held_out or self._overrides)

    def seen(self, instance: Instance) -> Instance | None:
        """A stored instance as this trial sees it."""
        if instance.accession in self.held_out:
            return None
        return self._overrides.get(instance.accession, instance)

    def instances(self, accessions: Collection[str] | None = None) -> dict[str, Instance]:
        """These instances, or all in order of accession; negative and inactive ones too."""
        stored = self.content.instances(accessions)
        if not self.is_trial:
            return stored
        return {key: seen for key, each in stored.items() if (seen := self.seen(each))}

    def instance_entries(self, accessions: Collection[str]) -> dict[str, Entry]:
        """The revisions that these instances were trained on, with the domains that a scan adds."""
        entries = self.content.entries(accessions)
        return {key: self.domains.completed(each) for key, each in entries.items()}

    def subjects(self, hits: Iterable[Hit]) -> dict[tuple[str, bool], Entry]:
        """The entry behind each hit, by its subject and whether it is `private`."""
        keys = {(hit.subject, hit.private) for hit in hits}
        wanted = {name for name, private in keys if not private} - self.hidden
        cached = self.reference.entries(wanted)
        cached |= self.content.entries(wanted - cached.keys())
        own = self.content.entries({name for name, private in keys if private})
        return {
            (name, private): self.domains.completed(entry)
            for private, entries in ((False, cached), (True, own))
            for name, entry in sorted(entries.items())
        }

    def identical(self, sequences: Collection[str]) -> dict[str, list[Instance]]:
        """The instances that have exactly each sequence, in order of accession."""
        return {
            sequence: kept
            for sequence, stored in self.content.identical(sequences).items()
            if (kept := [seen for each in stored if (seen := self.seen(each))])
        }

    @cached_property
    def taxa(self) -> dict[str, tuple[str, ...]]:
        """Each known taxon's lineage from the root down to itself, as its first organism has it."""
        taxa: dict[str, tuple[str, ...]] = {}
        for lineage in [*known_lineages(self.content, self.reference), *zip(KINGDOMS)]:
            for depth, taxon in enumerate(lineage, 1):
                taxa.setdefault(taxon, lineage[:depth])
        return taxa

    def lineage_of(self, taxon: str) -> tuple[str, ...]:
        """In any case of letters. Empty if it is unknown."""
        return self._taxa_folded.get(taxon.casefold(), ())

    @cached_property
    def _taxa_folded(self) -> dict[str, tuple[str, ...]]:
        return {taxon.casefold(): lineage for taxon, lineage in self.taxa.items()}

    def interpro2go(self) -> dict[str, tuple[str, ...]]:
        return self.reference.interpro2go()

    def search(self, sequences: Sequence[str]) -> list[tuple[Hit, ...]]:
        """Hits in the reference and among the base's own proteins, best first."""
        return [self.usable(found) for found in self.hit_search.find(sequences)]

    def usable(self, found: SearchResult) -> tuple[Hit, ...]:
        """Both searches' hits as one list, less what this trial must not see."""
        hits, own_hits = found
        if own_hits:
            own = [hit for hit in own_hits if hit.subject not in self.held_out]
            hits = tuple(sorted([*hits, *own], key=lambda hit: (-hit.bits, hit.subject)))
        return tuple(h for h in hits if h.subject not in self.hidden) if self.hidden else hits

    def same_instances(self, queries: Sequence[Query]) -> list[frozenset[str]]:
        """For each query, the accessions that `ignore_same` rules out as instances."""
        twins = self.content.identical({query.sequence for query in queries})
        return [
            own_keys(query).union(each.accession for each in twins.get(query.sequence, ()))
            for query in queries
        ]


def own_keys(query: Query) -> frozenset[str]:
    keys = [query.entry.accession] if query.entry else subject_keys(query.name)
    return frozenset([query.name, *keys])
