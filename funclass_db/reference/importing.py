"""Files into the cache: entries, InterPro's mappings, and the GO and EC schemes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain
from typing import NamedTuple

from ..errors import InputError
from ..formats.domains.interpro2go import read_interpro2go
from ..formats.domains.interpro_xml import is_interpro_xml, read_signatures
from ..formats.entries.reader import recognise
from ..formats.files.source import open_source, rereadable
from ..formats.schemes.class_resolver import combined_ec
from ..formats.schemes.reader import read_scheme
from ..progress import log
from ..records import PathLike
from ..scheme import Scheme
from ..store.connection import Store
from ..store.importing import BATCH, next_snapshot
from ..store.packing import Packed
from ..store.reference import Reference
from ..store.schemes import cache_scheme, cached_scheme
from ..support.files import file_names
from ..support.memory import few_collections
from .background_reader import packed_batches


class ImportReport(NamedTuple):
    added: int
    changed: int
    unchanged: int
    retired: int
    mappings: int
    schemes: tuple[str, ...]
    snapshot: int
    entries: int
    """In the whole reference, afterwards."""
    signatures: int = 0


@few_collections()
def import_files(store: Store, paths: Sequence[PathLike], full: bool, release: str) -> ImportReport:
    with ExitStack() as stack:
        files: defaultdict[str, list[PathLike]] = defaultdict(list)
        for path in paths:
            source = stack.enter_context(rereadable(path))
            files[_kind_of(source)].append(source)
        if full and not files["entries"]:
            raise InputError("--full needs a file of entries")
        schemes = [_cacheable_scheme(path) for path in files["scheme"]]
        pairs = {pair for path in files["interpro2go"] for pair in read_interpro2go(path)}
        signatures = {pair for path in files["signatures"] for pair in read_signatures(path)}
        readers = [stack.enter_context(closing(packed_batches(p, BATCH))) for p in files["entries"]]
        batches = chain.from_iterable(readers)
        ahead = _read_ahead(batches)
        seen: set[str] = set()
        with next_snapshot(store, file_names(*paths), release) as draft:
            for batch in ahead:
                draft.add(batch)
                if full:
                    seen.update(batch.entries)
            if full:
                draft.retire_reviewed_except(seen)
            if pairs:
                draft.set_interpro2go(pairs)
            if signatures:
                draft.set_signatures(signatures)
            draft.also(lambda: _cache_schemes(store, schemes))
    if signatures:
        log.info("InterPro: the entries of %s signatures", f"{len(signatures):,}")
    counts, reference = draft.counts, Reference(store).info
    return ImportReport(
        **vars(counts),
        schemes=tuple(f"{each.notation} {each.release}".strip() for each in schemes),
        snapshot=reference.snapshot,
        entries=reference.entries,
    )


def _kind_of(path: PathLike) -> str:
    with open_source(path) as source:
        if is_interpro_xml(source):
            return "signatures"
    return recognise(path)


def _read_ahead(batches: Iterator[Packed]) -> Iterator[Packed]:
    """So that a fault in files of ordinary size shows before the database is touched."""
    first, held = [], 0
    while held < BATCH and (batch := next(batches, None)):
        first.append(batch)
        held += len(batch.entries)
    return chain(first, batches)


def _cacheable_scheme(path: PathLike) -> Scheme:
    scheme = read_scheme(path)
    if scheme.notation not in ("ec", "ontology"):
        raise InputError("is a class scheme; give it to `funclass train` as --scheme", path)
    return scheme


def _cache_schemes(store: Store, schemes: list[Scheme]) -> None:
    for scheme in schemes:
        last = cached_scheme(store, "ec") if scheme.notation == "ec" else None
        cache_scheme(store, combined_ec(last, scheme) if last else scheme)
