"""Where a class ends: remote relatives, known negatives, unknown subclasses and outsiders."""

import pytest
from families import diverged
from support import cache, protein, scores_of, write

FOUNDER = protein("founder", 300)


def family(name, founder, size, changed=0.1):
    return {f"{name}{n}": diverged(founder, (name, n), changed) for n in range(size)}


def train(db, own, **options):
    """A protein's class is its name without the number; `none` is a negative."""
    names = {key: key.rstrip("0123456789").replace("/", " > ") for key in own}
    labels = {key: None if name == "none" else name for key, name in names.items()}
    return db.train("base", labels, sequences=own, **options)


def first(base, sequence):
    return next(iter(base.classify({"q": sequence})))


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_near_copy_of_one_of_few_instances_is_called_at_high(db, size):
    own = {k: s for n in "abcdefgh" for k, s in family(n * 2, protein(n, 300), size).items()}
    call = first(train(db, own), own["cc0"][:-1] + "W")
    assert (call.class_id, call.confidence > 0.9) == ("cc", True)


def test_a_remote_relative_of_a_tight_family_gets_no_class(db):
    base = train(db, family("A", FOUNDER, 60) | family("B", protein("b", 300), 60))
    assert first(base, diverged(FOUNDER, "member", 0.15)).class_id == "A"
    remote = first(base, diverged(FOUNDER, "remote", 0.72))
    assert (remote.class_id, remote.best_hit[0]) == ("", "A")


def test_a_near_copy_of_a_negative_gets_no_class(db):
    inactive = diverged(FOUNDER, "inactive", 0.3)
    query, members = diverged(inactive, "query", 0.02), family("A", FOUNDER, 30, changed=0.3)
    assert first(train(db, members), query).class_id == "A"
    assert first(train(db, {"none0": inactive}), query).class_id == ""


def test_between_two_subclasses_the_parent_is_called_and_a_new_class_suggested(db):
    own = {}
    for name in ("Top/One", "Top/Two", "Top/Three"):
        own |= family(name, diverged(FOUNDER, name, 0.35), 8)
    base = train(db, own)
    known = first(base, diverged(own["Top/Two0"], "query", 0.1))
    assert (known.class_id, known.reason) == ("Top > Two", "homologues")
    new = first(base, diverged(FOUNDER, "Top/Four", 0.35))
    assert (new.class_id, new.reason) == (
        "Top",
        "homologues; the exact class may be new to the base",
    )


def test_strains_and_organisms_in_headers_change_nothing(db, tmp_path):
    own = {
        k: s for n in range(60) for k, s in family(f"{'AB'[n % 2]}{n}0", protein(n, 150), 2).items()
    }
    labels, queries = {key: key[0] for key in own}, {k: diverged(s, k, 0.4) for k, s in own.items()}

    def scores(name, header):
        fasta = write(tmp_path / f"{name}.faa", *(f">{k} {header(k)}\n{s}" for k, s in own.items()))
        return scores_of(db.train(name, labels, sequences=fasta).classify(queries))

    organisms = {"A": "Bacillus cereus strain Berlin", "B": "Escherichia coli K-12"}
    plain = scores("plain", lambda key: "kinase")
    assert scores("named", lambda key: f"isolate {key[0]}X kinase [{organisms[key[0]]}]") == plain


def test_a_background_holds_back_remote_calls_and_not_close_ones(db):
    """Hundreds of families in two classes would seem to cover a genome, but they cover little."""
    own = {}
    for n in range(700):
        own |= family(f"{'AB'[n % 2]}{n}0", protein(n, 150), 2, changed=0.42)
    genome = {f"g{n}": protein(f"outsider {n}", 150) for n in range(900)}
    genome |= {f"r{n}": diverged(protein(n, 150), f"paralogue {n}", 0.55) for n in range(100)}
    remote = {f"q{n}": diverged(protein(n, 150), f"query {n}", 0.67) for n in range(100, 300)}
    close = {key: each[3:] for key, each in list(own.items())[:50]}

    alone, with_background = train(db, own), db.train("base", background=genome)
    before, after = (
        b.classify(remote, accuracy="high").info.called for b in (alone, with_background)
    )
    assert after < 0.6 * before
    assert with_background.classify(close, accuracy="high").info.called == 50
    assert db.train("base", background="none").info.digest == alone.info.digest


def test_unlabelled_relatives_do_not_crowd_out_an_instance(db):
    crowd = {f"Q{n:05}": {"sequence": diverged(FOUNDER, n, 0.1)} for n in range(80)}
    cache(db, P00001={"sequence": diverged(FOUNDER, "instance", 0.15)}, **crowd)
    base = db.train("base", {"P00001": "A"})
    for method in ("weighted", "best-hit"):
        assert [each.class_id for each in base.classify({"q": FOUNDER}, method=method)] == ["A"]
