"""Making runs, and asking about them later."""

import json
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest
from Bio import SeqIO
from support import MYCOPLASMA, QUERIES, cache, calls_of, hits_file, mutated, protein, write

from funclass_db import FunclassError
from funclass_db.search import Searcher

QUERY = {"x": mutated(protein("P00001")), "y": mutated(protein("P00002")), "lone": protein(0)}


@pytest.fixture
def base(db):
    cache(
        db,
        **{f"P0000{n}": {"name": f"N{n} kinase", "entry_name": f"N{n}_ECOLI"} for n in (1, 2, 3)},
    )
    return db.train("b", {"P00001": "Top > x", "P00002": "Other"})


def classify(base, *arguments, **options):
    return base.classify(*arguments, method="funclass", **options)


def test_every_query_has_a_row_in_input_order(base, cli):
    write(
        "q.faa",
        ">lone",
        QUERY["lone"],
        ">junk",
        "MK?LV",
        ">x a kinase",
        QUERY["x"].lower() + "*",
        ">empty",
        ">near",
        protein("P00003"),
        ">x",
        QUERY["x"],
    )
    done = cli("classify", "b", "q.faa", "--method", "funclass")
    assert done.out.startswith("query\tclass\tname\tconfidence\treason\tbest_hit\tidentity\t")
    assert [(row["query"], row["class"], row["reason"].partition(":")[0]) for row in done.rows] == [
        ("lone", "", "no hit"),
        ("junk", "", "not a protein"),
        ("x", "Top > x", "vote of the hits"),
        ("empty", "", "not a protein"),
        ("near", "", "no similar instance"),
    ]
    assert [done.rows[4][key] for key in ("identity", "query_coverage", "subject_coverage")] == [
        "1.0"
    ] * 3
    assert "Run 1: b@1 classified 1 of 5 proteins" in done.err


def test_one_id_with_two_sequences_names_both_lines_and_stores_nothing(base, db, cli):
    write("q.faa", ">a", protein(1), ">b", protein(2), ">a", protein(3))
    before = db.path.read_bytes()
    assert cli("classify", "b", "q.faa", code=1).err == (
        "Error: q.faa, line 5: 'a' has another sequence at line 1\n"
    )
    assert db.path.read_bytes() == before


def test_python_callers_give_records_or_a_dict_and_get_a_data_frame(db):
    db.import_entries(MYCOPLASMA)
    base = db.train("ec", source="ec")
    with QUERIES.open() as text:
        records = list(SeqIO.parse(text, "fasta"))
    by_file = classify(base, QUERIES)
    assert calls_of(classify(base, iter(records))) == calls_of(by_file)
    assert calls_of(classify(base, {each.id: each.seq for each in records})) == calls_of(by_file)
    frame = pd.DataFrame(by_file)
    assert list(frame["query"]) == [each.id for each in records]
    assert frame["confidence"].max() == 1


@pytest.mark.parametrize(
    "subject",
    [
        "sp|P00001|N1_ECOLI",
        "sp|P00001.2|N1_ECOLI",
        "P00001.2",
        "P00001-2",
        "UniRef90_P00001",
        "N1_ECOLI",
    ],
)
def test_hit_ids_in_any_form_are_the_same_entry(base, tmp_path, subject):
    [found] = classify(base, hits=hits_file(tmp_path / "hits", ("q", subject, 1e-30)))
    assert (found.class_id, found.best_hit, found.subject_coverage) == ("Top > x", "P00001", 0.833)


def test_a_secondary_accession_of_several_entries_is_said_so(base, db, cli):
    for key in ("Q00001", "Q00002"):
        record = {
            "primaryAccession": key,
            "secondaryAccessions": ["P11111"],
            "sequence": {"value": protein(key)},
        }
        db.import_entries(write("e.json", json.dumps(record)))
    hits_file("hits", ("q", "P11111", 1e-30))
    done = cli("classify", "b", "--hits", "hits", "--method", "funclass")
    assert "P11111 fits several entries: Q00001, Q00002" in done.err


def test_hits_to_uncached_entries_are_counted_and_none_cached_is_an_error(base, cli):
    hits_file("some", ("q", "P99999", 1e-40), ("q", "P00002", 1e-30))
    done = cli("classify", "b", "--hits", "some", "--method", "funclass")
    assert done.rows[0]["class"] == "Other"
    assert "1 of the entries hit are not cached" in done.err
    assert "funclass fetch P99999" in done.err
    hits_file("none", ("q", "P99999", 1e-40))
    assert "none of the entries hit is cached" in cli("classify", "b", "--hits", "none", code=1).err


def test_hits_join_the_fasta_by_name(base, tmp_path):
    queries = {"sp|Q11111|A_B": protein(1), "without": protein("P00001")}
    given = hits_file(tmp_path / "hits", ("Q11111", "P00002", 1e-30), ("stray", "P00001", 1e-30))
    assert [each.class_id for each in classify(base, queries, hits=given)] == ["Other", ""]
    with pytest.raises(FunclassError, match="none of its query names"):
        classify(base, {"other": protein(1)}, hits=given)


def test_an_uncached_accession_gets_a_reason(base):
    run = classify(base, accessions=["N1_ECOLI", "P99999", "N1_ECOLI"])
    assert [(each.query, each.class_id, each.reason) for each in run] == [
        ("N1_ECOLI", "Top > x", "similar instances"),
        ("P99999", "", "not cached"),
    ]


def test_the_search_output_serves_as_hits(base, cli):
    write("q.faa", *(f">{name}\n{sequence}" for name, sequence in QUERY.items()))
    cli("search", "q.faa", "-o", "hits.tsv")
    searched = cli("classify", "b", "q.faa", "--method", "funclass")
    assert (
        cli("classify", "b", "q.faa", "--method", "funclass", "--hits", "hits.tsv").out
        == searched.out
    )


def test_sequences_are_searched_once_while_the_reference_stands(base, db, monkeypatch):
    searched, search = [], Searcher.search
    monkeypatch.setattr(
        Searcher, "search", lambda self, batch: searched.extend(batch) or search(self, batch)
    )
    classify(base, QUERY)
    db.train("b", {"P00001": "Moved"})
    again = db.reclassify(1)
    classify(base, {"renamed": QUERY["x"]})
    assert len(searched) == 3
    assert list(db.run(1).diff(again)) == [("x", "changed", ("Top > x",), ("Moved",))]
    cache(db, P00009={"name": "N2 kinase", "sequence": QUERY["lone"]})
    assert calls_of(db.reclassify(1, "b@1")) == calls_of(db.run(1))
    assert len(searched) == 3
    assert list(db.run(1).diff(classify(base, QUERY))) == [("lone", "gained", (), ("Other",))]
    assert len(searched) == 6


def test_predictions_can_be_filtered(base, db):
    classify(base, QUERY)
    db.train("b", {"P00002": "Top > y"})
    classify(db.base("b"), {"renamed": QUERY["y"]})
    classify(db.branch("b@1", "c"), {"x": QUERY["x"]})
    today = datetime.now(UTC).date()

    def found(**filters):
        return [(each.run, each.query) for each in db.predictions(**filters)]

    assert found(run=2) == found(base="b@2") == found(base="b", version=2) == [(2, "renamed")]
    assert found(base="c") == [(3, "x")]
    assert found(query="x") == [(1, "x"), (3, "x")]
    assert found(sequence=QUERY["y"].lower()) == [(1, "y"), (2, "renamed")]
    assert found(class_id="top") == [(1, "x"), (2, "renamed"), (3, "x")]
    assert found(class_id="Top > y") == [(2, "renamed")]
    assert found(run=1, min_confidence=1) == [(1, "x"), (1, "y")]
    assert (
        found(max_confidence=0.9)
        == found(since=today + timedelta(1))
        == found(until="2020-01-01")
        == []
    )
    assert len(found(since=today - timedelta(1), until=today)) == 5
    for mistake in ({"class_id": "Tpo"}, {"base": "bb"}, {"run": 9}, {"since": "01/02/2027"}):
        with pytest.raises(FunclassError):
            db.predictions(**mistake)


def test_paging_loses_and_repeats_no_row(base, db, tmp_path, monkeypatch):
    monkeypatch.setattr("funclass_db.store.predictions.PAGE", 2)
    monkeypatch.setattr("funclass_db.store.outcomes.PAGE", 2)
    monkeypatch.setattr("funclass_db.classify.pipeline.BATCH", 3)
    names = [f"q{n}" for n in range(11, 0, -1)]
    run = classify(
        base, hits=hits_file(tmp_path / "h", *((name, "P00001", 1e-30) for name in names))
    )
    assert [each.query for each in run] == [each.query for each in run.explanations()] == names
    assert [each.query for each in db.predictions(class_id="Top")] == names


def test_explain_shows_the_way_to_the_call_and_outlasts_changes(base, db, cli):
    classify(base, {**QUERY, "near": protein("P00003")})
    shown = cli("explain", 1, "x").out
    why = json.loads(cli("explain", 1, "x", "--format", "json").out)
    assert why["tables"]["Hits"][0]["name"] == "N1 kinase"
    behind = why["tables"]["Instances behind the hits"][0]
    assert (behind["hit"], behind["instance"], behind["identical"]) == ("P00001", "P00001", "name")
    assert why["tables"]["Votes"][0]["class"] == "Top > x"
    assert "Stopped at the search" in cli("explain", 1, "lone").out
    assert "Stopped at the base" in cli("explain", 1, "near").out
    assert "did you mean 'lone'" in cli("explain", 1, "lon", code=1).err

    cache(db, P00001={"name": "Renamed"})
    db.rename_class("b", "Top", "Summit")
    db.untrain("b", ["P00001"])
    db.gc()
    assert cli("explain", 1, "x").out == shown


def test_the_number_of_sql_queries_does_not_grow_with_the_batch(db):
    db.import_entries(MYCOPLASMA)
    base = db.train("ec", source="ec")
    keys = [each.accession for each in base.instances()]
    counts = []
    for some in (keys[:5], keys):
        statements = []
        with db.models():
            from funclass_db import models

            connection = models.Run._meta.database.connection()
        connection.set_trace_callback(statements.append)
        classify(db.base("ec"), accessions=some)
        connection.set_trace_callback(None)
        counts.append(sum(text.lstrip().startswith(("SELECT", "WITH")) for text in statements))
    assert len(keys) > 300
    assert 10 < counts[1] <= counts[0] + 5
