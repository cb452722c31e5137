"""Asking a method about proteins whose classes it has not been told."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, NamedTuple

from .. import progress
from ..evidence.annotation import without_labels
from ..evidence.base_view import BaseView
from ..methods import method_named
from ..methods.calling import calls, threshold
from ..methods.protocol import LOWEST_SCORE, Method
from ..methods.transfer import LabelledHit, labelled_hits
from ..records import ClassScores, Entry, Hit, Query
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
FREQUENCY = "frequency"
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


class Frequencies:
    """The floor for any method: every protein gets each class's share of the instances."""

    revision: ClassVar[int] = 1

    def __init__(self, view: BaseView, settings: Settings) -> None:
        scheme = view.scheme
        labellings = Counter(each.classes for each in view.instances().values() if each.active)
        sizes, known = Counter[str](), Counter[str]()
        for classes, count in labellings.items():
            sizes.update(dict.fromkeys(scheme.closure(classes), count))
            known.update(dict.fromkeys({scheme[each].branch for each in classes}, count))
        shares = {c: n / (known[scheme[c].branch] + labellings[()]) for c, n in sizes.items()}
        scores = {each: round(share, 3) for each, share in shares.items() if share >= LOWEST_SCORE}
        self._scored = ClassScores(scores, "class frequencies")

    def predict(self, queries: Sequence[Query]) -> list[ClassScores]:
        return [self._scored] * len(queries)


def method_for_trial(name: str) -> type[Method]:
    return Frequencies if name == FREQUENCY else method_named(name)


def own_proteins(view: BaseView, accessions: Collection[str]) -> dict[str, Protein]:
    """These instances, as they were trained."""
    entries, instances = view.instance_entries(accessions), view.instances(accessions)
    return {key: Protein(entries[key], each.classes) for key, each in instances.items()}


def search_all(view: BaseView, entries: Iterable[Entry]) -> dict[str, tuple[Hit, ...]]:
    """Each entry's hits, less itself. Later searches for the same sequences cost nothing."""
    view.homologues.remember()
    wanted, found = list(entries), dict[str, tuple[Hit, ...]]()
    for batch in batched(wanted, BATCH):
        progress.report("Searching", len(found), len(wanted))
        for entry, hits in zip(batch, view.search([e.sequence for e in batch]), strict=True):
            found[entry.accession] = tuple(h for h in hits if h.subject != entry.accession)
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
            methods = _methods(view, replace(settings, ignore_same=not fold.held_out))
            for batch in batched(fold.tested, BATCH):
                progress.report(task, len(answers), total)
                proteins = [self.proteins[each] for each in batch]
                queries = self._queries(view, [each.entry for each in proteins])
                if not fold.held_out:
                    queries = view.without_same_hits(queries)
                all_scored = {level: method.predict(queries) for level, method in methods.items()}
                nearest = labelled_hits(view, [query.hits for query in queries])
                for place, protein in enumerate(proteins):
                    own = {level: each[place] for level, each in all_scored.items()}
                    answers.append(self._answer(protein.classes, own, settings, nearest[place]))
        return answers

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

    def _queries(self, view: BaseView, entries: list[Entry]) -> list[Query]:
        if self.kind == "domains":
            return [Query(each.accession, domains=each.interpro) for each in entries]
        return [
            Query(
                entry.accession,
                entry.sequence,
                without_labels(entry, view) if self.kind == "entry" else None,
                hits,
                entry.interpro if self.kind == "interpro" else None,
            )
            for entry, hits in zip(
                entries, view.search([each.sequence for each in entries]), strict=True
            )
        ]


def _methods(view: BaseView, settings: Settings) -> dict[Accuracy, Method]:
    """The 2003 method's levels change its algorithm. For the others they are only thresholds."""
    levels = THRESHOLDS if settings.method == "funclass" else [settings.accuracy]
    method = method_for_trial(settings.method)
    return {level: method(view, replace(settings, accuracy=level)) for level in levels}
