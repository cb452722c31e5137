"""Hits of DNA queries, in bases, to hits of the proteins that they show."""

import marshal
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from ...errors import InputError
from ...records import Hit, PathLike, SequenceRecord
from ..entries.identifiers import short_names
from ..hits.reader import read_hits
from .aligned import AlignedGene, Alignment, continues
from .frames import Stretch
from .transcripts import Transcript, frames_of, transcript

QueryHits = tuple[str, list[Hit]]


def is_blastx(path: PathLike) -> bool:
    """Whether the first alignment that shows it covers about three letters a column."""
    for _, hits in read_hits(path):
        for hit in hits:
            columns = hit.length or (hit.subject_region.length if hit.subject_region else 0)
            if hit.query_region and columns:
                return hit.query_region.length > 1.5 * columns
    return False


class HitFile:
    """Hits set aside in a temporary file, so that memory holds only 16 bytes a query."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._keys, self._offsets = file, array("q"), array("q")
        self._is_sorted = True

    def add(self, name: str, hits: Sequence[Hit]) -> None:
        self._keys.append(hash(name))
        self._offsets.append(self._file.seek(0, 2))
        self._is_sorted = False
        marshal.dump((name, [tuple(each) for each in hits]), self._file)

    def __iter__(self) -> Iterator[QueryHits]:
        return map(self._at, self._offsets)

    def of(self, name: str) -> list[Hit]:
        if not self._is_sorted:
            self._sort()
        at, found = bisect_left(self._keys, hash(name)), []
        while at < len(self._keys) and self._keys[at] == hash(name):
            stored, hits = self._at(self._offsets[at])
            found += hits if stored == name else []
            at += 1
        return found

    def _sort(self) -> None:
        import numpy as np

        order = np.argsort(self._keys, kind="stable")
        for column in map(np.asarray, (self._keys, self._offsets)):
            column[:] = column[order]
        self._is_sorted = True

    def _at(self, offset: int) -> QueryHits:
        self._file.seek(offset)
        name, hits = marshal.load(self._file)
        return name, list(map(Hit._make, hits))


@contextmanager
def hit_file() -> Iterator[HitFile]:
    with TemporaryFile(prefix="funclass-") as file:
        yield HitFile(file)


class Blastx:
    """Places the `given` hits on their DNA, and adds them to `converted` as hits of proteins."""

    def __init__(self, given: HitFile, converted: HitFile, code: int, path: str | None) -> None:
        self._given, self._converted, self._code, self._path = given, converted, code, path

    def transcripts(self, records: Iterable[SequenceRecord]) -> Iterator[Transcript]:
        matched, last_with_hits = False, None
        for record in records:
            spellings = record.name, f"lcl|{record.name}", *short_names(record.name)
            hits = next(filter(None, map(self._given.of, spellings)), [])
            if not hits and record.name == f"{last_with_hits}/2":
                cause = f"two mates are named '{last_with_hits}'; give reads distinct names"
                raise InputError(f"{cause}, and search again", self._path)
            matched, last_with_hits = matched or bool(hits), record.name if hits else None
            frames = frames_of(record, self._code)
            found = [self._alignment(each, record) for each in hits] if frames.length else []
            read = transcript(record, frames, found)
            self._convert(read, sorted(found))
            yield read
        if not matched:
            raise InputError("none of its query names is among the queries given", self._path)

    def _alignment(self, hit: Hit, record: SequenceRecord) -> Alignment:
        length, region = len(record.sequence), hit.query_region
        if not (region and region.length >= 3 and region.start > 0 and region.end <= length) or (
            hit.query_length not in (0, length)
        ):
            cause = f"the hit of '{record.name}' to {hit.subject} does not fit its {length:,} bases"
            raise InputError(f"{cause}; was another file searched?", self._path)
        if hit.query_start <= hit.query_end:
            return Alignment(Stretch(1, region.start - 1, region.end), hit)
        return Alignment(Stretch(-1, length - region.end, length - region.start + 1), hit)

    def _convert(self, read: Transcript, in_order: Sequence[Alignment]) -> None:
        longest = max((each.stretch.length for each in in_order), default=0)
        for number, gene in enumerate(read.genes):
            strand, start, end = gene.extent
            low, high = (
                bisect_left(in_order, (strand, at), key=lambda each: each.stretch[:2])
                for at in (start - longest, end)
            )
            self._converted.add(read.name_of(number), _hits_on(gene, in_order[low:high]))


def _hits_on(gene: AlignedGene, in_order: Iterable[Alignment]) -> list[Hit]:
    """Best first. Alignments that a frameshift parts count as one."""
    length = sum(part.length for part in gene.parts) // 3
    chains: dict[str, list[list[Alignment]]] = {}
    for each in filter(lambda each: _is_in_frame(each.stretch, gene), in_order):
        of_subject = chains.setdefault(each.hit.subject, [])
        if of_subject and continues(of_subject[-1][-1], each):
            of_subject[-1].append(each)
        else:
            of_subject.append([each])
    hits = [
        _as_one(c, gene)._replace(query_length=length) for each in chains.values() for c in each
    ]
    return sorted(hits, key=lambda hit: (-hit.bits, hit.evalue, hit.subject))


def _is_in_frame(stretch: Stretch, gene: AlignedGene) -> bool:
    """Whether it overlaps a part of the gene that has the frame of one of its ends."""
    return any(
        part.start % 3 in (stretch.start % 3, stretch.end % 3)
        and max(part.start, stretch.start) < min(part.end, stretch.end)
        for part in gene.parts
    )


def _as_one(chain: Sequence[Alignment], gene: AlignedGene) -> Hit:
    """Where two alignments overlap on the subject, the second counts for what it adds."""
    hit = chain[0].hit
    for _, more in chain[1:]:
        covered = more.subject_end - more.subject_start + 1
        new = min(max(more.subject_end - hit.subject_end, 0) / max(covered, 1), 1)
        bits, columns = new * more.bits, round(new * more.length)
        identical = hit.identity * hit.length + more.identity * columns
        hit = hit._replace(
            evalue=min(hit.evalue * 2**-bits, more.evalue),
            bits=round(max(hit.bits + bits, more.bits), 1),
            identity=identical / (hit.length + columns) if hit.length else hit.identity,
            length=hit.length + columns,
            subject_end=max(hit.subject_end, more.subject_end),
            mismatches=hit.mismatches + round(new * more.mismatches),
            gap_openings=hit.gap_openings + round(new * more.gap_openings),
        )
    start, end = chain[0].stretch.start, max(each.stretch.end for each in chain)
    first, last = (_residues_before(at, gene) for at in (start, end))
    return hit._replace(query_start=min(first + 1, max(last, 1)), query_end=max(last, 1))


def _residues_before(base: int, gene: AlignedGene) -> int:
    return sum(min(max(base - part.start, 0), part.length) // 3 for part in gene.parts)
