"""Renaming, moving and merging a base's classes."""

from collections.abc import Callable, Mapping
from graphlib import TopologicalSorter

from ..errors import InputError
from ..formats.schemes.class_resolver import find_class, folded, path_levels
from ..scheme import PATH_SEPARATOR, Scheme, SchemeClass
from ..store.committing import Committed, Draft, commit, newest_of
from ..store.connection import Store
from ..store.content import Content
from ..store.reference import Reference
from ..store.version_links import PARENT, ClassChange
from .class_identity import class_changes, outdated_ids, still_outdated
from .labels import reclassed

Edit = Callable[[Scheme], tuple[dict[str, SchemeClass], dict[str, str]]]
"""Gives the classes that change, by their old id, and those that are merged into another."""


def rename_class(store: Store, base: str, label: str, name: str, message: str) -> Committed:
    def edit(scheme: Scheme) -> tuple[dict[str, SchemeClass], dict[str, str]]:
        old = scheme[find_class(scheme, label)]
        *above, own = path_levels(name) or [""]
        if not own or (above and (folded(">".join(above)),) != tuple(map(folded, old.parents))):
            raise InputError("give the class's own new name; `funclass classes move` moves it")
        return {old.id: old._replace(name=own)}, {}

    return _apply(store, base, edit, f"rename '{label}' to '{name}'", message)


def move_class(store: Store, base: str, label: str, parent: str | None, message: str) -> Committed:
    def edit(scheme: Scheme) -> tuple[dict[str, SchemeClass], dict[str, str]]:
        old = scheme[find_class(scheme, label)]
        parents = (_outside(scheme, old.id, parent),) if parent else ()
        return {old.id: old._replace(parents=parents)}, {}

    return _apply(store, base, edit, f"move '{label}' to '{parent or 'the top'}'", message)


def merge_classes(store: Store, base: str, label: str, into: str, message: str) -> Committed:
    def edit(scheme: Scheme) -> tuple[dict[str, SchemeClass], dict[str, str]]:
        old = find_class(scheme, label)
        return {}, {old: _outside(scheme, old, into)}

    return _apply(store, base, edit, f"merge '{label}' into '{into}'", message)


def _outside(scheme: Scheme, class_id: str, label: str) -> str:
    other = find_class(scheme, label)
    if class_id in scheme.lineage(other):
        raise InputError(f"'{other}' lies within '{class_id}'")
    return other


def _apply(store: Store, base: str, edit: Edit, origin: str, message: str) -> Committed:
    kind = origin.partition(" ")[0]

    def plan(head: Content | None, _: Reference) -> Draft:
        head = newest_of(store, base, head)
        draft = Draft.after(head)
        changed, merged = edit(head.scheme)
        draft.scheme, new_ids = edited(head.scheme, changed, merged)
        same_id = {each: ClassChange(each, edit=kind) for each in changed}
        draft.links.class_changes[PARENT] = same_id | class_changes(new_ids, kind)
        touched = set[str]().union(*map(head.scheme.subtree, [*changed, *merged]))
        for member in head.members_in(touched).values():
            draft.change(member, reclassed(member, draft.scheme, new_ids.__getitem__))
        return draft

    return commit(store, base, plan, origin, message)


def edited(
    scheme: Scheme, changed: Mapping[str, SchemeClass], merged: Mapping[str, str]
) -> tuple[Scheme, dict[str, str]]:
    """The new scheme, and each old id's new one. A path's id follows its name and its parent."""
    new_ids: dict[str, str] = {}
    classes: dict[str, SchemeClass] = {}
    needs = {
        c.id: [merged[c.id]] if c.id in merged else changed.get(c.id, c).parents for c in scheme
    }
    for class_id in TopologicalSorter(needs).static_order():
        if class_id in merged:
            new_ids[class_id] = new_ids[merged[class_id]]
            continue
        old = changed.get(class_id, scheme[class_id])
        new = old._replace(parents=tuple(sorted({new_ids[each] for each in old.parents})))
        if is_path(scheme, scheme[class_id]):
            new = new._replace(id=PATH_SEPARATOR.join([*new.parents, new.name]))
        if folded(new.id) in classes and not merged:
            raise InputError(f"'{new.id}' exists already; `funclass classes merge` joins two")
        new_ids[class_id] = classes.setdefault(folded(new.id), new).id
    outdated = still_outdated(outdated_ids(scheme, new_ids), set(new_ids.values()))
    result = Scheme(classes.values(), scheme.notation, scheme.release, outdated)
    result.validate()
    return result, new_ids


def is_path(scheme: Scheme, each: SchemeClass) -> bool:
    return scheme.notation == "path" and each.id == PATH_SEPARATOR.join([*each.parents, each.name])
