"""The default method beside `best-hit`, on bases of any size that most queries are outside of."""

import random
from collections import defaultdict

import pytest
from families import diverged
from support import protein, proteome, scores_of


def f1(run, truth):
    calls = [c in truth[q] for q, s in scores_of(run).items() for c in s if s[c] >= 0.5]
    return 2 * sum(calls) / (len(calls) + sum(map(len, truth.values())))


def assert_keeps_up(db, labels, own, queries, truth):
    base = db.train("base", labels, sequences=own)
    default, best_hit = (
        f1(base.classify(queries, method=m), truth) for m in ("weighted", "best-hit")
    )
    assert best_hit > 0.3
    assert default >= best_hit - 0.02


def member(family, number):
    """Families come in threes of paralogues, and their members keep 45% to 95% of the founder."""
    founder = diverged(protein(f"fold {family // 3}", 200), f"family {family}", 0.45)
    return diverged(
        founder, (family, number), random.Random(f"{family} {number}").uniform(0.05, 0.55)
    )


@pytest.mark.parametrize(
    ("a_class", "classes"),
    [(1, 2), (50, 2), (2, 20), (10, 20), (50, 40), (3, 200), (2, 2000)],
)
def test_simulated_families(db, a_class, classes):
    draw = random.Random(f"{a_class} {classes}")
    known = draw.sample(range(3 * classes), classes)
    labels = {f"i{family}_{n}": f"Class {family}" for family in known for n in range(a_class)}
    own = {f"i{family}_{n}": member(family, n) for family in known for n in range(a_class)}
    asked = {f"q{n}": draw.randrange(3 * classes) for n in range(400)}
    queries = {name: member(family, name) for name, family in asked.items()}
    truth = {
        name: {f"Class {family}"} if family in known else set() for name, family in asked.items()
    }
    assert_keeps_up(db, labels, own, queries, truth)


@pytest.mark.parametrize(("levels", "a_class", "classes"), [(4, 1, 1000), (4, 3, 150), (3, 50, 10)])
def test_real_enzymes_against_another_genome(db, shared, levels, a_class, classes):
    def classes_of(row):
        numbers = (each.strip().split(".")[:levels] for each in row["EC number"].split(";"))
        return {"EC_" + "_".join(each) for each in numbers if each[0]}

    def is_settled(row):
        return "-" not in "".join(classes_of(row)) and bool(
            row["EC number"] or "ase" not in row["Protein names"]
        )

    members = defaultdict(list)
    for row in proteome(shared, "ecoli") + proteome(shared, "yeast"):
        if is_settled(row) and len(found := classes_of(row)) == 1:
            members[found.pop()].append(row["Sequence"])
    draw = random.Random(0)
    chosen = draw.sample(sorted(c for c in members if len(members[c]) >= a_class), classes)
    own = {f"{c}:{n}": s for c in chosen for n, s in enumerate(draw.sample(members[c], a_class))}
    genome = [row for row in proteome(shared, "bsubtilis") if is_settled(row)]
    queries = {row["Entry"]: row["Sequence"] for row in genome}
    truth = {row["Entry"]: classes_of(row).intersection(chosen) for row in genome}
    assert_keeps_up(db, {key: key.partition(":")[0] for key in own}, own, queries, truth)


def test_one_curated_genome_whose_classes_mostly_have_one_protein(db, shared):
    def labelled(organism):
        rows = (row for row in proteome(shared, organism) if "-" not in row["EC number"])
        return [(row, set(filter(None, row["EC number"].split("; ")))) for row in rows]

    known = labelled("ecoli")[::2]
    present = set().union(*(numbers for _, numbers in known))
    asked = [(row, numbers & present) for row, numbers in labelled("bsubtilis")[::3]]
    labels = {
        row["Entry"]: [f"EC_{n}".replace(".", "_") for n in numbers] or None
        for row, numbers in known
    }
    truth = {row["Entry"]: {f"EC_{n}".replace(".", "_") for n in numbers} for row, numbers in asked}
    own, queries = ({row["Entry"]: row["Sequence"] for row, _ in each} for each in (known, asked))
    assert_keeps_up(db, labels, own, queries, truth)
