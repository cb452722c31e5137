"""What we write, we read back as the same data."""

import io
import json
import os

import pytest
from formats_samples import read_table
from hypothesis import given, settings
from hypothesis import strategies as st
from support import entry_table, hits_file, labels_of, protein, write

from funclass_db.formats.hits.reader import read_hits
from funclass_db.formats.labels.base_text import TextInstance, read_base_text, write_base_text
from funclass_db.formats.labels.reader import read_labels
from funclass_db.formats.output.blast import tabular_lines
from funclass_db.formats.output.tables import save_table
from funclass_db.records import Hit

ODD_NAMES = ["+ssRNA", "NA", "-", "=1", "'+x", "@a, b; c", '"so" called', '"open', "#1", "null"]
NAMES = st.sampled_from(ODD_NAMES) | st.text("aé'\"+=-@#!,;\\", min_size=1, max_size=6)
HEADERS = [("accession", "class", "private", "active"), ("query", "class", "name", "confidence")]


@pytest.mark.parametrize("form", ["tsv", "csv", "xlsx"])
def test_a_listing_of_instances_trains_the_same_base(db, cli, form):
    labels = {f"p{n}": name for n, name in enumerate(ODD_NAMES)}
    labels |= {"NA": "A", "#2": "A", "-x": "A > B", "negative": None}
    sequences = {name: protein(name) for name in labels}
    write("own.faa", *(f">{name}\n{sequence}" for name, sequence in sequences.items()))
    first = db.train("first", labels, sequences=sequences)
    cli("instances", "first", "-o", f"a.{form}")
    cli("train", "second", f"a.{form}", "--sequences", "own.faa", "--strict")
    assert labels_of(db.base("second")) == labels_of(first)
    assert labels_of(first)["p1"] == ("NA",)


@pytest.mark.parametrize("form", ["tsv", "csv", "xlsx", "json", "jsonl"])
@settings(max_examples=40)
@given(header=st.sampled_from(HEADERS), names=st.lists(NAMES, min_size=1, max_size=5))
def test_every_table_reads_back(tmp_path_factory, form, header, names):
    if form == "tsv":  # Wholly in quotes, a name could as well be a spreadsheet's quoting.
        names = [name + "a" if name[0] == name[-1] == '"' else name for name in names]
    rows = [[f"p{n}", name, name, "0.5"] for n, name in enumerate(names)]
    path = tmp_path_factory.getbasetemp() / f"table.{form}"
    save_table(header, rows, path)
    if form.startswith("json"):
        text = path.read_text(encoding="utf-8")
        records = json.loads(text) if form == "json" else map(json.loads, text.splitlines())
        assert list(records) == [dict(zip(header, row, strict=True)) for row in rows]
        return
    assert [cells for _, cells in read_table(path)] == [list(header), *rows]
    assert [row.label for row in read_labels(path)] == names


def test_a_listing_that_a_spreadsheet_saved_again(tmp_path):
    path = write(tmp_path / "a.tsv", HEADERS[0], ["p1", '"Sugars, ""amino"""', "FALSE", "TRUE"])
    assert [row.label for row in read_labels(path)] == ['Sugars, "amino"']
    write(path, HEADERS[0], ["p1", '"two\nlines"', "FALSE", "TRUE"])
    assert [row.label for row in read_labels(path)] == ["two lines"]


@settings(max_examples=40)
@given(text=NAMES, items=st.sets(NAMES, max_size=4))
def test_the_text_of_a_base_reads_back(tmp_path_factory, text, items):
    instance = TextInstance("p1", text, text, tuple(sorted(items)), tuple(sorted(items)))
    write_base_text([instance], out := io.StringIO())
    path = write(tmp_path_factory.getbasetemp() / "base.txt", out.getvalue())
    assert list(read_base_text(path)) == [(1, instance)]


@settings(max_examples=40)
@given(length=st.integers(10, 900), percent=st.integers(20, 100), power=st.integers(-300, 2))
def test_hits_read_back(tmp_path_factory, length, percent, power):
    evalue, mismatches = float(f"1.25e{power}"), length * (100 - percent) // 100
    hit = Hit("P12345", evalue, 30.5, percent / 100, length, 1, length, 2, length + 1)
    found = [("q", [hit._replace(mismatches=mismatches)])]
    path = write(tmp_path_factory.getbasetemp() / "hits.tsv", *tabular_lines(found))
    assert list(read_hits(path)) == found


def test_a_latin_1_file_name_is_recorded_and_shown(db, cli, tmp_path):
    def named(suffix):
        return os.fsdecode(b"caf\xe9." + suffix.encode())

    try:
        entry_table(named("tsv"), {"P00001": {"name": "A kinase"}})
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    cli("import", named("tsv"))
    cli("train", "b", write(named("labels"), ["P00001", "A"]))
    queries = write(named("faa"), ">q", protein("P00001"))
    hits = hits_file(named("hits"), ("q", "P00001", 1e-50))
    cli("classify", "b", queries, "--hits", hits, "--method", "funclass", "-o", named("xlsx"))
    cli("export", "b", "-o", named("txt"))
    cli("import-base", named("txt"), "--as", "c")
    assert cli("snapshots").rows[-1]["source"] == r"caf\xe9.tsv"
    assert cli("runs").rows[0]["source"] == r"caf\xe9.faa, caf\xe9.hits"
    origins = [row["origin"] for row in cli("bases").rows]
    assert origins == [r"train caf\xe9.labels", r"import of caf\xe9.txt"]
    assert r"caf\xe9.absent: there is no such file" in cli("import", named("absent"), code=1).err
