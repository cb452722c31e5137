"""A run's queries, with their calls and evidence, to rows and back."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple

import orjson
from peewee import fn

from ..errors import InputError
from ..records import ClassScores, digest_of
from ..results import BestHit, Outcome, Sample, Submission, mapped, qualified, sample_key
from .calls import hit_cells, insert_calls, load_calls
from .connection import Store
from .domains import Domains, Scan, load_domain_lists, save_given_domains, save_scans, stored_scans
from .genes import insert_abundances, insert_genes, load_abundances, load_genes
from .hits import load_hit_lists, save_given, save_searched
from .interning import intern_rows, intern_sequences, intern_term_lists, term_lists
from .jobs import Job
from .models import QueryRow, RunRow
from .runs import RunParameters, find_run, stored_queries
from .samples import count_in_samples, positions, samples_of
from .schemes import StoredScheme
from .signatures import interpro_of
from .views import HIT_COLUMNS

PAGE = 1000


def append_outcomes(
    work: Job,
    run: int,
    parameters: RunParameters,
    scheme: StoredScheme,
    outcomes: Sequence[Outcome],
    taxa: Mapping[str, str],
) -> None:
    """Add the next queries of a run, in one transaction. `taxa` are those of their samples."""
    store = work.store
    evidence = [(_packed(o.verdict.scores), _packed(o.verdict.evidence)) for o in outcomes]
    classes = scheme.row_ids({call.class_id for each in outcomes for call in each.calls})
    with work.writing():
        sequences = intern_sequences(store, [each.submission.sequence for each in outcomes])
        terms = intern_term_lists(
            store, [t for o in outcomes for t in (o.submission.domains or (), o.ignored)]
        )
        names = _intern_hit_names(store, outcomes)
        searched = {
            sequences[each.submission.sequence]: each
            for each in outcomes
            if each.submission.hits is None and each.submission.sequence
        }
        found = save_searched(store, parameters.search, {n: o.hits for n, o in searched.items()})
        own = {number: each.own_hits for number, each in searched.items() if each.own_hits}
        found_own = save_searched(store, parameters.own_search, own)
        given = iter(save_given(store, [o.submission.hits for o in outcomes if o.submission.hits]))
        matched = [each.submission.matches for each in outcomes if each.submission.matches]
        given_domains = iter(save_given_domains(store, matched))
        if library := parameters.settings.profiles_digest:
            usable = (o for o in outcomes if o.submission.sequence and not o.submission.problem)
            save_scans(store, Scan(library), {o.submission.sequence: o.scanned for o in usable})

        first = store.next_id("query")
        stored = stored_queries(store, run)
        samples = count_in_samples(store, run, outcomes, taxa)
        rows = []
        for offset, outcome in enumerate(outcomes):
            query = outcome.submission
            sequence, ids, hits = sequences.get(query.sequence, 0), query.domains, query.hits
            if hits is None:
                lists = 1, found.get(sequence), found_own.get(sequence)
            else:
                lists = 0, next(given) if hits else None, None
            asked = query.name, query.description, query.problem, sequence or None, query.accession
            scan = (
                int(ids is not None),
                terms.get(ids or ()),
                next(given_domains) if query.matches else None,
            )
            best = hit_cells(outcome, names)
            answer = terms.get(outcome.ignored), outcome.verdict.reason, *best
            place = first + offset, run, samples[query.sample], stored + offset + 1
            rows.append((*place, *asked, *scan, *lists, *answer))
        store.insert(
            "query",
            "id, run_id, sample_id, position, name, description, problem, sequence_id, accession,"
            " scanned, domains_id, matches_id, searched, hits_id, own_hits_id, ignored_id, reason, "
            + ", ".join(HIT_COLUMNS),
            rows,
        )
        kept = [(number, *each) for number, each in enumerate(evidence, first) if any(each)]
        store.insert("evidence", "query_id, scores, tables", kept)
        insert_calls(store, dict(enumerate(outcomes, first)), classes, names)
        numbered = {number: each.submission for number, each in enumerate(outcomes, first)}
        insert_genes(store, numbered)
        insert_abundances(store, run, numbered)
        RunRow.update(
            queries=RunRow.queries + len(outcomes),
            called=RunRow.called + sum(bool(each.calls) for each in outcomes),
        ).where(RunRow.id == run).execute()


def _intern_hit_names(store: Store, outcomes: Sequence[Outcome]) -> dict[str, int]:
    names = {each.hit_name for each in outcomes} | {c.hit_name for o in outcomes for c in o.calls}
    rows = {digest_of(f"name {each}"): (each,) for each in sorted(names - {""})}
    ids, _ = intern_rows(store, "phrase", ", text", rows)
    return {name: ids[digest] for digest, (name,) in rows.items()}


class _StoredQuery(NamedTuple):
    """Lists of terms, domains and hits are given by their ids."""

    id: int
    name: str
    residues: str
    description: str
    problem: str
    accession: str
    scanned: int
    domains: int | None
    matches: int | None
    searched: int
    hits: int | None
    own_hits: int | None
    ignored: int | None
    reason: str
    best_hit: str
    identity: float | None
    query_coverage: float | None
    subject_coverage: float | None
    sample: str
    hit_name: str = ""
    scores: bytes | None = None
    tables: bytes | None = None


_COLUMNS = """q.id, q.name, coalesce(s.residues, ''), q.description, q.problem, q.accession,
              q.scanned, q.domains_id, q.matches_id, q.searched, q.hits_id, q.own_hits_id,
              q.ignored_id, q.reason, q.best_hit, q.identity, q.query_coverage,
              q.subject_coverage, m.name"""
_FROM = """FROM query q CROSS JOIN sample m ON m.id = q.sample_id
           LEFT JOIN sequence s ON s.id = q.sequence_id"""
_OUTCOME = f"""SELECT {_COLUMNS}, coalesce(n.text, ''), e.scores, e.tables
               {_FROM} LEFT JOIN phrase n ON n.id = q.hit_name_id
               LEFT JOIN evidence e ON e.query_id = q.id"""
_IN_PAGE = "q.run_id = ? AND q.position > ? AND q.position <= ? ORDER BY q.position"


def _read(store: Store, sql: str, *parameters: object) -> list[_StoredQuery]:
    return list(starmap(_StoredQuery, store.rows(sql, *parameters)))


def _pages(store: Store, select: str, run: int, wanted: range) -> Iterator[list[_StoredQuery]]:
    for done in wanted[::PAGE]:
        yield _read(store, f"{select} WHERE {_IN_PAGE}", run, done, min(done + PAGE, wanted.stop))


def submissions(store: Store, run: int, sample: Sample | None = None) -> Iterator[Submission]:
    for rows in _pages(store, f"SELECT {_COLUMNS} {_FROM}", run, positions(store, run, sample)):
        yield from _submissions(store, rows)


def _submissions(store: Store, rows: list[_StoredQuery]) -> list[Submission]:
    domains = term_lists(store, {row.domains for row in rows})
    matches = load_domain_lists(store, {row.matches for row in rows})
    given = load_hit_lists(store, {row.hits for row in rows if not row.searched})
    ids = [row.id for row in rows]
    genes, abundances = load_genes(store, ids), load_abundances(store, ids)
    return [
        Submission(
            row.name,
            row.residues,
            row.description,
            row.problem,
            row.accession,
            domains[row.domains] if row.scanned else None,
            None if row.searched else given[row.hits],
            matches[row.matches],
            row.sample,
            genes.get(row.id),
            abundances.get(row.id, ()),
        )
        for row in rows
    ]


def outcomes(
    store: Store, run: int, sample: Sample | None = None, *, with_hits: bool, after: int = 0
) -> Iterator[Outcome]:
    for rows in _pages(store, _OUTCOME, run, positions(store, run, sample)[after:]):
        yield from _outcomes(store, run, rows, with_hits)


def outcome(store: Store, run: int, name: str, sample: Sample | None = None) -> Outcome | None:
    """The query with this name, which may be `qualified` by its sample."""

    def named(name: str, within: Sample | None) -> list[_StoredQuery]:
        wanted = positions(store, run, within)
        sql = f"""{_OUTCOME} WHERE q.run_id = ? AND q.name = ?
                  AND +q.position > ? AND +q.position <= ? ORDER BY q.sample_id LIMIT 2"""
        return _read(store, sql, run, name, wanted.start, wanted.stop)

    rows = named(name, sample)
    key, is_qualified, rest = name.partition(":")
    if is_qualified and len(rows) != 1:
        for each in [sample] if sample else samples_of(store, run):
            if key in (each.name, sample_key(each.name)):
                rows = named(rest, each) or rows
    if rows[1:]:
        one, other = (qualified(row.sample, name) for row in rows)
        raise InputError(f"several samples have a query '{name}'; say which, as {one} or {other}")
    return next(iter(_outcomes(store, run, rows, with_hits=True)), None)


def names_like(store: Store, run: int, name: str) -> list[str]:
    """A few query names that hold this one, for a hint."""
    holds = fn.instr(fn.lower(QueryRow.name), fn.lower(name))
    return store.column(QueryRow.select(QueryRow.name).where(QueryRow.run == run, holds).limit(20))


def repeated_name(store: Store, run: int, sample: str, names: Sequence[str]) -> str | None:
    """One of the `names` that the `sample` has already."""
    sql = """SELECT q.name FROM query q CROSS JOIN sample m ON m.id = q.sample_id
             WHERE q.run_id = ? AND m.name = ? AND q.name IN ({})"""
    return next((name for (name,) in store.rows_in(sql, names, run, sample)), None)


def names_repeat(store: Store, run: int) -> bool:
    """Whether any two samples have a query of the same name."""
    samples = samples_of(store, run)
    sql = """SELECT 1 FROM query q WHERE q.run_id = ? AND q.position > ? AND q.position <= ?
             AND EXISTS (SELECT 1 FROM query o
                         WHERE o.name = q.name AND o.run_id = q.run_id AND o.id < q.id) LIMIT 1"""
    later = positions(store, run)[samples[0].queries :]
    return any(store.value(sql, run, done, done + 50 * PAGE) for done in later[:: 50 * PAGE])


def _scanned(store: Store, number: int, rows: list[_StoredQuery]) -> dict[str, Domains]:
    run = find_run(store, number)
    if not run.settings.profiles_digest:
        return {}
    sequences = {row.residues for row in rows if not row.problem}
    found = stored_scans(store, Scan(run.settings.profiles_digest), sequences)
    entries = interpro_of(
        store, run.snapshot, {d.signature for each in found.values() for d in each}
    )
    return {sequence: mapped(each, entries) for sequence, each in found.items()}


def _outcomes(store: Store, run: int, rows: list[_StoredQuery], with_hits: bool) -> list[Outcome]:
    lists = {n for row in rows for n in (row.hits, row.own_hits)} if with_hits else ()
    hits = load_hit_lists(store, lists)
    ignored = term_lists(store, {row.ignored for row in rows})
    scanned = _scanned(store, run, rows)
    calls = load_calls(store, [row.id for row in rows])
    return [
        Outcome(
            submission,
            tuple(calls.get(row.id, ())),
            ClassScores(_unpacked(row.scores), row.reason, _unpacked(row.tables)),
            BestHit(row.best_hit, row.identity, row.query_coverage, row.subject_coverage),
            hits.get(row.hits, ()),
            hits.get(row.own_hits, ()),
            ignored[row.ignored],
            row.hit_name,
            scanned.get(row.residues, ()),
        )
        for submission, row in zip(_submissions(store, rows), rows, strict=True)
    ]


def _packed(value: object) -> bytes:
    # A small window: setting up zlib's default one costs more than compressing a kilobyte.
    return zlib.compress(orjson.dumps(value), 3, wbits=11) if value else b""


def _unpacked(packed: bytes | None) -> Any:
    return orjson.loads(zlib.decompress(packed)) if packed else {}
