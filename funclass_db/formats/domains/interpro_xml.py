"""InterPro's own list of its entries, `interpro.xml`, for the signatures that each one holds."""

import re
from collections.abc import Iterator

from ...records import PathLike
from ..entries.identifiers import INTERPRO_ID
from ..files.json_records import expecting
from ..files.source import Source, open_source
from ..files.xml_records import root_tag, xml_records


def is_interpro_xml(source: Source) -> bool:
    return root_tag(source) == "interprodb"


def release_of(source: Source) -> str:
    own = re.search(r'<dbinfo[^>]*dbname="INTERPRO"[^>]*>', source.head)
    version = own and re.search(r'\bversion="([^"]*)"', own[0])
    return version[1] if version else ""


def read_signatures(path: PathLike) -> Iterator[tuple[str, str]]:
    """Pairs of InterPro id and signature."""
    with open_source(path) as source:
        yield from source.at_least_one(_pairs(source), "it lists no InterPro entry's signatures")


def _pairs(source: Source) -> Iterator[tuple[str, str]]:
    for line, entry in xml_records(source, {"interpro"}):
        with expecting("an InterPro entry", source, line):
            if not INTERPRO_ID.fullmatch(entry.attrib["id"]):
                raise ValueError
            # An abstract cites signatures of other entries with the same tag.
            members = [each.attrib["dbkey"] for each in entry.iterfind("member_list/db_xref")]
        yield from ((entry.attrib["id"], each) for each in members)
