"""What a shard carries besides its proteins, so that it is classified as its whole file would be.

A query's own data is in its header. That of the samples is in one file beside the shards.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from ..errors import InputError
from ..records import GeneLocation, PathLike
from ..results import Sample, Submission
from ..support.files import text_file

SHARDS = "shard-*.faa"

_KEPT = ".whole-file.json"
_MARK = " funclass="


class Origin(NamedTuple):
    """The sample that a shard was cut from."""

    sample: Sample
    abundance_columns: dict[str, str]
    lineage: Sequence[str]
    """That which its file states."""
    drawn: Sequence[Submission] | None
    """The proteins that its taxon is told from; None if one shard has all its proteins."""


def is_shard(path: PathLike) -> bool:
    return Path(path).match(SHARDS)


def keep_origins(origins: Sequence[Origin], shards: Mapping[str, int], folder: PathLike) -> None:
    """`shards` has the position of each one's origin, by the name of its file."""
    brief = [o._replace(drawn=o.drawn and [Submission(*q[:3]) for q in o.drawn]) for o in origins]
    with text_file(Path(folder, _KEPT)) as out:
        json.dump({"shards": shards, "origins": brief}, out)


def origin_of(path: PathLike) -> Origin | None:
    if not (is_shard(path) and (kept := Path(path).with_name(_KEPT)).is_file()):
        return None
    try:
        held = json.loads(kept.read_text("utf-8"))
        sample, columns, lineage, drawn = held["origins"][held["shards"][Path(path).name]]
        drawn = drawn and [Submission(*each[:3]) for each in drawn]
        return Origin(Sample(*sample), columns, lineage, drawn)
    except (ValueError, TypeError, LookupError):
        raise InputError(f"does not describe {Path(path).name}; split again", kept) from None


def header_of(query: Submission) -> str:
    header = f">{query.name} {query.description}".rstrip()
    carried = query.problem, query.location, query.abundances
    if not (any(carried) or _MARK in header):
        return header
    return header + _MARK + quote(json.dumps(carried, separators=(",", ":")), safe='[],:"')


def restored(query: Submission) -> Submission:
    """With what its header carries, if that is a shard's."""
    description, is_marked, mark = f" {query.description}".rpartition(_MARK)
    if not is_marked:
        return query
    try:
        problem, location, abundances = json.loads(unquote(mark))
        return query._replace(
            description=description.strip(),
            problem=str(problem) or query.problem,
            location=location and GeneLocation(*location),
            abundances=tuple((str(name), float(value)) for name, value in abundances),
        )
    except (ValueError, TypeError):  # the user's own words
        return query
