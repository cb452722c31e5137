"""Classes that are foreign to a taxon, and how the taxon of a file is found."""

import random

import pytest
from families import diverged
from support import scores_of, write

import funclass_db
from funclass_db import FunclassError
from funclass_db.classify import pipeline

ROOT, ORGANELLE, NUCLEUS, NUCLEOLUS = "GO:0005575", "GO:0043231", "GO:0005634", "GO:0005730"
CYTOSOL, HOST_NUCLEUS, WALL, SPORE = "GO:0005829", "GO:0042025", "GO:0009277", "GO:0042763"
TERMS = {
    ROOT: ("cellular_component", ""),
    ORGANELLE: ("intracellular membrane-bounded organelle", f"is_a: {ROOT}"),
    NUCLEUS: ("nucleus", f"is_a: {ORGANELLE}"),
    NUCLEOLUS: ("a body within", f"relationship: part_of {NUCLEUS}"),
    CYTOSOL: ("cytosol", f"is_a: {ROOT}"),
    HOST_NUCLEUS: ("host cell nucleus", f"is_a: {ROOT}"),
    WALL: (
        "fungal wall",
        f'is_a: {ROOT}\nrelationship: in_taxon NCBITaxon:4751 {{id="x"}} ! Fungi',
    ),
    SPORE: ("spore", f"is_a: {ROOT}\nproperty_value: RO:0002161 NCBITaxon:2"),
}
CLASSES = [NUCLEOLUS, CYTOSOL, HOST_NUCLEUS, WALL, SPORE]
ORGANISMS = {
    "Y": ("Saccharomyces cerevisiae", "Eukaryota, Fungi, Saccharomyces", "KNSIE"),
    "B": ("Bacillus subtilis", "Bacteria, Bacillota, Bacillus", "AGRVL"),
}


def sequence(kind, number):
    """Each kingdom favours some residues."""
    letters = "ACDEFGHIKLMNPQRSTVWY" + ORGANISMS[kind][2]
    return "M" + "".join(random.Random(f"{kind}{number}").choices(letters, k=250))


def relatives(kind, count, changed=0.05):
    return {f"{kind}{n}q": diverged(sequence(kind, n), n, changed) for n in range(count)}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taxon")
    stanzas = (
        f"[Term]\nid: {term}\nname: {name}\nnamespace: cellular_component\n{lines}\n"
        for term, (name, lines) in TERMS.items()
    )
    rows = (
        [f"{'PQ'[kind == 'B']}{n:05}", organism, lineage, sequence(kind, n)]
        for kind, (organism, lineage, _) in ORGANISMS.items()
        for n in range(60)
    )
    titles = ["Entry", "Organism", "Taxonomic lineage", "Sequence"]
    with funclass_db.open(folder / "funclass.db") as opened:
        opened.import_entries(write(folder / "entries.tsv", titles, *rows))
        labels = {f"P{n:05}": CLASSES[n % 5] for n in range(60)}
        opened.train(
            "go", labels, scheme=write(folder / "go.obo", "format-version: 1.2\n", *stanzas)
        )
        yield opened


def classes(run):
    return [each.class_id for each in run]


def test_ancestry_and_constraints_rule_classes_out_with_their_parents(db):
    base, queries = db.base("go"), relatives("Y", 5)
    assert classes(base.classify(queries, taxon="fungi")) == CLASSES
    run = base.classify(queries, taxon="Bacteria")
    assert classes(run) == ["", CYTOSOL, HOST_NUCLEUS, "", ""]
    assert scores_of(run)["Y0q"].get(ORGANELLE, 0) == 0
    assert classes(base.classify(queries, taxon="Archaea")) == [
        "",
        CYTOSOL,
        HOST_NUCLEUS,
        "",
        SPORE,
    ]
    with pytest.raises(FunclassError, match="did you mean 'Bacteria'"):
        base.classify(queries, taxon="Bakteria")


def bacterium():
    """Bacterial proteins, and one that is a remote relative of a nucleolar one."""
    return {"remote": diverged(sequence("Y", 0), "remote", 0.35)} | relatives("B", 50)


def test_the_taxon_is_inferred_when_the_hits_agree_and_none_turns_it_off(db):
    run = db.base("go").classify(bacterium())
    assert (run.info.settings.taxon, classes(run)[0]) == ("Bacteria", "")
    assert classes(db.reclassify(run.number)) == classes(run)
    off = db.reclassify(run.number, taxon="None")
    assert (off.info.settings.taxon, classes(off)[0]) == ("none", NUCLEOLUS)
    assert db.reclassify(run.number, method="vote").info.settings.taxon == ""


def test_a_mixed_sample_is_judged_protein_by_protein(db):
    run = db.base("go").classify(relatives("Y", 1) | relatives("B", 50))
    assert (run.info.settings.taxon, classes(run)[0]) == ("", NUCLEOLUS)


@pytest.mark.parametrize(
    ("headers", "taxon"),
    [
        (["Enolase OS=Bacillus cereus OX=1396"] * 2, "Bacillus"),
        (["enolase [Bacillus cereus]", "kinase [Bacillus sp. X]"], "Bacillus"),
        (["enolase [Bacillus cereus]", "kinase [Saccharomyces cerevisiae]"], ""),
        (["enolase [Bacillus cereus]", "kinase"], ""),
    ],
)
def test_headers_that_agree_name_the_taxon(db, tmp_path, headers, taxon):
    records = (f">q{n} {header}\n{sequence('Y', n)[5:]}" for n, header in enumerate(headers))
    assert db.base("go").classify(write(tmp_path / "q.faa", *records)).info.settings.taxon == taxon


def genbank(name, lineage):
    return f"""LOCUS       {name}        30 bp    DNA     linear
  ORGANISM  Some organism
            {lineage}.
FEATURES             Location/Qualifiers
     CDS             1..30
                     /locus_tag="{name}"
                     /translation="{sequence("Y", 0)[5:]}"
//"""


@pytest.mark.parametrize(
    ("lineages", "taxon"),
    [
        (["Bacteria; Bacillota;\n            Unheardof"], "Bacillota"),
        (["Bacteria; Bacillota", "Bacteria; Pseudomonadota"], "Bacteria"),
        (["Bacteria; Bacillota", "Eukaryota; Fungi"], ""),
    ],
)
def test_a_genome_s_own_record_names_the_taxon(db, tmp_path, lineages, taxon):
    records = (genbank(f"c{n}", each) for n, each in enumerate(lineages))
    assert db.base("go").classify(write(tmp_path / "g.gbk", *records)).info.settings.taxon == taxon


def test_every_shard_takes_the_taxon_of_the_whole_file(db, tmp_path):
    fasta = write(tmp_path / "all.faa", *(f">{k}\n{s}" for k, s in bacterium().items()))
    shards = funclass_db.split(fasta, tmp_path / "shards", size=17)
    sides = [
        db.base("go").classify(each, side_file=each.with_suffix(".db")).path for each in shards
    ]
    gathered = db.gather(*sides)
    assert gathered.info.settings.taxon == "Bacteria"
    assert scores_of(gathered) == scores_of(db.base("go").classify(fasta))


def test_each_sample_has_its_own_taxon(db, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH", 40)  # so that batches hold parts of two samples
    genes = {"b": bacterium(), "mixed": relatives("Y", 1) | relatives("B", 50)}
    genes["told"] = relatives("Y", 5)
    files = {
        name: write(tmp_path / f"{name}.faa", *(f">{k}\n{s}" for k, s in own.items()))
        for name, own in genes.items()
    }
    taxa = "", "", "d__Archaea;p__Unheardof"
    sheet = write(tmp_path / "s.tsv", ["file", "taxon"], *zip(files.values(), taxa, strict=True))
    run = db.base("go").classify(sheet)
    assert [each.taxon for each in run.samples] == ["Bacteria", "", "Archaea"]
    for name, file in files.items():
        alone = db.base("go").classify(file, taxon="Archaea" if name == "told" else "")
        assert list(run.sample(name).outcomes()) == list(alone.outcomes())
    assert db.reclassify(run.number).samples == run.samples
    assert {each.taxon for each in db.reclassify(run.number, taxon="none").samples} == {"none"}
    with pytest.raises(FunclassError, match=r"s.tsv, line 2: .* did you mean 'Bacteria'"):
        db.base("go").classify(write(sheet, ["file", "taxon"], [files["b"], "Bakteria"]))
