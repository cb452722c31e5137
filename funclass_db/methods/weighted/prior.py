"""When a class carries over from a hit, as learned once from many kinds of base.

`scripts/fit_prior.py` fits the network in prior.npz to these features. Run it when they change.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...support.cache import Arrays
from . import network
from .arrays import Flags, Floats, Ints, pick
from .hit_table import MAX_HITS, HitTable
from .pairs import Pairs
from .spread import Spread

PATH = Path(__file__).with_suffix(".npz")


def prior(hits: HitTable, voters: Ints, pairs: Pairs, spread: Spread, size: Floats) -> Floats:
    """The chance that each pair is right, from its hits alone. Without a hit in the class, 0."""
    has_hit, table = features(hits, voters, pairs, spread, size)
    chance = np.zeros(len(pairs))
    chance[has_hit] = network.confidence(_network(), table, np.full(len(table), 0.5))
    return chance


@cache
def _network() -> Arrays:
    with np.load(PATH) as arrays:
        return dict(arrays)


def features(
    hits: HitTable, voters: Ints, pairs: Pairs, spread: Spread, size: Floats
) -> tuple[Flags, NDArray[np.float32]]:
    """The pairs whose query hits the class, and a line for each. `size` is of a pair's class."""
    base = pairs.base
    member = pairs.votes(*hits.labels.of(voters)).members(voters.shape[1])
    has_hit = np.asarray(member.any(axis=1))
    member, size = member[has_hit], size[has_hit]
    query, class_number = pairs.query[has_hit], pairs.class_number[has_hit]
    other = base.known_in(voters)[query, :, pairs.branch[has_hit]] & ~member
    labels = np.where(voters >= 0, hits.labels.rows.sizes[hits.labels.possible], -1)
    bits, labels_hit = hits.bits.astype(np.float32)[query], labels.astype(np.int16)[query]
    best = member.argmax(axis=1)

    def of_best(table: NDArray[np.generic]) -> Floats:
        return np.asarray(table[query, best], np.float64)

    def share(weights: Floats) -> Floats:
        lines = weights.astype(np.float32)[query]
        inside, outside = (np.einsum("ph,ph->p", lines, each) for each in (member, other))
        return np.asarray(inside / (inside + outside + 1e-30), np.float64)

    best_bits, likeness = (bits * member).max(axis=1), of_best(hits.bits_per_residue)

    def against(rivals: Flags) -> Floats:
        """From -1 where such a hit is far better than the best member, to 1 where none is."""
        rival_bits = (bits * rivals).max(axis=1)
        margin: Floats = np.tanh(2 * (best_bits - rival_bits) / (best_bits + rival_bits))
        return margin

    count, listed = member.sum(axis=1), (hits.places >= 0).sum(axis=1)[query]
    rival = np.where(other.any(axis=1), query * voters.shape[1] + other.argmax(axis=1), -1)
    edge = Spread(*(each[class_number] for each in spread))
    columns = [
        # The best hit in the class.
        of_best(hits.identity),
        of_best(hits.query_coverage),
        of_best(hits.subject_coverage),
        np.log(best_bits),
        np.log1p(of_best(hits.strength)),
        np.sqrt(likeness),
        np.log1p(of_best(hits.subject_left)),
        np.log(hits.query_length[query]),
        np.log(of_best(labels)),
        np.log(hits.labels.most_specific_counts[hits.labels.possible[query, best]]),
        # Its rivals: any instance, a negative, one labelled as fully, and an unlabelled entry.
        against(other),
        against(other & (labels_hit == 0)),
        against(other & (labels_hit >= of_best(labels)[:, None])),
        against(~other & ~member),
        pick(hits.identity.ravel(), rival, 0.0),
        np.sqrt(pick(hits.bits_per_residue.ravel(), rival, 0.0)),
        np.sqrt(hits.bits_per_residue.max(axis=1))[query],
        np.log1p(best),
        # The vote.
        share(hits.weight),
        share((hits.strength / np.maximum(hits.strength[:, :1], 1e-9)) ** 6),
        np.log(count),
        np.log1p(other.sum(axis=1)),
        np.log(listed),
        np.minimum(count / np.clip(size, 1, MAX_HITS), 1),
        np.einsum("ph,ph->p", hits.identity.astype(np.float32)[query], member) / count,
        # The class.
        np.log(np.clip(size, 1, 200)),
        base.is_parent[class_number],
        edge.measured,
        edge.cohesion,
        *(np.sqrt(each) for each in (edge.nearest, edge.farthest, edge.rival)),
        *(
            np.tanh(np.log(likeness / np.maximum(each, 1e-9))) * (each > 0)
            for each in (edge.nearest, edge.farthest, edge.rival)
        ),
        # The base: the more classes it has, the likelier that it has the query's.
        np.full(
            len(query), np.log(np.clip(np.count_nonzero(base.size[~base.is_parent]), 30, 3000))
        ),
    ]
    return has_hit, np.ascontiguousarray(np.array(columns, np.float32).T)
