import json
from dataclasses import replace

import pytest
from families import accession, cache_families, class_of, relative, train_families
from support import MYCOPLASMA, cache, mutated, protein

import funclass_db
from funclass_db.errors import FunclassError
from funclass_db.evaluation import results
from funclass_db.methods.transfer import Vote


def summary(evaluation, column="hF"):
    return [row[column] for row in evaluation.tables[results.SUMMARY]]


def setup(evaluation):
    return {row["setting"]: row["value"] for row in evaluation.tables[results.SETUP]}


@pytest.fixture
def asked(monkeypatch):
    """Each query that `vote` is given, with the view that it has for it."""
    seen, predict = [], Vote.predict

    def spy(self, queries):
        seen.extend((query, self._view) for query in queries)
        return predict(self, queries)

    monkeypatch.setattr(Vote, "predict", spy)
    return seen


@pytest.mark.parametrize("split", ["k-fold", "leave-one-out"])
def test_a_protein_is_judged_by_its_relatives_and_never_by_itself(db, split):
    train_families(db, 6, 6)
    cache(db, **{f"Q0000{n}": {"name": f"Loner {n} kinase"} for n in range(4)})
    db.train("b", {f"Q0000{n}": f"Alone > {n}" for n in range(4)})
    found = db.evaluate("b", methods=["vote", "best-hit"], split=split)
    assert summary(found, "precision") == [1, 1]
    assert summary(found, "recall") == [0.9, 0.9]
    by_identity = found.tables[results.BY_IDENTITY][0]
    assert (by_identity["identity"], by_identity["proteins"], by_identity["hF"]) == ("no hit", 4, 0)
    assert summary(db.evaluate("b", methods="funclass", split=split, query="entry")) == [0]


def test_homologues_stay_together_up_to_the_identity(db):
    train_families(db, 6, 5)
    assert summary(db.evaluate("b", methods="vote", split="homologues"), "coverage") == [0]
    assert summary(db.evaluate("b", methods="vote", max_identity=0.95)) == [1]


def test_remote_homologues_are_found_behind_a_crowd_of_close_ones(db):
    stems = {"a": protein(1), "b": relative(1, "remote", 0.45)}
    cache(
        db,
        **{
            f"P{n}{kind}": {"sequence": mutated(stem, 40 + n) + "ACDEFGH"[n % 7] * (n // 7)}
            for kind, stem in stems.items()
            for n in range(70)
        },
    )
    db.train("b", {f"P{n}{kind}": "One" for kind in stems for n in range(70)})
    found = db.evaluate("b", methods="vote", max_identity=0.8)
    assert setup(found)["split"].startswith("2 folds")
    assert [(row["identity"], row["recall"]) for row in found.tables[results.BY_IDENTITY]] == [
        ("50-70%", 1)
    ]


def test_an_organism_leaves_with_its_unlabelled_entries(db, asked):
    def organism(family, member):
        return {
            "organism": f"Aus bus (strain {member})" if member < 3 or family == 0 else "Cus dus"
        }

    members = cache_families(db, 4, 5, organism)
    db.train("b", {key: class_of(family) for key, family in members.items() if key[-1] != "0"})
    found = db.evaluate("b", methods="vote", organism="aus BUS")
    assert (summary(found, "proteins"), summary(found, "recall")) == ([10], [0.6])
    assert {hit.subject[-1] for query, _ in asked for hit in query.hits} == {"3", "4"}
    each = db.evaluate("b", methods="vote", split="organism")
    assert (setup(each)["split"], summary(each, "recall")) == (
        "leaving out Aus bus, Cus dus",
        [0.75],
    )


def test_a_test_file_brings_its_own_sequences_and_classes(db, asked):
    train_families(db, 3, 3)
    sequences = {"right": relative(0, 9), "new class": relative(1, 9), "negative": relative(2, 9)}
    labels = {
        "right": class_of(0),
        "new class": "Unheard > of",
        "negative": "",
        accession(2, 0): class_of(2),
    }
    found = db.evaluate("b", methods="vote", test=labels, sequences=sequences)
    assert summary(found, "recall") == [0.6667]
    assert {(row["true"], row["called"]) for row in found.tables[results.CONFUSIONS]} == {
        ("Unheard > of", class_of(1)),
        ("(no class)", class_of(2)),
    }
    assert all(accession(2, 0) not in view.instances() for _, view in asked)
    assert db.base("b").version == 1


def test_the_papers_measures(db):
    cache(db, **{f"P0000{n}": {} for n in range(4)})
    db.train("b", {"P00000": "A > x", "P00001": "A", "P00002": "B", "P00003": "A > x > deep"})
    near = {
        "exact": ("P00000", "A > x"),
        "under": ("P00001", "A > y"),
        "wrong": ("P00002", "A > x"),
        "over": ("P00003", "A > x"),
        "missed": ("nothing", "B"),
        "false": ("P00002", ""),
        **{f"quiet{n}": (f"nothing{n}", "") for n in range(3)},
    }
    sequences = {name: mutated(protein(source)) for name, (source, _) in near.items()}
    found = db.evaluate(
        "b", methods="vote", test={k: v[1] for k, v in near.items()}, sequences=sequences
    )
    assert found.tables[results.LEVELS][1] == {
        "candidate": "b@1 vote",
        "level": "medium",
        "sensitivity": 0.8,
        "specificity": 0.75,
        "correctness": 0.25,
        "underprediction": 0.25,
        "calls": 5,
        "calls_right": 0.4,
    }
    assert (summary(found, "precision"), summary(found, "recall")) == ([0.7143], [0.5556])
    (top,) = found.tables[results.CALIBRATION]
    assert (top["confidence"], top["right"], top["count"]) == (1, 0.625, 8)
    assert summary(found, "calibration_error") == [0.375]
    a = found.tables[results.BY_CLASS][0]
    assert (a["class"], a["proteins"], a["called"], a["precision"], a["recall"]) == (
        "A",
        4,
        3,
        1,
        0.75,
    )


def test_the_2003_method_runs_at_each_of_its_levels(db):
    train_families(db, 3, 4, lambda family, member: {"keywords": f"K{family}"})
    levels = db.evaluate("b", methods="funclass", query="entry").tables[results.LEVELS]
    assert [row["sensitivity"] for row in levels] == [0, 1, 1]  # keywords alone never pass `high`


def test_versions_are_compared_on_the_same_proteins(db):
    train_families(db, 8, 5)
    db.train("b", {accession(family, 0): f"Wrong {family}" for family in range(8)})
    db.untrain("b", [accession(0, 1)])
    found = db.evaluate("b@1", "b@3", methods="vote")
    assert summary(found, "proteins") == [39, 39]
    (gain,) = found.tables[results.COMPARISON]
    assert (gain["candidate"], gain["against"]) == ("b@3 vote", "b@1 vote")
    assert gain["low"] < gain["difference"] < gain["high"] < 0
    assert gain["difference"] == pytest.approx(summary(found)[1] - 1, abs=1e-4)


def test_a_planted_mistake_heads_both_lists(db):
    train_families(db, 4, 5, lambda family, member: {"name": f"Family{family} kinase"})
    db.train("b", {accession(2, 3): "Typo"})
    tables = db.evaluate("b", methods="vote").tables
    (suspect,) = tables[results.INCONSISTENT_HOMOLOGUES]
    assert (suspect["protein"], suspect["homologues_class"], suspect["agreeing"]) == (
        accession(2, 3),
        class_of(2),
        4,
    )
    assert tables[results.INCONSISTENT_INSTANCES][0]["protein"] == accession(2, 3)
    counts = [(row["checked"], row["inconsistent"]) for row in tables[results.INCONSISTENCY]]
    assert counts == [(20, 1), (20, 0), (20, 5)]  # a name alone gives 0.5, which is not above it


def test_a_sample_is_bounded_seeded_and_declared(db, asked):
    train_families(db, 10, 10)
    found = db.evaluate("b", methods="vote", sample=5, folds=4)
    assert setup(found)["tested"] == "a seeded sample of 5 of 100 proteins"
    assert len({id(view) for _, view in asked}) == 1  # one fit serves the whole sample
    for seed in (0, 1):
        db.evaluate("b", methods="vote", sample=5, folds=4, seed=seed)
    names = [query.name for query, _ in asked]
    assert names[:5] == names[5:10] != names[10:]


def test_shuffled_labels_fall_to_class_frequencies(db):
    train_families(db, 12, 12)
    assert summary(db.evaluate("b", methods="vote")) == [1]
    vote, frequency = summary(db.evaluate("b", methods="vote", shuffle=True))
    assert vote < frequency + 0.03 < 0.5


def test_held_out_entries_show_no_ec_number(db, asked):
    db.import_entries(MYCOPLASMA)
    db.train("ec", source="ec")
    db.evaluate("ec", methods="vote", query="entry", sample=100)
    originals = db.entries(*(query.name for query, _ in asked))
    assert sum("(EC " in each.name for each in originals.values()) > 20
    for query, view in asked:
        assert not query.entry.ec and "(EC " not in query.entry.name
        assert replace(query.entry, ec=originals[query.name].ec, name="") == replace(
            originals[query.name], name=""
        )
        assert query.name in view.hidden and not view.instances([query.name])


def test_blanking_the_ec_numbers_beforehand_changes_nothing(tmp_path):
    held = {accession(f, m): f"{f % 6 + 1}.1.1.{f}" for f in range(12) for m in (0, 1)}

    def measure(name, blank):
        def fields(family, member):
            number = f"{family % 6 + 1}.1.1.{family}"
            if blank and accession(family, member) in held:
                return {"name": "Enzyme", "function": "Acts."}
            return {"name": f"Enzyme (EC {number})", "function": "Acts.", "ec": number}

        with funclass_db.open(tmp_path / name) as db:
            cache_families(db, 12, 5, fields)
            db.train("ec", source="ec")
            return db.evaluate("ec", test=held, query="entry").tables

    assert measure("whole.db", blank=False) == measure("blank.db", blank=True)


def test_results_are_stored_unless_the_file_is_read_only(db, cli):
    train_families(db, 3, 4)
    found = db.evaluate("b", methods="vote")
    assert db.evaluation(found.number) == found
    assert [row["summary"] for row in cli("evaluations").rows] == [found.title]
    with funclass_db.open(db.path, read_only=True) as reader:
        assert reader.evaluate("b", methods="vote") == replace(found, number=None)
    assert len(db.evaluations()) == 1


def test_the_command_prints_tables_and_writes_the_report(db, cli, tmp_path):
    train_families(db, 3, 4)
    done = cli(
        "evaluate", "b", "--method", "vote,best-hit", "--table", "summary", "--report", "r.html"
    )
    assert [(row["candidate"], row["hF"]) for row in done.rows] == [
        ("b@1 vote", "1.0"),
        ("b@1 best-hit", "1.0"),
    ]
    assert "best-hit" in (tmp_path / "r.html").read_text()
    assert "# levels\ncandidate\tlevel\tsensitivity" in cli("evaluations", 1).out
    assert json.loads(cli("evaluations", 1, "--format", "json").out)["summary"][0]["hF"] == 1
    assert "Accuracy levels" in cli("evaluations", 1, "--format", "table").out
    for words in (
        ["-o", "all.xlsx"],
        ["--table", "sumary"],
        ["--format", "xml"],
        ["--report", db.path],
    ):
        cli("evaluate", "b", "--method", "vote", *words, code=1)
    assert len(db.evaluations()) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": "vot"}, "did you mean 'vote'"),
        ({"folds": 1}, "--folds must be at least 2"),
        ({"sample": 0}, "--sample must be"),
        ({"max_identity": 30}, "between 0 and 1"),
        ({"split": "organism"}, "two or more"),
        ({"organism": "Homo"}, "no instance of the taxon"),
        ({"split": "k-fold", "organism": "x"}, "choose one"),
        ({"split": "random"}, "no split"),
        ({"query": "name"}, "no kind of query"),
        ({"query": "domains"}, "has an InterPro id"),
        ({"sequences": {"a": "MKV"}}, "proteins of --test"),
        ({"test": {"Q99999": "A"}}, "not cached"),
        ({"test": {accession(0, 0): ""}}, "has a class"),
        ({"accuracy": "top"}, "no accuracy level"),
    ],
)
def test_bad_requests(db, options, message):
    train_families(db, 2, 2)
    with pytest.raises(FunclassError, match=message):
        db.evaluate("b", **{"methods": "vote", **options})
    assert db.evaluations() == []


def test_whole_classes_are_held_out_and_their_parents_stay_true(db):
    """Each family has a sister family of another class, which a vote takes for its own."""
    sisters = {accession(f, m): relative(f // 2, (f, m)) for f in range(12) for m in range(4)}
    labels = {key: f"Top {int(key[1:3]) // 2} > Family {key[1:3]}" for key in sisters}
    db.train("b", labels, sequences=sisters)

    def medium(split):
        found = db.evaluate("b", methods="best-hit", split=split, folds=12)
        return found.tables[results.SUMMARY][0], found.tables[results.LEVELS][1]

    summary, level = medium("classes")
    assert (summary["recall"], level["calls"], level["calls_right"]) == (1, 48, 0)
    assert 0.1 < medium("outsiders")[1]["calls_right"] < medium("k-fold")[1]["calls_right"]


def test_a_flat_base_s_held_out_classes_are_negatives(db):
    members = cache_families(db, 6, 4)
    db.train("b", {key: f"Family {family}" for key, family in members.items()})
    found = db.evaluate("b", methods=["weighted", "frequency"], split="classes", folds=6)
    low = [row["specificity"] for row in found.tables[results.LEVELS] if row["level"] == "low"]
    assert low == [1, 0]
