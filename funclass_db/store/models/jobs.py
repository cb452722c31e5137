"""Work in progress."""

from typing import Any

from peewee import (
    BooleanField,
    FloatField,
    ForeignKeyField,
    IntegerField,
    TextField,
)
from playhouse.sqlite_ext import AutoIncrementField  # type: ignore[import-untyped]

from .reference import (
    SnapshotRow,
)
from .table import Table, ref


class JobRow(Table):
    """A process that is writing in batches. What it leaves behind is cleared once it is gone."""

    id = AutoIncrementField()
    exclusive = BooleanField()
    host = TextField()
    pid = IntegerField()
    process_start = FloatField()
    heartbeat = FloatField()
    snapshot = ref(SnapshotRow)


def worker() -> Any:
    return ForeignKeyField(JobRow, null=True, backref="+", on_delete="SET NULL")
