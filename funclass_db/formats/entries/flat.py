"""UniProt flat files of any year.

Most of an entry is references, features and cross-references that are of no use here, so the
parser jumps between the line types that it wants and never walks the lines in between.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ...errors import InputError
from ...records import Entry
from ..files.source import Source
from . import fields

_OPENING = re.compile(
    r"\s*ID   (\S++).* ([0-9]{1,9}) AA\. *\n((?:AC   \w.*\n)++)"
    r"(?:DT.*\n|\*\*.*\n)*+((?:DE   .*\n)*+)((?:GN   .*\n)*+)"
    r"((?:O[SGCX]   .*\n)*+)"
)
_FUNCTION = re.compile(r"-!- FUNCTION:(.*(?:\nCC    .*)*+)")
_LOCATION = re.compile(r"-!- SUBCELLULAR LOCATION:(.*(?:\nCC    .*)*+)")
_GO = re.compile(r"\nDR   GO; (GO:[0-9]{7});(?:.*; ([A-Z]{2,3})[:.])?")
_INTERPRO = re.compile(r"; (IPR[0-9]{6});")
_KEYWORDS = re.compile(r"(?:\nKW   .*)++")
_NAME_FIELD = re.compile(r"\nDE ++(?:(Contains:|Includes:|Flags:.*)|(?:\w++: )?(\w++)=(.*);)")
_GENE_FIELD = re.compile(r"\b(\w++)=([^;]*)")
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
        while opening := _OPENING.match(text, start):
            entry, start = _entry(text, opening)
            entries.append(entry)
        if text[start:].strip():
            raise InputError("an entry must start with its ID and AC lines; is it cut off?")
    except InputError as error:
        start = len(text) - len(text[start:].lstrip())
        raise InputError(error.cause, chunk.path, chunk.line + text.count("\n", 0, start)) from None
    return entries


def _entry(text: str, opening: re.Match[str]) -> tuple[Entry, int]:
    """The entry, and where it ends."""
    entry_name, length, accession_lines, name_lines, gene_lines, organism_lines = opening.groups()
    accession, *secondary = accession_lines[5:].replace("\nAC", "").replace(";", " ").split()
    body = opening.end() - 1
    # str.find leaps by the length of what it seeks, unless that ends in a common character.
    tail = text.find("\nSQ   SEQUENCE", body)
    end = text.find("\n//", tail) if tail >= 0 else -1
    if end < 0:
        raise InputError(f"entry {entry_name:.40} is cut off: it lacks its sequence or its //")
    # An entry that has lost its end takes the next one's sequence, which the length gives away.
    residues = text[text.find("\n", tail + 1) : end].encode().translate(None, b" \n").decode()
    sequence = fields.checked_sequence(residues, "", 0, int(length))

    # The line types come in a fixed order, so each search starts where the last one ended.
    comments = _first(text, "\nCC   -!-", body, tail, body)
    links = _first(text, "\nDR", comments, tail, tail)
    keywords = _first(text, "\nKW", links if links < tail else comments, tail, tail)
    keyword_lines = _KEYWORDS.match(text, keywords, tail)

    name = _name(name_lines)
    organism, taxon_id, lineage = _organism(organism_lines)
    loci, genes = _genes(gene_lines)
    entry = Entry(
        accession=accession,
        entry_name=entry_name,
        name=name,
        organism=organism,
        taxon_id=taxon_id,
        lineage=lineage,
        function=fields.function_text(map(_comment, _FUNCTION.findall(text, comments, links))),
        keywords=_keywords(keyword_lines[0]) if keyword_lines else (),
        locations=fields.locations_in(map(_comment, _LOCATION.findall(text, comments, links))),
        ec=fields.ec_numbers(name),
        interpro=_links(_INTERPRO, "; IPR", text, links, keywords),
        go=_links(_GO, "\nDR   GO; GO:", text, links, keywords),
        sequence=sequence,
        secondary_accessions=fields.distinct(secondary),
        loci=loci,
        genes=genes,
    )
    return entry, end + 3


def _first(text: str, code: str, start: int, end: int, otherwise: int) -> int:
    found = text.find(code, start, end)
    return found if found >= 0 else otherwise


def _links(pattern: re.Pattern[str], mark: str, text: str, start: int, end: int) -> tuple[Any, ...]:
    """Run the pattern only from the first line that has the mark to the last."""
    first = text.find(mark, start, end)
    if first < 0:
        return ()
    last = text.find("\n", text.rfind(mark, first, end) + 1)
    return tuple(sorted(set(pattern.findall(text, first, last))))


def unwrap(text: str) -> str:
    """Join lines whose codes are gone. A line that breaks at a hyphen goes on without a space."""
    if " \n" in text:
        text = "\n".join(map(str.rstrip, text.split("\n")))
    if "-\n" in text:
        text = _BROKEN_WORD.sub("-", text)
    return text.replace("\n", " ").strip()


def _comment(lines: str) -> str:
    return unwrap(lines.replace("\nCC       ", "\n"))


def _keywords(lines: str) -> tuple[str, ...]:
    text = fields.without_evidence(lines.replace("\nKW  ", ""))
    return fields.distinct(map(str.strip, text.rstrip(". ").split(";")))


def _name(lines: str) -> str:
    lines = fields.without_evidence(lines)
    if "Name: " not in lines:  # Until 2008 the name was running text, much as in the tables.
        text = unwrap(lines[5:].replace("\nDE   ", "\n"))
        return text.removesuffix(".").replace("[Contains: ", "[Cleaved into: ")
    names = current = list[str]()
    parts: dict[str, list[list[str]]] = {"Contains:": [], "Includes:": []}
    flags = ""
    for section, kind, value in _NAME_FIELD.findall("\n" + lines):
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
        return fields.without_evidence(unwrap("\n".join(texts))).removesuffix(".")

    taxon = _TAXON.search(lines)
    lineage = tuple(filter(None, map(str.strip, joined("OC").split(";"))))
    return joined("OS"), int(taxon[1]) if taxon else None, lineage
