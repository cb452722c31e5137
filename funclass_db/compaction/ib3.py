"""IB3 (Aha, Kibler and Albert, 1991), among each instance's nearest neighbours."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..scheme import Scheme
from ..store.content import StoredInstance
from ..support.compiled import compiled
from ..support.draws import seeded_hash
from .nearest_instances import Ints, Nearest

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


class Records(NamedTuple):
    stored: Flags
    successes: Ints
    attempts: Ints
    cover: Floats
    """For an instance that was not stored, how well a neighbour stood in for it; else 0."""


class Ib3:
    """Instances are numbered as in `members`, which must be in seeded random order."""

    def __init__(
        self, members: Sequence[StoredInstance], scheme: Scheme, nearest: Nearest, seed: int
    ) -> None:
        self._labellings = sorted({member.classes for member in members})
        self._nearest, self._labels = nearest, _labels(members, self._labellings, scheme)
        self._frequency = _frequencies(self._labels, min(len(members), _FREQUENCY_SAMPLE))
        self._chances = np.random.default_rng(seeded_hash("ib3", seed)).random(len(members))
        self._active = np.array([each.active for each in members])
        self._new = np.array([each.attempts is None for each in members])
        self._earlier = Records(
            self._active & ~self._new,
            np.array([each.successes or 0 for each in members], np.int64),
            np.array([each.attempts or 0 for each in members], np.int64),
            np.zeros(len(members)),
        )

    def run(self, instances: Ints, demand: float = LEAST_AGREEMENT) -> Records:
        """Go on from the earlier records, with those instances that no compaction has seen.

        One is stored unless its cover reaches `demand`. The default is the textbook's.
        """
        records = deepcopy(self._earlier)
        new = instances[self._new[instances]]
        _present(new, demand, self._chances, self._nearest, self._labels, self._frequency, records)
        return records

    def spare(self, instances: Ints, records: Records, *, keep_classes: bool) -> Ints:
        """The active instances that were not stored; with `keep_classes`, never a class's last."""
        active = instances[self._active[instances]]
        spare: Ints = active[~records.stored[active]]
        kept = active[records.stored[active]]
        if not keep_classes:
            return spare
        classes = [each or ("",) for each in self._labellings]  # negatives count as one
        served = {c for each in np.unique(self._labels.of[kept]).tolist() for c in classes[each]}
        # Of a class about to vanish, the worst covered stays; one dropped as noise only if it must.
        spare = spare[np.lexsort((records.cover[spare], records.cover[spare] == 0))]
        goes = np.ones(len(spare), bool)
        for place, labelling in enumerate(self._labels.of[spare].tolist()):
            goes[place] = served.issuperset(classes[labelling])
            served.update(classes[labelling])
        return np.extract(goes, spare)


def _labels(
    members: Sequence[StoredInstance], distinct: list[tuple[str, ...]], scheme: Scheme
) -> _Labels:
    labellings = {each: place for place, each in enumerate(distinct)}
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


@compiled()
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


@compiled()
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


@compiled()
def _interval(share: float, trials: int, z: float) -> tuple[float, float]:
    """Wilson's, as in the paper."""
    middle = share + z * z / (2 * trials)
    reach = z * np.sqrt(share * (1 - share) / trials + z * z / (4 * trials * trials))
    return (middle - reach) / (1 + z * z / trials), (middle + reach) / (1 + z * z / trials)


@compiled()
def _standing(instance: int, z: float, labels: _Labels, frequency: Floats, records: Records) -> int:
    """1 if its accuracy is clearly above its class's frequency, -1 if clearly below, else 0."""
    attempts = records.attempts[instance]
    if attempts == 0:
        return 0
    low, high = _interval(records.successes[instance] / attempts, attempts, z)
    chance_low, chance_high = _interval(frequency[labels.of[instance]], len(labels.of), z)
    return int(low > chance_high) - int(high < chance_low)


@compiled()
def _present(
    instances: Ints,
    demand: float,
    chances: Floats,
    nearest: Nearest,
    labels: _Labels,
    frequency: Floats,
    records: Records,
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
        cover = 0.0
        for place in places[: deciding + 1]:
            other = neighbours[place]
            agreement = _agreement(labels, labels.of[instance], labels.of[other])
            records.attempts[other] += 1
            records.successes[other] += agreement >= LEAST_AGREEMENT
            if _standing(other, DROPPING_Z, labels, frequency, records) < 0:
                records.stored[other] = False
            if agreement >= LEAST_AGREEMENT:  # agreement comes first; similarity orders equals
                cover = agreement + nearest.similarity[instance, place] / 100
            else:
                cover = 0.0
        if cover < demand:
            records.stored[instance] = True
        else:
            records.cover[instance] = cover
