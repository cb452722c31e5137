"""The built-in search by itself."""

from collections.abc import Iterator

from .. import progress, search
from ..errors import InputError
from ..records import Hit
from ..store.reference import Reference
from ..store.spool import spool
from ..support.batching import batched
from .inputs import Sequences, add_sequences

BATCH = 2000


def search_reference(
    reference: Reference, sequences: "Sequences", sensitive: bool, threads: int | None
) -> Iterator[tuple[str, tuple[Hit, ...]]]:
    if not reference.residues:
        raise InputError("there is no cached sequence to search; `funclass import` some first")
    with spool() as queries:
        add_sequences(queries, sequences)
        searcher = search.Searcher(reference.targets, sensitive=sensitive, threads=threads)
        for done, batch in enumerate(batched(queries, BATCH)):
            progress.report("Searching", done * BATCH, queries.count)
            for query in batch:
                if query.problem:
                    progress.log.warning("'%s' is skipped: %s", query.name, query.problem)
            found = searcher.search(["" if query.problem else query.sequence for query in batch])
            yield from zip((query.name for query in batch), found, strict=True)
