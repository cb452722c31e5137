"""A version's cut-offs, by class. The empty class id stands for the whole base."""

from collections.abc import Mapping

from ..records import Cutoff, digest_of
from .connection import Store
from .models import CutoffRow, CutoffSetRow


def cutoffs_digest(cutoffs: Mapping[str, Cutoff]) -> str:
    return digest_of(repr(sorted((key, *each) for key, each in cutoffs.items()))).hex()


def load_cutoffs(store: Store, number: int) -> dict[str, Cutoff]:
    query = CutoffRow.select(CutoffRow.key, CutoffRow.identity, CutoffRow.coverage)
    rows = store.fetch(query.where(CutoffRow.cutoff_set == number).order_by(CutoffRow.key))
    return {key: Cutoff(*limits) for key, *limits in rows}


def save_cutoffs(store: Store, cutoffs: Mapping[str, Cutoff]) -> int:
    """The id of this set, inside `writing`."""
    digest = cutoffs_digest(cutoffs)
    if stored := CutoffSetRow.get_or_none(digest=digest):
        return int(stored.id)
    number = int(CutoffSetRow.create(digest=digest).id)
    rows = [(number, key, *each) for key, each in cutoffs.items()]
    store.insert("cutoff", "cutoff_set_id, key, identity, coverage", rows)
    return number
