"""A protein with its regions, domains and hits, drawn in text."""

import shutil
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..formats.output.tables import one_line
from ..records import Region
from ..scheme import full_title

if TYPE_CHECKING:
    from ..classify.explain import Explanation

_MARKS = {"class": "#", "domain": "=", "hit": "-"}
_KIND, _PLACES = 7, 12


def drawing(why: "Explanation") -> Iterator[str]:
    """Plain ASCII, which every terminal and log can show."""
    columns = max(shutil.get_terminal_size().columns, 60)
    width = min(columns * 2 // 5, 60)
    yield f"{'':{_KIND}}1{why.length:>{width + 1}}"
    for track in why.tracks:
        bar = _bar(track.regions, why.length, width, _MARKS[track.kind])
        places = ",".join(f"{start}-{end}" for start, end in sorted(track.regions))
        score = {"class": "{:.2f} ", "hit": "{:.0%} "}.get(track.kind, "").format(track.score)
        title = one_line(full_title(track.id, track.name))
        line = f"{track.kind:{_KIND}}|{bar}| {places:{_PLACES - 1}} {score}{title}"
        yield line if len(line) <= columns else f"{line[: columns - 3]}..."


def _bar(regions: Sequence[Region], length: int, width: int, mark: str) -> str:
    cells = [" "] * width
    for start, end in regions:
        first = (start - 1) * width // length
        last = max(round(end * width / length), first + 1)
        cells[first:last] = mark * (last - first)
    return "".join(cells)
