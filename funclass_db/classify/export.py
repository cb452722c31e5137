"""A stored run out to a file or a stream, in any format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TextIO

from ..errors import InputError
from ..formats.entries.identifiers import INTERPRO_ID
from ..formats.output import annotations, regions
from ..formats.output.tables import TABLE_FORMATS, save_table, write_table
from ..methods.calling import calls, threshold
from ..progress import log
from ..records import PathLike
from ..results import (
    PREDICTION_COLUMNS,
    Call,
    Disagreement,
    Outcome,
    Prediction,
    RunInfo,
    Sample,
    qualified,
)
from ..scheme import Scheme
from ..store import outcomes, predictions, snapshots
from ..store.connection import Store
from ..store.reference import Reference
from ..store.samples import samples_of
from ..support.batching import batched
from ..support.files import as_path, text_file
from ..support.ranges import capped_by_range
from .export_request import (
    GENOME_AS,
    check_request,
    genome_of,
    is_for_each_sample,
    output_of,
    refuse_unused,
    slim_terms,
)
from .matrix import StoredRun, class_matrix

_OF_RUN = slice(PREDICTION_COLUMNS.index("run"), PREDICTION_COLUMNS.index("date") + 1)
COLUMNS = PREDICTION_COLUMNS[: _OF_RUN.start] + PREDICTION_COLUMNS[_OF_RUN.stop :]
"""One run's output says nothing of the run, so the same calls make the same file."""


def _with_interpro_ids(outcome: Outcome) -> Outcome:
    """A GAF cites the entries of scanned domains too, and no signature that has none."""
    ids = {*(outcome.submission.domains or ()), *(each.interpro for each in outcome.scanned)}
    domains = tuple(sorted(filter(INTERPRO_ID.fullmatch, ids)))
    return replace(outcome, submission=outcome.submission._replace(domains=domains))


def _prediction(outcome: Outcome, call: Call | None, run: RunInfo) -> Prediction:
    query, shown = outcome.submission, call or outcome
    called = (call.class_id, call.name, call.confidence) if call else ("", "", None)
    context = call.branch if call else "", run.number, run.base, run.version, run.finished or ""
    start, end = call.regions[0] if call and call.regions else (None, None)
    added = start, end, call.partial if call else None, query.description, shown.hit_name
    gene = query.location[:4] if query.location else ("", None, None, None)
    return Prediction._make(
        (
            query.name,
            *called,
            outcome.verdict.reason,
            *shown.best_hit,
            *context,
            *added,
            query.sample,
            *gene,
        )
    )


@dataclass
class Exporter:
    store: Store
    run: RunInfo
    scheme: Scheme
    sample: Sample | None
    """The only one that is wanted."""
    slim: PathLike | None = None
    genome: PathLike | None = None
    taxon_id: int | None = None

    def __post_init__(self) -> None:
        self._slim = slim_terms(self.slim, self.scheme) if self.slim else None

    def write(
        self, output: PathLike | TextIO, format: str | None, inputs: Iterable[PathLike]
    ) -> list[Disagreement]:
        path = as_path(output)
        samples = [self.sample] if self.sample else samples_of(self.store, self.run.number)
        if self.genome and samples[1:]:
            raise InputError("--genome is the file of one sample: choose a --sample")
        never = (*inputs, self.store.path, self.slim, self.genome)
        genomes = [(each.name, self.genome or genome_of(each)) for each in samples]
        formats = check_request(
            format, path, self.scheme, genomes, taxon_id=self.taxon_id, never=never
        )
        refuse_unused(formats[samples[0].name], self.genome, None)
        if not (path and is_for_each_sample(path)):
            only = None if samples[1:] else samples[0]
            return self._write(output, formats[samples[0].name], only, never)
        found = []
        for each in samples:
            own = output_of(each.name, path)
            try:
                own.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"cannot be written: {error.strerror}", own) from None
            found += self._write(own, formats[each.name], each, never)
        return found

    def _write(
        self,
        output: PathLike | TextIO,
        format: str,
        sample: Sample | None,
        never: tuple[PathLike | None, ...],
    ) -> list[Disagreement]:
        rows = (each[: _OF_RUN.start] + each[_OF_RUN.stop :] for each in self.predictions(sample))
        if (path := as_path(output)) and format in TABLE_FORMATS:
            save_table(COLUMNS, rows, path, format, never=never)
            return []
        with text_file(output, never=never) as out:
            if format in GENOME_AS:
                assert sample
                return self._annotate(out, format, sample)
            if format in TABLE_FORMATS:
                write_table(COLUMNS, rows, format, out)
            elif format == "biom":
                run = StoredRun(self.store, self.run, self.scheme, sample)
                class_matrix([run], None, None, False, ()).export(out, format)
            elif format in regions.WRITERS:
                out.writelines(regions.WRITERS[format](self._with_unique_ids(sample)))
            else:
                taxon = self.taxon_id or annotations.UNIDENTIFIED_TAXON
                stored = self._with_unique_ids(sample, with_hits=format == "gaf")
                if format == "gaf":
                    stored = map(_with_interpro_ids, self._with_entries_domains(stored))
                export = annotations.Export(self.run, self.scheme, stored, taxon)
                out.writelines(annotations.as_text(annotations.WRITERS[format](export)))
        return []

    def predictions(self, sample: Sample | None) -> Iterator[Prediction]:
        if self._slim is None:
            yield from predictions.predictions(self.store, self.run, sample)
            return
        for each in self._outcomes(sample):
            yield from (_prediction(each, call, self.run) for call in each.calls or [None])

    def _outcomes(self, sample: Sample | None, *, with_hits: bool = False) -> Iterable[Outcome]:
        stored = outcomes.outcomes(self.store, self.run.number, sample, with_hits=with_hits)
        return stored if self._slim is None else (self._slimmed(o, self._slim) for o in stored)

    def _with_unique_ids(
        self, sample: Sample | None, *, with_hits: bool = False
    ) -> Iterable[Outcome]:
        """For the formats that have no place for the sample."""
        stored = self._outcomes(sample, with_hits=with_hits)
        if sample or not outcomes.names_repeat(self.store, self.run.number):
            return stored
        log.info("Ids repeat between the samples, so each is written as SAMPLE:ID")
        return (
            replace(each, submission=query._replace(name=qualified(query.sample, query.name)))
            for each in stored
            for query in [each.submission]
        )

    def _with_entries_domains(self, stored: Iterable[Outcome]) -> Iterator[Outcome]:
        """A cached entry is classified by its own InterPro ids, which the run does not copy."""
        if snapshots.is_pruned(self.store, self.run.snapshot):  # a side file holds no entries
            yield from stored
            return
        reference = Reference(self.store, self.run.snapshot)
        for batch in batched(stored, 500):
            entries = reference.entries({each.submission.accession for each in batch} - {""})
            for each in batch:
                query = each.submission
                if query.domains is None and query.accession in entries:
                    query = query._replace(domains=entries[query.accession].interpro)
                yield replace(each, submission=query)

    def _slimmed(self, outcome: Outcome, slim: frozenset[str]) -> Outcome:
        scores = {key: score for key, score in outcome.verdict.scores.items() if key in slim}
        reached = calls(scores, self.scheme, threshold(self.run.settings))
        called = tuple(self._placed_as_below(call, outcome.calls) for call in reached)
        reason = "no call in the slim" if outcome.calls and not called else outcome.verdict.reason
        verdict = replace(outcome.verdict, scores=scores, reason=reason)
        return replace(outcome, calls=called, verdict=verdict)

    def _placed_as_below(self, slim: Call, called: Iterable[Call]) -> Call:
        """A slim's term lies where the calls that it stands for do, and has the surest's hit."""
        below = [each for each in called if slim.class_id in self.scheme.lineage(each.class_id)]
        if not below:
            return slim
        places = [region for each in below for region in each.regions]
        apart = capped_by_range([r.start for r in places], [r.end for r in places], 1)
        return slim._replace(
            regions=tuple(places[at] for at in apart),
            partial=below[0].partial,
            best_hit=below[0].best_hit,
            hit_name=below[0].hit_name,
        )

    def _annotate(self, out: TextIO, format: str, sample: Sample) -> list[Disagreement]:
        from ..formats.output.genome import write_genome

        found = write_genome(
            self.genome or genome_of(sample) or "",
            out,
            self._outcomes(sample, with_hits=True),  # hits tell a lab's own proteins from UniProt's
            self.scheme,
            format=GENOME_AS[format],
            genetic_code=sample.genetic_code,
        )
        return [each._replace(sample=sample.name) for each in found]
