"""A scratch database for a run's input.

All input is checked, and joined by query name within each sample, before the run starts, and
memory stays flat however many queries there are.
"""

import hashlib
import marshal
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Literal

from ..errors import InputError, StoreError
from ..records import GeneLocation, Hit, PathLike, Region
from ..results import Domain, Submission, without_overlaps
from ..support.ranges import capped_by_range
from .content import Content
from .spooled_abundances import SpooledAbundances

Kind = Literal["hits", "domains", "profile matches"]
"""Domains are InterProScan's, and profile matches HMMER's."""
MAX_GIVEN_HITS = 500
"""For each range of a query; as many again may be to instances."""


@contextmanager
def spool() -> Iterator["Spool"]:
    with closing(sqlite3.connect("")) as scratch:  # on disk once it outgrows its cache
        try:
            yield Spool(scratch)
        except sqlite3.OperationalError as error:
            raise StoreError(f"the temporary folder cannot hold the queries: {error}") from error


class Spool:
    """What is added goes to the sample that was begun last."""

    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._scratch = scratch
        self._hash = hashlib.sha256()
        self.sample = ""
        self._kinds: dict[str, set[Kind]] = {}
        self._offsets: dict[str, int] = {}
        self.count = 0
        scratch.executescript(
            """PRAGMA journal_mode = OFF;
               CREATE TABLE query (position INTEGER PRIMARY KEY, sample, name TEXT, line, sequence,
                                   description, problem, accession, location,
                                   UNIQUE (sample, name));
               CREATE TABLE alias (sample, name TEXT, position,
                                   PRIMARY KEY (sample, name, position)) WITHOUT ROWID;
               CREATE TABLE part (position, kind, items);
               CREATE INDEX part_position ON part (position);"""
        )
        self.abundances = SpooledAbundances(scratch, self._hash.update)

    @property
    def digest(self) -> str:
        """Of all that was added, whatever the samples are named."""
        return self._hash.hexdigest()[:32]

    def begin(self, sample: str) -> None:
        if self.count:
            self._hash.update(b"sample")
        self.sample, self._offsets[sample] = sample, self.count

    def add(
        self,
        query: Submission,
        path: PathLike | None = None,
        line: int = 0,
        aliases: Iterable[str] = (),
    ) -> None:
        """A name that comes again with the same sequence is the same query."""
        location = query.location and marshal.dumps(tuple(query.location))
        given = query.sequence, query.description, query.problem, query.accession, location
        row = self.count + 1, self.sample, query.name, line, *given
        if self._scratch.execute(
            "INSERT OR IGNORE INTO query VALUES (?,?,?,?,?,?,?,?,?)", row
        ).rowcount:
            self.count += 1
            self._hash.update(repr(query[:5] + (query.location or ())).encode())
            for alias in aliases:
                self._scratch.execute(
                    "INSERT OR IGNORE INTO alias VALUES (?,?,?)", (self.sample, alias, self.count)
                )
            if query.abundances:
                self.abundances.give(self.count, query.abundances)
            return
        sql = "SELECT line, sequence FROM query WHERE sample = ? AND name = ?"
        first_line, sequence = self._scratch.execute(sql, (self.sample, query.name)).fetchone()
        if sequence != query.sequence:
            where = f" at line {first_line}" if path else ""
            raise InputError(f"'{query.name}' has another sequence{where}", path, line)

    def expect(self, kind: Kind) -> None:
        """A file of this kind was given, so a query that it leaves out has none."""
        self._kinds.setdefault(self.sample, set()).add(kind)
        self._hash.update(kind.encode())

    def attach(self, name: str, kind: Kind, items: Iterable[Any], *, create: bool) -> bool:
        """Give a query more hits or domains. False if there is no such query."""

        def named_in(table: str) -> list[tuple[int]]:
            sql = f"SELECT position FROM {table} WHERE sample = ? AND name = ?"
            return self._scratch.execute(sql, (self.sample, name)).fetchall()

        found = named_in("query")
        if not found and create:
            self.add(Submission(name))
            found = [(self.count,)]
        if len(found := found or named_in("alias")) != 1:
            return False
        plain = list(map(tuple, items))
        self._hash.update(repr((name, plain)).encode())
        self._scratch.execute(
            "INSERT INTO part VALUES (?,?,?)", (*found[0], kind, marshal.dumps(plain))
        )
        return True

    def __iter__(self) -> Iterator[Submission]:
        return self.submissions(None)

    def numbered(self, sample: str) -> Iterator[tuple[int, Submission]]:
        """The queries of a sample, with their positions."""
        return enumerate(self.submissions(None, sample), self._offsets[sample] + 1)

    def submissions(
        self, content: Content | None, sample: str | None = None
    ) -> Iterator[Submission]:
        """Where hits are too many, other entries do not crowd out the instances of `content`."""
        for position, of_sample, location, *columns in self._scratch.execute(
            """SELECT position, sample, location, name, sequence, description, problem, accession
               FROM query WHERE position > ?""",
            (0 if sample is None else self._offsets[sample],),
        ):
            if sample not in (None, of_sample):
                return
            query = Submission(*columns)._replace(
                sample=of_sample,
                location=location and GeneLocation._make(marshal.loads(location)),
                abundances=self.abundances.of(position),
            )
            parts: dict[str, list[Any]] = {kind: [] for kind in self._kinds.get(of_sample, ())}
            if parts:
                sql = "SELECT kind, items FROM part WHERE position = ?"
                for kind, items in self._scratch.execute(sql, (position,)):
                    parts[kind] += marshal.loads(items)
            if "domains" in parts:
                matches = sorted(set(map(Domain._make, parts["domains"])), key=repr)
                query = _with_domains(query, matches, {each.interpro for each in matches} - {""})
            if "profile matches" in parts:
                matches = [*without_overlaps(map(Domain._make, parts["profile matches"]))]
                query = _with_domains(query, matches, {each.id for each in matches})
            if "hits" in parts or query.accession or query.problem:
                hits = _ranked(parts.get("hits", ()), len(query.sequence))
                query = query._replace(hits=_capped(hits, content))
            yield query


def _with_domains(query: Submission, matches: list[Domain], ids: set[str]) -> Submission:
    return query._replace(domains=tuple(sorted(ids)), matches=tuple(matches))


def _ranked(rows: Iterable[tuple[Any, ...]], query_length: int) -> list[Hit]:
    """Best first, less those that mostly repeat their subject's better alignments."""
    kept = []
    covered: defaultdict[tuple[str, bool], list[Region]] = defaultdict(list)
    for hit in sorted(map(Hit._make, rows), key=lambda hit: (-hit.bits, hit.evalue, hit)):
        better, region = covered[hit.subject, hit.private], _range_of(hit)
        if 2 * sum(map(region.overlap, better)) < region.length:
            better.append(region)
            kept.append(hit._replace(query_length=hit.query_length or query_length))
    return kept


def _capped(hits: list[Hit], content: Content | None) -> tuple[Hit, ...]:
    if len(hits) <= MAX_GIVEN_HITS:
        return tuple(hits)
    instances = content.instances({hit.subject for hit in hits}) if content else {}
    keys = {(each.accession, each.private) for each in instances.values()}
    kept: set[Hit] = set()
    for rivals in (hits, [hit for hit in hits if (hit.subject, hit.private) in keys]):
        ranges = list(map(_range_of, rivals))
        places = capped_by_range([r.start for r in ranges], [r.end for r in ranges], MAX_GIVEN_HITS)
        kept.update(rivals[place] for place in places)
    return tuple(hit for hit in hits if hit in kept)


def _range_of(hit: Hit) -> Region:
    """Alignments without coordinates all count as lying in one place."""
    return hit.query_region or Region(0, 0)
