"""GenBank and EMBL files.

Biopython parses each CDS and its location. The lines are walked here, since `SeqIO` gives no line
numbers, accepts a cut-off file and cannot copy one unchanged.
"""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...limits import MAX_RECORD_SIZE
from ...records import GeneLocation, SequenceRecord
from ..files.source import Source
from ..sequences.residues import checked_protein, letters_of
from .coding import PSEUDOGENE, CdsNames, Contig, Exon, Gene, location_of, protein_of

MARGIN = 21


class _Parsed(NamedTuple):
    location: str
    pairs: list[tuple[str, str]]

    @property
    def qualifiers(self) -> dict[str, str]:
        """The first value of each, but all those of `transl_except`."""
        exceptions = "".join(value for key, value in self.pairs if key == "transl_except")
        return {**dict(reversed(self.pairs)), "transl_except": exceptions}


@dataclass
class Feature:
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
        texts = [(key, (value or "").removeprefix('"').removesuffix('"')) for key, value in pairs]
        return _Parsed(location, [(k, v.replace('""', '"').replace("\n", " ")) for k, v in texts])


def is_genbank(source: Source) -> bool:
    return bool(re.search(r"^LOCUS {2,}\S|\AID   .* BP\.", source.head[:2000], re.MULTILINE))


def walk(source: Source) -> Iterator[tuple[int, str, Feature | None]]:
    """Each line, with the CDS that ended just above it, if one did."""
    in_table, open_since, size = False, 0, 0
    feature = None
    for line, text in source.lines():
        is_row = (in_table and text.startswith("  ")) or text.startswith("FT   ")
        ended = None
        if text.strip() and not (is_row and not text[2:MARGIN].strip()):
            ended, feature, size = feature, None, 0
            in_table = text.startswith("FEATURES") or (in_table and is_row)
            if is_row and text[2:MARGIN].strip() == "CDS":
                feature = Feature(line, text[:2].ljust(MARGIN))
        if feature:
            feature.texts.append(text[MARGIN:].strip())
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


class _Record(NamedTuple):
    sequence: SequenceRecord
    features: list[Feature]
    length: int
    """As its first line states it, for a record may come without its DNA."""
    is_protein: bool


def _records(source: Source) -> Iterator[_Record]:
    features: list[Feature] = []
    contig, opening, name, first_line = None, "", "", 0
    for line, text, feature in walk(source):
        if feature:
            features.append(feature)
        if text.startswith(("LOCUS ", "ID   ")):
            opening, first_line = text, line
            name = "".join(text.split()[1:2]).removesuffix(";")
            if version := re.search(r"; SV ([0-9]+);", text):
                name += f".{version[1]}"
        elif text.startswith("VERSION ") and text[8:].strip():
            name = text.split()[1]
        elif text.startswith(("ORIGIN", "SQ   ")):
            contig = Contig(source, line)
        elif text.startswith("//"):
            letters = contig.letters() if contig else ""
            stated = re.search(r" ([0-9]{1,12}) (?:bp|BP)\b", opening)
            length = len(letters) or (int(stated[1]) if stated else 0)
            sequence = SequenceRecord(name, letters, "", first_line)
            yield _Record(sequence, features, length, "aa" in opening.split()[2:])
            features, contig = [], None
        elif contig:
            contig.add(text)


def genbank_contigs(source: Source) -> Iterator[SequenceRecord]:
    return (each.sequence for each in _records(source))


def genbank_proteins(source: Source, code: int) -> Iterator[SequenceRecord]:
    """Each CDS by its own translation, else from the DNA; of a GenPept record, the protein."""
    names = CdsNames()
    for record in _records(source):
        if record.is_protein:
            yield checked_protein(record.sequence)
        else:
            yield from (_protein(each, record, names, source, code) for each in record.features)


def _protein(
    feature: Feature, within: _Record, names: CdsNames, source: Source, code: int
) -> SequenceRecord:
    parsed = feature.parsed(source)
    qualifiers = parsed.qualifiers
    gene, location = _gene(parsed.location, within, qualifiers.get("codon_start", "1"))
    name, product = names.of(qualifiers, feature.line), qualifiers.get("product", "")
    record = SequenceRecord(name, "", product, feature.line, location=location)
    if "translation" in qualifiers:
        return checked_protein(record._replace(sequence=letters_of(qualifiers["translation"])))
    if qualifiers.keys() & {"pseudo", "pseudogene"}:
        return record._replace(problem=PSEUDOGENE)
    if not within.sequence.sequence:
        return checked_protein(record)
    if gene is None:
        cause = "its location or codon_start does not fit the record's DNA"
        return record._replace(problem=f"not a protein: {cause}")
    return protein_of(record, gene, qualifiers, code)


def _gene(
    location_text: str, within: _Record, codon_start: str
) -> tuple[Gene, GeneLocation] | tuple[None, None]:
    """Nothing, if it does not lie wholly in the record."""
    from Bio.SeqFeature import AfterPosition, BeforePosition, Location

    try:
        with warnings.catch_warnings(action="ignore"):  # that it mends `90..10` across an origin
            parts = Location.fromstring(location_text, within.length, circular=True).parts
        exons = [Exon(int(part.start), int(part.end), part.strand == -1) for part in parts]
        phase = ("1", "2", "3").index(codon_start)
    except (AssertionError, AttributeError, TypeError, ValueError):
        return None, None
    if any(part.ref or part.start < 0 or part.end > within.length for part in parts):
        return None, None
    five_prime = parts[0].end if exons[0].is_reverse else parts[0].start
    three_prime = parts[-1].start if exons[-1].is_reverse else parts[-1].end
    lacks_start, lacks_stop = (
        isinstance(end, BeforePosition | AfterPosition) for end in (five_prime, three_prime)
    )
    contig = within.sequence
    location = location_of(contig.name, within.length, exons, lacks_start or phase > 0, lacks_stop)
    return Gene(contig.sequence, exons, phase, not lacks_start), location
