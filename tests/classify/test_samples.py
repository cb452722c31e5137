"""Many samples in one run: where they come from, and every command that knows them."""

import gzip
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from support import cache, hits_file, labels_of, mutated, protein, write

import funclass_db
from funclass_db import FunclassError, progress
from funclass_db.classify import pipeline
from funclass_db.search import Searcher

HOW = {"method": "best-hit"}
WORDS = "--method", "best-hit"
CLASSES = {"A": "Top > a", "B": "Top > b", "C": "Other"}
GENES = {
    "one": {"g1": mutated(protein("A")), "g2": mutated(protein("B")), "g3": protein("alone")},
    "two": {"g1": mutated(protein("C")), "g2": mutated(protein("A")), "odd": "MK?LV"},
    "three": {"g1": protein("alone"), "g2": mutated(protein("A"))},
}


def fasta(path, genes):
    Path(path).parent.mkdir(exist_ok=True, parents=True)
    return write(path, *(f">{name}\n{sequence}" for name, sequence in genes.items()))


@pytest.fixture
def base(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cache(db, **{key: {} for key in CLASSES})
    for name, genes in GENES.items():
        fasta(f"bins/{name}.faa", genes)
    rows = ((name, f"bins/{name}.faa", "late" if name == "three" else "early") for name in GENES)
    write("sheet.tsv", ["sample", "file", "group"], *rows)
    return db.train("b", CLASSES)


@pytest.fixture
def run(base):
    return base.classify("sheet.tsv", **HOW)


def names(run):
    return [each.name for each in run.samples]


def sql(db, query):
    with closing(sqlite3.connect(db.path)) as file:
        return file.execute(query).fetchall()


@pytest.mark.parametrize("batch", [1, 2, 500])
def test_each_sample_is_as_its_file_alone(base, db, monkeypatch, batch):
    monkeypatch.setattr(pipeline, "BATCH", batch)
    run = base.classify("sheet.tsv", **HOW)
    counts = [(each.name, each.group, each.queries, each.called) for each in run.samples]
    assert counts == [("one", "early", 3, 2), ("two", "early", 3, 2), ("three", "late", 2, 1)]
    for name in GENES:
        part, alone = run.sample(name), base.classify(f"bins/{name}.faa", **HOW)
        assert list(part.outcomes()) == list(alone.outcomes())
        assert list(part.explanations()) == list(alone.explanations())
        assert (part.class_counts(), list(part.diff(alone))) == (alone.class_counts(), [])
        assert (part.info.queries, part.info.called) == (alone.info.queries, alone.info.called)
    assert db.check() == []


@pytest.mark.parametrize("side_file", [None, "side.db"])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_sequence_is_searched_once_in_each_search(base, db, monkeypatch, side_file, threads):
    def counting(self, sequences):
        searched.update((id(self), each) for each in sequences)
        return search(self, sequences)

    with_own = db.train("b", {"own": "Other"}, sequences={"own": protein("own")})
    searched, search = Counter(), Searcher.search
    monkeypatch.setattr(Searcher, "search", counting)
    monkeypatch.setattr(pipeline, "BATCH", 1)
    with_own.classify("sheet.tsv", side_file=side_file, threads=threads, **HOW)
    assert list(searched.values()) == [1] * 8  # four sequences, in the reference and the own


def test_samples_are_named_after_their_files_or_folders(base):
    Path("bins/bin.10.fa.gz").write_bytes(gzip.compress(Path("bins/one.faa").read_bytes()))
    for name in ("bins/bin.9.fasta", "x/a/contigs.faa", "x/b/contigs.faa", "bins/.hidden.faa"):
        fasta(name, GENES["one"])
    write("bins/notes.txt", "no sequences")
    assert names(base.classify("bins", **HOW)) == ["bin.9", "bin.10", "one", "three", "two"]
    assert names(base.classify(sorted(Path("x").glob("*/*.faa")), **HOW)) == ["a", "b"]
    assert names(base.classify({"day 1": Path("bins/one.faa")}, **HOW)) == ["day 1"]
    assert names(base.classify(GENES["one"], **HOW)) == ["sample"]
    assert names(base.classify("bins/one.faa", sample="mine", **HOW)) == ["mine"]


def test_a_sheet_without_files_describes_those_that_are_given(base, caplog):
    write("groups.csv", "Sample,Condition", "one.faa,x", "two,y", "four,y")
    run = base.classify(["bins", "groups.csv"], **HOW)
    assert {each.name: each.group for each in run.samples} == {"one": "x", "three": "", "two": "y"}
    assert "such as 'four', are not in this run" in caplog.text


def test_a_sheet_gives_each_sample_its_own_hits_and_domains(base):
    hits_file("one.hits", ("g1", "C", 1e-50))
    write("two.scan", "g1\tmd5\t99\tPfam\tPF1\tx\t1\t9\t1e-9\tT\t01-01-2020\tIPR000719\tKinase")
    rows = ["bins/one.faa", "one.hits", ""], ["bins/two.faa", "", "two.scan"]
    run = base.classify(write("own.tsv", ["file", "hits", "interpro"], *rows), **HOW)
    for name, given in (("one", {"hits": "one.hits"}), ("two", {"interpro": "two.scan"})):
        alone = base.classify(f"bins/{name}.faa", **given, **HOW)
        assert list(run.sample(name).outcomes()) == list(alone.outcomes())
    assert [each.class_id for each in run.sample("one")] == ["Other", "", ""]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["bins/one.faa", "bins"], "would both be the sample 'one'"),
        (["twice.tsv"], "line 3: the sample 'a b' is at line 2 too"),
        (["gone.tsv"], "line 2: there is no file 'nowhere.faa'"),
        (["groups.tsv"], "has no column 'file'"),
        (["bins", "--hits", "sheet.tsv"], "--hits is for one sample"),
        (["bins", "--sample", "x"], "--sample names one file"),
        (["bins", "empty.faa"], "empty.faa: the file is empty"),
        (["bins", "--abundance", "n.tsv"], "n.tsv: there is no such file"),
        (["kind.tsv"], "line 2: 'contigs' is no kind of DNA"),
        (["nothing"], "holds no file named as"),
        (["sheet.tsv", "-o", "bins/two.faa"], "will not be overwritten"),
        (["bins", "-o", "bins/{sample}.faa"], "will not be overwritten"),
        (["bins", "-o", "all.gbk"], "each sample has a genome of its own"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_stored(base, db, cli, words, complaint):
    write("twice.tsv", "sample\tfile", "a b\tbins/one.faa", "A_b\tbins/two.faa")
    write("gone.tsv", "sample\tfile", "a\tnowhere.faa")
    write("groups.tsv", "sample\tgroup", "a\tx")
    write("kind.tsv", "file\tdna", "bins/one.faa\tcontigs")
    write("empty.faa")
    Path("nothing").mkdir()
    assert complaint in cli("classify", "b", *words, *WORDS, code=1).err
    assert db.runs() == []


def test_listings_and_views_know_samples(run, db, cli):
    assert [row["group"] for row in cli("samples", 1).rows] == ["early", "early", "late"]
    of_g1 = [("one", "Top > a"), ("two", "Other"), ("three", "")]
    assert [(r["sample"], r["class"]) for r in cli("predictions", "--query", "g1").rows] == of_g1
    for more in ([], ["--query", "g2"], ["--class", "Top"]):
        assert {r["sample"] for r in cli("predictions", "--sample", "two", *more).rows} == {"two"}
    assert "did you mean 'two'" in cli("predictions", "--sample", "twoo", code=1).err
    assert (
        sql(db, "SELECT sample, coalesce(class, '') FROM predictions WHERE query = 'g1'") == of_g1
    )
    assert sql(db, "SELECT sample FROM hits WHERE subject = 'C' AND evalue < 1e-9") == [("two",)]
    assert sql(db, "SELECT sample FROM regions WHERE class = 'Other'") == [("two",)]
    assert sql(db, "SELECT sample FROM samples WHERE \"group\" = 'late'") == [("three",)]
    db.delete_run(1)
    assert sql(db, "SELECT * FROM samples") == []


def test_an_id_that_repeats_needs_its_sample(run, cli):
    assert "as one:g1 or two:g1" in cli("explain", 1, "g1", code=1).err
    assert "sample two\nCalled Other" in cli("explain", 1, "two:g1").out
    assert "Called Other" in cli("explain", 1, "g1", "--sample", "two").out
    assert (run.explain("two:g1").calls[0].class_id, run.explain("g3").sample) == ("Other", "one")
    with pytest.raises(FunclassError, match="no query in the sample two"):
        run.sample("two").explain("g3")


def test_exports_hold_one_sample_or_all(run, cli):
    cli("export", 1, "-o", "out/{sample}.tsv")
    parts = [Path(f"out/{name}.tsv").read_text() for name in GENES]
    assert parts[1] == cli("export", 1, "--sample", "two").out
    assert [row for each in parts for row in each.splitlines()[1:]] == cli(
        "export", 1
    ).out.splitlines()[1:]
    assert cli("export", 1, "--format", "cafa").out.startswith("one:g1\t")
    assert cli("export", 1, "--format", "cafa", "--sample", "one").out.startswith("g1\t")


def test_reclassify_keeps_the_samples_and_diff_matches_by_them(run, base, db):
    db.train("b", {"C": "Top > b"})
    again = db.reclassify(run.number)
    assert again.samples == run.samples
    assert list(run.diff(again)) == [("two:g1", "changed", ("Other",), ("Top > b",))]
    fewer = base.classify(["bins/one.faa", "bins/two.faa"], **HOW)
    assert list(fewer.diff(run)) == [
        ("three:g1", "only in run 1", (), ()),
        ("three:g2", "only in run 1", (), ("Top > a",)),
    ]


def test_a_review_trains_the_protein_of_the_right_sample(run, db, cli):
    sheet = cli("review", 1).rows
    for row in sheet:
        row["decision"] = "accept" if row["query"] == "g1" else ""
    cli("review", 1, "--apply", write("r.tsv", list(sheet[0]), *(r.values() for r in sheet)))
    new = labels_of(db.base("b")).items() - labels_of(db.base("b@1")).items()
    assert dict(new) == {"g1.one": ("Top > a",), "g1.two": ("Other",)}
    vague = write("v.tsv", "query\tdecision", "g1\taccept")
    assert "line 2: several samples have" in cli("review", 1, "--apply", vague, code=1).err


def test_a_run_resumes_in_the_middle_of_a_sample(run, base, db, monkeypatch):
    def interrupt(task, done, total):
        if task == "Classifying" and done == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(pipeline, "BATCH", 2)
    with progress.listening(interrupt), pytest.raises(KeyboardInterrupt):
        base.classify("sheet.tsv", **HOW)
    resumed = base.classify("sheet.tsv", resume=True, **HOW)
    assert (resumed.number, resumed.samples) == (2, run.samples)
    assert (list(resumed.outcomes()), db.check()) == (list(run.outcomes()), [])


def test_shards_of_samples_gather_into_the_same_run_in_any_order(base, db, cli):
    write("n.tsv", ["gene", *GENES], ["g1", 1, 2, 3], ["g2", 4, 0, 6.5])
    whole = base.classify("sheet.tsv", abundance="n.tsv", **HOW)
    cli("split", "sheet.tsv", "shards", "--size", 2, "--abundance", "n.tsv")
    shards = sorted(Path("shards").glob("*.faa"))
    sides = [base.classify(each, side_file=f"{each.stem}.db", **HOW).path for each in shards]
    gathered = db.gather(*(sides[at] for at in (0, 2, 4, 1, 3)))
    assert (gathered.samples, list(gathered.outcomes())) == (whole.samples, list(whole.outcomes()))
    assert gathered.matrix().table() == whole.matrix().table()


def test_files_classified_apart_gather_as_samples_even_if_they_are_equal(base, db):
    fasta("copy.faa", GENES["one"])
    fasta("elsewhere/one.faa", GENES["two"])
    for name in ("bins/one.faa", "copy.faa"):
        base.classify(name, side_file="side.db", **HOW)
    assert names(db.gather("side.db")) == ["one", "copy"]
    base.classify("elsewhere/one.faa", side_file="side.db", **HOW)
    with pytest.raises(FunclassError, match="if this is another sample, classify it with --sample"):
        db.gather("side.db")


def test_a_header_that_looks_like_a_shards_stays_as_it_is(base):
    fasta("q.faa", {"a funclass=[1]": protein("A"), "b x funclass=": protein("B")})
    [shard] = funclass_db.split("q.faa", "shards")
    for path in ("q.faa", shard):
        assert [p.description for p in base.classify(path, **HOW)] == [
            "funclass=[1]",
            "x funclass=",
        ]
