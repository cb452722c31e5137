"""A model for each table; schema/README.md explains them. `funclass_db.models` publishes them."""

from typing import Any

from peewee import (
    BlobField,
    BooleanField,
    CompositeKey,
    FloatField,
    ForeignKeyField,
    IntegerField,
    Metadata,
    Model,
    TextField,
    Value,
)
from playhouse.sqlite_ext import AutoIncrementField  # type: ignore[import-untyped]

from .binding import proxy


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


def _ref(model: Any, *, null: bool = False, backref: str = "+", index: bool = True) -> Any:
    return ForeignKeyField(model, null=null, backref=backref, index=index)


def _owner(model: Any, backref: str) -> Any:
    """A parent whose deletion takes the row along. It leads the table's key, so needs no index."""
    return ForeignKeyField(model, backref=backref, on_delete="CASCADE", index=False)


# Values that many rows share, each stored once.


class TermRow(Table):
    """A keyword, location, EC number, InterPro id, GO id, class id or accession."""

    text = TextField(unique=True)


class TermListRow(Table):
    digest = BlobField(unique=True)


class TermListMemberRow(Table):
    term_list = _owner(TermListRow, "members")
    term = _ref(TermRow)
    evidence = TextField(default="")

    class Meta:
        primary_key = CompositeKey("term_list", "term", "evidence")
        without_rowid = True


class PhraseRow(Table):
    """A protein name or a FUNCTION comment; comments that say the same share a `gist`."""

    digest = BlobField(unique=True)
    text = TextField()
    gist = BlobField(null=True, index=True)


class OrganismRow(Table):
    digest = BlobField(unique=True)
    name = TextField()
    taxon_id = IntegerField(null=True)
    lineage = TextField()


class SequenceRow(Table):
    digest = BlobField(unique=True)
    length = IntegerField()
    residues = TextField()


# The reference.


class SnapshotRow(Table):
    """One state of the reference. It has no `created` until its import ends."""

    digest = TextField()
    sequences_digest = TextField()
    entries = IntegerField()
    residues = IntegerField()
    source = TextField()
    release = TextField()
    created = TextField(null=True)
    pruned = BooleanField(default=False)


class EntryRow(Table):
    """A revision. It is in snapshots `since` to `until` - 1; without `since`, in none."""

    accession = TextField(index=True)
    digest = BlobField()
    private = BooleanField()
    since = IntegerField(null=True, index=True)
    until = IntegerField(null=True)
    entry_name = TextField(index=True)
    name = _ref(PhraseRow, null=True)
    function = _ref(PhraseRow, null=True)
    organism = _ref(OrganismRow, null=True, backref="entries")
    sequence = _ref(SequenceRow, null=True, backref="entries")
    keywords = _ref(TermListRow, null=True)
    locations = _ref(TermListRow, null=True)
    ec = _ref(TermListRow, null=True)
    interpro = _ref(TermListRow, null=True)
    go = _ref(TermListRow, null=True)


EntryRow.add_index(EntryRow.index(EntryRow.until).where(EntryRow.until.is_null(False)))


class AliasRow(Table):
    """Another name of an entry: a `secondary` accession, a `locus` or a `gene`."""

    entry = _owner(EntryRow, "aliases")
    kind = TextField()
    text = TextField()

    class Meta:
        primary_key = CompositeKey("entry", "kind", "text")
        without_rowid = True


AliasRow.add_index(AliasRow.index(AliasRow.text.collate("NOCASE"), name="alias_text"))


class MappingRow(Table):
    """A line of interpro2go, with its snapshots as in `EntryRow`."""

    interpro = TextField()
    go = TextField()
    since = IntegerField()
    until = IntegerField(null=True)


# Schemes and words.


class SchemeRow(Table):
    """A scheme that only adds classes `extends` the one before and stores just those."""

    digest = TextField(unique=True)
    extends = _ref("self", null=True)
    notation = TextField()
    release = TextField()


class SchemeClassRow(Table):
    scheme = _owner(SchemeRow, "classes")
    key = TextField()
    name = TextField()
    branch = TextField()

    class Meta:
        indexes = ((("scheme", "key"), True),)


class SchemeParentRow(Table):
    child = _owner(SchemeClassRow, "parents")
    parent = TextField()

    class Meta:
        primary_key = CompositeKey("child", "parent")
        without_rowid = True


class SchemeTaxonRow(Table):
    """A taxon constraint: the class is `never_in` or `only_in` the taxon."""

    scheme_class = _owner(SchemeClassRow, "taxa")
    relation = TextField()
    taxon = TextField()

    class Meta:
        primary_key = CompositeKey("scheme_class", "relation", "taxon")
        without_rowid = True


class SchemeReplacementRow(Table):
    """An id that is no longer used; `new` is empty when nothing replaces it."""

    scheme = _owner(SchemeRow, "replacements")
    old = TextField()
    new = TextField()

    class Meta:
        primary_key = CompositeKey("scheme", "old", "new")
        without_rowid = True


class CachedSchemeRow(Table):
    """The newest GO or EC scheme that was imported, for `train` to use unasked."""

    notation = TextField(unique=True)
    scheme = _ref(SchemeRow)


class WordSetRow(Table):
    digest = TextField(unique=True)


class WordRow(Table):
    word_set = _owner(WordSetRow, "words")
    text = TextField()

    class Meta:
        primary_key = CompositeKey("word_set", "text")
        without_rowid = True


class WordCollectionRow(Table):
    name = TextField(unique=True)
    word_set = _ref(WordSetRow)


class DescriptionRow(Table):
    """The name of an instance, as a set of recognised words reduces it."""

    word_set = _owner(WordSetRow, "descriptions")
    name = ForeignKeyField(PhraseRow, backref="+", on_delete="CASCADE")
    text = TextField()

    class Meta:
        primary_key = CompositeKey("word_set", "name")
        indexes = ((("word_set", "text"), False),)
        without_rowid = True


# Work in progress.


class JobRow(Table):
    """A process that is writing in batches. What it leaves behind is cleared once it is gone."""

    id = AutoIncrementField()
    exclusive = BooleanField()
    host = TextField()
    pid = IntegerField()
    process_start = FloatField()
    heartbeat = FloatField()
    snapshot = _ref(SnapshotRow)


def _worker() -> Any:
    return ForeignKeyField(JobRow, null=True, backref="+", on_delete="SET NULL")


# Bases.


class BaseRow(Table):
    """A deleted base loses its `name`; `label` keeps it for the runs that remain."""

    name = TextField(null=True, unique=True)
    label = TextField()


class BackgroundRow(Table):
    digest = TextField(unique=True)


class BackgroundMemberRow(Table):
    background = _owner(BackgroundRow, "members")
    sequence = _ref(SequenceRow)

    class Meta:
        primary_key = CompositeKey("background", "sequence")
        without_rowid = True


class CutoffSetRow(Table):
    digest = TextField(unique=True)


class CutoffRow(Table):
    """The least identity and coverage for a class; with an empty `key`, for the whole base."""

    cutoff_set = _owner(CutoffSetRow, "cutoffs")
    key = TextField()
    identity = FloatField(null=True)
    coverage = FloatField(null=True)

    class Meta:
        primary_key = CompositeKey("cutoff_set", "key")
        without_rowid = True


class VersionRow(Table):
    """It has no `base` or `number` until all its instances are written."""

    id = AutoIncrementField()
    base = _ref(BaseRow, null=True, backref="versions", index=False)
    number = IntegerField(null=True)
    parent = _ref("self", null=True)
    scheme = _ref(SchemeRow)
    closed_scheme = BooleanField()
    word_set = _ref(WordSetRow)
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
    job = _worker()
    background = _ref(BackgroundRow, null=True)
    cutoff_set = _ref(CutoffSetRow, null=True)

    class Meta:
        indexes = ((("base", "number"), True),)


class InstanceRow(Table):
    """What a version changes about one protein; without an `entry`, it removes it."""

    version = _owner(VersionRow, "changes")
    accession = TextField()
    entry = _ref(EntryRow, null=True)
    classes = _ref(TermListRow, null=True)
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
    base = _owner(BaseRow, "tags")
    name = TextField()
    version = _ref(VersionRow, backref="tags")

    class Meta:
        primary_key = CompositeKey("base", "name")
        without_rowid = True


# Runs.


class RunRow(Table):
    """It has no `finished` until its last query is stored."""

    id = AutoIncrementField()
    version = _ref(VersionRow, backref="runs")
    snapshot = _ref(SnapshotRow, backref="runs")
    method = TextField()
    method_revision = IntegerField()
    settings = TextField()
    source = TextField()
    input_digest = TextField(index=True)
    search = BlobField()
    own_search = BlobField()
    queries = IntegerField()
    called = IntegerField()
    started = TextField()
    finished = TextField(null=True)
    job = _worker()


class HitListRow(Table):
    """The hits of a sequence under one `search`, or without one, hits that a user gave."""

    search = BlobField(null=True)
    sequence = _ref(SequenceRow, null=True, index=False)

    class Meta:
        indexes = ((("sequence", "search"), True),)


class HitRow(Table):
    hit_list = _owner(HitListRow, "hits")
    rank = IntegerField()
    subject = TextField()
    evalue = FloatField()
    bits = FloatField()
    identity = FloatField()
    length = IntegerField()
    query_start = IntegerField()
    query_end = IntegerField()
    subject_start = IntegerField()
    subject_end = IntegerField()
    query_length = IntegerField()
    subject_length = IntegerField()
    mismatches = IntegerField()
    gap_openings = IntegerField()
    private = BooleanField()

    class Meta:
        primary_key = CompositeKey("hit_list", "rank")
        without_rowid = True


class QueryRow(Table):
    """One protein of a run: what was given, and the best hit that counted."""

    run = _owner(RunRow, "query_rows")
    position = IntegerField()
    name = TextField()
    description = TextField()
    problem = TextField()
    sequence = _ref(SequenceRow, null=True, backref="queries")
    accession = TextField()
    scanned = BooleanField()
    domains = _ref(TermListRow, null=True)
    searched = BooleanField()
    hits = _ref(HitListRow, null=True)
    own_hits = _ref(HitListRow, null=True)
    ignored = _ref(TermListRow, null=True)
    reason = TextField()
    best_hit = TextField()
    identity = FloatField(null=True)
    query_coverage = FloatField(null=True)
    subject_coverage = FloatField(null=True)

    class Meta:
        indexes = ((("run", "position"), True), (("name", "run"), True))


class EvidenceRow(Table):
    """Every class's score, and the tables that explain them, each as zlib-compressed JSON."""

    query = ForeignKeyField(QueryRow, primary_key=True, backref="evidence", on_delete="CASCADE")
    scores = BlobField()
    tables = BlobField()


class PredictionRow(Table):
    query = _owner(QueryRow, "predictions")
    rank = IntegerField()
    scheme_class = _ref(SchemeClassRow, backref="predictions")
    confidence = FloatField()

    class Meta:
        primary_key = CompositeKey("query", "rank")
        without_rowid = True


class EvaluationRow(Table):
    id = AutoIncrementField()
    version = _ref(VersionRow, backref="evaluations")
    summary = TextField()
    results = TextField()
    created = TextField()


class MigrationRow(Table):
    """A format version that this file has reached, and when."""

    format_version = IntegerField(primary_key=True)
    applied = TextField()


TABLES: list[type[Table]] = Table.__subclasses__()
