"""Floors under the default method's accuracy, on one held-out fifth of Riley's classes."""

import pytest

import funclass_db
from funclass_db.evaluation import results

ONE_FOLD = {"folds": 5, "sample": 400}


@pytest.fixture(scope="module")
def db(shared, tmp_path_factory):
    rows = (shared / "labels/ecoli_riley.tsv").read_text("utf-8").splitlines()[1:]
    labels = {key: label for key, label in (row.split("\t") for row in rows) if label}
    with funclass_db.open(tmp_path_factory.mktemp("accuracy") / "funclass.db") as opened:
        opened.import_entries(*sorted(shared.glob("entries/*")))
        opened.train("riley", labels)
        yield opened


def summary(db, **options):
    rows = db.evaluate("riley", **ONE_FOLD, **options).tables[results.SUMMARY]
    return {row["candidate"].split()[1]: row for row in rows}


@pytest.mark.parametrize(("query", "floor"), [("entry", 0.80), ("sequence", 0.60)])
def test_held_out_proteins_are_classified_well_and_with_true_confidence(db, query, floor):
    found = summary(db, query=query, methods=["weighted", "vote"])
    assert found["weighted"]["hF"] >= floor
    assert found["weighted"]["hF"] >= found["vote"]["hF"] + 0.1
    assert found["weighted"]["calibration_error"] <= 0.06


def test_with_shuffled_labels_it_does_no_better_than_class_frequencies(db):
    found = summary(db, query="entry", shuffle=True)
    assert found["weighted"]["hF"] <= found["frequency"]["hF"] + 0.02
    assert found["weighted"]["hF_at_half"] <= 0.02
