"""The one spelling of each field of an Entry, whichever format it came in."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ...errors import InputError
from ...limits import MAX_SEQUENCE_LENGTH
from ...records import Entry
from ...scheme import PATH_SEPARATOR
from ..schemes.notation import EC_NUMBER
from .identifiers import split_names

ANNOTATION = frozenset(Entry.__slots__) - {"accession", "private", "missing"}
"""The fields that a source may or may not carry."""

NAME_PREFIXES = {
    "EC": "EC ",
    "Allergen": "allergen ",
    "CD_antigen": "CD antigen ",
    "Biotech": "biotech ",
}

_EVIDENCE = re.compile(r" ?\{(?:ECO:|E[ACIP][0-9])[^{}]*\}")
_EC_IN_NAME = re.compile(rf"\(EC ({EC_NUMBER.pattern})\)")
_MOLECULE = re.compile(r"\[.{1,300}?\]: ")
_CERTAINTY = re.compile(r" ?\((?:By similarity|Potential|Probable)\)", re.IGNORECASE)
_PART = re.compile(
    r"(.+?) (?:(?:inner |outer )?membrane|intermembrane space|lumen|matrix|stroma|envelope"
    r"|thylakoid)"
)
_NO_COMPARTMENT = re.compile(r"(?i)(?:.*\b)?(?:cell|cellular|extracellular|host|basement)")


def distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(filter(None, values))))


def without_evidence(text: str) -> str:
    return _EVIDENCE.sub("", text) if "{" in text else text


def with_synonyms(names: Sequence[str]) -> str:
    """`First (second) (third)`, as protein and organism names are written."""
    return f"{names[0]} ({') ('.join(names[1:])})" if len(names) > 1 else "".join(names)


def protein_name(
    names: Sequence[str],
    chains: Sequence[Sequence[str]],
    domains: Sequence[Sequence[str]],
    flags: str,
) -> str:
    """The "Protein names" cell of UniProt's tables."""
    text = with_synonyms(names)
    if chains:
        text += f" [Cleaved into: {'; '.join(map(with_synonyms, chains))}]"
    if domains:
        text += f" [Includes: {'; '.join(map(with_synonyms, domains))}]"
    if "Fragment" in flags:
        text += " (Fragments)" if "Fragments" in flags else " (Fragment)"
    return text


def ec_numbers(name: str) -> tuple[str, ...]:
    """The EC numbers that a protein name carries."""
    return distinct(_EC_IN_NAME.findall(name)) if "(EC " in name else ()


def function_text(comments: Iterable[str]) -> str:
    """FUNCTION comments as one text, without evidence or the isoform that each is about."""
    sentences = []
    for comment in comments:
        text = without_evidence(comment.replace(". {ECO:", " {ECO:")).strip()
        if molecule := _MOLECULE.match(text):
            text = text[molecule.end() :]
        if text := text.rstrip(".; "):
            sentences.append(text + ".")
    return " ".join(sentences)


def locations_in(comments: Iterable[str]) -> tuple[str, ...]:
    """The paths that SUBCELLULAR LOCATION comments name, from their flat-file or table text."""
    paths: list[str] = []
    for comment in comments:
        paths += _comment_paths(without_evidence(comment.partition("Note=")[0]))
    return distinct(paths)


@lru_cache(maxsize=4096)
def _comment_paths(comment: str) -> tuple[str, ...]:
    places = _CERTAINTY.sub("", comment).rpartition(": ")[2]
    # What follows a semicolon is topology and orientation.
    return tuple(location_path(each.partition(";")[0]) for each in places.split(". "))


def location_path(place: str) -> str:
    """`Cytoplasm, cytoskeleton` as a path. A membrane or lumen goes under its organelle."""
    levels: list[str] = []
    for name in filter(None, place.strip(". ").split(", ")):
        nested = [name[0].upper() + name[1:]]
        for _ in range(2):  # As deep as `Chloroplast thylakoid membrane`.
            if (part := _PART.fullmatch(nested[0])) and not _NO_COMPARTMENT.fullmatch(part[1]):
                nested.insert(0, part[1])
        above = levels[-1] if levels else ""
        levels += [each for each in nested[:-1] if not above.startswith(each)] + nested[-1:]
    return PATH_SEPARATOR.join(dict.fromkeys(levels))


def loci_and_genes(loci: str, genes: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Ordered locus names, and all other gene names, from two texts that list them."""
    ordered = set(split_names(loci))
    return tuple(sorted(ordered)), tuple(sorted(set(split_names(genes)) - ordered))


def checked_sequence(sequence: str, path: str, line: int, length: int | None = None) -> str:
    """The sequence, if it is all letters, within the limit and as long as its record says."""
    if len(sequence) > MAX_SEQUENCE_LENGTH:
        raise InputError(f"the sequence is over {MAX_SEQUENCE_LENGTH:,} residues long", path, line)
    if sequence and not (sequence.isascii() and sequence.encode().isalpha()):
        raise InputError("the sequence holds characters that are not amino acids", path, line)
    if length is not None and length != len(sequence):
        cause = f"the sequence has {len(sequence)} residues, but its entry says {length}"
        raise InputError(cause, path, line)
    return sequence.upper()


def taxon_id(text: str) -> int:
    """An NCBI taxon id, or a ValueError. Data frames write a column with gaps as `9606.0`."""
    if not re.fullmatch(r"[0-9]{1,9}(?:\.0+)?", text):
        raise ValueError(f"'{text:.40}' is not a taxon id")
    return int(text.partition(".")[0])
