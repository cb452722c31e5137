"""Keeping a lab's fixed rules with a base."""

from ..formats.schemes.class_resolver import find_class
from ..records import Cutoff
from ..settings import check_share
from ..store.committing import Committed, Draft, commit, newest_of
from ..store.connection import Store
from ..store.content import Content
from ..store.reference import Reference


def set_cutoff(
    store: Store, name: str, label: str | None, cutoff: Cutoff, message: str
) -> Committed:
    check_share("an identity", cutoff.identity)
    check_share("a coverage", cutoff.coverage)

    def plan(head: Content | None, _: Reference) -> Draft:
        draft = Draft.after(newest_of(store, name, head))
        key = "" if label is None else find_class(draft.scheme, label)
        draft.cutoffs.pop(key, None)
        if cutoff != Cutoff():
            draft.cutoffs[key] = Cutoff(*(None if each is None else float(each) for each in cutoff))
        return draft

    return commit(store, name, plan, f"cut-offs of '{label}'" if label else "cut-offs", message)
