"""Which InterPro entry each signature belongs to, as a snapshot has it."""

from collections.abc import Collection, Mapping

from .connection import Store
from .models import SignatureRow
from .reference import in_snapshot


def interpro_of(
    store: Store, snapshot: int, signatures: Collection[str] | None = None
) -> dict[str, str]:
    """For those of the signatures, or of all, that belong to one."""
    sql = f"SELECT accession, interpro FROM signature e WHERE {in_snapshot(snapshot)}"
    if signatures is None:
        return dict(sorted(store.rows(sql)))
    return dict(sorted(store.rows_in(f"{sql} AND accession IN ({{}})", signatures)))


def copy_to_side_file(side: Store, snapshot: int, pairs: Mapping[str, str]) -> None:
    """So that a run can name its domains' entries without the database."""
    with side.writing():
        SignatureRow.delete().where(SignatureRow.since != snapshot).execute()
        new = pairs.keys() - interpro_of(side, snapshot).keys()
        rows = [(pairs[each], each, snapshot) for each in sorted(new)]
        side.insert("signature", "interpro, accession, since", rows)
