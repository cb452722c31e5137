"""The built-in search by itself."""

from collections.abc import Iterator

from .. import progress, search
from ..errors import InputError
from ..records import Hit, digest_of
from ..results import Sample
from ..settings import Settings
from ..store.content import Content
from ..store.reference import Reference, StoredTargets
from ..store.spool import spool
from ..support.batching import batched
from .inputs import SequenceReader
from .samples import UNNAMED, Inputs, SampleInput, Sequences

BATCH = 2000


def search_reference(
    reference: Reference, sequences: "Sequences", sensitive: bool, threads: int | None
) -> Iterator[tuple[str, tuple[Hit, ...]]]:
    if not reference.residues:
        raise InputError(
            "there is no cached sequence to search; `funclass import` some first, or search a"
            " base's proteins with --base"
        )
    return _search(reference.targets, sequences, sensitive, threads)


def search_instances(
    content: Content, sequences: "Sequences", sensitive: bool, threads: int | None
) -> Iterator[tuple[str, tuple[Hit, ...]]]:
    """As if the instances' sequences, as they were trained on, were the whole reference."""
    if not (members := content.sequence_digests()):
        raise InputError(f"no instance of {content.version} has a sequence to search")
    digest = digest_of("\n".join(f"{key} {digest.hex()}" for key, digest in members)).hex()
    targets = StoredTargets(content.store, digest, lambda: members)
    own = {key for key, is_private in content.select("e.private") if is_private}
    for name, hits in _search(targets, sequences, sensitive, threads):
        yield name, tuple(hit._replace(private=hit.subject in own) for hit in hits)


def _search(
    targets: StoredTargets, sequences: "Sequences", sensitive: bool, threads: int | None
) -> Iterator[tuple[str, tuple[Hit, ...]]]:
    with spool() as queries:
        searcher = search.Searcher(targets, sensitive=sensitive, threads=threads)
        given = Inputs([SampleInput(Sample(UNNAMED), sequences)], [])
        SequenceReader(queries, Settings(), searcher.search, threads).read(given)
        for done, batch in enumerate(batched(queries, BATCH)):
            progress.report("Searching", done * BATCH, queries.count)
            for query in batch:
                if query.problem:
                    progress.log.warning("'%s' is skipped: %s", query.name, query.problem)
            found = searcher.search(["" if query.problem else query.sequence for query in batch])
            yield from zip((query.name for query in batch), found, strict=True)
