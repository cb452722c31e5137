"""The indexed 2003 method against one that compares every pair."""

import random
from collections import Counter
from fractions import Fraction

import pytest
from support import cache, hits_file, protein

CLASSES = ["A", "A > a", "A > b", "A > b > 1", "A > b > 2", "B > a", "B > b", "C"]


def generated(rng):
    def entry():
        return {
            "name": rng.choice(["", *(f"n{n} kinase" for n in range(25))]),
            "function": rng.choice(["", "", *(f"Does {n}." for n in range(12))]),
            "keywords": ";".join(rng.sample("abcdefgh", rng.randrange(8))),
            "sequence": protein(rng.randrange(50)),
        }

    entries = {f"E{n}": entry() for n in range(70)}
    labels = {key: rng.sample(CLASSES, rng.choice([0, 1, 1, 2])) for key in list(entries)[:45]}
    return entries, labels


def similarity(a, b):
    ours, theirs = (set(each["keywords"].split(";")) - {""} for each in (a, b))
    jaccard = Fraction(len(ours & theirs), len(ours | theirs) or 1)
    identical = sum(a[field] == b[field] != "" for field in ("name", "function"))
    return [jaccard / 2, (1 + jaccard) / 2, (3 + 2 * jaccard) / 5][identical]


def winner(counts):
    return min(counts, key=lambda each: (-counts[each], -len(each), each))


def class_of(entry, instances, accuracy):
    scored = [(similarity(entry, other), classes) for other, classes in instances]
    best = max(score for score, _ in scored)
    if best <= Fraction(5 if accuracy == "high" else 3, 10):
        return None, None
    near = [classes for score, classes in scored if score >= best * Fraction(9, 10)]
    for level in (3, 2, 1):
        counts = Counter(each for classes in near for each in {path[:level] for path in classes})
        found = winner(counts)
        if 2 * counts[found] >= len(near) or level == 1:
            return found, counts[found] / len(near)
    raise AssertionError


def most_specific(labels):
    paths = {tuple(label.split(" > ")) for label in labels}
    return {p for p in paths if not any(q != p and q[: len(p)] == p for q in paths)}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("accuracy", ["high", "medium", "low"])
def test_both_agree(db, tmp_path, seed, accuracy):
    rng, ignore_same = random.Random(seed), seed % 2 == 1
    entries, labels = generated(rng)
    cache(db, **entries)
    base = db.train("base", labels)
    exponents = {
        key: {hit: rng.randrange(1, 25) for hit in rng.sample(list(entries), 5)} for key in entries
    }
    rows = [(key, hit, f"2e-{n}") for key, hits in exponents.items() for hit, n in hits.items()]
    settings = {"method": "funclass", "accuracy": accuracy, "ignore_same": ignore_same}
    by_entry = base.classify(accessions=list(entries), **settings)
    sequences = {key: entry["sequence"] for key, entry in entries.items()}
    by_hits = base.classify(sequences, hits=hits_file(tmp_path / "hits", *rows), **settings)

    called = 0
    for key, direct, voted in zip(entries, by_entry, by_hits, strict=True):
        kept = {k for k in entries if not ignore_same or sequences[k] != sequences[key]}
        instances = [(entries[k], most_specific(labels[k])) for k in kept if labels.get(k)]
        found, share = class_of(entries[key], instances, accuracy)
        assert (direct.class_id, direct.confidence) == (
            " > ".join(found or ""),
            share and round(share, 3),
        )

        hits = {hit: n for hit, n in exponents[key].items() if hit in kept}
        if accuracy != "low":
            hits = {h: n for h, n in hits.items() if n > 14} or {
                h: n for h, n in hits.items() if n > 3
            }
        votes = Counter()
        for hit, exponent in hits.items():
            if found := class_of(entries[hit], instances, accuracy)[0]:
                votes[found] += 1 if accuracy == "low" else exponent
        expected = ("", None)
        if votes:
            expected = " > ".join(winner(votes)), round(votes[winner(votes)] / votes.total(), 3)
        assert (voted.class_id, voted.confidence) == expected
        called += bool(votes)
    assert called > 30
