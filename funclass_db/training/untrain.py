"""Removing instances."""

from collections.abc import Collection

from ..errors import InputError
from ..reference.identifiers import identify, why_not
from ..store.committing import Committed, Draft, commit, newest_of
from ..store.connection import Store
from ..store.content import Content
from ..store.reference import Reference


def untrain(store: Store, name: str, keys: Collection[str], message: str) -> Committed:
    def plan(head: Content | None, reference: Reference) -> Draft:
        head = newest_of(store, name, head)
        draft = Draft.after(head)
        known = head.members(keys)
        others = identify(reference, {(key,) for key in keys if key not in known})
        known |= head.members({a for each in others.values() for a in each})
        gone = {key for key in keys if key in known}
        for (key,), accessions in others.items():
            if len(fitting := [each for each in accessions if each in known]) != 1:
                cause = why_not(fitting) if fitting else f"is no instance of {name}"
                raise InputError(f"'{key}' {cause}")
            gone.update(fitting)
        for accession in gone:
            draft.exclude(known[accession])
        return draft

    return commit(store, name, plan, "untrain", message)
