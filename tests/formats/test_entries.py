import gzip
import json
import pickle
import re
import subprocess
import sys
from dataclasses import replace

import formats_samples as samples
import pytest
from formats_samples import FLAT, PROTEOME, SWISSPROT, TABLE, saved, workbook

from funclass_db.errors import InputError
from funclass_db.formats.entries.flat import flat_chunks, parse_chunk
from funclass_db.formats.entries.reader import read_entries, recognise
from funclass_db.formats.files.source import open_source
from funclass_db.records import Entry

EXPECTED = Entry(
    accession="P12345",
    entry_name="KIN_TEST",
    name=samples.NAME,
    organism="Examplea longinominata (strain A) (Test bug)",
    taxon_id=562,
    lineage=("Bacteria", "Some group", "Examplea"),
    function="Acts on alpha- and beta-sugars in an ATP-dependent way. Inactive.",
    keywords=("ATP-binding", "Kinase", "Reference proteome"),
    locations=(
        "Cell membrane",
        "Cytoplasm > Cytoskeleton",
        "Mitochondrion > Mitochondrion inner membrane",
    ),
    ec=("2.7.1.n1", "4.2.-.-"),
    interpro=("IPR000001", "IPR000719"),
    go=(("GO:0005856", "IEA"), ("GO:0016301", "IDA")),
    sequence="MKVLAAGIVGLU",
    secondary_accessions=("Q00001", "Q00002"),
    loci=("JW0001", "b0001", "b0002"),
    genes=("kinA", "orf9", "yaaA"),
)
FROM_TABLE = replace(EXPECTED, secondary_accessions=(), go=(("GO:0005856", ""), ("GO:0016301", "")))


def entries(folder, content):
    return list(read_entries(saved(folder, content)))


WHOLE_FORMS = {
    "flat": FLAT,
    "flat from Windows": "\ufeff\r\n" + FLAT.replace("\n", "\r\n"),
    "xml": samples.XML,
    "https xml": samples.XML.replace("http://", "https://"),
    "json": samples.JSON,
    "one json entry": json.dumps(samples.JSON_ENTRY, indent=2),
    "json list": json.dumps([samples.JSON_ENTRY]),
    "id mapping": json.dumps({"results": [{"from": "x", "to": samples.JSON_ENTRY}]}),
}


@pytest.mark.parametrize("form", WHOLE_FORMS)
def test_every_whole_format_gives_the_same_entry(tmp_path, form):
    (entry,) = entries(tmp_path, WHOLE_FORMS[form])
    assert (entry, entry.missing) == (EXPECTED, frozenset())


@pytest.mark.parametrize("titles", [samples.NEW_TITLES, samples.OLD_TITLES])
@pytest.mark.parametrize("delimiter", ["\t", ",", ";", "xlsx"])
def test_tables_give_it_too(tmp_path, titles, delimiter):
    rows = [["My export"], titles, samples.CELLS, titles]
    if delimiter == "xlsx":
        (entry,) = read_entries(workbook(tmp_path, rows))
    else:
        lines = [delimiter.join(f'"{c}"' if delimiter in c else c for c in row) for row in rows]
        (entry,) = entries(tmp_path, "\n".join(lines) + "\n")
    assert (entry, entry.missing) == (FROM_TABLE, {"secondary_accessions"})


def test_what_a_source_cannot_carry_is_missing_but_an_empty_cell_is_not(tmp_path):
    (entry,) = entries(tmp_path, "Entry\tKeywords\tInterPro\nP12345\tKinase\n")
    assert {"name", "sequence", "go", "ec"} <= entry.missing
    assert not {"keywords", "interpro"} & entry.missing
    (entry,) = entries(tmp_path, '{"primaryAccession": "P12345", "keywords": [{"name": "Kinase"}]}')
    assert "sequence" in entry.missing
    assert "keywords" not in entry.missing


def test_cells_as_r_and_pandas_write_them(tmp_path):
    found = entries(tmp_path, "Entry,Organism (ID),Sequence\nP12345,562.0,NA\nQ00001,NA,mk\n")
    assert found == [Entry("P12345", taxon_id=562), Entry("Q00001", sequence="MK")]


def test_fasta_headers(tmp_path, caplog):
    first, second = entries(
        tmp_path,
        ">sp|P12345|KIN_TEST Test kinase OS=Examplea sp. OX=562 GN=kinA PE=1 SV=2\nMKV*\n"
        ">empty\n>gene1 a protein OS=kept\nmkw\n",
    )
    assert first == Entry(
        "P12345", "KIN_TEST", "Test kinase", "Examplea sp.", 562, sequence="MKV", genes=("kinA",)
    )
    assert second == Entry("gene1", name="a protein OS=kept", sequence="MKW")
    assert {"keywords", "lineage"} <= first.missing < second.missing
    assert "skipped 1 records, the first on line 3" in caplog.text


def test_a_flat_file_of_2002(tmp_path):
    (entry,) = entries(
        tmp_path,
        "ID   KIN_TEST       STANDARD;      PRT;   3 AA.\nAC   P12345;\n"
        "DE   Test kinase (EC 2.7.1.-) [Contains: Chain A;\nDE   Chain B].\n"
        "GN   KINA OR B0001.\nOS   Examplea.\nOC   Bacteria.\n"
        "CC   -!- SUBCELLULAR LOCATION: Secreted (Potential).\n"
        "DR   GO; GO:0016301; F:kinase activity; TAS.\nSQ   SEQUENCE   3 AA;\n     MKV\n//\n",
    )
    assert entry.name == "Test kinase (EC 2.7.1.-) [Cleaved into: Chain A; Chain B]"
    assert (entry.ec, entry.genes) == (("2.7.1.-",), ("B0001", "KINA"))
    assert (entry.go, entry.locations) == ((("GO:0016301", "TAS"),), ("Secreted",))


def test_deleted_entries_are_skipped_and_counted(tmp_path, caplog):
    inactive = {"entryType": "Inactive", "primaryAccession": "P00001"}
    assert entries(tmp_path, json.dumps([inactive, samples.JSON_ENTRY])) == [EXPECTED]
    table = "Entry\tProtein names\nP00001\tdeleted\nP00002\tMerged into P12345.\nP12345\tKinase\n"
    assert [entry.accession for entry in entries(tmp_path, table)] == ["P12345"]
    assert "skipped 1 deleted" in caplog.text
    assert "skipped 2 rows" in caplog.text


def letters(text):
    return re.sub(r"\{ECO[^}]*\}|\W", "", text)


def check_against_biopython(path):
    from Bio import SwissProt

    with gzip.open(path, "rt") as file:
        for ours, theirs in zip(read_entries(path), SwissProt.parse(file), strict=True):
            links = theirs.cross_references
            assert {ours.accession, *ours.secondary_accessions} == set(theirs.accessions)
            assert (ours.accession, ours.entry_name) == (theirs.accessions[0], theirs.entry_name)
            assert (ours.sequence, [str(ours.taxon_id)]) == (theirs.sequence, theirs.taxonomy_id)
            assert letters(ours.organism) == letters(theirs.organism)
            assert list(ours.lineage) == theirs.organism_classification
            assert set(ours.keywords) == {each.split(" {")[0] for each in theirs.keywords}
            assert set(ours.interpro) == {link[1] for link in links if link[0] == "InterPro"}
            assert set(ours.go) == {(x[1], x[3].split(":")[0]) for x in links if x[0] == "GO"}
            assert set(ours.ec) == set(re.findall(r"EC=([\dn.-]+)", theirs.description))
            assert all(
                n in ours.name for n in re.findall(r"Full=(.*?)(?: \{|;)", theirs.description)
            )
            functions = [c for c in theirs.comments if c.startswith("FUNCTION")]
            texts = [re.sub(r"^FUNCTION: (\[.*?\]: )?", "", each) for each in functions]
            assert letters(ours.function) == letters(" ".join(texts))
            loci = [n for gene in theirs.gene_name for n in gene.get("OrderedLocusNames", ())]
            assert set(ours.loci) == {p for n in loci for p in n.split(" {")[0].split("/")}


def test_flat_files_agree_with_biopython():
    check_against_biopython(SWISSPROT)


@pytest.mark.parametrize("name", ["human_2012.dat.gz", "mixed_2025.dat.gz"])
def test_flat_files_of_other_years_agree_with_biopython(shared, name):
    check_against_biopython(shared / "native" / name)


def test_xml_agrees_with_biopython():
    from Bio import SeqIO

    with gzip.open(PROTEOME) as file:
        pairs = list(zip(read_entries(PROTEOME), SeqIO.parse(file, "uniprot-xml"), strict=True))
    assert len(pairs) == 483
    for ours, theirs in pairs:
        assert (ours.accession, ours.entry_name, ours.sequence) == (
            theirs.id,
            theirs.name,
            theirs.seq,
        )
        assert ours.name.startswith(theirs.description)
        assert set(ours.keywords) == set(theirs.annotations["keywords"])
        links = [*(f"InterPro:{x}" for x in ours.interpro), *(f"GO:{x}" for x, _ in ours.go)]
        assert set(links) == {x for x in theirs.dbxrefs if x.startswith(("InterPro:", "GO:"))}
        assert all(re.fullmatch("[A-Z]{2,3}", code) for _, code in ours.go)


def test_chunks_can_be_parsed_in_another_process():
    with open_source(SWISSPROT) as source:
        chunks = [pickle.loads(pickle.dumps(chunk)) for chunk in flat_chunks(source)]
    assert len(chunks) > 2
    assert [e for chunk in chunks for e in parse_chunk(chunk)] == list(read_entries(SWISSPROT))


def test_json_pages_may_be_joined(tmp_path):
    assert entries(tmp_path, samples.JSON * 2 + "\n" + samples.JSON) == [EXPECTED] * 3


def test_json_records_may_span_blocks(tmp_path):
    padded = {**samples.JSON_ENTRY, "features": ["x" * 700_000]}
    records = [samples.JSON_ENTRY] * 300 + [padded, samples.JSON_ENTRY]
    assert entries(tmp_path, json.dumps({"results": records})) == [EXPECTED] * 302


FAULTS = {
    "flat file cut": (FLAT * 200 + FLAT[:900], f"line {200 * FLAT.count(chr(10)) + 1}: .*cut off"),
    "flat file cut, then joined": (
        FLAT[:1400] + "\n" + FLAT.replace("12 AA", "13 AA").replace(" LU", " LUU"),
        "line 1: .*says 12",
    ),
    "gzip cut": (SWISSPROT.read_bytes()[:-20], "cut off"),
    "gzip damaged": (SWISSPROT.read_bytes()[:-6] + b"\0" * 6, "damaged"),
    "xml cut": (samples.XML[:-11], "XML is cut off"),
    "json cut": (samples.JSON[:-2], "cut off"),
    "json and more": (samples.JSON + "\nmore", "line 2: .*malformed"),
    "half a character": (samples.JSON.replace("kinA", "\\ud800"), "half of an escaped character"),
    "other json": ('[\n{"a": 1}]', "line 2: this record is not an entry"),
    "table cut": (TABLE[:-60], "line 2: .*cut off"),
    "table cut in a sequence": (TABLE[:-4], "line 2: the sequence has 9 residues"),
    "shifted row": (TABLE + "Q00001" + "\tx" * 16, "line 3: the row has 17 cells"),
    "bad taxon": ("Entry\tOrganism (ID)\nP12345\tE. coli\n", "line 2: 'E. coli' is not a taxon id"),
    "labels": ("accession\tclass\nP12345\t1.1\n", "not a UniProt flat file"),
    "web page": ("<!DOCTYPE html>\n<html><body>404", "web page"),
    "header only": ("Entry\tSequence\n", "no entries"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_faults_are_named(tmp_path, fault):
    content, message = FAULTS[fault]
    with pytest.raises(InputError, match=f"input.*{message}"):
        entries(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (TABLE, "entries"),
        (">1.1\nMKV\n", "entries"),
        ("!date: x\nInterPro:IPR000003 X > GO:y ; GO:0003677\n", "interpro2go"),
        (samples.OBO, "scheme"),
        ("ID   1.1.1.1\nDE   Alcohol dehydrogenase.\n//\n", "scheme"),
        ("id,parent,name\na,,A\n", "scheme"),
        ("01 METABOLISM\n01.01 amino acids\n", "scheme"),
    ],
    ids=range(7),
)
def test_recognise(tmp_path, content, kind):
    assert recognise(saved(tmp_path, content)) == kind


def test_common_formats_load_no_heavy_library():
    script = f"""
import sys
import funclass_db.formats.domains.interproscan
import funclass_db.formats.hits.reader
import funclass_db.formats.labels.reader
from funclass_db.formats.entries import reader as entries
from funclass_db.formats.sequences import reader as sequences
list(entries.read_entries({str(SWISSPROT)!r}))
list(sequences.read_sequences({str(samples.QUERIES)!r}))
print(sorted(sys.modules.keys() & {{"numpy", "Bio", "openpyxl", "httpx", "ijson"}}))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
