"""Sparse matrices, and the few operations on them that the method needs.

Most arrays here are tables with a line for each query. Tables of row numbers are padded with -1.
"""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray

from ...support.cache import Arrays

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Rows(NamedTuple):
    """Row `i` has `values` in `columns`, both from `starts[i]` up to `starts[i + 1]`."""

    starts: Ints
    columns: NDArray[np.int32]
    values: NDArray[np.float32]

    @classmethod
    def of(cls, sizes: ArrayLike, columns: ArrayLike, values: ArrayLike) -> "Rows":
        starts = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
        return cls(frozen(starts, np.int64), frozen(columns, np.int32), frozen(values, np.float32))

    @classmethod
    def of_sets(cls, sets: Sequence[Collection[int]]) -> "Rows":
        columns = np.fromiter(chain.from_iterable(sets), np.int32)
        return cls.of([len(each) for each in sets], columns, np.ones(len(columns)))

    @classmethod
    def load(cls, arrays: Arrays, name: str) -> "Rows":
        return cls(*(arrays[f"{name} {field}"] for field in cls._fields))

    def saved(self, name: str) -> Arrays:
        return {f"{name} {field}": getattr(self, field) for field in self._fields}

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @property
    def owners(self) -> Ints:
        """The row of each value."""
        return np.repeat(np.arange(self.height), self.sizes)

    def span(self, row: int) -> slice:
        return slice(self.starts[row], self.starts[row + 1])

    def spread(self, members: Ints) -> tuple[Ints, NDArray[np.int32]]:
        """The columns of every member's row, each with that member's place in the flat table."""
        places = np.flatnonzero(members >= 0)
        rows = members.ravel()[places]
        first = self.starts[rows]
        sizes = self.starts[rows + 1] - first
        offsets = np.repeat(first - (np.cumsum(sizes) - sizes), sizes)
        return np.repeat(places, sizes), self.columns[offsets + np.arange(len(offsets))]

    def followed_by(self, other: "Rows") -> "Rows":
        columns, values = (
            np.append(self.columns, other.columns),
            np.append(self.values, other.values),
        )
        return Rows.of(np.append(self.sizes, other.sizes), columns, values)

    def where(self, kept: Flags) -> "Rows":
        sizes = np.diff(np.flatnonzero(kept).searchsorted(self.starts))
        return Rows.of(sizes, self.columns[kept], self.values[kept])

    def with_values(self, values: ArrayLike) -> "Rows":
        return self._replace(values=frozen(values, np.float32))

    def transposed(self, width: int) -> "Rows":
        order = np.argsort(self.columns, kind="stable")
        sizes = np.bincount(self.columns, minlength=width)
        return Rows.of(sizes, self.owners[order], self.values[order])


def frozen(array: ArrayLike, dtype: type) -> NDArray[Any]:
    """Read-only like the cache's arrays, or Numba would compile each function twice."""
    view: NDArray[Any] = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


def packed(value: object) -> NDArray[np.uint8]:
    """Lists of text as an array that the cache can hold."""
    return np.frombuffer(orjson.dumps(value), np.uint8)


def unpacked(array: NDArray[np.uint8]) -> Any:
    return orjson.loads(array.data)


def padded(sizes: ArrayLike, values: NDArray[Any], width: int, padding: int = 0) -> NDArray[Any]:
    """A table whose lines take `sizes` of the values in turn."""
    filled = np.arange(width) < np.asarray(sizes)[:, None]
    table = np.full((*filled.shape, *values.shape[1:]), padding, values.dtype)
    table[filled] = values
    return table


def sums(groups: NDArray[Any], values: NDArray[Any], count: int = 0) -> Floats:
    """The sum of the values in each numbered group, added in their order."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def pick(values: NDArray[Any], positions: NDArray[Any], missing: Any = -1) -> NDArray[Any]:
    """`values[positions]`, with `missing` where a position is -1."""
    if not len(values):
        return np.full(positions.shape, missing)
    picked: NDArray[Any] = np.where(positions >= 0, values[positions], missing)
    return picked


def positions(keys: NDArray[Any], wanted: NDArray[Any] | Sequence[str]) -> Ints:
    """The place of each of `wanted` among the sorted `keys`, or -1. Text is kept as bytes."""
    if not (len(keys) and len(wanted)):
        return np.full(len(wanted), -1)
    if not isinstance(wanted, np.ndarray):
        wanted = np.array([each.encode() for each in wanted])
    places = keys.searchsorted(wanted.astype(keys.dtype)) % len(keys)
    return np.where(keys[places] == wanted, places, -1)


def shares(weights: Floats) -> Floats:
    """Each line scaled to a sum of 1, or left at 0."""
    scaled: Floats = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)
    return scaled
