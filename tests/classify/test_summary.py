"""The reason that `explain` gives for no class is true of the protein."""

import pytest
from support import ONTOLOGY, cache, hits_file, protein, write


@pytest.fixture
def why(db, cli):
    cache(db, P00001={"name": "Kinase"}, P00002={"name": "Orphan (YbaA)"}, P00003={}, P00004={})
    labels = {"P00001": "GO:0000004", "P00002": None, "P00004": "GO:0000002"}
    base = db.train("b", labels, scheme=write("go.obo", ONTOLOGY))

    def summary(*subjects, evalue=1e-30, **settings):
        hits = hits_file("hits", *(("q", each, evalue) for each in subjects))
        run = base.classify({"q": protein(1)}, hits=hits, method="vote", **settings)
        assert not run.info.called
        return run.explain("q").summary

    return summary


def test_a_negative_relative_is_named(why):
    assert why("P00003", "P00002") == (
        "Stopped at the base: its closest known relative has no class either."
        " That is P00002 (Orphan, 50% identical)."
    )


def test_relatives_outside_the_base_and_chance_matches(why):
    assert "it resembles P00003 (50% identical), but" in why("P00003")
    assert "no known protein is clearly related" in why("P00002", evalue=5)


def test_the_likeliest_class_is_no_root_and_is_not_rounded_up_to_the_threshold(db, cli):
    cache(db, P00001={}, P00002={})
    labels = {"P00001": "GO:0000001", "P00002": "GO:0000002"}
    base = db.train("b", labels, scheme=write("go.obo", ONTOLOGY))
    hits = hits_file("hits", ("q", "P00001", 1e-30), ("q", "P00002", 1e-30))
    run = base.classify({"q": protein(1)}, hits=hits, method="vote", min_confidence=0.502)
    assert run.explain("q").summary == (
        "Stopped at the threshold: its likeliest class, GO:0000001 catalysis, has 0.501,"
        " and a call needs 0.502."
    )
