"""One large job as many small ones. A shard holds the proteins of one sample, or some of them."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from .. import progress
from ..errors import InputError
from ..formats.genes.transcripts import Search
from ..records import PathLike
from ..results import Submission
from ..settings import Settings
from ..store.spool import spool
from ..support.files import as_path, text_file
from .inputs import SequenceReader
from .samples import inputs_of
from .shard_files import SHARDS, Origin, header_of, keep_origins
from .taxon import whole_file_of


def split_fasta(
    files: PathLike | Iterable[PathLike],
    folder: PathLike,
    size: int,
    search: Search | None = None,
    *,
    dna: str | None = None,
    genetic_code: int | None = None,
    contigs: PathLike | None = None,
    abundance: PathLike | None = None,
    sample: str | None = None,
    threads: int | None = None,
) -> list[Path]:
    """Each sample is checked and translated whole, so that its shards give what it would."""
    if size < 1:
        raise InputError("a shard holds at least one query")
    if Path(folder).is_file() or any(Path(folder).glob(SHARDS)):
        raise InputError("is not a folder without shards", folder)
    inputs = inputs_of(files, contigs=contigs, abundance=abundance, name=sample)
    for given in inputs.samples:
        if given.hits or given.interpro:
            cause = "hits and domains cannot be split; classify each sample with --side-file"
            raise InputError(cause, *given.row)
    shards: dict[str, int] = {}
    origins: list[Origin] = []
    with spool() as queries:
        settings = Settings(dna=dna, genetic_code=genetic_code)
        samples, columns = SequenceReader(queries, settings, search, threads).read(inputs)
        names = {each.name for each in samples}
        of_catalogue = {name: group for name, group in columns.items() if name not in names}
        Path(folder).mkdir(parents=True, exist_ok=True)
        for each, given in zip(samples, inputs.samples, strict=True):
            progress.report("Splitting", len(origins), len(samples))
            own = _write(queries.submissions(None, each.name), Path(folder), len(shards), size)
            shards |= dict.fromkeys(own, len(origins))
            drawn_from = queries.submissions(None, each.name) if own[1:] else ()
            lineage, drawn = whole_file_of(as_path(given.sequences), drawn_from)
            measured = {each.name: ""} if each.name in columns else of_catalogue
            origins.append(Origin(each, measured, lineage, drawn if own[1:] else None))
    keep_origins(origins, shards, folder)
    return [Path(folder, name) for name in shards]


def _write(queries: Iterator[Submission], folder: Path, before: int, size: int) -> list[str]:
    """Gives the names of the shards, which are numbered on from those `before`."""
    names = []
    for number, first in enumerate(queries, before + 1):
        names.append(f"shard-{number:06}.faa")
        with text_file(folder / names[-1]) as out:
            for each in chain([first], islice(queries, size - 1)):
                out.write(f"{header_of(each)}\n{each.sequence}\n")
    return names
