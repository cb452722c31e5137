"""Labels from the cached entries' own annotation, and which GO annotations count."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from ..errors import InputError, NotFoundError
from ..formats.labels.go_evidence import CODES, ECO_ID, EXPERIMENTAL, INDIRECT, evidence_code
from ..records import Entry, LabelRow
from ..store.packing import go_pairs
from ..store.reference import Field, Reference

Source = Literal["ec", "go", "location"]
FIELDS: dict[str, Field] = {"ec": "ec", "go": "go", "location": "locations"}

PROTEIN_BINDING = "GO:0005515"
_UNSTUDIED = re.compile(r"(?i)^$|uncharacteri[sz]ed|hypothetical|putative|probable|UPF\d|DUF\d")


def own_labels(reference: Reference, source: str) -> list[LabelRow]:
    """A row for each annotation, and a negative for each well-studied entry that has none."""
    if source not in FIELDS:
        raise NotFoundError("label source", source, FIELDS)
    rows, lacking, annotated_organisms = [], [], set()
    for entry in reference.annotated(FIELDS[source]):
        keys = (entry.accession,)
        if entry.terms:
            annotated_organisms.add(entry.organism)
            rows += [LabelRow(keys, term, 0, code) for term, code in go_pairs(entry.terms)]
        elif source != "go" and (entry.has_function or not _UNSTUDIED.search(entry.name)):
            lacking.append((entry.organism, keys))
    if not rows:
        raise InputError(f"no cached entry has {source} annotation; `funclass import` some first")
    # Where no entry of an organism has the field, its table lacked the column: that proves nothing.
    return rows + [
        LabelRow(keys, "") for organism, keys in lacking if organism in annotated_organisms
    ]


def rows_of(entry: Entry, source: str) -> list[LabelRow]:
    pairs = entry.go if source == "go" else [(t, "") for t in getattr(entry, FIELDS[source])]
    return [LabelRow((entry.accession,), term, 0, code) for term, code in pairs]


class AnnotationFilter:
    """Keeps the rows fit to train on, and counts the rest. `NOT` rows always pass."""

    def __init__(self, evidence: str = "experimental", keep_indirect: bool = False) -> None:
        self._keep_indirect, self._evidence = keep_indirect, evidence
        self._codes = None if evidence == "all" else _codes(evidence)
        self._used: set[str] = set()
        self._skipped: Counter[str] = Counter()

    def __call__(self, rows: Iterable[LabelRow]) -> Iterator[LabelRow]:
        for row in rows:
            if "NOT" in row.qualifiers:
                yield row
            elif cause := self._why_skipped(row):
                self._skipped[cause] += 1
            else:
                self._used.add(row.evidence)
                yield row

    def _why_skipped(self, row: LabelRow) -> str:
        if row.evidence and self._codes is not None and row.evidence not in self._codes:
            if ECO_ID.fullmatch(row.evidence):
                return f"{row.evidence} is no GO code that is known here; --evidence can name it"
            return f"evidence other than {self._evidence}"
        if self._keep_indirect:
            return ""
        if row.label == PROTEIN_BINDING:
            return '"protein binding"'
        return next((each for each in INDIRECT.values() if each in row.qualifiers), "")

    def notes(self, *, is_ontology: bool) -> Iterator[str]:
        if is_ontology and self._used:
            codes = sorted(code or "rows with no code" for code in self._used)
            yield f"Evidence used: {', '.join(codes)}"
        for cause, count in sorted(self._skipped.items()):
            yield f"Skipped {count:,} annotations: {cause}"


def _codes(evidence: str) -> frozenset[str]:
    codes: set[str] = set()
    for code in map(evidence_code, re.findall(r"[^\s,]+", evidence.upper())):
        if code != "EXPERIMENTAL" and code not in CODES and not ECO_ID.fullmatch(code):
            raise NotFoundError("evidence code", code, CODES)
        codes |= EXPERIMENTAL if code == "EXPERIMENTAL" else {code}
    return frozenset(codes)
