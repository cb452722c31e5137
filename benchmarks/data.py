"""Prepare the benchmarks' inputs in a work folder, keeping whatever is already there.

Needs Debian's metastudent-data, mmseqs2-examples and ncbi-blast+, and a data folder whose
entries/ holds the UniProt tables ecoli.tsv.gz, yeast.tsv.gz and bsubtilis.tsv.gz, and whose
native/ holds some whole Swiss-Prot entries as mixed_2025.dat.gz.
"""

import argparse
import csv
import gzip
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import flat_file
from Bio.SeqIO.FastaIO import SimpleFastaParser

METASTUDENT = Path("/usr/share/metastudent-data/dataset_201401")
EXAMPLE_QUERIES = Path("/usr/share/doc/mmseqs2/example-data/QUERY.fasta.gz")
PROTEOMES = ("ecoli", "yeast", "bsubtilis")


def read_fasta(path: Path) -> list[tuple[str, str]]:
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        return [(title.split()[0], sequence) for title, sequence in SimpleFastaParser(file)]  # type: ignore[no-untyped-call]


def fasta_lines(records: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (f">{name}\n{sequence}\n" for name, sequence in records)


def write_once(path: Path, lines: Callable[[], Iterable[str]]) -> Path:
    """A file that exists is complete, so an interrupted preparation can be run again."""
    if not path.exists():
        partial = path.with_name(f"{path.name}.partial")
        with partial.open("w") as file:
            file.writelines(lines())
        partial.replace(path)
    return path


def table_rows(data: Path, proteome: str) -> list[dict[str, str]]:
    with gzip.open(data / "entries" / f"{proteome}.tsv.gz", "rt") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def swissprot_records() -> Iterator[tuple[str, str]]:
    database = METASTUDENT / "MFO" / "goasp.fasta"
    command = ["blastdbcmd", "-db", str(database), "-entry", "all"]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    for title, sequence in SimpleFastaParser(iter(listing.splitlines())):  # type: ignore[no-untyped-call]
        yield title.partition("|")[0], sequence


def go_labels(aspect: str) -> Iterator[tuple[str, list[str]]]:
    with (METASTUDENT / aspect / "goasp_annot.dat").open() as file:
        for accession, *terms in map(str.split, file):
            yield accession, sorted(set(terms))


def label_lines() -> Iterator[str]:
    yield "accession\tclass\n"
    for accession, terms in go_labels("MFO"):
        yield from (f"{accession}\t{term}\n" for term in terms)


def flat_file_entries(work: Path, data: Path) -> Iterator[str]:
    with (METASTUDENT / "nameMapping.txt").open() as file:
        names = dict(line.rstrip("\n").replace(";", ",").split("\t")[:2] for line in file)
    terms_of = defaultdict(list)
    for aspect, letter in (("CCO", "C"), ("MFO", "F"), ("BPO", "P")):
        for accession, terms in go_labels(aspect):
            terms_of[accession] += [(term, f"{letter}:{names.get(term, term)}") for term in terms]
    return flat_file.entries(
        dict(read_fasta(work / "swissprot.fasta")),
        terms_of,
        [row for proteome in PROTEOMES for row in table_rows(data, proteome)],
        data / "native" / "mixed_2025.dat.gz",
    )


def prepare_flat_file(work: Path, data: Path) -> Path:
    return write_once(work / "generated.dat", lambda: flat_file_entries(work, data))


def prepare(work: Path, data: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    write_once(work / "swissprot.fasta", lambda: fasta_lines(swissprot_records()))
    write_once(work / "swissprot_go.tsv", label_lines)
    proteomes = {
        name: [(row["Entry"], row["Sequence"]) for row in table_rows(data, name) if row["Sequence"]]
        for name in PROTEOMES
    }
    three = [record for records in proteomes.values() for record in records]
    # Plain accessions, because each program shortens `sp|P12345|NAME` in its own way.
    examples = [(name.split("|")[1], sequence) for name, sequence in read_fasta(EXAMPLE_QUERIES)]
    sets = proteomes | {
        "proteomes": three,
        "proteomes_sample": three[:: len(three) // 600][:600],
        "ecoli_sample": proteomes["ecoli"][::20][:200],
        "yeast_sample": proteomes["yeast"][::30][:200],
        "queries": examples,
        "queries_sample": examples[:200],
        "one": examples[:1],
    }
    for name, records in sets.items():
        write_once(work / f"{name}.fasta", fasta_lines(records).__iter__)


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--work", type=Path, required=True, help="folder for all files made")
    parser.add_argument("--data", type=Path, required=True, help="folder that holds entries/")
    return parser
