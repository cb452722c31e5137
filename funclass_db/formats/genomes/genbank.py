"""GenBank and EMBL files.

Biopython parses each CDS and its location. The lines are walked here, since `SeqIO` gives no line
numbers, accepts a cut-off file and cannot copy one unchanged.
"""

import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TextIO

from ...limits import MAX_RECORD_SIZE
from ...records import SequenceRecord
from ..files.source import Source
from ..sequences.residues import checked_protein, letters_of
from .coding import PSEUDOGENE, CdsNames, Contig, Exon, Gene, protein_of

_MARGIN = 21
_WIDTH = 79


class _Parsed(NamedTuple):
    location: str
    qualifiers: dict[str, str]


@dataclass
class _Feature:
    line: int
    margin: str
    """What starts each of its lines: spaces in GenBank, `FT` and spaces in EMBL."""
    texts: list[str] = field(default_factory=list)

    def parsed(self, source: Source) -> _Parsed:
        from Bio.GenBank.Scanner import InsdcScanner

        try:
            with warnings.catch_warnings(action="ignore"):  # about layouts that it reads anyway
                _, location, pairs = InsdcScanner().parse_feature("CDS", self.texts)
        except (AssertionError, ValueError):
            cause = "this CDS has an unclosed quote or bracket, or text outside a qualifier"
            raise source.error(cause, self.line) from None
        qualifiers: dict[str, str] = {}
        for key, value in pairs:
            text = (value or "").removeprefix('"').removesuffix('"').replace('""', '"')
            if key == "transl_except":  # the only one in use here that may come several times
                qualifiers[key] = qualifiers.get(key, "") + text
            else:
                qualifiers.setdefault(key, text.replace("\n", " "))
        return _Parsed(location, qualifiers)


def is_genbank(source: Source) -> bool:
    return bool(re.search(r"^LOCUS {2,}\S|\AID   .* BP\.", source.head[:2000], re.MULTILINE))


def _walk(source: Source) -> Iterator[tuple[int, str, _Feature | None]]:
    """Each line, with the CDS that ended just above it, if one did."""
    in_table, open_since, size = False, 0, 0
    feature = None
    for line, text in source.lines():
        is_row = (in_table and text.startswith("  ")) or text.startswith("FT   ")
        ended = None
        if text.strip() and not (is_row and not text[2:_MARGIN].strip()):
            ended, feature, size = feature, None, 0
            in_table = text.startswith("FEATURES") or (in_table and is_row)
            if is_row and text[2:_MARGIN].strip() == "CDS":
                feature = _Feature(line, text[:2].ljust(_MARGIN))
        if feature:
            feature.texts.append(text[_MARGIN:].strip())
            if (size := size + len(text) + 1) > MAX_RECORD_SIZE:
                raise source.error(f"this CDS is over {MAX_RECORD_SIZE:,} characters", feature.line)
        if text.startswith(("LOCUS ", "ID   ", "//")):
            if open_since and text[0] != "/":
                break
            open_since = 0 if text[0] == "/" else line
        yield line, text, ended
    if open_since:
        raise source.error(
            "the record that starts here is cut off: it has no closing //", open_since
        )


def genbank_proteins(source: Source) -> Iterator[SequenceRecord]:
    """Each CDS by its own translation, else from the DNA; of a GenPept record, the protein."""
    names = CdsNames()
    features: list[_Feature] = []
    contig, opening, first_line = None, [""], 0
    for line, text, feature in _walk(source):
        if feature:
            features.append(feature)
        if text.startswith(("LOCUS ", "ID   ")):
            opening, first_line = text.split(), line
        elif text.startswith("VERSION ") and text[8:].strip():
            opening[1:2] = text.split()[1:2]
        elif text.startswith(("ORIGIN", "SQ   ")):
            contig = Contig(source, line)
        elif text.startswith("//"):
            letters = contig.letters() if contig else ""
            if "aa" in opening[2:]:
                yield checked_protein(SequenceRecord(opening[1], letters, "", first_line))
            else:
                yield from (_protein(each, letters, names, source) for each in features)
            features, contig = [], None
        elif contig:
            contig.add(text)


def _protein(feature: _Feature, contig: str, names: CdsNames, source: Source) -> SequenceRecord:
    location_text, qualifiers = feature.parsed(source)
    name = names.of(qualifiers, feature.line)
    record = SequenceRecord(name, "", qualifiers.get("product", ""), feature.line)
    if "translation" in qualifiers:
        return checked_protein(record._replace(sequence=letters_of(qualifiers["translation"])))
    if qualifiers.keys() & {"pseudo", "pseudogene"}:
        return record._replace(problem=PSEUDOGENE)
    if not contig:
        return checked_protein(record)
    try:
        gene = _gene(location_text, contig, qualifiers.get("codon_start", "1"))
    except (AssertionError, TypeError, ValueError):
        cause = "its location or codon_start does not fit the record's DNA"
        return record._replace(problem=f"not a protein: {cause}")
    return protein_of(record, gene, qualifiers)


def _gene(location_text: str, contig: str, codon_start: str) -> Gene:
    from Bio.SeqFeature import AfterPosition, BeforePosition, Location

    with warnings.catch_warnings(action="ignore"):  # that it mends `90..10` across an origin
        parts = Location.fromstring(location_text, len(contig), circular=True).parts
    exons = [Exon(int(part.start), int(part.end), part.strand == -1) for part in parts]
    if any(part.ref or part.start < 0 or part.end > len(contig) for part in parts):
        raise ValueError(location_text)
    five_prime = parts[0].end if exons[0].is_reverse else parts[0].start
    is_partial = isinstance(five_prime, BeforePosition | AfterPosition)
    return Gene(contig, exons, ("1", "2", "3").index(codon_start), not is_partial)


def annotate_genbank(source: Source, out: TextIO, notes: Callable[[str], Sequence[str]]) -> int:
    names, annotated = CdsNames(), 0
    for _, text, feature in _walk(source):
        if feature and (texts := notes(names.of(feature.parsed(source).qualifiers, feature.line))):
            annotated += 1
            out.writelines(f"{feature.margin}{part}\n" for each in texts for part in _note(each))
        out.write(text + "\n")
    return annotated


def _note(text: str) -> list[str]:
    """A `/note` qualifier: ASCII, quotes doubled, wrapped so that no line reads as its end."""
    plain = " ".join(text.split()).encode("ascii", "backslashreplace").decode()
    plain = re.sub(r"[\x00-\x1f\x7f]", "?", plain).replace('"', '""')
    glued = re.sub(r'(?<=") | (?=/)', "\0", plain)
    lines = textwrap.wrap(
        f'/note="{glued}"', _WIDTH - _MARGIN, break_long_words=False, break_on_hyphens=False
    )
    return [line.replace("\0", " ") for line in lines]
