"""A copy of a GenBank, EMBL or GFF3 file, with qualifiers added to its CDS features."""

from collections import defaultdict
from itertools import chain
from typing import TextIO

from ..files.gff_rows import is_gff, starts_fasta
from ..files.source import Source
from .coding import CdsNames
from .genbank import walk
from .gff_features import Features, attribute_values
from .qualifiers import Annotator, flat_lines, with_attributes

GFF_VERSION = "##gff-version 3\n"


def copy_with_qualifiers(source: Source, out: TextIO, annotator: Annotator) -> None:
    """Each CDS has the name that it has as a query."""
    (_copy_gff if is_gff(source) else _copy_flat)(source, out, annotator)


def _copy_flat(source: Source, out: TextIO, annotator: Annotator) -> None:
    names = CdsNames()
    for _, text, feature in walk(source):
        if feature:
            parsed = feature.parsed(source)
            added = annotator(names.of(parsed.qualifiers, feature.line), parsed.pairs)
            out.writelines(flat_lines(added, feature.margin))
        out.write(text + "\n")


def _copy_gff(source: Source, out: TextIO, annotator: Annotator) -> None:
    features, lines = Features(source), source.lines()
    held: list[tuple[int, str]] = []
    for line, text in lines:
        if held or text.strip():  # nothing may stand above the version
            held.append((line, text))
        if starts_fasta(text):
            break
        features.add(line, text)
    added: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for cds in features.coding_sequences():
        stated = [pair for row in cds.rows for pair in attribute_values(row.attribute_text)]
        qualifiers = annotator(cds.name, stated)
        for row in cds.rows if qualifiers else ():
            added[row.line] += qualifiers
    if not any(text.startswith("##gff-version") for _, text in held):
        out.write(GFF_VERSION)
    for line, text in chain(held, lines):
        if line in added:
            *columns, attributes = text.split("\t")[:9]
            text = "\t".join([*columns, with_attributes(attributes, added[line])])
        out.write(text + "\n")
