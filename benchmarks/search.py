"""Compare `funclass search` with MMseqs2 and DIAMOND, as whole commands on the same cores.

Recall is of blastp's best hit and best ten (E < 1e-5) on a sample of each query set, leaving out
identical sequences.
"""

import shutil
from collections import defaultdict
from pathlib import Path

from data import read_fasta
from measure import FUNCLASS, Command, Usage, run, size_of
from rich.table import Table

TRUE_EVALUE = 1e-5
# A reference, its query sets, and each of our modes with the peer that it is compared to.
PLANS = {
    "fast": ("swissprot", ("one", "queries", "ecoli", "yeast"), "funclass", "mmseqs"),
    "single": ("swissprot", ("one",), "funclass", "diamond"),
    "sensitive": ("swissprot", ("queries", "ecoli"), "funclass --sensitive", "diamond --sensitive"),
    "small": ("proteomes", ("proteomes",), "funclass", "diamond --very-sensitive"),
}


class Bench:
    def __init__(self, work: Path, data: Path, threads: int, repeats: int) -> None:
        self.work, self.data, self.threads, self.repeats = work, data, threads, repeats
        self.cache = work / "search_cache"
        self.environment = {"FUNCLASS_CACHE": str(self.cache)}
        self.output = work / "hits.tsv"
        for name in ("blast", "mmseqs", "truth"):
            (work / name).mkdir(exist_ok=True)

    def fasta(self, name: str) -> Path:
        return self.work / f"{name}.fasta"

    def database(self, reference: str) -> Path:
        path = self.work / f"search_{reference}.db"
        if not path.exists():
            partial = path.with_suffix(".partial")
            run([FUNCLASS, "--db", partial, "import", self.fasta(reference)], self.environment)
            partial.replace(path)
        return path

    def index_mmseqs(self, reference: str) -> Usage:
        folder = self.work / "mmseqs"
        for old in folder.glob(f"{reference}*"):
            old.unlink()
        made = run(["mmseqs", "createdb", self.fasta(reference), folder / reference])
        command: Command = ["mmseqs", "createindex", folder / reference, folder / "tmp", "-s", 4]
        indexed = run([*command, "--threads", self.threads])
        return Usage(made.seconds + indexed.seconds, max(made.peak_bytes, indexed.peak_bytes))

    def index_funclass(self, reference: str) -> Usage:
        """The first search of one sequence, which also compiles the kernels."""
        command = self.command("funclass", "one", reference)
        shutil.rmtree(self.cache, ignore_errors=True)
        return run(command, self.environment)

    def command(self, program: str, queries: str, reference: str) -> Command:
        """The search, with whatever database it needs made first."""
        name, *flags = program.split()
        options: Command = [*flags, "--threads", self.threads]
        fasta = self.fasta(queries)
        if name == "funclass":
            database = self.database(reference)
            return [FUNCLASS, "--db", database, "search", fasta, "-o", self.output, *options]
        if name == "diamond":
            database = self.work / f"{reference}.dmnd"
            if not database.exists():
                run(["diamond", "makedb", "--in", self.fasta(reference), "-d", database])
            return ["diamond", "blastp", "-q", fasta, "-d", database, "-o", self.output, *options]
        folder = self.work / "mmseqs"
        if not (folder / f"{reference}.idx.index").exists():
            self.index_mmseqs(reference)
        options = [*options, "-s", 4, "--max-seqs", 50, "--db-load-mode", 2]
        paths = [fasta, folder / reference, self.output, folder / "tmp"]
        return ["mmseqs", "easy-search", *paths, *options]

    def search(self, program: str, queries: str, reference: str) -> Usage:
        if not program.startswith("diamond"):  # which keeps no index to warm
            run(self.command(program, "one", reference), self.environment)
        return run(self.command(program, queries, reference), self.environment, self.repeats)

    def truth(self, sample: str, reference: str) -> Path:
        path = self.work / "truth" / f"{sample}.{reference}.tsv"
        if not path.exists():
            database = self.work / "blast" / reference
            run(["makeblastdb", "-in", self.fasta(reference), "-dbtype", "prot", "-out", database])
            files: Command = ["-query", self.fasta(sample), "-db", database, "-out", f"{path}.new"]
            run(["blastp", *files, "-evalue", "1e-3", "-outfmt", 6, "-num_threads", self.threads])
            Path(f"{path}.new").replace(path)
        return path

    def recall(self, queries: str, reference: str) -> str:
        """Of the last search."""
        sample = f"{queries}_sample"
        if not self.fasta(sample).exists():
            return ""
        found = read_hits(self.output, float("inf"))
        sequences = dict(read_fasta(self.fasta(sample)))
        targets = dict(read_fasta(self.fasta(reference)))
        best, ten = [], []
        for query, subjects in read_hits(self.truth(sample, reference), TRUE_EVALUE).items():
            others = [subject for subject in subjects if targets[subject] != sequences[query]]
            best += [subject in found[query] for subject in others[:1]]
            ten += [subject in found[query] for subject in others[:10]]
        return f"{sum(best) / len(best):.3f} / {sum(ten) / len(ten):.3f}"


def read_hits(path: Path, below: float) -> dict[str, dict[str, None]]:
    """Each query's subjects, in the file's order."""
    hits: dict[str, dict[str, None]] = defaultdict(dict)
    with path.open() as file:
        for fields in map(str.split, file):
            if float(fields[10]) < below:
                hits[fields[0]][fields[1]] = None
    return hits


def cells(usage: Usage) -> tuple[str, str]:
    return f"{usage.seconds:.2f}", f"{usage.peak_bytes / 1e6:,.0f}"


def compare_indexes(bench: Bench) -> Table:
    table = Table("Index of swissprot", "Seconds", "Peak MB", "Size MB")
    table.add_row(
        "funclass", *cells(bench.index_funclass("swissprot")), f"{size_of(bench.cache) / 1e6:,.0f}"
    )
    usage = bench.index_mmseqs("swissprot")
    size = size_of(bench.work / "mmseqs", "swissprot.idx*")
    table.add_row("mmseqs", *cells(usage), f"{size / 1e6:,.0f}")
    return table


def compare_searches(bench: Bench, plan: str) -> Table:
    reference, query_sets, ours, peer = PLANS[plan]
    table = Table(f"On {reference}", "Program", "Seconds", "Peak MB", "Recall", "Times faster")
    for queries in query_sets:
        theirs = bench.search(peer, queries, reference)
        table.add_row(queries, peer, *cells(theirs), bench.recall(queries, reference))
        usage = bench.search(ours, queries, reference)
        ratio = f"{theirs.seconds / usage.seconds:.1f}"
        table.add_row("", ours, *cells(usage), bench.recall(queries, reference), ratio)
    return table
