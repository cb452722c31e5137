import io
import random
from urllib.parse import unquote

import pytest
from formats_samples import CONTIG, FLAT, GENBANK, GFF, QUERIES, saved
from hypothesis import given, settings
from hypothesis import strategies as st
from noted_copies import with_notes

from funclass_db.errors import InputError
from funclass_db.formats.sequences.reader import clean_records, read_sequences

EMBL = (
    "ID   contig1; SV 1; linear; DNA; STD; PRO; 26 BP.\nXX\n"
    "FH   Key             Location/Qualifiers\n"
    + "".join(f"FT{line[2:]}\n" for line in GENBANK.splitlines()[2:-3])
    + f"XX\nSQ   Sequence 26 BP;\n     {CONTIG.lower()}        26\n//\n"
)


def read(folder, content):
    return list(read_sequences(saved(folder, content)))


def pairs(records):
    return [(record.name, record.sequence) for record in records]


def fasta(records):
    return "".join(f">{name}\n{sequence}\n" for name, sequence in records)


def genes(tryptophan):
    """The demo's proteins, and genes that encode them."""
    from Bio.Data.CodonTable import unambiguous_dna_by_id

    codons = {**unambiguous_dna_by_id[11].back_table, "W": tryptophan}
    proteins = pairs(read_sequences(QUERIES))
    return proteins, [(n, "".join(map(codons.get, protein)) + "TAA") for n, protein in proteins]


@pytest.mark.parametrize(
    "text",
    [
        ">a one\nMKVUOBZJX*\n>b\nMW.\n",
        ">a one\nmkvuo\nbzjx\n\n>b\nmw",
        ">a one\nMK-V..UO--BZJX\n>b\n-MW-*-\n",
        ">a one\n   1 MKVUO BZJX\n>b\n   1 MW 2\n",
        "\ufeff>a one\r\nMKVUOBZJX\r\n\ufeff>b\r\nMW\r\n",
        ">a one\rMKVUOBZJX\r>b\rMW\r",
        "\n\n# made today\n; by hand\n>a one\n;note\nMKVUO\xa0BZJX\n  > b\nMW\n",
    ],
)
def test_untidy_fasta_reads_as_the_clean_file(tmp_path, text):
    records = read(tmp_path, text)
    assert pairs(records) == [("a", "MKVUOBZJX"), ("b", "MW")]
    assert [(r.description, r.problem) for r in records] == [("one", ""), ("", "")]


def test_bad_records_get_a_reason_and_the_rest_run(tmp_path):
    bad = {
        "": "no sequence",
        "MK?V!": "holds '?'",
        "MKéV": "holds",
        "MK*V*A": "2 stops in the middle",
        "XXXX": "unknown",
        "ACGT" * 20: "DNA among proteins",
        "MK" * 50_001: "over 100,000",
    }
    records = read(tmp_path, fasta([("titin", "MK" * 18_000), *enumerate(bad), ("", "MKV")]))
    assert [record.line for record in records] == list(range(1, 18, 2))
    assert (len(records[0].sequence), pairs(records)[-1]) == (36_000, ("unnamed_17", "MKV"))
    for record, reason in zip(records[1:-1], bad.values(), strict=True):
        assert (record.sequence, reason in record.problem) == ("", True)


def test_line_numbers_hold_across_blocks_and_repeated_ids_are_kept(tmp_path):
    records = read(tmp_path, "\n" + (">same\n" + "MKVLW" * 12 + "\nMK\n") * 12_000)
    assert [record.line for record in records] == list(range(2, 36_002, 3))


@pytest.mark.parametrize(("code", "tryptophan"), [(11, "TGG"), (4, "TGA")])
def test_coding_dna_is_translated_and_the_user_told(tmp_path, caplog, code, tryptophan):
    caplog.set_level("INFO")
    proteins, dna = genes(tryptophan)
    extra = [("short", "gugGCC"), ("broken", "ATGTAATAGGCC")]
    records = read(tmp_path, fasta(dna + extra))
    assert pairs(records) == [*proteins, ("short", "MA"), ("broken", "")]
    assert f"translated as coding DNA, with genetic code {code}" in caplog.text
    assert pairs(clean_records(dna)) == proteins


def test_a_short_acgt_peptide_is_a_protein(tmp_path):
    assert pairs(read(tmp_path, ">p\nGATTACAGAT\n")) == [("p", "GATTACAGAT")]
    assert pairs(clean_records([("p", "cat"), ("q", "MKV" * 30)]))[0] == ("p", "CAT")


@pytest.mark.parametrize(("count", "length"), [(20, 2000), (1, 600_000)])
def test_contigs_are_refused(tmp_path, count, length):
    choices = random.Random(1).choices
    contigs = [(n, "".join(choices("ACGT", k=length))) for n in range(count)]
    with pytest.raises(InputError, match="genes must be called first"):
        read(tmp_path, fasta(contigs))


@pytest.mark.parametrize("text", [GENBANK, EMBL], ids=["genbank", "embl"])
def test_feature_tables_give_their_cds(tmp_path, text):
    records = read(tmp_path, text)
    assert pairs(records) == [("T_1", "MKW"), ("T_2", "MAF"), ("X1.1", "")]
    assert records[0].description == 'a long "quoted" name'
    assert "pseudogene" in records[2].problem


def test_gff_gives_its_cds(tmp_path):
    records = read(tmp_path, GFF)
    assert pairs(records) == [("T_1", "MKW"), ("T_2", "MAF")]
    assert (records[0].description, records[0].line) == ("a, b", 3)
    across_origin = "##gff-version 3\nc\t.\tCDS\t10\t18\t.\t+\t0\tID=x\n##FASTA\n>c\nAAATAACCCATG\n"
    assert pairs(read(tmp_path, across_origin)) == [("x", "MK")]


def test_protein_records_serve_as_queries(tmp_path):
    assert pairs(read(tmp_path, FLAT)) == [("P12345", "MKVLAAGIVGLU")]
    genpept = "LOCUS       X1    3 aa  linear\nVERSION     X1.2\nORIGIN\n        1 mkv\n//\n"
    assert pairs(read(tmp_path, genpept)) == [("X1.2", "MKV")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("MKVLA\n", "not FASTA"),
        ("@read\nACGT\n+\nIIII\n", "FASTQ"),
        (GENBANK[:-3], "line 1: .*cut off"),
        (GENBANK[:-3] + GENBANK, "line 1: .*cut off"),
        (GENBANK.replace("CDS ", "rRNA"), "genes must be called first"),
        (GFF.partition("##FASTA")[0], "no ##FASTA"),
        (GFF[:-9], "line 4: .*cut off"),
    ],
    ids=range(7),
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def annotated(folder, text, notes):
    return with_notes(saved(folder, text), lambda name: notes.get(name, ()))


@pytest.mark.parametrize("text", [GENBANK, EMBL, GFF], ids=["genbank", "embl", "gff"])
def test_a_copy_without_notes_is_the_same_file(tmp_path, text):
    assert annotated(tmp_path, text, {}) == (0, text)


@settings(max_examples=60)
@given(words=st.lists(st.text('ab"/=;,%\\', min_size=1, max_size=12), min_size=1, max_size=25))
def test_any_note_reads_back_as_written(tmp_path_factory, words):
    from Bio import SeqIO

    folder, note = tmp_path_factory.getbasetemp(), " ".join(["class", *words])
    for text, form in [(GENBANK, "genbank"), (EMBL, "embl")]:
        count, copy = annotated(folder, text, {"T_2": [note, "two\nlines"]})
        features = SeqIO.read(io.StringIO(copy), form).features
        assert (count, features[2].qualifiers["note"]) == (1, [note, "two lines"])
        assert pairs(read(folder, copy)) == pairs(read(folder, text))
    count, copy = annotated(folder, GFF, {"T_1": [note, "a\tb\n"], "T_2": ["x"]})
    rows = copy.splitlines()
    attributes = dict(pair.split("=") for pair in rows[2].split("\t")[8].split(";"))
    assert list(map(unquote, attributes["Note"].split(","))) == ["old", note, "a\tb\n"]
    assert rows[3].endswith("\tID=T_2;Note=x")
    assert (count, rows[5:]) == (2, GFF.splitlines()[5:])
