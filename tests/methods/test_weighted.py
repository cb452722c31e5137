"""The default method on made-up families, where the right answer is known."""

import random

import pytest
from support import ONTOLOGY, cache, hits_file, protein, write

import funclass_db
from funclass_db.methods.weighted import base_arrays, collector, sampling, spread

CLASSES = ["Energy > Glycolysis", "Energy > Respiration", "Transport > Ions", "Repair"]
TOPICS = ["sugar splitting", "electron chain", "cation uptake", "strand mending"]


def relative(sequence, seed, changed=0.25):
    draw = random.Random(seed)
    return "".join(
        draw.choice("ACDEFGHIKLMNPQRSTVWY") if draw.random() < changed else each
        for each in sequence
    )


def member(family, number):
    return relative(protein(family, 160), f"{family} {number}")


def annotation(family):
    return {
        "name": f"Factor f{family}x",
        "function": f"Takes part in {TOPICS[family % 4]}.",
        "interpro": f"IPR{family:06};",
    }


def families(count, size):
    return {
        f"P{family:02}{number:03}": {"sequence": member(family, number), **annotation(family)}
        for family in range(count)
        for number in range(size)
    }


def labels_for(entries):
    return {key: CLASSES[int(key[1:3]) % 4] for key in entries}


def trained(db, count=24, size=5):
    entries = families(count, size)
    cache(db, **entries)
    return db.train("base", labels_for(entries))


def scored_of(run):
    return {each.submission.name: each.verdict for each in run.outcomes()}


def called(run):
    return {each.submission.name: {call.class_id for call in each.calls} for each in run.outcomes()}


def scan(path, **domains):
    return write(
        path,
        *(
            [name, "0" * 32, 160, "Pfam", "-", "-", 1, 160, "-", "T", "01-01-2020", domain, "-"]
            for name, domain in domains.items()
        ),
    )


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    with funclass_db.open(tmp_path_factory.mktemp("weighted") / "funclass.db") as db:
        yield trained(db)


NEW = {f"new{family}": member(family, "new") for family in range(8)}
RIGHT = {f"new{family}": {CLASSES[family % 4]} for family in range(8)}


def test_new_members_of_families_are_called_with_high_confidence(base):
    run = base.classify(NEW, accuracy="high")
    assert called(run) == RIGHT
    for scored in scored_of(run).values():
        for class_id, score in scored.scores.items():
            assert all(scored.scores[parent] >= score for parent in base.scheme[class_id].parents)


def test_with_no_evidence_there_are_no_scores(base):
    scored = scored_of(base.classify({"stranger": "MKWWCCHHWWCCHHMM"}))["stranger"]
    assert (scored.scores, scored.reason) == ({}, "no hit")


def test_class_frequencies_and_chance_hits_make_no_call(db, tmp_path):
    entries = families(20, 4)
    cache(db, Q00001={"name": "Oddity", "keywords": "Unheard-of"}, **entries)
    base = db.train("base", dict.fromkeys(entries, "The only class"))
    strangers = {f"s{n}": protein(f"stranger {n}", 160) for n in range(30)}
    assert not any(called(base.classify(strangers)).values())
    weak = hits_file(tmp_path / "hits.tsv", ("q", "P00000", 0.5))
    assert called(base.classify(hits=weak)) == {"q": set()}
    assert called(base.classify(accessions=["Q00001"], accuracy="low")) == {"Q00001": set()}


def test_scores_depend_on_neither_batch_nor_order_nor_cache(base, db, tmp_path, monkeypatch):
    together = scored_of(base.classify(NEW, threads=2))
    assert scored_of(base.classify({"new3": NEW["new3"]}))["new3"] == together["new3"]
    monkeypatch.setenv("FUNCLASS_CACHE", str(tmp_path / "other cache"))
    entries = dict(reversed(families(24, 5).items()))
    cache(db, **entries)
    labels = list(labels_for(entries).items())
    db.train("base", dict(labels[:50]))
    again = db.train("base", dict(labels[50:]))
    assert scored_of(again.classify(dict(reversed(NEW.items())), threads=1)) == together


def test_the_evidence_names_instances_weights_and_shared_features(base):
    rows = scored_of(base.classify(NEW))["new2"].evidence["Instances behind each class"]
    assert {row["class"] for row in rows} == {"Transport > Ions"}
    assert all(row["instance"].startswith("P02") for row in rows)
    assert [row["weight"] for row in rows] == sorted((row["weight"] for row in rows), reverse=True)
    assert "% identity" in rows[0]["shared"]
    assert "domain IPR000002" in rows[0]["shared"]


def test_domains_alone_and_hits_alone_are_enough(base, tmp_path):
    domains = scan(tmp_path / "scan.tsv", known="IPR000001", unknown="IPR999999")
    run = base.classify(interpro=domains)
    assert called(run) == {"known": {"Energy > Respiration"}, "unknown": set()}
    assert scored_of(run)["unknown"].reason == "no similar instance"
    hits = hits_file(tmp_path / "hits.tsv", *(("q", f"P03{n:03}", 1e-40) for n in range(4)))
    assert called(base.classify(hits=hits)) == {"q": {"Repair"}}


def test_an_entry_and_a_hit_without_a_label_speak_through_their_annotation(db):
    trained(db)
    cache(db, Q00001={**annotation(2), "sequence": protein("unrelated", 160)})
    base = db.base("base")
    assert called(base.classify(accessions=["Q00001"])) == {"Q00001": {"Transport > Ions"}}
    query = {"q": relative(protein("unrelated", 160), 1)}
    assert called(base.classify(query)) == {"q": {"Transport > Ions"}}


def test_instances_may_be_bare_sequences(db):
    entries = families(16, 5)
    own = {key: each["sequence"] for key, each in entries.items()}
    assert called(db.train("own", labels_for(entries), sequences=own).classify(NEW)) == RIGHT


def test_a_base_of_twenty_calls_close_relatives_at_high(db):
    assert called(trained(db, count=10, size=2).classify(NEW, accuracy="high")) == RIGHT


def test_a_protein_gets_several_classes_and_none_where_its_family_is_negative(db):
    entries = families(24, 5)
    cache(db, **entries)
    labels = labels_for(entries)
    labels |= {key: ["Repair", "Transport > Ions"] for key in entries if key.startswith("P00")}
    labels |= {key: None for key in entries if key.startswith("P01")}
    found = called(db.train("base", labels).classify(NEW))
    assert (found["new0"], found["new1"]) == ({"Repair", "Transport > Ions"}, set())


def test_a_call_stops_where_the_family_disagrees(db):
    entries = families(16, 8)
    cache(db, **entries)
    labels = {key: f"Top {key[1:3]} > Sub {int(key[3:]) % 4}" for key in entries}
    assert called(db.train("base", labels).classify(NEW))["new5"] == {"Top 05"}


def test_identical_instances_give_their_classes(db):
    same, disputed, negative = protein(1), protein(2), protein(3)
    sequences = {"a": same, "b": disputed, "c": disputed, "d": negative}
    labels = {"a": "X > One", "b": "X > One", "c": "X > Two", "d": None}
    base = db.train("base", labels, sequences=sequences)
    found = scored_of(base.classify({"same": same, "disputed": disputed, "negative": negative}))
    assert found["same"].scores == {"X": 1, "X > One": 1}
    assert found["disputed"].scores == {"X": 1, "X > One": 0.5, "X > Two": 0.5}
    assert found["disputed"].reason == "identical to instances that disagree"
    assert (found["negative"].scores, found["negative"].reason) == (
        {},
        "identical to a known negative",
    )


def test_ignore_same_hides_the_query_s_own_label(db):
    trained(db)
    base = db.train("base", {"P00000": "Mislabelled"})
    for query in ({"sequences": {"P00000": member(0, 0)}}, {"accessions": ["P00000"]}):
        assert called(base.classify(**query)) == {"P00000": {"Mislabelled"}}
        scored = scored_of(base.classify(**query, ignore_same=True))["P00000"]
        assert "Mislabelled" not in scored.scores
        assert scored.scores["Energy > Glycolysis"] > 0.5


def test_an_entry_s_own_ec_number_is_no_evidence(db):
    entries = {
        key: each | {"ec": f"1.1.1.{int(key[1:3]) + 1}"} for key, each in families(8, 3).items()
    }
    cache(db, **entries)
    base = db.train("ec", source="ec")
    bare = annotation(2)
    cache(db, Q00001=bare, Q00002=bare | {"ec": "1.1.1.7", "name": f"{bare['name']} (EC 1.1.1.7)"})
    found = scored_of(base.classify(accessions=["Q00001", "Q00002"]))
    assert found["Q00001"].scores["1.1.1.3"] > 0.5
    assert found["Q00001"].scores == found["Q00002"].scores


def test_no_term_in_a_branch_is_unknown_there_and_interpro2go_adds_terms(db, tmp_path):
    entries = families(4, 6)
    cache(db, **entries)
    mapping = "InterPro:IPR000077 Sugar kinase > GO:sugar kinase ; GO:0000004"
    db.import_entries(write(tmp_path / "interpro2go", mapping))
    labels = {key: ["GO:0000002"] for key in entries} | {"P00000": ["GO:0000002", "GO:0000010"]}
    base = db.train("go", labels, scheme=write(tmp_path / "go.obo", ONTOLOGY))
    assert called(base.classify(NEW))["new0"] == {"GO:0000002", "GO:0000010"}
    domains = scan(tmp_path / "scan.tsv", q="IPR000077")
    assert called(base.classify(interpro=domains)) == {"q": {"GO:0000004"}}


def test_a_compacted_base_still_calls_and_cites_only_active_instances(db):
    trained(db, count=12, size=12)
    db.compact("base")
    base = db.base("base")
    active = {each.accession for each in base.instances() if each.active}
    assert len(active) < 144 / 2
    run = base.classify(NEW)
    assert called(run) == RIGHT
    tables = [each.evidence["Instances behind each class"] for each in scored_of(run).values()]
    assert {row["instance"] for table in tables for row in table} <= active


def test_a_base_too_large_to_index_whole_gives_the_same_calls(db, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "MAX_INDEXED", 60)
    monkeypatch.setattr(base_arrays, "LARGE", 60)
    for module in (spread, collector):
        monkeypatch.setattr(module, "MAX_FAMILIES", 30)
    base = trained(db, count=20, size=6)
    run = base.classify(NEW)
    assert called(run) == RIGHT
    row = scored_of(run)["new0"].evidence["Instances behind each class"][0]
    assert row["shared"].endswith("of the instance")  # no annotation was read
    domains = scan(tmp_path / "scan.tsv", q="IPR000001")
    assert called(base.classify(interpro=domains)) == {"q": {"Energy > Respiration"}}


def test_a_base_of_negatives_alone_calls_nothing(db):
    trained(db, count=2, size=2)
    base = db.train("base", dict.fromkeys(families(2, 2)), replace=True)
    assert scored_of(base.classify(NEW))["new0"].reason == "no similar instance"
