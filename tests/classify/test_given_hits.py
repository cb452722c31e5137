"""Hits from an aligner that spells ids, or orders columns, in its own way."""

import pytest
from support import cache, hits_file, protein, write

from funclass_db.errors import InputError

SHORT = {
    "tr|X1|NAME": "X1",
    "gnl|Centre|tag_7": "tag_7",
    "gi|5|ref|NP_000005.1|": "NP_000005.1",
    "pir||A5": "A5",
    "UniRef90_UPI0001": "UPI0001",
    "WP_000001.2": "WP_000001",
    "plain": "lcl|plain",
}


@pytest.fixture
def base(db, cli):
    cache(db, P00001={"name": "A kinase"})
    return db.train("b", {"P00001": "A"})


def best_hits(base, names, hits):
    run = base.classify(dict.fromkeys(names, protein(1)), hits=hits, method="funclass")
    return {each.query: each.best_hit for each in run}


def test_shortened_ids_reach_their_queries(base):
    hits = hits_file("hits", *((short, "P00001", 1e-50) for short in SHORT.values()))
    assert best_hits(base, SHORT, hits) == dict.fromkeys(SHORT, "P00001")


def test_an_id_that_is_short_for_two_queries_is_refused(base):
    hits = hits_file("hits", ("X1", "P00001", 1e-50), ("other", "P00001", 1e-50))
    with pytest.raises(InputError, match="'X1' is short for several queries"):
        best_hits(base, ["tr|X1|A", "tr|X1|B", "other"], hits)


def test_a_shortened_subject_finds_the_bases_own_protein(db, cli):
    base = db.train("own", {"gnl|lab|g1": "A"}, sequences={"gnl|lab|g1": protein(2)})
    assert best_hits(base, ["q"], hits_file("hits", ("q", "g1", 1e-50))) == {"q": "gnl|lab|g1"}


@pytest.mark.parametrize("evalue", ["0.0", "3e-80", "2.5"])
def test_swapped_bitscore_and_evalue_are_refused(base, evalue):
    hits = write("hits", ["q", "P00001", 60, 100, 40, 0, 1, 100, 1, 100, 120, evalue])
    with pytest.raises(InputError, match=r"line 1: evalue in column 11 .* bitscore in column 12"):
        best_hits(base, ["q"], hits)


def test_lengths_in_the_place_of_mismatches_are_refused_and_a_weak_hit_is_not(base):
    with pytest.raises(InputError, match="line 1: no hit has the values"):
        best_hits(base, ["q"], write("a", ["q", "P00001", 60, 99, 98, 99, 1, 98, 1, 99, 0, 120]))
    weak = write("b", ["q", "P00001", 60, 10, 4, 0, 1, 10, 1, 10, 950, 14.2])
    assert list(best_hits(base, ["q"], weak)) == ["q"]
