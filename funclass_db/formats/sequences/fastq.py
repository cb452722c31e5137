"""FASTQ reads, without their qualities."""

from collections.abc import Iterator
from itertools import islice

from ...records import SequenceRecord
from ..files.source import Source


def is_fastq(source: Source) -> bool:
    return source.head.startswith("@")


def fastq_records(source: Source) -> Iterator[SequenceRecord]:
    """Each read of four lines. A mate that follows under the same name gets `/2`."""
    lines, last = source.lines(), ""
    for line, header in lines:
        if not header.strip():
            continue
        rest = [text.strip() for _, text in islice(lines, 3)]
        bases, plus, qualities = [*rest, "", "", ""][:3]
        if header[0] != "@" or plus[:1] != "+" or len(bases) != len(qualities):
            cause = "this is no whole FASTQ read of four lines; is the file cut off?"
            raise source.error(cause, line)
        name, description = [*header[1:].split(None, 1), "", ""][:2]
        unique = f"{name}/2" if name and name == last else name or f"unnamed_{line}"
        yield SequenceRecord(unique, bases, description.strip(), line)
        last = name
