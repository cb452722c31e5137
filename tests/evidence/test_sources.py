"""Sources of evidence, and what methods declare that they use."""

import re

import pytest
from families import train_families
from support import ROOT, cache, protein

from funclass_db import FunclassError
from funclass_db.evaluation import results
from funclass_db.evidence import sources

TAGS = {"Retained": "KDEL", "Peroxisomal": "ASKL", "Prenylated": "CVIM"}


@pytest.fixture
def toy_source(monkeypatch):
    """The new file that docs/architecture.md shows, and its one line in `SOURCES`."""
    code = re.search(r"```py\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.DOTALL)[1]
    module = {"__name__": __name__}
    exec(code, module)
    return lambda: monkeypatch.setattr(sources, "SOURCES", [*sources.SOURCES, module["Tail"]])


def test_a_new_source_reaches_classification_explanations_and_evaluation(db, toy_source):
    own = {f"{c}{n}": protein(f"{c}{n}") + tag for c, tag in TAGS.items() for n in range(40)}
    base = db.train("b", {key: key.rstrip("0123456789") for key in own}, sequences=own)
    queries = {c: protein(f"new {c}") + tag for c, tag in TAGS.items()}
    assert {each.class_id for each in base.classify(queries)} == {""}

    toy_source()
    run = base.classify(queries)
    assert [(each.query, each.class_id) for each in run] == [(c, c) for c in TAGS]
    tables = run.explain("Retained").tables
    assert tables["C-terminus"] == [{"residues": "KDEL"}]
    assert "tail KDEL" in tables["Instances behind each class"][0]["shared"]
    assert db.evaluate("b", folds=3, sample=30).tables[results.SUMMARY][0]["hF"] > 0.95


def test_evaluation_hides_a_location_s_keyword_from_every_method(db):
    places = ["Nucleus", "Cytoplasm"]
    table = "Entry\tKeywords\tSubcellular location [CC]\n" + "".join(
        f"P{n:05}\t{places[n % 2]}\tSUBCELLULAR LOCATION: {places[n % 2]}.\n" for n in range(20)
    )
    db.path.with_name("entries.tsv").write_text(table)
    db.import_entries(db.path.with_name("entries.tsv"))
    db.train("b", source="location")
    evaluation = db.evaluate("b", methods=["funclass", "weighted"], query="entry", folds=2)
    assert [row["hF"] for row in evaluation.tables[results.SUMMARY]] == [0, 0]


@pytest.mark.parametrize(
    ("method", "setting", "message"),
    [
        ("weighted", {"feature_selection": True}, "--feature-selection applies to svm, smo"),
        ("vote", {"weighted_interpro": True}, "adaboost, not to vote"),
        ("funclass", {"min_proteins": 5}, "--min-proteins applies to"),
        ("svm", {"taxon": "Bacteria"}, "--taxon applies to weighted, not to svm"),
        ("frequency", {}, "there is no method 'frequency'"),
    ],
)
def test_a_setting_that_the_method_does_not_use_is_refused(db, method, setting, message):
    cache(db, P00001={})
    with pytest.raises(FunclassError, match=message):
        db.train("b", {"P00001": "A"}).classify({"q": protein(1)}, method=method, **setting)
    assert db.runs() == []


def test_an_evaluation_gives_a_setting_to_the_methods_that_use_it(db):
    train_families(db, 3, 8, lambda family, _: {"interpro": f"IPR{family:06};"})
    with pytest.raises(FunclassError, match="not to vote, best-hit"):
        db.evaluate("b", methods=["vote", "best-hit"], min_proteins=2)
    both = db.evaluate("b", methods=["vote", "smo"], min_proteins=2, folds=2, query="interpro")
    assert [row["hF"] for row in both.tables[results.SUMMARY]] == [1, 1]
