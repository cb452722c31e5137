"""One `Database` shared by threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
from support import cache, labels_of, protein

import funclass_db
from funclass_db import models


def open_files(folder):
    paths = [each.path for each in psutil.Process().open_files()]
    return [path for path in paths if path.startswith(str(folder.resolve()))]


def test_four_threads_share_a_new_file_and_close_closes_every_connection(tmp_path):
    db, together = funclass_db.open(tmp_path / "new.db"), threading.Barrier(4)

    def work(n):
        together.wait()
        db.bases()
        db.train("b", {f"g{n}": "C"}, sequences={f"g{n}": protein(n)})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
        assert len(open_files(tmp_path)) >= 4
        db.close()
        assert open_files(tmp_path) == []
        assert len(pool.submit(lambda: labels_of(db.base("b"))).result()) == 4
        db.close()


def test_close_lets_another_threads_query_end(db, tmp_path):
    cache(db, A={}, B={}, C={})
    with ThreadPoolExecutor(1) as pool, db.models():
        rows = iter(models.Entry.select().order_by(models.Entry.accession).iterator())
        next(rows)
        pool.submit(db.close).result()
        assert [each.accession for each in rows] == ["B", "C"]
    assert open_files(tmp_path) == []


def test_close_closes_the_side_files_of_its_runs(db, tmp_path):
    cache(db, A={"name": "A kinase"})
    base = db.train("b", {"A": "X"})
    base.classify(accessions=["A"], method="funclass")
    runs = [
        base.classify(accessions=["A"], method="funclass", side_file=tmp_path / "1.db"),
        db.reclassify(1, side_file=tmp_path / "2.db"),
    ]
    assert [each.class_id for run in runs for each in run] == ["X", "X"]
    db.close()
    assert open_files(tmp_path) == []
