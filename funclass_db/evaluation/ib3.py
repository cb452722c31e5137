"""IB3 (Aha, Kibler and Albert, 1991), among each instance's nearest neighbours."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..scheme import Scheme
from ..store.content import Member
from .resemblance import Ints, Nearest

ACCEPTANCE_Z = 1.645
"""Of a 90% interval."""
DROPPING_Z = 1.15
"""Of a 75% interval."""
LEAST_AGREEMENT = 0.5
_FREQUENCY_SAMPLE = 1000

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class _Labels(NamedTuple):
    """A labelling is a set of classes; many instances share one."""

    of: Ints
    starts: Ints
    closures: Ints
    """Each labelling's classes with their ancestors, as sorted numbers."""
    single: Flags
    """By labelling: whether it has at most one class."""


class _Records(NamedTuple):
    stored: Flags
    successes: Ints
    attempts: Ints
    redundancy: Floats
    """For an instance that was not stored, how well its neighbour stood in for it; else 0."""


class Ib3:
    """Instances are numbered as in `members`, which must be in seeded random order."""

    def __init__(self, members: Sequence[Member], scheme: Scheme, nearest: Nearest) -> None:
        self._members, self._nearest = members, nearest
        self._labels = _labels(members, scheme)
        self._frequency = _frequencies(self._labels, min(len(members), _FREQUENCY_SAMPLE))
        self._was_active = np.array([each.active for each in members])
        self._seen = np.array([each.attempts is not None for each in members])
        self.records = _Records(
            self._seen & self._was_active,
            np.array([each.successes or 0 for each in members], np.int64),
            np.array([each.attempts or 0 for each in members], np.int64),
            np.zeros(len(members)),
        )

    def present(self, instances: Ints, chances: Floats) -> None:
        """Go on with those that no compaction has seen. `chances` has a draw for every instance."""
        new = instances[~self._seen[instances]]
        self._seen[new] = True
        _present(new, chances, self._nearest, self._labels, self._frequency, self.records)

    def dispensable(self) -> Ints:
        """The active instances that IB3 does not keep: the best replaced first, the noisy last."""
        spare = np.flatnonzero(self._seen & self._was_active & ~self.records.stored)
        return spare[np.argsort(-self.records.redundancy[spare], kind="stable")]

    def sparing_last_instances(self, spare: Ints, present: Flags) -> Ints:
        """`spare`, less what leaves every class of those `present` an active instance."""
        labellings = [self._members[each].classes for each in spare.tolist()]
        active = Counter(
            self._members[n].classes for n in np.flatnonzero(self._was_active & present).tolist()
        )
        kept = active - Counter(labellings)
        covered = {each for classes in kept for each in classes or [""]}
        goes = np.ones(len(spare), bool)
        for place in reversed(range(len(spare))):
            if not covered.issuperset(classes := labellings[place] or [""]):
                covered.update(classes)
                goes[place] = False
        return spare[goes]


def _labels(members: Sequence[Member], scheme: Scheme) -> _Labels:
    labellings = {each: n for n, each in enumerate(sorted({member.classes for member in members}))}
    number: dict[str, int] = {}
    closures = [
        sorted(number.setdefault(each, len(number)) for each in scheme.closure(classes))
        for classes in labellings
    ]
    return _Labels(
        np.array([labellings[each.classes] for each in members]),
        np.cumsum([0, *map(len, closures)]),
        np.array([each for closure in closures for each in closure], np.int64),
        np.array([len(each) <= 1 for each in labellings]),
    )


@njit(cache=True, nogil=True)
def _agreement(labels: _Labels, first: int, second: int) -> float:
    """The hierarchical F of two labellings. Two single classes are either the same or wrong."""
    if first == second or (labels.single[first] and labels.single[second]):
        return 1.0 if first == second else 0.0
    here, here_end = labels.starts[first], labels.starts[first + 1]
    there, there_end = labels.starts[second], labels.starts[second + 1]
    total, shared = here_end - here + there_end - there, 0
    while here < here_end and there < there_end:
        ours, theirs = labels.closures[here], labels.closures[there]
        shared += ours == theirs
        here += ours <= theirs
        there += ours >= theirs
    return float(2 * shared / total)


@njit(cache=True, nogil=True)
def _frequencies(labels: _Labels, sample: int) -> Floats:
    """How often a labelling is right for a random instance: its own share, and others' sampled."""
    frequency = np.zeros(len(labels.single))
    for labelling in labels.of:
        frequency[labelling] += 1 / len(labels.of)
    for labelling in range(len(frequency)):
        for other in labels.of[:sample]:
            if other != labelling and _agreement(labels, labelling, other) >= LEAST_AGREEMENT:
                frequency[labelling] += 1 / sample
    return np.minimum(frequency, 1)


@njit(cache=True, nogil=True)
def _interval(share: float, trials: int, z: float) -> tuple[float, float]:
    """Wilson's, as in the paper."""
    middle = share + z * z / (2 * trials)
    reach = z * np.sqrt(share * (1 - share) / trials + z * z / (4 * trials * trials))
    return (middle - reach) / (1 + z * z / trials), (middle + reach) / (1 + z * z / trials)


@njit(cache=True, nogil=True)
def _standing(
    instance: int, z: float, labels: _Labels, frequency: Floats, records: _Records
) -> int:
    """1 if its accuracy is clearly above its class's frequency, -1 if clearly below, else 0."""
    attempts = records.attempts[instance]
    if attempts == 0:
        return 0
    low, high = _interval(records.successes[instance] / attempts, attempts, z)
    chance_low, chance_high = _interval(frequency[labels.of[instance]], len(labels.of), z)
    return int(low > chance_high) - int(high < chance_low)


@njit(cache=True, nogil=True)
def _present(
    instances: Ints,
    chances: Floats,
    nearest: Nearest,
    labels: _Labels,
    frequency: Floats,
    records: _Records,
) -> None:
    places = np.empty(nearest.instances.shape[1], np.int64)
    for instance in instances:
        neighbours, count, deciding = nearest.instances[instance], 0, -1
        for place, other in enumerate(neighbours):
            if other >= 0 and records.stored[other]:
                places[count], count = place, count + 1
                if _standing(other, ACCEPTANCE_Z, labels, frequency, records) > 0:
                    deciding = count - 1
                    break
        if deciding < 0:  # the paper lets a random one decide, so that records get started
            deciding = int(chances[instance] * count) if count else -1
        agreement = 0.0
        for place in places[: deciding + 1]:
            other = neighbours[place]
            agreement = _agreement(labels, labels.of[instance], labels.of[other])
            records.attempts[other] += 1
            records.successes[other] += agreement >= LEAST_AGREEMENT
            if _standing(other, DROPPING_Z, labels, frequency, records) < 0:
                records.stored[other] = False
        if agreement < LEAST_AGREEMENT:
            records.stored[instance] = True
        else:  # agreement comes first; similarity orders equals
            similarity = nearest.similarity[instance, places[deciding]]
            records.redundancy[instance] = agreement + similarity / 100
