"""Three learners, fitted by scikit-learn and then kept as plain arrays."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.svm import SVC

from ...support.cache import Arrays
from .examples import Flags, Sample
from .features import chosen_columns, weighted_interpro

LEARNERS = ("adaboost", "svm", "smo")
BOOSTING_ROUNDS = 50
_MARGIN_TO_LOG_ODDS = 5
"""Puts a protein on a support vector machine's negative margin just below the lowest score."""

Floats = NDArray[np.float64]


class Variant(NamedTuple):
    learner: str
    feature_selection: bool
    weighted_interpro: bool


def fit(variant: Variant, matrix: Any, sample: Sample) -> Arrays:
    """A classifier from the sample's rows of `matrix`; empty when no id tells the sides apart."""
    if not len(sample.rows):
        return {}
    columns = chosen_columns(matrix[sample.rows], sample.positive, variant.feature_selection)
    if not len(columns):
        return {}
    inputs = {"rows": sample.rows, "columns": columns}
    values = _encoder(variant, matrix, inputs)(matrix[sample.rows])
    if variant.learner == "adaboost":
        learnt = _fit_stumps(values, sample.positive)
    else:
        learnt = _fit_machine(values, sample.positive, linear=variant.learner == "smo")
    return {**inputs, **learnt} if learnt else {}


def log_odds(variant: Variant, matrix: Any, model: Arrays, proteins: Any) -> Floats:
    """Above 0 for the class, among proteins of which half have it. `matrix` is as in `fit`."""
    encode = _encoder(variant, matrix, model)
    values = encode(proteins)
    if variant.learner == "adaboost":
        tested = values[:, model["tested"]]
        tested = tested if variant.weighted_interpro else tested.toarray()
        above = tested.astype(np.float32) > model["cuts"]  # trees compare in single precision
        return np.asarray(np.where(above, model["votes above"], model["votes below"]).sum(axis=1))
    if variant.learner == "smo":
        margins = values @ model["weights"]
    else:
        support = encode(matrix[model["rows"][model["support"]]])
        margins = rbf_kernel(values, support, gamma=model["gamma"][0]) @ model["weights"]
    return np.asarray(_MARGIN_TO_LOG_ODDS * (margins + model["bias"][0]))


def _encoder(variant: Variant, matrix: Any, model: Arrays) -> Callable[[Any], Any]:
    columns = model["columns"]
    if not variant.weighted_interpro:
        return lambda proteins: proteins[:, columns]
    sample = matrix[model["rows"]][:, columns]
    return lambda proteins: weighted_interpro(proteins[:, columns], sample)


def _fit_machine(values: Any, positive: Flags, *, linear: bool) -> Arrays:
    # libsvm's own kernels are far slower than one matrix product.
    variance = (values * values).mean() - values.mean() ** 2
    gamma = 1 / (values.shape[1] * variance)  # scikit-learn's "scale"
    kernel = linear_kernel(values) if linear else rbf_kernel(values, gamma=gamma)
    machine = SVC(kernel="precomputed", random_state=0).fit(kernel, positive)
    weights, support = machine.dual_coef_[0], machine.support_
    if linear:
        return {"weights": values[support].T @ weights, "bias": machine.intercept_}
    shape = {"support": support, "gamma": np.array([gamma])}
    return {"weights": weights, "bias": machine.intercept_, **shape}


def _fit_stumps(values: Any, positive: Flags) -> Arrays:
    booster = AdaBoostClassifier(n_estimators=BOOSTING_ROUNDS, random_state=0)
    columns = np.arange(values.shape[1])
    if isinstance(values, np.ndarray):
        # Every round sorts every column, and ids that always come together give equal ones.
        values = values.astype(np.float32)
        columns = np.sort(np.unique(values, axis=1, return_index=True)[1])
        values = np.asfortranarray(values[:, columns])
    try:
        booster.fit(values, positive)
    except ValueError:  # its way of saying that the first stump was no better than chance
        return {}
    trees = [stump.tree_ for stump in booster.estimators_]
    # A stump that found no split is one leaf, which then serves both sides.
    leaves = np.array([tree.value[[min(1, tree.node_count - 1), -1], 0] for tree in trees])
    votes = (2 * leaves.argmax(axis=2) - 1) * booster.estimator_weights_[: len(trees), None]
    return {
        "tested": columns[[max(tree.feature[0], 0) for tree in trees]],
        "cuts": np.array([tree.threshold[0] for tree in trees]),
        "votes below": votes[:, 0],
        "votes above": votes[:, 1],
    }
