import gzip
import sqlite3
from contextlib import closing

import pytest
from support import MYCOPLASMA, ROOT, cache, entry_table, protein, write

from funclass_db import FunclassError
from funclass_db.formats.entries.reader import read_entries

FLAT = ROOT / "fixtures/swissprot_sample.dat.gz"


def dump(db):
    with closing(sqlite3.connect(db.path)) as file:
        return [line for line in file.iterdump() if "sqlite_sequence" not in line]


@pytest.fixture(params=[0, 10**9], ids=["second process", "one process"])
def either_process(request, monkeypatch):
    monkeypatch.setattr(
        "funclass_db.reference.background_reader.WORTH_A_PROCESS_BYTES", request.param
    )


@pytest.mark.parametrize("path", [MYCOPLASMA, FLAT])
def test_entries_come_back_as_they_were_read(db, path, either_process):
    read = {entry.accession: entry for entry in read_entries(path)}
    assert db.import_entries(path).added == len(read)
    assert db.entries(*read) == read


def test_importing_again_changes_nothing(db):
    db.import_entries(FLAT)
    before = dump(db)
    again = db.import_entries(FLAT)
    assert (again.added, again.changed, again.unchanged, again.snapshot) == (0, 0, 100, 1)
    assert dump(db) == before


def test_files_that_undo_each_other_make_no_snapshot(db, tmp_path, monkeypatch):
    monkeypatch.setattr("funclass_db.reference.importing.BATCH", 1)
    old, new = (entry_table(tmp_path / name, {"A": {"name": name}}) for name in ("old", "new"))
    db.import_entries(old, new)
    before = dump(db)
    assert db.import_entries(old, new).changed == 0
    assert db.entries("A")["A"].name == "new"
    assert dump(db) == before


def test_a_table_lacking_a_column_erases_nothing(db, tmp_path):
    db.import_entries(FLAT)
    old = next(each for each in read_entries(FLAT) if each.go and each.function)
    terms = "; ".join(sorted({term for term, _ in old.go}))
    table = write(
        tmp_path / "t.tsv",
        ["Entry", "Keywords", "Gene Ontology IDs"],
        [old.accession, "New", terms],
    )
    assert db.import_entries(table).changed == 1
    new = db.entries(old.accession)[old.accession]
    assert new.keywords == ("New",)
    assert (new.function, new.sequence, new.go) == (old.function, old.sequence, old.go)


def test_a_full_release_retires_only_reviewed_entries(db, tmp_path):
    cache(
        db,
        P00001={"entry_name": "KEPT_ECOLI"},
        P00002={"entry_name": "GONE_ECOLI"},
        P00003={"entry_name": "P00003_ECOLI"},
        ours={},
    )
    release = entry_table(tmp_path / "release.tsv", {"P00001": {"entry_name": "KEPT_ECOLI"}})
    assert db.import_entries(release, full=True, release="2027_01").retired == 1
    assert set(db.entries("P00001", "P00002", "P00003", "ours")) == {"P00001", "P00003", "ours"}
    assert db.snapshots()[-1].release == "2027_01"


@pytest.mark.parametrize("batch", [7, 20_000])
def test_a_cut_off_download_imports_nothing(db, tmp_path, monkeypatch, batch, either_process):
    monkeypatch.setattr("funclass_db.reference.importing.BATCH", batch)
    first = next(read_entries(FLAT)).accession
    cache(db, **{first: {"name": "Before"}})
    before = dump(db)
    cut = tmp_path / "cut.dat.gz"
    cut.write_bytes(gzip.compress(gzip.decompress(FLAT.read_bytes())[:-300]))
    with pytest.raises(FunclassError, match=r"cut\.dat\.gz, line \d+: .*cut off"):
        db.import_entries(cut)
    assert dump(db) == before


def test_a_failed_first_import_leaves_no_file(cli, tmp_path):
    write("bad.tsv", "just a note")
    assert "bad.tsv" in cli("import", "bad.tsv", code=1).err
    assert not (tmp_path / "funclass.db").exists()


def test_one_fasta_id_with_two_sequences_is_refused(db, tmp_path):
    fasta = write(tmp_path / "x.faa", ">a", protein(1), ">a", protein(2))
    with pytest.raises(FunclassError, match=r"line 3.*line 1"):
        db.import_entries(fasta)


def test_the_search_follows_imports(db):
    cache(db, A={})
    assert [hits for _, hits in db.search({"q": protein("B")})] == [()]
    cache(db, B={})
    [(_, hits)] = db.search({"q": protein("B")})
    assert (hits[0].subject, hits[0].identity) == ("B", 1)


def test_standard_input_can_be_imported(cli, db):
    cli("import", "-", stdin=f">a\n{protein(1)}\n")
    assert db.entries("a")["a"].sequence == protein(1)
