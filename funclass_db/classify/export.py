"""A stored run out to a file or a stream, in any format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

from ..errors import InputError, NotFoundError
from ..formats.entries.identifiers import INTERPRO_ID
from ..formats.output import annotations, regions
from ..formats.output.tables import TABLE_FORMATS, format_of, save_table, write_table
from ..methods.calling import calls, threshold
from ..records import PathLike
from ..results import PREDICTION_COLUMNS, Call, Outcome, Prediction, RunInfo
from ..scheme import Scheme
from ..store import outcomes, predictions, runs, snapshots
from ..store.connection import Store
from ..store.reference import Reference
from ..support.batching import batched
from ..support.files import as_path, text_file
from ..support.ranges import capped_by_range

FORMATS = (*TABLE_FORMATS, *annotations.WRITERS, *regions.WRITERS, "genome")
_OF_RUN = slice(PREDICTION_COLUMNS.index("run"), PREDICTION_COLUMNS.index("date") + 1)
COLUMNS = PREDICTION_COLUMNS[: _OF_RUN.start] + PREDICTION_COLUMNS[_OF_RUN.stop :]
"""One run's output says nothing of the run, so the same calls make the same file."""

_BY_EXTENSION = {"faa": "fasta", **dict.fromkeys(("gb", "gbk", "gbff", "gff", "gff3"), "genome")}


def check_request(
    format: str | None,
    path: PathLike | None,
    scheme: Scheme,
    slim: PathLike | None,
    genome: PathLike | None,
) -> str:
    """The format to write. Callers ask before a long run, to fail before it and not after."""
    if format is None:
        format = format_of(path, [*FORMATS, *_BY_EXTENSION]) if path else "tsv"
        is_regions = format in ("gff", "gff3") and not _is_genome(genome)
        format = "gff3" if is_regions else _BY_EXTENSION.get(format, format)
    if format not in FORMATS:
        raise NotFoundError("format", format, FORMATS)
    if format in annotations.NEEDS_GO and not all(key[:3] == "GO:" for key in scheme.classes):
        raise InputError(f"the format {format} is for GO terms, and this base has other classes")
    if format == "gaf" and any(each.branch not in annotations.ASPECTS for each in scheme):
        raise InputError("a GAF needs each term's branch of GO; train with --scheme go-basic.obo")
    if format == "xlsx" and not path:
        raise InputError("a workbook needs a file: add -o FILE")
    if format == "genome":
        _check_genome(genome)
    if slim:
        _slim_terms(slim, scheme)
    return format


def refuse_unused(format: str, genome: PathLike | None, taxon_id: int | None) -> None:
    for option, value, user in (("--genome", genome, "genome"), ("--taxon-id", taxon_id, "gaf")):
        if value is not None and format != user:
            raise InputError(f"{option} applies to the format {user}, not to {format}")


def _is_genome(path: PathLike | None) -> bool:
    from ..formats.files.source import open_source
    from ..formats.genomes.reader import is_genome

    if path is None or not Path(path).is_file():
        return False
    with open_source(path) as source:
        return is_genome(source)


def _check_genome(genome: PathLike | None) -> None:
    if genome is None or not Path(genome).is_file():
        raise InputError("the format genome needs the GenBank or GFF3 file to copy, by name")
    if not _is_genome(genome):
        cause = "is no GenBank or GFF3 file, so calls cannot be written into a copy"
        raise InputError(cause, genome)


def _slim_terms(path: PathLike, scheme: Scheme) -> frozenset[str]:
    from ..formats.schemes.reader import read_scheme

    if not (terms := frozenset(each for each in read_scheme(path).classes if each in scheme)):
        raise InputError("has no class of this base's scheme", path)
    return terms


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
    return Prediction._make(
        (query.name, *called, outcome.verdict.reason, *shown.best_hit, *context, *added)
    )


@dataclass
class Exporter:
    store: Store
    run: RunInfo
    slim: PathLike | None = None
    genome: PathLike | None = None
    taxon_id: int | None = None

    def __post_init__(self) -> None:
        self._scheme = runs.scheme_of(self.store, self.run)
        self._slim = _slim_terms(self.slim, self._scheme) if self.slim else None

    def write(
        self, output: PathLike | TextIO, format: str | None, inputs: Iterable[PathLike]
    ) -> None:
        path = as_path(output)
        format = check_request(format, path, self._scheme, None, self.genome)
        refuse_unused(format, self.genome, self.taxon_id)
        never = (*inputs, self.store.path, self.slim, self.genome)
        rows = (each[: _OF_RUN.start] + each[_OF_RUN.stop :] for each in self.predictions())
        if path and format in TABLE_FORMATS:
            save_table(COLUMNS, rows, path, format, never=never)
            return
        with text_file(output, never=never) as out:
            if format in TABLE_FORMATS:
                write_table(COLUMNS, rows, format, out)
            elif format == "genome":
                self._annotate(out)
            elif format in regions.WRITERS:
                out.writelines(regions.WRITERS[format](self._outcomes()))
            else:
                taxon = self.taxon_id or annotations.UNIDENTIFIED_TAXON
                stored = self._outcomes(with_hits=format == "gaf")
                if format == "gaf":
                    stored = map(_with_interpro_ids, self._with_entries_domains(stored))
                export = annotations.Export(self.run, self._scheme, stored, taxon)
                out.writelines(annotations.as_text(annotations.WRITERS[format](export)))

    def predictions(self) -> Iterator[Prediction]:
        if self._slim is None:
            yield from predictions.predictions(self.store, self.run)
            return
        for each in self._outcomes():
            yield from (_prediction(each, call, self.run) for call in each.calls or [None])

    def _outcomes(self, *, with_hits: bool = False) -> Iterable[Outcome]:
        stored = outcomes.outcomes(self.store, self.run.number, with_hits=with_hits)
        return stored if self._slim is None else (self._slimmed(o, self._slim) for o in stored)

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
        reached = calls(scores, self._scheme, threshold(self.run.settings))
        called = tuple(self._placed_as_below(call, outcome.calls) for call in reached)
        reason = "no call in the slim" if outcome.calls and not called else outcome.verdict.reason
        verdict = replace(outcome.verdict, scores=scores, reason=reason)
        return replace(outcome, calls=called, verdict=verdict)

    def _placed_as_below(self, slim: Call, called: Iterable[Call]) -> Call:
        """A slim's term lies where the calls that it stands for do, and has the surest's hit."""
        below = [each for each in called if slim.class_id in self._scheme.lineage(each.class_id)]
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

    def _annotate(self, out: TextIO) -> None:
        from ..formats.genomes.reader import annotate_copy

        assert self.genome
        notes = {each.submission.name: annotations.call_notes(each) for each in self._outcomes()}
        if (
            not annotate_copy(self.genome, out, lambda name: notes.get(name, ()))
            and self.run.called
        ):
            raise InputError(f"none of its genes has a call in run {self.run.number}", self.genome)
