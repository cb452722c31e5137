"""Why a stored prediction is what it is. All of it comes from what the run has pinned."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..errors import NotFoundError
from ..evidence.homology import significant
from ..methods.calling import threshold
from ..records import Hit, Instance, Region
from ..results import Call, Domain, Outcome, RunInfo, Sample
from ..scheme import Scheme
from ..store import outcomes, runs
from ..store.connection import Store
from ..store.content import Content
from ..store.reference import Reference
from ..support.batching import batched
from ..support.ranges import capped_by_range
from .hit_names import short_name
from .notebook import explanation_html
from .summary import Relative, summary

SHOWN_HITS = 10
SHOWN_HITS_A_RANGE = 3
"""Beyond the best hits, for the parts of the query that those leave out."""
MOST_SHOWN_HITS = 30
SHOWN_CLASSES = 15


class Track(NamedTuple):
    """One line of a drawing of the query: where a class, a domain or the hits to an entry lie."""

    kind: Literal["class", "domain", "hit"]
    id: str
    name: str
    regions: tuple[Region, ...]
    """In the query's residues."""
    score: float | None = None
    """A class's confidence, or the identity of an entry's best alignment."""


@dataclass(frozen=True)
class Explanation:
    query: str
    description: str
    calls: tuple[Call, ...]
    reason: str
    summary: str
    """What was called, or which step stopped the query and why."""
    tables: Mapping[str, Sequence[Mapping[str, Any]]]
    """The classes' confidence at each level, the hits, and the method's own evidence."""
    length: int = 0
    """Of the query; if that is not known, as far as any track reaches."""
    tracks: tuple[Track, ...] = ()
    """The calls, then the domains from the N-terminus on, then the best hits."""
    sample: str = ""

    def as_dict(self) -> dict[str, Any]:
        """All of it as dicts, lists, text and numbers, as JSON takes them."""
        return {field: _plain(value) for field, value in vars(self).items()}

    def _repr_html_(self) -> str:
        return explanation_html(self)


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {field: _plain(each) for field, each in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


class Explainer:
    """For one run. It loads the run's version only once, for however many samples."""

    def __init__(self, store: Store, run: RunInfo, scheme: Scheme) -> None:
        self._store, self._run, self._scheme = store, run, scheme
        self._reference = None if runs.is_side_file(store) else Reference(store, run.snapshot)
        self._content = Content(store, runs.version_of(store, run))

    def one(self, query: str, sample: Sample | None) -> Explanation:
        number = self._run.number
        if (found := outcomes.outcome(self._store, number, query, sample)) is None:
            where = f"the sample {sample.name} of " if sample else ""
            like = set(outcomes.names_like(self._store, number, query)) - {query}
            raise NotFoundError(f"query in {where}run {number} named", query, like)
        return next(self._explained([found]))

    def each(self, sample: Sample | None) -> Iterator[Explanation]:
        return self._explained(
            outcomes.outcomes(self._store, self._run.number, sample, with_hits=True)
        )

    def _explained(self, stored: Iterable[Outcome]) -> Iterator[Explanation]:
        at_least = threshold(self._run.settings)
        return _explained(stored, self._content, self._reference, self._scheme, at_least)


class _Subjects(NamedTuple):
    """What is known of the entries behind a batch's hits. A side file knows neither."""

    titles: Mapping[str, tuple[str, str]]
    instances: Mapping[str, Instance]

    def title(self, hit: Hit) -> tuple[str, str]:
        """Its name and organism."""
        if hit.private:
            return "the base's own protein", ""
        name, organism = self.titles.get(hit.subject, ("", ""))
        return short_name(name), organism.partition(" (")[0]

    def closest(self, hits: Iterable[Hit]) -> Relative | None:
        related = significant(hits)
        for hit in related:
            if (each := self.instances.get(hit.subject)) and each.private == hit.private:
                return Relative(hit, self.title(hit)[0], each)
        return Relative(related[0], self.title(related[0])[0], None) if related else None


def _explained(
    stored: Iterable[Outcome],
    content: Content,
    reference: Reference | None,
    scheme: Scheme,
    at_least: float,
) -> Iterator[Explanation]:
    for batch in batched(stored, outcomes.PAGE):
        counted = [_hits_that_counted(each) for each in batch]
        all_shown = list(map(_shown, counted))
        named = {hit.subject for each in all_shown for hit in each if not hit.private}
        uncalled = (hits for each, hits in zip(batch, counted, strict=True) if not each.calls)
        subjects = _Subjects(
            reference.titles(named) if reference else {},
            content.instances({hit.subject for hits in uncalled for hit in hits}),
        )
        for outcome, hits, shown in zip(batch, counted, all_shown, strict=True):
            query = outcome.submission
            tables = {
                "Confidence at each level": _levels(outcome, scheme),
                "Hits": [_hit_row(hit, *subjects.title(hit)) for hit in shown],
                "Domains": _domain_rows(outcome),
                **outcome.verdict.evidence,
            }
            tracks = _tracks(outcome, shown, subjects)
            ends = [region.end for each in tracks for region in each.regions]
            yield Explanation(
                query.name,
                query.description,
                outcome.calls,
                outcome.verdict.reason,
                summary(
                    outcome, scheme, at_least, None if outcome.calls else subjects.closest(hits)
                ),
                {title: rows for title, rows in tables.items() if rows},
                max([len(query.sequence), *ends, *(hit.query_length for hit in shown)]),
                tracks,
                query.sample,
            )


def _hits_that_counted(outcome: Outcome) -> list[Hit]:
    hits = sorted(outcome.hits + outcome.own_hits, key=lambda hit: -hit.bits)
    return [hit for hit in hits if hit.subject not in outcome.ignored]


def _shown(hits: list[Hit]) -> list[Hit]:
    if len(hits) <= SHOWN_HITS:
        return hits
    starts, ends = [hit.query_start for hit in hits], [hit.query_end for hit in hits]
    places = {*range(SHOWN_HITS), *capped_by_range(starts, ends, SHOWN_HITS_A_RANGE)}
    return [hits[place] for place in sorted(places)[:MOST_SHOWN_HITS]]


def _tracks(outcome: Outcome, hits: Sequence[Hit], subjects: _Subjects) -> tuple[Track, ...]:
    tracks = [Track("class", c.class_id, c.name, c.regions, c.confidence) for c in outcome.calls]
    repeats: defaultdict[str, list[Domain]] = defaultdict(list)
    for domain in outcome.domains:
        if domain.start:
            repeats[domain.signature].append(domain)
    tracks += [
        Track("domain", signature, same[0].name, tuple(each.region for each in same))
        for signature, same in repeats.items()
    ]
    alignments: defaultdict[tuple[str, bool], list[Hit]] = defaultdict(list)
    for hit in hits:
        alignments[hit.subject, hit.private].append(hit)
    for best, *others in alignments.values():
        regions = tuple(filter(None, (each.query_region for each in (best, *others))))
        name = subjects.title(best)[0]
        tracks.append(Track("hit", best.subject, name, regions, round(best.identity, 2)))
    return tuple(each for each in tracks if each.regions)


def _hit_row(hit: Hit, name: str, organism: str) -> dict[str, Any]:
    start, end = hit.query_region or (None, None)
    return {
        "hit": hit.subject,
        "name": name,
        "organism": organism,
        "E-value": f"{hit.evalue:.1e}",
        "bits": round(hit.bits),
        "identity": round(hit.identity, 2),
        "query coverage": hit.query_coverage and round(hit.query_coverage, 2),
        "hit coverage": hit.subject_coverage and round(hit.subject_coverage, 2),
        "start": start,
        "end": end,
    }


def _domain_rows(outcome: Outcome) -> list[dict[str, Any]]:
    """Runs from before format 2 kept only the ids."""
    return [
        {
            "InterPro": each.interpro,
            "signature": each.signature,
            "name": each.name,
            "start": each.start or None,
            "end": each.end or None,
            "E-value": None if each.evalue is None else f"{each.evalue:.1e}",
        }
        for each in outcome.domains
    ] or [{"InterPro": each} for each in outcome.submission.domains or ()]


def _levels(outcome: Outcome, scheme: Scheme) -> list[dict[str, Any]]:
    """The calls, their ancestors, and the likeliest classes that fell short."""
    scores, called = outcome.verdict.scores, {call.class_id for call in outcome.calls}
    reached = scheme.closure(called)
    # In an ontology the ancestors run to dozens; the deepest are the ones that tell something.
    above = sorted(reached - called, key=lambda each: (-scheme.depth(each), each))[:SHOWN_CLASSES]
    short = sorted(scores.keys() - reached, key=lambda each: (-scores[each], each))[:5]
    return [
        {
            "class": each,
            "name": scheme[each].name,
            "level": scheme.depth(each),
            "confidence": scores[each],
            "status": "called"
            if each in called
            else "implied"
            if each in reached
            else "not called",
        }
        for each in sorted(
            {*called, *above, *short}, key=lambda c: (-scores[c], scheme.depth(c), c)
        )
    ]
