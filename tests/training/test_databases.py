"""Speciality databases as they are shipped. The samples are model-made, around real proteins."""

import gzip
import json
import os
import re
import shlex
from pathlib import Path

import pytest
from Bio import SeqIO
from Bio.Data.CodonTable import standard_dna_table
from Bio.Seq import reverse_complement
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MYCOPLASMA, QUERIES, ROOT, Done, labels_of, mutated, protein, write

import funclass_db
from funclass_db.errors import InputError
from funclass_db.formats.entries.reader import read_entries

pytestmark = pytest.mark.usefixtures("cli")  # for its working folder

A, B, C = (str(each.seq) for each in list(SeqIO.parse(QUERIES, "fasta"))[:3])
KEG = """+D\tKO
#<h2>KEGG Orthology (KO)</h2>
!
A<b>Metabolism</b>
B
B  09101 Carbohydrate metabolism
C    00010 Glycolysis [PATH:ko00010]
D      K00001  abc; first enzyme [EC:1.1.1.1]
C    00020 Citrate cycle [PATH:ko00020]
D      K00001  abc; first enzyme [EC:1.1.1.1]
D      K00002  def; second enzyme
!
#Last updated: July 19, 2021"""
ONE, TWO = (
    {"name": "K00001  abc; first enzyme [EC:1.1.1.1]"},
    {"name": "K00002  def; second enzyme"},
)
PATHWAYS = [
    {"name": "00010 Glycolysis [PATH:ko00010]", "children": [ONE]},
    {"name": "00020 Citrate cycle [PATH:ko00020]", "children": [ONE, TWO]},
]
CARBOHYDRATES = {"name": "09101 Carbohydrate metabolism", "children": PATHWAYS}
BRITE = {"name": "ko00001", "children": [{"name": "Metabolism", "children": [CARBOHYDRATES]}]}
KO_NAMES = {"Metabolism", "Carbohydrate metabolism", "Glycolysis", "Citrate cycle"}
KO_NAMES |= {"abc; first enzyme [EC:1.1.1.1]"}
EGGNOG = (
    "#query\tseed_ortholog\teggNOG_OGs\tKEGG_ko\n"
    "g1\t1.a\tCOG0001@1|root,COG0001@2|Bacteria,1MU1N@1224|Proteobacteria\tko:K00001\n"
    "g2\t1.b\tCOG0002@1|root\tko:K00002\ng3\t1.c\t-\t-"
)
ARO_INDEX = (
    "ARO Accession\tCVTERM ID\tModel Name\tARO Name\tProtein Accession\tAMR Gene Family\t"
    "Drug Class\tResistance Mechanism\n"
    "ARO:3000001\t1\tAbc-1\tAbc-1\tAAA00001.1\tAbc lactamase\tpenam;cephalosporin\tinactivation\n"
    "ARO:3000002\t2\tDef\tDef\tAAA00002.1\tDef pump\tpenam\tefflux"
)


def fasta(*headers):
    return "\n".join(f">{header}\n{each}" for header, each in zip(headers, (A, B, C), strict=False))


def gene(residues):
    codons = {residue: codon for codon, residue in standard_dna_table.forward_table.items()}
    return "".join(map(codons.get, residues)) + "TAA"


CARD = fasta(
    "gb|AAA00001.1|ARO:3000001|Abc-1 [Bacillus sp.]", "gb|AAA00002.1|ARO:3000002|Def [X y]"
)
OURS = fasta("g1", "g2", "g3")
PROKKA = fasta(
    "g1 1.1.1.1;2.7.1~~~abc~~~kinase, big~~~COG0001",
    "g2 ~~~~~~permease",
    "g3 ~~~yaaA~~~conserved hypothetical protein~~~",
)

# The files; the options; the classes of each protein in turn; the names in the first's lineage.
SAMPLES = {
    "TCDB": (
        {
            "tcdb": fasta(
                "gnl|TC-DB|X00001|1.A.8.1.1 Channel [Bacillus sp.]",
                "gnl|TC-DB|X00002 |2.A.1.1.1 Porter",
                "gnl|TC-DB|X00002|9.B.1.1.1 Another",
            ),
            "families.tsv": "1.A.8\tThe Na<sup>+</sup> &#945; Family\n2.A.1\tThe Other Family",
        },
        [],
        [["1.A.8.1.1"], ["2.A.1.1.1"], ["9.B.1.1.1"]],
        {"Channels/pores", "The Na+ \N{GREEK SMALL LETTER ALPHA} Family"},
    ),
    "CAZy": (
        {
            "CAZyDB.fa": fasta(
                "AAA00001.1|CBM6|GH5_46|3.2.1.4",
                "12|Abc1.aa.fasta|GT2|",
                "CE4|CE4|12|Def1.aa.fasta",
            ),
            "fam-activities.txt": "# family\tactivities\nGH5\t  cellulase (EC 3.2.1.4)\n"
            "GT2\t  chitin synthase",
        },
        [],
        [["CBM6", "GH5_46"], ["GT2"], ["CE4"]],
        {"Carbohydrate-binding modules", "Glycoside hydrolases", "cellulase (EC 3.2.1.4)"},
    ),
    "VFDB": (
        {
            "VFDB_setA_pro.fas": fasta(
                "VFG000001(gb|WP_000000001) (abc) [2Fe-2S] protein [TTSS (SPI-2) (VF0001) - "
                "Effector delivery system (VFC0086)] [Bacillus sp.]",
                "VFG000002 (def) toxin [Def (VF0002) - Exotoxin (VFC0235)] [[Bacillus] sp.]",
                "VFG000003(gi:1) (ghi) of an older release [Ghi (VF0003)] [Bacillus sp.]",
            )
        },
        [],
        [["Effector delivery system > TTSS (SPI-2)"], ["Exotoxin > Def"], ["Ghi"]],
        {"Effector delivery system", "TTSS (SPI-2)"},
    ),
    "CARD": (
        {"protein.fasta": CARD, "aro_index.tsv": ARO_INDEX},
        [],
        [["Abc lactamase > Abc-1"], ["Def pump > Def"]],
        {"Abc lactamase", "Abc-1"},
    ),
    "CARD by columns": (
        {"aro_index.tsv": ARO_INDEX, "protein.fasta": CARD},
        [
            *("--column", "Resistance Mechanism", "--column", "Drug Class"),
            *("--protein-column", "Protein Accession"),
        ],
        [["inactivation > cephalosporin", "inactivation > penam"], ["efflux > penam"]],
        {"inactivation", "cephalosporin", "penam"},
    ),
    "CARD alone": ({"protein.fasta": CARD}, [], [["Abc-1"], ["Def"]], {"Abc-1"}),
    "ResFinder": (
        {
            "colistin.fsa": f">abc-1.1_1_AB000001 \n{gene(A)}",
            "phenicol.fsa": f">abc-1.1_1_AB000001\n{gene(A)}\n>de_F_12_NZ_ABCD01000001\n{gene(B)}",
            "all.fsa": f">abc-1.1_1_AB000001\n{gene(A)}\n>de_F_12_NZ_ABCD01000001\n{gene(B)}",
        },
        [],
        [["colistin > abc-1.1", "phenicol > abc-1.1"], ["phenicol > de_F"]],
        {"colistin", "phenicol", "abc-1.1"},
    ),
    "Prokka, where a file has no EC": (
        {
            "Genus": PROKKA,
            "Other": f">g4 ~~~~~~hypothetical protein\n{protein(4)}\n>g2 ~~~~~~permease\n{B}",
        },
        [],
        [["kinase, big"], ["permease"], [], []],
        {"kinase, big"},
    ),
    "Prokka": (
        {"Genus": PROKKA},
        [],
        [["1.1.1.1", "2.7.1.-"], [], []],
        {"Oxidoreductases", "Transferases"},
    ),
    "AMRFinderPlus": (
        {
            "AMRProt.fa": fasta(
                "WP_1.1|1|1|blaABC-1|blaABC|hydrolase|2|BETA-LACTAM|BETA-LACTAM|lactamase_ABC-1",
                "0|WP_2.1|1|1|def|def||1|||pump",
                "WP_3.1|1|1|gyrA|gyrA|mutation|2|||DNA_gyrase",
            ),
            "fam.tsv": "#node_id\tparent_node_id\tclass\tfamily_name\nbla\tALL\tX\tlactamase\n"
            "blaABC\tbla\tX\tABC family\ndef\tALL\tY\tpump\nALL\t\t\t",
        },
        [],
        [["blaABC"], ["def"], []],
        {"lactamase", "ABC family"},
    ),
    "KofamScan": (
        {
            "kofam.txt": "# gene name  KO  thrshld  score  E-value KO definition\n#---- ----\n"
            "* g1  K00001  10  90  1e-30 first enzyme\n  g1  K00002  99  20  1e-3 second enzyme\n"
            "*\tg2\tK00002\t10\t90\t1e-30\tsecond enzyme",
            "ours.faa": OURS,
            "ko00001.keg": KEG,
        },
        [],
        [["K00001"], ["K00002"]],
        KO_NAMES,
    ),
    "KofamScan in one line": (
        {"kofam.txt": "g1\tK00001\ng2\tK00001\tK00002\ng3", "ours.faa": OURS, "ko.keg": KEG},
        [],
        [["K00001"], ["K00001", "K00002"], []],
        KO_NAMES,
    ),
    "eggNOG's KOs": (
        {"ours.annotations": EGGNOG, "ours.faa": OURS, "ko00001.json": json.dumps(BRITE)},
        ["--column", "KEGG_ko"],
        [["K00001"], ["K00002"]],
        KO_NAMES,
    ),
    "eggNOG's COGs": (
        {
            "ours.annotations": EGGNOG,
            "ours.faa": OURS,
            "def.tab": "COG0001\tEH\tFirst enzyme\tAbc\t\t\t\nCOG0002\tE\tSecond enzyme\t\t\t\t",
            "fun.tab": "3\tMETABOLISM\nE\t3\tDCFCFC\tAmino acids\nH\t3\tDCDCFC\tCoenzymes",
        },
        ["--column", "COG"],
        [["COG0001"], ["COG0002"]],
        {"METABOLISM", "Amino acids", "Coenzymes", "First enzyme"},
    ),
    "a table with sequences": (
        {
            "ours.csv": f"name,Level 1,Level 2,sequence\nour A,Toxin,Pore,{A}\n"
            f"b,Toxin,NA,{B.lower()}*"
        },
        [],
        [["Toxin > Pore"], ["Toxin"]],
        {"Toxin", "Pore"},
    ),
    "a table with no names": (
        {"ours.csv": f"seq,kind\n{gene(A)},Toxin\n{gene(B)},"},
        [],
        [["Toxin"], []],
        {"Toxin"},
    ),
    "a class for each file": (
        {"Toxins.faa": f">g1\n{A}", "Pili.v2.fasta": f">g1\n{B}\n>g2\n{C}"},
        [],
        [["Toxins"], ["Pili.v2"], ["Pili.v2"]],
        {"Toxins"},
    ),
    "a pattern": (
        {"ours.faa": fasta("g1 is=Toxin/Pore is=Pilus", "g2 is=Pilus", "g3 says nothing")},
        ["--class-pattern", r"is=(\w+)(?:/(\w+))?"],
        [["Pilus", "Toxin > Pore"], ["Pilus"]],
        {"Toxin", "Pore", "Pilus"},
    ),
}


@pytest.fixture(scope="module")
def proteome():
    return {each.accession: each.sequence for each in read_entries(MYCOPLASMA)}


def calls(base, proteins):
    return {(e.query, e.class_id) for e in base.classify(proteins, method="best-hit") if e.class_id}


@pytest.mark.parametrize("database", SAMPLES)
def test_each_database_trains_with_one_command_and_classifies_a_proteome(
    cli, db, proteome, database
):
    files, options, classes, names = SAMPLES[database]
    command = ["train", "b", *(write(name, text) for name, text in files.items()), *options]
    cli(*command)
    base = db.set_cutoffs("b")  # the proteome has only remote homologues
    assert base.info.instances == len(classes)
    lineage = base.scheme.closure(classes[0])
    assert {base.scheme[each].name for each in lineage} - {""} == names
    found = calls(base, {**proteome, "0": A, "1": B, "2": C})
    expected = {(str(at), each) for at, labels in enumerate(classes) for each in labels}
    assert {call for call in found if call[0] not in proteome} == expected
    assert set(classes[0]) <= {label for query, label in found if query in proteome}
    assert "Nothing changed" in cli(*command).err


def test_ids_that_say_their_lineage_keep_it_in_later_versions(db):
    db.train("b", write("a.fa", fasta("X1|GH5_46")))
    base = db.train("b", {"X1": "GH13_2"}, add=True)
    assert base.scheme.closure(labels_of(base)["X1"]) == {"GH", "GH5", "GH5_46", "GH13", "GH13_2"}
    db.train("tc", write("tc.fa", fasta("gnl|TC-DB|X1|1.A.8.1.1")))
    named = db.train("tc", scheme=write("families.tsv", "1.A.8\tThe MIP Family"))
    assert (labels_of(named), named.scheme["1.A.8"].name) == (
        {"X1": ("1.A.8.1.1",)},
        "The MIP Family",
    )


def test_a_listing_of_instances_trains_again_with_its_regions_and_notes(cli, db):
    sequences = write("a.fa", OURS)
    rows = ["id,class,start,end,note", "g1,A,5,60,by assay", "g1,B,70,120,", "g2,A,,,"]
    cli("train", "first", write("l.csv", *rows), sequences)
    listing = cli("instances", "first").out
    assert "5\t60\tby assay" in listing
    cli("train", "second", "-", sequences, stdin=listing)
    assert cli("instances", "second").out == listing


@pytest.mark.parametrize("database", ["VFDB", "CARD"])
def test_a_correction_outlasts_training_the_database_again(db, database):
    files = [write(name, text) for name, text in SAMPLES[database][0].items()]
    first = min(labels_of(db.train("b", files)))
    db.train("b", {first: "Corrected"})
    assert labels_of(db.train("b", files))[first] == ("Corrected",)


def test_a_base_exported_as_fasta_trains_again(cli, db):
    labels = {"g1": [f"Class {n} > [2Fe-2S] part" for n in range(300)], "g2": "B", "g3": None}
    first = db.train("first", labels, sequences=write("a.fa", fasta("g1 a kinase", "g2", "g3")))
    cli("export", "first", "-o", "first.faa")
    assert db.train("second", "first.faa").info.digest == first.info.digest


def test_a_key_matches_any_field_of_a_header(db):
    headers = "gb|AAA00001.1|ARO:1|abc", "gb|AAA00002.1|ARO:2|abc", "VFG000001(gb|WP_000000001)"
    labels = {"AAA00001": "x", "ARO:2": "y", "WP_000000001": "z", "abc": "?"}
    base = db.train("b", labels, sequences=write("a.fa", fasta(*headers)))
    assert labels_of(base) == dict(zip(headers, [("x",), ("y",), ("z",)], strict=True))
    assert [row.cause[:20] for row in base.left_out()] == ["protein fits several"]
    assert labels_of(db.train("b", {"VFG000001": "later"}))[headers[2]] == ("later",)


def test_a_folder_gives_its_fasta_files(db):
    Path("ours").mkdir()
    Path("ours/Toxins.faa.gz").write_bytes(gzip.compress(f">g1\n{A}\n".encode()))
    Path("ours/index.bin").write_bytes(b"\0\1")
    write("ours/Pili", f">g2\n{B}")
    write("ours/README", "Our families")
    assert labels_of(db.train("b", "ours")) == {"g1": ("Toxins",), "g2": ("Pili",)}
    write("ours/Lost.faa", "<html>")
    with pytest.raises(InputError, match=r"Lost\.faa: this is not FASTA"):
        db.train("b", "ours")


def test_a_database_may_be_piped_and_hold_windows_text(cli, db):
    text = fasta("VFG000001 (a) b [\N{MICRO SIGN} toxin (VF0001) - Exotoxin (VFC0235)] [X]")
    Path("vfdb.fas").write_bytes(text.encode("cp1252"))
    cli("train", "piped", "-", stdin=text)
    expected = {"VFG000001": ("Exotoxin > \N{MICRO SIGN} toxin",)}
    assert labels_of(db.train("b", "vfdb.fas")) == labels_of(db.base("piped")) == expected


@settings(max_examples=8)
@given(
    flanks=st.tuples(*[st.text("ACGT", max_size=20)] * 2),
    count=st.integers(1, 3),
    reverse=st.booleans(),
)
def test_the_genes_of_an_operon_are_found_on_either_strand(
    tmp_path_factory, flanks, count, reverse
):
    genes = [A, B, C][:count]
    dna = "TAATAATTAATTAA".join([flanks[0], *map(gene, genes), flanks[1]])
    dna = reverse_complement(dna) if reverse else dna
    folder = tmp_path_factory.mktemp("operon")
    path = write(folder / "drug.fsa", f">abc_1_AB000001\n{dna}")
    with funclass_db.open(folder / "a.db") as db:
        db.train("b", path)
        assert len(labels_of(db.base("b"))) == count
        run = db.base("b").classify(dict(enumerate(genes)), method="best-hit")
        assert [(e.identity, e.subject_coverage) for e in run] == [(1, 1)] * count


def test_dna_that_is_mostly_not_coding_is_left_out(db):
    flank = "TAATAATTAATTAA" * 200
    path = write("drug.fsa", f">a_1_AB000001\n{gene(A)}\n>b_1_AB000002\n{flank}{gene(B)}")
    assert [row.cause[:10] for row in db.train("b", path).left_out()] == ["not a gene"]


@pytest.mark.parametrize(
    "text", ['"1.A.8","The MIP Family"', "Families of 2024\nid;name\n1.A.8 ;The\xa0MIP Family"]
)
def test_family_names_as_a_spreadsheet_saves_them(db, text):
    files = [write("tc.fa", fasta("gnl|TC-DB|X1|1.A.8.1.1")), write("families.csv", text)]
    assert db.train("b", files).scheme["1.A.8"].name == "The MIP Family"


def test_faulty_records_are_left_out_and_count_against_the_file(db):
    path = write("a.fa", f">X1|GH5\n{A}\n>X2|GH5\nMK*V*L\n>X3|GH6\n{B}\n>pir||S1|\n{C}")
    assert [(row.line, row.cause) for row in db.train("b", path).left_out()] == [
        (3, "not a protein: it has 2 stops in the middle"),
        (7, "header does not fit CAZy"),
    ]
    with pytest.raises(InputError, match=r"line 3: X2 'GH5'.*--strict"):
        db.train("c", path, strict=True)
    with pytest.raises(InputError, match=r"only 1 of 4 rows.*--class-pattern says"):
        db.train("c", path, class_pattern="GH6")


REFUSED = {
    "no known form": ({"a.faa": OURS}, {}),
    "no header fits --class-pattern": ({"a.faa": OURS}, {"class_pattern": "x"}),
    "header is over 50,000": ({"a": fasta("g1 " + "x" * 60_000)}, {"class_pattern": "x"}),
    "no regular expression": ({"a.faa": OURS}, {"class_pattern": "("}),
    "no header gives 'COG'": ({"a": fasta("g1 ~~~~~~kinase")}, {"column": "COG"}),
    "the columns are EC, gene, product, COG, file": ({"a": PROKKA}, {"column": "KO"}),
    "unlike those of a.faa": ({"a.faa": OURS, "b.faa": CARD}, {}),
    "line 3: 'g1' has another sequence at line 1": ({"a": fasta("g1", "g1")}, {"column": "file"}),
    "line 3: 'g' has another sequence at line 2": ({"a": f"id,class,seq\ng,x,{A}\ng,y,{B}"}, {}),
    "another input": ({"a": OURS, "b": f">g1\n{protein(1)}", "c": "g1,x"}, {}),
    "are schemes": ({"ko.keg": KEG, "b": "1.A.8\tThe MIP Family"}, {}),
    "every part of it with --scheme": ({"a": CARD, "ko.keg": KEG}, {"scheme": "ko.keg"}),
    "without a table": ({"a": CARD, "b": ARO_INDEX}, {"class_pattern": "x"}),
    "only FASTA is given": ({"a": CARD}, {"protein_column": "1"}),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(db, message):
    files, options = REFUSED[message]
    with pytest.raises(InputError, match=message):
        db.train("b", [write(name, text) for name, text in files.items()], **options)


def debian(folder):
    path = Path("/usr/share", folder)
    if not path.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs Debian's {path}")
    return path


def test_the_guide_from_resfinder_to_calls(cli, db, proteome):
    """M. genitalium has no acquired resistance, so it is given two genes, a little changed."""
    folder = debian("resfinder/db")
    acquired = {"tetracycline": "tet(M)_1_X92947", "beta-lactam": "blaTEM-1B_1_AY458016"}
    genome = dict(proteome)
    for drug, name in acquired.items():
        [dna] = (each for each in SeqIO.parse(folder / f"{drug}.fsa", "fasta") if each.id == name)
        genome[drug] = mutated(str(dna.seq.translate(to_stop=True)), every=20)
    write("genome.faa", *(f">{name}\n{each}" for name, each in genome.items()))
    guide = re.search(r"```sh\n(.*?)```", (ROOT / "docs/databases.md").read_text(), re.DOTALL)
    for command in guide[1].splitlines():
        # Under these cut-offs the methods agree, and calibrating on 3,000 alleles is slow.
        method = ["--method", "best-hit"] if " classify " in command else []
        cli(*shlex.split(command)[1:], *method)
    rows = Done(Path("calls.tsv").read_text(), "").rows
    found = {(row["query"], row["class"].partition(" > ")[0]) for row in rows if row["class"]}
    assert found == {(drug, drug) for drug in acquired}
    assert db.base("amr").cutoffs == {"": (0.8, 0.6)}
    labels = labels_of(db.base("amr"))
    assert labels["cfr_1_AM408573"] == ("macrolide > cfr", "oxazolidinone > cfr", "phenicol > cfr")
    assert sum(key.startswith("VanHAX_2_") for key in labels) == 3
    assert len(labels) > 3000 > 100 * len(db.base("amr@1").left_out())


def test_prokka_from_debian(db, proteome):
    base = db.train("ec", debian("prokka/db") / "genus/Enterococcus")
    assert ("P47647", "4.2.1.11") in calls(base, proteome)  # enolase
    base = db.train("products", debian("prokka/db") / "genus")
    assert labels_of(base)["THIE-MONOMER"] == ("thiamine phosphate synthase",)
    assert base.info.instances > 10_000
