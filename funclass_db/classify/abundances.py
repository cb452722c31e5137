"""A table of abundances, joined to the queries of a run's samples."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cache

from ..errors import InputError
from ..formats.entries.identifiers import short_names
from ..formats.samples.abundances import AbundanceTable, open_abundances
from ..progress import log
from ..records import PathLike
from ..results import Submission
from ..store.spool import Spool
from ..store.spooled_abundances import Cells, SpooledAbundances

_PRODIGAL = re.compile(r"# \d+ # \d+ # -?1(?: # ID=([^;]+))?")


def add_abundances(spool: Spool, path: PathLike, samples: Collection[str]) -> list[str]:
    """Gives the columns that the run keeps: these `samples`, or else those of a catalogue of genes.

    If a column is named after a sample, each sample has its own. Otherwise one column is for
    whichever sample has the gene, and several are samples that all measured the same genes.
    """
    held, sample_of = spool.abundances, matcher(samples)
    held.clear()
    with open_abundances(path) as table:
        columns = _load(held, table, sample_of, path)
    own = {sample for each in columns if (sample := sample_of(each))}
    if own and (lacking := [each for each in samples if each not in own]):
        raise InputError(
            f"has nothing for the sample '{lacking[0]}', though it has for others", path
        )
    counts = Counter[str]()
    held.know_as(_ids(spool, samples, counts))
    if (kind := held.likeliest_kind()) is None:
        raise InputError("none of its ids is that of a query, or of a query's contig", path)
    if not own and (shared := held.shared_id(kind)):
        cause = "'{}' is in the samples {} and {}".format(*shared)
        raise InputError(
            f"{cause}; name the columns after the samples, or add a column 'sample'", path
        )
    is_catalogue = not own and len(columns) > 1
    named = Counter[str]()
    for position, sample, cells in held.matches(kind, scoped=bool(own)):
        named[sample] += 1
        if cells:
            held.give(position, cells if is_catalogue else [(sample, cells[0][1])])
    if unnamed := [each for each in counts if not named[each]]:
        raise InputError(f"names no query of the sample '{unnamed[0]}'", path)
    if missing := counts.total() - named.total():
        log.warning("%s: %s queries have no row, and count as 0", path, f"{missing:,}")
    if unused := held.unused_ids(kind):
        log.warning("%s: %s of its ids are no query's, and were ignored", path, f"{unused:,}")
    if is_catalogue:
        log.info("%s: its %d columns are samples that share the genes", path, len(columns))
    return columns if is_catalogue else list(samples)


def matcher(names: Collection[str]) -> Callable[[str], str | None]:
    """Finds the name that a title stands for, though R or a person changed case or punctuation."""

    def plain(name: str) -> str:
        return re.sub(r"^x(?=\d)", "", re.sub(r"[\W_]", "_", name).casefold())

    uses, exact = Counter(map(plain, names)), set(names)
    by_plain = {plain(each): each for each in names if uses[plain(each)] == 1}
    return cache(lambda title: title if title in exact else by_plain.get(plain(title)))


def _load(
    held: SpooledAbundances,
    table: AbundanceTable,
    sample_of: Callable[[str], str | None],
    path: PathLike,
) -> list[str]:
    """Gives the table's columns or, if it is long, its samples."""
    columns = dict.fromkeys(table.columns)
    has_own = any(map(sample_of, columns))
    for line, key, cells, sample in table.rows:
        parts: list[tuple[str, Cells]] = [("", cells)]
        if sample:
            columns[sample] = None
            parts = [(sample_of(sample) or sample, [(sample, value) for _, value in cells])]
        elif has_own:
            parts = [("", []), *((own, [c]) for c in cells if (own := sample_of(c[0])))]
        for scope, part in parts:
            if (first := held.add(key, scope, line, part)) is not None:
                raise InputError(f"'{key}' has an abundance at line {first} too", path, line)
    return list(columns)


def _ids(
    spool: Spool, samples: Collection[str], counts: Counter[str]
) -> Iterator[tuple[int, str, str, int]]:
    """Also `counts` the proteins of each sample."""
    for sample in samples:
        for position, query in spool.numbered(sample):
            if not query.problem:
                counts[sample] += 1
                for kind, keys in enumerate(_known_as(query)):
                    yield from ((kind, key, sample, position) for key in keys if key)


def _known_as(query: Submission) -> tuple[list[str], ...]:
    """Its name, an aligner's short forms of that, its id in Prodigal's GFF, and its contig."""
    prodigal = _PRODIGAL.match(query.description)
    contig = query.location.contig if query.location else ""
    if prodigal:
        contig = query.name.rpartition("_")[0]
    return [query.name], short_names(query.name), [prodigal[1]] if prodigal else [], [contig]
