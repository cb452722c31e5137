import csv
import gzip
import itertools
import math
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given, settings
from hypothesis import strategies as st

from funclass_db import limits, progress
from funclass_db.errors import InputError
from funclass_db.search import Searcher, SequenceTargets, index
from funclass_db.support import cache

# Each letter about as often as in real proteins.
LETTERS = "AAAACDDDEEEFFGGGGHIIIKKKLLLLLMNNPPPQQRRRSSSSTTTVVVWYY"
BLOSUM62 = substitution_matrices.load("BLOSUM62")
ORACLE = PairwiseAligner(
    mode="local", substitution_matrix=BLOSUM62, open_gap_score=-12, extend_gap_score=-1
)


def protein(rng, length):
    return "".join(rng.choices(LETTERS, k=length))


def mutated(rng, sequence, changed, gaps=0):
    letters = [rng.choice(LETTERS) if rng.random() < changed else old for old in sequence]
    for _ in range(gaps):
        place = rng.randrange(len(letters))
        letters[place : place + rng.randrange(8)] = protein(rng, rng.randrange(8))
    return "".join(letters)


def bits_of(score):
    return (0.267 * score - math.log(0.041)) / math.log(2)


def search(targets, queries, **options):
    return Searcher(SequenceTargets(targets), **options).search(queries)


@pytest.fixture(scope="module")
def families():
    """Forty ancestors, and a reference of ten descendants of each."""
    rng = random.Random(1)
    ancestors = [protein(rng, rng.randrange(120, 500)) for _ in range(40)]
    reference = {
        f"F{family}_{member}": mutated(rng, ancestor, 0.05 * (member + 1), gaps=member // 2)
        for family, ancestor in enumerate(ancestors)
        for member in range(10)
    }
    return ancestors, reference


@pytest.fixture(params=["small", "large"])
def either_index(request, monkeypatch, tmp_path):
    if request.param == "large":
        search({"compiled": "MKV"}, ["MKV"])  # before the session's cache is left
        monkeypatch.setenv("FUNCLASS_CACHE", str(tmp_path))
        monkeypatch.setattr(index, "LARGE_FROM", 1)


class Watched(SequenceTargets):
    listed = fetched = 0

    def members(self):
        self.listed += 1
        return super().members()

    def sequences(self, digests):
        self.fetched += len(digests)
        return super().sequences(digests)


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    """A function that moves to a new cache folder."""
    search({"compiled": "MKV"}, ["MKV"])

    def move(name):
        monkeypatch.setenv("FUNCLASS_CACHE", str(tmp_path / name))
        return tmp_path / name

    return move


def test_a_worked_alignment():
    left, right = "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ", "APILSRVGDGTQDNLSGAEKAVQVKVKALPDAQFEVVHSLAKW"
    query = "PPP" + left + right
    subject = "GDDGD" + left.replace("Y", "F") + "WCW" + right + "NN"
    ((hit,),) = search({"S": subject}, [query])
    assert (hit.query_start, hit.query_end, hit.query_length) == (4, 79, 79)
    assert (hit.subject_start, hit.subject_end, hit.subject_length) == (6, 84, 86)
    assert (hit.length, hit.mismatches, hit.gap_openings, hit.identity) == (79, 1, 1, 75 / 79)
    assert hit.bits == pytest.approx(bits_of(ORACLE.score(query, subject)), rel=0.03)


def test_families_are_found_and_agree_with_smith_waterman(families, either_index):
    ancestors, reference = families
    same_ends = pairs = 0
    for family, hits in enumerate(search(reference, ancestors)):
        assert {hit.subject for hit in hits if hit.evalue < 1e-4} == {
            f"F{family}_{member}" for member in range(10)
        }
        assert list(hits) == sorted(hits, key=lambda hit: (-hit.bits, hit.subject))
        for hit in hits[:10]:
            best = ORACLE.align(ancestors[family], reference[hit.subject])[0]
            assert 0.8 * bits_of(best.score) < hit.bits < bits_of(best.score) + 0.06
            assert hit.identity == pytest.approx(best.counts().identities / best.length, abs=0.03)
            ends = (best.coordinates[:, 0] + 1).tolist() + best.coordinates[:, -1].tolist()
            same_ends += ends == [
                hit.query_start, hit.subject_start, hit.query_end, hit.subject_end,
            ]  # fmt: skip
            pairs += 1
    assert same_ends > 0.95 * pairs  # the rest are ties


def test_an_alignment_crosses_a_long_insertion():
    rng = random.Random(2)
    first, second = protein(rng, 200), protein(rng, 200)
    ((hit,),) = search({"S": first + protein(rng, 150) + second}, [first + second])
    assert (hit.length, hit.query_start, hit.query_end) == (550, 1, 400)


@settings(max_examples=60)
@given(
    st.lists(st.text("ACDEFGHIKLMNPQRSTVWYUOBZJXq*é", max_size=60), min_size=1, max_size=5),
    st.randoms(use_true_random=False),
)
def test_hits_are_consistent_for_any_text(pieces, rng):
    targets = {f"T{n}": "".join(rng.choices(pieces, k=n)) for n in range(5)}
    queries = ["".join(rng.choices(pieces, k=n)) for n in range(5)]
    for query, hits in zip(queries, search(targets, queries), strict=True):
        for one, other in itertools.combinations(hits, 2):
            first, second = one.query_region, other.query_region
            shorter = min(first.length, second.length)
            assert one.subject != other.subject or 2 * first.overlap(second) <= shorter
        for hit in hits:
            assert 1 <= hit.query_start <= hit.query_end <= hit.query_length == len(query)
            assert 1 <= hit.subject_start <= hit.subject_end <= len(targets[hit.subject])
            spans = hit.query_end - hit.query_start + hit.subject_end - hit.subject_start + 2
            paired = round(hit.identity * hit.length) + hit.mismatches
            assert spans == hit.length + paired
            assert (hit.gap_openings > 0) == (hit.length > paired)


def test_results_ignore_threads_batches_and_order(families):
    ancestors, reference = families
    expected = search(reference, ancestors, threads=1)
    searcher = Searcher(SequenceTargets(dict(reversed(reference.items()))), threads=3)
    assert searcher.search([*ancestors[::-1], "", ancestors[0]]) == [
        *expected[::-1], (), expected[0],
    ]  # fmt: skip
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda one: searcher.search([one])[0], ancestors)) == expected


def test_a_small_change_indexes_only_itself_and_equals_a_rebuild(
    families, either_index, empty_cache
):
    ancestors, reference = families
    rng = random.Random(3)
    # More near-equal homologues than are aligned, so that ties decide which are kept.
    before = reference | {f"tie{n}": ancestors[0] + protein(rng, 3) for n in range(200)}
    after = {name: text for name, text in before.items() if name not in ("F1_0", "tie7")}
    after |= {f"new{n}": ancestors[0] + protein(rng, 4) for n in range(20)}
    after |= {"F2_0": ancestors[2], "copy": reference["F3_0"]}
    queries = [*ancestors, reference["F1_0"], reference["F2_0"]]
    empty_cache("grown")
    search(before, queries[:1])
    targets = Watched(after)
    grown = Searcher(targets)
    hits = grown.search(queries)
    assert targets.fetched == 21
    assert grown.residues == sum(map(len, after.values()))
    empty_cache("fresh")
    assert hits == search(after, queries)
    assert any(hit.subject.startswith("new") for hit in hits[0])


def test_growing_past_the_size_of_a_small_index_equals_a_rebuild(
    families, empty_cache, monkeypatch
):
    ancestors, reference = families
    monkeypatch.setattr(index, "LARGE_FROM", sum(map(len, reference.values())) + 1)
    empty_cache("grown")
    search(reference, ancestors[:1])
    targets = Watched(reference | {"new": ancestors[0]})
    Searcher(targets).search(ancestors[:1])
    assert targets.fetched > len(reference)


def test_a_kept_index_reads_nothing_from_the_targets(families):
    ancestors, reference = families
    expected = search(reference, ancestors[:3])
    targets = Watched(reference)
    assert Searcher(targets).search(ancestors[:3]) == expected
    assert (targets.listed, targets.fetched) == (0, 0)


@pytest.mark.parametrize("kind", ["segment", "catalogue"])
@pytest.mark.parametrize("lost", [False, True])
def test_a_damaged_or_evicted_index_is_rebuilt(families, empty_cache, kind, lost):
    ancestors, reference = families
    folder = empty_cache("damaged")
    expected = search(reference, ancestors[:3])
    (path,) = folder.glob(f"{kind}*.funclass")
    if lost:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:-500] + bytes(range(250)) * 2)
    assert search(reference, ancestors[:3]) == expected
    assert path.exists()
    assert cache.verify() == []


def test_search_works_without_a_cache(families, empty_cache):
    ancestors, reference = families
    expected = search(reference, ancestors[:3])
    empty_cache("file").write_text("in the way")
    assert search(reference, ancestors[:3]) == expected


def test_duplicates_come_first_and_strains_crowd_out_nothing():
    rng = random.Random(4)
    query = protein(rng, 200)
    targets = {f"same{n:03}": query for n in range(100)} | {"a_longer": query + "GG"}
    targets |= dict.fromkeys((f"strain{n:03}" for n in range(100)), mutated(rng, query, 0.05))
    targets |= {f"other{n}": mutated(rng, query, 0.3) for n in range(50)}
    (hits,) = search(targets, [query])
    names = [hit.subject for hit in hits]
    assert names[:101] == [*(f"same{n:03}" for n in range(100)), "a_longer"]
    assert names[101:134] == [f"strain{n:03}" for n in range(33)]
    assert len(names) == 100 + 64
    assert len({targets[name] for name in names[100:]}) == 32


@pytest.mark.parametrize("sequence", ["M", "Q" * 80, "MKUOBZJXLLAGHW"])
def test_any_sequence_finds_its_duplicate(sequence):
    (hits,) = search({"same": sequence, "other": "ACDEFGHIKL"}, [sequence])
    assert [(hit.subject, hit.identity, hit.length) for hit in hits] == [
        ("same", 1.0, len(sequence))
    ]


def test_low_complexity_alone_makes_no_hit_but_is_aligned_through():
    rng = random.Random(5)

    def rich():
        return protein(rng, 80) + "".join(rng.choices("QQQQNNNS", k=150)) + protein(rng, 80)

    query = rich()
    targets = {f"rich{n}": rich() for n in range(30)} | {"homologue": mutated(rng, query, 0.1)}
    (hits,) = search(targets, [query])
    assert [hit.subject for hit in hits if hit.evalue < 1e-3] == ["homologue"]
    assert hits[0].length > 300


def test_evalues_follow_the_search_space(families):
    ancestors, reference = families
    residues = sum(map(len, reference.values()))
    (plain,), (doubled,) = (
        search(reference, ancestors[:1], extra_residues=extra) for extra in (0, residues)
    )
    assert doubled[9].bits == plain[9].bits
    assert doubled[9].evalue / plain[9].evalue == pytest.approx(2)


def test_the_longest_sequence_aligns_end_to_end():
    rng = random.Random(6)
    query = protein(rng, limits.MAX_SEQUENCE_LENGTH)
    subject = query[:50_000] + mutated(rng, query[50_010:-50], 0.1) + query[-50:]
    (hits,) = search({"giant": subject}, [query])
    assert (hits[0].query_start, hits[0].query_end, hits[0].gap_openings) == (1, len(query), 1)
    assert hits[0].bits > 150_000


def test_bad_requests_are_refused():
    too_long = "A" * (limits.MAX_SEQUENCE_LENGTH + 1)
    with pytest.raises(InputError, match="query is longer"):
        search({"S": "MKV"}, [too_long])
    with pytest.raises(InputError, match="target is longer"):
        search({"S": too_long}, ["MKV"])
    with pytest.raises(InputError, match="threads"):
        search({}, [], threads=0)


def test_nothing_to_search():
    assert search({}, ["MKV"]) == [()]
    assert search({"S": ""}, ["MKV", ""]) == [(), ()]
    assert search({"S": "MKV"}, []) == []


def test_a_later_process_loads_no_more_than_it_needs():
    script = (
        "import sys; from funclass_db import search;"
        "assert search.Searcher(search.SequenceTargets({'S': 'MKV'})).search(['MKV'])[0];"
        "print('numba' in sys.modules)"
    )
    for _ in range(2):
        output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.strip() == "False"


def test_real_proteomes_give_homologues_and_no_chance_hits(shared):
    def proteome(name):
        with gzip.open(shared / "entries" / f"{name}.tsv.gz", "rt") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            return {row["Entry"]: row["Sequence"] for row in rows}

    ecoli, yeast = proteome("ecoli"), proteome("yeast")
    searcher = Searcher(SequenceTargets(ecoli | yeast))
    tasks = set()
    with progress.listening(lambda task, done, total: tasks.add(task)):
        (dnak,) = searcher.search([ecoli["P0A6Y8"]])
    assert "Indexing the reference" in tasks
    assert "P10591" in {hit.subject for hit in dnak if hit.evalue < 1e-100}  # yeast's Hsp70 Ssa1

    rng = random.Random(7)
    richest = sorted(yeast.values(), key=lambda s: -(s.count("Q") + s.count("N")) / (len(s) + 50))
    natives = richest[:100] + rng.sample(sorted(ecoli.values()), 200)
    shuffled = searcher.search(["".join(rng.sample(text, len(text))) for text in natives])
    assert sum(any(hit.evalue < 1e-3 for hit in hits) for hits in shuffled) <= 3
    assert all(hit.evalue <= 1 for hits in shuffled for hit in hits)


def test_a_large_family_leaves_room_for_the_hits_of_other_domains(either_index):
    rng = random.Random(5)
    domains = [protein(rng, length) for length in (400, 250, 120)]
    targets = {
        f"{number}_{member}": mutated(rng, domain, 0.1 + 0.1 * number)
        for number, domain in enumerate(domains)
        for member in range(200)
    }
    alone, fused = search(targets, [domains[0], "".join(domains)])
    assert len(alone) == 32
    assert Counter(hit.subject[0] for hit in fused) == {"0": 32, "1": 32, "2": 32}


def test_a_subject_is_aligned_to_each_range_of_the_query_that_it_matches(either_index):
    rng = random.Random(6)
    first, second = protein(rng, 200), protein(rng, 150)
    target = {"T": mutated(rng, first + second, 0.2)}
    swapped, repeated = search(target, [second + first, first + protein(rng, 50) + first])

    def starts(hits):
        return sorted((round(h.query_start, -1), round(h.subject_start, -1)) for h in hits)

    assert starts(swapped) == [(0, 200), (150, 0)]
    assert starts(repeated) == [(0, 0), (250, 0)]
