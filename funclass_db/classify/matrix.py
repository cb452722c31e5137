"""Classes by samples: how much of each sample is in each class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal, NamedTuple, TextIO, get_args

from ..errors import InputError, NotFoundError
from ..formats.output.biom import write_biom
from ..formats.output.tables import TABLE_FORMATS, format_of, save_table, write_table
from ..records import PathLike
from ..results import RunInfo, Sample, count_classes
from ..scheme import Scheme, SchemeClass
from ..store import tallies
from ..store.connection import Store
from ..store.samples import sample_set
from ..store.tallies import Tally
from ..support.files import as_path, text_file

Values = Literal["counts", "abundances", "shares"]
MATRIX_FORMATS = (*TABLE_FORMATS, "biom")
CLASSIFIED, NOT_CLASSIFIED = "(classified)", "(not classified)"


class StoredRun(NamedTuple):
    store: Store
    info: RunInfo
    scheme: Scheme
    sample: Sample | None
    """The only one that is wanted."""


class Column(NamedTuple):
    """A sample. Its `total`, and the part of that with a class, are in the matrix's values."""

    name: str
    group: str
    total: float
    classified: float
    run: int
    """The position of its run among those given, from 0."""
    sample: str | None
    """The one whose proteins it counts; None if they are those of several files."""


class Row(NamedTuple):
    class_id: str
    name: str
    depth: int
    values: tuple[float | None, ...]
    """None where the run's scheme lacks the class, which is not the same as having none of it."""


class _Tallied(NamedTuple):
    column: Column
    scheme: Scheme
    tally: Tally


@dataclass(frozen=True)
class Matrix:
    """`rows` are in tree order. `values` and `depth` are as for `Run.matrix`."""

    values: Values
    depth: int | None
    columns: list[Column]
    rows: list[Row]
    scheme: Scheme
    """The classes of the rows, with their ancestors."""
    _tallied: Sequence[_Tallied]
    _split: bool
    _protected: tuple[PathLike, ...]

    def __repr__(self) -> str:
        return f"<Matrix of {self.values}, {len(self.rows)} classes by {len(self.columns)} samples>"

    def table(self) -> tuple[tuple[str, ...], list[tuple[str | float | None, ...]]]:
        """Its titles and rows. The last rows, of depth 0, are for all that has a class or none."""
        rows = [*self.rows, *self._totals()]
        titles = "class", "name", "depth", *(each.name for each in self.columns)
        return titles, [(*each[:3], *each.values) for each in rows]

    def _totals(self) -> list[Row]:
        classified = tuple(each.classified for each in self.columns)
        rest = tuple(_rounded(each.total - each.classified) for each in self.columns)
        rows = [Row(CLASSIFIED, "", 0, classified), Row(NOT_CLASSIFIED, "", 0, rest)]
        return rows[1:] if self.depth else rows

    def export(self, output: PathLike | TextIO, format: str | None = None) -> None:
        """Write it to `output`, a file or a stream.

        `format`: "tsv", "csv", "json", "jsonl", "xlsx" or "biom"; by default by the extension.
            Tools add up the rows of a BIOM table, so without a depth it has each call's own class.
        """
        path = as_path(output)
        format = format or (format_of(path, MATRIX_FORMATS) if path else "tsv")
        if format not in MATRIX_FORMATS:
            raise NotFoundError("format of a matrix", format, MATRIX_FORMATS)
        if path and format != "biom":
            save_table(*self.table(), path, format, never=self._protected)
            return
        with text_file(output, never=self._protected) as out:
            if format == "biom":
                self._write_biom(out)
            else:
                write_table(*self.table(), format, out)

    def _write_biom(self, out: TextIO) -> None:
        depth = self.depth or max((each.depth for each in self.rows), default=1)
        rows = [*_rows(self._tallied, self.values, depth, self._split)[0], self._totals()[-1]]

        def about(row: Row) -> dict[str, object]:
            path = (
                [each.name or each.id for each in self.scheme.path(row.class_id)]
                if row.depth
                else []
            )
            return {"name": row.name or row.class_id, "taxonomy": path or [row.class_id]}

        is_grouped = any(each.group for each in self.columns)
        write_biom(
            {each.class_id: about(each) for each in rows},
            {each.name: {"group": each.group} if is_grouped else None for each in self.columns},
            [each.values for each in rows],
            out,
        )


def class_matrix(
    runs: Sequence[StoredRun],
    values: Values | None,
    depth: int | None,
    split: bool,
    protected: Iterable[PathLike],
) -> Matrix:
    if values not in (None, *get_args(Values)):
        raise NotFoundError("kind of values", values, get_args(Values))
    if depth is not None and depth < 1:
        raise InputError(f"the top level has depth 1, so there is none at {depth}")
    lacking = [name for run in runs if (name := lacking_abundances(run))]
    if values == "abundances" and lacking:
        raise InputError(f"{lacking[0]} has no abundances; classify it with --abundance")
    is_weighed = values != "counts" and not lacking
    values = values or ("abundances" if is_weighed else "counts")
    tallied = [each for at, run in enumerate(runs) for each in _tallied(run, at, is_weighed)]
    rows, scheme = _rows(tallied, values, depth, split)
    uses = Counter(each.column.name for each in tallied)
    uses.update(("class", "name", "depth"))  # the titles before theirs
    columns = []
    for column, _, _ in tallied:
        if uses[column.name] > 1:
            column = column._replace(name=f"{column.name} (run {runs[column.run].info.number})")
        if values == "shares" and column.total:
            column = column._replace(total=1, classified=_rounded(column.classified / column.total))
        columns.append(column)
    return Matrix(values, depth, columns, rows, scheme, tallied, split, tuple(protected))


def lacking_abundances(run: StoredRun) -> str:
    """What of the run has none, for a message; empty if all of it has."""
    samples, columns = sample_set(run.store, run.info.number)
    if not columns:
        return f"run {run.info.number}"
    if columns.keys() - {each.name for each in samples}:
        return ""
    wanted = [run.sample] if run.sample else samples
    return next((f"the sample {each.name}" for each in wanted if each.name not in columns), "")


def _tallied(run: StoredRun, position: int, is_weighed: bool) -> list[_Tallied]:
    """By sample; or, for a catalogue of genes, by the columns of its table of abundances."""
    samples, columns = sample_set(run.store, run.info.number)
    is_catalogue = bool(columns.keys() - {each.name for each in samples})
    samples = [run.sample] if run.sample else samples
    count = tallies.proteins_by_column if is_catalogue else tallies.proteins_by_sample
    if is_weighed:
        count = tallies.abundances_by_column
    found = count(run.store, run.info.number, run.sample)
    only = None if samples[1:] else samples[0].name
    tallied = []
    for name, group in columns.items() if is_catalogue else [(s.name, s.group) for s in samples]:
        tally = found.get(name, {})
        total = sum(tally.values())
        amounts = _rounded(total), _rounded(total - tally.get((), 0))
        column = Column(name, group, *amounts, position, only if is_catalogue else name)
        tallied.append(_Tallied(column, run.scheme, tally))
    return tallied


def _rows(
    tallied: Sequence[_Tallied], values: Values, depth: int | None, split: bool
) -> tuple[list[Row], Scheme]:
    """Classes are matched by id. The first sample to use one gives its name and its parents."""
    parts = cache(partial(_parts, depth=depth, split=split))
    classes: dict[str, SchemeClass] = {}
    used, amounts = set[str](), []
    for column, scheme, tally in tallied:
        by_class: defaultdict[str, float] = defaultdict(int)
        for calls, amount in tally.items():
            for class_id, part in parts(scheme, calls).items():
                by_class[class_id] += part * amount
        whole = column.total if values == "shares" else 0
        amounts.append({key: _rounded(v / whole if whole else v) for key, v in by_class.items()})
        new = by_class.keys() - used
        used |= new
        classes |= {each: scheme[each] for each in scheme.closure(new) - classes.keys()}
    joined = Scheme(classes.values())
    rows = [
        Row(
            key,
            name,
            level,
            tuple(
                by_class.get(key, 0) if key in each.scheme.classes else None
                for each, by_class in zip(tallied, amounts, strict=True)
            ),
        )
        for key, name, level, _, _ in count_classes(joined, {(each,): 1 for each in used})
        if key in used
    ]
    return rows, joined


def _parts(
    scheme: Scheme, calls: tuple[str, ...], depth: int | None, split: bool
) -> Mapping[str, float]:
    """The part of a protein with these calls that each row gets."""
    parts: defaultdict[str, float] = defaultdict(float)
    for call in calls:
        classes: Sequence[str] = sorted(scheme.lineage(call))
        if depth:
            classes = [each for each in classes if scheme.depth(each) == depth] or [call]
        for each in classes:
            parts[each] += 1 / len(calls) / (len(classes) if depth else 1)
    return parts if split else dict.fromkeys(parts, 1)


def _rounded(amount: float) -> float:
    """Without the noise that sums leave in the last digits; a whole number as an int."""
    if isinstance(amount, int):
        return amount
    return int(amount) if amount.is_integer() else float(f"{amount:.12g}")
