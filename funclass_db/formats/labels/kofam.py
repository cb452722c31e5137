"""KofamScan's `detail`, `detail-tsv` and `mapper-one-line` outputs, as labels.

Its `mapper` output is a plain table of two columns.
"""

import re
from collections.abc import Iterator, Sequence

from ...records import LabelRow
from ..files.source import Source
from ..files.tables import title_key

_DETAIL = re.compile(r"#\s+gene\sname\s+KO\s+thrshld")
_ONE_LINE = re.compile(r"^\S+\tK[0-9]{5}\tK[0-9]{5}(?:\t|$)", re.MULTILINE)
_KO = re.compile(r"K[0-9]{5}")


def is_kofam(source: Source) -> bool:
    first = source.head.partition("\n")[0].split()
    return bool(
        _DETAIL.match(source.head)
        or (all(map(_KO.fullmatch, first[1:])) and _ONE_LINE.search(source.head))
    )


def kofam_rows(source: Source, columns: Sequence[str]) -> Iterator[LabelRow]:
    """In the detailed forms, only the hits that a `*` marks as above their KO's threshold."""
    if any(title_key(column) != "ko" for column in columns):
        raise source.error("the classes of KofamScan's output are its KOs; drop --column")
    is_detailed = bool(_DETAIL.match(source.head))
    for line, text in source.lines():
        if not text.strip() or (is_detailed and not text.startswith("*")):
            continue
        key, *kos = text[1:].split()[:2] or [""] if is_detailed else text.split()
        if not all(map(_KO.fullmatch, kos)) or (is_detailed and not kos):
            raise source.error("a row of KofamScan's output needs a gene and a KO", line)
        for ko in kos or [""]:
            yield LabelRow((key,), ko, line)
