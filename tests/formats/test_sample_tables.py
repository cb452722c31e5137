"""Sample sheets and tables of abundances, as people and programs save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write

from funclass_db.errors import InputError
from funclass_db.formats.samples.abundances import open_abundances
from funclass_db.formats.samples.sheet import read_sheet


def amounts(path):
    with open_abundances(path) as table:
        return {(row.id, column): value for row in table.rows for column, value in row.cells}


@pytest.mark.parametrize(
    "lines",
    [
        ["gene\ta\tb", "g1\t1200\t0.5", "g2\t\t3"],
        ["Counts of 2026", "", "gene;a;b", "g1;1200;0,5", "g2;NA;3"],
        ['"a"\t"b"', '"g1"\t1.2e3\t0.5', '"g2"\tNA\t3'],
        ['"","id","a","b"', '"1","g1",1200,0.5', '"2","g2",0,3'],
        [",a,b", 'g1,"1,200.0",0.5', "g2,0,3"],
        [
            "#featureCounts",
            "Geneid\tChr\tStart\tx/a.bam\tx/b.bam",
            "g1\t1\t7\t1200\t.5",
            "g2\t1\t9\t0\t3",
        ],
        ["Contig\ta Mean\tb Mean", "g1 flag=1\t1200\t0.5", "g2\t0\t3"],
        ["b,gene,a", "NA,g0,NA", "0.5,g1,1200", "3,g2,0"],
        ["gene product a b", "g1 kinase 1200 0.5", "g2 ligase 0 3"],
    ],
    ids=[
        "plain",
        "Excel",
        "R",
        "write.csv",
        "pandas",
        "featureCounts",
        "CoverM",
        "any order",
        "spaces",
    ],
)
def test_tables_of_abundances_agree(tmp_path, lines):
    found = amounts(write(tmp_path / "n", *lines))
    assert found == {("g1", "a"): 1200, ("g1", "b"): 0.5, ("g2", "b"): 3}


@given(st.lists(st.floats(0, 1e12), min_size=1, max_size=5), st.sampled_from("\t,;"))
def test_numbers_are_read_as_they_were_written(tmp_path_factory, values, delimiter):
    cells = [repr(each).replace(".", "," if delimiter == ";" else ".") for each in values]
    rows = ["gene", *map(str, range(len(values)))], ["g", *cells]
    path = write(tmp_path_factory.getbasetemp() / "numbers", *map(delimiter.join, rows))
    assert amounts(path) == {("g", str(at)): each for at, each in enumerate(values) if each}


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (["g1\t1,200"], "line 1: in '1,200', the ',' may mark decimals or thousands"),
        (["g1;7", "g2;1.200"], "line 2: in '1.200', the '.' may mark"),
        (["tag\ta", "g1\t?", "g2\t2", "g3\t2"], r"line 2: '\?' is not a number"),
        (["g1;1.200", "g2;0,5"], "line 2: .* different decimal signs"),
        (["g1\t1", "g2\t2", "g3\tmany"], "line 3: 'many' is not a number"),
        (["Contig\ta Mean\ta Variance", "c\t1\t2"], r"several measures \(Mean, Variance\)"),
        (["g1\t1e999"], "cannot be 1e999"),
        (["g1\t1\t2"], "need a header"),
        (["gene\ta\ta", "g1\t1\t2"], "two columns have the title 'a'"),
        (["gene,a", "g1,1", "g2,1,5"], "line 3: the row has more cells"),
        ([">g1", "MKV"], "no table of abundances"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, lines, complaint):
    with pytest.raises(InputError, match=complaint):
        amounts(write(tmp_path / "n", *lines))


@pytest.mark.parametrize(
    "lines",
    [
        ["sample\tfile\tgroup", "01\ta.faa\tx", "# 02\tb.faa\ty"],
        ["Our bins", "Condition;Notes;FASTA;Sample ID", "x;;a.faa;01", ";;;"],
        ['"sample"\t"path"\t"group"\t"taxon"', '"1"\t"01"\t"a.faa"\t"x"\tNA'],
        ["01,a.faa,x"],
    ],
    ids=["plain", "Excel", "R", "no header"],
)
def test_sheets_agree(tmp_path, lines):
    file = write(tmp_path / "a.faa", ">a", "MKV")
    assert [row[1:5] for row in read_sheet(write(tmp_path / "s", *lines))] == [
        ("01", file, "x", "")
    ]
    assert read_sheet(file) is None
