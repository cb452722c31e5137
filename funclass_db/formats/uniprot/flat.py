"""UniProt flat files of any year.

Most of an entry is references, features and cross-references that are of no use here, so the
parser jumps between the line types that it wants and never walks the lines in between.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...errors import InputError
from ...records import Entry
from ..source import Source
from . import fields

_OPENING = re.compile(
    r"\s*ID   (\S+).*\n((?:AC   .*\n)++)(?:DT.*\n|\*\*.*\n)*+((?:DE   .*\n)*+)((?:GN   .*\n)*+)"
    r"((?:O[SGCX]   .*\n)*+)"
)
_SEQUENCE_LINE = re.compile(r"\nSQ   SEQUENCE +([0-9]{1,9}) AA.*")
_FUNCTION = re.compile(r"-!- FUNCTION:(.*(?:\nCC    .*)*+)")
_LOCATION = re.compile(r"-!- SUBCELLULAR LOCATION:(.*(?:\nCC    .*)*+)")
_GO = re.compile(r"\nDR   GO; (GO:[0-9]{7});(?:.*; ([A-Z]{2,3})[:.])?")
_INTERPRO = re.compile(r"\nDR   (?:InterPro|INTERPRO); (IPR[0-9]{6})")
_KEYWORDS = re.compile(r"(?:\nKW   .*)++")
_NAME_FIELD = re.compile(r"(Contains:|Includes:|Flags:.*)|(\w+)=(.*);")
_GENE_FIELD = re.compile(r"(\w+)=([^;]*)")
_TAXON = re.compile(r"NCBI_TaxID=([0-9]{1,9})", re.IGNORECASE)
_BROKEN_WORD = re.compile(r"-\n(?<=\S-\n)(?!(?:and|or|to) )")


class Chunk(NamedTuple):
    """Whole entries as text. It can be sent to another process."""

    text: str
    path: str
    line: int


def is_flat(source: Source) -> bool:
    return bool(re.match(r"ID   .* AA\.\s", source.head))


def flat_chunks(source: Source) -> Iterator[Chunk]:
    for line, text in source.chunks("\n//", 3):
        yield Chunk(text, source.name, line)


def parse_chunk(chunk: Chunk) -> list[Entry]:
    text, entries, start = chunk.text, [], 0
    try:
        while (end := text.find("\n//", start)) >= 0:
            entries.append(_entry(text, start, end))
            start = end + 3
        if text[start:].strip():
            raise InputError("the file is cut off: its last entry has no closing //")
    except InputError as error:
        start = len(text) - len(text[start:].lstrip())
        raise InputError(error.cause, chunk.path, chunk.line + text.count("\n", 0, start)) from None
    return entries


def _entry(text: str, start: int, end: int) -> Entry:
    opening = _OPENING.match(text, start, end + 1)
    if not opening:
        raise InputError("an entry must start with its ID and AC lines")
    entry_name, accession_lines, name_lines, gene_lines, organism_lines = opening.groups()
    accessions = accession_lines[5:].replace("\nAC", "").replace(";", " ").split()
    body = opening.end() - 1
    tail = text.rfind("\nSQ   ", body, end)
    declared = _SEQUENCE_LINE.match(text, tail, end) if tail >= 0 else None
    if not declared or not accessions or text.find("\nID   ", body, end) >= 0:
        raise InputError(f"entry {entry_name:.40} is incomplete")
    sequence = text[declared.end() : end].encode().translate(None, b" \n").decode()

    # The line types come in a fixed order, so each search starts where the last one ended.
    comments = _first(text, "\nCC   ", body, tail, body)
    links = _first(text, "\nDR   ", comments, tail, tail)
    keywords = _first(text, "\nKW   ", links if links < tail else comments, tail, tail)
    keyword_lines = _KEYWORDS.match(text, keywords, tail)

    name = _name(name_lines)
    organism, taxon_id, lineage = _organism(organism_lines)
    loci, genes = _genes(gene_lines)
    return Entry(
        accession=accessions[0],
        entry_name=entry_name,
        name=name,
        organism=organism,
        taxon_id=taxon_id,
        lineage=lineage,
        function=fields.function_text(map(_comment, _FUNCTION.findall(text, comments, links))),
        keywords=_keywords(keyword_lines[0]) if keyword_lines else (),
        locations=fields.locations_in(map(_comment, _LOCATION.findall(text, comments, links))),
        ec=fields.ec_numbers(name),
        interpro=fields.distinct(_INTERPRO.findall(text, links, keywords)),
        go=tuple(sorted(set(_GO.findall(text, links, keywords)))),
        sequence=fields.checked_sequence(sequence, "", 0, int(declared[1])),
        secondary_accessions=fields.distinct(accessions[1:]),
        loci=loci,
        genes=genes,
    )


def _first(text: str, code: str, start: int, end: int, otherwise: int) -> int:
    found = text.find(code, start, end)
    return found if found >= 0 else otherwise


def _unwrap(text: str) -> str:
    """Join lines whose codes are gone. A line that breaks at a hyphen goes on without a space."""
    if " \n" in text:
        text = "\n".join(map(str.rstrip, text.split("\n")))
    if "-\n" in text:
        text = _BROKEN_WORD.sub("-", text)
    return text.replace("\n", " ").strip()


def _comment(lines: str) -> str:
    return _unwrap(lines.replace("\nCC       ", "\n"))


def _keywords(lines: str) -> tuple[str, ...]:
    text = fields.without_evidence(lines.replace("\nKW  ", ""))
    return fields.distinct(map(str.strip, text.rstrip(". ").split(";")))


def _name(lines: str) -> str:
    lines = fields.without_evidence(lines)
    if "Name: " not in lines:  # Until 2008 the name was running text, much as in the tables.
        text = _unwrap(lines[5:].replace("\nDE   ", "\n"))
        return text.removesuffix(".").replace("[Contains: ", "[Cleaved into: ")
    names = current = list[str]()
    parts: dict[str, list[list[str]]] = {"Contains:": [], "Includes:": []}
    flags = ""
    for section, kind, value in _NAME_FIELD.findall(lines):
        if not section:
            current.append(fields.NAME_PREFIXES.get(kind, "") + value)
        elif section in parts:
            parts[section].append(current := [])
        else:
            flags += section
    return fields.protein_name(names, parts["Contains:"], parts["Includes:"], flags)


def _genes(lines: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    text = fields.without_evidence(lines[5:].replace("\nGN  ", ""))
    if "=" not in text:  # Until 2004: `(ABC OR B0001) AND DEF.`
        return fields.loci_and_genes("", re.sub(r" OR | AND |[()]|\.\s*$", " ", text))
    loci = genes = ""
    for kind, names in _GENE_FIELD.findall(text):
        if kind == "OrderedLocusNames":
            loci += " " + names
        else:
            genes += " " + names
    return fields.loci_and_genes(loci, genes)


@lru_cache(maxsize=16384)
def _organism(lines: str) -> tuple[str, int | None, tuple[str, ...]]:
    def joined(code: str) -> str:
        texts = [line[5:] for line in lines.split("\n") if line.startswith(code)]
        return fields.without_evidence(_unwrap("\n".join(texts))).removesuffix(".")

    taxon = _TAXON.search(lines)
    lineage = tuple(filter(None, map(str.strip, joined("OC").split(";"))))
    return joined("OS"), int(taxon[1]) if taxon else None, lineage
