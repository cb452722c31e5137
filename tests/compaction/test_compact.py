import pytest
from families import accession, cache_families, class_of, relative, train_families
from support import ONTOLOGY, calls_of, labels_of, write

import funclass_db
from funclass_db.compaction import compact
from funclass_db.errors import FunclassError
from funclass_db.store import versions
from funclass_db.store.content import Content

VOTE = {"method": "vote"}


def active(base):
    return {each.accession for each in base.instances() if each.active}


def records(db, name):
    members = Content(db._store, versions.find(db._store, name)).members()
    return {key: (each.successes, each.attempts) for key, each in members.items()}


def test_a_redundant_base_shrinks_and_can_be_reverted(db):
    first = train_families(db, 8, 20)
    done = db.compact("b", **VOTE, message="smaller")
    second = db.base("b")
    assert (done.source, done.version, done.before, done.after) == ("b@1", "b@2", 160, 8)
    assert [(each.query, each.measure, each.before, each.after) for each in done.accuracy] == [
        ("sequence", "hF", 1, 1)
    ]
    assert (second.info.active, second.info.message) == (8, "smaller")
    assert labels_of(second) == labels_of(first)
    queries = {str(family): relative(family, 99) for family in range(8)}
    assert [each.class_id for each in second.classify(queries, **VOTE)] == [
        *map(class_of, range(8))
    ]
    assert calls_of(db.revert("b@1").classify(queries, **VOTE)) == calls_of(
        first.classify(queries, **VOTE)
    )


def test_a_dry_run_tells_the_same_and_stores_nothing(db):
    train_families(db, 8, 12)
    with funclass_db.open(db.path, read_only=True) as reader:
        dry = reader.compact("b@1", dry_run=True, **VOTE)
        with pytest.raises(FunclassError, match="read-only"):
            reader.compact("b", **VOTE)
    assert (dry.version, db.base("b").version) == (None, 1)
    real = db.compact("b", **VOTE)
    assert (real.after, real.accuracy) == (dry.after, dry.accuracy)


def test_it_goes_on_from_the_stored_records(db):
    members = cache_families(db, 9, 20)
    labels = {key: class_of(family) for key, family in members.items()}
    db.train(
        "b", {key: label for key, label in labels.items() if members[key] < 8 and key[-2] == "0"}
    )
    db.compact("b", **VOTE)
    again = db.compact("b", **VOTE)
    assert (again.version, again.examined, db.base("b").version) == (None, 0, 2)

    kept, before = active(db.base("b")), records(db, "b")
    db.train("b", labels)
    assert db.compact("b", **VOTE).examined == 100
    assert len(active(db.base("b")) - kept) == 1  # the new family's
    assert {(before[key], records(db, "b")[key]) for key in kept} == {((9, 9), (19, 19))}


def test_the_seed_alone_decides_the_order(db):
    labels = labels_of(train_families(db, 6, 12))
    for name in ("same", "other"):
        for part in (sorted(labels)[1::2], sorted(labels)[::2]):
            db.train(name, {key: labels[key] for key in part})
    db.compact("b", **VOTE, threads=1)
    db.compact("same", **VOTE, threads=2)
    db.compact("other", **VOTE, seed=1)
    assert active(db.base("b")) == active(db.base("same")) != active(db.base("other"))


def test_noise_is_dropped_but_by_default_no_class_is_lost(db):
    members = cache_families(db, 3, 24)
    rare = {accession(family, 0): f"Rare {family}" for family in range(3)}
    for name in ("b", "textbook"):
        db.train(name, {key: class_of(family) for key, family in members.items()} | rare)
    db.compact("b", **VOTE, max_loss=1)
    assert active(db.base("b")) >= rare.keys()

    # An instance that is worse than its class's frequency: common elsewhere, and wrong here.
    members = cache_families(db, 12, 24)
    wrong = {accession(family, 0): "Common" for family in range(8, 12)}
    labels = {key: "Common" if family < 8 else class_of(family) for key, family in members.items()}
    db.train("noisy", labels | wrong)
    db.compact("noisy", textbook=True, **VOTE)
    judged = {key for key in wrong if records(db, "noisy")[key][1]}
    assert judged and not judged & active(db.base("noisy"))


def test_the_loss_is_held_where_textbook_ib3_would_pass_it(db, tmp_path):
    """Each family has two kinds, alike enough for IB3 to let one stand for the other."""
    kinds = [["GO:0000004", "GO:0000010"], ["GO:0000003", "GO:0005515"]]
    members = [(family, kind, n) for family in range(20) for kind in (0, 1) for n in range(6)]
    sequences = {
        f"p{f}-{k}-{n}": relative(f, n, 0.05)[:60] + relative(f"{f} {k}", n, 0.05)
        for f, k, n in members
    }
    labels = {f"p{f}-{k}-{n}": kinds[k] for f, k, n in members}
    db.train(
        "go",
        labels,
        sequences=sequences,
        scheme=write(tmp_path / "go.obo", ONTOLOGY),
        keep_indirect=True,
    )
    textbook = db.compact("go", method="best-hit", textbook=True, dry_run=True)
    careful = db.compact("go", method="best-hit")
    assert [each.measure for each in careful.accuracy] == [
        "Fmax biological_process",
        "Fmax molecular_function",
    ]
    assert (
        max(each.loss for each in careful.accuracy)
        <= 0.01
        < max(each.loss for each in textbook.accuracy)
    )
    assert textbook.after < careful.after < careful.before


def test_another_writers_change_survives(db, monkeypatch):
    train_families(db, 8, 12)
    commit = compact.commit

    def interrupted(*arguments):
        db.train("b", {accession(0, 0): "Corrected"})
        db.untrain("b", [accession(1, 0)])
        return commit(*arguments)

    monkeypatch.setattr(compact, "commit", interrupted)
    assert db.compact("b", **VOTE).version == "b@4"
    assert labels_of(db.base("b"))[accession(0, 0)] == ("Corrected",)
    assert accession(0, 0) in active(db.base("b"))
    assert accession(1, 0) not in labels_of(db.base("b"))


def test_the_command(db, cli):
    train_families(db, 8, 12)
    assert "no version was made" in cli("compact", "b", "--method", "vote", "--dry-run").err
    done = cli("compact", "b", "--method", "vote")
    assert [(row["measure"], row["before"], row["after"]) for row in done.rows] == [
        ("active instances", "96", "8"),
        ("hF", "1.0", "1.0"),
    ]
    assert "funclass revert b@1" in done.err
    assert "Nothing changed" in cli("compact", "b").err


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("b", {}, "too few"),
        ("b@1", {}, "never rewritten"),
        ("c", {}, "no base"),
        ("b", {"max_loss": float("nan")}, "between 0 and 1"),
        ("b", {"method": "x"}, "no method"),
    ],
)
def test_bad_requests(db, name, options, message):
    train_families(db, 2, 4)
    with pytest.raises(FunclassError, match=message):
        db.compact(name, **options)


def test_textbook_needs_no_measurement(db):
    train_families(db, 2, 4)
    done = db.compact("b", textbook=True)
    assert (done.after, done.accuracy) == (2, [])


def test_a_crowd_of_identical_sequences_is_thinned(db):
    sequences = {f"copy{n}": relative(n % 2, 0) for n in range(2400)}
    db.train("b", {name: class_of(n % 2) for n, name in enumerate(sequences)}, sequences=sequences)
    assert db.compact("b", textbook=True, method="frequency").after < 2400 / 5
