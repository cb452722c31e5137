"""Genes to proteins, as each annotator writes them."""

import io

import pytest
from Bio import SeqIO
from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.Seq import Seq, reverse_complement
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord
from formats_samples import saved
from hypothesis import given, settings
from hypothesis import strategies as st
from noted_copies import with_notes

from funclass_db.errors import InputError
from funclass_db.formats.sequences.reader import read_sequences

SPACER = "CCCCCC"


def gff(dna, *rows, header="##gff-version 3\n"):
    """Each row is `type start end strand phase attributes`, with an optional source last."""
    lines = []
    for row in rows:
        kind, start, end, strand, phase, attributes, source = [*row.split(), "x"][:7]
        lines.append(f"c\t{source}\t{kind}\t{start}\t{end}\t.\t{strand}\t{phase}\t{attributes}\n")
    return f"{header}{''.join(lines)}##FASTA\n>c\n{dna}\n"


def genbank(dna, location, *qualifiers):
    lines = "".join(f"{'':21}{each}\n" for each in ('/locus_tag="a"', *qualifiers))
    return (
        f"LOCUS       c  {len(dna)} bp    DNA\nFEATURES\n     CDS{'':13}{location}\n{lines}"
        f"ORIGIN\n        1 {dna}\n//\n"
    )


@pytest.fixture
def proteins(tmp_path):
    def read(text):
        return {r.name: r.sequence or r.problem for r in read_sequences(saved(tmp_path, text))}

    return read


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ("", "MKH"),
        (";transl_table=11", "MKH"),
        (";transl_table=1", "IKH"),
        (";partial=true;start_range=.,7", "IKH"),
        (";partial=true;end_range=18,.", "MKH"),
        (";partial=10", "IKH"),
        (";partial=01", "MKH"),
    ],
)
def test_a_start_codon_is_methionine_unless_the_start_is_missing(proteins, attributes, expected):
    text = gff(SPACER + "ATTAAACATTAA", f"CDS 7 18 + 0 ID=a{attributes}")
    assert proteins(text) == {"a": expected}


def test_a_fragment_keeps_its_first_residue(proteins):
    dna = "GTGAAACATTAA"
    assert proteins(genbank(dna, "1..12")) == {"a": "MKH"}
    assert proteins(genbank(dna, "<1..12")) == {"a": "VKH"}
    assert proteins(genbank(reverse_complement(dna), "complement(1..>12)")) == {"a": "VKH"}
    assert proteins(genbank("C" + dna, "1..13", "/codon_start=2")) == {"a": "VKH"}
    rows = "start_codon 1 3 + 0 Parent=t", "CDS 1 12 + 0 Parent=t", "CDS 13 24 + 0 Parent=u"
    assert proteins(gff(dna * 2, *rows)) == {"t": "MKH", "u": "VKH"}


def test_baktas_truncated_genes_are_proteins_and_pseudogenes_are_not(proteins):
    found = proteins(
        gff(
            "TTGAAACAT" + "ATGAAATAA" * 3 + "TTGGCCGC",
            "CDS 1 9 + 0 ID=left;pseudo=True Pyrodigal",
            "CDS 10 18 + 0 ID=bakta;pseudogene=unitary Pyrodigal",
            "CDS 19 27 + 0 ID=early;pseudo=True Prodigal",
            "CDS 28 36 + 0 ID=ncbi;pseudo=true RefSeq",
            "CDS 37 42 + 0 ID=right;pseudo=True Pyrodigal",
        )
    )
    pseudogenes = dict.fromkeys(["bakta", "early", "ncbi"], "not a protein: a pseudogene")
    assert found == {"left": "LKH", "right": "MA", **pseudogenes}


def test_transl_except_is_honoured(proteins):
    dna = "ATGTGAAAATAGTGATAA"
    forward = ["(pos:4..6,aa:Sec)", "(pos:10..12,aa:Pyl)", "(pos:13..15,aa:Sec)"]
    reverse = [
        f"(pos:complement({span}),aa:{name})"
        for span, name in (("13..15", "Sec"), ("7..9", "Pyl"), ("4..6", "Sec"))
    ]
    for contig, strand, location, exceptions in (
        (dna, "+", "1..18", forward),
        (reverse_complement(dna), "-", "complement(1..18)", reverse),
    ):
        listed = ",".join(each.replace(",", "%2C") for each in exceptions)
        in_gff = gff(contig, f"CDS 1 18 {strand} 0 ID=a;transl_except={listed}")
        in_genbank = genbank(contig, location, *(f"/transl_except={e}" for e in exceptions))
        assert proteins(in_gff) == proteins(in_genbank) == {"a": "MUKOU"}
    assert proteins(genbank("ATGAAAT", "1..7", "/transl_except=(pos:7,aa:TERM)")) == {"a": "MK"}


@pytest.mark.parametrize(
    ("location", "qualifier", "problem"),
    [
        ("1..30", "/gene=x", "location or codon_start"),
        ("join(1..3,X1.1:4..9)", "/gene=x", "location or codon_start"),
        ("1..9", "/codon_start=4", "location or codon_start"),
        ("1..9", "/transl_except=(pos:10..12,aa:Sec)", "transl_except"),
        ("1..9", "/transl_table=99", "cannot be translated"),
    ],
)
def test_a_cds_that_does_not_fit_its_dna_says_so(proteins, location, qualifier, problem):
    assert problem in proteins(genbank("ATGAAACATTAA", location, qualifier))["a"]


def test_exons_with_ids_of_their_own_are_joined_by_their_transcript(proteins, tmp_path):
    text = gff(
        "ATGA" + SPACER + "AACAT" + SPACER + "TGGTAA" + "ATGGCCTAA",
        "mRNA 1 27 + . ID=t1",
        "CDS 1 4 + 0 ID=e1;Parent=t1,t2",
        "CDS 11 12 + 2 ID=e2;Parent=t2",
        "CDS 11 15 + 2 ID=e3;Parent=t1",
        "CDS 22 27 + 0 ID=e4;Parent=t1,t2",
        "CDS 28 36 + 0 ID=e5;Parent=t3",
    )
    assert proteins(text) == {"t1": "MKHW", "t2": "MKW", "t3": "MA"}
    count, copy = with_notes(saved(tmp_path, text), lambda name: [name])
    assert count == 3
    notes = [line.partition("Note=")[2] for line in copy.splitlines()[2:7]]
    assert notes == ["t1,t2", "t2", "t1", "t1,t2", "t3"]


@pytest.mark.parametrize(
    "rows",
    [
        ["operon 1 18 + . ID=p", "CDS 1 9 + 0 ID=a;Parent=p", "CDS 10 18 + 0 ID=b;Parent=p"],
        ["CDS 1 9 + 0 ID=x;Parent=p;protein_id=a", "CDS 10 18 + 0 ID=y;Parent=p;protein_id=b"],
    ],
)
def test_two_proteins_of_one_parent_stay_two(proteins, rows):
    assert proteins(gff("ATGAAATAAATGCATTAA", *rows)) == {"a": "MK", "b": "MH"}
    nested = "CDS 1 12 + 0 ID=a;Parent=p", "CDS 4 12 + 0 ID=b;Parent=p"
    assert proteins(gff("ATGATGCATTAA", *nested)) == {"a": "MMH", "b": "MH"}


def test_rows_across_the_origin_and_trans_spliced_rows(proteins):
    dna = "CATTAA" + SPACER + "ATGAAA"
    assert proteins(gff(dna, "CDS 13 18 + 0 ID=a", "CDS 1 6 + 0 ID=a")) == {"a": "MKH"}
    assert proteins(genbank(dna, "13..6")) == {"a": "MKH"}
    beyond = "region 1 18 + . Is_circular=true", "CDS 13 18 + 0 ID=a", "CDS 19 24 + 0 ID=a"
    assert proteins(gff(dna, *beyond)) == {"a": "MKH"}
    spliced = gff("CATTAA" + SPACER + "TTTCAT", "CDS 13 18 - 0 ID=a", "CDS 1 6 + 0 ID=a")
    assert proteins(spliced) == {"a": "MKH"}


def test_prodigals_comments_give_the_genetic_code(proteins):
    header = "##gff-version  3\n# Model Data: version=Prodigal.v2.6.3;transl_table=25;uses_sd=1\n"
    assert proteins(gff("ATGTGAAAATAA", "CDS 1 12 + 0 ID=1_1", header=header)) == {"1_1": "MGK"}


@pytest.mark.parametrize("header", ["", "# made by hand\n", "##gff-version 3.1.26\n"])
def test_the_version_line_is_optional_and_a_row_may_end_in_a_tab(proteins, tmp_path, header):
    text = gff("ATGAAATAA", "CDS 1 9 + 0 ID=a", header=header).replace("ID=a", "ID=a\t")
    assert proteins(text) == {"a": "MK"}
    _, copy = with_notes(saved(tmp_path, text), lambda name: ["x"])
    version = "" if "gff-version" in header else "##gff-version 3\n"
    assert copy == version + text.replace("ID=a\t", "ID=a;Note=x")


WHOLE = gff("ATGAAATAA", "CDS 1 9 + 0 ID=a")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WHOLE.replace("+", "."), "line 2: a CDS needs"),
        (WHOLE.replace("\t0\t", "\t3\t"), "line 2: a CDS needs"),
        (WHOLE.replace("1\t9", "9\t1"), "line 2: a CDS cannot run from 9 to 1"),
        (WHOLE.replace("ID=a", 'transcript_id "a";'), "line 2: this is GTF"),
        (WHOLE + WHOLE, "line 7: a feature follows ##FASTA"),
        (WHOLE + ">c\nATG\n", "line 6: contig 'c' is also at line 4"),
        (gff("CCATGAAA", "CDS 3 10 + 0 ID=a", header="##sequence-region c 1 11\n"), "cut off"),
        (genbank("ATG", "1..3", '/note="open'), "line 3: this CDS has an unclosed quote"),
    ],
    ids=range(8),
)
def test_faults_are_named(proteins, text, message):
    with pytest.raises(InputError, match=message):
        proteins(text)


@st.composite
def genes(draw):
    """A spliced gene on either strand of a circle, anywhere about its origin."""
    code = draw(st.sampled_from([1, 2, 4, 11]))
    table = unambiguous_dna_by_id[code]
    codons = draw(st.lists(st.sampled_from(sorted(table.forward_table)), min_size=2, max_size=20))
    dna = draw(st.sampled_from(table.start_codons)) + "".join(codons) + table.stop_codons[0]
    cuts = sorted(draw(st.sets(st.integers(1, len(dna) - 1), max_size=3)))
    contig, spans = "", []
    for start, end in zip([0, *cuts], [*cuts, len(dna)], strict=True):
        spans.append((len(contig), len(contig) + end - start))
        contig += dna[start:end] + "GTCCAG"
    contig += "C" * 2 * len(contig)
    length = len(contig)
    origin = draw(st.integers(0, length // 2))
    contig, parts = contig[origin:] + contig[:origin], []
    for start, end in spans:
        pieces = [(start, origin), (origin, end)] if start < origin < end else [(start, end)]
        parts += [SimpleLocation(0, b - a, 1) + (a - origin) % length for a, b in pieces]
    feature = SeqFeature(sum(parts[1:], parts[0]), "CDS")
    feature.qualifiers = {"locus_tag": ["a"], "transl_table": [str(code)]}
    record = SeqRecord(Seq(contig), "c", features=[feature])
    if draw(st.booleans()):
        parts = [SimpleLocation(length - p.end, length - p.start, -1) for p in parts]
        feature.location = sum(parts[1:], parts[0])
        record.seq = record.seq.reverse_complement()
    record.annotations = {"molecule_type": "DNA", "topology": "circular"}
    return record


@settings(max_examples=100)
@given(record=genes(), own_ids=st.booleans(), shuffle=st.randoms(use_true_random=False))
def test_translation_agrees_with_biopython(tmp_path_factory, record, own_ids, shuffle):
    (feature,) = record.features
    rows, done = [], 0
    for n, part in enumerate(feature.location.parts):
        place = f"{part.start + 1} {part.end} {'+' if part.strand == 1 else '-'} {-done % 3}"
        identity = f"ID=e{n};Parent=t" if own_ids else "ID=e"
        code = feature.qualifiers["transl_table"][0]
        rows.append(f"CDS {place} {identity};locus_tag=a;transl_table={code}")
        done += len(part)
    shuffle.shuffle(rows)
    texts = [gff(record.seq, f"region 1 {len(record)} + . Is_circular=true", *rows)]
    for form in ("genbank", "embl"):
        SeqIO.write(record, out := io.StringIO(), form)
        texts.append(out.getvalue())
    for text in texts:
        (found,) = read_sequences(saved(tmp_path_factory.getbasetemp(), text))
        assert (found.name, found.sequence) == ("a", feature.translate(record.seq, cds=True))
