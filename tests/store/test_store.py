"""The file itself: its format, its guards, and its use from SQL and from threads."""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support import ROOT, cache, labels_of, protein

import funclass_db
from funclass_db import FunclassError, models
from funclass_db.store import migrations


def sql(path, text):
    with closing(sqlite3.connect(path, isolation_level=None)) as file:
        return file.execute(text).fetchall()


@pytest.fixture
def used(db):
    cache(db, P00001={"name": "A kinase", "keywords": "K"}, P00002={"name": "B kinase"})
    db.train("b", {"P00001": "Old", "P00002": "Top > y"})
    db.train("b", {"P00001": "Top > x"}).classify(
        {"q": protein("P00001"), "lone": protein(0)}, method="funclass"
    )
    return db


def test_the_published_schema_is_that_of_the_models(db):
    rows = sql(
        db.path,
        "SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'"
        " ORDER BY type = 'view', tbl_name, type DESC, name",
    )
    made = "".join(f"{text};\n\n" for (text,) in rows).rstrip() + "\n"
    published = ROOT / f"schema/format-{migrations.format_version()}.sql"
    if not published.exists():  # a new format; a released one is never rewritten
        published.write_text(made.replace('", "', '",\n  "'))
        pytest.fail(f"wrote {published}; commit it")
    assert published.read_text().split() == made.split()
    page = (ROOT / "schema/README.md").read_text()
    names = sql(
        db.path, "SELECT name FROM sqlite_master WHERE type != 'index' AND name NOT LIKE 'sqlite_%'"
    )
    assert [name for (name,) in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        (None, "not a funclass database"),
        ("PRAGMA application_id = 7", "not a funclass database"),
        ("PRAGMA user_version = 99", "newer release"),
    ],
)
def test_other_files_are_refused_untouched(db, cli, statement, complaint):
    db.close()
    sql(db.path, statement) if statement else db.path.write_text("accession\tclass\n" * 50)
    before = db.path.read_bytes()
    assert complaint in cli("gc", code=1).err
    assert db.path.read_bytes() == before


def test_another_programs_database_is_refused(tmp_path):
    sql(tmp_path / "other.db", "CREATE TABLE notes (text)")
    with pytest.raises(FunclassError, match="not a funclass database"):
        funclass_db.open(tmp_path / "other.db")


def test_reading_commands_make_no_file(cli, tmp_path):
    assert "there is no database" in cli("bases", code=1).err
    assert list(tmp_path.iterdir()) == []


def test_a_migration_backs_up_first_and_is_all_or_nothing(used, monkeypatch):
    def step(file):
        file.rows("ALTER TABLE base ADD COLUMN owner TEXT")
        if failing:
            raise KeyboardInterrupt

    monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, step])
    old = migrations.format_version() - 1
    failing = True
    with pytest.raises(KeyboardInterrupt):
        funclass_db.open(used.path)
    assert sql(used.path, "PRAGMA user_version") == [(old,)]
    failing = False
    with funclass_db.open(used.path) as upgraded:
        assert upgraded.check() == []
    assert sql(used.path, "SELECT max(format_version), owner FROM migration, base") == [
        (old + 1, None)
    ]
    copy = used.path.with_name(f"funclass.db.format-{old}.backup")
    assert sql(copy, "SELECT user_version, count(*) FROM pragma_user_version, version") == [
        (old, 2)
    ]


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("DELETE FROM instance WHERE accession = 'P00002'", "b@1 has lost"),
        ("UPDATE term SET text = 'Top > y ' WHERE text = 'Top > y'", "which its scheme lacks"),
        ("UPDATE sequence SET residues = 'M' WHERE id = 1", "is not as it was stored"),
        ("UPDATE entry SET until = 1 WHERE id = 1", "snapshot 1 has lost"),
        ("DELETE FROM query WHERE name = 'lone'", "does not hold the queries"),
        ("DELETE FROM prediction", "does not hold the calls"),
        ("DELETE FROM hit_list", "refers to a missing row"),
    ],
)
def test_check_finds_damage(used, cli, damage, complaint):
    cli("check")
    sql(used.path, damage)
    assert complaint in cli("check", code=1).out


def test_check_finds_overwritten_bytes(used, cli):
    used.close()
    with used.path.open("r+b") as file:
        file.seek(
            4096
            * sql(used.path, "SELECT rootpage - 1 FROM sqlite_master WHERE name = 'entry'")[0][0]
        )
        file.write(b"\xff" * 100)
    assert "restore a backup" in cli("check", code=1).err


def test_backup_never_overwrites(used, cli):
    cli("backup", "copy.db")
    assert cli("--db", "copy.db", "predictions").out == cli("predictions").out
    assert "exists already" in cli("backup", "copy.db", code=1).err


def test_the_views_answer_as_the_library_does(used):
    assert sql(used.path, "SELECT accession, class FROM current_labels ORDER BY 1") == [
        (key, label) for key, (label,) in labels_of(used.base("b")).items()
    ]
    assert sql(used.path, "SELECT query, class, confidence, version FROM predictions") == [
        (each.query, each.class_id or None, each.confidence, 2) for each in used.predictions()
    ]
    assert sql(used.path, "SELECT ancestor FROM class_ancestors ORDER BY 1") == [
        ("Top",),
        ("Top > x",),
    ]
    assert sql(used.path, "SELECT query, subject FROM hits WHERE evalue < 1e-3") == [
        ("q", "P00001")
    ]
    assert sql(used.path, "SELECT name, keywords FROM current_entries ORDER BY 1") == [
        ("A kinase", "K"),
        ("B kinase", None),
    ]


def test_several_files_from_several_threads(tmp_path):
    def work(n):
        with funclass_db.open(tmp_path / f"{n % 2}.db") as db:
            db.train("b", {f"g{n}": f"C{n}"}, sequences={f"g{n}": protein(n)})
            with db.models():
                return {each.accession for each in models.Instance.select()}

    with ThreadPoolExecutor(8) as pool:
        seen = list(pool.map(work, range(8)))
    assert set().union(*seen[::2]) == {"g0", "g2", "g4", "g6"}
    with funclass_db.open(tmp_path / "1.db") as db:
        assert (db.base("b").version, set(labels_of(db.base("b")))) == (4, {"g1", "g3", "g5", "g7"})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0.db", "1.db"]


def test_a_file_that_cannot_be_written_is_read_only(used, cli, monkeypatch):
    monkeypatch.setattr(
        os, "access", lambda path, mode: mode != os.W_OK or path != used.path.parent
    )
    assert len(cli("predictions").rows) == 2
    assert "is read-only" in cli("untrain", "b", "P00001", code=1).err
