"""A base as HTML for a notebook."""

from collections.abc import Sequence

from ..classify.notebook import table_html, text_html
from ..results import ClassCount
from ..scheme import full_title
from ..store.versions import VersionInfo

_SHOWN_CLASSES = 20


def base_html(version: VersionInfo, counts: Sequence[ClassCount]) -> str:
    """With the upper levels of its classes, as many as fit, or else the largest at the top."""
    depth = counts[_SHOWN_CLASSES:] and sorted(each.depth for each in counts)[_SHOWN_CLASSES] - 1
    shown = [each for each in counts if each.depth <= depth] if depth else list(counts)
    if shown[_SHOWN_CLASSES:]:
        tops = (each for each in counts if each.depth == 1)
        shown = sorted(tops, key=lambda each: -each.total)[:_SHOWN_CLASSES]
    held = f"{version.instances:,} instances, {version.negatives:,} of them negatives"
    made = ", ".join(filter(None, [version.origin, version.author, f"{version.created} UTC"]))
    rows = ((full_title(each.class_id, each.name), each.total, each.direct) for each in shown)
    parts = [
        f"<p><b>{text_html(' '.join([str(version), *version.tags]))}</b>; {held}</p>",
        f"<p>{text_html(': '.join(filter(None, [made, version.message])))}</p>",
        table_html(("class", "total", "direct"), rows) if shown else "",
    ]
    if len(shown) < len(counts):
        parts.append(f"<p>… <code>class_counts()</code> gives all {len(counts):,} classes.</p>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
