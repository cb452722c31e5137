"""Small made-up entries and files, for tests that need exact values."""

import csv
import gzip
import random
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
MYCOPLASMA = ROOT / "fixtures/demo/mycoplasma_genitalium.xml.gz"
QUERIES = ROOT / "fixtures/demo/queries.fasta"
FUNCLASS = [sys.executable, str(ROOT / "cli.py")]

_TITLES = {
    "name": "Protein names",
    "entry_name": "Entry Name",
    "function": "Function [CC]",
    "keywords": "Keywords",
    "ec": "EC number",
    "interpro": "InterPro",
    "go": "Gene Ontology IDs",
    "locus": "Gene Names (ordered locus)",
    "genes": "Gene Names",
    "organism": "Organism",
    "sequence": "Sequence",
}

ONTOLOGY = """format-version: 1.2
data-version: releases/2025-01-01
""" + "".join(
    f"\n[Term]\nid: GO:{number:07}\nname: {name}\nnamespace: {branch}\n"
    + "".join(f"is_a: GO:{parent:07}\n" for parent in parents)
    + more
    for number, name, branch, parents, more in [
        (3674, "molecular_function", "molecular_function", [], ""),
        (1, "catalysis", "molecular_function", [3674], ""),
        (2, "binding", "molecular_function", [3674], "alt_id: GO:0000099\n"),
        (3, "kinase", "molecular_function", [1, 2], ""),
        (4, "sugar kinase", "molecular_function", [3], ""),
        (5515, "protein binding", "molecular_function", [2], ""),
        (8150, "biological_process", "biological_process", [], ""),
        (10, "growth", "biological_process", [8150], ""),
        (98, "gone", "molecular_function", [], "is_obsolete: true\n"),
    ]
)


class Done(NamedTuple):
    out: str
    err: str

    @property
    def rows(self):
        header, *body = (line.split("\t") for line in self.out.splitlines())
        return [dict(zip(header, cells, strict=True)) for cells in body]


def protein(seed, length=120):
    return "M" + "".join(random.Random(seed).choices("ACDEFGHIKLMNPQRSTVWY", k=length - 1))


def mutated(sequence, every=7):
    """A close homologue."""
    return "".join("G" if n % every == 3 else each for n, each in enumerate(sequence))


def write(path, *lines):
    """Each line is text, or cells to join with tabs."""
    text = (line if isinstance(line, str) else "\t".join(map(str, line)) for line in lines)
    Path(path).write_text("".join(f"{line}\n" for line in text), encoding="utf-8")
    return path


def entry_table(path, entries):
    """Accession to fields. Each entry gets a sequence of its own unless it names one."""
    entries = {key: {"sequence": protein(key), **fields} for key, fields in entries.items()}
    used = [field for field in _TITLES if any(field in each for each in entries.values())]
    rows = ([key, *(each.get(field, "") for field in used)] for key, each in entries.items())
    return write(path, ["Entry", *(_TITLES[field] for field in used)], *rows)


def cache(db, **entries):
    return db.import_entries(entry_table(db.path.with_name("entries.tsv"), entries))


def hits_file(path, *hits):
    """Each hit is a query, a subject and an E-value; they are written best first."""
    rows = [
        (q, s, 50.0, 100, 50, 0, 1, 100, 1, 100, e, max(500 - n, 1))
        for n, (q, s, e) in enumerate(hits)
    ]
    return write(path, *rows)


def labels_of(base):
    return {each.accession: each.classes for each in base.instances()}


def calls_of(run):
    """A run's predictions, less the columns that say which run it is."""
    return [each[:10] for each in run]


def proteome(shared, organism):
    """The rows of one of the large UniProt tables."""
    with gzip.open(shared / f"entries/{organism}.tsv.gz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def scores_of(run):
    return {each.submission.name: each.verdict.scores for each in run.outcomes()}
