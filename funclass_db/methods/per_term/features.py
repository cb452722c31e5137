"""The study's two switches: feature selection and weighted InterPro."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .examples import Flags, Ints

SELECTION_MARGIN = 0.002
WEIGHT = 0.5
MAX_SHARE = 2
"""Correlations of both signs can sum to almost nothing, and a share of that would be huge."""


def chosen_columns(sample: Any, positive: Flags, select: bool) -> Ints:
    """The ids that vary in the sample; with `select`, those that speak for the class."""
    with_class, without = sample[positive].mean(axis=0), sample[~positive].mean(axis=0)
    if select:
        return np.flatnonzero(with_class + (1 - without) > 1 + SELECTION_MARGIN)
    counts = sample.sum(axis=0)
    return np.flatnonzero((counts > 0) & (counts < len(positive)))


def weighted_interpro(proteins: Any, sample: Any) -> NDArray[np.float64]:
    """Each 0 or 1, plus half of that id's share of the weight of all ids in the same state.

    An id's weight is the sum of its correlations, in `sample`, with the other ids that the protein
    likewise has or likewise lacks. Every column of `sample` must vary.
    """
    mean = sample.mean(axis=0)
    scale = 1 / np.sqrt(mean * (1 - mean))
    together = sample.T @ sample / sample.shape[0]

    # The correlations are a sparse matrix less an outer product, so they are never spelled out.
    has = proteins.toarray() > 0
    scaled = proteins.multiply(scale).tocsr()
    with_present = ((scaled @ together).toarray() - np.outer(scaled @ mean, mean)) * scale
    with_all = (together @ scale - (scale @ mean) * mean) * scale
    weights = np.where(has, with_present, with_all - with_present) - 1  # less the id itself

    of_present = (weights * has).sum(axis=1, keepdims=True)
    totals = np.where(has, of_present, weights.sum(axis=1, keepdims=True) - of_present)
    shares = np.divide(weights, totals, out=np.zeros(has.shape), where=np.abs(totals) > 1e-6)
    values: NDArray[np.float64] = has + WEIGHT * shares.clip(-MAX_SHARE, MAX_SHARE)
    return values
