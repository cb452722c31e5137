"""Runs and explanations as HTML for a notebook. Every text is escaped."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import TYPE_CHECKING

from ..formats.output.tables import cell_text, columns_and_rows
from ..results import Prediction, RunInfo
from ..scheme import full_title

if TYPE_CHECKING:
    from .explain import Explanation, Track

_SHOWN_ROWS = 10
_RUN_COLUMNS = "query", "class_id", "name", "confidence", "start", "end", "best_hit", "reason"
_COLOURS = {"class": "#2f7ed8", "domain": "#d9822b", "hit": "#8a8f98"}


def run_html(run: RunInfo, predictions: Iterable[Prediction]) -> str:
    title = f"Run {run.number}: {run.base}@{run.version}, {run.settings.method}"
    counts = f"{run.called:,} of {run.queries:,} proteins classified"
    shown = list(islice(predictions, _SHOWN_ROWS + 1))
    rows = ([getattr(each, column) for column in _RUN_COLUMNS] for each in shown[:_SHOWN_ROWS])
    table = table_html(_RUN_COLUMNS, rows) if shown else ""
    more = "<p>… <code>to_pandas()</code> gives every row and column.</p>" * (
        len(shown) > _SHOWN_ROWS
    )
    state = counts if run.finished else "unfinished"
    return f"<p><b>{text_html(title)}</b>; {state}</p>{table}{more}"


def explanation_html(why: "Explanation") -> str:
    parts = [f"<p><b>{text_html(why.query)}</b> {text_html(why.description)}</p>"]
    parts.append(f"<p>{text_html(why.summary)}</p>")
    if why.tracks:
        lines = "".join(_track(each, why.length) for each in why.tracks)
        parts.append(f"<table><tr><th></th><th></th><th>1-{why.length}</th></tr>{lines}</table>")
    for title, records in why.tables.items():
        parts.append(f"<p><b>{text_html(title)}</b></p>{table_html(*columns_and_rows(records))}")
    return "".join(parts)


def _track(track: "Track", length: int) -> str:
    bars = "".join(
        f'<div title="{each.start}-{each.end}" style="position:absolute;height:100%;'
        f"left:{(each.start - 1) / length:.2%};width:{each.length / length:.2%};"
        f'background:{_COLOURS[track.kind]}"></div>'
        for each in track.regions
    )
    line = f'<div style="position:relative;width:24em;height:.8em;background:#8882">{bars}</div>'
    title = text_html(full_title(track.id, track.name))
    return f"<tr><td>{track.kind}</td><td>{title}</td><td>{line}</td></tr>"


def table_html(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    head = "".join(f"<th>{text_html(each)}</th>" for each in columns)
    body = ("".join(f"<td>{text_html(each)}</td>" for each in row) for row in rows)
    # The classes keep a notebook from reading text between dollar signs as mathematics.
    return (
        '<table class="tex2jax_ignore mathjax_ignore">'
        f"<tr>{head}</tr>{''.join(f'<tr>{each}</tr>' for each in body)}</table>"
    )


def text_html(value: object) -> str:
    return escape(cell_text(value))
