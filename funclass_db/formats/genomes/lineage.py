"""The lineage that a GenBank or EMBL file states for its records."""

import re
from pathlib import Path

from ...records import PathLike
from ..files.source import open_source
from .genbank import is_genbank


def stated_lineage(path: PathLike) -> tuple[str, ...]:
    """The taxa that all its records share, from the root down. Empty for any other file."""
    if not Path(path).is_file():  # a pipe has been read already
        return ()
    records: list[str] = []
    with open_source(path) as source:
        below_organism = False
        for _, text in source.lines() if is_genbank(source) else ():
            if text.startswith(("LOCUS ", "ID   ")):
                records.append("")
            if records and (text.startswith("OC   ") or (below_organism and text[:12].isspace())):
                records[-1] += text[5:]
            else:
                below_organism = text.startswith("  ORGANISM")
    first, *others = (re.split(r"\s*;\s*", each.strip(" .")) for each in {*records} or {""})
    return tuple(each for each in first if each and all(each in other for other in others))
