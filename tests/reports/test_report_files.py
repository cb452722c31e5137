"""The `report` command and the class matrix. The other files test what the pages show."""

import os
import subprocess
import sys

import openpyxl
import pytest
from support import MYCOPLASMA, cache, hits_file, mutated, protein

import funclass_db
from funclass_db.errors import InputError
from funclass_db.evaluation.results import Evaluation
from funclass_db.reports.comparison import class_matrix
from funclass_db.reports.evaluation import write_evaluation_report
from funclass_db.reports.runs import write_run_report


@pytest.fixture
def runs(db, tmp_path):
    """Two genomes on one base, and the first again on a base with other classes."""
    cache(db, P00001={"name": "Hexokinase"}, P00002={"name": "Porin"}, P00003={"name": "Lipase"})
    base = db.train("lab", {"P00001": "Enzyme > Kinase", "P00002": "=Pore", "P00003": "Enzyme"})
    other = db.train("other", {"P00001": "Enzyme", "P00003": "Enzyme > Lipase"})
    first = hits_file(tmp_path / "a.tsv", ("a1", "P00001", 1e-50), ("a2", "P00003", 1e-50))
    second = hits_file(tmp_path / "b.tsv", ("b1", "P00002", 1e-50), ("b2", "P00002", 5))
    return [
        each.classify(hits=hits, method="funclass")
        for each, hits in [(base, first), (base, second), (other, first)]
    ]


def test_the_matrix_tells_an_empty_class_from_one_that_the_scheme_lacks(runs):
    columns, rows = class_matrix(runs)
    assert columns == ("class", "name", "depth", "a (run 1)", "b", "a (run 3)")
    assert rows == [
        ("=Pore", "=Pore", 1, 0, 1, None),
        ("Enzyme", "Enzyme", 1, 2, 0, 2),
        ("Enzyme > Kinase", "Kinase", 2, 1, 0, None),
        ("Enzyme > Lipase", "Lipase", 2, None, None, 1),
        ("(classified)", "", 0, 2, 1, 2),
        ("(not classified)", "", 0, 0, 1, 0),
    ]


def test_the_file_is_named_after_the_runs(runs, cli, tmp_path):
    assert "report-1.html" in cli("report", 1).err
    cli("report", 2, 1, 2)
    assert {each.name for each in tmp_path.glob("*.html")} == {"report-1.html", "report-2-1.html"}


def test_standard_output_and_the_library_give_the_same_page(runs, db, cli, tmp_path):
    db.report(1, tmp_path / "page.html")
    assert cli("report", 1, "-o", "-").out == (tmp_path / "page.html").read_text("utf-8")
    assert not (tmp_path / "report-1.html").exists()


def test_the_matrix_is_saved_in_the_format_of_its_extension(runs, cli, tmp_path):
    assert cli("report", 1, 2, "--matrix", "-").rows[1]["a"] == "2"
    cli("report", 1, 2, "--matrix", "matrix.csv")
    assert "'=Pore,'=Pore,1,0,1" in (tmp_path / "matrix.csv").read_text()
    cli("report", 1, 2, "--matrix", "matrix.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "matrix.xlsx").active
    assert list(sheet.values)[2] == ("Enzyme", "Enzyme", 1, 2, 0)


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ([], 2, "name a run"),
        ([1, "--evaluation", 1], 2, "takes no runs"),
        ([1, 9], 1, "no run '9'"),
        (["--evaluation", 9], 1, "no evaluation '9'"),
        ([1, "-o", "funclass.db"], 1, "will not be overwritten"),
        ([1, "--matrix", "funclass.db"], 1, "will not be overwritten"),
        ([1, "--matrix", "missing/matrix.tsv"], 1, "folder does not exist"),
        ([1, "--matrix", "report-1.html"], 1, "both the report and the matrix"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(runs, cli, tmp_path, words, code, message):
    assert message in cli("report", *words, code=code).err
    assert not list(tmp_path.glob("*.html"))


def test_the_library_never_writes_over_the_database(runs, db):
    with pytest.raises(InputError, match="will not be overwritten"):
        db.report(1, db.path)
    with pytest.raises(InputError, match="will not be overwritten"):
        write_evaluation_report(Evaluation(None, "", {}), db.path)
    with pytest.raises(InputError, match="at least one run"):
        db.report([], db.path.with_name("page.html"))
    assert db.check() == []


def test_the_matrix_loads_nothing_heavy(runs, db):
    program = (
        "import sys, funclass_db.commands\n"
        "from funclass_db.reports.comparison import class_matrix\n"
        "class_matrix([funclass_db.open(sys.argv[1]).run(1)])\n"
        "print(sorted({'jinja2', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, db.path], text=True) == "[]\n"


def test_a_run_in_a_side_file_has_a_report(runs, db, tmp_path):
    side = tmp_path / "side.db"
    run = db.base("lab").classify(hits=tmp_path / "a.tsv", method="funclass", side_file=side)
    write_run_report([run], tmp_path / "page.html")
    assert "<h1>a.tsv</h1>" in (tmp_path / "page.html").read_text("utf-8")
    with pytest.raises(InputError, match="will not be overwritten"):
        write_run_report([run], side)


def test_20000_proteins_on_go_would_fit_in_15_megabytes(db, shared, tmp_path):
    db.import_entries(MYCOPLASMA)
    base = db.train("go", source="go", scheme=shared / "go/go-basic.obo.gz", evidence="all")
    entries = db.entries(*(each.accession for each in base.instances()))
    proteome = {key: mutated(each.sequence) for key, each in entries.items()}
    sizes = []
    for queries in (dict(list(proteome.items())[:1]), proteome):
        run = base.classify(queries)
        db.report(run.number, tmp_path / "page.html")
        sizes.append((tmp_path / "page.html").stat().st_size)
    assert run.info.called > 300
    a_protein = (sizes[1] - sizes[0]) / (len(proteome) - 1)
    assert sizes[0] + 20_000 * a_protein < 15_000_000


def test_a_latin_1_database_name_and_message_are_written_as_text(tmp_path):
    name = os.fsdecode(b"caf\xe9")
    with funclass_db.open(tmp_path / f"{name}.db") as db:
        base = db.train("b", {"a": "X"}, sequences={"a": protein(1)}, message=name)
        assert base.info.message.encode().startswith(b"caf")
        db.report(base.classify({"q": protein(1)}, method="vote").number, tmp_path / "r.html")
    assert (tmp_path / "r.html").read_text("utf-8").startswith("<!")
