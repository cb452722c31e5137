"""Labels into a base."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from .. import progress
from ..errors import InputError
from ..formats.schemes.class_resolver import ClassResolver, UnusableLabel
from ..formats.schemes.notation import over_limit
from ..limits import MAX_NAME_LENGTH
from ..records import LabelRow
from ..reference.identifiers import Keys, identify, why_not
from ..scheme import Scheme, too_long
from ..store import versions, words
from ..store.backgrounds import new_background
from ..store.committing import Committed, Draft, LeftOut, commit
from ..store.connection import Store
from ..store.content import Content, StoredInstance
from ..store.reference import Reference
from ..support.files import printable
from .annotation_labels import AnnotationFilter, own_labels
from .proteins import resolve_proteins
from .scheme_choice import carry_over, starting_scheme
from .training_set import TrainingSet
from .unusable_rows import advise, require_usable


def train(
    store: Store, name: str, training_set: TrainingSet, origin: str, message: str
) -> Committed:
    _check_sizes(training_set)
    return commit(store, name, _Trainer(name, training_set).plan, printable(origin), message)


def _check_sizes(training_set: TrainingSet) -> None:
    for row in training_set.rows:
        if cause := over_limit(row.label):
            raise InputError(cause, training_set.path, row.line)
        if len(row.keys[0]) > MAX_NAME_LENGTH:
            raise InputError(too_long("protein", row.keys[0]), training_set.path, row.line)


def dry_run(head: Content, reference: Reference, training_set: TrainingSet) -> Draft:
    """What training would change. Nothing is stored."""
    return _Trainer(head.version.base, training_set).plan(head, reference)


def untrain(store: Store, name: str, keys: Collection[str], message: str) -> Committed:
    def plan(head: Content | None, reference: Reference) -> Draft:
        head = newest_of(store, name, head)
        draft = Draft.after(head)
        known = head.members(keys)
        others = identify(reference, {(key,) for key in keys if key not in known})
        known |= head.members({a for each in others.values() for a in each})
        gone = {key for key in keys if key in known}
        for (key,), accessions in others.items():
            if len(fitting := [each for each in accessions if each in known]) != 1:
                cause = why_not(fitting) if fitting else f"is no instance of {name}"
                raise InputError(f"'{key}' {cause}")
            gone.update(fitting)
        for accession in gone:
            draft.change(known[accession], None)
        return draft

    return commit(store, name, plan, "untrain", message)


def newest_of(store: Store, name: str, head: Content | None) -> Content:
    """For plans that need the base to exist."""
    return head or Content(store, versions.find(store, name))


class _ProteinLabels(NamedTuple):
    protein: StoredInstance
    labels: set[str]
    """Its classes; the empty label marks a negative."""
    denied: set[str]
    """The classes of its `NOT` rows."""


class _Trainer:
    def __init__(self, name: str, training_set: TrainingSet) -> None:
        self._name, self._training_set = name, training_set

    def plan(self, head: Content | None, reference: Reference) -> Draft:
        training_set = self._training_set
        progress.report("Reading labels", 0)
        given = (
            own_labels(reference, training_set.source) if training_set.source else training_set.rows
        )
        keep = AnnotationFilter(training_set.evidence, training_set.keep_indirect)
        rows = list(keep(given))
        draft = self._start(head, reference, [*dict.fromkeys(r.label for r in rows if r.label)])
        resolver = ClassResolver(draft.scheme, closed=draft.closed_scheme)

        before: dict[str, StoredInstance] = {}
        after: dict[str, StoredInstance] = {}
        is_whole = head and (training_set.mode == "replace" or draft.scheme is not head.scheme)
        if head and is_whole:
            before = head.members()
            after = (
                {}
                if training_set.mode == "replace"
                else carry_over(before, resolver, draft.left_out)
            )

        progress.report("Finding the proteins", 0)
        proteins = resolve_proteins(draft, reference, {row.keys for row in rows}, training_set.own)
        labelled, unusable = _by_protein(rows, proteins, resolver)
        draft.left_out += unusable
        draft.scheme = resolver.scheme()
        draft.notes += keep.notes(is_ontology=draft.scheme.notation == "ontology")
        draft.replaced = resolver.replaced
        advise(self._name, draft, resolver)
        require_usable(draft, training_set, rows, unusable, given=len(given))

        if head and not is_whole:
            before = head.members(labelled)
            after = dict(before)
        most_specific = cache(draft.scheme.most_specific)
        for accession, given_labels in labelled.items():
            classes = self._classes(draft.scheme, after.pop(accession, None), given_labels)
            if classes is not None:
                after[accession] = given_labels.protein._replace(classes=most_specific(classes))
        for accession in before.keys() | after.keys():
            old = before.get(accession)
            draft.change(old, _keeping_record(after.get(accession), old))
        return draft

    def _start(self, head: Content | None, reference: Reference, labels: list[str]) -> Draft:
        training_set, store = self._training_set, reference.store
        scheme, closed = starting_scheme(
            store, head, training_set.scheme, labels, training_set.source, training_set.path
        )
        if head:
            draft = Draft.after(head)
            draft.scheme, draft.closed_scheme = scheme, closed
        else:
            draft = Draft(None, scheme, training_set.words or frozenset(), closed)
            if not (training_set.words or training_set.collection):
                draft.words = words.default_words(reference)
        if training_set.collection:
            draft.words, draft.collection = (
                words.collection(store, training_set.collection),
                training_set.collection,
            )
        if training_set.source and draft.label_source not in ("", training_set.source):
            raise InputError(
                f"{self._name} was trained --from {draft.label_source}; use another base"
            )
        draft.label_source = training_set.source or draft.label_source
        if (background := training_set.background) is not None:
            draft.background = new_background(background) if background else None
        return draft

    def _classes(
        self, scheme: Scheme, old: StoredInstance | None, given_labels: _ProteinLabels
    ) -> frozenset[str] | None:
        """A protein's classes from now on; None when it is to be no instance."""
        mode, classes = self._training_set.mode, frozenset(given_labels.labels - {""})
        if old and (mode == "add" or (not classes and mode != "overwrite")):
            classes |= frozenset(old.classes)
        if not given_labels.denied:
            return classes
        allowed = frozenset(c for c in classes if given_labels.denied.isdisjoint(scheme.lineage(c)))
        # To lack one class is not to lack them all.
        is_negative = not classes and (given_labels.labels or old)
        return allowed if allowed or is_negative else None


def _by_protein(
    rows: list[LabelRow],
    proteins: Mapping[Keys, StoredInstance | str],
    resolver: ClassResolver,
) -> tuple[dict[str, _ProteinLabels], list[LeftOut]]:
    labelled: dict[str, _ProteinLabels] = {}
    left_out = []
    resolve = cache(resolver.resolve)
    for row in rows:
        keys, label, line = row.keys, row.label, row.line
        protein = proteins[keys]
        if isinstance(protein, str):
            left_out.append(LeftOut(line, keys[0], label, f"protein {protein}"))
            continue
        try:
            class_id = label and resolve(label)
        except UnusableLabel as cause:
            left_out.append(LeftOut(line, keys[0], label, f"class {cause}"))
            continue
        if protein.accession not in labelled:
            labelled[protein.accession] = _ProteinLabels(protein, set(), set())
        given_labels = labelled[protein.accession]
        (given_labels.denied if "NOT" in row.qualifiers else given_labels.labels).add(class_id)
    return labelled, left_out


def _keeping_record(
    new: StoredInstance | None, old: StoredInstance | None
) -> StoredInstance | None:
    """Training an instance again as it is does not undo its compaction."""
    if new and old and (old.revision.digest, old.classes) == (new.revision.digest, new.classes):
        return old
    return new
