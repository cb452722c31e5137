"""Bases, their versions and their tags, by name."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from peewee import JOIN, fn

from ..errors import InputError, NotFoundError
from .ancestry import ancestry
from .connection import Store
from .models import BaseRow, LeftOutRow, TagRow, VersionRow, is_number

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
    background_id: int | None
    cutoff_set_id: int | None
    author: str
    uid: str
    """Names this step of the history, in any file."""

    def __str__(self) -> str:
        return f"{self.base}@{self.number}"


def check_name(kind: str, name: str) -> None:
    if not _NAME.match(name):
        raise InputError(
            f"'{name}' cannot name a {kind}: use letters, digits, spaces and . + _ -,"
            " and not digits alone"
        )


def require_unversioned(name: str) -> None:
    """For calls that change a base."""
    if "@" in name:
        raise InputError(f"history is never rewritten: name the base without a version, not {name}")


def _listing() -> Any:
    """The columns of `VersionInfo`, with the tags in one text."""
    tags = TagRow.select(fn.group_concat(TagRow.name, "@")).where(TagRow.version == VersionRow.id)
    joined = {"base": BaseRow.label, "tags": tags}
    columns = [joined[n] if n in joined else getattr(VersionRow, n) for n in VersionInfo._fields]
    return VersionRow.select(*columns).join(BaseRow, JOIN.LEFT_OUTER)


def _read(store: Store, listing: Any) -> list[VersionInfo]:
    stored: Iterator[Any] = map(VersionInfo._make, store.fetch(listing))
    return [v._replace(tags=tuple(sorted(v.tags.split("@"))) if v.tags else ()) for v in stored]


def _first(store: Store, listing: Any) -> VersionInfo | None:
    return next(iter(_read(store, listing.limit(1))), None)


def _of_base(name: str) -> Any:
    return _listing().where(BaseRow.name == name).order_by(VersionRow.number.desc())


def newest(store: Store, name: str) -> VersionInfo | None:
    return _first(store, _of_base(name))


def bases(store: Store) -> list[VersionInfo]:
    """The newest version of each base."""
    base, version = BaseRow.alias(), VersionRow.alias()
    last = version.select(version.id).where(version.base == base.id).order_by(version.number.desc())
    heads = base.select(last).where(base.name.is_null(False))
    return _read(store, _listing().where(VersionRow.id.in_(heads)).order_by(BaseRow.name))


def history(store: Store, name: str) -> list[VersionInfo]:
    """A base's versions up to the one named, newest first."""
    last = find(store, name)
    return _read(store, _of_base(last.base).where(VersionRow.number <= last.number))


def find(store: Store, name: str) -> VersionInfo:
    """`riley`, `riley@3` or `riley@published`."""
    base, at, version = name.partition("@")
    head = newest(store, base)
    if head is None:
        raise NotFoundError("base", base, (each.base for each in bases(store)))
    if not at:
        return head
    if version.isdigit():
        wanted = is_number(VersionRow.number, version)
    else:
        wanted = VersionRow.id.in_(TagRow.select(TagRow.version).where(TagRow.name == version))
    found = _first(store, _of_base(base).where(wanted))
    if not found:
        tags = [f"{base}@{tag}" for each in history(store, base) for tag in each.tags]
        raise NotFoundError("version", name, [str(head)] if version.isdigit() else tags)
    return found


def by_id(store: Store, number: int) -> VersionInfo:
    return _read(store, _listing().where(VersionRow.id == number))[0]


def with_digest(store: Store, digest: str, base: str, number: int) -> VersionInfo | None:
    """A version with this content; of several, the one best fitting the name it had elsewhere."""
    order = (
        BaseRow.name.is_null(),
        BaseRow.label != base,
        VersionRow.number != number,
        VersionRow.id,
    )
    wanted = VersionRow.digest == digest, VersionRow.base.is_null(False)
    return _first(store, _listing().where(*wanted).order_by(*order))


def require_kept(store: Store, version_id: int) -> None:
    is_kept = VersionRow.base.is_null(False) | VersionRow.job.is_null(False)
    if not store.scalar(
        VersionRow.select(VersionRow.id).where(VersionRow.id == version_id, is_kept)
    ):
        raise InputError("the base has been deleted meanwhile")


def line_of(store: Store, version_id: int) -> list[int]:
    """A version and all that it builds on. A child's id is always above its parent's."""
    return store.column(ancestry(VersionRow.parent, VersionRow.id == version_id))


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
    require_unversioned(name)
    with store.writing():
        base = BaseRow.get(name=find(store, name).base)
        TagRow.delete().where(TagRow.base == base).execute()
        base.name = None
        base.save()


def left_out(store: Store, version: VersionInfo) -> list[tuple[int, str, str, str]]:
    query = LeftOutRow.select(LeftOutRow.line, LeftOutRow.key, LeftOutRow.label, LeftOutRow.cause)
    return store.fetch(query.where(LeftOutRow.version == version.id).order_by(LeftOutRow.id))
