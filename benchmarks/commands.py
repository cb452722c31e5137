"""Every command but `search`, on a base of Riley's size and on one of Swiss-Prot's."""

import itertools
import os
import random
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

from data import fasta_lines, prepare_flat_file, read_fasta
from measure import FUNCLASS, Usage, run
from rich.table import Table
from search import Bench, cells

import funclass_db

BIOPYTHON = """
import collections, sys
from Bio import SwissProt
collections.deque(SwissProt.parse(open(sys.argv[1])), 0)
"""


def funclass(database: Path, *words: object) -> Usage:
    return run([FUNCLASS, "--db", database, *map(str, words)])


def made_once(path: Path, make: Callable[[Path], object]) -> Path:
    if not path.exists():
        partial = path.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        make(partial)
        partial.replace(path)
    return path


def trained(bench: Bench, reference: str) -> Path:
    """A database with the base `b`: Riley's classes, or Swiss-Prot's molecular functions."""

    def make(path: Path) -> None:
        if reference == "riley":
            funclass(path, "import", *sorted(bench.data.glob("entries/*")))
            funclass(path, "train", "b", bench.data / "labels/ecoli_riley.tsv")
            return
        shutil.copy(
            generated(bench) if reference == "generated" else bench.database(reference), path
        )
        funclass(path, "import", bench.data / "go/go-basic.obo.gz")
        funclass(path, "train", "b", bench.work / "swissprot_go.tsv", "--keep-indirect")

    return made_once(bench.work / f"trained_{reference}.db", make)


def generated(bench: Bench) -> Path:
    flat = prepare_flat_file(bench.work, bench.data)
    return made_once(bench.work / "generated.db", lambda path: funclass(path, "import", flat))


def scratch_copy(bench: Bench, source: Path) -> Path:
    """With no stored hits, and on disk already, so that a command's commits flush only its own."""
    copy = Path(shutil.copy(source, bench.work / "scratch.db"))
    os.sync()
    return copy


def compare_imports(bench: Bench) -> Table:
    flat, database = prepare_flat_file(bench.work, bench.data), bench.work / "scratch.db"
    database.unlink(missing_ok=True)
    theirs = run([sys.executable, "-c", BIOPYTHON, flat])
    ours = funclass(database, "import", flat)
    table = Table("575,000 generated entries", "Seconds", "Peak MB", "File MB", "Times faster")
    table.add_row("Bio.SwissProt.parse alone", *cells(theirs))
    size, ratio = f"{database.stat().st_size / 1e6:,.0f}", f"{theirs.seconds / ours.seconds:.1f}"
    table.add_row("funclass import", *cells(ours), size, ratio)
    database.replace(bench.work / "generated.db")
    return table


def own_protein(bench: Bench, seed: str) -> Path:
    """One that no cache has seen."""
    residues = "".join(random.Random().choices("ACDEFGHIKLMNPQRSTVWY", k=300))
    path = bench.work / "own.fasta"
    path.write_text("".join(fasta_lines([(seed, residues)])))
    return path


def compare_classifying(bench: Bench, reference: str) -> Table:
    table = Table(f"On {reference}", "Seconds", "Peak MB", "Against", "Seconds", "Times faster")
    source = trained(bench, reference)

    def classify(database: Path, queries: str) -> Usage:
        options = "-o", bench.output, "--threads", bench.threads
        return funclass(database, "classify", "b", bench.fasta(queries), *options)

    def add(title: str, ours: Usage, against: str, theirs: Usage) -> None:
        ratio = f"{theirs.seconds / ours.seconds:.1f}"
        table.add_row(title, *cells(ours), against, f"{theirs.seconds:.2f}", ratio)

    classify(scratch_copy(bench, source), "queries_sample")  # builds the index and fits
    for queries, peer in (("one", "diamond"), ("yeast", "mmseqs"), ("ecoli", "mmseqs")):
        warm = min(classify(scratch_copy(bench, source), queries) for _ in range(bench.repeats))
        add(
            f"classify {queries}",
            warm,
            f"{peer}, searching",
            bench.search(peer, queries, "swissprot"),
        )
    database = bench.work / "scratch.db"
    grown = (database.stat().st_size - source.stat().st_size) / len(
        read_fasta(bench.fasta("ecoli"))
    )
    table.caption = f"A run stores {grown:,.0f} bytes a query."
    add(
        "reclassify",
        funclass(database, "reclassify", 1, "-o", bench.output),
        "classify ecoli",
        warm,
    )

    with funclass_db.open(scratch_copy(bench, source)) as db:
        db.train("b", {"own": "GO:0003677"}, sequences=own_protein(bench, "own"))
    add("first after a train", classify(database, "ecoli"), "classify ecoli", warm)
    funclass(scratch_copy(bench, source), "import", own_protein(bench, "new"))
    add("first after an import", classify(database, "ecoli"), "classify ecoli", warm)

    def hundred_more(base: str) -> Usage:
        return min(
            funclass(database, "train", base, labels(start, 100)) for start in (2000, 2100, 2200)
        )

    def labels(start: int, count: int) -> Path:
        accessions = [name for name, _ in read_fasta(bench.fasta("swissprot"))[start:][:count]]
        path = bench.work / "labels.tsv"
        path.write_text("".join(f"{accession}\tGO:0016301\n" for accession in accessions))
        return path

    funclass(database, "train", "small", labels(0, 2000))
    add("train 100 more", hundred_more("b"), "on 2,000 instances", hundred_more("small"))
    return table


def time_the_others(bench: Bench) -> Table:
    """Seconds for each command, and for its library call on a copy in the same state."""
    work, query = bench.work, read_fasta(bench.fasta("ecoli"))[0][0]
    steps: list[tuple[list[object], Callable[[funclass_db.Database], object]]] = [
        (["train", "ec", "--from", "ec"], lambda db: db.train("ec", source="ec")),
        (["log", "b"], lambda db: db.log("b")),
        (["diff", "b@1", "b"], lambda db: list(db.base("b@1").diff(db.base("b")))),
        (["refresh", "b"], lambda db: db.refresh("b")),
        (["predictions"], lambda db: list(db.predictions())),
        (["explain", 1, query], lambda db: db.run(1).explain(query)),
        (["report", 1, "-o", work / "report.html"], lambda db: db.report(1, work / "report.html")),
        (["export", "b", "-o", work / "b.txt"], lambda db: db.base("b").export(work / "b.txt")),
        (["gc"], lambda db: db.gc()),
        (["check"], lambda db: db.check()),
    ]
    columns = []
    for reference in ("riley", "generated"):
        database = scratch_copy(bench, trained(bench, reference))
        funclass(database, "classify", "b", bench.fasta("ecoli"))
        with funclass_db.open(database) as db:
            db.untrain("b", [each.accession for each in db.base("b").instances()[:100]])
        with funclass_db.open(shutil.copy(database, work / "scratch_library.db")) as db:
            os.sync()
            columns.append([funclass(database, *words).seconds for words, _ in steps])
            columns.append([seconds(call, db) for _, call in steps])
    table = Table("Seconds", "Riley: command", "library", "Generated: command", "library")
    for (words, _), row in zip(steps, zip(*columns, strict=True), strict=True):
        table.add_row(str(words[0]), *(f"{each:.2f}" for each in row))
    return table


def seconds(call: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def many_versions(bench: Bench) -> Table:
    database = scratch_copy(bench, trained(bench, "riley"))
    before = database.stat().st_size
    with funclass_db.open(database) as db:
        instances = [each for each in db.base("b").instances() if each.classes]
        for one, other in itertools.pairwise(instances):
            if db.train("b", {one.accession: other.classes}).version > 1000:
                break
    table = Table("1,000 one-protein versions of Riley", "First", "Last", "Last / first")
    table.caption = f"They add {(database.stat().st_size - before) / 1e6:.2f} MB."
    for method in ("weighted", "funclass"):
        words = bench.fasta("ecoli"), "--method", method
        first, last = (  # the best of three has its hits stored and its fit cached
            min(funclass(database, "classify", version, *words).seconds for _ in range(3))
            for version in ("b@1", "b@1001")
        )
        table.add_row(f"classify, {method}", f"{first:.2f}", f"{last:.2f}", f"{last / first:.2f}")
    return table
