"""Whole proteomes and real label sets."""

import gzip
import shutil
from pathlib import Path

import pytest

import funclass_db
from funclass_db.formats.entries.reader import read_entries


@pytest.fixture(scope="module")
def proteomes(shared, tmp_path_factory):
    path = tmp_path_factory.mktemp("real") / "proteomes.db"
    with funclass_db.open(path) as db:
        assert db.import_entries(*sorted(shared.glob("entries/*"))).added == 15_249
    return path


@pytest.fixture
def real(proteomes, tmp_path):
    with funclass_db.open(shutil.copy(proteomes, tmp_path / "funclass.db")) as db:
        yield db


@pytest.mark.parametrize(
    ("labels", "scheme", "classified", "negatives"),
    [
        ("ecoli_riley.tsv", None, 2212, 713),
        ("ecoli_multifun.tsv", "multifun.tsv", 3131, 607),
        ("yeast_funcat.tsv", "funcat-2.1.txt", 4701, 0),
    ],
)
def test_every_label_set_trains_strictly(real, shared, labels, scheme, classified, negatives):
    scheme = scheme and shared / "schemes" / scheme
    info = real.train("b", shared / "labels" / labels, scheme=scheme, strict=True).info
    assert (info.instances - info.negatives, info.negatives) == (classified, negatives)


def test_the_proteome_is_classified_leaving_each_protein_out(real, shared):
    base = real.train("riley", shared / "labels/ecoli_riley.tsv")
    proteome = {e.accession: e.sequence for e in read_entries(shared / "entries/ecoli.tsv.gz")}
    predictions = list(base.classify(proteome, method="funclass", ignore_same=True))
    assert [each.query for each in predictions] == list(proteome)
    assert not any(each.best_hit == each.query for each in predictions)
    truth = {each.accession: each.classes for each in base.instances() if each.classes}
    right = [p.class_id in truth[p.query] for p in predictions if p.class_id and p.query in truth]
    assert len(right) / len(truth) > 0.5
    assert sum(right) / len(right) > 0.5


def test_an_interproscan_file_classifies_as_it_is_and_goatools_reads_the_gaf(real, shared, cli):
    from goatools.anno.gaf_reader import GafReader

    cli("import", shared / "go/interpro2go.gz", shared / "go/go-basic.obo.gz")
    with gzip.open(shared / "go/yeast.gaf.gz", "rt") as rows:  # a fifth of the proteins is quicker
        kept = [row for row in rows if row[0] == "!" or row.split("\t")[1][-1] in "01"]
    Path("yeast.gaf").write_text("".join(kept))
    cli("train", "go", "yeast.gaf")
    scan = shared / "searches/ecoli.interproscan.tsv.gz"
    cli("classify", "go", "--interpro", scan, "-o", "calls.gaf")
    gaf = GafReader("calls.gaf")
    assert gaf.chk_associations()
    calls = {(each.query.replace("|", "_"), each.class_id) for each in real.run(1) if each.class_id}
    assert {(each.DB_ID, each.GO_ID) for each in gaf.associations} == calls
    assert real.run(1).info.called > 2500
    slim = cli("export", 1, "--slim", shared / "go/goslim_generic.obo").rows
    assert 20 < len({row["class"] for row in slim}) < 200


def test_native_exports_add_to_the_entries(real, shared):
    before = real.entries("P0A6P7")["P0A6P7"]
    for path in sorted(shared.glob("native/*")):
        real.import_entries(path)
    assert real.entries("P0A6P7")["P0A6P7"].sequence == before.sequence
    assert real.check() == []
