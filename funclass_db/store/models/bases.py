"""Bases and their versions."""

from peewee import (
    BooleanField,
    CompositeKey,
    FloatField,
    ForeignKeyField,
    IntegerField,
    TextField,
)
from playhouse.sqlite_ext import AutoIncrementField  # type: ignore[import-untyped]

from .jobs import worker
from .reference import (
    EntryRow,
    SequenceRow,
    TermListRow,
)
from .schemes import (
    SchemeRow,
    WordSetRow,
)
from .table import Table, owner, ref


class BaseRow(Table):
    """A deleted base loses its `name`; `label` keeps it for the runs that remain."""

    name = TextField(null=True, unique=True)
    label = TextField()


class BackgroundRow(Table):
    digest = TextField(unique=True)


class BackgroundMemberRow(Table):
    background = owner(BackgroundRow, "members")
    sequence = ref(SequenceRow)

    class Meta:
        primary_key = CompositeKey("background", "sequence")
        without_rowid = True


class CutoffSetRow(Table):
    digest = TextField(unique=True)


class CutoffRow(Table):
    """The least identity and coverage for a class; with an empty `key`, for the whole base."""

    cutoff_set = owner(CutoffSetRow, "cutoffs")
    key = TextField()
    identity = FloatField(null=True)
    coverage = FloatField(null=True)

    class Meta:
        primary_key = CompositeKey("cutoff_set", "key")
        without_rowid = True


class VersionRow(Table):
    """It has no `base` or `number` until all its instances are written."""

    id = AutoIncrementField()
    base = ref(BaseRow, null=True, backref="versions", index=False)
    number = IntegerField(null=True)
    parent = ref("self", null=True)
    scheme = ref(SchemeRow)
    closed_scheme = BooleanField()
    word_set = ref(WordSetRow)
    collection = TextField()
    label_source = TextField()
    digest = TextField(index=True)
    instances_digest = TextField()
    instances = IntegerField()
    active = IntegerField()
    negatives = IntegerField()
    origin = TextField()
    message = TextField()
    created = TextField()
    job = worker()
    background = ref(BackgroundRow, null=True)
    cutoff_set = ref(CutoffSetRow, null=True)

    class Meta:
        indexes = ((("base", "number"), True),)


class InstanceRow(Table):
    """What a version changes about one protein; without an `entry`, it removes it."""

    version = owner(VersionRow, "changes")
    accession = TextField()
    entry = ref(EntryRow, null=True)
    classes = ref(TermListRow, null=True)
    active = BooleanField()
    successes = IntegerField(null=True)
    attempts = IntegerField(null=True)

    class Meta:
        primary_key = CompositeKey("version", "accession")
        indexes = ((("accession", "version"), False),)
        without_rowid = True


class LeftOutRow(Table):
    """A row of a labels file that could not be trained on."""

    version = ForeignKeyField(VersionRow, backref="left_out", on_delete="CASCADE")
    line = IntegerField()
    key = TextField()
    label = TextField()
    cause = TextField()


class TagRow(Table):
    base = owner(BaseRow, "tags")
    name = TextField()
    version = ref(VersionRow, backref="tags")

    class Meta:
        primary_key = CompositeKey("base", "name")
        without_rowid = True
