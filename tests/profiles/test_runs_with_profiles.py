"""Classifying with `profiles`: one vocabulary, no second scan, and runs that replay."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from Bio import SeqIO
from families import diverged
from support import ONTOLOGY, QUERIES, cache, calls_of, write
from uniprot_server import INTERPRO_XML, PFAM, uniprot_server

import funclass_db
from funclass_db import FunclassError
from funclass_db.classify import classifier, pipeline
from funclass_db.evidence.base_view import BaseView
from funclass_db.evidence.domain_vocabulary import DomainSources
from funclass_db.evidence.domains import Domains
from funclass_db.profiles import scan
from funclass_db.profiles.library import Library
from funclass_db.store.reference import Reference

SEQUENCES = {each.id: str(each.seq) for each in SeqIO.parse(QUERIES, "fasta")}
ENOLASE, KINASE = SEQUENCES["P37869"], SEQUENCES["P16304"]
ASKED = {"enolase": ENOLASE, "kinase": KINASE, "again": KINASE, "none": SEQUENCES["P26901"]}
SVM = {"method": "svm", "min_proteins": 4}
CALLS = [("enolase", "E"), ("kinase", "K"), ("again", "K"), ("none", "")]


@pytest.fixture
def base(db, cli):
    """The lab's own proteins, which have no InterPro ids."""
    own = {
        f"{c}{n}": diverged(s, n, 0.1) for c, s in [("E", ENOLASE), ("K", KINASE)] for n in range(6)
    }
    return db.train("b", {key: key[0] for key in own}, sequences=own)


@pytest.fixture
def scanned(monkeypatch):
    """Every sequence that HMMER is given."""
    seen, real = [], scan.scan
    monkeypatch.setattr(
        scan, "scan", lambda m, s, given, *a: seen.extend(given) or real(m, s, given, *a)
    )
    return seen


def classes(run):
    return [(each.query, each.class_id) for each in run]


def domains(run, query="kinase"):
    return [(row["signature"], row["InterPro"]) for row in run.explain(query).tables["Domains"]]


def count(db, table):
    with closing(sqlite3.connect(db.path)) as file:
        return file.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_queries_and_instances_are_scanned_once(base, db, scanned):
    run = base.classify(ASKED, profiles=PFAM, **SVM)
    assert classes(run) == CALLS
    assert len(scanned) == len(set(scanned)) == 3 + 12
    assert domains(run) == [("PF00406", ""), ("PF05191", "")]
    assert [t[:4] for t in run.explain("enolase").tracks if t.kind == "domain"] == [
        ("domain", "PF03952", "Enolase_N", ((4, 134),))
    ]
    db.import_entries(write("interpro.xml", INTERPRO_XML))
    db.gc()
    copy = shutil.copy(PFAM, "copy.gz")
    mapped = base.classify(ASKED, profiles=copy, **SVM)
    assert (classes(mapped), len(scanned)) == (CALLS, 15)
    assert (domains(mapped)[1], domains(run)[1]) == (("PF05191", "IPR007862"), ("PF05191", ""))
    assert count(db, "domains WHERE interpro = 'IPR007862'") == 2
    assert db.check() == []


def test_the_default_method_uses_them(base):
    run = base.classify(ASKED, profiles=PFAM)
    assert classes(run) == CALLS
    assert next(iter(run)).reason.startswith("domains and homologues")


def test_a_run_replays_without_its_library_and_says_when_it_needs_it(base, db, monkeypatch):
    monkeypatch.setenv("FUNCLASS_CACHE", "cache")
    hits = write("hits", ["kinase", "K1", 90, 100, 10, 0, 1, 100, 1, 100, 1e-50, 200])
    run = base.classify(ASKED, hits=hits, profiles=shutil.copy(PFAM, "lib"), **SVM)
    Path("lib").unlink()
    shutil.rmtree("cache")
    assert calls_of(db.reclassify(run.number)) == calls_of(run)
    assert db.reclassify(run.number, method="vote").info.settings.profiles_digest == ""
    db.train("b", {"new": "K"}, sequences={"new": diverged(KINASE, 99, 0.1)})
    with pytest.raises(FunclassError, match=r"profiles are needed again: .*lib: there is no such"):
        db.reclassify(run.number)
    assert classes(db.reclassify(run.number, profiles=PFAM)) == CALLS


def test_an_interrupted_run_goes_on_without_scanning_again(base, db, scanned, monkeypatch):
    real = classifier.with_hit_names

    def stopping(outcomes, view):
        if outcomes[0].submission.name == "again":
            raise KeyboardInterrupt
        return real(outcomes, view)

    monkeypatch.setattr(pipeline, "BATCH", 2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(classifier, "with_hit_names", stopping)
        base.classify(ASKED, profiles=PFAM, **SVM)
    run = base.classify(ASKED, profiles=PFAM, resume=True, **SVM)
    assert (run.number, classes(run), len(scanned)) == (1, CALLS, len(set(scanned)))


def test_shards_of_a_read_only_database_are_gathered_with_their_domains(base, db, scanned):
    db.import_entries(write("interpro.xml", INTERPRO_XML))
    with funclass_db.open(db.path, read_only=True) as shared:
        for name in ("enolase", "kinase"):
            side = shared.base("b").classify(
                {name: ASKED[name]}, profiles=PFAM, side_file=name, **SVM
            )
        assert domains(side)[1] == ("PF05191", "IPR007862")
    assert count(db, "domain_list") == 0
    run = db.gather("enolase", "kinase")
    assert (classes(run), domains(run)) == (CALLS[:2], domains(side))
    assert calls_of(db.reclassify(run.number)) == calls_of(run)
    assert (len(scanned), db.check()) == (len(set(scanned)), [])


def test_check_finds_lost_domains_and_gc_frees_those_of_no_run(base, db):
    run = base.classify(ASKED, profiles=PFAM, **SVM)
    with closing(sqlite3.connect(db.path)) as file, file:
        file.execute("DELETE FROM domain_list WHERE id NOT IN (SELECT domain_list_id FROM domain)")
    assert db.check() == ["run 1 lacks the domains of some queries"]
    db.delete_run(run.number)
    db.gc()
    assert [count(db, each) for each in ("domain", "domain_list", "profile_library")] == [0, 0, 0]


def test_known_proteins_are_posed_with_what_a_query_would_have(db, cli):
    db.import_entries(write("interpro.xml", INTERPRO_XML))
    cache(
        db,
        P00001={"sequence": ENOLASE, "interpro": "IPR000941; IPR020811"},
        P00002={"sequence": KINASE, "interpro": "IPR000850; IPR007862"},
        P00003={"sequence": KINASE + "A"},
        P00004={"sequence": KINASE + "C", "interpro": "IPR000850; IPR007862"},
    )
    content = db.train("b", {"P00001": "E", "P00002": "K", "P00003": "K"})._content

    def posed(sources):
        view = BaseView(content, Reference(content.store), domains=sources)
        entries = view.instance_entries(["P00001", "P00002", "P00003"]) | db.entries("P00004")
        assert "IPR000941" in entries["P00001"].interpro  # which the query's hits can still lend
        return Domains(view).held_out([*entries.values()])

    library, kinase = Library.open(PFAM), ("IPR007862", "PF00406")
    assert posed(DomainSources(library)) == [("IPR020811",), kinase, kinase, kinase]
    assert posed(DomainSources(library, interproscan=True))[0] == ("IPR000941", "IPR020811")
    assert posed(DomainSources(member_databases="PF"))[:3] == [("IPR020811",), ("IPR007862",), ()]


def test_a_table_of_hmmers_stands_in_for_the_scan_of_the_queries(base, db, caplog):
    row = "q - 217 {} 150 1e-50 99 0 1 1 {e} {e} 99 0 1 140 5 190 1 199 0.9 -".format
    rows = row("AAA_17 PF13207.9", e=1e-20), row("ADK PF00406.25", e=1e-50)
    run = base.classify(interpro=write("table", *rows), profiles=PFAM, **SVM)
    assert (classes(run), domains(run, "q")) == ([("q", "K")], [("PF00406", "")])
    assert domains(db.reclassify(run.number), "q") == [("PF00406", "")]
    assert "Add --profiles" not in caplog.text
    base.classify(interpro="table", method="vote")
    assert "Add --profiles" in caplog.text


def test_fetch_pfam_serves_profiles_pfam(db, cli, monkeypatch):
    monkeypatch.setenv("FUNCLASS_CACHE", "cache")
    db.import_entries(write("map", "InterPro:IPR020811 Enolase > GO:growth ; GO:0000010"))
    db.train("go", {"x": "GO:0000001"}, sequences={"x": KINASE}, scheme=write("go.obo", ONTOLOGY))
    hits = write("hits", ["q", "x", 30, 10, 7, 0, 1, 10, 1, 10, 5, 15])
    words = "classify", "go", write("q.faa", ">q", ENOLASE), "--hits", hits, "--profiles", "pfam"
    assert "funclass fetch pfam" in cli(*words, code=1).err
    with uniprot_server() as server:
        for name, value in server.items():
            monkeypatch.setenv(name, value)
        server.faults += [None, None, "cut"]
        assert "Pfam 35.0 is ready" in cli("fetch", "pfam").err
        server.files["md5_checksums"] = b"0" * 32 + b"  Pfam-A.hmm.gz\n"
        assert "MD5" in cli("fetch", "pfam", code=1).err
    assert db.snapshots()[-1].release == "Pfam 35.0, InterPro 104.0"
    gaf = cli(*words, "--method", "interpro2go", "--format", "gaf").out
    assert "GO:0000010\tfunclass_db:run-1\tIEA\tInterPro:IPR020811" in gaf


def test_evaluate_scans_the_tested_proteins(base, cli, scanned):
    words = "evaluate", "b", "--method", "svm", "--min-proteins", 2, "--folds", 3
    assert "try --profiles" in cli(*words, code=1).err
    setup = cli(*words, "--profiles", PFAM, "--table", "setup").out
    assert "the sequence, scanned with profiles" in setup
    assert len(scanned) == len(set(scanned))
    assert {row["precision"] for row in cli("evaluations", 1, "--table", "summary").rows} >= {"1.0"}


def test_profiles_are_refused_where_they_would_do_nothing(base, cli):
    with pytest.raises(FunclassError, match=r"--profiles applies to weighted, .* not to vote"):
        base.classify(ASKED, profiles=PFAM, method="vote")
    with pytest.raises(FunclassError, match="give the FASTA file"):
        base.classify(hits=os.devnull, profiles=PFAM)
