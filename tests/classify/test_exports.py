import csv
import json

import openpyxl
import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord
from support import ONTOLOGY, cache, mutated, protein, write

ODD = '=HYPERLINK("x") [bold]<b>'


@pytest.fixture
def go(db, cli):
    cache(db, P00001={"name": "A kinase"}, P00002={"name": "B kinase"})
    labels = {"P00001": ["GO:0000004"], "P00002": "GO:0000010"}
    base = db.train("go", labels, scheme=write("go.obo", ONTOLOGY))
    queries = {"sp|a|b": mutated(protein("P00001")), "g": protein("P00002"), "lone": protein(0)}
    return base.classify(queries, method="funclass")


@pytest.fixture
def odd(db, cli):
    cache(db, P00001={"name": "A kinase"})
    return db.train("odd", {"P00001": ODD.replace(">", "")}).classify(
        {"@q": protein("P00001")}, method="funclass"
    )


def test_json_forms_hold_the_tsv(go, cli):
    rows = cli("export", 1).rows
    listed = json.loads(cli("export", 1, "--format", "json").out)
    lines = [json.loads(line) for line in cli("export", 1, "--format", "jsonl").out.splitlines()]
    assert listed == lines
    assert [{k: "" if v is None else str(v) for k, v in row.items()} for row in listed] == rows
    assert (listed[0]["name"], listed[0]["branch"]) == ("sugar kinase", "molecular_function")


def test_goatools_reads_the_gaf_and_the_association_file(go, cli):
    from goatools.anno.gaf_reader import GafReader
    from goatools.anno.idtogos_reader import IdToGosReader

    cli("export", 1, "-o", "calls.gaf", "--taxon-id", 83333)
    gaf = GafReader("calls.gaf")
    assert gaf.chk_associations()
    assert [
        (a.DB_ID, a.GO_ID, a.NS, a.Qualifier, a.Evidence_Code, a.With_From, a.Taxon)
        for a in gaf.associations
    ] == [
        ("sp_a_b", "GO:0000004", "MF", {"enables"}, "IEA", {"UniProtKB:P00001"}, [83333]),
        ("g", "GO:0000010", "BP", {"involved_in"}, "IEA", {"UniProtKB:P00002"}, [83333]),
    ]
    cli("export", 1, "--format", "goatools", "-o", "id2gos.txt")
    assert IdToGosReader("id2gos.txt").get_id2gos() == {
        "sp|a|b": {"GO:0000004"},
        "g": {"GO:0000010"},
    }


@pytest.mark.parametrize("side_file", [[], ["--side-file", "side.db"]])
def test_a_gaf_of_cached_entries_says_what_each_call_rests_on(db, cli, side_file):
    kinase = {"name": "Sugar kinase", "keywords": "Kinase"}
    cache(db, P00001=kinase, P00002={**kinase, "interpro": "IPR000719"}, P00003=kinase)
    db.train("go", {"P00001": "GO:0000004"}, scheme=write("go.obo", ONTOLOGY))
    options = "--accessions", write("list", "P00002", "P00003"), "--method", "funclass"
    lines = cli("classify", "go", *options, *side_file, "--format", "gaf").out.splitlines()
    rows = [line.split("\t") for line in lines[3:]]
    assert [(row[1], row[7].split("|")[-1]) for row in rows] == [
        ("P00002", "UniProtKB:P00001"),
        ("P00003", "UniProtKB:P00001"),
    ]
    assert side_file or rows[0][7] == "InterPro:IPR000719|UniProtKB:P00001"


def test_topgo_clusterprofiler_and_krona(go, cli):
    assert cli("export", 1, "--format", "topgo").out == "sp|a|b\tGO:0000004\ng\tGO:0000010\n"
    rows = cli("export", 1, "--format", "clusterprofiler").rows
    assert [(r["term"], r["name"]) for r in rows if r["gene"] == "g"] == [
        ("GO:0000010", "growth"),
        ("GO:0008150", "biological_process"),
    ]
    assert cli("export", 1, "--format", "krona").out.splitlines() == [
        "1.0\tUnclassified",
        "1.0\tmolecular_function\tcatalysis\tkinase\tsugar kinase",
        "1.0\tbiological_process\tgrowth",
    ]


def test_calls_map_to_a_slim(go, cli):
    terms = ONTOLOGY.split("\n[Term]")
    write("slim.obo", "\n[Term]".join([*terms[:4], terms[7]]))
    assert [(r["query"], r["class"]) for r in cli("export", 1, "--slim", "slim.obo").rows] == [
        ("sp|a|b", "GO:0000001"),
        ("sp|a|b", "GO:0000002"),
        ("g", ""),
        ("lone", ""),
    ]


def test_annotated_fasta(go, cli, tmp_path):
    cli("export", 1, "-o", "calls.faa")
    with (tmp_path / "calls.faa").open() as text:
        _, called, lone = SeqIO.parse(text, "fasta")
    assert called.description == "g [funclass: GO:0000010 growth, confidence 1.00]"
    assert (lone.description, lone.seq) == ("lone", protein(0))


def test_a_genome_gets_its_calls_in_a_copy(go, cli, tmp_path):
    genome = SeqRecord(Seq("ATG" * 300), id="contig", annotations={"molecule_type": "DNA"})
    genome.features = [
        SeqFeature(
            SimpleLocation(start, start + 363, 1),
            "CDS",
            qualifiers={"locus_tag": [tag], "translation": [protein(seed)]},
        )
        for start, tag, seed in ((0, "T_001", "P00002"), (400, "T_002", 0))
    ]
    SeqIO.write(genome, "genome.gbk", "genbank")
    cli("classify", "go", "genome.gbk", "--method", "funclass", "-o", "annotated.gbk")
    with (tmp_path / "annotated.gbk").open() as text:
        notes = [each.qualifiers.get("note") for each in SeqIO.read(text, "genbank").features]
    assert notes == [["funclass: GO:0000010 growth, confidence 1.00"], None]
    assert (
        "will not be overwritten"
        in cli("classify", "go", "genome.gbk", "-o", "genome.gbk", code=1).err
    )


def test_formulas_and_markup_stay_text(odd, cli, tmp_path):
    text = ODD.replace(">", "")
    cli("export", 1, "-o", "calls.csv")
    cli("export", 1, "-o", "calls.xlsx")
    assert next(csv.reader((tmp_path / "calls.csv").read_text().splitlines()[1:]))[:2] == [
        "'@q",
        f"'{text}",
    ]
    cells = openpyxl.load_workbook("calls.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells[:4]] == [
        ("@q", "s"),
        (text, "s"),
        (text, "s"),
        (1, "n"),
    ]
    assert text in cli("export", 1, "--format", "table").out
    assert cli("export", 1).rows[0]["class"] == text


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--format", "gaf"], "for GO terms"),
        (["--format", "cfa"], "did you mean 'cafa'"),
        (["--format", "xlsx"], "needs a file"),
        (["-o", "copy.gbk"], "no DNA, GenBank, EMBL or GFF3"),
        (["-o", "funclass.db"], "will not be overwritten"),
        (["-o", "missing/out.tsv"], "folder does not exist"),
    ],
)
def test_an_impossible_output_is_refused_before_the_run(odd, cli, db, options, complaint):
    write("q.faa", ">q", protein(1))
    assert complaint in cli("classify", "odd", "q.faa", *options, code=1).err
    assert len(db.runs()) == 1


def test_a_failed_export_leaves_the_old_file(odd, cli, tmp_path, monkeypatch):
    def breaking(*_):
        yield from ()
        raise OSError(28, "No space left on device")

    write("calls.tsv", "old")
    monkeypatch.setattr("funclass_db.store.predictions.predictions", breaking)
    assert "No space left" in cli("export", 1, "-o", "calls.tsv", code=1).err
    assert [path.read_text() for path in tmp_path.glob("*calls.tsv")] == ["old\n"]


def test_no_database_is_overwritten_and_private_files_stay_private(odd, cli, db, tmp_path):
    db.path.chmod(0o600)
    cli("backup", "other.db")
    assert "is a database" in cli("export", 1, "-o", "other.db", code=1).err
    (tmp_path / "calls.tsv").touch(0o600)
    cli("export", 1, "-o", "calls.tsv")
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in ("other.db", "calls.tsv")} == {
        0o600
    }


@pytest.mark.parametrize("option", [("--taxon-id", 562), ("--genome", "genome.gbk")])
@pytest.mark.parametrize("format", ["tsv", "table"])
def test_an_option_of_another_format_is_refused(db, cli, option, format):
    db.train("b", {"a": "X"}, sequences={"a": protein(1)}).classify(
        {"q": protein(1)}, method="vote"
    )
    assert f"not to {format}" in cli("export", 1, "--format", format, *option, code=1).err
