"""A million queries: memory while they are classified and gathered, and listings afterwards."""

import random
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from commands import funclass, made_once
from data import fasta_lines, read_fasta, write_once
from measure import FUNCLASS, run
from rich.table import Table
from search import Bench

DEMO = Path(__file__).resolve().parent.parent / "fixtures/demo"
SIZES = (10_000, 1_000_000)


def fragments(count: int) -> Iterator[tuple[str, str]]:
    """Short, nearly all distinct pieces of real proteins, as a metagenome has."""
    rng, proteins = random.Random(0), [each for _, each in read_fasta(DEMO / "queries.fasta")]
    for number in range(count):
        protein = rng.choice(proteins)
        start = rng.randrange(len(protein) - 50)
        yield f"q{number}", protein[start : start + 50] + "".join(rng.choices("ADEGKLSV", k=6))


def small_database(bench: Bench) -> Path:
    def make(path: Path) -> None:
        funclass(path, "import", DEMO / "mycoplasma_genitalium.xml.gz")
        funclass(path, "train", "ec", "--from", "ec")

    return made_once(bench.work / "demo.db", make)


def memory(bench: Bench) -> Table:
    table = Table("Queries", "classify: peak MB", "gather: peak MB")
    source, side = small_database(bench), bench.work / "side.db"
    funclass(shutil.copy(source, side), "search", DEMO / "queries.fasta")  # builds the index
    for size in SIZES:
        fasta = write_once(
            bench.fasta(f"fragments{size}"), lambda n=size: fasta_lines(fragments(n))
        )
        side.unlink()
        options = "--method", "vote", "--side-file", side, "-o", bench.output
        classified = funclass(source, "classify", "ec", fasta, *options)
        gathered = funclass(shutil.copy(source, bench.work / f"gathered{size}.db"), "gather", side)
        table.add_row(f"{size:,}", *(f"{u.peak_bytes / 1e6:,.0f}" for u in (classified, gathered)))
    return table


def listings(bench: Bench) -> Table:
    database = bench.work / f"gathered{SIZES[-1]}.db"
    if not database.exists():
        memory(bench)
    floor = run([sys.executable, "-c", "import peewee, rich.table"], repeats=10).seconds
    table = Table("With a million predictions", "Seconds", "Times importing peewee and Rich")
    for words in (
        *("--help", "bases", "log ec", "runs", "predictions --query q999999"),
        *("predictions --class 1.1.1.27 --query q5", "explain 1 q500000"),
    ):
        took = run([FUNCLASS, "--db", database, *words.split()], repeats=10).seconds
        table.add_row(words, f"{took:.3f}", f"{took / floor:.1f}")
    return table
