"""InterPro's curated mapping to GO."""

import re
from collections.abc import Iterator

from ...records import PathLike
from ..entries.identifiers import GO_ID, INTERPRO_ID
from ..files.source import Source, open_source

_MAPPING = re.compile(rf"InterPro:({INTERPRO_ID.pattern}) .*; *({GO_ID.pattern})\s*")


def is_interpro2go(source: Source) -> bool:
    return bool(re.match(r"(?:!.*\n\s*)*+InterPro:IPR", source.head))


def release_of(source: Source) -> str:
    dated = re.search(r"^!(?:version )?date: *(\S+)", source.head, re.MULTILINE)
    return dated[1].replace("/", "-") if dated else ""


def read_interpro2go(path: PathLike) -> Iterator[tuple[str, str]]:
    """Pairs of InterPro id and GO id."""
    with open_source(path) as source:
        if not is_interpro2go(source):
            raise source.error("this is not an interpro2go file")
        for number, line in source.lines():
            if mapping := _MAPPING.fullmatch(line):
                yield mapping[1], mapping[2]
            elif line.strip() and not line.startswith("!"):
                raise source.error("expected 'InterPro:IPR... name > GO:name ; GO:id'", number)
