"""A network with one hidden layer that corrects a confidence. It is plain arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...support.cache import Arrays
from .arrays import Floats

HIDDEN = 32
STEPS = 2000
BATCH = 768
RATE = 0.01
RANGE = 4.0
"""A signal is cut off this many deviations from its mean, so that nothing extrapolates far."""


class Examples(NamedTuple):
    """A line or a value for each pair."""

    table: NDArray[np.float32]
    start: Floats
    """The confidence to correct."""
    right: Floats
    weight: Floats


def confidence(network: Arrays, table: NDArray[np.float32], start: Floats) -> Floats:
    """Without a network, the starting figures stand."""
    if not network:
        return start
    correction = _forward(network, _standardised(network, table))[1]
    if "rise" in network:
        correction *= np.where(correction > 0, network["rise"], network["fall"])
    return _chance(logit(start) + correction)


def fit(
    examples: Examples, decay: float, hidden: int = HIDDEN, steps: int = STEPS, seed: int = 0
) -> Arrays:
    """Minimise the log loss with Adam. `decay` pulls the result back to where it started."""
    table, start, right = examples.table, logit(examples.start), examples.right
    random = np.random.RandomState(0)  # the one generator whose stream NumPy never changes
    signals = table.shape[1]
    pool = random.choice(len(table), steps * BATCH // 2, p=examples.weight / examples.weight.sum())
    some = table[pool[:20_000]].astype(np.float64)
    scaling = {"mean": some.mean(axis=0), "deviation": some.std(axis=0) + 0.02}
    random.seed(seed)  # only now, so that networks of any seed share one scaling
    network = {
        "in": random.normal(0, 0.5 / np.sqrt(signals), (signals, hidden)),
        "bias": np.zeros(hidden),
        "out": np.zeros(hidden),
        "direct": np.zeros(signals),
        "offset": np.zeros(1),
    }
    mean = {name: np.zeros_like(each) for name, each in network.items()}
    square = {name: np.zeros_like(each) for name, each in network.items()}
    for step in range(steps):
        drawn = pool[random.randint(len(pool), size=BATCH)]
        inputs = _standardised(scaling, table[drawn])
        units, correction = _forward(network, inputs)
        error = (_chance(start[drawn] + correction) - right[drawn]) / BATCH
        inner = error[:, None] * network["out"] * (1 - units**2)
        gradients = {
            "in": inputs.T @ inner,
            "bias": inner.sum(axis=0),
            "out": error @ units,
            "direct": error @ inputs,
            "offset": error.sum(),
        }
        rate = RATE * (1 - step / steps) * np.sqrt(1 - 0.99 ** (step + 1))
        for name, values in network.items():
            gradient = gradients[name] + decay * values
            mean[name] += 0.1 * (gradient - mean[name])
            square[name] += 0.01 * (gradient**2 - square[name])
            values -= rate * mean[name] / (np.sqrt(square[name]) + 1e-6)
    return network | scaling


def trusted(network: Arrays, rise: float, fall: float) -> Arrays:
    """The network that makes only these shares of its corrections up and down, in log odds."""
    return {**network, "rise": np.array([rise]), "fall": np.array([fall])}


def _standardised(scaling: Arrays, table: NDArray[np.float32]) -> Floats:
    inputs: Floats = np.clip((table - scaling["mean"]) / scaling["deviation"], -RANGE, RANGE)
    return inputs


def _forward(network: Arrays, inputs: Floats) -> tuple[Floats, Floats]:
    hidden = np.tanh(inputs @ network["in"] + network["bias"])
    return hidden, hidden @ network["out"] + inputs @ network["direct"] + network["offset"]


def _chance(log_odds: Floats) -> Floats:
    chance: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chance


def logit(chance: Floats) -> Floats:
    return np.log((chance + 0.01) / (1.001 - chance))
