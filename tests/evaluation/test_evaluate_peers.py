"""`evaluate` against measures that were computed from outside."""

import math
import random
import runpy

import pytest
from families import accession, cache_families, relative
from support import write

from funclass_db.evaluation import results
from funclass_db.scheme import Scheme, SchemeClass


def test_k_fold_agrees_with_folds_trained_and_scored_from_outside(db, shared):
    crossval = runpy.run_path(str(shared.parent / "tools/crossval.py"))
    labels, fold_of = (
        crossval["tree_labels"](shared / "labels/ecoli_riley.tsv"),
        crossval["fold_of"],
    )
    db.import_entries(shared / "entries/ecoli.tsv.gz")
    entries, scores = db.entries(*labels), {}
    for fold in range(10):
        base = db.train("b", {a: c for a, c in labels.items() if fold_of(a) != fold}, replace=True)
        queries = {a: entries[a].sequence for a in labels if fold_of(a) == fold}
        run = base.classify(queries, method="vote")
        scores |= {each.submission.name: each.verdict.scores for each in run.outcomes()}
    db.train("b", labels)
    (ours,) = db.evaluate("b", methods="vote").tables[results.SUMMARY]
    for measure, value in crossval["score_tree"](scores, labels).items():
        assert ours[measure] == pytest.approx(value, abs=0.02)


def random_ontology(draw):
    classes = []
    for first, branch in ((100, "molecular_function"), (200, "biological_process")):
        ids = [f"GO:{first + n:07}" for n in range(30)]
        parents = [tuple(sorted({*draw.choices(ids[:n], k=2)})) if n else () for n in range(30)]
        classes += [SchemeClass(i, i, above, branch) for i, above in zip(ids, parents, strict=True)]
    return Scheme(classes, "ontology")


@pytest.mark.parametrize("roots", [True, False])
def test_fmax_and_smin_agree_with_cafaeval(db, tmp_path, roots):
    cafa_eval = pytest.importorskip("cafaeval.evaluation").cafa_eval
    draw = random.Random(1)
    scheme = random_ontology(draw)
    terms = [each.id for each in scheme if each.parents]
    typical = [draw.sample(terms, 3) for _ in range(22)]

    def labels(family):
        return sorted({*draw.sample(typical[family], 2), draw.choice(terms)})

    trained = {key: labels(family) for key, family in cache_families(db, 20, 5).items()}
    base = db.train("go", trained, scheme=scheme)
    members = [(family, member) for family in range(22) for member in (7, 8, 9)]  # two have no hit
    sequences = {f"q{accession(*each)}": relative(*each) for each in members}
    truth = {f"q{accession(*each)}": labels(each[0]) for each in members}

    def bits(term):
        closures = [scheme.closure(each) for each in trained.values()]
        with_parents = sum(each.issuperset(scheme[term].parents) for each in closures)
        has = sum(term in each for each in closures)
        return math.log2((with_parents + 1) / (has + 1)) if scheme[term].parents else 0

    (tmp_path / "predictions").mkdir()
    base.classify(sequences, method="vote").export(tmp_path / "predictions/vote.tsv", "cafa")
    stanzas = (
        f"[Term]\nid: {c.id}\nname: x\nnamespace: {c.branch}\n"
        + "".join(f"is_a: {p}\n" for p in c.parents)
        for c in scheme
    )
    frame, _ = cafa_eval(
        str(write(tmp_path / "go.obo", *stanzas)),
        str(tmp_path / "predictions"),
        str(write(tmp_path / "truth.tsv", *((q, t) for q in truth for t in truth[q]))),
        ia=str(write(tmp_path / "ia.tsv", *((c.id, bits(c.id)) for c in scheme))),
        no_orphans=not roots,
    )
    found = db.evaluate("go", methods="vote", test=truth, sequences=sequences, roots=roots)
    assert len(found.tables[results.CAFA]) == 2
    for row in found.tables[results.CAFA]:
        theirs = frame.xs(row["branch"], level="ns")
        assert row["Fmax"] == pytest.approx(theirs["f"].max(), abs=0.001)
        assert row["Smin"] == pytest.approx(theirs["s_w"].min(), abs=0.005)
        assert row["roots"] == ("counted" if roots else "left out")
