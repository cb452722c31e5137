"""The 2003 paper's text form of a base: one instance a line, in five tab-separated fields.

Keywords and classes are lists joined by `;`, where an item that holds one is put in quotes.
"""

import csv
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from ...records import PathLike
from ..files.source import open_source
from ..output.tables import one_line


class TextInstance(NamedTuple):
    accession: str
    description: str
    function: str
    keywords: tuple[str, ...]
    classes: tuple[str, ...]


def write_base_text(instances: Iterable[TextInstance], out: TextIO) -> None:
    for *texts, keywords, classes in instances:
        out.write("\t".join(map(one_line, [*texts, _joined(keywords), _joined(classes)])) + "\n")


def read_base_text(path: PathLike) -> Iterator[tuple[int, TextInstance]]:
    with open_source(path) as source:
        for line, text in source.lines():
            if not text.strip():
                continue
            fields = [field.strip() for field in text.split("\t")]
            if len(fields) != len(TextInstance._fields) or not fields[0]:
                expected = ", ".join(TextInstance._fields)
                raise source.error(f"expected five tab-separated fields ({expected})", line)
            accession, description, function, keywords, classes = fields
            try:
                lists = _split(keywords), _split(classes)
            except csv.Error:
                raise source.error("a keyword or class is far too long", line) from None
            yield line, TextInstance(accession, description, function, *lists)


def _joined(items: Iterable[str]) -> str:
    return ";".join('"' + i.replace('"', '""') + '"' if ";" in i or '"' in i else i for i in items)


def _split(field: str) -> tuple[str, ...]:
    items = next(csv.reader([field], delimiter=";", skipinitialspace=True))
    return tuple(sorted({item.strip() for item in items} - {""}))
