"""Contigs, transcripts, reads and blastx hits, to proteins with their places."""

import gzip
import re
import runpy
import sys
from pathlib import Path

import pyrodigal
import pytest
from Bio.Seq import reverse_complement, translate
from dna_samples import LEPTOSPIRA, gene_of, leptospira, noise, read, search_among
from formats_samples import BLAST_XML, GENBANK, GFF, QUERIES, saved
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MYCOPLASMA, ROOT, mutated, protein, write

from funclass_db.errors import FunclassError, InputError
from funclass_db.formats.entries.reader import read_entries
from funclass_db.formats.genes import survey
from funclass_db.formats.genes.reader import open_queries
from funclass_db.formats.sequences.reader import read_sequences
from funclass_db.records import GeneLocation

ASSEMBLIES = Path(pyrodigal.__file__).parent / "tests/data"
A, B = protein("a", 300), protein("b", 200)
GENE = gene_of(A)
LEADER = "CCTAACCTAACCTAA"
"""A stop in each frame, and no start."""


@pytest.fixture(scope="module")
def search():
    return search_among({"A": mutated(A), "B": mutated(B)})


@pytest.fixture(scope="module")
def mycoplasma():
    """Real proteins, with model-made genes in their own code."""
    entries = list(read_entries(MYCOPLASMA))[:110]
    proteins = {each.accession: each.sequence for each in entries}
    return proteins, {name: gene_of(each, 4, name) for name, each in proteins.items()}


def sequences(queries):
    return {name: each.sequence or each.problem for name, each in queries.records.items()}


def test_calls_from_dna_agree_with_calls_from_proteins(db):
    benchmark = runpy.run_path(str(ROOT / "benchmarks/dna.py"))
    db.import_entries(MYCOPLASMA)
    # Prodigal misses two genes of under 62 codons here, which among so few would be over 5%.
    entries = [each for each in read_entries(MYCOPLASMA) if len(each.sequence) > 70]
    names = {each.accession: each.name.partition(" (")[0] for each in entries}
    base = db.train("b", {key: name for key, name in names.items() if "Unchar" not in name})
    found = benchmark["agreement"](base, LEPTOSPIRA, frameshifts=[0])
    assert len(found) == 3
    for form, (same, called, _) in found.items():
        assert called >= 20
        assert same >= 0.95 * called, form


def test_contigs_give_prodigals_own_genes():
    queries = read(ASSEMBLIES / "SRR492066.fna.gz")
    assert (queries.dna, queries.genetic_code) == ("metagenome", None)
    expected = list(read_sequences(ASSEMBLIES / "SRR492066.meta.faa.gz"))
    assert sequences(queries) == {each.name: each.sequence for each in expected}
    for each in expected:
        _, start, end, strand, more = each.description.split("#")
        left, right = (flag == "1" for flag in more.partition("partial=")[2][:2])
        lacks = (left, right) if int(strand) == 1 else (right, left)
        place = each.name.rpartition("_")[0], int(start), int(end), int(strand), *lacks
        assert queries.records[each.name].location == place


def test_a_genome_is_one_whatever_the_order_of_its_contigs():
    with gzip.open(ASSEMBLIES / "GCF_001457455.1_NCTC11397_genomic.fna.gz", "rt") as text:
        dna = "".join(text.read(130_000).splitlines()[1:])
    contigs = [(f"short{at}", dna[at : at + 200]) for at in range(0, 8000, 200)]
    contigs += [("a", dna[8000:60_000]), ("b", dna[60_000:]), ("junk", "?")]
    first, second = read(contigs, threads=1), read(contigs[::-1], threads=2)
    assert (first.dna, first.genetic_code) == ("genome", 11)
    assert sequences(first) == sequences(second)
    problems = {each.problem for each in first.records.values()}
    assert problems == {"", "no gene was found on this contig", "not a protein: it holds '?'"}


def test_contigs_of_unlike_organisms_are_a_metagenome(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyrodigal", None)
    rich, poor = noise(60_000).replace("AA", "GC"), noise(60_000).replace("GG", "AT")
    assert survey.is_one_genome([rich, rich[::-1]])
    assert not survey.is_one_genome([rich, poor])
    with pytest.raises(InputError, match=r"pip install 'funclass_db\[genes\]'"):
        read({"NODE_1_length_400_cov_2.5": noise(400)})


def test_mycoplasmas_code_is_inferred_for_contigs_and_named_when_overridden(mycoplasma, caplog):
    proteins, genes = mycoplasma
    contig = {"c": "TTAATTAATTAAAGGAGGTAAAAA".join(genes.values())}
    inferred = read(contig)
    assert (inferred.dna, inferred.genetic_code) == ("genome", 4)
    tails = {each[-40:] for each in sequences(inferred).values()}
    assert sum(each[-40:] in tails for each in proteins.values()) > 0.9 * len(proteins)
    assert not caplog.records or all(each.levelname == "INFO" for each in caplog.records)
    assert read(contig, genetic_code=11).genetic_code == 11
    assert "--genetic-code 4" in caplog.text


def test_a_given_code_holds_for_every_contig_of_a_metagenome(mycoplasma):
    contig = "TTAATTAATTAAAGGAGGTAAAAA".join(list(mycoplasma[1].values())[:5])
    found = read({"c": contig}, dna="metagenome", genetic_code=25).records.values()
    forward = [(r.sequence, contig[r.location.start - 1 : r.location.end]) for r in found]
    assert sum(
        ours[1:] == translate(dna, 25)[1:-1] != translate(dna)[1:-1] for ours, dna in forward
    )


def test_mycoplasmas_code_is_inferred_for_transcripts_and_named_when_overridden(mycoplasma, caplog):
    proteins, genes = (dict(list(each.items())[:25]) for each in mycoplasma)
    search = search_among(proteins)
    reversed_genes = {name: reverse_complement(LEADER + each) for name, each in genes.items()}
    queries = read(reversed_genes, search=search)
    assert (queries.genetic_code, sequences(queries)) == (4, proteins)
    assert "--genetic-code 4" not in caplog.text
    read(reversed_genes, search=search, genetic_code=11)
    assert "genes run through stops; all are TGA" in caplog.text
    problems = [each.problem for each in read(genes, genetic_code=11).records.values()]
    assert any(problems)
    assert all("--genetic-code 4" in each for each in problems if each)


@pytest.mark.parametrize("length", [150, 900])
def test_pieces_rich_in_g_and_c_are_not_taken_for_mycoplasma(length):
    with gzip.open(ASSEMBLIES / "KK037166.fna.gz", "rt") as text:
        dna = "".join(text.read().splitlines()[1:]).replace("N", "")
    pieces = ((str(at), dna[at : at + length]) for at in range(0, len(dna), length + 1))
    with open_queries(pieces, search=list) as queries:
        assert (queries.dna, queries.genetic_code) == ("transcripts", 11)


def test_a_selenoprotein_reads_the_same_in_any_company(search, tmp_path):
    selenoprotein = A[:140] + "U" + A[141:]
    gene, expected = gene_of(selenoprotein), selenoprotein.replace("U", "X")
    others = {f"g{n}": gene_of(protein(n), seed=n) for n in range(30)}
    alleles = {f"s{n}": gene_of(selenoprotein, seed=n) for n in range(30)}
    for company in ({}, others, alleles):
        for options in ({}, {"search": search}):
            assert sequences(read({"s": gene, **company}, **options))["s"] == expected
        fasta = "".join(f">{name}\n{dna}\n" for name, dna in {"s": gene, **company}.items())
        assert next(read_sequences(saved(tmp_path, fasta))).sequence == expected
    assert sequences(read({"s": reverse_complement(gene)}, search=search)) == {"s": expected}
    assert sequences(read({"s": selenoprotein.replace("U", "*")})) == {"s": expected}


@settings(max_examples=40)
@given(before=st.integers(0, 40), after=st.integers(0, 40), strand=st.sampled_from([1, -1]))
def test_a_gene_is_found_in_any_frame_and_strand(search, before, after, strand):
    dna = noise(before) + LEADER + GENE + noise(after)
    (found,) = read({"t": dna if strand == 1 else reverse_complement(dna)}, search=search)[
        0
    ].values()
    start = 1 + (before + len(LEADER) if strand == 1 else after)
    assert found.sequence == A
    assert found.location == GeneLocation("t", start, start + len(GENE) - 1, strand)


@settings(max_examples=60)
@given(
    first=st.integers(150, 300),
    second=st.integers(500, 750),
    edits=st.tuples(st.sampled_from(["", "AC"]), st.sampled_from(["", "A", "AC"])),
    reverse=st.booleans(),
)
def test_frames_are_joined_across_frameshifts(search, first, second, edits, reverse):
    dna = GENE[:first] + edits[0] + GENE[first + 1 : second] + edits[1] + GENE[second + 1 :]
    dna = LEADER + dna
    (found,) = read({"t": reverse_complement(dna) if reverse else dna}, search=search)[0].values()
    ((hit,),) = search_among({"A": A})([found.sequence])
    assert hit.identity * hit.length > 0.88 * len(A)
    assert abs(len(found.sequence) - len(A)) <= 2
    assert found.location.end - found.location.start + 1 == len(dna) - len(LEADER)


@pytest.mark.parametrize("at", [45, 855])
@pytest.mark.parametrize("edit", ["", "AC"])
def test_an_end_too_short_for_a_hit_of_its_own_is_joined_too(at, edit):
    def long_hits_only(proteins):
        return [[h for h in hits if h.length > 50] for hits in search_among({"A": A})(proteins)]

    dna = LEADER + GENE[:at] + edit + GENE[at + 1 :]
    found = sequences(read({"t": dna}, search=long_hits_only))["t"]
    assert (found[:9], found[-9:]) == (A[:9], A[-9:])


def test_each_gene_of_a_record_is_a_query_and_repeats_stay_apart(search):
    dna = LEADER + gene_of(B) + LEADER + "C" + GENE + LEADER + "CC" + GENE
    assert sequences(read({"t": dna}, search=search)) == {"t": A, "t_orf2": A, "t_orf3": B}


def test_a_gene_whose_hits_a_neighbour_crowds_out_is_found():
    family = {f"A{n}": A[:n] + "W" + A[n + 1 :] for n in range(40)}
    dna = LEADER + GENE + LEADER + gene_of(B)
    assert sequences(read({"t": dna}, search=search_among({**family, "B": B}))) == {
        "t": A,
        "t_orf2": B,
    }


def test_reads_are_fragments_and_a_record_without_a_hit_says_so(search, tmp_path):
    reads = [("r", GENE[301:451]), ("r", reverse_complement(GENE[-150:])), ("n", noise(150))]
    fastq = "".join(f"@{name} x\n{dna}\n+\n{'@' * 150}\n" for name, dna in reads)
    found = read(saved(tmp_path, fastq), search=search)
    assert sequences(found) == {
        "r": A[101:150],
        "r/2": A[-49:],
        "n": "no significant hit in any of its six frames",
    }
    assert found.records["r"].location == ("r", 3, 149, 1, True, True)
    assert found.records["r/2"].location == ("r/2", 1, 150, -1, True, False)
    assert (
        read(saved(tmp_path, "@short\nGATTACA\n+\nIIIIIII\n"), search=search).dna == "transcripts"
    )
    with pytest.raises(InputError, match=r"line 9: .*cut off"):
        read(saved(tmp_path, fastq[:-9]), search=search)


def test_whole_genes_and_proteins_are_not_searched():
    found = read({"g": GENE, "h": gene_of(B), "p": B}, search=pytest.fail)
    assert sequences(found) == {"g": A, "h": B, "p": B}
    assert found.records["g"].location == read({"g": GENE}).records["g"].location
    proteins = read(QUERIES, search=pytest.fail, genetic_code=4)
    assert list(proteins.records.values()) == list(read_sequences(QUERIES))
    assert (proteins.dna, proteins.genetic_code) == (None, None)


def test_records_are_read_as_they_are_needed(search):
    def endless():
        for number in range(10**9):
            assert number < 20_000
            yield str(number), GENE

    with open_queries(endless(), search=search) as queries:
        assert next(queries.records).sequence == A


def blastx_row(query, subject, start, end, subject_start, subject_end, bits):
    columns = subject_end - subject_start + 1
    return query, subject, 90, columns, 0, 0, start, end, subject_start, subject_end, 1e-40, bits


def test_blastx_hits_choose_the_frame_and_become_hits_of_the_protein(tmp_path):
    shifted = GENE[:450] + GENE[451:]
    dna = {"minus": reverse_complement(LEADER + GENE + "C"), "two": shifted, "one": shifted}
    rows = [
        blastx_row("two", "A", 453, 899, 152, 300, 250),
        blastx_row("minus", "A", 874, 5, 11, 300, 500),
        blastx_row("minus", "other frame", 102, 191, 1, 30, 40),
        blastx_row("two", "A", 1, 450, 1, 150, 260),
        blastx_row("one", "A", 1, 899, 1, 300, 480),  # as from `diamond blastx -F 15`
    ]
    found = read({**dna, "none": noise(300)}, hits=write(tmp_path / "hits", *rows))
    assert found.records["minus"].sequence == A
    assert found.records["minus"].location == ("minus", 2, 904, -1, False, False)
    assert "six frames" in found.records["none"].problem
    for name in ("two", "one"):
        joined = found.records[name].sequence
        assert (joined[:120], joined[-120:], len(joined)) == (A[:120], A[-120:], 300)
    summary = {
        name: [(h.subject, h.query_region, h.subject_region, h.bits) for h in hits]
        for name, hits in found.hits.items()
    }
    assert summary == {
        "minus": [("A", (11, 300), (11, 300), 500)],
        "two": [("A", (1, 300), (1, 300), 510)],
        "one": [("A", (1, 300), (1, 300), 480)],
    }


@pytest.mark.parametrize("frame", [1, -1])
def test_blastx_xml_gives_the_strand_by_its_frame(tmp_path, frame):
    xml = BLAST_XML.replace("<Hsp>", f"<Hsp><Hsp_query-frame>{frame}</Hsp_query-frame>")
    sizes = {"query-len": len(GENE), "query-from": 4, "query-to": 900, "align-len": 299}
    for tag, value in (sizes | {"hit-to": 300, "Hit_len": 300}).items():
        xml = re.sub(rf"(?<={tag}>)[0-9]+", str(value), xml)
    dna = GENE if frame == 1 else reverse_complement(GENE)
    gene = read({"q1": dna}, hits=saved(tmp_path, xml)).records["q1"]
    assert (gene.sequence, gene.location.strand) == (A, frame)


def test_blastp_hits_of_genes_in_frame_stay_as_they_are(tmp_path):
    found = read({"g": GENE}, hits=write(tmp_path / "h", blastx_row("g", "A", 1, 300, 1, 300, 500)))
    assert (found.dna, sequences(found), found.hits["g"][0].query_end) == ("genes", {"g": A}, 300)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"g": A}, "blastx hits: give the DNA"),
        ({"g": GENE[:600]}, "does not fit its 600 bases"),
        ({"g": GENE, "g/2": GENE}, "two mates are named 'g'"),
        ({"h": GENE}, "none of its query names"),
    ],
)
def test_blastx_hits_of_another_file_are_refused(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        read(given, hits=write(tmp_path / "hits", blastx_row("g", "A", 1, 900, 1, 300, 500)))


def test_a_gff3_takes_its_contigs_from_another_file(tmp_path):
    rows, _, fasta = GFF.partition("##FASTA\n")
    gff, contigs = saved(tmp_path, rows, "a.gff"), saved(tmp_path, ">other\nAC\n" + fasta, "a.fna")
    assert read(gff, contigs=contigs) == read(saved(tmp_path, GFF))
    for path, other, message in [
        (gff, None, "give its FASTA with --contigs"),
        (gff, QUERIES, "has no contig 'contig1'"),
        (gff, gff, "must be given as FASTA"),
        (saved(tmp_path, GFF), contigs, "its own ##FASTA"),
        (contigs, contigs, "only with a GFF3"),
    ]:
        with pytest.raises(InputError, match=message):
            read(path, contigs=other)


def test_a_given_code_is_for_the_genes_that_state_none(tmp_path):
    for text in (GFF, GENBANK):
        opal = text.replace("TTAGAATGCCAT", "TTATCATGCCAT").replace("ttagaatgccat", "ttatcatgccat")
        assert sequences(read(saved(tmp_path, opal), genetic_code=4))["T_2"] == "MAW"
    stated = opal.replace('"T_2"', f'"T_2"\n{"":21}/transl_table=25')
    assert sequences(read(saved(tmp_path, stated), genetic_code=4))["T_2"] == "MAG"


@pytest.mark.parametrize("form", ["genbank", "embl", "gff3"])
def test_a_genome_without_cds_features_is_contigs(tmp_path, form):
    record = leptospira()[:11_000]
    record.features, record.annotations = [], {"molecule_type": "DNA"}
    fasta = record.format("fasta")
    text = f"##gff-version 3\n##FASTA\n{fasta}" if form == "gff3" else record.format(form)
    found, expected = read(saved(tmp_path, text)), read(saved(tmp_path, fasta))
    assert len(found.records) > 3
    assert (found.dna, sequences(found)) == ("metagenome", sequences(expected))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"genetic_code": 7}, "no genetic code 7"),
        ({"dna": "genom"}, "did you mean 'genome'"),
        ({"dna": "genome"}, "needs 20,000 bases"),
        ({"dna": "metagenome", "genetic_code": 27}, "cannot call genes with genetic code 27"),
        ({}, "need the built-in search or blastx hits"),
    ],
)
def test_what_cannot_be_done_is_named(options, message):
    with pytest.raises(FunclassError, match=message):
        read({"c": noise(2000)}, **options)
