"""Generate a flat file the size of Swiss-Prot, to load an import as the real one would.

Accessions, sequences and GO terms are real as far as they go; the entries beyond them are
mutated copies. Proteins with the same GO terms form a family, whose name, FUNCTION, keywords
and domains are those of a real entry with a term in common, varied with pieces of others.
Reference, cross-reference and feature lines come from unrelated real entries, and weights and
checksums are fillers. The file measures speed and size, never accuracy.
"""

import gzip
import hashlib
import itertools
import random
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ENTRIES = 575_000
ORGANISMS = 14_000
LOCATIONS = {"Cell membrane", "Cytoplasm", "Mitochondrion", "Nucleus", "Periplasm", "Secreted"}
Row = Mapping[str, str]
Term = tuple[str, str]
"""A GO id, and its aspect letter and name as a DR line gives them."""


class Template(NamedTuple):
    """The lines of a real entry that say nothing of its function."""

    species: str
    lineage: str
    references: str
    cross_references: str
    features: str


class Family(NamedTuple):
    description: str
    comments: str
    cross_references: str
    keywords: str


def wrapped(prefix: str, text: str, continuation: str = "") -> str:
    lines = textwrap.wrap(
        text,
        80,
        initial_indent=prefix,
        subsequent_indent=continuation or prefix,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return "".join(f"{line}\n" for line in lines)


def read_templates(path: Path) -> Iterator[Template]:
    with gzip.open(path, "rt") as file:
        entries = file.read().split("\n//\n")[:-1]
    for entry in entries:

        def lines(pattern: str, most: int, entry: str = entry) -> str:
            return "".join(re.findall(pattern, entry, re.MULTILINE)[:most])

        yield Template(
            species=" ".join(lines(r"^OS   (.*)", 1).rstrip(".").split()[:2]),
            lineage=lines(r"^OC .*\n", 9),
            references=lines(r"^RN .*\n(?:R[^N] .*\n)*", 2),
            cross_references=lines(r"^DR   (?!GO;|InterPro;).*\n", 30),
            features=lines(r"^FT   \S.*\n(?:FT    .*\n)*", 7),
        )


def items(cell: str | None) -> list[str]:
    return [item.strip() for item in (cell or "").split(";") if item.strip()]


def sentences(row: Row) -> list[str]:
    text = re.sub(r"FUNCTION: |\s*\{ECO:[^}]*\}\.?;?", "", row.get("Function [CC]", ""))
    return [f"{sentence.rstrip('.')}." for sentence in text.split(". ") if sentence.strip()]


def make_family(terms: Sequence[Term], row: Row, other: Row, rng: random.Random) -> Family:
    name = row["Protein names"].split(" (")[0].replace(";", ",") or "Uncharacterized protein"
    suffix = rng.choice(["", f" {rng.randint(1, 30)}", f" homolog {rng.randint(1, 9)}"])
    description = f"DE   RecName: Full={name}{suffix};\n"
    description += "".join(f"DE            EC={ec};\n" for ec in items(row.get("EC number")))
    comments = ""
    if function := " ".join(sentences(row)[:4] + sentences(other)[:1]):
        text = f"FUNCTION: {function} {{ECO:0000250}}."
        comments = wrapped("CC   -!- ", text, "CC       ")
    keywords = sorted({*items(row.get("Keywords")), *items(other.get("Keywords"))[:2]})
    places = [word for word in keywords if word in LOCATIONS]
    if places:
        comments += wrapped("CC   -!- ", f"SUBCELLULAR LOCATION: {'. '.join(places)}.", "CC       ")
    domains = sorted({*items(row.get("InterPro")), *items(other.get("InterPro"))[:1]})
    links = [f"DR   GO; {term}; {label}; IEA:InterPro.\n" for term, label in terms]
    links += [f"DR   InterPro; {domain}; -.\n" for domain in domains]
    # A keyword is never split between lines.
    joined = "; ".join(word.replace(" ", "\0") for word in keywords)
    keyword_lines = wrapped("KW   ", f"{joined}.").replace("\0", " ") if keywords else ""
    return Family(description, comments, "".join(links), keyword_lines)


def sequence_lines(sequence: str) -> str:
    checksum = hashlib.sha256(sequence.encode()).hexdigest()[:16].upper()
    tens = [sequence[start : start + 10] for start in range(0, len(sequence), 10)]
    rows = "".join(f"     {' '.join(tens[row : row + 6])}\n" for row in range(0, len(tens), 6))
    size = len(sequence)
    return f"SQ   SEQUENCE   {size} AA;  {110 * size} MW;  {checksum} CRC64;\n{rows}//\n"


def proteins(sequences: Mapping[str, str], rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """Accession, the real accession that it stands for, and sequence."""
    yield from ((accession, accession, text) for accession, text in sequences.items())
    for number, accession in enumerate(rng.choices(list(sequences), k=ENTRIES)):
        letters = list(sequences[accession])
        for place in rng.sample(range(len(letters)), len(letters) // 10):
            letters[place] = rng.choice(letters)
        yield f"Z9Z{number // 1000:03}A{number % 1000:03}", accession, "".join(letters)


def entries(
    sequences: Mapping[str, str],
    terms_of: Mapping[str, Sequence[Term]],
    rows: Sequence[Row],
    real_flat_file: Path,
) -> Iterator[str]:
    rng = random.Random(0)
    templates = list(read_templates(real_flat_file))
    rows_with = defaultdict(list)
    for row in rows:
        for term in items(row.get("Gene Ontology IDs")):
            rows_with[term].append(row)
    families: dict[tuple[Term, ...], Family] = {}
    for number, (accession, source, sequence) in enumerate(
        itertools.islice(proteins(sequences, rng), ENTRIES)
    ):
        terms = tuple(terms_of[source])
        if terms not in families:
            pools = [rows_with[term] for term, _ in terms if term in rows_with]
            pool = min(pools, key=len) if pools else rows
            families[terms] = make_family(terms, rng.choice(pool), rng.choice(rows), rng)
        family = families[terms]
        taxon = int(ORGANISMS ** rng.random())  # a few organisms have most of the entries
        organism, template = templates[taxon % len(templates)], rng.choice(templates)
        yield (
            f"ID   {f'{accession}_G{taxon:04X}':<23} Reviewed; {len(sequence):>11} AA.\n"
            f"AC   {accession};\n"
            "DT   01-JAN-2014, integrated into UniProtKB/Swiss-Prot.\n"
            "DT   01-JAN-2014, sequence version 1.\n"
            "DT   01-JAN-2014, entry version 1.\n"
            f"{family.description}"
            f"GN   Name=gen{number % 90_000}; OrderedLocusNames=G{taxon}_{number};\n"
            f"OS   {organism.species} (strain G{taxon}).\n"
            f"{organism.lineage}"
            f"OX   NCBI_TaxID={9_000_000 + taxon};\n"
            f"{template.references}{family.comments}"
            f"{template.cross_references}{family.cross_references}"
            "PE   3: Inferred from homology;\n"
            f"{family.keywords}{template.features}{sequence_lines(sequence)}"
        )
