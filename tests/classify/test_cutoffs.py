"""Fixed rules of identity and coverage: for a run, a base and a class."""

import pytest
from families import diverged
from support import cache, protein, write

import funclass_db
from funclass_db import FunclassError

ONE, TWO = protein("one", 300), protein("two", 300)
QUERIES = {
    "close": diverged(ONE, 1, 0.03),
    "far": diverged(ONE, 2, 0.25),
    "part": ONE[:150],
    "other": diverged(TWO, 3, 0.25),
}


@pytest.fixture
def base(db):
    cache(
        db, P00001={"sequence": ONE}, P00002={"sequence": TWO}, P00003={"sequence": QUERIES["far"]}
    )
    return db.train("b", {"P00001": "Top > One", "P00002": "Top > Two"})


def called(base, **settings):
    return {
        each.query: each.class_id
        for each in base.classify(QUERIES, method="best-hit", **settings)
        if each.class_id
    }


def test_a_run_s_cut_offs(base):
    assert called(base).keys() == QUERIES.keys()
    assert called(base, min_identity=0.9).keys() == {"close", "part"}
    assert called(base, min_coverage=0.6).keys() == {"close", "far", "other"}
    run = base.classify(QUERIES, min_identity=0.9, min_coverage=0.6)
    assert [each.reason for each in run] == ["homologues", *["below the cut-offs"] * 3]
    why = run.explain("far")
    assert why.summary.startswith("Stopped at the cut-offs")
    assert why.tables["Ruled out by cut-offs"][0]["least identity"] == 0.9


def test_a_cached_entry_is_searched_for_its_cut_offs(base):
    found = (base.classify(accessions=["P00003"], min_identity=x) for x in (0.7, 0.9))
    assert [run.info.called for run in found] == [1, 0]


def test_a_class_s_rule_comes_before_the_base_s_and_a_run_s_before_both(db, base):
    assert called(db.set_cutoffs("b", min_identity=0.9)).keys() == {"close", "part"}
    looser = db.set_cutoffs("b", "top > two", min_identity=0.7)
    assert called(looser).keys() == {"close", "part", "other"}
    assert called(looser, min_identity=0).keys() == QUERIES.keys()
    db.set_cutoffs("b")
    assert called(db.set_cutoffs("b", "Top > Two", min_identity=0.9))["other"] == "Top"
    assert db.set_cutoffs("b", "Top > Two").info.digest == base.info.digest


def test_cut_offs_and_background_last_through_edits_export_and_gc(db, base, tmp_path):
    db.set_cutoffs("b", "Top > One", min_identity=0.9)
    db.train("b", {"P00003": "Top > Two"}, background={"x": protein("x")})
    renamed = db.rename_class("b", "Top > One", "First")
    assert renamed.cutoffs == {"Top > First": (0.9, None)}
    assert db.merge("joined", "b@1", "b@2").cutoffs == {"Top > One": (0.9, None)}
    renamed.export(tmp_path / "b.db")
    assert not {"background", "cutoff_set", "sequence"} & db.gc().keys()
    with funclass_db.open(tmp_path / "other.db") as other:
        copy = other.import_base(tmp_path / "b.db")
        assert (copy.info.digest, copy.cutoffs) == (renamed.info.digest, renamed.cutoffs)
        other.delete_base("b")
        assert (other.gc()["background"], other.check()) == (1, [])
    assert db.revert("b@1").cutoffs == {}


def test_an_evaluation_obeys_the_base_s_cut_offs(db, base):
    db.train("b", {"P00003": "Top > One"})
    db.set_cutoffs("b", min_identity=0.9)
    found = db.evaluate("b@2", "b@3", methods="vote", split="leave-one-out").tables["Summary"]
    assert [row["recall"] for row in found] == [0.6667, 0]


def test_the_commands(base, cli, tmp_path):
    cli("cutoffs", "b", "--class", "Top", "--min-coverage", 0.6)
    assert cli("cutoffs", "b").rows == [{"class": "Top", "min_identity": "", "min_coverage": "0.6"}]
    fasta = write(tmp_path / "q.faa", f">part\n{QUERIES['part']}")
    assert cli("classify", "b", fasta).rows[0]["reason"] == "below the cut-offs"
    assert (
        cli("reclassify", 1, "--min-coverage", 0.4, "--method", "vote").rows[0]["class"]
        == "Top > One"
    )
    assert "write 90% as 0.9" in cli("classify", "b", fasta, "--min-identity", 90, code=1).err
    assert "or --clear" in cli("cutoffs", "b", "--class", "Top", code=1).err
    cli("cutoffs", "b", "--class", "Top", "--clear")
    assert cli("cutoffs", "b").rows == []


def test_an_unknown_class_is_refused(db, base):
    with pytest.raises(FunclassError, match="there is no class 'Nope'"):
        db.set_cutoffs("b", "Nope", min_identity=0.5)
