"""Whether enough of a training set can be used, and what to advise."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..formats.schemes.class_resolver import ClassResolver
from ..records import LabelRow
from ..reference.identifiers import NOT_CACHED, fetch_command, fetchable
from ..store.committing import Draft, LeftOut
from .similar_classes import similar_classes
from .training_set import TrainingSet

_MOST_MERGES_SUGGESTED = 10


@dataclass
class UsersLabels(TrainingSet):
    """What a user gave `train`, of which most must be usable."""

    faulty: Sequence[LeftOut] = ()
    """The rows whose own sequence or header could not be read."""
    lenient: bool = False


def advise(base: str, draft: Draft, resolver: ClassResolver) -> None:
    """Add to the draft's notes what the user may want to do next."""
    similar = list(similar_classes(draft.scheme, resolver.new))
    for new, other in similar[:_MOST_MERGES_SUGGESTED]:
        command = shlex.join(["funclass", "classes", "merge", base, new, other])
        draft.notes.append(f"'{new}' looks like '{other}'. To make them one: {command}")
    if more := len(similar[_MOST_MERGES_SUGGESTED:]):
        draft.notes.append(f"New classes that look like another: {more:,} more")
    if draft.scheme.notation == "ec" and not (draft.closed_scheme or draft.parent):
        command = shlex.join(["funclass", "train", base, "--scheme", "ec"])
        draft.notes.append(f"To name the EC classes: funclass fetch ec && {command}")


def require_usable(
    draft: Draft,
    training_set: TrainingSet,
    rows: Sequence[LabelRow],
    unusable: Sequence[LeftOut],
    *,
    given: int,
) -> None:
    """Refuse labels of which too little can be trained on.

    Of the `given` rows, `rows` have acceptable evidence, and `unusable` are those among them that
    were left out. The draft's `left_out` also has the old labels that a new scheme lacks.
    """
    users = training_set if isinstance(training_set, UsersLabels) else None
    faulty = users.faulty if users else ()
    draft.left_out += faulty
    lost, total = [*unusable, *faulty], len(rows) + len(faulty)
    if missing := [row for row in lost if row.cause.endswith(NOT_CACHED)]:
        count = len({row.key for row in missing})
        draft.notes.append(f"Proteins not found: {count:,}. {_advice(missing, training_set)}")
    if len(lost) == total and (given or faulty):
        cause = "no row can be trained on"
    elif draft.left_out and training_set.strict:
        cause = "--strict allows none to be left out"
    elif users and not (users.lenient or users.source) and 2 * len(lost) > total:
        usable = total - len(lost)
        cause = f"only {usable:,} of {total:,} rows can be trained on (--lenient allows that)"
    else:
        return
    if not draft.left_out:
        raise InputError(". ".join([cause, *draft.notes]), training_set.path)
    lost = lost or draft.left_out
    alike = lost if training_set.strict else _of_commonest_cause(lost)
    line, key, label, why = alike[0]
    more = f", and {len(lost) - 1:,} more" if lost[1:] else ""
    advice = _advice([row for row in alike if _kind(row) == _kind(alike[0])], training_set)
    message = f"{key} '{label}': {why}{more}; {cause}. {advice}"
    raise InputError(message.rstrip(". "), training_set.path, line)


def _kind(row: LeftOut) -> tuple[str, ...]:
    """A cause begins with words such as `protein fits` or `class is`, and goes on to details."""
    return tuple(row.cause.split()[:2])


def _of_commonest_cause(rows: Sequence[LeftOut]) -> list[LeftOut]:
    [(kind, _)] = Counter(map(_kind, rows)).most_common(1)
    return [row for row in rows if _kind(row) == kind]


def _advice(alike: Sequence[LeftOut], training_set: TrainingSet) -> str:
    """For rows that have one kind of cause."""
    cause, keys = alike[0].cause, {row.key for row in alike}
    if cause.endswith(NOT_CACHED):
        if 2 * sum(bool(fetchable([key])) for key in keys) > len(keys):
            return f"Try {fetch_command(keys)}"
        if training_set.own:
            return (
                f"The sequences have ids such as '{next(iter(training_set.own)):.80}'; "
                "--protein-column chooses the column that holds these, or one of their fields"
            )
        return (
            f"Keys such as '{alike[0].key:.80}' are no UniProt accessions. Give their FASTA file "
            "too, or choose another column with --protein-column; loci and gene names need their "
            "organism's entries imported"
        )
    if cause.startswith("protein fits"):
        return "Choose a column of unique ids with --protein-column"
    if cause.startswith("class"):
        return "Choose the column of classes with --column, or a scheme that has them with --scheme"
    if cause.startswith("region"):
        return "If 'start' and 'end' do not count residues, give those columns other titles"
    if cause.startswith("header"):
        return "--class-pattern says where the classes are in a header"
    return ""
