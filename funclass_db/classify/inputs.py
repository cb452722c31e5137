"""A run's sequences and abundances, checked and joined before anything is stored."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..formats.entries.identifiers import short_names
from ..formats.genes.reader import open_queries
from ..formats.genes.transcripts import Search
from ..formats.sequences.reader import clean_records, read_sequences
from ..progress import log
from ..records import Hit, PathLike, SequenceRecord
from ..results import Sample, SampleSet, Submission
from ..settings import Settings
from ..store.spool import Spool
from ..support.files import as_path, file_names
from .abundances import add_abundances, matcher
from .samples import Inputs, SampleInput
from .samples import Sequences as Sequences
from .shard_files import restored

QueryHits = Iterable[tuple[str, Sequence[Hit]]]


def _pairs(sequences: Any) -> Iterator[tuple[str, str]]:
    if isinstance(sequences, Mapping):
        pairs = ((name, getattr(each, "seq", each)) for name, each in sequences.items())
    else:
        records = [sequences] if hasattr(sequences, "seq") else sequences
        pairs = ((record.id, record.seq) for record in records)
    return ((str(name), str(sequence)) for name, sequence in pairs)


def sequence_records(sequences: "Sequences") -> Iterator[SequenceRecord]:
    """Proteins, or genes in frame: what a base is trained on."""
    path = as_path(sequences)
    return clean_records(_pairs(sequences)) if path is None else read_sequences(path)


def add_sequences(spool: Spool, sequences: "Sequences") -> None:
    _add_records(spool, sequence_records(sequences), as_path(sequences))


def _add_records(spool: Spool, records: Iterable[SequenceRecord], path: PathLike | None) -> None:
    for each in records:
        given = each.name, each.sequence, each.description, each.problem
        query = restored(Submission(*given, location=each.location))
        # MMseqs2 writes the query `sp|P12345|NAME` as `P12345`.
        spool.add(query, path, each.line, short_names(each.name))


class SequenceReader:
    """Reads samples that need no look-up in a database.

    The `search` chooses the frames of transcripts. Without one, only genes in frame are read.
    """

    def __init__(
        self, spool: Spool, settings: Settings, search: Search | None, threads: int | None
    ) -> None:
        self._spool, self._settings, self._search, self._threads = spool, settings, search, threads

    def read(self, inputs: Inputs) -> SampleSet:
        for path in inputs.paths:  # now, and not after the genes of many samples are called
            if path != "-" and not Path(path).exists():
                raise InputError("there is no such file", path)
        if skipped := inputs.skipped:
            such = file_names(*skipped[:3]) + ", ..." * bool(skipped[3:])
            log.info("Left out, as they are not named as files of sequences are: %s", such)
        samples = [self._sample(each) for each in inputs.samples]
        if self._settings.dna and not any(each.dna for each in samples):
            log.warning("--dna has no effect, since no file holds bare DNA")
        if self._settings.genetic_code and not any(each.genetic_code for each in samples):
            log.warning("--genetic-code has no effect, since no file holds DNA")
        return SampleSet(samples, self._abundance_columns(inputs))

    def _sample(self, given: SampleInput) -> Sample:
        self._spool.begin(given.sample.name)
        before, sample = self._spool.count, self._add(given)
        if self._spool.count == before:
            raise InputError("there is no query to classify", next(iter(given.paths), None))
        return sample

    def _add(self, given: SampleInput) -> Sample:
        with self._with_sequences(given) as (sample, _):
            return sample

    @contextmanager
    def _with_sequences(self, given: SampleInput) -> Iterator[tuple[Sample, QueryHits]]:
        """Adds them, and gives the sample as it was read. Its given hits last within the block."""
        sample, path = given.sample, as_path(given.sequences)
        if given.origin:
            self._refuse_another_reading(sample, path)
        with open_queries(
            _pairs(given.sequences) if path is None else path,
            dna=None if given.origin else sample.dna or self._settings.dna,
            genetic_code=sample.genetic_code or self._settings.genetic_code,
            contigs=given.contigs,
            search=self._search,
            hits=given.hits,
            threads=self._threads,
        ) as queries:
            _add_records(self._spool, queries.records, path)
            if not given.origin:
                sample = sample._replace(dna=queries.dna, genetic_code=queries.genetic_code)
            yield sample, queries.hits

    def _refuse_another_reading(self, sample: Sample, shard: PathLike | None) -> None:
        for setting in ("dna", "genetic_code"):
            used = getattr(sample, setting)
            if (sample.dna or used) and getattr(self._settings, setting) not in (None, used):
                option = setting.replace("_", "-")
                raise InputError(f"a shard holds proteins; give --{option} to `split`", shard)

    def _abundance_columns(self, inputs: Inputs) -> dict[str, str]:
        columns: dict[str, str] = {}
        for each in inputs.samples:
            if each.origin and each.origin.abundance_columns:
                if inputs.abundance or each.abundance:
                    raise InputError("this shard has its abundances already", each.paths[0])
                columns |= each.origin.abundance_columns
            if each.abundance:
                if add_abundances(self._spool, each.abundance, [each.sample.name])[1:]:
                    cause = f"has several columns, and none for the sample '{each.sample.name}'"
                    raise InputError(cause, each.abundance)
                columns[each.sample.name] = ""
        if inputs.abundance:
            names = [each.sample.name for each in inputs.samples]
            columns = dict.fromkeys(add_abundances(self._spool, inputs.abundance, names), "")
        column_of, unused = matcher(columns), []
        for name, (sheet, row) in inputs.others.items():
            if column := column_of(name):
                columns[column] = row.group
            else:
                unused.append((name, sheet))
        if unused:
            message = "%s: %d of its samples, such as '%s', are not in this run"
            log.warning(message, unused[0][1], len(unused), unused[0][0])
        return columns
