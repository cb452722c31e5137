"""Labels that are in memory: a DataFrame, a Series or a dict. pandas is never imported."""

import sys
from collections.abc import Iterable, Iterator
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from ...records import LabelRow
from ..files.source import Origin
from ..files.tables import OPENING_ROWS
from ..schemes.notation import tidy_label
from .label_set import Label
from .layout import Columns, titled_layout
from .table import table_labels
from .typed_ids import FloatCell, TypedIds

if TYPE_CHECKING:
    from pandas import DataFrame


def frame_labels(frame: "DataFrame", columns: Columns) -> Iterator[Label]:
    """As for a table in a file. An index that is named, or is not numbers, is a column too."""
    source = Origin("the DataFrame")
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        if frame.index.nlevels == 1 and not frame.index.name:
            frame = frame.rename_axis("key")
        repeated = [name for name in frame.index.names if name in frame.columns]
        frame = frame.drop(columns=repeated).reset_index()
    header = [str(title).strip() for title in frame.columns]
    rows = list(enumerate(frame.itertuples(index=False, name=None), 1))
    opening = [
        (line, [next(iter(_texts(value)), "") for value in values])
        for line, values in rows[:OPENING_ROWS]
    ]
    layout = titled_layout((0, header), opening, columns, source)

    def cells() -> Iterator[tuple[int, list[str]]]:
        """A list of classes makes a row for each."""
        for line, values in rows:
            texts = [_texts(value) or [""] for value in values]
            if any(len(texts[at]) > 1 for at in layout.levels[:-1]):
                raise source.error("only the last level can hold a list", line)
            row = [each[0] if len(each) == 1 else " ".join(each) for each in texts]
            last = layout.levels[-1]
            for label in texts[last] if any(row) else ():
                yield line, [*row[:last], label, *row[last + 1 :]]

    return table_labels(cells(), layout, source)


def pair_labels(pairs: Iterable[tuple[Any, Any]]) -> Iterator[LabelRow]:
    """Each protein with a class, a list of classes, or a missing value."""
    source = Origin("the labels")
    typed = TypedIds(source)
    for key, given in pairs:
        if not (keys := tuple(map(str, _texts(key)))):
            raise source.error(f"the class {given!r:.80} has no protein")
        for label in _texts(given) or [""]:
            checked = typed.checked(label, 0) if isinstance(label, FloatCell) else label
            yield LabelRow(keys, tidy_label(checked))


def _texts(value: Any) -> list[str]:
    """None for a missing value, and one for each item of a list."""
    if isinstance(value, str):
        return [value.strip()] if value.strip() else []
    if type(value).__module__.startswith("Bio."):
        return [str(getattr(value, "seq", value))]
    if isinstance(value, bytes):
        return _texts(value.decode(errors="replace"))
    if isinstance(value, Iterable):
        return [text for each in value for text in _texts(each)]
    pandas = sys.modules.get("pandas")
    if value is None or (pandas.isna(value) if pandas else value != value):
        return []
    if isinstance(value, Real) and not isinstance(value, Integral):
        # One missing value turns a column of whole numbers into floats.
        return [f"{value:.0f}" if float(value).is_integer() else FloatCell(value)]
    return [str(value)]
