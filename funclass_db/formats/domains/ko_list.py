"""KOfam's `ko_list`: the threshold of each KEGG Orthology profile."""

import math
from typing import NamedTuple

from ...records import PathLike
from ..files.source import open_source

_COLUMNS = ("knum", "threshold", "score_type", "definition")


class KoThreshold(NamedTuple):
    bits: float | None
    """None if KEGG could set none. KofamScan then never assigns the number."""
    of_domain: bool
    """It is for the best domain's score, and not for the whole sequence's."""
    definition: str


def read_ko_list(path: PathLike) -> dict[str, KoThreshold]:
    with open_source(path) as source:
        rows = ((line, text.split("\t")) for line, text in source.lines() if text.strip())
        line, titles = next(rows)
        if not set(_COLUMNS) <= set(titles):
            raise source.error(f"expected the columns {', '.join(_COLUMNS)}", line)
        places, thresholds = [titles.index(each) for each in _COLUMNS], {}
        for line, cells in rows:
            try:
                number, threshold, kind, definition = (cells[place] for place in places)
                bits = None if threshold == "-" else float(threshold)
                if bits is not None and not (math.isfinite(bits) and kind in ("full", "domain")):
                    raise ValueError
            except (IndexError, ValueError):
                cause = "expected a K number, a threshold or '-', and 'full' or 'domain'"
                raise source.error(cause, line) from None
            thresholds[number] = KoThreshold(bits, kind == "domain", definition)
        return thresholds
