"""An entry's annotation as features: words, keywords, domains and the like."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from ...evidence.base_view import BaseView
from ...records import Entry
from ...scheme import PATH_SEPARATOR
from ...support.annotation_text import function_gist

BLOCKS = {
    "name": 1.0,
    "word": 1.5,
    "stem": 1.0,
    "phrase": 0.5,
    "keyword": 1.0,
    "domain": 0.7,
    "EC": 0.3,
    "term": 2.0,
    "location": 0.3,
    "gene family": 1.0,
    "near locus": 0.5,
    "homologue": 0.5,
}
"""Each kind of feature, with its share of a fully annotated entry's squared length."""

STEM_LENGTH = 5
LOCUS_WINDOWS = (4, 16)
"""Genes this close in a genome's numbering often share an operon, an island or a prophage."""

_EC_NUMBER = re.compile(r"\bEC[ :]\d[\w.-]*")
_LOCUS = re.compile(r"(.*?)(\d{2,9})\D?")
_BOOKKEEPING = {"Reference proteome", "Complete proteome", "3D-structure"}

Features = list[list[str]]
"""One list for each of `BLOCKS`, without repeats."""


def features_of(entry: Entry) -> Features:
    name = _words(_EC_NUMBER.sub("", entry.name))
    function = _words(_EC_NUMBER.sub("", entry.function))
    genes = [gene.lower() for gene in (entry.entry_name.partition("_")[0], *entry.genes) if gene]
    if genes[:1] == [entry.accession.lower()]:  # unreviewed entries are named by accession
        del genes[0]
    blocks: list[Iterable[str]] = [
        name + _pairs(name),
        name + function + genes,
        [word[:STEM_LENGTH] for word in name + function],
        _pairs(function),
        [each for each in entry.keywords if each not in _BOOKKEEPING],
        entry.interpro,
        [prefix for number in entry.ec for prefix in _prefixes(number)],
        [term for term, _ in entry.go],
        [part for path in entry.locations for part in path.split(PATH_SEPARATOR)],
        [gene[:3] for gene in genes[:1]],
        _windows(entry.loci),
        [f"{entry.accession} (own)" if entry.private else entry.accession] * bool(entry.accession),
    ]
    return [list(dict.fromkeys(block)) for block in blocks]


def is_annotated(entry: Entry) -> bool:
    """A name does not count, as any FASTA title gives one; nor do fields that may be labels."""
    return bool(entry.function or entry.keywords or entry.interpro)


def label_field(view: BaseView) -> str:
    """The field of an entry that speaks in the base's own classes, if any."""
    by_notation = {"ec": "ec", "ontology": "go"}
    return view.label_source or by_notation.get(view.scheme.notation, "")


def without_labels(entry: Entry, view: BaseView) -> Entry:
    """The entry as it would be if nobody had labelled it yet."""
    match label_field(view):
        case "ec":
            return replace(entry, ec=())
        case "go":
            return replace(entry, go=())
        case "location":
            places = {each.id.rpartition(PATH_SEPARATOR)[2] for each in view.scheme}
            keywords = tuple(each for each in entry.keywords if each not in places)
            return replace(entry, locations=(), keywords=keywords)
    return entry


def _words(text: str) -> list[str]:
    words = function_gist(text).split()
    return [w[:-1] if w[-1] == "s" and len(w) > 4 else w for w in words if len(w) > 1]


def _pairs(words: list[str]) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(words)]


def _prefixes(ec_number: str) -> list[str]:
    parts = [part for part in ec_number.split(".") if part != "-"]
    return [".".join(parts[: depth + 1]) for depth in range(len(parts))]


def _windows(loci: Sequence[str]) -> list[str]:
    """Overlapping stretches of the genome, so that closer genes share more of them."""
    return [
        f"{match[1]}{first}..{first + width - 1}"
        for match in filter(None, map(_LOCUS.fullmatch, loci))
        for width in LOCUS_WINDOWS
        for shift in range(0, width, width // 4)
        for first in [(int(match[2]) + shift) // width * width - shift]
    ]
