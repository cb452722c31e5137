"""A run's calls as the files that downstream tools read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ...results import Call, Outcome, RunInfo
from ...scheme import Scheme, full_title
from ..entries.identifiers import is_accession
from .tables import one_line

UNIDENTIFIED_TAXON = 32644
_PROTEIN_COMPLEX = "GO:0032991"
ASPECTS = {
    "molecular_function": ("F", "enables"),
    "biological_process": ("P", "involved_in"),
    "cellular_component": ("C", "located_in"),
}


class Export(NamedTuple):
    run: RunInfo
    scheme: Scheme
    outcomes: Iterable[Outcome]
    taxon_id: int = UNIDENTIFIED_TAXON


Lines = Iterator[Iterable[object]]


def cafa(export: Export) -> Lines:
    for outcome in export.outcomes:
        scores = outcome.verdict.scores
        for class_id in sorted(scores, key=lambda each: (-scores[each], each)):
            yield outcome.submission.name, class_id, scores[class_id]


def is_own(outcome: Outcome, subject: str) -> bool:
    """Whether the subject of a hit is one of the base's own proteins."""
    return any(hit.private and hit.subject == subject for hit in outcome.hits + outcome.own_hits)


def _with_from(outcome: Outcome, call: Call) -> list[str]:
    """What the call rests on. GO requires something here on every IEA row."""
    query, best = outcome.submission, call.best_hit.subject or outcome.best_hit.subject
    support = [f"InterPro:{each}" for each in query.domains or ()]
    if best:
        return [*support, _protein_id(best, is_own(outcome, best))]
    rows = (row for table in outcome.verdict.evidence.values() for row in table)
    instances = dict.fromkeys(row["instance"] for row in rows if "instance" in row)
    support += [_protein_id(each, not is_accession(each)) for each in instances]
    return support or [_protein_id(query.accession or query.name, not query.accession)]


def _protein_id(key: str, is_local: bool) -> str:
    return f"{'local' if is_local else 'UniProtKB'}:{key.replace('|', '_')}"  # a bar parts a field


def gaf(export: Export) -> Lines:
    date = (export.run.finished or "")[:10]
    yield ["!gaf-version: 2.2"]
    yield ["!generated-by: funclass_db"]
    yield [f"!date-generated: {date}"]
    for outcome in export.outcomes:
        query = outcome.submission
        protein = _protein_id(query.accession or query.name, not query.accession)
        database, _, key = protein.partition(":")
        for call in outcome.calls:
            aspect, relation = ASPECTS[call.branch]
            support = _with_from(outcome, call)
            if _PROTEIN_COMPLEX in export.scheme.lineage(call.class_id):
                relation = "part_of"
            yield (
                *(database, key, key, relation, call.class_id),
                *(f"funclass_db:run-{export.run.number}", "IEA", "|".join(support), aspect),
                *(query.description.replace("|", " "), "", "protein", f"taxon:{export.taxon_id}"),
                *(date.replace("-", ""), "funclass_db", "", ""),
            )


def _gene_to_terms(separator: str) -> Callable[[Export], Lines]:
    def lines(export: Export) -> Lines:
        for each in export.outcomes:
            if each.calls:
                yield each.submission.name, separator.join(call.class_id for call in each.calls)

    return lines


def cluster_profiler(export: Export) -> Lines:
    """TERM2GENE, with ancestors, since `enricher` does not add them."""
    yield "term", "gene", "name"
    for outcome in export.outcomes:
        for class_id in sorted(export.scheme.closure(call.class_id for call in outcome.calls)):
            yield class_id, outcome.submission.name, export.scheme[class_id].name


def krona(export: Export) -> Lines:
    """Each query counts once, shared among its calls. In a DAG, a class has its longest path."""
    shares: Counter[str] = Counter()
    for outcome in export.outcomes:
        classes = [call.class_id for call in outcome.calls] or [""]
        shares.update(dict.fromkeys(classes, 1 / len(classes)))
    for class_id, share in sorted(shares.items()):
        path = export.scheme.path(class_id) if class_id else []
        yield round(share, 4), *([each.name or each.id for each in path] or ["Unclassified"])


def fasta(export: Export) -> Lines:
    for outcome in export.outcomes:
        query = outcome.submission
        if query.sequence and not query.problem:
            notes = [f"[{note}]" for note in call_notes(outcome)]
            yield [">" + " ".join(filter(None, [query.name, query.description, *notes]))]
            for start in range(0, len(query.sequence), 60):
                yield [query.sequence[start : start + 60]]


def call_notes(outcome: Outcome) -> list[str]:
    return [
        f"funclass: {full_title(call.class_id, call.name)}, confidence {call.confidence:.2f}"
        for call in outcome.calls
    ]


WRITERS: dict[str, Callable[[Export], Lines]] = {
    "cafa": cafa,
    "gaf": gaf,
    "topgo": _gene_to_terms(", "),
    "goatools": _gene_to_terms(";"),
    "clusterprofiler": cluster_profiler,
    "krona": krona,
    "fasta": fasta,
}
NEEDS_GO = ("gaf", "topgo", "goatools")


def as_text(lines: Lines) -> Iterator[str]:
    return ("\t".join([one_line(str(cell)) for cell in line]) + "\n" for line in lines)
