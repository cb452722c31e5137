"""The InterPro-to-GO study's table: three learners, with and without each of two switches."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..evidence.base_view import BaseView
from ..methods.per_term.examples import Examples, Sample
from ..methods.per_term.learners import LEARNERS, Variant, fit, log_odds
from ..methods.protocol import LOWEST_SCORE
from ..settings import Settings
from ..support.parallel import parallel_map
from .measures import share
from .results import Row
from .splits import Fold, fold_number
from .trials import QueryKind, Trial, own_proteins

VARIANTS = [Variant(*each) for each in product(LEARNERS, (False, True), (False, True))]


class _Task(NamedTuple):
    term: str
    fold: int
    training: Sample
    test: Sample
    prior: float
    """The term's share of the training folds before they were balanced."""


class Study:
    """All terms share one division into folds. Each side of it is then balanced for each term."""

    def __init__(
        self, view: BaseView, terms: Sequence[str], min_proteins: int, folds: int, seed: int
    ) -> None:
        self._view, self._folds, self._seed = view, folds, seed
        self._examples = examples = Examples(view)
        eligible = examples.eligible(min_proteins)
        need = f"{min_proteins} proteins with InterPro ids, and as many without the class"
        if unfit := [each for each in terms if each not in eligible]:
            has, lacks = (side.sum() for side in examples.sides(unfit[0]))
            raise InputError(f"{unfit[0]} needs {need}, but has {has} and {lacks}")
        if not eligible:
            raise InputError(f"no class has {need}; lower --min-proteins")
        self.terms = list(terms or eligible)
        fold_of = np.array([fold_number(each, folds, seed) for each in examples.accessions])
        self._tasks: list[_Task] = []
        for term, fold in product(self.terms, np.unique(fold_of).tolist()):
            test = examples.balanced(term, f"test {seed} {fold}", fold_of == fold)
            if len(test.rows):
                training = examples.balanced(term, f"training {seed} {fold}", fold_of != fold)
                has, lacks = (int(side[fold_of != fold].sum()) for side in examples.sides(term))
                self._tasks.append(_Task(term, fold, training, test, has / max(has + lacks, 1)))

    def learners(self) -> list[Row]:
        jobs = list(product(VARIANTS, self._tasks))
        wrong = parallel_map(self._mistakes, jobs, self._view.threads, "Fitting classifiers")
        by_variant = np.reshape(wrong, (len(VARIANTS), len(self._tasks))).tolist()
        return [
            row
            for variant, mistakes in zip(VARIANTS, by_variant, strict=True)
            for row in self._rows(variant._asdict(), mistakes)
        ]

    def other_method(self, settings: Settings, kind: QueryKind) -> list[Row]:
        """On the same test proteins, but trained on the whole of the other folds.

        Half of a balanced test has the term, so the fair call is at the term's own frequency.
        """
        view, names = self._view, self._examples.accessions
        instances = view.instances()
        number = {each: fold_number(each, self._folds, self._seed) for each in instances}
        tested = sorted({names[row] for task in self._tasks for row in task.test.rows})
        folds = [
            Fold(
                [each for each in tested if number[each] == fold],
                frozenset(each for each in instances if number[each] == fold),
            )
            for fold in sorted({task.fold for task in self._tasks})
        ]
        trial = Trial(view, own_proteins(view, tested), kind, view.scheme)
        answers = trial.answers(folds, settings, settings.method)
        answer_of = dict(zip((a for fold in folds for a in fold.tested), answers, strict=True))
        mistakes = []
        for task in self._tasks:
            scores = [answer_of[names[row]].scores.get(task.term, 0) for row in task.test.rows]
            called = np.array(scores) >= max(task.prior, LOWEST_SCORE)
            mistakes.append(int((called != task.test.positive).sum()))
        switches = {"feature_selection": None, "weighted_interpro": None}
        return self._rows({"learner": settings.method, **switches}, mistakes)

    def _mistakes(self, job: tuple[Variant, _Task]) -> int:
        (variant, task), matrix = job, self._examples.matrix
        if not (model := fit(variant, matrix, task.training)):
            return int(task.test.positive.sum())
        called = log_odds(variant, matrix, model, matrix[task.test.rows]) > 0
        return int((called != task.test.positive).sum())

    def _rows(self, about: Row, mistakes: Sequence[int]) -> list[Row]:
        wrong, tested = dict.fromkeys(self.terms, 0), dict.fromkeys(self.terms, 0)
        for task, count in zip(self._tasks, mistakes, strict=True):
            wrong[task.term] += count
            tested[task.term] += len(task.test.rows)
        scheme = self._view.scheme
        return [
            {"term": term, "name": scheme[term].name, "proteins": tested[term]}
            | about
            | {"error": share(wrong[term], tested[term])}
            for term in self.terms
        ]
