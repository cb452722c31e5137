"""Predictions as a pandas DataFrame. pandas is optional."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..errors import FunclassError
from ..results import Prediction

if TYPE_CHECKING:
    from pandas import DataFrame

_TYPES = {
    **dict.fromkeys(Prediction._fields, "string"),
    **dict.fromkeys(("confidence", "identity", "query_coverage", "subject_coverage"), "Float64"),
    **dict.fromkeys(
        ("run", "version", "start", "end", "gene_start", "gene_end", "strand"), "Int64"
    ),
    "partial": "boolean",
}


def data_frame(predictions: Iterable[Prediction]) -> "DataFrame":
    try:
        import pandas
    except ImportError:
        raise FunclassError("this needs pandas: pip install 'funclass_db[pandas]'") from None
    rows = ([None if cell == "" else cell for cell in each] for each in predictions)
    return pandas.DataFrame(rows, columns=list(Prediction._fields)).astype(_TYPES)
