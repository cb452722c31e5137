import csv
import datetime
import io

import pytest
from formats_samples import EGGNOG, GAF, GPAD, read_table, saved, workbook
from hypothesis import given, settings
from hypothesis import strategies as st

from funclass_db.errors import InputError
from funclass_db.formats.files.tables import read_accessions
from funclass_db.formats.labels.reader import read_labels
from funclass_db.records import LabelRow

EXPECTED = [("P12345", "01.10"), ("P12345", "Sugars, amino > Uptake"), ("Q00001", "")]
BODY = "P12345\t01.10\nP12345\tSugars, amino > Uptake\nQ00001\t\n"


def pairs(path, *columns):
    return [(row.keys[0], row.label) for row in read_labels(path, *columns)]


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "accession\tclass\n" + BODY,
        "#Protein ID\tMy own idea\n" + BODY,
        "V1\tV2\n" + BODY,
        "who\twhat\n" + BODY,
        "Table S1, revised\n\nExported\t2024-01-01\nEntry\tCategory\n" + BODY + "Entry\tCategory\n",
        "Our curated classes\n# a comment\n" + BODY,
        "```\n" + BODY + "```\n",
        "\ufeffP12345 \t 01.10\r\n\t\r\nP12345\tSugars,\xa0 amino>Uptake\r\nQ00001\r\n",
        'P12345,01.10\nP12345,"Sugars, amino > Uptake"\nQ00001,\n',
        'P12345 , "01.10" \nP12345, "Sugars, amino\n> Uptake"\nQ00001, NA\n',
        "P12345;01.10\nP12345;Sugars, amino > Uptake\nQ00001;\n",
        "sep=|\nP12345|01.10\nP12345|Sugars, amino > Uptake\nQ00001|\n",
        ",class,gene,accession\n0,01.10,x,P12345\n"
        '1,"Sugars, amino > Uptake",x,P12345\n2,,y,Q00001\n',
        "01.10\tP12345\nSugars, amino > Uptake\tP12345\n\tQ00001\n",
        "P12345\tkinA\t01.10\nP12345\tkinA\tSugars, amino > Uptake\nQ00001\tyaaA\t\n",
        "P12345   01.10\nP12345   Sugars, amino > Uptake\nQ00001\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    assert pairs(saved(tmp_path, text)) == EXPECTED


@pytest.mark.parametrize(
    "first",
    ["thrL\tUptake", "thrL\tA > B", "b0001\tFunction", "KIN1_TEST\tclass", "thrL\t7", "thrL\t"],
)
def test_a_first_row_of_data_is_kept(tmp_path, first):
    rows = pairs(saved(tmp_path, f"{first}\nb0002\tUptake\nb0003\tExport\n"))
    assert len(rows) == 3


def test_a_guessed_header_is_announced(tmp_path, caplog):
    assert pairs(saved(tmp_path, "who\twhat\nb0002\tUptake\n")) == [("b0002", "Uptake")]
    assert "line 1: taken as the header" in caplog.text


@pytest.mark.parametrize("cell", ["b0001 JW0001", "b0001; JW0001", "b0001/JW0001", "b0001;JW0001"])
def test_a_locus_cell_gives_several_keys(tmp_path, cell):
    (row,) = read_labels(saved(tmp_path, f"locus\tclass\n{cell}\t4.1.A.1\n"))
    assert (row.keys[-2:], row.label, row.line) == (("b0001", "JW0001"), "4.1.A.1", 2)


def test_the_best_filled_key_column_is_used(tmp_path, caplog):
    text = "gene,accession,class\nkinA,P12345,A\nyaaA,,B\n,,C\n"
    assert [row.keys for row in read_labels(saved(tmp_path, text))] == [("P12345",), ("yaaA",)]
    assert "1 rows that name no protein, the first on line 4" in caplog.text


def test_ids_are_split_and_names_are_not(tmp_path):
    cells = ["EC 2.7.1.-; 4.2.2.n1", "go:0016301|GO:0005856", "DNA; RNA", "3'->5' cuts>Big >10 kDa"]
    labels = [
        label for _, label in pairs(saved(tmp_path, "".join(f"P12345\t{c}\n" for c in cells)))
    ]
    assert labels == [
        *("2.7.1.-", "4.2.2.n1", "GO:0016301", "GO:0005856"),
        *("DNA; RNA", "3'->5' cuts > Big >10 kDa"),
    ]


def test_of_two_delimiters_on_every_line_the_first_parts_the_columns(tmp_path):
    assert pairs(saved(tmp_path, "P12345,1.1;1.2\n")) == [("P12345", "1.1"), ("P12345", "1.2")]
    assert pairs(saved(tmp_path, "P12345;Sugars, amino\n")) == [("P12345", "Sugars, amino")]


def test_a_column_is_chosen_by_title_or_number(tmp_path):
    path = saved(tmp_path, "Entry,Old scheme,New scheme\nP12345,A,B\n")
    assert pairs(path, "new_scheme") == pairs(path, "3") == [("P12345", "B")]
    with pytest.raises(InputError, match="cannot tell which column"):
        pairs(path)
    with pytest.raises(InputError, match="the columns are Entry, Old scheme, New scheme"):
        pairs(path, "other")


def test_the_user_is_told_which_of_several_columns_is_read(tmp_path, caplog):
    caplog.set_level("INFO")
    assert pairs(saved(tmp_path, "id,category,comment\nP12345,A,B\n")) == [("P12345", "A")]
    assert "read from 'category'" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "id,category,subcategory,subsubcategory\ng1,A,b,c\ng2,A,NA,NA\ng3,,,\n",
        "Level 2;gene;Level 1;Level 3\nb;g1;A;c\n;g2;A\n-;g3;-;-\n",
        "id\tfamily\tsuperfamily\tsubfamily\ng1\tb\tA\tc\ng2\t\tA\ng3\n",
    ],
)
def test_a_column_for_each_level(tmp_path, text):
    assert pairs(saved(tmp_path, text)) == [("g1", "A > b > c"), ("g2", "A"), ("g3", "")]


def test_levels_and_the_protein_are_chosen(tmp_path):
    path = saved(tmp_path, "id,tag,role,system\n1,g1,Uptake,Sugars\n2,g2,1.2,1\n")
    rows = read_labels(path, "system", "3", protein="tag")
    assert [row[:2] for row in rows] == [(("g1",), "Sugars > Uptake"), (("g2",), "1.2")]
    with pytest.raises(InputError, match="chosen twice"):
        list(read_labels(path, "tag", protein="2"))


def test_a_row_may_give_a_region_and_a_note(tmp_path):
    text = "id,type,start,end,note\ng1,A,5,80,by assay\ng1,B,90.0,200.0,\ng2,A,NA,,NA\n"
    assert [(r.label, r.region, r.note) for r in read_labels(saved(tmp_path, text))] == [
        ("A", (5, 80), "by assay"),
        ("B", (90, 200), ""),
        ("A", None, ""),
    ]


@pytest.mark.parametrize(
    "text",
    ["id,class,start,end,strand\ng1,A,190,255,+\n", "id,class,start,end\ng1,A,900000,900300\n"],
)
def test_a_place_on_dna_is_no_region(tmp_path, text):
    assert [row.region for row in read_labels(saved(tmp_path, text))] == [None]


def test_xlsx(tmp_path):
    def adjust(sheet):
        sheet["B6"].number_format = "00.00"
        sheet.merge_cells("B6:B7")
        sheet.parent.create_sheet("Empty", 0)

    rows = [
        ["Title"],
        ["Entry", "Class"],
        *EXPECTED,
        ["b1", 1.1],
        ["b2"],
        ["b3", 40.02],
        ["b4", 12],
    ]
    extra = [("b1", "01.10"), ("b2", "01.10"), ("b3", "40.02"), ("b4", "12")]
    assert pairs(workbook(tmp_path, rows, adjust)) == EXPECTED + extra


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (10.1, "may be 10.10"),
        (1.03, "may be 01.03"),
        (2, "may be 02"),
        (datetime.date(2003, 1, 1), "date"),
    ],
)
def test_an_id_that_a_spreadsheet_changed_is_refused(tmp_path, value, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}.*as text"):
        pairs(workbook(tmp_path, [["P12345", value], ["Q00001", "01.01.03"]]))


@pytest.mark.parametrize("text", [GAF, GAF.partition("\n")[2]], ids=["declared", "bare"])
def test_gaf(tmp_path, text):
    assert [row._replace(line=0) for row in read_labels(saved(tmp_path, text))] == [
        LabelRow(("S01", "P12345", "YA1", "CDC1"), "GO:0016301", 0, "IDA", ("NOT", "enables")),
        LabelRow(("Q00001", "x"), "GO:0005856", 0, "IEA", ("contributes_to",)),
    ]


def test_a_table_keeps_evidence_and_qualifiers(tmp_path):
    path = saved(tmp_path, "protein,term,evidence,qualifier\nP12345,GO:0016301,IDA,not\n")
    assert list(read_labels(path)) == [LabelRow(("P12345",), "GO:0016301", 2, "IDA", ("NOT",))]


def test_eggnog(tmp_path):
    path = saved(tmp_path, EGGNOG)
    assert pairs(path, "COG_category") == [("g1", "E"), ("g1", "G")]
    assert pairs(path, "ec") == [("g1", "1.1.1.3"), ("g1", "2.7.2.4")]
    assert pairs(path, "Description") == [("g1", "Kinase, putative")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("accession,class\nP12345,Sugars, amino\n", "line 2: .*quote commas"),
        ("P12345,A\nQ00001,Sugars, amino\n", "line 2: cannot tell which column"),
        ('P12345,"A\nQ00001,B\n', "line 1: a quoted cell is not closed"),
        ("id,class,class\nP12345,A,B\n", "line 1: two columns are titled 'class'"),
        ("P12345;1,10\n", "decimal comma"),
        ("P12345\t\x1b[32mA\n", "control characters"),
        ("P12345\nQ00001\n", "one column"),
        ("accession\tclass\n", "no labels"),
        (">P12345\nMKV\n", "must be a table"),
        (EGGNOG, "such as COG_category"),
        (GAF[:-50], "line 3: a GAF row"),
        ("id,level1,level2\ng1,NA,b\n", "line 2: a level is empty"),
        ("id,class,start,end\ng1,A,0,20\n", "line 2: '0' to '20' is no stretch"),
        ("id,class,start,end\ng1,A,5,\n", "line 2: '5' to '' is no stretch"),
        ("# gene name  KO  thrshld\n* g1\n", "line 2: .*needs a gene and a KO"),
    ],
    ids=range(15),
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        pairs(saved(tmp_path, text))


@pytest.mark.parametrize(
    "text",
    [
        "P12345\nb0001\n",
        "accession\nP12345\n\nb0001",
        "# wanted\nP12345\tA kinase\nb0001\tAnother\n",
        "Proteins to look at\nP12345\nb0001\n",
        "note,Entry\nx,P12345\ny,b0001\n",
    ],
)
def test_accession_lists(tmp_path, text):
    assert [each for _, each in read_accessions(saved(tmp_path, text))] == ["P12345", "b0001"]


def test_accessions_on_one_line(tmp_path):
    found = list(read_accessions(saved(tmp_path, "\nP12345, Q00001 Q00002\n")))
    assert found == [(2, "P12345"), (2, "Q00001"), (2, "Q00002")]


def test_quotes_in_plain_tsv_are_text(tmp_path):
    rows = list(read_table(saved(tmp_path, 'a\t"odd" name\t5" long\n\nb\tc\n')))
    assert rows == [(1, ["a", '"odd" name', '5" long']), (3, ["b", "c"])]


@settings(max_examples=150)
@given(
    rows=st.lists(st.lists(st.text('aé ,;"\n', max_size=6), min_size=2, max_size=2), max_size=5),
    delimiter=st.sampled_from("\t,;"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_is_read_back(tmp_path_factory, rows, delimiter, quoting):
    rows = [["id", "one", "two"], *(["x", *row] for row in rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    read = read_table(saved(tmp_path_factory.getbasetemp(), text.getvalue()))
    assert [cells for _, cells in read] == [[cell.strip() for cell in row] for row in rows]


GO_FORMS = {
    "gpad 1": GPAD,
    "bare gpad": GPAD.partition("\n")[2],
    "gpad 2": "!gpad-version: 2.0\n"
    "UniProtKB:P12345\tNOT\tRO:0002327\tGO:0016301\tPMID:1\tECO:0000314\t\t\t2020-01-01\tX\t\t\n"
    "UniProtKB:Q00001\t\tRO:0002326\tGO:0005856\tPMID:1\tECO:0007669\t\t\t2020-01-01\tX\t\t\n",
    "goa's own code": GPAD.replace("0000314", "0005589").replace("\t\n", "\tgo_evidence=IDA\n", 1),
    "quickgo": "GENE PRODUCT DB\tGENE PRODUCT ID\tSYMBOL\tQUALIFIER\tGO TERM\tGO EVIDENCE CODE\n"
    "UniProtKB\tP12345\tkinA\tNOT|enables\tGO:0016301\tIDA\n"
    "UniProtKB\tQ00001\tyaaA\tcontributes_to\tGO:0005856\tIEA\n",
    "other titles": "protein,term,how,relation\n"
    "P12345,GO:0016301,ECO:0000314,NOT enables\nQ00001,GO:0005856,ECO:0000501,contributes to\n",
    "no titles": "P12345\tGO:0016301\tECO:0000314\tNOT\nQ00001\tGO:0005856\tIEA\tcontributes_to\n",
}


@pytest.mark.parametrize("form", GO_FORMS)
def test_every_form_of_go_annotation_keeps_not_and_evidence(tmp_path, form):
    denied, indirect = read_labels(saved(tmp_path, GO_FORMS[form]))
    assert (denied.keys, denied.label, denied.evidence) == (("P12345",), "GO:0016301", "IDA")
    assert denied.qualifiers[0] == "NOT"
    assert (indirect.keys, indirect.evidence) == (("Q00001",), "IEA")
    assert indirect.qualifiers == ("contributes_to",)


def test_no_other_column_of_go_annotations_can_be_chosen(tmp_path):
    path = saved(tmp_path, GPAD)
    assert list(read_labels(path, "4")) == list(read_labels(path))
    with pytest.raises(InputError, match="GO ids in column 4, not 3"):
        pairs(path, "3")


@pytest.mark.parametrize(
    ("title", "cell", "expected"),
    [
        ("COG_category", "COG0123", ["COG0123"]),
        ("COG_category", "S", ["S"]),
        ("best_og_cat", "KT", ["K", "T"]),
        ("narr_og_cat", "KT", ["K", "T"]),
        ("COG cat", "K, T", ["K", "T"]),
        ("best_og_desc", "Kinase, putative", ["Kinase, putative"]),
        ("PFAMs", "Fer4_2_10_77,Fer4_2_90_150,TAD2_3_40", ["Fer4_2", "TAD2"]),
        ("EC", "ec:1.1.1.3,2.7", ["1.1.1.3", "2.7.-.-"]),
    ],
)
def test_eggnog_columns_of_each_version(tmp_path, title, cell, expected):
    text = f"#query\tseed_ortholog\ttax_ceiling\t{title}\ng1\t1.a\t-\t{cell}\ng2\t1.b\t-\t-\n"
    assert pairs(saved(tmp_path, text), title) == [("g1", each) for each in expected]


def test_cog_letters_are_classes_in_a_table_cut_from_eggnogs(tmp_path):
    assert pairs(saved(tmp_path, "query\tCOG_category\ng1\tKT\n")) == [("g1", "K"), ("g1", "T")]


def test_a_quote_does_not_swallow_the_rows_below(tmp_path):
    with pytest.raises(InputError, match="line 1: a quoted cell is not closed"):
        pairs(saved(tmp_path, 'P12345\t"A\nQ00001\tB\nQ00002\tC 5"\n'))
