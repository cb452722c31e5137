"""Do many samples cost more than the same proteins as one file? With the default method.

    python benchmarks/samples.py DATA [--samples 200] [--proteins 2000]

DATA has entries/ with UniProt's tables for E. coli and yeast. The base is an EC base of some
proteins of both, so each sample's taxon is inferred. The samples are model-made: the starts of
E. coli's proteins with random substitutions, under ids that every sample repeats. A small base and
short proteins make a protein cheap, so whatever a sample costs shows all the more.
"""

import argparse
import random
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from data import fasta_lines, table_rows
from measure import FUNCLASS, Usage, run

import funclass_db

ENTRIES = 150
"""Of each of the two organisms."""
LENGTH = 100
SUBSTITUTIONS = 10


def make_base(data: Path, work: Path) -> Path:
    columns = "Entry", "Organism", "Taxonomic lineage", "EC number", "Sequence"
    rows = [
        [row["Entry"], organism, lineage, row["EC number"], row["Sequence"]]
        for proteome, organism, lineage in (
            ("ecoli", "Escherichia coli", "Bacteria, Escherichia"),
            ("yeast", "Saccharomyces cerevisiae", "Eukaryota, Saccharomyces"),
        )
        for row in random.Random(0).sample(table_rows(data, proteome), ENTRIES)
    ]
    (work / "entries.tsv").write_text("".join("\t".join(row) + "\n" for row in [columns, *rows]))
    with funclass_db.open(work / "base.db") as db:
        db.import_entries(work / "entries.tsv")
        db.train("ec", source="ec")
        return db.path


def variants(proteins: list[str], count: int, draw: random.Random) -> Iterator[str]:
    for protein in draw.choices(proteins, k=count):
        residues = list(protein)
        for at in draw.choices(range(len(residues)), k=SUBSTITUTIONS):
            residues[at] = draw.choice("ACDEFGHIKLMNPQRSTVWY")
        yield "".join(residues)


def make_samples(data: Path, work: Path, samples: int, size: int) -> list[Path]:
    """Also writes all their proteins to all.faa."""
    proteins = [row["Sequence"][:LENGTH] for row in table_rows(data, "ecoli")]
    in_base = random.Random(0).sample(proteins, ENTRIES)
    proteins += in_base * (len(proteins) // ENTRIES // 4)  # a fifth have a close relative
    draw, paths = random.Random(0), [work / f"bin{n}.faa" for n in range(samples)]
    with (work / "all.faa").open("w") as whole:
        for path in paths:
            genes = [(f"gene{n}", each) for n, each in enumerate(variants(proteins, size, draw))]
            path.write_text("".join(fasta_lines(genes)))
            whole.writelines(fasta_lines((f"{path.stem}_{name}", each) for name, each in genes))
    return paths


def classified(base: Path, files: list[Path]) -> tuple[Usage, str]:
    """In a fresh copy of the database, so that no hit is stored already."""
    copy = Path(shutil.copy(base, base.with_name("copy.db")))
    command = FUNCLASS, "--db", copy, "classify", "ec", *files, "-o", base.with_name("calls.tsv")
    usage = run(command)
    with funclass_db.open(copy) as db:
        done = db.run(1)
        taxa = sorted({each.taxon or "none" for each in done.samples})
        return (
            usage,
            f"{done.info.called:,} of {done.info.queries:,} called; taxa {', '.join(taxa)}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--proteins", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        base = make_base(options.data, work)
        files = make_samples(options.data, work, options.samples, options.proteins)
        classified(base, files[:1])  # builds the index and calibrates
        few = files[: max(len(files) // 10, 1)]
        usages = []
        for title, given in (
            (f"{len(few)} samples", few),
            ("one file", [work / "all.faa"]),
            (f"{len(files)} samples", files),
        ):
            usage, result = classified(base, given)
            usages.append(usage)
            print(
                f"{title}: {usage.seconds:.1f} s, {usage.cpu_seconds:.1f} s of CPU,"
                f" peak {usage.peak_bytes / 1e6:.0f} MB; {result}",
                flush=True,
            )
    tenth, whole, apart = usages
    print(
        f"Samples against one file: {apart.seconds / whole.seconds:.2f} times the time,"
        f" {apart.cpu_seconds / whole.cpu_seconds:.2f} times the CPU,"
        f" {apart.peak_bytes / whole.peak_bytes:.2f} times the memory."
    )
    print(f"Against a tenth of them: {apart.peak_bytes / tenth.peak_bytes:.2f} times the memory.")


if __name__ == "__main__":
    main()
