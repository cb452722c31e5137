"""A file that the first release wrote. Never write the fixture again, nor loosen these values."""

import gzip
import sqlite3
from contextlib import closing

import pytest
from support import ROOT, labels_of

import funclass_db


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(gzip.decompress((ROOT / "fixtures/format-1.db.gz").read_bytes()))
    with funclass_db.open(path) as db:
        yield db


def calls(run):
    return [(each.query, each.class_id, each.confidence) for each in run]


def test_it_is_sound_and_has_todays_tables(old, db):
    def columns(database):
        with database.models():
            sql = """SELECT m.name, c.name, c.type FROM sqlite_master m, pragma_table_info(m.name) c
                     ORDER BY 1, 2"""
            return funclass_db.models.Run._meta.database.execute_sql(sql).fetchall()

    assert old.check() == []
    assert columns(old) == columns(db)


def test_its_bases(old):
    assert [str(each) for each in old.bases()] == ["ec@1", "go@1", "lab@3", "trial@1"]
    assert [each.origin for each in old.log("lab")] == [
        "untrain",
        "rename 'Energy' to 'Power'",
        "train labels.tsv",
    ]
    assert labels_of(old.base("lab")) == {
        "P00722": ("Sugars",),
        "P47251": ("Translation",),
        "P47265": (),
        "P47542": ("Power > Glycolysis",),
        "P47647": ("Power > Glycolysis",),
    }
    assert labels_of(old.base("lab@1"))["P47670"] == ("Energy > Glycolysis",)
    assert old.base("lab@1").left_out() == [(7, "P99999", "Translation", "protein not cached")]
    assert old.base("lab").info.digest == "7adce3b5d963cc7dc4d8e0581dfad176"
    assert list(old.base("trial").diff(old.base("lab@2"))) == []
    assert old.base("ec@published").info.message == "from the entries"
    assert old.base("go").scheme["GO:0000003"].parents == ("GO:0000001", "GO:0000002")
    assert old.base("go").scheme.replaced["GO:0000099"] == ("GO:0000002",)
    assert "portal" in old.words.get("lab")


def test_its_runs(old):
    assert [(each.base, each.queries, bool(each.finished)) for each in old.runs()] == [
        ("ec", 5, True),
        ("lab", 5, True),
        ("go", 1, True),
        ("gone", 1, True),
        ("ec", 2, False),
    ]
    assert calls(old.run(1))[3:] == [("P09124", "1.2.1.12", 1), ("P00722", "", None)]
    assert calls(old.run(2))[0] == ("P37869", "Power > Glycolysis", 0.673)
    assert (old.run(2).info.settings.accuracy, old.run(2).info.settings.ignore_same) == (
        "low",
        True,
    )
    assert next(old.run(3).outcomes()).submission.domains == ("IPR000941",)
    assert calls(old.run(4)) == [("P47542", "2.7.2.3", 1)]
    assert old.evaluation(1).tables


def test_its_explanations_show_the_entries_as_they_were(old):
    tables = old.run(1).explain("P37869").tables
    assert old.entries("P47647")["P47647"].name == "Phosphopyruvate hydratase"
    assert (tables["Hits"][0]["name"], tables["Hits"][0]["bits"]) == ("Enolase", 425)
    assert tables["Instances behind the hits"][0]["identical"] == "name, FUNCTION"
    assert tables["Votes"] == [{"class": "4.2.1.11", "votes": 122}]
    assert (
        old.run(2).explain("P37869").tables["Instances behind each class"][0]["instance"]
        == "P47647"
    )


def test_work_goes_on_in_it(old):
    assert calls(old.reclassify(1)) == calls(old.run(1))
    assert not old.train("lab", {"P47251": "Translation"}).summary.is_new
    assert old.refresh("lab").summary.counts == {"revised": 1}
    old.gc()
    assert old.check() == []


def test_read_only_it_opens_whole_and_stays_as_it_is(tmp_path, db):
    path, content = (
        tmp_path / "old.db",
        gzip.decompress((ROOT / "fixtures/format-1.db.gz").read_bytes()),
    )
    path.write_bytes(content)
    with funclass_db.open(path, read_only=True) as old:
        assert (old.check(), calls(old.run(4))) == ([], [("P47542", "2.7.2.3", 1)])
    assert db.import_base(path, base="lab").info.digest == "7adce3b5d963cc7dc4d8e0581dfad176"
    assert path.read_bytes() == content
    assert sorted(each.name for each in tmp_path.iterdir()) == ["funclass.db", "old.db"]


def test_its_upgrade_gives_the_keys_and_indexes_of_a_new_file(old, db):
    def keys(database):
        with closing(sqlite3.connect(database.path)) as file:
            return [
                sorted(
                    file.execute(
                        f"SELECT m.name, {columns} FROM sqlite_master m, {pragma}(m.name) p"
                    )
                )
                for columns, pragma in [
                    ('p."table", p."from", p.on_delete', "pragma_foreign_key_list"),
                    ('p.name, p."unique"', "pragma_index_list"),
                ]
            ]

    assert keys(old) == keys(db)
    assert old.set_cutoffs("lab", min_identity=0.5).cutoffs == {"": (0.5, None)}


def test_its_calls_keep_their_hits_and_have_no_place(old):
    first = next(iter(old.run(1)))
    assert (first.query, first.best_hit, first.start, first.hit_name) == (
        "P37869",
        "P47647",
        None,
        "",
    )
    assert next(old.run(1).outcomes()).calls[0].best_hit[:2] == ("P47647", first.identity)
    with closing(sqlite3.connect(old.path)) as file:
        sql = "SELECT best_hit, identity, start FROM predictions WHERE run = 1 AND position = 1"
        assert file.execute(sql).fetchall() == [("P47647", first.identity, None)]


def test_each_of_its_runs_is_one_sample(old):
    for info in old.runs():
        [sample] = old.run(info.number).samples
        assert (sample.queries, sample.called) == (info.queries, info.called)
    run = old.run(1)
    assert {each.sample for each in run} == {run.info.source.partition(".")[0]}
    assert run.matrix().columns[0].classified == run.info.called
