"""Asking a method about proteins whose classes it has not been told."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from .. import progress
from ..classify.taxon import SAMPLE
from ..evidence.base_view import BaseView
from ..evidence.domains import Domains
from ..evidence.homology import Homology, without_same_hits
from ..evidence.sources import Sources
from ..methods.calling import calls, threshold
from ..methods.cutoffs import Cutoffs
from ..methods.protocol import InfersTaxon, Method
from ..methods.registry import declared
from ..methods.transfer import LabelledHit, labelled_hits
from ..records import ANNOTATION, DOMAINS, ClassScores, Entry, Hit, Query
from ..results import Submission
from ..scheme import Scheme
from ..settings import THRESHOLDS, Accuracy, Settings
from ..support.batching import batched
from .splits import Fold

QueryKind = Literal["sequence", "entry", "interpro", "domains"]
QUERY_KINDS: dict[QueryKind, str] = {
    "sequence": "the sequence alone",
    "entry": "the entry's annotation",
    "interpro": "the sequence with its InterPro ids",
    "domains": "the InterPro ids alone",
}
BATCH = 500


class Protein(NamedTuple):
    entry: Entry
    classes: tuple[str, ...]


class HeldOutPrediction(NamedTuple):
    """What one candidate said of one protein."""

    truth: tuple[str, ...]
    scores: Mapping[str, float]
    calls: Mapping[Accuracy, tuple[str, ...]]
    """The most specific classes at each level, the most confident first."""
    identity: float | None
    """To the best hit that is a classified instance."""


def own_proteins(view: BaseView, accessions: Collection[str]) -> dict[str, Protein]:
    """These instances, as they were trained."""
    entries, instances = view.instance_entries(accessions), view.instances(accessions)
    return {key: Protein(entries[key], each.classes) for key, each in instances.items()}


def search_all(view: BaseView, entries: Iterable[Entry]) -> dict[str, tuple[Hit, ...]]:
    """Each entry's hits, less itself. Later searches for the same sequences cost nothing."""
    view.hit_search.remember()
    wanted, found = list(entries), dict[str, tuple[Hit, ...]]()
    for batch in batched(wanted, BATCH):
        progress.report("Searching", len(found), len(wanted))
        for entry, homologues in zip(batch, Homology(view).held_out(batch), strict=True):
            found[entry.accession] = homologues.hits
    return found


@dataclass(frozen=True)
class Trial:
    """One version's proteins, to be put to methods as one kind of query."""

    view: BaseView
    proteins: Mapping[str, Protein]
    kind: QueryKind
    scheme: Scheme
    """The version's, with any classes that only the tested proteins have."""

    def answers(
        self, folds: Sequence[Fold], settings: Settings, task: str
    ) -> list[HeldOutPrediction]:
        """In the order of the folds and their proteins."""
        answers: list[HeldOutPrediction] = []
        total = sum(len(fold.tested) for fold in folds)
        for fold in folds:
            view = self.view.without(fold.held_out, hide_entries=True)
            sources = Sources(view)
            of_fold = replace(settings, ignore_same=not fold.held_out)
            methods = _methods(view, of_fold)
            if taxon := self._taxon(view, sources, fold, methods[settings.accuracy]):
                methods = _methods(view, replace(of_fold, taxon=taxon))
            for batch in batched(fold.tested, BATCH):
                progress.report(task, len(answers), total)
                proteins = [self.proteins[each] for each in batch]
                queries = self._queries(view, sources, fold, batch)
                all_scored = {
                    level: Cutoffs(view, of_fold).apply(queries, method.predict(queries))
                    for level, method in methods.items()
                }
                nearest = labelled_hits(view, [query.hits for query in queries])
                for place, protein in enumerate(proteins):
                    own = {level: each[place] for level, each in all_scored.items()}
                    truth = self._within(protein.classes, fold.missing)
                    answers.append(self._answer(truth, own, settings, nearest[place]))
        return answers

    def _within(self, classes: tuple[str, ...], missing: frozenset[str]) -> tuple[str, ...]:
        """Of a class that the fold took from the base, the right call is what is left above it."""
        return (
            self.scheme.most_specific(self.scheme.closure(classes) - missing)
            if missing
            else classes
        )

    def _answer(
        self,
        truth: tuple[str, ...],
        all_scored: Mapping[Accuracy, ClassScores],
        settings: Settings,
        nearest: Sequence[LabelledHit],
    ) -> HeldOutPrediction:
        scheme, scores = self.scheme, {level: each.scores for level, each in all_scored.items()}
        if truth and scheme.notation == "ontology":
            # With no term in a branch a protein is unknown there, so no call there is wrong.
            known = {scheme[each].branch for each in truth}
            for level, found in scores.items():
                scores[level] = {c: s for c, s in found.items() if scheme[c].branch in known}
        main, called = scores[settings.accuracy], {}
        for level in THRESHOLDS:
            at_least = threshold(Settings(settings.method, level))
            reached = calls(scores.get(level, main), scheme, at_least)
            called[level] = tuple(call.class_id for call in reached)
        return HeldOutPrediction(truth, main, called, nearest[0].hit.identity if nearest else None)

    def _taxon(self, view: BaseView, sources: Sources, fold: Fold, method: Method) -> str:
        """What `classify` would infer of the fold as one file."""
        if self.kind == "entry" or not (
            isinstance(method, InfersTaxon) and method.depends_on_taxon
        ):
            return ""
        return method.common_kingdom(self._queries(view, sources, fold, fold.tested[:SAMPLE]))

    def _queries(
        self, view: BaseView, sources: Sources, fold: Fold, tested: Sequence[str]
    ) -> list[Query]:
        entries = [self.proteins[each].entry for each in tested]
        if self.kind == "domains":
            return sources.held_out([replace(each, sequence="") for each in entries], [DOMAINS])
        withheld = {"sequence": {ANNOTATION, DOMAINS}, "entry": {DOMAINS}, "interpro": {ANNOTATION}}
        queries = sources.held_out(entries, sources.names - withheld[self.kind])
        if self.kind == "sequence" and view.domains.library:  # what an entry lists is not asked
            scans = Domains(view).compute([Submission(e.accession, e.sequence) for e in entries])
            queries = [q.with_evidence(DOMAINS, ids) for q, ids in zip(queries, scans, strict=True)]
        return queries if fold.held_out else without_same_hits(queries, view)


def _methods(view: BaseView, settings: Settings) -> dict[Accuracy, Method]:
    method = declared(settings.method)
    levels = THRESHOLDS if method.own_levels else [settings.accuracy]
    return {level: method.load()(view, replace(settings, accuracy=level)) for level in levels}
