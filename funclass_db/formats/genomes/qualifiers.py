"""A feature's qualifiers, named as in GenBank, spelled for each format."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from urllib.parse import quote

from .genbank import MARGIN

Qualifiers = Sequence[tuple[str, str]]
Annotator = Callable[[str, Qualifiers], Qualifiers]
"""From a CDS's name and the qualifiers that it has, those to add."""

_WIDTH = 79 - MARGIN
_UNQUOTED = ("transl_table", "transl_except")
_PLAIN = " !\"#$'()*+/:<>?@[\\]^`{|}"
# GFF3 reserves the attributes that start with a capital. The others are spelled as NCBI does.
_ATTRIBUTES = {"note": "Note", "db_xref": "Ontology_term", "ID": "ID", "Parent": "Parent"}
_GO_TERM = re.compile(r"GO:([0-9]+) - (.*) \[Evidence (\w+)\]", re.DOTALL)


def ascii_line(text: str) -> str:
    """All that a flat file can hold of a text."""
    plain = " ".join(text.split()).encode("ascii", "backslashreplace").decode()
    return re.sub(r"[\x00-\x1f\x7f]", "?", plain)


def flat_lines(qualifiers: Qualifiers, margin: str) -> Iterator[str]:
    """For GenBank or, if the `margin` starts with FT, for EMBL, which lacks NCBI's `GO_` ones."""
    for key, value in qualifiers:
        if not (margin.startswith("FT") and key.startswith("GO_")):
            yield from (f"{margin}{each}\n" for each in _wrapped(key, value))


def _wrapped(key: str, value: str) -> list[str]:
    """Quotes are doubled, and no line is broken where it would read as the qualifier's end."""
    if key in _UNQUOTED or not value:
        return [f"/{key}={value}".removesuffix("=")]
    if key == "translation":
        return re.findall(f'.{{1,{_WIDTH - 1}}}"$|.{{1,{_WIDTH}}}(?!"$)', f'/{key}="{value}"')
    glued = re.sub(r'(?<=") | (?=/)', "\0", ascii_line(value).replace('"', '""'))
    lines = textwrap.wrap(
        f'/{key}="{glued}"', _WIDTH, break_long_words=False, break_on_hyphens=False
    )
    return [line.replace("\0", " ") for line in lines]


def with_attributes(attributes: str, qualifiers: Iterable[tuple[str, str]]) -> str:
    """A row may have each attribute only once, so a value joins those that it has."""
    pairs = [pair for pair in attributes.split(";") if pair.strip() not in ("", ".")]
    for qualifier, value in qualifiers:
        key = _ATTRIBUTES.get(qualifier, qualifier.lower())
        if qualifier.startswith("GO_") and (term := _GO_TERM.fullmatch(value)):
            value = f"{term[2]}|{term[1]}||{term[3]}"
        keys = [pair.partition("=")[0].strip().replace("eC_", "ec_") for pair in pairs]  # Prokka's
        if key not in keys:
            pairs.append(f"{key}=")
        at = keys.index(key) if key in keys else -1
        name, _, values = pairs[at].partition("=")
        added = quote(value or "true", safe=_PLAIN)
        if not values.strip():
            pairs[at] = f"{name}={added}"
        elif key != "product" and added not in values.split(","):
            pairs[at] += f",{added}"
    return ";".join(pairs)
