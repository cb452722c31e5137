import shutil
import subprocess

import pytest
from formats_samples import BLAST_XML, GFF, HIT_ROWS, PROTEOME, QUERIES, SCANS, saved

from funclass_db.errors import InputError
from funclass_db.formats.domains.interpro2go import read_interpro2go
from funclass_db.formats.domains.interproscan import read_interproscan
from funclass_db.formats.entries.reader import read_entries
from funclass_db.formats.hits.reader import read_hits, subject_keys
from funclass_db.records import Hit
from funclass_db.results import Domain

BEST = Hit("sp|Q00001|B_TEST", 2e-9, 44, 0.8, 10, 3, 12, 1, 10, mismatches=2)
SECOND = Hit("sp|P12345|KIN_TEST", 1e-5, 30.5, 0.5, 10, 1, 9, 2, 11, mismatches=4, gap_openings=1)
THIRD = Hit("sp|P12345|KIN_TEST", 0.5, 12, 1, 4, 20, 23, 30, 33)
FRACTIONS = HIT_ROWS.replace("50.0", "0.500").replace("80.0", "0.800").replace("100.0", "1.000")
COMMENTED = (
    "# BLASTP 2.12.0+\n# Query: q0 none, at all\n# Database: x\n# 0 hits found\n"
    "# BLASTP 2.12.0+\n# Query: q1\n# Fields: subject acc.ver, bit score, query acc.ver, evalue,"
    " identical, alignment length, query length\n# 1 hits found\n"
    "P12345.2\t30.5\tq1\t1e-05\t5\t10\t40\n# BLAST processed 2 queries\n"
)


def hits(folder, text):
    return list(read_hits(saved(folder, text)))


@pytest.mark.parametrize(
    "text",
    [
        HIT_ROWS,
        HIT_ROWS.replace("\t", ","),
        HIT_ROWS.replace("\t", "  "),
        HIT_ROWS.replace("\t", ";").replace(".", ","),
        HIT_ROWS.replace("\n", "\tA title, with commas\n"),
        HIT_ROWS.replace("\n", "\t7\t562\n"),
        "q1\t*" + "\t-1" * 10 + "\n" + HIT_ROWS,
        FRACTIONS,
        "query target fident alnlen mismatch gapopen qstart qend tstart tend evalue bits\n".replace(
            " ", "\t"
        )
        + FRACTIONS,
    ],
    ids=["plain", "csv", "spaces", "european", "title", "extras", "unal", "mmseqs", "header"],
)
def test_tabular_forms_give_every_alignment(tmp_path, text):
    assert hits(tmp_path, text) == [("q1", [BEST, SECOND, THIRD])]


def test_lengths_after_the_usual_columns(tmp_path):
    ((_, found),) = hits(tmp_path, HIT_ROWS.replace("\n", "\t40\t50\n"))
    assert (found[0].query_coverage, found[0].subject_coverage) == (0.25, 0.2)


def test_comments_name_the_columns_and_the_queries_with_no_hit(tmp_path):
    expected = Hit("P12345.2", 1e-5, 30.5, 0.5, 10, 0, 0, 0, 0, query_length=40)
    assert hits(tmp_path, COMMENTED) == [("q0", []), ("q1", [expected])]
    assert hits(tmp_path, COMMENTED[: COMMENTED.rindex("# BLASTP")]) == [("q0", [])]


def test_xml(tmp_path):
    expected = SECOND._replace(query_length=40, subject_length=50)
    assert hits(tmp_path, BLAST_XML) == [("q1", [expected]), ("q2", [])]
    hsp = BLAST_XML[BLAST_XML.index("<Hsp>") : BLAST_XML.index("</Hit_hsps>")]
    assert hits(tmp_path, BLAST_XML.replace(hsp, hsp * 2))[0] == ("q1", [expected] * 2)


@pytest.mark.skipif(not shutil.which("blastp"), reason="needs BLAST+")
def test_every_output_of_real_blast_gives_the_same_hits(tmp_path):
    records = (f">sp|{e.accession}|{e.entry_name}\n{e.sequence}\n" for e in read_entries(PROTEOME))
    saved(tmp_path, "".join(records), "db")
    subprocess.check_output(["makeblastdb", "-in", "db", "-dbtype", "prot"], cwd=tmp_path)
    search = ["blastp", "-query", QUERIES, "-db", "db", "-evalue", "1e-5", "-outfmt", "11"]
    subprocess.check_output([*search, "-out", "archive"], cwd=tmp_path)
    found = {}
    for form in ("5", "6", "7", "10", "16"):
        command = ["blast_formatter", "-archive", "archive", "-outfmt", form]
        queries = hits(tmp_path, subprocess.check_output(command, cwd=tmp_path))
        assert len(queries) == (21 if form in ("6", "10") else 25)
        found[form] = [
            (query, h.subject, round(h.identity * h.length), h[4:9], h.mismatches, h.gap_openings)
            for query, listed in queries
            for h in listed
        ]
    assert all(each == found["6"] for each in found.values())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("BLASTP 2.12.0+\n\nQuery= q1\n", "pairwise text.*-outfmt 6"),
        ("q1\tP12345\t1e-5\t30\n", "line 1: expected 12 columns but found 4.*-outfmt 7"),
        (HIT_ROWS[:-12], "line 3: expected 12 columns"),
        (HIT_ROWS.replace("1e-05", "nan"), "line 1: no hit has .* evalue=nan"),
        (HIT_ROWS.replace("50.0", "250"), "line 1: no hit has .* pident=250"),
        ("qseqid\tsseqid\tevalue\nq\ts\t1\n", "line 1: the hits lack the column bitscore"),
        (COMMENTED.partition("P12345")[0], "cut off"),
        (BLAST_XML[:-20], "cut off"),
        (BLAST_XML.replace("</Hit_hsps></Hit>", ""), "DIAMOND writes broken XML"),
    ],
    ids=range(9),
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        hits(tmp_path, text)


@pytest.mark.parametrize(
    ("subject", "others"),
    [
        ("P12345", ()),
        ("sp|P12345|KIN_TEST", ("P12345", "KIN_TEST")),
        ("gi|123|sp|P12345.2|KIN_TEST", ("P12345", "KIN_TEST")),
        ("tr|A0A008APQ8|A0A008APQ8_STAAU", ("A0A008APQ8", "A0A008APQ8_STAAU")),
        ("P12345.2", ("P12345",)),
        ("P12345-2", ("P12345",)),
        ("UniRef90_P12345", ("P12345",)),
        ("UniProtKB:P12345", ("P12345",)),
        ("p12345", ("P12345",)),
        ("kin_test", ("KIN_TEST",)),
        ("lcl|gene1", ("gene1",)),
        ("contig_P12345_1", ()),
    ],
)
def test_subject_keys(subject, others):
    assert subject_keys(subject) == (subject, *others)


def interpro_ids(folder, text):
    found = read_interproscan(saved(folder, text))
    return [(name, sorted({d.interpro for d in domains} - {""})) for name, domains in found]


@pytest.mark.parametrize("form", SCANS)
def test_interproscan_forms_give_the_same_ids(tmp_path, form):
    assert interpro_ids(tmp_path, SCANS[form]) == [("p1", ["IPR000001", "IPR000719"]), ("p2", [])]


def test_identical_proteins_share_an_interproscan_result(tmp_path):
    text = SCANS["xml"].replace('<xref id="p1"/>', '<xref id="p0"/><xref id="p1"/>')
    found = dict(interpro_ids(tmp_path, text))
    assert found["p0"] == found["p1"] == ["IPR000001", "IPR000719"]


@pytest.mark.parametrize(
    "text",
    [
        "p\tmd5\t99\tPfam\tPF1\tKinase\t3\t40\t1.0E-9\tT\t01-01-2020\tIPR000719\tOther\n",
        "##gff-version 3\np\t.\tpolypeptide\t1\t99\t.\t+\t.\tID=p\np\tPfam\tprotein_match\t3\t40"
        '\t1.0E-9\t+\t.\tName=PF1;signature_desc=Kinase;Dbxref="InterPro:IPR000719"\n',
        """{"results": [{"xref": [{"id": "p"}], "matches": [{"evalue": 1e-20,
          "signature": {"accession": "PF1", "name": "Kinase", "entry": {"accession": "IPR000719"}},
          "locations": [{"start": 3, "end": 40, "evalue": 1e-9}]}]}]}""",
        """<protein-matches><protein><xref id="p"/><matches><hmmer3-match evalue="1e-20">
          <signature ac="PF1" desc="Kinase"><entry ac="IPR000719"/></signature><locations>
          <hmmer3-location env-start="1" evalue="1e-9" start="3" end="40"/></locations>
          </hmmer3-match></matches></protein></protein-matches>""",
    ],
    ids=["tsv", "gff", "json", "xml"],
)
def test_interproscan_forms_give_the_same_coordinates(tmp_path, text):
    expected = Domain(3, 40, "PF1", "Kinase", 1e-9, "IPR000719")
    assert list(read_interproscan(saved(tmp_path, text))) == [("p", (expected,))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HIT_ROWS, "line 1: .*InterPro id"),
        (SCANS["tsv"][:-30], "line 4: .*11 to 15 columns"),
        (BLAST_XML, "not InterProScan's"),
        (GFF, "line 3: this is about DNA"),
        (
            "<results>\n<nucleotideNode><orf><protein/></orf></nucleotideNode></results>",
            "about DNA",
        ),
        ('{"results": [{"openReadingFrames": []}]}', "about DNA"),
        ('{"results": [{"matches": [], "xref": []}]}', "names no protein"),
    ],
    ids=range(7),
)
def test_other_files_are_not_taken_for_interproscan(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        list(read_interproscan(saved(tmp_path, text)))


def test_interpro2go(tmp_path):
    text = "!date: x\nInterPro:IPR000003 A; B > GO:DNA binding ; GO:0003677\n"
    assert list(read_interpro2go(saved(tmp_path, text))) == [("IPR000003", "GO:0003677")]
    with pytest.raises(InputError, match="line 2: expected"):
        list(read_interpro2go(saved(tmp_path, text[:-4])))
