"""Seeded bases of many kinds, drawn from Swiss-Prot, and queries that are mostly outsiders."""

import csv
import gzip
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from funclass_db.formats.schemes.class_resolver import ClassResolver
from funclass_db.scheme import Notation, Scheme

CATALYTIC = "GO:0003824"
MAX_INSTANCES = 5000
Labels = dict[str, tuple[str, ...]]
"""Each protein's most specific classes. One whose classes are unknown is absent."""


class Protein(NamedTuple):
    sequence: str
    numbers: tuple[str, ...]
    terms: tuple[str, ...]


class Labelling(NamedTuple):
    name: str
    labels: Labels
    scheme: Scheme
    partial: Labels
    """Proteins that are known only in part, which a base may hold but no query is."""


def table_rows(path: Path) -> Iterator[dict[str, str]]:
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def read_proteins(path: Path, left_out: Iterable[Path], ontology: Scheme) -> dict[str, Protein]:
    """Without the proteins that have an accession or a sequence of the tables left out."""
    banned = {row[key] for t in left_out for row in table_rows(t) for key in ("Entry", "Sequence")}
    return {
        row["Entry"]: Protein(
            row["Sequence"],
            tuple(filter(None, row["EC number"].split("; "))),
            tuple(term for term in row["Gene Ontology IDs"].split("; ") if term in ontology),
        )
        for row in table_rows(path)
        if banned.isdisjoint((row["Entry"], row["Sequence"]))
    }


def labellings(proteins: dict[str, Protein], ontology: Scheme) -> list[Labelling]:
    """Flat, tree and ontology classes, from exact activities to broad processes."""
    term_sets = {each.terms for each in proteins.values()}
    closures = {terms: ontology.closure(terms) for terms in term_sets}
    specific = {terms: ontology.most_specific(terms) for terms in term_sets}
    numbers = {
        key: each.numbers
        for key, each in proteins.items()
        if "-" not in "".join(each.numbers)
        and (each.numbers or CATALYTIC not in closures[each.terms])
    }
    partial = {k: p.numbers for k, p in proteins.items() if p.numbers and k not in numbers}

    def flat(levels: int) -> Labels:
        return {
            key: tuple(sorted({"EC_" + "_".join(n.split(".")[:levels]) for n in found}))
            for key, found in numbers.items()
        }

    def processes(depth: int) -> Labels:
        named = {
            terms: tuple(
                f"process {term[3:]}"
                for term in sorted(closure)
                if ontology[term].branch == "biological_process" and ontology.depth(term) == depth
            )
            for terms, closure in closures.items()
        }
        return {key: named[each.terms] for key, each in proteins.items() if named[each.terms]}

    terms = {key: specific[each.terms] for key, each in proteins.items() if each.terms}
    return [
        _labelling("activities", flat(4), "path"),
        _labelling("EC tree", numbers, "ec", partial),
        Labelling("GO", terms, ontology, {}),
        _labelling("kinds of reaction", flat(3), "path"),
        _labelling("processes", processes(6), "path"),
    ]


def _labelling(
    name: str, labels: Labels, notation: Notation, partial: Labels | None = None
) -> Labelling:
    resolver = ClassResolver(Scheme((), notation), closed=False)
    for label in sorted(set[str]().union(*labels.values(), *(partial or {}).values())):
        resolver.resolve(label)
    return Labelling(name, labels, resolver.scheme(), partial or {})


def genome_like(proteins: dict[str, Protein], size: int, draw: random.Random) -> list[str]:
    """Swiss-Prot holds some families hundreds of times over, where a genome holds each once."""
    alike = Counter(each.terms for each in proteins.values())
    keys = {k: draw.expovariate(alike[p.terms] ** -0.5) for k, p in proteins.items()}
    return sorted(keys, key=keys.__getitem__)[:size]


class Shape(NamedTuple):
    a_class: int
    classes: int
    favour_common: float
    """0 draws all classes alike, as a speciality database does; 1 by size, as a genome does."""

    @classmethod
    def drawn(cls, draw: random.Random) -> "Shape":
        a_class = draw.choice([1, 1, 1, 2, 3, 5, 10, 30, 50])
        classes = round(math.exp(draw.uniform(math.log(30), math.log(3000))))
        return cls(a_class, min(classes, MAX_INSTANCES // a_class), draw.choice([0, 0.5, 1]))

    @property
    def is_a_genome(self) -> bool:
        """Hundreds of classes with an instance or two each are what one curated genome gives."""
        return self.a_class <= 2 and self.classes >= 300

    @property
    def is_likely(self) -> bool:
        return self.favour_common >= 0.5 if self.is_a_genome else self.favour_common <= 0.5


def narrow_base(labels: Labels, available: set[str], shape: Shape, draw: random.Random) -> Labels:
    """Some of the classes with a few members each, and now and then some negatives."""
    a_class, count, favour_common = shape
    members = defaultdict(list)
    for key, classes in labels.items():
        if key in available:
            for each in classes or [""]:
                members[each].append(key)
    negatives = members.pop("", [])
    keys = {c: draw.expovariate(len(m) ** favour_common) for c, m in sorted(members.items())}
    chosen = [
        key
        for each in sorted(keys, key=keys.__getitem__)[:count]
        for key in draw.sample(members[each], min(a_class, len(members[each])))
    ]
    if negatives and draw.random() < 0.25:
        chosen += draw.sample(negatives, round(len(chosen) * draw.uniform(0.2, 1)))
    return {key: labels[key] for key in chosen}


def one_a_class(labels: Labels, available: list[str], size: int, draw: random.Random) -> list[str]:
    """One member each of the classes that few genomes have: all but the largest third."""
    members = defaultdict(list)
    for key in available:
        if len(labels.get(key, ())) == 1:
            members[labels[key]].append(key)
    rare = sorted(members, key=lambda each: (len(members[each]), each))[: len(members) * 2 // 3]
    return [draw.choice(members[each]) for each in draw.sample(rare, min(size, len(rare)))]


def whole_base(labels: Labels, available: list[str], size: int, draw: random.Random) -> Labels:
    """Proteins of every class, as a lab has them from its genomes."""
    return {key: labels[key] for key in draw.sample(available, size) if key in labels}
