"""What domains add to GO calls, and how fast `--profiles` finds them.

    python benchmarks/domains.py accuracy --work W --data D --profiles HMM --mapping interpro.xml.gz
    python benchmarks/domains.py speed --work W --data D --profiles HMM

`accuracy` gives Fmax on E. coli's experimental GO terms, on the same folds: from sequence alone,
with the profiles, and with InterProScan's output. `speed` compares the scan with pyhmmer's own.
D holds entries/, go/ and searches/ecoli.interproscan.tsv.gz. W keeps the database with its scans.
"""

import argparse
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pyhmmer
from data import PROTEOMES, argument_parser, table_rows, write_once

import funclass_db
from funclass_db.evaluation import results
from funclass_db.evidence.domain_scan import DomainScan
from funclass_db.formats.domains.interproscan import read_interproscan
from funclass_db.profiles.library import Library
from funclass_db.store.connection import Store


def scanned_ecoli(data: Path) -> Iterator[str]:
    """The table of entries, with InterProScan's ids in place of UniProt's."""
    found = defaultdict(set)
    for name, domains in read_interproscan(data / "searches/ecoli.interproscan.tsv.gz"):
        found[name] |= {each.interpro for each in domains} - {""}
    rows = [
        r | {"InterPro": ";".join(sorted(found[r["Entry"]]))} for r in table_rows(data, "ecoli")
    ]
    return ("\t".join(cells) + "\n" for cells in [rows[0], *(row.values() for row in rows)])


def accuracy(options: argparse.Namespace) -> None:
    data, work = options.data, options.work
    ecoli = write_once(work / "ecoli_interproscan.tsv", lambda: scanned_ecoli(data))
    others = [data / f"entries/{each}.tsv.gz" for each in PROTEOMES if each != "ecoli"]
    ways: dict[str, dict[str, Any]] = {
        "sequence alone": {},
        "--profiles": {"profiles": options.profiles},
        "InterProScan": {"query": "interpro"},
    }
    with funclass_db.open(work / "domains.db") as db:
        db.import_entries(ecoli, *others, data / "go/interpro2go.gz", *options.mapping)
        db.train("go", data / "go/ecoli.gaf.gz", scheme=data / "go/go-basic.obo.gz", replace=True)
        print("query\tmethod\tbranch\tproteins\tFmax")
        for way, given in ways.items():
            tables = db.evaluate(
                "go",
                methods=options.methods,
                folds=options.folds,
                sample=options.sample,
                roots=False,
                threads=options.threads,
                **given,
            ).tables
            for row in tables[results.CAFA]:
                method = str(row["candidate"]).split()[-1]
                print(
                    way, method, row["branch"], row["proteins"], row["Fmax"], sep="\t", flush=True
                )


def speed(options: argparse.Namespace) -> None:
    """Both read the library from its file. Ours also resolves overlaps, and stores the domains."""
    rows = table_rows(options.data, "ecoli")
    sequences = sorted({row["Sequence"] for row in rows[: options.sample]} - {""})

    def peer() -> None:
        amino = pyhmmer.easel.Alphabet.amino()
        targets = [
            pyhmmer.easel.TextSequence(name=str(number), sequence=each).digitize(amino)
            for number, each in enumerate(sequences)
        ]
        with pyhmmer.plan7.HMMFile(options.profiles) as models:
            list(pyhmmer.hmmsearch(models, targets, cpus=options.threads, bit_cutoffs="gathering"))

    def ours(path: Path) -> None:
        library = Library.open(options.profiles)
        with closing(Store(path)) as store:
            DomainScan(library, library.signatures, [store], store, options.threads).find(sequences)

    def seconds(work: Any, *arguments: Path) -> float:
        start = time.perf_counter()
        work(*arguments)
        return time.perf_counter() - start

    with tempfile.TemporaryDirectory() as folder:
        os.environ["FUNCLASS_CACHE"] = folder
        theirs = seconds(peer)
        print(f"pyhmmer.hmmsearch, {len(sequences):,} sequences: {theirs:.1f} s")
        for what, name in [
            ("a library's first use", "first.db"),
            ("new sequences", "second.db"),
            ("sequences that were scanned before", "second.db"),
        ]:
            print(f"{what}: {seconds(ours, Path(folder, name)) / theirs:.2f} times that")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("part", choices=["accuracy", "speed"])
    parser.add_argument("--profiles", required=True, help="a library of Pfam's profiles")
    parser.add_argument("--mapping", nargs=1, type=Path, default=[], help="InterPro's interpro.xml")
    parser.add_argument("--methods", nargs="+", default=["weighted"])
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--sample", type=int, default=10_000, help="the most proteins to use")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    (accuracy if options.part == "accuracy" else speed)(options)


if __name__ == "__main__":
    main()
