import random

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.ensemble import AdaBoostClassifier
from sklearn.svm import SVC
from support import ONTOLOGY, cache, calls_of, mutated, protein, write

from funclass_db.errors import InputError
from funclass_db.evaluation import results
from funclass_db.evaluation.twelve_way import VARIANTS
from funclass_db.methods.per_term import learners
from funclass_db.methods.per_term.examples import Sample, domain_matrix
from funclass_db.methods.per_term.features import chosen_columns, weighted_interpro

TERMS = ["GO:0000004", "GO:0005515", "GO:0000001", "GO:0000010"]


@pytest.fixture
def labels(db):
    """Each term has a domain of its own, and each protein one more that means nothing."""
    draw = random.Random(1)
    domains = {f"P{n:05}": f"IPR00000{n % 4};IPR0001{draw.randrange(9):02}" for n in range(80)}
    cache(db, **{key: {"interpro": each} for key, each in domains.items()})
    return {key: TERMS[n % 4] for n, key in enumerate(domains)}


@pytest.fixture
def go(db, labels, tmp_path):
    return db.train("go", labels, scheme=write(tmp_path / "go.obo", ONTOLOGY), keep_indirect=True)


def scan(path, **domains):
    return write(
        path, *[(k, "-", 9, "Pfam", "-", "-", 1, 9, "-", "T", "-", d) for k, d in domains.items()]
    )


def random_matrix(rows, seed):
    return csr_array((np.random.default_rng(seed).random((rows, 12)) < 0.3).astype(float))


def test_weighted_interpro_gives_the_papers_worked_example():
    # Five proteins with the paper's correlations from its first id to two others.
    sample = domain_matrix([[], ["1", "5"], ["1", "6"], ["6"], []], ["1", "5", "6"])
    assert np.corrcoef(sample.toarray().T)[0, 1:].round(4).tolist() == [0.6124, 0.1667]
    assert weighted_interpro(sample, sample)[0, 0] == pytest.approx(0.5251, abs=2e-4)


def test_weighted_interpro_equals_its_definition():
    sample, proteins = random_matrix(30, 1), random_matrix(20, 2)
    correlation = np.corrcoef(sample.toarray().T) - np.eye(12)
    for has, values in zip(proteins.toarray(), weighted_interpro(proteins, sample), strict=True):
        alike = has[:, None] == has
        weights = (correlation * alike).sum(axis=1)
        totals = alike @ weights
        shares = [w / t if abs(t) > 1e-6 else 0 for w, t in zip(weights, totals, strict=True)]
        assert values == pytest.approx(has + 0.5 * np.clip(shares, -2, 2))


def test_feature_selection_keeps_the_ids_that_speak_for_the_term():
    sample = domain_matrix(
        [["for", "even", "all"], ["all"], ["even", "all"], ["against", "all"]],
        ["for", "even", "against", "all", "none"],
    )
    positive = np.array([True, True, False, False])
    assert chosen_columns(sample, positive, select=True).tolist() == [0]
    assert chosen_columns(sample, positive, select=False).tolist() == [0, 1, 2]


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_plain_arrays_predict_as_scikit_learn_does(variant):
    matrix, queries = random_matrix(60, 3), random_matrix(40, 4)
    sample = Sample(np.arange(60), np.arange(60) < 30)
    model = learners.fit(variant, matrix, sample)
    known, asked = matrix[:, model["columns"]], queries[:, model["columns"]]
    if variant.weighted_interpro:
        known, asked = weighted_interpro(known, known), weighted_interpro(asked, known)
    peer = {
        "svm": SVC(),
        "smo": SVC(kernel="linear"),
        "adaboost": AdaBoostClassifier(random_state=0),
    }[variant.learner].fit(known, sample.positive)
    odds, theirs = learners.log_odds(variant, matrix, model, queries), peer.decision_function(asked)
    assert odds / np.abs(odds).max() == pytest.approx(theirs / np.abs(theirs).max(), abs=0.01)


@pytest.mark.parametrize("method", ["svm", "smo", "adaboost"])
def test_they_classify_and_explain(go, tmp_path, method):
    given = scan(tmp_path / "scan.tsv", kinase="IPR000000", binder="IPR000001", new="IPR999999")
    run = go.classify(interpro=given, method=method, min_proteins=15, feature_selection=True)
    assert [(each.query, each.class_id or each.reason) for each in run] == [
        ("kinase", "GO:0000004"),
        ("binder", "GO:0005515"),
        ("new", "no domain that an instance has"),
    ]
    for outcome in run.outcomes():
        scores = outcome.verdict.scores
        assert all(scores[up] >= scores[each] for each in scores for up in go.scheme[each].parents)
    (row,) = run.explain("kinase").tables["Classifiers"]
    assert (row["proteins a side"], row["domain, with:without the class"]) == (20, "IPR000000 20:0")


def test_a_sequence_alone_borrows_its_hits_domains(go):
    (call,) = go.classify({"q": mutated(protein("P00001"))}, method="svm", min_proteins=15)
    assert (call.class_id, call.reason) == ("GO:0005515", "domains of the hits")


def test_training_order_threads_and_cache_change_nothing(db, go, labels, tmp_path, monkeypatch):
    keys = sorted(labels, reverse=True)
    for part in (keys[::2], keys[1::2]):
        steps = db.train(
            "steps", {k: labels[k] for k in part}, scheme=go.scheme, keep_indirect=True
        )
    how = {"accessions": keys[:9], "method": "svm", "min_proteins": 15, "weighted_interpro": True}
    first = calls_of(go.classify(**how, threads=2))
    assert calls_of(go.classify(**how)) == first
    monkeypatch.setenv("FUNCLASS_CACHE", str(tmp_path / "empty"))
    assert calls_of(steps.classify(**how, threads=1)) == first


def test_ignore_same_keeps_a_protein_from_its_own_classifier(db):
    cache(db, **{f"P{n:05}": {"interpro": f"IPR{n:06}"} for n in range(30)})
    base = db.train("b", {f"P{n:05}": "AB"[n % 2] for n in range(30)})
    how = {"accessions": ["P00000", "P00001"], "method": "smo", "min_proteins": 5}
    assert [each.class_id for each in base.classify(**how)] == ["A", "B"]
    assert [each.class_id for each in base.classify(**how, ignore_same=True)] == ["", ""]


def test_too_small_a_base_is_refused(db, go):
    with pytest.raises(InputError, match="lower --min-proteins"):
        go.classify(accessions=["P00001"], method="svm")
    bare = db.train("bare", {"x": "A"}, sequences={"x": protein(1)})
    with pytest.raises(InputError, match="has an InterPro id"):
        bare.classify({"q": protein(1)}, method="svm")


def test_the_twelve_way_table(db, go, cli):
    found = db.evaluate("go", terms="sugar kinase", min_proteins=15, folds=2, methods="frequency")
    *twelve, other = found.tables[results.TWELVE_WAY]
    assert {(r["learner"], r["feature_selection"], r["weighted_interpro"]) for r in twelve} == set(
        VARIANTS
    )
    assert max(row["error"] for row in twelve) < 0.1
    assert (other["learner"], other["error"]) == ("frequency", 0.5)  # the folds are balanced
    drawn = [line.split() for line in cli("evaluations", 1, "--format", "table").out.splitlines()]
    assert ["GO:0000004", "svm", *(str(row["error"]) for row in twelve[4:8])] in drawn
    with pytest.raises(
        InputError, match="but has 20 and 0"
    ):  # the others are unknown in its branch
        db.evaluate("go", terms="growth", min_proteins=15)


def test_nothing_is_learnt_from_the_test_folds(db):
    """Each protein has a domain of its own, which selection over all folds would give away."""
    cache(db, **{f"P{n:05}": {"interpro": f"IPR{n:06}"} for n in range(24)})
    db.train("b", {f"P{n:05}": "AB"[n % 2] for n in range(24)})
    rows = db.evaluate("b", twelve_way=True, min_proteins=10, folds=2).tables[results.TWELVE_WAY]
    assert {row["term"] for row in rows} == {"A", "B"}
    assert min(row["error"] for row in rows) == 0.5


def test_a_class_is_not_called_from_the_mere_lack_of_other_domains(db, tmp_path):
    """The varied class is what is left when the other's domain is absent."""
    domains = {f"P{n:05}": "IPR000001" if n < 10 else f"IPR0001{n:02}" for n in range(21)}
    cache(db, **{key: {"interpro": each} for key, each in domains.items()})
    labels = {key: "Alike" if n < 10 else "Varied" for n, key in enumerate(domains)}
    base = db.train("b", labels | {"P00020": "Small"})
    given = scan(tmp_path / "scan.tsv", varied="IPR000115", small="IPR000120")
    run = base.classify(interpro=given, method="smo", min_proteins=5)
    assert [each.class_id for each in run] == ["Varied", ""]


def test_a_query_that_every_classifier_rejects_is_explained(db, tmp_path):
    domains = {f"P{n:05}": f"IPR00000{n % 2 + 1};" for n in range(20)}
    cache(db, **{key: {"interpro": each} for key, each in domains.items()})
    base = db.train("b", {key: None if n % 2 else "A" for n, key in enumerate(domains)})
    given = scan(tmp_path / "scan.tsv", q="IPR000002")
    run = base.classify(interpro=given, method="smo", min_proteins=5)
    assert run.explain("q").summary == "Stopped at the threshold: no class reaches 0.01."
