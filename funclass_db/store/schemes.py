"""Schemes to rows and back."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from ..records import digest_of
from ..scheme import Notation, Scheme, SchemeClass, TaxonConstraint
from .ancestry import ancestry
from .connection import Store
from .models import CachedSchemeRow, SchemeRow

_SINGLE_LOOK_UPS = 5000


class StoredScheme(Scheme):
    """A scheme that reads its rows when they are first needed."""

    def __init__(self, store: Store, number: int) -> None:
        columns = SchemeRow.notation, SchemeRow.release, SchemeRow.digest
        [(notation, release, self.digest)] = store.fetch(
            SchemeRow.select(*columns).where(SchemeRow.id == number)
        )
        super().__init__((), notation, release)
        self.store, self.id = store, number
        ids = store.column(ancestry(SchemeRow.extends, SchemeRow.id == number))
        self.chain = ",".join(map(str, ids))
        self.classes = _StoredClasses(store, self.chain, at_once=notation != "ontology")
        del self.replaced

    @cached_property
    def replaced(self) -> dict[str, tuple[str, ...]]:  # type: ignore[override]
        found: defaultdict[str, tuple[str, ...]] = defaultdict(tuple)
        for old, new in self.store.rows(
            f"SELECT old, new FROM scheme_replacement WHERE scheme_id IN ({self.chain})"
        ):
            found[old] += (new,) if new else ()
        return dict(found)

    def row_ids(self, class_ids: Collection[str]) -> dict[str, int]:
        sql = (
            f"SELECT key, id FROM scheme_class WHERE scheme_id IN ({self.chain}) AND key IN ({{}})"
        )
        return dict(self.store.rows_in(sql, class_ids))


def stored_scheme(store: Store, number: int) -> StoredScheme:
    """The one last used is kept, with what it has read: a run and its summary share a scheme."""
    fresh, last = StoredScheme(store, number), store.last_scheme
    if isinstance(last, StoredScheme) and (last.digest, last.chain) == (fresh.digest, fresh.chain):
        return last
    store.last_scheme = fresh
    return fresh


class _StoredClasses(Mapping[str, SchemeClass]):
    """A run needs few of GO's 40,000 terms, so they are read singly while that is cheaper."""

    def __init__(self, store: Store, chain: str, *, at_once: bool) -> None:
        self._store, self._chain = store, chain
        self._known: dict[str, SchemeClass] = {}
        self._look_ups_left = 0 if at_once else _SINGLE_LOOK_UPS
        self._whole = False

    def __getitem__(self, class_id: str) -> SchemeClass:
        if not self._whole and class_id not in self._known:
            if self._look_ups_left > 0:
                self._look_ups_left -= 1
                self._known |= self._read("key = ?", class_id)
            else:
                self._all()
        return self._known[class_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def _all(self) -> dict[str, SchemeClass]:
        if not self._whole:
            self._known, self._whole = self._read("1"), True
        return self._known

    def _read(self, where: str, *parameters: str) -> dict[str, SchemeClass]:
        rows = self._store.rows(
            f"""SELECT key, name, branch,
                  (SELECT group_concat(parent, char(31)) FROM scheme_parent WHERE child_id = id),
                  (SELECT group_concat(relation || ' ' || taxon, char(31)) FROM scheme_taxon
                   WHERE scheme_class_id = id)
                FROM scheme_class WHERE scheme_id IN ({self._chain}) AND {where} ORDER BY key""",
            *parameters,
        )
        return {
            key: SchemeClass(key, name, _parts(above), branch, _constraints(taxa))
            for key, name, branch, above, taxa in rows
        }


def _parts(joined: str | None) -> tuple[str, ...]:
    return tuple(sorted(joined.split("\x1f"))) if joined else ()


def _constraints(joined: str | None) -> tuple[TaxonConstraint, ...]:
    return tuple([TaxonConstraint._make(each.split(" ", 1)) for each in _parts(joined)])


def scheme_digest(scheme: Scheme) -> str:
    if isinstance(scheme, StoredScheme):
        return str(scheme.digest)
    classes = sorted(
        (c.id, c.name, sorted(c.parents), c.branch, *map(tuple, c.taxon_constraints))
        for c in scheme
    )
    replaced = sorted((old, sorted(new)) for old, new in scheme.replaced.items())
    return digest_of(repr((scheme.notation, scheme.release, classes, replaced))).hex()


def save_scheme(store: Store, scheme: Scheme, last: StoredScheme | None = None) -> int:
    """Its id, inside `writing`. Where it only adds classes to `last`, only those are stored."""
    digest = scheme_digest(scheme)
    if stored := SchemeRow.get_or_none(SchemeRow.digest == digest):
        return int(stored.id)
    if last and not (
        scheme.replaced == last.replaced and all(scheme.classes.get(c.id) == c for c in last)
    ):
        last = None
    number = SchemeRow.create(
        digest=digest, extends=last and last.id, notation=scheme.notation, release=scheme.release
    ).id
    new = [each for each in scheme if not last or each.id not in last]
    numbered = list(enumerate(new, store.next_id("scheme_class")))
    classes = [(row, number, each.id, each.name, each.branch) for row, each in numbered]
    store.insert("scheme_class", "id, scheme_id, key, name, branch", classes)
    parents = [(row, parent) for row, each in numbered for parent in set(each.parents)]
    store.insert("scheme_parent", "child_id, parent", parents)
    taxa = [(row, *rule) for row, each in numbered for rule in each.taxon_constraints]
    store.insert("scheme_taxon", "scheme_class_id, relation, taxon", taxa)
    if not last:
        replaced = [
            (number, old, n) for old, new in scheme.replaced.items() for n in {*new} or [""]
        ]
        store.insert("scheme_replacement", "scheme_id, old, new", replaced)
    return int(number)


def cached_scheme(store: Store, notation: Notation) -> StoredScheme | None:
    number = store.scalar(
        CachedSchemeRow.select(CachedSchemeRow.scheme).where(CachedSchemeRow.notation == notation)
    )
    return None if number is None else stored_scheme(store, number)


def cache_scheme(store: Store, scheme: Scheme) -> None:
    with store.writing():
        number = save_scheme(store, scheme)
        if not CachedSchemeRow.get_or_none(notation=scheme.notation, scheme=number):
            CachedSchemeRow.replace(notation=scheme.notation, scheme=number).execute()
