"""Labels from pandas."""

import subprocess
import sys

import pytest
from support import labels_of, protein

from funclass_db.errors import InputError

pd = pytest.importorskip("pandas")

SEQUENCES = {name: protein(name) for name in ("g1", "g2", "g3")}
EXPECTED = {"g1": ("A > b", "C"), "g2": ("A",), "g3": ()}
LONG = {"id": ["g1", "g1", "g2", "g3"], "class": ["A > b", "C", "A", None]}
WIDE = {"g1": ["A > b", "C"], "g2": "A"}
FORMS = {
    "frame": pd.DataFrame(LONG),
    "filtered": pd.DataFrame(LONG, index=[7, 3, 9, 4]),
    "nullable": pd.DataFrame(LONG).convert_dtypes(),
    "categories": pd.DataFrame(LONG).astype("category"),
    "indexed": pd.DataFrame(LONG).set_index("id"),
    "indexed twice": pd.DataFrame(LONG).set_index("id", drop=False),
    "unnamed index": pd.DataFrame({"kind": LONG["class"]}, index=LONG["id"]),
    "untitled": pd.DataFrame(zip(*LONG.values(), strict=True)),
    "lists": pd.DataFrame({"id": list(SEQUENCES), "class": [["A > b", "C"], ["A"], []]}),
    "levels": pd.DataFrame(
        {"id": LONG["id"], "level1": ["A", "C", "A", pd.NA], "level2": ["b", None, "NA", None]}
    ),
    "series": pd.Series(LONG["class"], index=LONG["id"]),
    "series of lists": pd.Series({**WIDE, "g3": pd.NA}),
    "dict with NaN": {**WIDE, "g3": float("nan")},
    "dict with NA": {**WIDE, "g3": [pd.NA]},
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_base(db, form):
    assert labels_of(db.train("b", FORMS[form], sequences=SEQUENCES)) == EXPECTED


def test_a_frame_may_hold_sequences_and_have_its_columns_chosen(db):
    frame = pd.DataFrame(
        {"id": 1, "tag": list(SEQUENCES), "aa": SEQUENCES.values(), "n": [1, 2, None]}
    )
    base = db.train("b", frame, column="n", protein_column="tag")
    assert labels_of(base) == {"g1": ("1",), "g2": ("2",), "g3": ()}


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (pd.DataFrame({"id": ["g1"], "class": [1.10]}), "1.1 is a number.*dtype=str"),
        (pd.Series({"g1": 1.10}), "1.1 is a number.*dtype=str"),
        (pd.DataFrame({"id": [], "class": []}), "no labels"),
        (pd.DataFrame(), "cannot tell which column"),
        (pd.Series(["A"], index=[None]), "has no protein"),
        ([("g1", "A")], "must be files, a DataFrame"),
    ],
    ids=range(6),
)
def test_faults_are_named(db, labels, message):
    with pytest.raises(InputError, match=message):
        db.train("b", labels, sequences=SEQUENCES)


def test_training_does_not_load_pandas():
    code = "import sys, funclass_db.training.request; sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
