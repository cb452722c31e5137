"""What given labels do to the instances that a base has, and where a curator's word stands."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeVar

from ..store.committing import Draft
from ..store.content import StoredInstance
from ..store.reference import Reference
from .differences import listed
from .labels import labelled, regions_on, with_record_of
from .protein_labels import ProteinLabels
from .training_set import TrainingSet

T = TypeVar("T")


class Relabeller:
    """Labels from a table or a review are a curator's. Those from annotation yield to them."""

    def __init__(self, reference: Reference, draft: Draft, training_set: TrainingSet) -> None:
        self._reference, self._draft = reference, draft
        self._mode, self._is_annotation = training_set.mode, training_set.is_annotation
        self._most_specific = cache(draft.scheme.most_specific)

    def apply(
        self,
        labels: Mapping[str, ProteinLabels],
        before: Mapping[str, StoredInstance],
        staying: Mapping[str, StoredInstance],
    ) -> None:
        """`staying` is those of `before` that stay, under the draft's scheme, if no label comes."""
        draft, starts_over = self._draft, self._mode == "replace"
        excluded = self._excluded(labels.keys() - before.keys())
        decided = excluded | {key for key, each in before.items() if each.curated}
        overruled = set()
        for key in {**labels, **before}:
            stored, old = before.get(key), staying.get(key)
            new = self._relabelled(labels[key], old, stored) if key in labels else old
            if self._is_annotation and key in decided:
                earlier = stored if starts_over else old
                if (earlier and earlier.classes) != (new and new.classes):
                    overruled.add(key)
                new = new if starts_over else old
            elif new and key in excluded:
                overruled.add(key)
            if stored and not new and not self._is_annotation and (key in labels or starts_over):
                draft.exclude(stored)
            else:
                draft.change(stored, new)
        if overruled:
            if not self._is_annotation:
                what = "Removed earlier, and now trained again"
            elif starts_over:
                what = "Curators' decisions that --replace has undone"
            else:
                what = "Kept as curators left them, whatever their annotation says"
            draft.notes.append(f"{what} {listed(overruled)}")

    def _excluded(self, accessions: set[str]) -> set[str]:
        """A removal follows an entry that has got another accession since."""
        if not (head := self._draft.parent):
            return set()
        if not self._is_annotation:
            return head.excluded(accessions)
        excluded = head.excluded()
        heirs = self._reference.meanings(excluded, genes=False).values()
        return accessions & excluded.union(each[0] for each in heirs if not each[1:])

    def _relabelled(
        self, given: ProteinLabels, old: StoredInstance | None, stored: StoredInstance | None
    ) -> StoredInstance | None:
        if (classes := self._classes(given, old)) is None:
            return None
        new = given.protein._replace(classes=self._most_specific(classes))
        if given.regions or given.notes or (old and (old.regions or old.notes)):
            new = self._with_remarks(new, classes, given, old or new)
        if not self._is_annotation:
            # A table of all the instances, trained again for one correction, confirms no other.
            was = old or stored
            is_repeated = was and not was.curated and was.labels == new.labels
            new = new._replace(curated=self._mode == "overwrite" or not is_repeated)
        return with_record_of(new, stored) if stored else new

    def _classes(self, given: ProteinLabels, old: StoredInstance | None) -> frozenset[str] | None:
        """A protein's classes from now on; None when it is to be no instance."""
        mode, classes = self._mode, frozenset(given.labels - {""})
        if old and (mode == "add" or (not classes and mode != "overwrite")):
            classes |= frozenset(old.classes)
        if not given.denied:
            return classes
        lineage = self._draft.scheme.lineage
        allowed = frozenset(each for each in classes if given.denied.isdisjoint(lineage(each)))
        # To lack one class is not to lack them all.
        is_negative = not classes and (given.labels or old)
        return allowed if allowed or is_negative else None

    def _with_remarks(
        self,
        new: StoredInstance,
        classes: frozenset[str],
        given: ProteinLabels,
        old: StoredInstance,
    ) -> StoredInstance:
        """With the given regions and notes, and the old ones that stay."""
        earlier = old._replace(regions=tuple(self._kept(old.regions, given.regions, classes)))
        regions = [*given.regions, *regions_on(self._reference.store, self._draft, earlier, new)]
        notes = given.notes + self._kept(old.notes, given.notes, classes)
        return labelled(new, self._draft.scheme, classes, regions, notes)

    def _kept(
        self, old: Iterable[tuple[str, T]], given: list[tuple[str, T]], classes: frozenset[str]
    ) -> list[tuple[str, T]]:
        """A class that stays keeps its regions, or its notes, unless it is given new ones."""
        replaced = set() if self._mode == "add" else {key for key, _ in given}
        held = self._draft.scheme.closure(classes) or frozenset({""})
        return [each for each in old if each[0] in held and each[0] not in replaced]
