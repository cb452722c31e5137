"""DNA through the whole command: from real assemblies to annotated genomes and a report."""

import os
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import pytest
from Bio import SeqIO
from dna_samples import LEPTOSPIRA, gene_of, leptospira, noise
from support import MYCOPLASMA, cache, protein, write

from funclass_db import FunclassError, progress
from funclass_db.classify import pipeline
from funclass_db.formats.sequences.translation import reverse_complement

HOW = {"method": "best-hit"}
WORDS = "--method", "best-hit"


@pytest.fixture
def assemblies(db, cli):
    """Two of Pyrodigal's real assemblies, and a real contig that has many genes of the base."""
    db.import_entries(MYCOPLASMA)
    db.train("ec", source="ec")
    Path("assemblies").mkdir()
    for name in ("SRR492066.fna.gz", "KK037166.fna.gz"):
        shutil.copy(files("pyrodigal") / "tests/data" / name, "assemblies")
    write("assemblies/lepto.fna", f">contig\n{leptospira().seq}", f">tiny\n{noise(50)}")


def test_assemblies_go_to_calls_annotated_genomes_and_a_report(assemblies, db, cli):
    rows = cli("classify", "ec", "assemblies", *WORDS).rows
    cli("report", 1)
    run = db.run(1)
    assert [(each.name, each.dna, each.genetic_code) for each in run.samples] == [
        ("KK037166", "metagenome", None),
        ("lepto", "genome", 11),
        ("SRR492066", "metagenome", None),
    ]
    assert Path("report-1.html").stat().st_size
    assert run.sample("lepto").matrix().columns[0].total == run.samples[1].queries - 1  # `tiny`
    called = {
        (row["sample"], row["query"], int(row["gene_start"]), int(row["strand"]), row["class"])
        for row in rows
        if row["class"]
    }
    assert len(called) >= 3

    for extension, format in (("gbk", "genbank"), ("embl", "embl")):
        cli("export", 1, "-o", f"out/{{sample}}.{extension}")
        assert called == {
            (each.name, gene.qualifiers["locus_tag"][0], place.start + 1, place.strand, number)
            for each in run.samples
            for record in SeqIO.parse(f"out/{each.name}.{extension}", format)
            for gene in record.features
            for place in [gene.location]
            for number in gene.qualifiers.get("EC_number", ())
        }
    cli("export", 1, "-o", "out/{sample}.gff3")
    assert "ec_number=" in Path("out/lepto.gff3").read_text()
    if not shutil.which("gt"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs GenomeTools' gt on PATH")
    for each in run.samples:
        subprocess.run(["gt", "gff3validator", f"out/{each.name}.gff3"], check=True)


def test_disagreements_are_listed_beside_the_copy(db, cli):
    gene = next(each for each in leptospira().features if "EC_number" in each.qualifiers)
    db.train("b", {"own": "6.6.6.6"}, sequences={"own": gene.translate(leptospira().seq, table=11)})
    cli("classify", "b", LEPTOSPIRA, *WORDS, "-o", "copy.gbk")
    listed = Path("copy.gbk.disagreements.tsv").read_text()
    assert f"\tEC_number\t{gene.qualifiers['EC_number'][0]}\t6.6.6.6\t" in listed
    assert listed in cli("export", 1, "--format", "genome").err
    assert (
        "copied as genbank" in cli("export", 1, "-o", "copy.gff3", "--format", "embl", code=1).err
    )


@pytest.fixture
def base(db, cli):
    cache(db, A={"sequence": protein("A", 200)}, B={"sequence": protein("B", 200)})
    genes = {key: gene_of(protein(key, 200)) for key in "AB"}
    write(
        "t.fna", f">a\nCC{genes['A']}", f">b\n{reverse_complement(genes['B'])}", f">n\n{noise(99)}"
    )
    return db.train("b", {"A": "X", "B": "Y"})


def test_transcripts_keep_their_places_kind_and_code_in_shards_and_reclassify(base, db, cli):
    run = base.classify("t.fna", genetic_code=1, **HOW)
    assert [(p.class_id, p.contig, p.gene_end, p.strand) for p in run] == [
        ("X", "a", 605, 1),
        ("Y", "b", 603, -1),
        ("", "", None, None),
    ]
    assert (run.info.settings.dna, run.info.settings.genetic_code) == ("transcripts", 1)
    assert "give --base" in cli("split", "t.fna", "shards", code=1).err
    shards = base.split("t.fna", "shards", 2, genetic_code=1)
    sides = [base.classify(each, side_file=f"{each.stem}.db", **HOW).path for each in shards]
    for again in (db.gather(*sides), db.reclassify(1)):
        assert (again.samples, list(again.outcomes())) == (run.samples, list(run.outcomes()))
    with pytest.raises(FunclassError, match="classify it again"):
        db.reclassify(1, genetic_code=4)
    with pytest.raises(FunclassError, match="give --genetic-code to `split`"):
        base.classify(shards[0], genetic_code=4, **HOW)
    assert [hits[0].subject for _, hits in db.search("t.fna") if hits] == ["A", "B"]


def test_transcripts_resume_with_the_reference_that_chose_their_frames(base, db, monkeypatch):
    def interrupt(task, done, total):
        if task == "Classifying" and done:
            raise KeyboardInterrupt

    write("t.fna", Path("t.fna").read_text(), f">c\nG{gene_of(protein('C', 90))}")
    whole = base.classify("t.fna", **HOW)
    monkeypatch.setattr(pipeline, "BATCH", 1)
    with progress.listening(interrupt), pytest.raises(KeyboardInterrupt):
        base.classify("t.fna", **HOW)
    cache(db, C={"sequence": protein("C", 90)})
    resumed = db.base("b").classify("t.fna", resume=True, **HOW)
    assert (resumed.number, list(resumed.outcomes())) == (2, list(whole.outcomes()))
    assert base.classify("t.fna", resume=True, **HOW).explain("c").length == 90


def test_blastx_hits_and_a_gff3_with_separate_contigs(base, cli):
    write("x.tsv", ["b", "B", 100, 200, 0, 0, 603, 4, 1, 200, 1e-90, 400])
    rows = cli("classify", "b", "t.fna", "--hits", "x.tsv", *WORDS).rows
    assert [(row["class"], row["strand"]) for row in rows if row["class"]] == [("Y", "-1")]
    write("g.gff3", "##gff-version 3", "a\tx\tCDS\t3\t605\t.\t+\t0\tID=gene")
    cli("classify", "b", "g.gff3", "--contigs", "t.fna", *WORDS, "-o", "out.gff3")
    assert "ID=gene;" in Path("out.gff3").read_text()


def test_a_file_whose_name_is_not_utf_8_is_annotated(base, cli):
    name = shutil.copy("t.fna", os.fsdecode(b"caf\xe9.fna"))
    cli("classify", "b", name, *WORDS, "--format", "genome", "-o", "out.gbk")
    assert "CDS" in {each.type for each in next(SeqIO.parse("out.gbk", "genbank")).features}
