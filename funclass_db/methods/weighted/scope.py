"""How far a base's own instances are like the proteins that it will be asked about.

Classes that each hold many unrelated families sort whole genomes, and cross-validation among
their instances is a fair test. A base of a few families, or of one family a class, has never met
the outsiders that make up most of any genome.
"""

from typing import NamedTuple

import numpy as np

from ...support import cache
from .arrays import Floats, Ints, pick, sums
from .base_arrays import BaseArrays
from .collector import Collector
from .hit_table import MAX_HITS
from .pairs import Pairs
from .sampling import BATCH, balanced_sample
from .spread import hits_of

MAX_QUESTIONS = 5000
MAX_QUESTIONS_IN_LARGE_BASE = 1500
NEAR_COPY = 0.8
"""The identity from which two instances ask the same question."""
NARROW, WHOLE = 150, 600
"""The variety at which a base begins to speak for itself, and at which it does so fully."""
FEW_QUESTIONS = 20
CONTESTED = 0.8
"""The share of the strength of the best classmate from which a rival contests it."""
FAMILIES_A_CLASS = 4, 16
ALONE = 0.3, 0.7


class Scope(NamedTuple):
    """The instances that calibration poses, and what their hits say of the base."""

    instances: Ints
    near_copies: Floats
    unrelated: Floats
    """The share of its classmates that each one does not hit. Negatives are all unrelated."""
    alone: Floats
    """1 if it has classes, and no other instance has any of its most specific ones."""
    contested: Floats
    """1 if it hits both a classmate and an instance of another class about as well."""
    families: Floats
    """How many of the base's families each one stands for."""

    def lumping(self, base: BaseArrays) -> float:
        """From 0 where a class is a family or two, to 1 where it lumps many together."""
        classified = base.labelling_of[self.instances] > 0
        a_class = self.families[classified].sum() / max(np.count_nonzero(~base.is_parent), 1)
        return float(np.interp(a_class, FAMILIES_A_CLASS, [0, 1]))

    def testable(self, base: BaseArrays) -> float:
        """From 0 where most classes have one instance, to 1 where most instances have a classmate.

        Posed without itself, a lone instance meets only paralogues, where a new genome would meet
        it. Such questions teach that every hit is wrong.
        """
        classified = np.count_nonzero(base.labelling_of[self.instances] > 0)
        return float(np.interp(self.alone.sum() / max(classified, 1), ALONE, [1, 0]))

    def holds_families(self, base: BaseArrays) -> bool:
        """Whether a classified instance is, as a rule, related to most of its classmates."""
        unrelated = self.unrelated[base.labelling_of[self.instances] > 0]
        return bool(2 * unrelated.sum() < len(unrelated))

    @property
    def breadth(self) -> float:
        """From 0 where a class is a family, to 1 where homology does not hold it together."""
        return float(self.unrelated.mean())

    @property
    def overlap(self) -> float:
        """How much the base shows of where one class ends and the next begins, from 0 to 1."""
        return float(self.contested.sum() / (len(self.contested) + FEW_QUESTIONS))

    @property
    def variety(self) -> float:
        """About how many families share their class with unrelated ones."""
        return float(self.families @ self.unrelated**2)

    @property
    def wholeness(self) -> float:
        """From 0 for a narrow base, to 1 for one that sorts whole genomes."""
        return float(np.interp(np.log1p(self.variety), np.log1p([NARROW, WHOLE]), [0, 1]))


def scope_of(collector: Collector) -> Scope:
    return Scope(**cache.arrays("scope", collector.key, lambda: _measure(collector)._asdict()))


def _measure(collector: Collector) -> Scope:
    base = collector.base
    size = MAX_QUESTIONS_IN_LARGE_BASE if base.covers_reference else MAX_QUESTIONS
    drawn, stands_for = balanced_sample(base, size)
    batches = np.array_split(drawn, -(-len(drawn) // BATCH))
    near_copies, unrelated, alone, contested, families = np.hstack(
        [_of_batch(collector, each) for each in batches]
    )
    return Scope(drawn, near_copies, unrelated, alone, contested, families * stands_for)


def _of_batch(collector: Collector, instances: Ints) -> Floats:
    base = collector.base
    hits = hits_of(instances, collector.view, base, collector.sources)
    voters = np.where(hits.significant, hits.instances, -1)
    pairs = Pairs.of_instances(base, instances)
    classmates = base.class_sizes(np.ones(len(base), bool))[pairs.class_number] - 1
    classmates_hit = pairs.votes_of(voters).total(np.ones(voters.shape))
    missed = 1 - np.minimum((1 + classmates_hit) / (1 + np.minimum(classmates, MAX_HITS)), 1)
    unrelated = (pick(base.labellings.sizes, base.labelling_of[instances]) == 0).astype(np.float64)
    specific = pairs.most_specific(np.ones(len(pairs), bool))
    np.maximum.at(unrelated, pairs.query[specific], missed[specific])
    mates = sums(pairs.query[specific], classmates[specific], len(instances))
    alone = (mates == 0) & (base.labelling_of[instances] > 0)
    # A full list hides how large the family is: it may be one of a few huge ones.
    related = (voters >= 0).sum(axis=1)
    families = np.where(related < MAX_HITS - 1, 1 / (1 + related), 0)
    near_copies = ((voters >= 0) & (hits.identity >= NEAR_COPY)).sum(axis=1)
    is_alike = pick(base.labelling_of, voters) == base.labelling_of[instances, None]
    classmate, rival = (
        (hits.strength * (voters >= 0) * each).max(axis=1) for each in (is_alike, ~is_alike)
    )
    contested = (classmate > 0) & (rival >= CONTESTED * classmate)
    return np.array([near_copies, unrelated, alone, contested, families])
