"""A version's background: the sequences of a proteome that is mostly outside its classes."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from ..records import digest_of
from .connection import Store
from .interning import intern_sequences
from .models import BackgroundMemberRow, BackgroundRow, SequenceRow


class Background(NamedTuple):
    digest: str
    sequences: Callable[[], Collection[str]]
    """Read only when asked for: most versions just hand it on."""


def new_background(sequences: Collection[str]) -> Background:
    return Background(digest_of(" ".join(sorted(sequences))).hex(), lambda: sequences)


def load_background(store: Store, number: int) -> Background:
    digest = store.scalar(
        BackgroundRow.select(BackgroundRow.digest).where(BackgroundRow.id == number)
    )
    members = (
        SequenceRow.select(SequenceRow.residues)
        .join(BackgroundMemberRow, on=BackgroundMemberRow.sequence == SequenceRow.id)
        .where(BackgroundMemberRow.background == number)
    )
    return Background(digest, lambda: store.column(members.clone()))


def save_background(store: Store, background: Background) -> int:
    """Its id, inside `writing`."""
    if stored := BackgroundRow.get_or_none(digest=background.digest):
        return int(stored.id)
    number = int(BackgroundRow.create(digest=background.digest).id)
    ids = intern_sequences(store, background.sequences()).values()
    store.insert("background_member", "background_id, sequence_id", [(number, n) for n in ids])
    return number
