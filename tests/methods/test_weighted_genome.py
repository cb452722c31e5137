"""The default method on a new genome: E. coli, against a part of yeast and B. subtilis."""

import re
import zlib

import pytest
from support import proteome, write

import funclass_db
from funclass_db.records import Region

# Both sides of each case below: the fusions, and the proteins that have one of their activities.
NEEDED = re.compile(
    r"1\.1\.1\.23\b|3\.5\.4\.(19|25)\b|3\.6\.1\.31|4\.1\.99\.12|2\.4\.1\.129|3\.4\.16\.4|FLIY_|GLK_|XYLR_"
    r"|(2\.7\.2\.4|1\.1\.1\.3|4\.1\.1\.48|5\.3\.1\.24|4\.2\.1\.(19|51)|3\.1\.3\.15|5\.4\.99\.5)\b"
    r"|PHR_|MLS1_|PRTD_|NAT10_|PRP22_"
)
ORGANELLES = {"Mitochondrion", "Nucleus", "Peroxisome"}


@pytest.fixture(scope="module")
def db(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("genome")
    with funclass_db.open(folder / "funclass.db") as opened:
        for organism in ("yeast", "bsubtilis"):
            rows = [
                row
                for row in proteome(shared, organism)
                if zlib.crc32(row["Entry"].encode()) % 12 == 0
                or NEEDED.search(f"{row['EC number']} {row['Entry Name']}")
            ]
            opened.import_entries(write(folder / "part.tsv", rows[0], *(r.values() for r in rows)))
        opened.train("ec", source="ec")
        opened.train("location", source="location")
        yield opened


@pytest.fixture(scope="module")
def ecoli(shared):
    return {
        row["Entry Name"].partition("_")[0]: row["Sequence"] for row in proteome(shared, "ecoli")
    }


def outcome(db, base, sequence, **settings):
    return next(iter(db.base(base).classify({"q": sequence}, **settings).outcomes()))


@pytest.mark.parametrize(
    ("protein", "own", "inherited"),
    [
        ("HISX", "1.1.1.23", ["3.5.4.19", "3.6.1.31"]),
        ("RIBA", "3.5.4.25", ["4.1.99.12"]),
        ("RIBB", "4.1.99.12", ["3.5.4.25"]),
    ],
)
def test_one_domain_does_not_inherit_a_fusion_s_other_activities(
    db, ecoli, protein, own, inherited
):
    found = outcome(db, "ec", ecoli[protein])
    assert [call.class_id for call in found.calls] == [own]
    assert all(found.verdict.scores.get(each, 0) < 0.2 for each in inherited)


@pytest.mark.parametrize(
    ("protein", "parts"),
    [
        ("AK1H", {"2.7.2.4": (1, 470), "1.1.1.3": (471, 820)}),
        ("TRPC", {"4.1.1.48": (1, 257), "5.3.1.24": (258, 453)}),
        # Neither genome has a homologue of HisB's phosphatase or of PheA's mutase.
        ("HIS7", {"4.2.1.19": (167, 355)}),
        ("CMPDT", {"4.2.1.51": (105, 386)}),
    ],
)
def test_each_activity_of_a_real_fusion_is_called_in_its_place(db, ecoli, protein, parts):
    calls = outcome(db, "ec", ecoli[protein], ignore_same=True).calls
    assert {call.class_id for call in calls} == parts.keys()
    for call in calls:
        (region,), true = call.regions, Region(*parts[call.class_id])
        assert region.overlap(true) >= 0.8 * max(region.length, true.length)


@pytest.mark.parametrize("protein", ["MTGA", "FLIN"])
def test_a_match_to_part_of_an_enzyme_is_not_enough(db, ecoli, protein):
    found = outcome(db, "ec", ecoli[protein])
    assert found.verdict.scores
    assert not found.calls


def test_a_regulator_with_a_kinase_s_fold_is_no_enzyme_at_high(db, ecoli):
    found = outcome(db, "ec", ecoli["NAGC"], accuracy="high")
    assert found.verdict.scores
    assert not found.calls


def test_bacterial_homologues_of_organelles_proteins_stay_out_of_them(db, ecoli):
    proteins = {name: ecoli[name] for name in ("PHR", "MASY", "OPDA", "TMCA", "HRPA")}

    def in_organelle(**settings):
        outcomes = db.base("location").classify(proteins, **settings).outcomes()
        return [max(each.verdict.scores.get(place, 0) for place in ORGANELLES) for each in outcomes]

    assert sum(score >= 0.3 for score in in_organelle(taxon="Eukaryota")) >= 3
    assert sum(score >= 0.3 for score in in_organelle()) <= 1
    assert in_organelle(taxon="Bacteria") == [0] * 5
