"""Bases and their versions."""

from uuid import uuid4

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
    author = TextField(default="")
    uid = TextField(default=lambda: uuid4().hex, index=True)
    """Names the version in every file that it travels to."""

    class Meta:
        indexes = ((("base", "number"), True),)


class VersionSourceRow(Table):
    """Beside its parent, a version that this one merges in, or that it goes back to."""

    version = owner(VersionRow, "sources")
    uid = TextField()
    reverted_to = BooleanField()

    class Meta:
        primary_key = CompositeKey("version", "uid")
        without_rowid = True


class ClassChangeRow(Table):
    """What became of a class of the version `source`, or with an empty `source`, of the parent."""

    version = owner(VersionRow, "class_changes")
    source = TextField()
    old = TextField()
    new = TextField()
    merged = BooleanField()
    edit = TextField()

    class Meta:
        primary_key = CompositeKey("version", "source", "old")
        without_rowid = True


class SenderReferenceRow(Table):
    """The reference that a version had beside it when it was exported."""

    version = ForeignKeyField(VersionRow, primary_key=True, backref="+", on_delete="CASCADE")
    digest = TextField()
    entries = IntegerField()


class InstanceRow(Table):
    """What a version changes about one protein; without an `entry`, it removes it."""

    version = owner(VersionRow, "changes")
    accession = TextField()
    entry = ref(EntryRow, null=True)
    classes = ref(TermListRow, null=True)
    active = BooleanField()
    successes = IntegerField(null=True)
    attempts = IntegerField(null=True)
    curated = BooleanField()

    class Meta:
        primary_key = CompositeKey("version", "accession")
        indexes = ((("accession", "version"), False),)
        without_rowid = True


class LabelRegionRow(Table):
    """A stretch that carries a class, in the `instance` row of this version and accession."""

    version = owner(VersionRow, "regions")
    accession = TextField()
    key = TextField()
    start = IntegerField()
    end = IntegerField()

    class Meta:
        primary_key = CompositeKey("version", "accession", "key", "start", "end")
        without_rowid = True


class LabelNoteRow(Table):
    """A remark on a class of such a row; with an empty `key`, on its having none."""

    version = owner(VersionRow, "notes")
    accession = TextField()
    key = TextField()
    text = TextField()

    class Meta:
        primary_key = CompositeKey("version", "accession", "key", "text")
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
