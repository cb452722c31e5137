"""Bases, their versions and their tags, by name."""

import re
from typing import NamedTuple

from ..errors import InputError, NotFoundError
from .connection import Store
from .models import BaseRow, TagRow

_NAME = re.compile(r"(?!\d+\Z)\w[\w.+ -]*(?<! )\Z")


class VersionInfo(NamedTuple):
    base: str
    number: int
    instances: int
    active: int
    negatives: int
    origin: str
    """The command that made it."""
    message: str
    created: str
    tags: tuple[str, ...]
    label_source: str
    collection: str
    """The word collection it was given; empty for the default words."""
    closed_scheme: bool
    """Its scheme came from a file, so labels cannot add classes to it."""
    digest: str
    """Names its content, in any file."""
    instances_digest: str
    id: int
    parent_id: int | None
    scheme_id: int
    word_set_id: int

    def __str__(self) -> str:
        return f"{self.base}@{self.number}"


def check_name(kind: str, name: str) -> None:
    if not _NAME.match(name):
        raise InputError(
            f"'{name}' cannot name a {kind}: use letters, digits, spaces and . + _ -,"
            " and not digits alone"
        )


def _select(store: Store, where: str, *parameters: object) -> list[VersionInfo]:
    rows = store.rows(
        f"""SELECT b.label, v.number, v.instances, v.active, v.negatives, v.origin, v.message,
              v.created, (SELECT group_concat(name, '@') FROM tag WHERE version_id = v.id),
              v.label_source, v.collection, v.closed_scheme, v.digest, v.instances_digest, v.id,
              v.parent_id, v.scheme_id, v.word_set_id
            FROM version v JOIN base b ON b.id = v.base_id WHERE {where}""",
        *parameters,
    )
    return [
        VersionInfo(*row)._replace(
            tags=tuple(sorted(row[8].split("@"))) if row[8] else (), closed_scheme=bool(row[11])
        )
        for row in rows
    ]


def newest(store: Store, name: str) -> VersionInfo | None:
    return next(iter(_select(store, "b.name = ? ORDER BY v.number DESC LIMIT 1", name)), None)


def bases(store: Store) -> list[VersionInfo]:
    """The newest version of each base."""
    return _select(
        store,
        """v.id IN (SELECT (SELECT id FROM version WHERE base_id = base.id ORDER BY number DESC)
                    FROM base WHERE name IS NOT NULL) ORDER BY b.name""",
    )


def history(store: Store, name: str) -> list[VersionInfo]:
    """A base's versions up to the one named, newest first."""
    last = find(store, name)
    return _select(store, "b.name = ? AND v.number <= ? ORDER BY 2 DESC", last.base, last.number)


def find(store: Store, name: str) -> VersionInfo:
    """`riley`, `riley@3` or `riley@published`."""
    base, at, version = name.partition("@")
    head = newest(store, base)
    if head is None:
        raise NotFoundError("base", base, (each.base for each in bases(store)))
    if not at:
        return head
    found = _select(
        store,
        "b.name = ? AND (v.number = ? OR v.id ="
        " (SELECT version_id FROM tag WHERE base_id = b.id AND name = ?))",
        base,
        version if version.isdigit() else None,
        version,
    )
    if not found:
        tags = [f"{base}@{tag}" for each in history(store, base) for tag in each.tags]
        raise NotFoundError("version", name, [str(head)] if version.isdigit() else tags)
    return found[0]


def by_id(store: Store, number: int) -> VersionInfo:
    return _select(store, "v.id = ?", number)[0]


def with_digest(store: Store, digest: str, base: str, number: int) -> VersionInfo | None:
    """A version with this content; of several, the one best fitting the name it had elsewhere."""
    order = "ORDER BY b.name IS NULL, b.label != ?, v.number != ?, v.id"
    return next(iter(_select(store, f"v.digest = ? {order}", digest, base, number)), None)


def require_kept(store: Store, version_id: int) -> None:
    if not store.value("SELECT base_id FROM version WHERE id = ?", version_id):
        raise InputError("the base has been deleted meanwhile")


def line_of(store: Store, version_id: int) -> list[int]:
    """A version and all that it builds on. A child's id is always above its parent's."""
    rows = store.rows(
        """WITH RECURSIVE line(id) AS (
             SELECT ? UNION ALL
             SELECT parent_id FROM version JOIN line USING (id) WHERE parent_id IS NOT NULL)
           SELECT id FROM line""",
        version_id,
    )
    return [number for (number,) in rows]


def tag(store: Store, name: str, tag_name: str, *, move: bool) -> VersionInfo:
    check_name("tag", tag_name)
    with store.writing():
        version = find(store, name)
        base = BaseRow.get(name=version.base)
        taken = TagRow.get_or_none(base=base, name=tag_name)
        if taken and taken.version.id != version.id and not move:
            holder = by_id(store, taken.version.id)
            raise InputError(f"the tag '{tag_name}' already names {holder}; --move moves it")
        TagRow.replace(base=base, name=tag_name, version=version.id).execute()
        return by_id(store, version.id)


def delete_base(store: Store, name: str) -> None:
    """Free the name. Its versions stay for as long as a branch or a run needs them."""
    with store.writing():
        base = BaseRow.get(name=find(store, name).base)
        TagRow.delete().where(TagRow.base == base).execute()
        base.name = None
        base.save()


def left_out(store: Store, version: VersionInfo) -> list[tuple[int, str, str, str]]:
    sql = "SELECT line, key, label, cause FROM left_out WHERE version_id = ? ORDER BY id"
    return store.rows(sql, version.id)
