"""A table of classes by samples in BIOM 1.0, which is JSON."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import TextIO

Metadata = Mapping[str, Mapping[str, object] | None]
"""For each row or column, by its id."""


def write_biom(
    rows: Metadata, columns: Metadata, values: Sequence[Sequence[float | None]], out: TextIO
) -> None:
    """BIOM has no missing value, so None is written as 0."""
    cells = [
        (r, c, float(value)) for r, row in enumerate(values) for c, value in enumerate(row) if value
    ]
    table = {
        "id": None,
        "format": "Biological Observation Matrix 1.0.0",
        "format_url": "http://biom-format.org",
        "type": "Function table",
        "generated_by": "funclass_db",
        "date": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S"),
        "matrix_type": "sparse",
        "matrix_element_type": "float",
        "shape": (len(rows), len(columns)),
        "data": cells,
        "rows": [{"id": key, "metadata": about} for key, about in rows.items()],
        "columns": [{"id": key, "metadata": about} for key, about in columns.items()],
    }
    out.write(json.dumps(table) + "\n")
