import pytest
from formats_samples import OBO, saved, workbook
from uniprot_server import ENZCLASS, ENZYME

from funclass_db.errors import InputError
from funclass_db.formats.schemes.notation import implied_parents, notation_of
from funclass_db.formats.schemes.reader import read_scheme
from funclass_db.scheme import SchemeClass

TREE = [
    SchemeClass("01", "Sugars, amino"),
    SchemeClass("01.10", "Uptake", ("01",)),
    SchemeClass("01.10.A", "By PTS", ("01.10",)),
]


def scheme(folder, text):
    return read_scheme(saved(folder, text))


@pytest.mark.parametrize(
    "text",
    [
        "id\tparent\tname\n01\t\tSugars, amino\n01.10\t01\tUptake\n01.10.A\t01.10\tBy PTS\n",
        "01\t\tSugars, amino\n01.10\t01\tUptake\n01.10.A\t01.10\tBy PTS\n",
        'Our scheme\nName,Code\n"Sugars, amino",01\nUptake,01.10\nBy PTS,01.10.A\n',
        "01;Sugars, amino\n01.10;Uptake\n01.10.A;By PTS\n",
        "# Catalogue\n01 Sugars, amino\n01.10 Uptake\n01.10.A By PTS\n",
        "Catalogue of classes\n01. Sugars, amino\n  01.10. Uptake\n    01.10.A. By PTS\n",
    ],
)
def test_tables_and_lists_give_the_same_tree(tmp_path, text):
    found = scheme(tmp_path, text)
    assert (list(found), found.notation) == (TREE, "dotted")


def test_xlsx(tmp_path):
    assert list(read_scheme(workbook(tmp_path, [each[:2] for each in TREE]))) == TREE
    with pytest.raises(InputError, match=r"line 2: .*may be 1\.10"):
        read_scheme(workbook(tmp_path, [[1, "Sugars"], [1.1, "Uptake"]]))


def test_paths_imply_their_parents_and_the_user_is_told(tmp_path, caplog):
    caplog.set_level("INFO")
    found = scheme(tmp_path, "Sugars, amino > Uptake\nSugars, amino>Export; other\n")
    assert sorted(found) == [
        SchemeClass("Sugars, amino", "Sugars, amino"),
        SchemeClass("Sugars, amino > Export; other", "Export; other", ("Sugars, amino",)),
        SchemeClass("Sugars, amino > Uptake", "Uptake", ("Sugars, amino",)),
    ]
    assert "parents that it omits (1): Sugars, amino" in caplog.text


def test_a_table_can_give_several_parents(tmp_path):
    found = scheme(tmp_path, "id\tparent\na\t\nb\t-\nc\ta;b\nd\ta\nd\tb\n")
    assert [each.parents for each in found] == [(), (), ("a", "b"), ("a", "b")]


def test_obo(tmp_path):
    found = scheme(tmp_path, OBO)
    assert (found.notation, found.release, len(found)) == ("ontology", "2021-12-15", 5)
    assert found["GO:0000002"] == ("GO:0000002", "left, or so", ("GO:0000001",), "process", ())
    assert found["GO:0000003"].parents == ("GO:0000001", "GO:0000002")
    successor = ("GO:0000002",)
    assert found.replaced == {"GO:0000090": successor, "GO:0000091": (), "GO:0000092": successor}


def test_an_obo_excerpt_implies_its_parents_but_a_cut_file_is_refused(tmp_path):
    excerpt = "[Term]\nid: GO:0000002\nnamespace: process\nis_a: GO:0000001 ! root\n"
    assert scheme(tmp_path, excerpt).lineage("GO:0000002") == {"GO:0000001", "GO:0000002"}
    with pytest.raises(InputError, match="cut off"):
        scheme(tmp_path, excerpt[:-3])


def test_enzyme_files(tmp_path):
    more = (
        "ID   1.1.1.5\nDE   Transferred entry: 3.6.3.14 and\nDE   3.2.1.23.\n//\n"
        "ID   1.1.1.74\nDE   Deleted entry.\n//\n"
        "ID   4.2.2.n1\nDE   A long-\nDE   winded name.\n//\n"
    )
    found = scheme(tmp_path, ENZCLASS + ENZYME + more)
    assert (found.notation, found.release) == ("ec", "05-Feb-2025")
    assert found["3.2.-.-"] == ("3.2.-.-", "Glycosylases", ("3.-.-.-",), "", ())
    assert found["4.2.2.n1"].name == "A long-winded name"
    assert found.lineage("7.1.2.2") == {"7.1.2.2", "7.1.2.-", "7.1.-.-", "7.-.-.-"}
    assert found.replaced == {
        "3.6.3.14": ("7.1.2.2",),
        "1.1.1.5": ("3.2.1.23", "7.1.2.2"),
        "1.1.1.74": (),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,parent\na,b\nb,a\n", "input: the classes form a cycle: a -> b -> a"),
        ("1\tSugars\n1\tLipids\n", "line 2: class '1' is named 'Lipids' here but 'Sugars' above"),
        ("id,name\n1,Sugars, amino\n", "line 2: .*quote its name"),
        ("".join(f"1.{n} Name\n" for n in range(9)) + "wrapped text\n", "line 10: .*not an id"),
        ("Sugars\n  Uptake\n  Export\n", "indented outline"),
        (">".join("a" * 66), "over 64 levels"),
        (ENZYME[:-3], "cut off"),
        (OBO + "\n[Term]\nid: GO:0000001\n", f"line {OBO.count(chr(10)) + 2}: .*repeats the id"),
        ("id\tname\n", "no classes"),
        ("<rdf:RDF/>", "must be OBO"),
        ("+D\tKO\n!\nA09100 Metabolism\n", "cut off"),
        ('{"name": "ko", "children": [{"title": "x"}]}', "not a BRITE hierarchy"),
        ("COG0001\tH\tHemL\nCOG00\n", "line 2: this is no row of COG"),
    ],
    ids=range(13),
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        scheme(tmp_path, text)


@pytest.mark.parametrize(
    ("labels", "notation", "parents"),
    [
        (["01.01.03", "02", ""], "dotted", ("01.01",)),
        (["4.1.A.1", "1.5.3.8"], "dotted", ("4.1.A",)),
        (["2.7.1.-", "4.2.2.n1"], "ec", ("2.7.-.-",)),
        (["2.-.-.-"], "ec", ()),
        (["GO:0016301"], "ontology", ()),
        (["A > B. c > D", "1.1"], "path", ("A > B. c",)),
        (["J", "K"], "path", ()),
    ],
)
def test_notation(labels, notation, parents):
    assert notation_of(labels) == notation
    assert implied_parents(labels[0], notation) == parents
