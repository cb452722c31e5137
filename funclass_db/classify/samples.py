"""What a run is given, as samples: files, folders, sample sheets and shards."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ..errors import InputError
from ..formats.samples.sheet import SheetRow, read_sheet
from ..records import PathLike
from ..results import Sample, natural_key, sample_key
from ..support.files import COMPRESSED, as_path, file_names, stem
from ..text import printable
from .shard_files import Origin, is_shard, origin_of

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord

Sequences: TypeAlias = "PathLike | Mapping[str, Any] | Iterable[SeqRecord] | SeqRecord"
Samples: TypeAlias = "Sequences | Iterable[PathLike]"
Accessions = PathLike | Iterable[str]

UNNAMED = "sample"
_IN_FOLDER = re.compile(
    r"[^.].*\.(?:fa|faa|fas|fasta|fna|ffn|fsa|fsa_nt|fsa_aa|pep|cds|fq|fastq|gb|gbk|gbff|genbank"
    rf"|embl|gff|gff3){COMPRESSED}",
    re.IGNORECASE,
)
_DESCRIPTOR = re.compile(r"-|/dev/stdin|/(?:dev|proc/[^/]+)/fd/[0-9]+")
_FILES_NAMED = 3


@dataclass(frozen=True)
class SampleInput:
    sample: Sample
    """Its `taxon`, `dna` and `genetic_code` are set only where a sheet or a shard gives them."""
    sequences: "Sequences | None" = None
    hits: PathLike | None = None
    accessions: Accessions | None = None
    interpro: PathLike | None = None
    contigs: PathLike | None = None
    abundance: PathLike | None = None
    row: tuple[PathLike | None, int] = (None, 0)
    """The sheet and the line that describe it."""
    origin: Origin | None = None
    """For a shard."""

    @property
    def paths(self) -> list[PathLike]:
        given = self.sequences, self.hits, self.accessions, self.interpro, self.contigs
        return [path for each in (*given, self.abundance) if (path := as_path(each))]


@dataclass
class Inputs:
    samples: list[SampleInput]
    given: list[PathLike]
    """The paths as the user gave them."""
    abundance: PathLike | None = None
    """A table for all the samples."""
    others: dict[str, tuple[PathLike, SheetRow]] = field(default_factory=dict)
    """Rows of a sheet that name no file's sample: they may name columns of abundances."""
    skipped: list[Path] = field(default_factory=list)
    """What a folder holds besides sequences."""

    @property
    def paths(self) -> list[PathLike]:
        return [*self.given, *(path for each in self.samples for path in each.paths)]

    def files(self) -> list[tuple[str | None, str]]:
        """Each file that is read, after its sample; a sheet or a table for all is of none."""
        own = {os.fspath(path): each.sample.name for each in self.samples for path in each.paths}
        paths = dict.fromkeys(os.fspath(each) for each in self.paths if not Path(each).is_dir())
        return [(own.get(path), path) for path in paths]

    def __str__(self) -> str:
        more = len(self.given) - _FILES_NAMED
        if len(self.samples) > 1 and more > 1:
            return f"{file_names(*self.given[:_FILES_NAMED])} and {more} more"
        return file_names(*self.given)


def inputs_of(
    sequences: "Samples | None",
    *,
    hits: PathLike | None = None,
    accessions: Accessions | None = None,
    interpro: PathLike | None = None,
    contigs: PathLike | None = None,
    abundance: PathLike | None = None,
    name: str | None = None,
) -> Inputs:
    """Nothing but sheets and the starts of files is read."""
    of_one: dict[str, Any] = {"hits": hits, "accessions": accessions}
    of_one |= {"interpro": interpro, "contigs": contigs}
    of_one = {key: value for key, value in of_one.items() if value is not None}
    if sequences is None and not of_one.keys() - {"contigs"}:
        raise InputError("give sequences, --hits, --accessions or --interpro to classify")
    if accessions is not None and not (sequences is None and hits is None):
        raise InputError("--accessions classifies cached entries: give no sequences or hits")
    inputs, sheets = _found_in(sequences)
    inputs.abundance = abundance
    inputs.given += filter(None, map(as_path, (*of_one.values(), abundance)))
    if inputs.samples[1:] and name is not None:
        raise InputError("--sample names one file; name several in a sample sheet")
    if inputs.samples[1:] and of_one:
        option = min(of_one)
        raise InputError(
            f"--{option} is for one sample; give a sample sheet with a column {option}"
        )
    only = inputs.samples[0]
    if twice := [option for option in of_one if getattr(only, option)]:
        raise InputError(f"--{twice[0]} is given here too", *only.row)
    if name is not None and not name.strip():
        raise InputError("a sample's name cannot be empty")
    inputs.samples[0] = replace(
        only, sample=only.sample._replace(name=name or only.sample.name), **of_one
    )
    inputs.samples = _named(inputs.samples)
    for path, rows in sheets:
        _describe(inputs, path, rows)
    for each in inputs.samples:
        if each.contigs and each.sequences is None:
            raise InputError("separate contigs go only with a GFF3 file", each.contigs)
        if each.abundance and abundance:
            raise InputError(
                "this sample has abundances, so --abundance is one too many", *each.row
            )
    return inputs


def _found_in(given: Any) -> tuple[Inputs, list[tuple[PathLike, list[SheetRow]]]]:
    """The samples, not all named yet; and the sheets that have no column of files."""
    if (
        isinstance(given, Mapping)
        and given
        and all(isinstance(v, os.PathLike) for v in given.values())
    ):
        samples = [_of_file(path, str(name)) for name, path in given.items()]
        return Inputs(samples, list(given.values())), []
    paths: list[PathLike] = [given] if as_path(given) is not None else []
    if not (paths or given is None or isinstance(given, Mapping) or hasattr(given, "seq")):
        rest = iter(given)
        first = list(islice(rest, 1))
        given = chain(first, rest)
        paths = list(given) if first and as_path(first[0]) else []
    if not paths:
        return Inputs([SampleInput(Sample(""), given)], []), []
    inputs, sheets = Inputs([], paths), []
    for path in paths:
        if path and Path(path).is_dir():
            inputs.samples += map(_of_file, _files_in(Path(path), inputs.skipped))
        elif (rows := read_sheet(path)) is None:
            inputs.samples.append(_of_file(path))
        elif any(row.file for row in rows) or (
            len(paths) == 1 and (rows[0].hits or rows[0].interpro)
        ):
            inputs.samples += (_with_row(_of_file(row.file), path, row) for row in rows)
        else:
            sheets.append((path, rows))
    if not inputs.samples:
        raise InputError(
            "this sample sheet has no column 'file'; add one, or give the files too", paths[0]
        )
    return inputs, sheets


def _files_in(folder: Path, skipped: list[Path]) -> list[Path]:
    try:
        listed = sorted(folder.iterdir(), key=lambda each: natural_key(each.name))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", folder) from None
    files = [each for each in listed if _IN_FOLDER.fullmatch(each.name) and not each.is_dir()]
    if not files:
        cause = "holds no file named as FASTA, FASTQ, GenBank, EMBL or GFF3 files are"
        raise InputError(f"{cause}; name the files, as in {folder}/*/contigs.fasta", folder)
    skipped += (each for each in sorted({*listed} - {*files}) if not each.name.startswith("."))
    return files


def _of_file(path: PathLike | None, name: str = "") -> SampleInput:
    if path is None or not _is_named_file(path):
        return SampleInput(Sample(name), path)
    if origin := origin_of(path):
        named = origin.sample._replace(name=name or origin.sample.name)
        return SampleInput(named, path, origin=origin)
    return SampleInput(Sample(name, printable(str(_absolute(path)))), path)


def _absolute(path: PathLike) -> Path:
    """A link keeps its own name, which is the one that the user chose."""
    return Path(path).parent.resolve() / Path(path).name


def _is_named_file(path: PathLike) -> bool:
    is_descriptor = _DESCRIPTOR.fullmatch(os.fspath(path))
    return not is_descriptor and Path(path).is_file()


def _with_row(given: SampleInput, sheet: PathLike, row: SheetRow) -> SampleInput:
    cells = {key: value for key, value in row._asdict().items() if value and key != "file"}
    sample = given.sample._replace(**{k: v for k, v in cells.items() if k in Sample._fields})
    files: dict[str, Any] = {key: value for key, value in cells.items() if isinstance(value, Path)}
    return replace(given, sample=sample, row=(sheet, row.line), **files)


def _describe(inputs: Inputs, sheet: PathLike, rows: Sequence[SheetRow]) -> None:
    """A sheet without files describes the samples that it names."""
    places = {each.sample.name: at for at, each in enumerate(inputs.samples)}
    seen: dict[str, int] = {}
    for row in rows:
        name = row.name if row.name in places or stem(row.name) not in places else stem(row.name)
        if seen.setdefault(name, row.line) != row.line:
            raise InputError(f"the sample '{name}' is at line {seen[name]} too", sheet, row.line)
        if (at := places.get(name)) is None:
            inputs.others[name] = sheet, row
        else:
            inputs.samples[at] = _with_row(inputs.samples[at], sheet, row._replace(name=name))


def _named(samples: Sequence[SampleInput]) -> list[SampleInput]:
    """After their files; where those have one name, after the folders that tell them apart."""
    names = [each.sample.name for each in samples]
    files = {
        at: _absolute(each.paths[0])
        for at, each in enumerate(samples)
        if not names[at] and each.paths and _is_named_file(each.paths[0])
    }
    by_stem = defaultdict(list)
    for at, file in files.items():
        by_stem[UNNAMED if is_shard(file) else stem(file.name)].append(at)
    for name, places in by_stem.items():
        for at, folders in zip(places, _differing([files[at] for at in places]), strict=True):
            names[at] = "_".join([*folders, name] if len(by_stem) > 1 else folders) or name
    names = [name or UNNAMED + str(at + 1) * (len(names) > 1) for at, name in enumerate(names)]
    named = [
        replace(s, sample=s.sample._replace(name=n)) for s, n in zip(samples, names, strict=True)
    ]
    _refuse_namesakes(named)
    return named


def _differing(files: Sequence[Path]) -> Iterator[list[str]]:
    """The folders on the way to each file that are not on the way to them all."""
    common = set.intersection(*({*each.parent.parts} for each in files))
    return ([printable(p) for p in each.parent.parts if p not in common] for each in files)


def _refuse_namesakes(samples: Sequence[SampleInput]) -> None:
    """Names become those of files, so they must differ in more than case and punctuation."""
    seen: dict[str, SampleInput] = {}
    for each in samples:
        other = seen.setdefault(sample_key(each.sample.name).casefold(), each)
        if other is each:
            continue
        if each.row[0] and each.row[0] == other.row[0]:
            cause = f"the sample '{other.sample.name}' is at line {other.row[1]} too"
            raise InputError(cause, *each.row)
        raise InputError(
            f"{other.paths[0]} and {each.paths[0]} would both be the sample '{each.sample.name}';"
            " give only one of them, or name them in a sample sheet"
        )
