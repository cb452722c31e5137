"""Calls in GenBank, EMBL and GFF3, where other tools look for them."""

import io
import os
import shutil
import subprocess
from urllib.parse import unquote

import pytest
from Bio import SeqIO
from Bio.Seq import Seq, reverse_complement
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord
from dna_samples import gene_of, leptospira, read, search_among
from formats_samples import saved
from support import protein

from funclass_db.errors import InputError
from funclass_db.formats.output.genome import GENOME_FORMATS, write_genome
from funclass_db.records import ClassScores, Hit
from funclass_db.results import BestHit, Call, Outcome, Submission
from funclass_db.scheme import Scheme, SchemeClass

CLOSE = BestHit("P0A6P9", 0.7, 0.95, 0.95)
ENOLASE = Call("4.2.1.11", "Phosphopyruvate hydratase", "", 0.9, best_hit=CLOSE)
KINASE = Call("GO:0000002", "sugar, or kinase activity", "molecular_function", 0.9, best_hit=CLOSE)
SCHEME = Scheme(
    [
        SchemeClass("GO:0000001", "catalytic activity"),
        SchemeClass(KINASE.class_id, KINASE.name, ("GO:0000001",)),
    ],
    replaced={"4.2.1.99": ("4.2.1.11",)},
)


def outcome(name, *calls, sequence="", hits=(), location=None):
    return Outcome(
        Submission(name, sequence, location=location), calls, ClassScores(), BestHit(), hits
    )


def written(path, outcomes, **options):
    disagreements = write_genome(path, out := io.StringIO(), outcomes, SCHEME, **options)
    return out.getvalue(), disagreements


def one_gene(form, stated):
    if form == "gff3":
        attributes = "".join(f";{key.replace('EC', 'eC')}={value}" for key, value in stated.items())
        row = f"c\tx\tCDS\t1\t9\t.\t+\t0\tID=a{attributes}"
        return f"##gff-version 3\n{row}\n##FASTA\n>c\nATGAAATAA\n"
    record = SeqRecord(Seq("ATGAAATAA"), "c", "c", annotations={"molecule_type": "DNA"})
    qualifiers = {"locus_tag": "a", **stated}
    record.features = [SeqFeature(SimpleLocation(0, 9, 1), "CDS", qualifiers=qualifiers)]
    return record.format(form)


def coding_features(text, form):
    """Each CDS as a dict of qualifier to values."""
    if form != "gff3":
        records = SeqIO.parse(io.StringIO(text), form)
        return [f.qualifiers for record in records for f in record.features if f.type == "CDS"]
    rows = [row.split("\t")[8] for row in text.splitlines() if "\tCDS\t" in row]
    pairs = [[pair.split("=") for pair in row.split(";")] for row in rows]
    return [{key: list(map(unquote, values.split(","))) for key, values in row} for row in pairs]


@pytest.fixture
def validate(tmp_path):
    if not shutil.which("gt"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs GenomeTools' gt on PATH")

    def run(text):
        command = ["gt", "gff3validator", "-typecheck", "sofa", saved(tmp_path, text, "out.gff3")]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr

    return run


@pytest.fixture
def annotate(tmp_path):
    def run(*calls, form="genbank", hits=(), **stated):
        path = saved(tmp_path, one_gene(form, stated))
        text, disagreements = written(path, [outcome("a", *calls, hits=hits)])
        assert written(saved(tmp_path, text), [outcome("a", *calls, hits=hits)])[0] == text
        return coding_features(text, form)[0], [each[1:4] for each in disagreements]

    return run


NOTES = [
    "funclass: 4.2.1.11 Phosphopyruvate hydratase, confidence 0.90",
    "funclass: GO:0000002 sugar, or kinase activity, confidence 0.90",
]
COMMON = {
    "product": ["phosphopyruvate hydratase"],
    "inference": ["similar to AA sequence:UniProtKB:P0A6P9"],
}
INSDC = {"locus_tag": ["a"], "EC_number": ["4.2.1.11"], "db_xref": ["GO:0000002"], "note": NOTES}


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("embl", INSDC),
        ("genbank", {**INSDC, "GO_function": [f"GO:0000002 - {KINASE.name} [Evidence IEA]"]}),
        (
            "gff3",
            {
                "ID": ["a"],
                "ec_number": ["4.2.1.11"],
                "Ontology_term": ["GO:0000002"],
                "go_function": [f"{KINASE.name}|0000002||IEA"],
                "Note": NOTES,
            },
        ),
    ],
)
def test_calls_go_in_their_standard_places(annotate, form, expected):
    assert annotate(ENOLASE, KINASE, form=form) == ({**COMMON, **expected}, [])


@pytest.mark.parametrize("form", GENOME_FORMATS)
@pytest.mark.parametrize(
    ("stated", "numbers", "disagrees"),
    [
        ("4.2.1.11", ["4.2.1.11"], False),
        ("4.2.-.-", ["4.2.-.-", "4.2.1.11"], False),
        ("4.2.1.99", ["4.2.1.99", "4.2.1.11"], False),
        ("4.2.1.1", ["4.2.1.1"], True),
    ],
)
def test_a_stated_ec_number_is_kept(annotate, form, stated, numbers, disagrees):
    found, disagreements = annotate(ENOLASE, form=form, EC_number=stated)
    assert found["eC_number" if form == "gff3" else "EC_number"] == numbers
    assert disagreements == [("EC_number", stated, "4.2.1.11")] * disagrees
    assert ("product" in found) != disagrees


def test_what_the_file_says_in_other_places_counts_too(annotate):
    for stated in ({"product": "Lyase (EC 4.1.1.1)"}, {"form": "gff3", "Dbxref": "EC:4.1.1.1"}):
        assert annotate(ENOLASE, **stated)[1] == [("EC_number", "4.1.1.1", "4.2.1.11")]
    broad = Call("GO:0000001", "catalytic activity", "molecular_function", 0.9)
    assert annotate(broad, db_xref="GO:0000002")[0]["db_xref"] == ["GO:0000002"]
    assert "EC_number" not in annotate(KINASE)[0]
    partial = ENOLASE._replace(class_id="4.2.-.-")
    assert annotate(partial, EC_number="4.2.1.11")[0]["EC_number"] == ["4.2.1.11"]


@pytest.mark.parametrize("form", GENOME_FORMATS)
def test_a_product_is_never_replaced(annotate, form):
    found, disagreements = annotate(ENOLASE, form=form, product="enolase")
    assert (found["product"], disagreements) == (["enolase"], [])
    found, disagreements = annotate(ENOLASE, form=form, product="hypothetical protein")
    assert found["product"] == ["hypothetical protein"]
    assert disagreements == [("product", "hypothetical protein", "phosphopyruvate hydratase")]


UNNAMED = ENOLASE._replace(name="", hit_name="Enolase")


@pytest.mark.parametrize(
    ("calls", "product"),
    [
        ([ENOLASE._replace(confidence=0.79)], None),
        ([ENOLASE._replace(class_id="4.2.1.-", hit_name="Enolase")], None),
        ([ENOLASE, ENOLASE._replace(class_id="1.1.1.1")], None),
        ([UNNAMED], "enolase"),
        ([UNNAMED._replace(class_id="Glycolysis", hit_name="RecA homolog")], "RecA homolog"),
        ([UNNAMED._replace(hit_name="Uncharacterized protein YqeH")], None),
        ([UNNAMED._replace(best_hit=CLOSE._replace(identity=0.3))], None),
        ([UNNAMED._replace(best_hit=CLOSE._replace(query_coverage=0.3))], None),
        ([KINASE], "sugar, or kinase"),
        ([KINASE._replace(class_id="GO:0000001")], None),
    ],
)
def test_only_a_sure_and_specific_call_names_a_product(annotate, calls, product):
    assert annotate(*calls)[0].get("product") == (product and [product])


def test_a_labs_own_protein_is_not_cited_as_uniprots(annotate):
    own = Hit(CLOSE.subject, 0, 99, 0.7, 9, 1, 9, 1, 9, private=True)
    found, _ = annotate(UNNAMED, hits=(own,))
    assert (found["inference"], found.get("product")) == (["similar to AA sequence"], None)


def test_an_annotated_file_is_not_converted_and_proteins_are_no_genome(tmp_path):
    with pytest.raises(InputError, match="copied as genbank, and not as gff3"):
        written(saved(tmp_path, one_gene("genbank", {})), [], format="gff3")
    with pytest.raises(InputError, match="is no DNA"):
        written(saved(tmp_path, f">a\n{protein(1)}\n"), [])
    with pytest.raises(InputError, match="none of its genes has a call"):
        written(saved(tmp_path, one_gene("embl", {})), [outcome("b", ENOLASE)])


def with_calls(path, queries, form):
    odd = Call("A > B", 'a "b"; c=d, 5% é', "", 0.6)
    found = queries.records
    outcomes = [
        outcome(n, ENOLASE, KINASE, odd, sequence=r.sequence, location=r.location)
        for n, r in found.items()
    ]
    return written(path, outcomes, format=form, genetic_code=queries.genetic_code)[0]


def proteins_and_places(queries):
    return {name: (r.sequence, r.location) for name, r in queries.records.items() if r.sequence}


@pytest.fixture(scope="module")
def assembly(tmp_path_factory):
    """Real DNA, cut inside genes, under names that need care."""
    dna = str(leptospira().seq[52_000:])
    contigs = {
        "NODE_1_length_6000_cov_12.345678_of_an_assembly_with_a_long_name": dna[5000:11_000],
        "gnl|lab|c=2,%": reverse_complement(dna[11_000:16_000]),
        "empty": "ACGT",
    }
    fasta = "".join(f">{name} a contig\n{bases}\n" for name, bases in contigs.items())
    path = saved(tmp_path_factory.mktemp("assembly"), fasta)
    return path, read(path)


@pytest.mark.parametrize("form", GENOME_FORMATS)
def test_bare_contigs_are_written_with_their_genes(assembly, tmp_path, form):
    path, queries = assembly
    text, expected = with_calls(path, queries, form), proteins_and_places(queries)
    assert {place[3:] for _, place in expected.values()} >= {(1, True, False), (-1, False, True)}
    assert proteins_and_places(read(saved(tmp_path, text))) == expected
    assert [each["product"] for each in coding_features(text, form)] == [
        ["phosphopyruvate hydratase"]
    ] * len(expected)
    for record in SeqIO.parse(io.StringIO(text), form) if form != "gff3" else ():
        for feature in (each for each in record.features if each.type == "CDS"):
            translated = feature.translate(record.seq, cds=False).rstrip("*")
            assert translated[1:] == feature.qualifiers["translation"][0][1:]


@pytest.fixture(scope="module")
def damaged(tmp_path_factory):
    whole = protein("a", 300)
    gene = gene_of(whole)
    opal = reverse_complement(gene[:300] + "TGA" + gene[303:])
    path = saved(tmp_path_factory.mktemp("genes"), f">u\n{opal}\n>f\n{gene[:400]}{gene[401:]}\n")
    return path, read(path, search=search_among({"A": whole}))


@pytest.mark.parametrize("form", GENOME_FORMATS)
def test_a_stop_or_a_frameshift_in_a_gene_is_declared(damaged, tmp_path, form):
    path, queries = damaged
    text = with_calls(path, queries, form)
    opal, shifted = coding_features(text, form)
    assert opal["transl_except"] == ["(pos:complement(601..603),aa:OTHER)"]
    assert "pseudo" in shifted
    assert read(saved(tmp_path, text)).records["u"].sequence == queries.records["u"].sequence


def test_other_dna_than_was_classified_is_refused(damaged, assembly, tmp_path):
    path, queries = damaged
    with pytest.raises(InputError, match="has no contig 'f'"):
        with_calls(assembly[0], queries, "gff3")
    with pytest.raises(InputError, match="not the DNA in which u was found"):
        with_calls(saved(tmp_path, path.read_text().replace("A", "C")), queries, "gff3")


def test_gff3_passes_the_validator(validate, assembly, damaged, tmp_path):
    validate(with_calls(*assembly, "gff3"))
    validate(with_calls(*damaged, "gff3"))
    rows = [
        "mRNA\t1\t12\t.\t+\t.\tID=t",
        "CDS\t1\t3\t.\t+\t0\tID=a;Parent=t;Note=old;",
        "CDS\t7\t12\t.\t+\t0\tID=a;Parent=t;Note=old;",
    ]
    spliced = saved(tmp_path, "".join(f"c\tx\t{row}\n" for row in rows))
    validate(written(spliced, [outcome("a", ENOLASE, KINASE)])[0])
