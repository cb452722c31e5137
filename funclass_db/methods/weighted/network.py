"""A network with one hidden layer that corrects a cautious confidence. It is plain arrays."""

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
DECAY = 0.25
"""The pull of the weights towards 0, which is divided by the number of queries."""


def confidence(network: Arrays, table: NDArray[np.float32], cautious: Floats) -> Floats:
    """Without a network, the cautious figures stand."""
    if not network:
        return cautious
    return _forward(network, _standardised(network, table), _logit(cautious))[1]


def fit(table: NDArray[np.float32], cautious: Floats, right: Floats, queries: int) -> Arrays:
    """Minimise the log loss with Adam. The fewer the queries, the less the network may change."""
    random = np.random.RandomState(0)  # the one generator whose stream NumPy never changes
    signals = table.shape[1]
    some = table[random.randint(len(table), size=20_000)].astype(np.float64)
    scaling = {"mean": some.mean(axis=0), "deviation": some.std(axis=0) + 0.02}
    network = {
        "in": random.normal(0, 0.5 / np.sqrt(signals), (signals, HIDDEN)),
        "bias": np.zeros(HIDDEN),
        "out": np.zeros(HIDDEN),
        "direct": np.zeros(signals),
        "offset": np.zeros(1),
    }
    mean = {name: np.zeros_like(each) for name, each in network.items()}
    square = {name: np.zeros_like(each) for name, each in network.items()}
    start, decay = _logit(cautious), DECAY / queries
    for step in range(STEPS):
        drawn = random.randint(len(table), size=BATCH)
        inputs = _standardised(scaling, table[drawn])
        hidden, output = _forward(network, inputs, start[drawn])
        error = (output - right[drawn]) / BATCH
        inner = error[:, None] * network["out"] * (1 - hidden**2)
        gradients = {
            "in": inputs.T @ inner,
            "bias": inner.sum(axis=0),
            "out": error @ hidden,
            "direct": error @ inputs,
            "offset": error.sum(),
        }
        rate = RATE * (1 - step / STEPS) * np.sqrt(1 - 0.99 ** (step + 1))
        for name, values in network.items():
            gradient = gradients[name] + decay * values
            mean[name] += 0.1 * (gradient - mean[name])
            square[name] += 0.01 * (gradient**2 - square[name])
            values -= rate * mean[name] / (np.sqrt(square[name]) + 1e-6)
    return network | scaling


def _standardised(scaling: Arrays, table: NDArray[np.float32]) -> Floats:
    inputs: Floats = np.clip((table - scaling["mean"]) / scaling["deviation"], -RANGE, RANGE)
    return inputs


def _forward(network: Arrays, inputs: Floats, start: Floats) -> tuple[Floats, Floats]:
    hidden = np.tanh(inputs @ network["in"] + network["bias"])
    logit = start + hidden @ network["out"] + inputs @ network["direct"] + network["offset"]
    return hidden, (1 + np.tanh(logit / 2)) / 2


def _logit(chance: Floats) -> Floats:
    return np.log((chance + 0.01) / (1 - chance))
