"""What every model is made of, and the record of the file's formats."""

from typing import Any

from peewee import (
    ForeignKeyField,
    IntegerField,
    Metadata,
    Model,
    TextField,
    Value,
)

from ..binding import proxy


class _Metadata(Metadata):
    """`HitListRow` is the table `hit_list`, and `hitlist` in the result of a join."""

    def make_table_name(self) -> str:
        self.name = self.name.removesuffix("row")
        return str(super().make_table_name()).removesuffix("_row")


class Table(Model):
    id: Any

    class Meta:
        database = proxy
        model_metadata_class = _Metadata
        legacy_table_names = False


def is_number(field: Any, given: object) -> Any:
    """A condition on a number from a user. SQLite converts it from text, so none is too large."""
    return field == Value(str(given), converter=False)


def ref(model: Any, *, null: bool = False, backref: str = "+", index: bool = True) -> Any:
    return ForeignKeyField(model, null=null, backref=backref, index=index)


def owner(model: Any, backref: str) -> Any:
    """A parent whose deletion takes the row along. It leads the table's key, so needs no index."""
    return ForeignKeyField(model, backref=backref, on_delete="CASCADE", index=False)


class MigrationRow(Table):
    """A format version that this file has reached, and when."""

    format_version = IntegerField(primary_key=True)
    applied = TextField()
