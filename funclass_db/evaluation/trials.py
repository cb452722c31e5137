"""Asking a method about proteins whose classes it has not been told."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, NamedTuple

from .. import progress
from ..methods import method_named
from ..methods.calling import calls, threshold
from ..methods.knowledge import Knowledge
from ..methods.protocol import LOWEST_SCORE, Method
from ..methods.transfer import LabelledHit, labelled_hits
from ..records import Entry, Hit, Query, Verdict
from ..scheme import Scheme
from ..settings import THRESHOLDS, Accuracy, Settings
from ..store.connection import batched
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

_EC_NUMBER = re.compile(r" ?\(EC[ :][^()]*\)|\bEC[ :]\d[\w.-]*")


class Protein(NamedTuple):
    entry: Entry
    classes: tuple[str, ...]


class Answer(NamedTuple):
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

    def __init__(self, knowledge: Knowledge, settings: Settings) -> None:
        scheme = knowledge.scheme
        labellings = Counter(each.classes for each in knowledge.instances().values() if each.active)
        sizes, known = Counter[str](), Counter[str]()
        for classes, count in labellings.items():
            sizes.update(dict.fromkeys(scheme.closure(classes), count))
            known.update(dict.fromkeys({scheme[each].branch for each in classes}, count))
        shares = {c: n / (known[scheme[c].branch] + labellings[()]) for c, n in sizes.items()}
        scores = {each: round(share, 3) for each, share in shares.items() if share >= LOWEST_SCORE}
        self._verdict = Verdict(scores, "class frequencies")

    def predict(self, queries: Sequence[Query]) -> list[Verdict]:
        return [self._verdict] * len(queries)


def method_for_trial(name: str) -> type[Method]:
    return Frequencies if name == FREQUENCY else method_named(name)


def masked(entry: Entry, knowledge: Knowledge) -> Entry:
    """The entry without the field that the base's labels came from, or are written in."""
    sources = {knowledge.label_source, knowledge.scheme.notation}
    if "ec" in sources:
        name, function = (_EC_NUMBER.sub("", text) for text in (entry.name, entry.function))
        entry = replace(entry, ec=(), name=name, function=function)
    if sources & {"go", "ontology"}:
        entry = replace(entry, go=())
    return replace(entry, locations=()) if "location" in sources else entry


def own_proteins(knowledge: Knowledge, accessions: Collection[str]) -> dict[str, Protein]:
    """These instances, as they were trained."""
    entries, instances = knowledge.instance_entries(accessions), knowledge.instances(accessions)
    return {key: Protein(entries[key], each.classes) for key, each in instances.items()}


def search_all(knowledge: Knowledge, entries: Iterable[Entry]) -> dict[str, tuple[Hit, ...]]:
    """Each entry's hits, less itself. Later searches for the same sequences cost nothing."""
    knowledge.homologues.remember()
    wanted, found = list(entries), dict[str, tuple[Hit, ...]]()
    for batch in batched(wanted, BATCH):
        progress.report("Searching", len(found), len(wanted))
        for entry, hits in zip(batch, knowledge.search([e.sequence for e in batch]), strict=True):
            found[entry.accession] = tuple(h for h in hits if h.subject != entry.accession)
    return found


@dataclass(frozen=True)
class Trial:
    """One version's proteins, to be put to methods as one kind of query."""

    knowledge: Knowledge
    proteins: Mapping[str, Protein]
    kind: QueryKind
    scheme: Scheme
    """The version's, with any classes that only the tested proteins have."""

    def answers(self, folds: Sequence[Fold], settings: Settings, task: str) -> list[Answer]:
        """In the order of the folds and their proteins."""
        answers: list[Answer] = []
        total = sum(len(fold.tested) for fold in folds)
        for fold in folds:
            knowledge = self.knowledge.without(fold.held_out, hide_entries=True)
            methods = _methods(knowledge, replace(settings, ignore_same=not fold.held_out))
            for batch in batched(fold.tested, BATCH):
                progress.report(task, len(answers), total)
                proteins = [self.proteins[each] for each in batch]
                queries = self._queries(knowledge, [each.entry for each in proteins])
                if not fold.held_out:
                    queries = knowledge.without_same_hits(queries)
                verdicts = {level: method.predict(queries) for level, method in methods.items()}
                nearest = labelled_hits(knowledge, [query.hits for query in queries])
                for place, protein in enumerate(proteins):
                    own = {level: each[place] for level, each in verdicts.items()}
                    answers.append(self._answer(protein.classes, own, settings, nearest[place]))
        return answers

    def _answer(
        self,
        truth: tuple[str, ...],
        verdicts: Mapping[Accuracy, Verdict],
        settings: Settings,
        nearest: Sequence[LabelledHit],
    ) -> Answer:
        scheme, scores = self.scheme, {level: each.scores for level, each in verdicts.items()}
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
        return Answer(truth, main, called, nearest[0].hit.identity if nearest else None)

    def _queries(self, knowledge: Knowledge, entries: list[Entry]) -> list[Query]:
        if self.kind == "domains":
            return [Query(each.accession, domains=each.interpro) for each in entries]
        return [
            Query(
                entry.accession,
                entry.sequence,
                masked(entry, knowledge) if self.kind == "entry" else None,
                hits,
                entry.interpro if self.kind == "interpro" else None,
            )
            for entry, hits in zip(
                entries, knowledge.search([each.sequence for each in entries]), strict=True
            )
        ]


def _methods(knowledge: Knowledge, settings: Settings) -> dict[Accuracy, Method]:
    """The 2003 method's levels change its algorithm. For the others they are only thresholds."""
    levels = THRESHOLDS if settings.method == "funclass" else [settings.accuracy]
    method = method_for_trial(settings.method)
    return {level: method(knowledge, replace(settings, accuracy=level)) for level in levels}
