"""Whether enough of a training set can be used, and what to advise."""

import shlex
from collections.abc import Sequence

from ..errors import InputError
from ..formats.schemes.class_resolver import ClassResolver
from ..records import LabelRow
from ..reference.identifiers import NOT_CACHED, fetch_command
from ..store.committing import Draft, LeftOut
from .similar_classes import similar_classes
from .training_set import TrainingSet


def advise(base: str, draft: Draft, resolver: ClassResolver) -> None:
    """Add to the draft's notes what the user may want to do next."""
    for new, other in similar_classes(draft.scheme, resolver.new):
        command = shlex.join(["funclass", "classes", "merge", base, new, other])
        draft.notes.append(f"'{new}' looks like '{other}'. To make them one: {command}")
    if draft.scheme.notation == "ec" and not (draft.closed_scheme or draft.parent):
        command = shlex.join(["funclass", "train", base, "--scheme", "ec"])
        draft.notes.append(f"To name the EC classes: funclass fetch ec && {command}")
    if missing := {row.key for row in draft.left_out if row.cause.endswith(NOT_CACHED)}:
        draft.notes.append(f"Proteins not cached: {len(missing):,}. Try {fetch_command(missing)}")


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
    usable = len(unusable) < len(rows) or not given
    if usable and not (draft.left_out and training_set.strict):
        return
    cause = "--strict allows none to be left out" if usable else "no row can be trained on"
    if not draft.left_out:
        raise InputError(". ".join([cause, *draft.notes]), training_set.path)
    line, key, label, why = draft.left_out[0]
    more = f", and {len(draft.left_out) - 1:,} more" if draft.left_out[1:] else ""
    hint = f". {draft.notes[-1]}" if why.endswith(NOT_CACHED) else ""
    raise InputError(f"{key} '{label}': {why}{more}; {cause}{hint}", training_set.path, line)
