"""Every instance of a version with its classes, as numbered arrays."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...evidence.base_view import BaseView
from ...records import Entry, Hit, Instance
from ...store.bulk import InstanceColumns, instance_columns
from ...support import cache
from ...support.draws import seeded_hash
from .arrays import Flags, Floats, Ints, Rows, packed, pick, positions, sums, unpacked

LARGE = 25_000


class BaseArrays:
    """Instances are numbered by accession, and classes by depth, so parents come first.

    A *labelling* is a set of classes with all their ancestors. Many instances share one.
    """

    def __init__(self, view: BaseView, key: str) -> None:
        arrays = cache.arrays("instances", key, lambda: _build(view))
        self._view = view
        self._accessions = arrays["accessions"]
        self._lineages = arrays["lineages"]
        self.private: Flags = arrays["private"]
        self.active: Flags = arrays["active"]
        self.draws: Ints = arrays["draws"]
        """A pseudo-random number for each instance, by which samples are drawn."""
        self.organism_of: Ints = arrays["organism_of"]
        self.labelling_of: Ints = arrays["labelling_of"]
        self.labellings = Rows.load(arrays, "labellings")
        self._memberships: Ints = arrays["memberships"]
        self.known: Flags = arrays["known"]
        """By labelling and branch: whether it says anything. A negative votes for all branches."""
        self.most_specific_counts: Ints = arrays["most_specific_counts"]
        """By labelling: how many of its classes are no ancestor of another."""
        self.class_ids: list[str] = unpacked(arrays["class_ids"])
        self.parents = Rows.load(arrays, "parents")
        self.depth: Ints = arrays["depth"]
        self.branch_of: Ints = arrays["branch_of"]
        self.mapped: Flags = arrays["mapped"]
        """The classes that interpro2go can lead to."""
        self.size: Floats = arrays["size"]
        """The active instances in each class."""
        self.frequency: Floats = arrays["frequency"]
        """Each class's share of the active instances that are known in its branch."""

        self.active_count = int(np.count_nonzero(self.active))
        self.covers_reference = len(self) > max(LARGE, view.reference.info.entries / 2)
        """In so large a base most hits are instances: reading their annotation adds only time."""

    def __len__(self) -> int:
        return len(self._accessions)

    @cached_property
    def lineages(self) -> list[list[str]]:
        """The taxa of each organism, from the root down to its own name."""
        lineages: list[list[str]] = unpacked(self._lineages)
        return lineages

    @cached_property
    def class_numbers(self) -> dict[str, int]:
        return {class_id: number for number, class_id in enumerate(self.class_ids)}

    @cached_property
    def is_parent(self) -> Flags:
        return np.bincount(self.parents.columns, minlength=len(self.class_ids)) > 0

    def lineage(self, class_id: str) -> set[int]:
        """The numbers of a class and its ancestors."""
        return {self.class_numbers[each] for each in self._view.scheme.lineage(class_id)}

    def accessions(self, instances: Ints) -> list[str]:
        return [each.decode() for each in self._accessions[instances].tolist()]

    def entries(self, instances: Ints, view: BaseView) -> list[Entry]:
        accessions = self.accessions(instances)
        pinned = view.instance_entries(accessions)
        return [pinned[each] for each in accessions]

    def find(self, accessions: Sequence[str]) -> Ints:
        """The number of each instance, or -1."""
        return positions(self._accessions, accessions)

    def instances_hit(self, hits: Sequence[Hit]) -> Ints:
        """The instance that each hit is, or -1."""
        found = self.find([hit.subject for hit in hits])
        found[
            pick(self.private, found, False) != np.array([hit.private for hit in hits], bool)
        ] = -1
        return found

    @cached_property
    def only_class(self) -> Ints:
        """By labelling: its one most specific class, which is its last, or -1."""
        last = np.where(self.most_specific_counts == 1, self.labellings.starts[1:] - 1, -1)
        only: Ints = pick(self.labellings.columns, last).astype(np.int64)
        return only

    @cached_property
    def organism_sizes(self) -> Ints:
        return np.bincount(self.organism_of)

    def labellings_of(self, instances: Ints) -> Ints:
        """Padding gets the first labelling, which is empty."""
        labellings: Ints = pick(self.labelling_of, instances, 0)
        return labellings

    def known_in(self, instances: Ints) -> Flags:
        """With one more axis: whether each instance is known in each branch."""
        known: Flags = self.known[self.labellings_of(instances)]
        return known & (instances >= 0)[..., None]

    def has_class(self, instances: Ints, classes: Ints) -> Flags:
        keys = self.labellings_of(instances) * len(self.class_ids) + classes
        places = self._memberships.searchsorted(keys)
        found: Flags = self._memberships[np.minimum(places, len(self._memberships) - 1)] == keys
        return found

    def class_sizes(self, chosen: Flags) -> Floats:
        """How many of the chosen instances each class has."""
        return _class_sizes(self.labellings, self.labelling_of[chosen], len(self.class_ids))


def _class_sizes(labellings: Rows, used: Ints, classes: int) -> Floats:
    uses = np.bincount(used, minlength=labellings.height)
    return sums(labellings.columns, np.repeat(uses, labellings.sizes), classes)


def _build(view: BaseView) -> cache.Arrays:
    instances = _seen_instances(view)
    labels = {each: number for number, each in enumerate(sorted({(), *instances.classes}))}
    organisms = {each: number for number, each in enumerate(sorted(set(instances.taxa)))}
    labelling_of = np.array([labels[each] for each in instances.classes], np.int64)
    active = np.array(instances.active, bool)
    accessions = [each.encode() for each in instances.accessions]
    return {
        "accessions": np.array(accessions, np.bytes_),
        "private": np.array(instances.private, bool),
        "active": active,
        "draws": np.array(
            [seeded_hash(each, "instances") for each in instances.accessions], np.int64
        ),
        "lineages": packed(list(organisms)),
        "organism_of": np.array([organisms[each] for each in instances.taxa], np.int64),
        "labelling_of": labelling_of,
        **_class_arrays(view, list(labels), labelling_of[active]),
    }


def _seen_instances(view: BaseView) -> InstanceColumns:
    stored = instance_columns(view.content)
    if not view.is_trial:
        return stored
    seen = InstanceColumns([], [], [], [], [])
    for accession, classes, private, active, taxa in zip(*stored, strict=True):
        if instance := view.seen(Instance(accession, classes, private == 1, active == 1)):
            seen.accessions.append(accession)
            seen.classes.append(instance.classes)
            seen.private.append(private)
            seen.active.append(instance.active)
            seen.taxa.append(taxa)
    return seen


def _class_arrays(view: BaseView, labels: list[tuple[str, ...]], used: Ints) -> cache.Arrays:
    scheme = view.scheme
    trained = scheme.closure(set().union(*labels))
    branches = sorted({scheme[each].branch for each in trained}) or [""]
    mapped: frozenset[str] = frozenset()
    if scheme.notation == "ontology":
        terms = set().union(*view.interpro2go().values())
        mapped = scheme.closure(t for t in terms if t in scheme and scheme[t].branch in branches)
    class_ids = sorted(trained | mapped, key=lambda each: (scheme.depth(each), each))
    classes = [scheme[each] for each in class_ids]
    branches = sorted({*branches, *(each.branch for each in classes)})
    number = {class_id: place for place, class_id in enumerate(class_ids)}
    branch_of = np.array([branches.index(each.branch) for each in classes], np.int64)

    labellings = Rows.of_sets([sorted(map(number.__getitem__, scheme.closure(c))) for c in labels])
    known = np.zeros((len(labels), len(branches)), bool)
    known[labellings.owners, branch_of[labellings.columns]] = True
    known[labellings.sizes == 0] = True
    size = _class_sizes(labellings, used, len(classes))
    return {
        "class_ids": packed(class_ids),
        "depth": np.array([scheme.depth(each) for each in class_ids], np.int64),
        "branch_of": branch_of,
        "mapped": np.array([each in mapped for each in class_ids], bool),
        "known": known,
        "most_specific_counts": np.array([len(each) for each in labels], np.int64),
        "memberships": labellings.owners * len(classes) + labellings.columns,
        "size": size,
        "frequency": size / np.maximum(known[used].sum(axis=0), 1)[branch_of],
        **labellings.saved("labellings"),
        **Rows.of_sets([sorted(number[p] for p in c.parents) for c in classes]).saved("parents"),
    }
