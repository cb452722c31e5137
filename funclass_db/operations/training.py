"""Labels into a base."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from .. import progress
from ..errors import InputError
from ..formats.identifiers import subject_keys
from ..records import Entry, LabelRow, PathLike
from ..scheme import Scheme
from ..store import versions, words
from ..store.committing import Committed, Draft, LeftOut, commit
from ..store.connection import Store
from ..store.content import Content, Member
from ..store.reference import Reference
from ..wording import recognisable_words
from .annotations import AnnotationFilter, own_labels
from .identifying import NOT_CACHED, Keys, fetch_command, identify, why_not
from .labelling import Labeller, Unusable, labels_in
from .look_alikes import look_alikes
from .rescheming import carry_over, starting_scheme

Mode = Literal["set", "overwrite", "add", "replace"]
"""`overwrite` is `set` in which a negative does erase classes: a curator has said so."""


@dataclass
class Lesson:
    """What to train, and how."""

    rows: Sequence[LabelRow] = ()
    path: PathLike | None = None
    source: str = ""
    scheme: Scheme | None = None
    own: Mapping[str, Entry] = field(default_factory=dict)
    """Proteins that need not be in the reference, by the key that the rows use."""
    mode: Mode = "set"
    strict: bool = False
    evidence: str = "experimental"
    keep_indirect: bool = False
    collection: str = ""
    words: frozenset[str] | None = None
    """For a new base without a collection; by default they are built from the cached names."""


def train(store: Store, name: str, lesson: Lesson, origin: str, message: str) -> Committed:
    return commit(store, name, _Trainer(name, lesson).plan, origin, message)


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


class _Trainer:
    def __init__(self, name: str, lesson: Lesson) -> None:
        self._name, self._lesson = name, lesson

    def plan(self, head: Content | None, reference: Reference) -> Draft:
        lesson = self._lesson
        progress.report("Reading labels", 0)
        given = own_labels(reference, lesson.source) if lesson.source else lesson.rows
        keep = AnnotationFilter(lesson.evidence, lesson.keep_indirect)
        rows = list(keep(_one_label_a_row(given)))
        labels = list(dict.fromkeys(row.label for row in rows if row.label))

        draft = self._start(head, reference, labels)
        labeller = Labeller(draft.scheme, closed=draft.closed_scheme)
        members = carry_over(draft, labeller) if head and draft.scheme is not head.scheme else {}
        progress.report("Finding the proteins", 0)
        proteins = self._proteins(draft, reference, {row.keys for row in rows})
        wanted, denied = self._resolve(draft, labeller, rows, proteins)
        draft.scheme = labeller.scheme()
        draft.notes += keep.notes(is_ontology=draft.scheme.notation == "ontology")
        self._remark(draft, labeller)
        self._check(draft, usable=bool(wanted or denied) or not given)

        before = (
            head.members(None if lesson.mode == "replace" else wanted.keys() | denied)
            if head
            else {}
        )
        found = {each.accession: each for each in proteins.values() if isinstance(each, Member)}
        after = (
            dict.fromkeys(before)
            if lesson.mode == "replace"
            else {k: m[1] for k, m in members.items()}
        )
        specific: dict[frozenset[str], tuple[str, ...]] = {}
        for accession in wanted.keys() | denied:
            old = after.get(accession, before.get(accession))
            classes = self._classes(draft.scheme, old, wanted.get(accession), denied.get(accession))
            if classes is None:
                after[accession] = None
                continue
            if classes not in specific:
                specific[classes] = draft.scheme.most_specific(classes)
            after[accession] = _keeping_record(
                found[accession]._replace(classes=specific[classes]), before.get(accession)
            )
        for accession, member in after.items():
            draft.change(
                members[accession][0] if accession in members else before.get(accession), member
            )
        return draft

    def _start(self, head: Content | None, reference: Reference, labels: list[str]) -> Draft:
        lesson, store = self._lesson, reference.store
        scheme, closed = starting_scheme(
            store, head, lesson.scheme, labels, lesson.source, lesson.path
        )
        if head:
            draft = Draft.after(head)
            draft.scheme, draft.closed_scheme = scheme, closed
        else:
            draft = Draft(None, scheme, lesson.words or frozenset(), closed)
            if not (lesson.words or lesson.collection):
                draft.words = recognisable_words(reference.names())
        if lesson.collection:
            draft.words, draft.collection = (
                words.collection(store, lesson.collection),
                lesson.collection,
            )
        if lesson.source and draft.label_source not in ("", lesson.source):
            raise InputError(
                f"{self._name} was trained --from {draft.label_source}; use another base"
            )
        draft.label_source = lesson.source or draft.label_source
        return draft

    def _proteins(
        self, draft: Draft, reference: Reference, wanted: set[Keys]
    ) -> dict[Keys, Member | str]:
        """Each protein as an instance without classes, or why it cannot be one.

        The lab's own proteins come before the reference, and that before other old instances.
        """
        own = dict(self._lesson.own)
        for name, entry in self._lesson.own.items():
            if "|" in name:
                for key in subject_keys(name):
                    own.setdefault(key, entry)
        trained = draft.parent.members({keys[0] for keys in wanted}) if draft.parent else {}
        proteins: dict[Keys, Member | str] = {}
        cached = reference.entries({key for key in own if self._lesson.own})
        twins = {
            id(own[key]): key
            for key, e in cached.items()
            if own[key].private and e.sequence == own[key].sequence
        }
        asked: dict[Keys, Keys] = {}
        for keys in wanted:
            entry = next((own[key] for key in keys if key in own), None) if own else None
            if entry and id(entry) in twins:  # a copy of a cached entry, under its accession
                asked[keys] = (twins[id(entry)],)
            elif entry:
                proteins[keys] = Member(
                    entry.accession, draft.revision_of(entry), (), entry.private
                )
            elif keys[0] in trained and trained[keys[0]].private and not self._lesson.source:
                proteins[keys] = _bare(trained[keys[0]])
            else:
                asked[keys] = keys
        fits = identify(reference, set(asked.values()))
        revisions = reference.revisions({each[0] for each in fits.values() if len(each) == 1})
        for keys, as_asked in asked.items():
            if len(accessions := fits[as_asked]) == 1:
                proteins[keys] = Member(accessions[0], revisions[accessions[0]], ())
            else:
                proteins[keys] = (
                    _bare(trained[keys[0]]) if keys[0] in trained else why_not(accessions)
                )
        return proteins

    @staticmethod
    def _resolve(
        draft: Draft, labeller: Labeller, rows: list[LabelRow], proteins: dict[Keys, Member | str]
    ) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
        """The classes that each protein has, and those that `NOT` rows deny it."""
        wanted, denied = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        resolved: dict[str, list[str]] = {"": []}
        for row in rows:
            protein = proteins[row.keys]
            if isinstance(protein, str):
                draft.left_out.append(
                    LeftOut(row.line, row.keys[0], row.label, f"protein {protein}")
                )
                continue
            try:
                if row.label not in resolved:
                    resolved[row.label] = [labeller.resolve(row.label)]
            except Unusable as cause:
                draft.left_out.append(LeftOut(row.line, row.keys[0], row.label, f"class {cause}"))
                continue
            (denied if "NOT" in row.qualifiers else wanted)[protein.accession].update(
                resolved[row.label]
            )
        return dict(wanted), dict(denied)

    def _classes(
        self, scheme: Scheme, old: Member | None, given: set[str] | None, denied: set[str] | None
    ) -> frozenset[str] | None:
        """A protein's classes from now on; None when it is to be no instance."""
        mode, classes = self._lesson.mode, frozenset(given or ())
        if old and (mode == "add" or (not given and mode != "overwrite")):
            classes |= frozenset(old.classes)
        if not denied:
            return classes
        allowed = frozenset(each for each in classes if denied.isdisjoint(scheme.lineage(each)))
        is_negative = not classes and (given is not None or old is not None)
        return allowed if allowed or is_negative else None

    def _remark(self, draft: Draft, labeller: Labeller) -> None:
        draft.notes += (
            f"Replaced {old} by {new}" for old, new in sorted(labeller.replaced.items())
        )
        for new, other in look_alikes(draft.scheme, labeller.new):
            command = shlex.join(["funclass", "classes", "merge", self._name, new, other])
            draft.notes.append(f"'{new}' looks like '{other}'. To make them one: {command}")
        if missing := {row.key for row in draft.left_out if row.cause.endswith(NOT_CACHED)}:
            draft.notes.append(
                f"Proteins not cached: {len(missing):,}. Try {fetch_command(missing)}"
            )

    def _check(self, draft: Draft, *, usable: bool) -> None:
        if usable and not (draft.left_out and self._lesson.strict):
            return
        cause = "--strict allows none to be left out" if usable else "no row can be trained on"
        if not draft.left_out:
            raise InputError(". ".join([cause, *draft.notes]), self._lesson.path)
        line, key, label, why = draft.left_out[0]
        more = f", and {len(draft.left_out) - 1:,} more" if draft.left_out[1:] else ""
        hint = f". {draft.notes[-1]}" if why.endswith(NOT_CACHED) else ""
        raise InputError(f"{key} '{label}': {why}{more}; {cause}{hint}", self._lesson.path, line)


def _one_label_a_row(rows: Iterable[LabelRow]) -> Iterable[LabelRow]:
    split: dict[str, list[str]] = {}
    for row in rows:
        labels = split.get(row.label) or split.setdefault(row.label, labels_in(row.label))
        yield from (row._replace(label=each) for each in labels) if labels[1:] else (row,)


def _bare(member: Member) -> Member:
    return Member(member.accession, member.revision, (), member.private)


def _keeping_record(member: Member, old: Member | None) -> Member:
    """Training an instance again as it is does not undo its compaction."""
    same = old and (old.revision.digest, old.classes) == (member.revision.digest, member.classes)
    return old if old and same else member
