"""The reference that a version had beside it in the file that it came from."""

from typing import NamedTuple

from ..progress import log
from .connection import Store
from .content import Content
from .models import SenderReferenceRow
from .reference import Reference


class SenderReference(NamedTuple):
    digest: str
    entries: int

    @classmethod
    def of(cls, reference: Reference) -> "SenderReference":
        return cls(reference.digest, reference.info.entries)


def save_sender_reference(store: Store, version: int, sender: SenderReference) -> None:
    """Inside `writing`."""
    SenderReferenceRow.create(version=version, **sender._asdict())


def sender_reference(content: Content) -> SenderReference | None:
    """None for a version that was made in this file."""
    query = SenderReferenceRow.select(SenderReferenceRow.digest, SenderReferenceRow.entries)
    rows = content.store.fetch(query.where(SenderReferenceRow.version == content.version.id))
    return SenderReference(*rows[0]) if rows else None


def warn_of_other_reference(content: Content, advice: str = "") -> None:
    """Say so if the version's calls may differ from its sender's."""
    if not (sender := sender_reference(content)):
        return
    if sender != (here := SenderReference.of(Reference(content.store))):
        log.warning(
            "%s lacks the reference of %s entries that it had where it was exported, and has"
            " another of %s. Its calls may differ from the sender's%s",
            *(content.version, f"{sender.entries:,}", f"{here.entries:,}", advice),
        )
