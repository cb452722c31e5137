"""Each call with its place and its own hit: stored, listed and written out."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from Bio import SeqIO
from support import ONTOLOGY, cache, protein, write

from funclass_db import FunclassError
from funclass_db.methods import transfer
from funclass_db.records import Region

KINASE, GROWTH = "GO:0000004", "GO:0000010"
PLACES = {KINASE: (Region(201, 300), Region(1, 100)), GROWTH: (Region(101, 200),)}


def alignment(subject, start, end, bits, identity=50, query="q"):
    return query, subject, identity, end - start + 1, 0, 0, start, end, 1, 100, 1e-30, bits


@pytest.fixture
def base(db, cli, monkeypatch):
    """`vote`, told where the two classes lie, so that these tests do not hang on a method."""
    scored = transfer.Vote._scored
    monkeypatch.setattr(transfer.Vote, "_scored", lambda *a: replace(scored(*a), regions=PLACES))
    cache(
        db,
        P00001={"name": "Sugar (hexose) kinase (EC 2.7.1.1) (Hexokinase)"},
        P00002={"name": "Growth factor"},
        P00003={"name": "Unlabelled"},
    )
    return db.train("b", {"P00001": KINASE, "P00002": GROWTH}, scheme=write("go.obo", ONTOLOGY))


def classified(base, **options):
    hits = [
        alignment("P00003", 1, 300, 400, 90),
        alignment("P00001", 1, 100, 200, 70),
        alignment("P00001", 201, 300, 150, 60),
        alignment("P00002", 101, 200, 100, 40),
        alignment("P00003", 1, 100, 99, query="none"),
    ]
    queries = write("q.faa", ">q a <fusion>; 5%", protein(1, 300), ">none", protein(2))
    return base.classify(queries, hits=write("hits", *hits), method="vote", **options)


def shown(rows):
    return [(p.class_id, p.best_hit, p.identity, *p[14:19]) for p in rows]


EXPECTED = [
    (KINASE, "P00001", 0.6, 201, 300, False, "a <fusion>; 5%", "Sugar (hexose) kinase"),
    (GROWTH, "P00002", 0.4, 101, 200, False, "a <fusion>; 5%", "Growth factor"),
    ("", "P00003", 0.5, None, None, None, "", "Unlabelled"),
]


def test_each_row_has_its_own_place_and_hit(base, db, cli):
    run = classified(base)
    assert shown(run) == EXPECTED
    assert {c.class_id: c.regions for c in next(run.outcomes()).calls} == PLACES
    first = cli("export", 1).rows[0]
    assert list(first)[9:15] == ["branch", "start", "end", "partial", "description", "hit_name"]
    assert (first["start"], first["partial"]) == ("201", "False")
    with closing(sqlite3.connect(db.path)) as file:
        columns = "coalesce(class, ''), best_hit, identity, start, end, partial, description"
        assert file.execute(f"SELECT {columns}, hit_name FROM predictions").fetchall() == EXPECTED
        places = file.execute("SELECT class, start, end FROM regions ORDER BY class, place")
        assert places.fetchall() == [(c, *r) for c, regions in PLACES.items() for r in regions]


def test_side_files_gather_reclassify_and_gc_keep_them(base, db):
    side = classified(base, side_file="side.db")
    gathered = db.gather("side.db")
    db.gc()
    for run in (side, gathered, db.reclassify(gathered.number)):
        assert shown(run) == EXPECTED
        assert next(run.outcomes()).calls[0].regions == PLACES[KINASE]
    assert db.check() == []


def test_a_slims_term_has_the_place_and_hit_of_the_call_below_it(base):
    slim = write("slim.obo", "format-version: 1.2", "[Term]", "id: GO:0000001", "name: catalysis")
    assert shown(classified(base).slimmed(slim)) == [("GO:0000001", *EXPECTED[0][1:]), EXPECTED[2]]


def test_each_region_is_exported(base, cli):
    classified(base)
    spans = [(1, 100, KINASE), (101, 200, GROWTH), (201, 300, KINASE)]
    for name in ("r.bed", "r.gff3"):
        cli("export", 1, "-o", name)
    assert [row.split("\t") for row in Path("r.bed").read_text().splitlines()] == [
        ["q", str(start - 1), str(end), term, "1000", "."] for start, end, term in spans
    ]
    rows = [row.split("\t") for row in Path("r.gff3").read_text().splitlines()[2:]]
    assert [(int(r[3]), int(r[4]), r[8].split(";")[3][6:]) for r in rows] == spans
    cli("export", 1, "--format", "region-fasta", "-o", "r.faa")
    assert {each.id: each.seq for each in SeqIO.parse("r.faa", "fasta")} == {
        f"q/{start}-{end}": protein(1, 300)[start - 1 : end] for start, end, _ in spans
    }


@pytest.mark.skipif(not shutil.which("gt"), reason="needs GenomeTools")
def test_gff3_is_valid_whatever_the_names(db, cli):
    cache(db, P00001={})
    names = ["#a;b=c", ">é%41,x", "sp|P1|X~&"]
    hits = write("hits", *(alignment("P00001", 1, 100, 200, query=f"q{n}") for n in names))
    base = db.train("b", {"P00001": "A=1; b, 5% & c"})
    base.classify({f"q{n}": protein(1) for n in names}, hits=hits, method="vote").export("r.gff3")
    subprocess.run(["gt", "gff3validator", "-typecheck", "so", "r.gff3"], check=True)
    assert Path("r.gff3").read_text().count("class=A%3D1%3B b%2C 5%25 %26 c") == 3


def test_explain_draws_the_regions_and_hits(base, cli, monkeypatch):
    classified(base)
    monkeypatch.setenv("COLUMNS", "75")
    lines = cli("explain", 1, "q", "--format", "table").out.splitlines()
    bars = [line.split("|")[:2] for line in lines if line.startswith(("class  |", "hit    |"))]
    assert bars[0] == ["class  ", "#" * 10 + " " * 10 + "#" * 10]
    assert bars[-1] == ["hit    ", " " * 10 + "-" * 10 + " " * 10]
    why = json.loads(cli("explain", 1, "q", "--format", "json").out)
    assert (why["length"], why["calls"][1]["regions"]) == (300, [{"start": 101, "end": 200}])
    assert [(t["kind"], t["id"], len(t["regions"])) for t in why["tracks"]] == [
        *(("class", KINASE, 2), ("class", GROWTH, 1)),
        *(("hit", "P00003", 1), ("hit", "P00001", 2), ("hit", "P00002", 1)),
    ]


def test_a_notebook_gets_text_as_text(base):
    run = classified(base)
    assert "1 of 2 proteins" in run._repr_html_()
    page = run.explain("q")._repr_html_()
    assert "a &lt;fusion&gt;; 5%" in page
    assert "left:66.67%;width:33.33%" in page


def test_a_data_frame_has_real_missing_values(base, monkeypatch):
    run = classified(base)
    frame = run.to_pandas()
    assert frame.start.tolist()[:2] == [201, 101]
    assert frame.iloc[2][["class_id", "confidence", "start", "partial"]].isna().all()
    assert (frame.start.dtype, frame.partial.dtype) == ("Int64", "boolean")
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(FunclassError, match="needs pandas"):
        run.to_pandas()


def given(base, *hits):
    run = base.classify({"q": protein(1, 300)}, hits=write("hits", *hits), method="vote")
    return [(h.subject, h.query_start) for h in next(run.outcomes()).hits]


def test_a_subject_keeps_each_alignment_to_another_range(base):
    ranges = [(101, 150), (110, 160), (1, 250), (201, 290), (261, 300)]
    hits = [alignment("P00001", *each, 200 - n) for n, each in enumerate(ranges)]
    assert [start for _, start in given(base, *hits)] == [101, 1, 261]


def test_the_cap_is_for_each_range_and_spares_instances(base, db):
    crowd = [f"Q{n:05}" for n in range(502)]
    cache(db, **{each: {} for each in crowd})
    hits = [alignment(each, 1, 100, 900 - n) for n, each in enumerate(crowd)]
    kept = given(base, *hits, alignment("P00001", 1, 100, 60), alignment("P00003", 201, 300, 50))
    assert [subject for subject, _ in kept] == [*crowd[:500], "P00001", "P00003"]
