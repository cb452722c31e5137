"""Fusions, domains and fragments: which classes the default method calls, and where."""

import random

import pytest
from families import diverged
from support import protein, write

import funclass_db
from funclass_db.records import Region

DOMAINS = {f"Family {n}": protein(f"domain {n}", 120 + 20 * n) for n in range(16)}
A, B, C, D, E, F = list(DOMAINS)[-6:]


def like(family, seed, changed=0.3):
    return diverged(DOMAINS[family], f"{family} {seed}", changed)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    with funclass_db.open(tmp_path_factory.mktemp("regions") / "funclass.db") as opened:
        yield opened


@pytest.fixture(scope="module")
def base(db):
    """Three members of each family, but C to F only as fusions, and a remote member of C."""
    alone = [each for each in DOMAINS if each not in (C, D, E, F)]
    own = {f"{family[7:]}_{n}": (like(family, n), [family]) for family in alone for n in range(3)}
    own |= {
        "AB": (like(A, 7, 0.1) + like(B, 7, 0.1), [A, B]),
        "C": (like(C, 0, 0.45), [C]),
        "CD": (like(C, 7, 0.1) + like(D, 7, 0.1), [C, D]),
        "EF": (like(E, 7, 0.1) + like(F, 7, 0.1), [E, F]),
    }
    sequences, labels = ({key: each[at] for key, each in own.items()} for at in (0, 1))
    return db.train("families", labels, sequences=sequences)


def outcome(base, sequence, **settings):
    (found,) = base.classify({"q": sequence}, **settings).outcomes()
    return found


def places(found):
    return {call.class_id: call.regions for call in found.calls}


def is_near(region, start, end):
    true = Region(start, end)
    return region.overlap(true) >= 0.8 * max(region.length, true.length)


def test_each_family_of_a_chain_is_called_in_its_place_with_its_own_hit(base):
    draw = random.Random(1)
    chains = {f"q{n}": draw.sample(list(DOMAINS)[:10], draw.randint(1, 4)) for n in range(30)}
    queries = {key: "GSG".join(like(each, key) for each in chain) for key, chain in chains.items()}
    for found in base.classify(queries).outcomes():
        chain, start = chains[found.submission.name], 1
        calls = {call.class_id: call for call in found.calls}
        assert calls.keys() == set(chain)
        for family in chain:
            (region,) = calls[family].regions
            assert is_near(region, start, start + len(DOMAINS[family]) - 1)
            assert calls[family].best_hit.subject.partition("_")[0] == family[7:]
            assert not calls[family].partial
            start += len(DOMAINS[family]) + 3


def test_a_repeated_domain_has_a_region_for_each_copy(base):
    family, length = "Family 2", len(DOMAINS["Family 2"])
    regions = places(outcome(base, like(family, "x") + like("Family 3", 9) + like(family, "y")))
    first, second = sorted(regions[family])
    assert is_near(first, 1, length)
    assert is_near(second, 2 * length + 21, 3 * length + 20)


@pytest.mark.parametrize(("own", "partner"), [(A, B), (B, A), (C, D), (D, C)])
def test_one_half_of_a_fusion_has_its_own_class_alone(base, own, partner):
    found = outcome(base, like(own, "q", 0.2))
    assert list(places(found)) == [own]
    assert found.verdict.scores.get(partner, 0) < 0.05


def test_where_nothing_tells_the_halves_apart_the_confidence_says_so(base):
    found = outcome(base, like(E, "q", 0.1))
    assert not found.calls
    assert found.verdict.scores[E] == found.verdict.scores[F] == 0.45
    assert [row["class"] for row in found.verdict.evidence["Classes held back"]] == [E, F]


def test_a_whole_fusion_has_both_classes_each_in_its_half(base):
    regions, length = places(outcome(base, like(C, "q") + like(D, "q"))), len(DOMAINS[C])
    assert is_near(*regions[C], 1, length)
    assert is_near(*regions[D], length + 1, length + len(DOMAINS[D]))
    assert places(outcome(base, like(E, "q") + like(F, "q"))).keys() == {E, F}


def test_an_ignored_instance_does_not_place_its_class_in_a_fusion(base):
    scores = outcome(base, like(C, 0, 0.45), ignore_same=True).verdict.scores
    assert 0 < scores[C] == scores[D] < 0.5


def test_coordinates_in_the_labels_tell_the_halves_apart(db, base, tmp_path):
    middle, end = len(DOMAINS[E]), len(DOMAINS[E] + DOMAINS[F])
    rows = ["EF", E, 1, middle], ["EF", F, middle + 1, end]
    db.branch("families", "placed")
    labels = write(tmp_path / "labels.tsv", ["accession", "class", "start", "end"], *rows)
    placed = db.train("placed", labels)
    assert list(places(outcome(placed, like(E, "q")))) == [E]
    assert list(places(outcome(placed, like(F, "q")))) == [F]
    assert is_near(*places(outcome(placed, like(E, "q") + like(F, "q")))[F], middle + 1, end)


def test_a_fragment_is_called_and_marked_but_the_same_stretch_in_another_protein_is_not(base):
    piece = like("Family 9", 0)[100:170]
    (call,) = outcome(base, piece).calls
    assert (call.class_id, call.regions, call.partial) == ("Family 9", ((1, 70),), True)
    remote = diverged(piece, "remote", 0.5)
    alone, shared = (
        outcome(base, each) for each in (remote, protein(1, 200) + remote + protein(2, 200))
    )
    assert not shared.calls
    assert shared.verdict.scores["Family 9"] < alone.verdict.scores["Family 9"]


def test_a_shorter_remote_protein_with_its_own_start_is_no_fragment(base):
    shorter = like("Family 9", "short", 0.45)[100:]
    calls = (outcome(base, start + shorter, min_confidence=0.02).calls for start in "MA")
    assert [each[0].partial for each in calls] == [False, True]


def test_given_hits_are_judged_by_region_too(base, tmp_path):
    def row(subject, start, length):
        return ["q", subject, 70, length, 30, 0, start, start + length - 1, 1, length, 1e-50, 190]

    hits = write(
        tmp_path / "hits.tsv", row("0_0", 1, 120), row("1_0", 121, 140), row("0_0", 261, 120)
    )
    (found,) = base.classify(hits=hits).outcomes()
    assert places(found) == {"Family 0": ((1, 120), (261, 380)), "Family 1": ((121, 260),)}


def test_a_location_belongs_to_the_whole_protein(db, tmp_path):
    rows = [
        [f"P{family[7:]}00{n}", like(family, n), f"SUBCELLULAR LOCATION: {place}."]
        for family, place in ((A, "Nucleus"), (B, "Cytoplasm"))
        for n in range(3)
    ]
    titles = ["Entry", "Sequence", "Subcellular location [CC]"]
    db.import_entries(write(tmp_path / "entries.tsv", titles, *rows))
    query = like(A, "q") + protein("tail", 60)
    found = outcome(db.train("places", source="location"), query, taxon="none")
    assert places(found) == {"Nucleus": ((1, len(query)),)}


def test_classes_of_unrelated_proteins_belong_to_the_whole_protein(db):
    """As pathways do. A match to half of a protein in two of them is then in no doubt."""
    own = {family[7:]: like(family, 0) for family in list(DOMAINS)[:12]}
    labels = {key: [f"Pathway {int(key) % 2}"] for key in own}
    own["EF"], labels["EF"] = like(E, 0) + like(F, 0), ["Pathway 0", "Pathway 1"]
    base = db.train("pathways", labels, sequences=own)
    query = like("Family 8", "q", 0.1) + protein("tail", 60)
    assert places(outcome(base, query)) == {"Pathway 0": ((1, len(query)),)}
    assert "Classes held back" not in outcome(base, like(E, "q", 0.1)).verdict.evidence
