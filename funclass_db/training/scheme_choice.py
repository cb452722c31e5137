"""Choosing a base's scheme, and moving its instances to another."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from ..errors import InputError
from ..formats.schemes.class_resolver import ClassResolver, UnusableLabel, combined_ec, leaves
from ..formats.schemes.id_systems import with_lineages
from ..formats.schemes.notation import DOTTED_ID, EC_NUMBER, ONTOLOGY_ID, complete_ec, notation_of
from ..records import PathLike
from ..scheme import Notation, Scheme
from ..store.committing import LeftOut
from ..store.connection import Store
from ..store.content import Content, StoredInstance
from ..store.schemes import cached_scheme, scheme_digest

_NOTATION_OF_SOURCE: dict[str, Notation] = {"ec": "ec", "go": "ontology", "location": "path"}
_FORMS: dict[Notation, re.Pattern[str]] = {
    "ontology": ONTOLOGY_ID,
    "ec": EC_NUMBER,
    "dotted": DOTTED_ID,
}


def starting_scheme(
    store: Store,
    head: Content | None,
    given: Scheme | None,
    labels: Sequence[str],
    source: str,
    path: PathLike | None,
) -> tuple[Scheme, bool]:
    """The scheme to resolve labels against, and whether it is closed to new classes."""
    if given:
        if given.notation == "ec" and (cached := cached_scheme(store, "ec")):
            given = combined_ec(cached, given)
        held = [label for classes in head.label_counts() for label in classes] if head else []
        given = with_lineages(given, {*labels, *held}, is_curated=False)
        same = head and scheme_digest(given) == head.scheme.digest
        return head.scheme if head and same else given, True
    scheme, closed = _implied_scheme(store, head, labels, source, path)
    return with_lineages(scheme, labels, is_curated=True), closed


def _implied_scheme(
    store: Store, head: Content | None, labels: Sequence[str], source: str, path: PathLike | None
) -> tuple[Scheme, bool]:
    if head and (head.version.closed_scheme or all(label in head.scheme for label in labels)):
        return head.scheme, head.version.closed_scheme
    # Judged from all the labels so far, so that it does not depend on the order they came in.
    known = list(leaves(head.scheme)) if head else []
    notation = _NOTATION_OF_SOURCE.get(source) or _prevailing_notation({*known, *labels})
    cached = cached_scheme(store, notation)
    if notation == "ontology" and not source and not _are_terms({*known, *labels}, cached):
        notation, cached = "path", None
    # A few names must not flatten a tree of ids: they are left out instead.
    if head and (notation == head.scheme.notation or (notation == "path" and head.scheme.children)):
        return head.scheme, False
    if cached:
        return cached, True
    if notation == "ontology":
        raise InputError(
            "GO terms need the ontology: give --scheme go-basic.obo, or run `funclass fetch go`",
            path,
        )
    return Scheme((), notation), False


def _are_terms(labels: Collection[str], ontology: Scheme | None) -> bool:
    """Other ids with a prefix, such as `ARO:3000001`, are plain classes."""
    return any(label.startswith("GO:") or label in (ontology or ()) for label in labels)


def _prevailing_notation(labels: Collection[str]) -> Notation:
    """The notation of nearly all the labels, so that one "unknown" does not decide it."""
    fitting = {name: sum(bool(form.fullmatch(x)) for x in labels) for name, form in _FORMS.items()}
    if any(label.endswith(".-") for label in labels):  # so `1.5.3` is short for `1.5.3.-`
        fitting["ec"] = sum(bool(complete_ec(label)) for label in labels)
    best = max(fitting, key=fitting.__getitem__)
    has_levels = any(
        "." in label or ":" in label for label in labels if _FORMS[best].fullmatch(label)
    )
    return best if has_levels and fitting[best] >= 0.75 * len(labels) else notation_of(labels)


def carry_over(
    members: Mapping[str, StoredInstance], resolver: ClassResolver, left_out: list[LeftOut]
) -> dict[str, StoredInstance]:
    """The instances as they will be under the resolver's scheme.

    One that loses all its classes goes: it has not become a known negative.
    """
    successors, causes = {}, {}
    for label in sorted({label for member in members.values() for label in member.classes}):
        try:
            successors[label] = resolver.resolve(label)
        except UnusableLabel as cause:
            causes[label] = f"class {cause}"
    scheme = resolver.scheme()
    carried = {
        classes: scheme.most_specific(successors[each] for each in classes if each in successors)
        for classes in {member.classes for member in members.values()}
    }
    moved = {}
    for key, member in members.items():
        left_out += (
            LeftOut(0, key, each, causes[each]) for each in member.classes if each in causes
        )
        if carried[member.classes] or not member.classes:
            moved[key] = member._replace(classes=carried[member.classes])
    return moved


def resolve_all(resolver: ClassResolver, labels: Sequence[str]) -> set[str]:
    """The classes of those labels that name one."""
    classes = set()
    for label in labels:
        with suppress(UnusableLabel):
            classes.add(resolver.resolve(label))
    return classes
