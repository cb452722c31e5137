"""Is a confident call safe? Checks of the default method, through the library's public calls.

    python benchmarks/accuracy.py DATA [new-genome] [specificity] [precision]

DATA is a folder whose entries/ holds the UniProt tables ecoli.tsv.gz, yeast.tsv.gz and
bsubtilis.tsv.gz, and whose labels/ holds tables of accession and class.
"""

import argparse
import csv
import gzip
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import funclass_db
from funclass_db.results import Outcome
from funclass_db.settings import THRESHOLDS, Accuracy

FOLDS = 10
ORGANISMS = ("ecoli", "yeast", "bsubtilis")
LABEL_SETS = ("ecoli_riley", "ecoli_multifun", "yeast_funcat")
ORGANELLES = (
    *("Nucleus", "Mitochondrion", "Endoplasmic reticulum", "Golgi apparatus", "Peroxisome"),
    *("Vacuole", "Endosome", "Lysosome", "Plastid", "Cytoplasmic vesicle", "Lipid droplet"),
)

Table = list[dict[str, str]]
Labels = dict[str, list[str]]


def entry_table(data: Path, organism: str) -> Table:
    with gzip.open(data / f"entries/{organism}.tsv.gz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_labels(data: Path, name: str) -> Labels:
    """A protein of unknown function has an empty list."""
    labels: Labels = defaultdict(list)
    for line in (data / f"labels/{name}.tsv").read_text("utf-8").splitlines()[1:]:
        accession, label = line.split("\t")
        labels[accession] += [label] if label else []
    return labels


@contextmanager
def database(tables: list[Table], hidden: Collection[str] = ()) -> Iterator[funclass_db.Database]:
    with tempfile.TemporaryDirectory() as folder, funclass_db.open(Path(folder, "x.db")) as db:
        paths = [Path(folder, f"{number}.tsv") for number in range(len(tables))]
        for path, table in zip(paths, tables, strict=True):
            rows = [table[0], *(row.values() for row in table if row["Entry"] not in hidden)]
            path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
        db.import_entries(*paths)
        yield db


def held_out(data: Path, labels: Labels, query: str) -> Iterator[tuple[set[str], frozenset[str]]]:
    """For each protein, its calls at `high` and its true classes, both with their ancestors.

    Proteins that are given as sequences are left out of the reference too.
    """
    tables = [entry_table(data, each) for each in ORGANISMS]
    sequences = {row["Entry"]: row["Sequence"] for table in tables for row in table}
    with database(tables) as db:
        whole = db.train("whole", labels)
        truth = {each.accession: whole.scheme.closure(each.classes) for each in whole.instances()}
    for fold in range(FOLDS):
        held = {each for each in truth if zlib.crc32(each.encode()) % FOLDS == fold}
        with database(tables, held if query == "sequence" else ()) as db:
            base = db.train("base", {key: labels[key] for key in labels if key not in held})
            if query == "sequence":
                run = base.classify({each: sequences[each] for each in sorted(held)})
            else:
                run = base.classify(accessions=sorted(held))
            for outcome in run.outcomes():
                called = {each.casefold() for each in reached(outcome, "high")}
                yield called, frozenset(map(str.casefold, truth[outcome.submission.name]))


def reached(outcome: Outcome, accuracy: Accuracy) -> set[str]:
    return {key for key, score in outcome.verdict.scores.items() if score >= THRESHOLDS[accuracy]}


def share(what: str, part: int, whole: int) -> None:
    print(f"{what}: {part:,} of {whole:,} ({part / max(whole, 1):.1%})", flush=True)


def precision(data: Path) -> None:
    for name in LABEL_SETS:
        labels = {key: classes for key, classes in read_labels(data, name).items() if classes}
        for query in ("entry", "sequence"):
            results = list(held_out(data, labels, query))
            right = sum(len(called & truth) for called, truth in results)
            share(
                f"{name}, {query}: calls at high that are right",
                right,
                sum(len(c) for c, _ in results),
            )


def specificity(data: Path) -> None:
    results = held_out(data, read_labels(data, "ecoli_riley"), "sequence")
    unknown = [called for called, truth in results if not truth]
    share("Unknown proteins with no call at high", unknown.count(set()), len(unknown))


def new_genome(data: Path) -> None:
    """Train on yeast and B. subtilis, and classify E. coli, which the reference lacks."""
    ecoli, *others = (entry_table(data, each) for each in ORGANISMS)
    proteome = {row["Entry"]: row["Sequence"] for row in ecoli}
    enzymes = {row["Entry"] for row in ecoli if row["EC number"] or "(EC " in row["Protein names"]}
    with database(others) as db:
        outcomes = db.train("ec", source="ec").classify(proteome).outcomes()
        called = {each.submission.name for each in outcomes if reached(each, "high")}
        share("Proteins called at high that have no EC number", len(called - enzymes), len(called))
        outcomes = db.train("location", source="location").classify(proteome).outcomes()
        misplaced = sum(not reached(each, "medium").isdisjoint(ORGANELLES) for each in outcomes)
        share("Proteins put in a eukaryotic organelle at medium", misplaced, len(proteome))


CHECKS = {"new-genome": new_genome, "specificity": specificity, "precision": precision}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("checks", nargs="*", help="all of them, unless some are named")
    arguments = parser.parse_args()
    if unknown := set(arguments.checks) - CHECKS.keys():
        parser.error(f"no such check: {', '.join(sorted(unknown))}")
    for name in arguments.checks or CHECKS:
        CHECKS[name](arguments.data)


if __name__ == "__main__":
    main()
