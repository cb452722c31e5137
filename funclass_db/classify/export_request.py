"""What an export is to write, and where: chosen by name, and checked before any work."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError, NotFoundError
from ..formats.output import annotations, regions
from ..formats.output.tables import TABLE_FORMATS, format_of
from ..records import PathLike
from ..results import (
    Sample,
    sample_key,
)
from ..scheme import Scheme
from ..support.files import check_output, stored_path

_GENOMES = "genome", "genbank", "embl"
FORMATS = (*TABLE_FORMATS, *annotations.WRITERS, *regions.WRITERS, *_GENOMES, "biom")
EACH_SAMPLE = "{sample}"
"""In the name of an output: a file for each sample."""

_GENOME_GFF3 = "genome as gff3"
_BY_EXTENSION = {"faa": "fasta", "gff": "gff3", **dict.fromkeys(("gb", "gbk", "gbff"), "genbank")}
GENOME_AS = {"genome": None, "genbank": "genbank", "embl": "embl", _GENOME_GFF3: "gff3"}
"""The formats of an annotated genome. None is that of its own file."""


def output_of(sample: str, pattern: PathLike) -> Path:
    return Path(os.fspath(pattern).replace(EACH_SAMPLE, sample_key(sample)))


def is_for_each_sample(path: PathLike | None) -> bool:
    return path is not None and EACH_SAMPLE in os.fspath(path)


def genome_of(sample: Sample) -> str | None:
    """Its file, if that was read as DNA or as a genome. Only those have a kind or a code."""
    return stored_path(sample.file) if sample.dna or sample.genetic_code else None


def check_request(
    format: str | None,
    path: PathLike | None,
    scheme: Scheme,
    genomes: Sequence[tuple[str, PathLike | None]],
    *,
    slim: PathLike | None = None,
    taxon_id: int | None = None,
    never: Sequence[PathLike | None] = (),
) -> dict[str, str]:
    """The format to write, by sample. Callers ask before a long run, so as to fail early.

    `genomes` has each sample's name, and the file that calls may be written into.
    """
    is_apart = is_for_each_sample(path)
    formats = {}
    for name, genome in genomes:
        chosen = formats[name] = _format_for(format, path, genome)
        if chosen in GENOME_AS and genomes[1:] and not is_apart:
            advice = f"name the output as in -o 'annotated/{EACH_SAMPLE}.gbk', or choose a --sample"
            raise InputError(f"each sample has a genome of its own: {advice}")
        if chosen in GENOME_AS:
            _check_genome(genome, chosen)
        if path and is_apart and (own := output_of(name, path)).parent.exists():
            check_output(own, never=tuple(never))
    for chosen in set(formats.values()):
        _check_format(chosen, path, scheme)
        refuse_unused(chosen, None, taxon_id)
        if chosen == "biom" and slim:
            raise InputError("--slim does not apply to the format biom")
    if slim:
        slim_terms(slim, scheme)
    return formats


def _format_for(format: str | None, path: PathLike | None, genome: PathLike | None) -> str:
    if format is not None and format not in FORMATS:
        raise NotFoundError("format", format, FORMATS)
    by_name = format_of(path, [*FORMATS, *_BY_EXTENSION]) if path else "tsv"
    by_name = _BY_EXTENSION.get(by_name, by_name)
    if format == "genome" and by_name in GENOME_AS and _is_genome(genome, by_name):
        return by_name
    if not format and by_name == "gff3" and _is_genome(genome, "genome"):
        return _GENOME_GFF3
    return format or by_name


def _check_format(format: str, path: PathLike | None, scheme: Scheme) -> None:
    if format in annotations.NEEDS_GO and not all(key[:3] == "GO:" for key in scheme.classes):
        raise InputError(f"the format {format} is for GO terms, and this base has other classes")
    if format == "gaf" and any(each.branch not in annotations.ASPECTS for each in scheme):
        raise InputError("a GAF needs each term's branch of GO; train with --scheme go-basic.obo")
    if format == "xlsx" and not path:
        raise InputError("a workbook needs a file: add -o FILE")


def refuse_unused(format: str, genome: PathLike | None, taxon_id: int | None) -> None:
    if genome is not None and format not in GENOME_AS:
        raise InputError(f"--genome applies to the format genome, not to {format}")
    if taxon_id is not None and format != "gaf":
        raise InputError(f"--taxon-id applies to the format gaf, not to {format}")


def _is_genome(path: PathLike | None, format: str) -> bool:
    try:
        _check_genome(path, format)
    except InputError:
        return False
    return True


def _check_genome(genome: PathLike | None, format: str) -> None:
    from ..formats.output.genome import genome_format

    if not genome or not Path(genome).is_file():
        cause = "an annotated genome needs the DNA, GenBank, EMBL or GFF3 file, by name"
        raise InputError(f"is not there; {cause}" if genome else cause, genome)
    genome_format(genome, GENOME_AS[format])


def slim_terms(path: PathLike, scheme: Scheme) -> frozenset[str]:
    from ..formats.schemes.reader import read_scheme

    if not (terms := frozenset(each for each in read_scheme(path).classes if each in scheme)):
        raise InputError("has no class of this base's scheme", path)
    return terms
