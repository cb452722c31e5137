"""Labels into a base."""

from collections.abc import Mapping
from functools import partial

from .. import progress
from ..errors import InputError
from ..formats.schemes.class_resolver import ClassResolver
from ..formats.schemes.notation import over_limit
from ..limits import MAX_NAME_LENGTH
from ..scheme import too_long
from ..store import words
from ..store.backgrounds import new_background
from ..store.committing import Committed, Draft, LeftOut, commit
from ..store.connection import Store
from ..store.content import Content, StoredInstance
from ..store.reference import Reference
from ..store.version_links import PARENT
from ..text import printable
from .annotation_labels import AnnotationFilter, own_labels
from .class_identity import EditedClassResolver, class_changes, id_in
from .kept_edits import as_first_meant, with_edits_of
from .labels import reclassed
from .protein_labels import by_protein
from .proteins import resolve_proteins
from .relabelling import Relabeller
from .scheme_choice import carry_over, starting_scheme
from .training_set import TrainingSet
from .unusable_rows import advise, require_usable


def train(
    store: Store, name: str, training_set: TrainingSet, origin: str, message: str
) -> Committed:
    _check_sizes(training_set)
    return commit(store, name, _Trainer(store, name, training_set).plan, printable(origin), message)


def _check_sizes(training_set: TrainingSet) -> None:
    for row in training_set.rows:
        if cause := over_limit(row.label):
            raise InputError(cause, training_set.path, row.line)
        if len(row.keys[0]) > MAX_NAME_LENGTH:
            raise InputError(too_long("protein", row.keys[0]), training_set.path, row.line)
        if len(row.note) > MAX_NAME_LENGTH:
            raise InputError(too_long("note", row.note), training_set.path, row.line)


def dry_run(head: Content, reference: Reference, training_set: TrainingSet) -> Draft:
    """What training would change. Nothing is stored."""
    _check_sizes(training_set)
    return _Trainer(head.store, head.version.base, training_set).plan(head, reference)


class _Trainer:
    def __init__(self, store: Store, name: str, training_set: TrainingSet) -> None:
        self._store, self._name, self._training_set = store, name, training_set

    def plan(self, head: Content | None, reference: Reference) -> Draft:
        training_set = self._training_set
        progress.report("Reading labels", 0)
        given = (
            own_labels(reference, training_set.source) if training_set.source else training_set.rows
        )
        keep = AnnotationFilter(training_set.evidence, training_set.keep_indirect)
        rows = list(keep(given))
        if head and training_set.is_annotation and (respelled := as_first_meant(head)):
            rows = [row._replace(label=respelled(row.label)) for row in rows]
        draft = self._start(head, reference, [*dict.fromkeys(r.label for r in rows if r.label)])
        resolver = EditedClassResolver(draft.scheme, closed=draft.closed_scheme)

        before: dict[str, StoredInstance] = {}
        after: dict[str, StoredInstance] = {}
        has_new_scheme = head and draft.scheme is not head.scheme
        is_whole = has_new_scheme or training_set.mode == "replace"
        if head and is_whole:
            before = head.members()
            if training_set.mode != "replace":
                after = _carried_over(before, resolver, draft.left_out)

        progress.report("Finding the proteins", 0)
        proteins = resolve_proteins(draft, reference, {row.keys for row in rows}, training_set.own)
        labels, unusable = by_protein(self._store, draft, rows, proteins, resolver)
        draft.left_out += unusable
        draft.scheme = resolver.scheme()
        draft.notes += keep.notes(is_ontology=draft.scheme.notation == "ontology")
        draft.replaced = resolver.replaced
        advise(self._name, draft, resolver)
        require_usable(draft, training_set, rows, unusable, given=len(given))

        if head and has_new_scheme:
            known = ClassResolver(draft.scheme, closed=True)
            new_ids = {each: id_in(known, each) for each in head.scheme.classes}
            draft.links.class_changes[PARENT] = class_changes(new_ids)
        if head and not is_whole:
            before = head.members(labels)
            after = dict(before)
        Relabeller(reference, draft, training_set).apply(labels, before, after)
        return draft

    def _start(self, head: Content | None, reference: Reference, labels: list[str]) -> Draft:
        training_set, store = self._training_set, self._store
        scheme, closed = starting_scheme(
            store, head, training_set.scheme, labels, training_set.source, training_set.path
        )
        if head:
            if training_set.scheme and scheme is not head.scheme and training_set.mode != "replace":
                scheme = with_edits_of(head, scheme)
            draft = Draft.after(head)
            draft.scheme, draft.closed_scheme = scheme, closed
        else:
            draft = Draft(None, scheme, training_set.words or frozenset(), closed)
            if not (training_set.words or training_set.collection):
                draft.words = words.default_words(reference)
            if cutoff := training_set.cutoff:
                draft.cutoffs[""] = cutoff
                draft.notes.append(
                    f"As in the database's own program, a call needs {cutoff.identity:.0%} identity"
                    f" over {cutoff.coverage:.0%} of a gene; `funclass cutoffs` changes that"
                )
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


def _carried_over(
    members: Mapping[str, StoredInstance], resolver: ClassResolver, left_out: list[LeftOut]
) -> dict[str, StoredInstance]:
    """The instances under the resolver's scheme, with their regions and notes."""
    moved, scheme = carry_over(members, resolver, left_out), resolver.scheme()
    known = ClassResolver(scheme, closed=True)
    for key in [key for key, each in moved.items() if each.regions or each.notes]:
        moved[key] = reclassed(members[key], scheme, partial(id_in, known)) or moved[key]
    return moved
