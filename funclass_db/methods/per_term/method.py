"""A committee of one classifier for each large class, as a method."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np
import sklearn
from scipy.sparse import csr_array
from scipy.special import expit

from ...errors import InputError
from ...evidence.base_view import BaseView
from ...evidence.domains import NO_DOMAIN, DomainSupport, domains_of
from ...records import ClassScores, Query
from ...settings import Settings
from ...support import cache
from ...support.draws import seeded_hash
from ...support.parallel import parallel_map
from ..protocol import BELOW_THRESHOLD, LOWEST_SCORE
from .examples import Examples, domain_matrix
from .learners import Floats, Variant, fit, log_odds

NO_KNOWN_DOMAIN = "no domain that an instance has"
LEAST_SUPPORT = 0.5
"""A domain is borrowed when this share of the hits' weight has it."""
_PARTS = 10
_SHOWN_CLASSES = 8
_SHOWN_DOMAINS = 4


class _PerTerm:
    revision: ClassVar[int] = 2
    _learner: ClassVar[str]

    def __init__(self, view: BaseView, settings: Settings) -> None:
        self._view, self._settings = view, settings
        self._variant = Variant(
            self._learner, settings.feature_selection, settings.weighted_interpro
        )
        self._ensembles: dict[frozenset[int], _Ensemble] = {}

    def predict(self, queries: Sequence[Query]) -> list[ClassScores]:
        # A fitted model cannot forget one protein. Under `ignore_same`, a query is therefore
        # judged by a committee that never saw the tenths of the base that hold its own instances.
        unseen: list[frozenset[int]] = [frozenset()] * len(queries)
        if self._settings.ignore_same:
            same = self._view.same_instances(queries)
            trained = self._view.instances(set[str]().union(*same)).keys()
            unseen = [frozenset(map(_part, trained & each)) for each in same]
        places = defaultdict(list)
        for place, parts in enumerate(unseen):
            places[parts].append(place)
        domains, all_scored = domains_of(queries, self._view), dict[int, ClassScores]()
        for parts, group in places.items():
            predicted = self._ensemble(parts).predict([domains[place] for place in group])
            all_scored.update(zip(group, predicted, strict=True))
        return [all_scored[place] for place in range(len(queries))]

    def _ensemble(self, unseen: frozenset[int]) -> "_Ensemble":
        if unseen not in self._ensembles:
            view, least = self._view, self._settings.min_proteins
            if unseen:
                view = view.without(k for k in view.instances() if _part(k) in unseen)
            key = f"{self.revision} {sklearn.__version__} {self._variant} {least} {view.digest}"
            arrays = cache.arrays("per-term", key, lambda: _fit_all(view, self._variant, least))
            self._ensembles[unseen] = _Ensemble(view, self._variant, arrays)
        return self._ensembles[unseen]


class Svm(_PerTerm):
    _learner = "svm"


class Smo(_PerTerm):
    _learner = "smo"


class AdaBoost(_PerTerm):
    _learner = "adaboost"


def _part(accession: str) -> int:
    return seeded_hash(accession, "unseen") % _PARTS


def _fit_all(view: BaseView, variant: Variant, min_proteins: int) -> cache.Arrays:
    examples = Examples(view)
    if not (classes := examples.eligible(min_proteins)):
        raise InputError(
            f"no class of {view.content.version} has {min_proteins} proteins with InterPro"
            " ids, and as many outside it; lower --min-proteins"
        )
    samples = [examples.balanced(each, 0) for each in classes]
    models = parallel_map(
        lambda sample: fit(variant, examples.matrix, sample),
        samples,
        view.threads,
        "Fitting classifiers",
    )
    return {
        "classes": np.array(classes),
        "domain ids": np.array(examples.domain_ids),
        "starts": examples.matrix.indptr,
        "domains": examples.matrix.indices,
        **{f"{n}/{name}": array for n, each in enumerate(models) for name, array in each.items()},
    }


class _Ensemble:
    def __init__(self, view: BaseView, variant: Variant, arrays: cache.Arrays) -> None:
        self._scheme, self._threads, self._variant = view.scheme, view.threads, variant
        self._domain_ids: list[str] = arrays["domain ids"].tolist()
        domains = arrays["domains"]
        self._matrix = csr_array((np.ones(len(domains)), domains.copy(), arrays["starts"].copy()))
        self._carriers = self._matrix.T.tocsr()
        models: defaultdict[str, dict[str, np.ndarray]] = defaultdict(dict)
        for key, array in arrays.items():
            number, is_part, name = key.partition("/")
            if is_part:
                models[str(arrays["classes"][int(number)])][name] = array
        self._models = dict(models)
        self._classes = sorted(self._scheme.closure(models))

    def predict(self, queries: Sequence[DomainSupport]) -> list[ClassScores]:
        ids = [
            [d for d, share in each.support.items() if share >= LEAST_SUPPORT] for each in queries
        ]
        proteins = domain_matrix(ids, self._domain_ids)
        own = parallel_map(partial(self._confidence, proteins), [*self._models], self._threads)
        table = self._consistent(dict(zip(self._models, own, strict=True)), len(ids))
        all_scored = []
        for place, (query, row) in enumerate(zip(queries, table.tolist(), strict=True)):
            known = proteins.indices[proteins.indptr[place] : proteins.indptr[place + 1]]
            scores = {c: s for c, s in zip(self._classes, row, strict=True) if s >= LOWEST_SCORE}
            if not len(known):
                all_scored.append(ClassScores(reason=NO_KNOWN_DOMAIN if ids[place] else NO_DOMAIN))
            elif not scores:
                all_scored.append(ClassScores(reason=BELOW_THRESHOLD))
            else:
                evidence = {"Classifiers": self._evidence(scores, known)}
                all_scored.append(ClassScores(scores, query.grounds, evidence))
        return all_scored

    def _confidence(self, proteins: Any, class_id: str) -> Floats:
        """A classifier's bias alone never makes a call: some positive must share a domain."""
        model = self._models[class_id]
        positives = self._matrix[np.split(model["rows"], 2)[0]]
        (linked,) = (proteins @ positives.sum(axis=0)).nonzero()
        confidence = np.zeros(proteins.shape[0])
        if len(linked):
            confidence[linked] = expit(
                log_odds(self._variant, self._matrix, model, proteins[linked])
            )
        return confidence

    def _consistent(self, own: dict[str, Floats], queries: int) -> Floats:
        """A class is no surer than its ancestors; one with no classifier follows its children."""
        column = {each: number for number, each in enumerate(self._classes)}
        table = np.zeros((queries, len(column)))
        for class_id in own:
            lineage = self._scheme.lineage(class_id)
            capped = np.min([own[each] for each in lineage if each in own], axis=0)
            above = [column[each] for each in lineage]
            table[:, above] = np.maximum(table[:, above], capped[:, None])
        return table.round(3)

    def _evidence(self, scores: dict[str, float], known: np.ndarray) -> list[dict[str, object]]:
        """For the surest specific classes: how often each side's sample has the query's domains."""
        learnt = [each for each in scores if each in self._models]
        likely = self._scheme.most_specific(each for each in learnt if scores[each] >= 0.5)
        carriers = self._carriers[known].toarray()
        table: list[dict[str, object]] = []
        for class_id in sorted(likely or learnt, key=lambda each: -scores[each])[:_SHOWN_CLASSES]:
            sides = np.split(self._models[class_id]["rows"], 2)
            has, lacks = (carriers[:, side].sum(axis=1) for side in sides)
            telling = np.argsort(lacks - has, kind="stable")[:_SHOWN_DOMAINS]
            counts = (f"{self._domain_ids[known[n]]} {has[n]:.0f}:{lacks[n]:.0f}" for n in telling)
            table.append(
                {
                    "class": class_id,
                    "confidence": scores[class_id],
                    "proteins a side": len(sides[0]),
                    "domain, with:without the class": ", ".join(counts),
                }
            )
        return table
