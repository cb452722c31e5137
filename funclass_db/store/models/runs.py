"""Runs and evaluations."""

from peewee import (
    BlobField,
    BooleanField,
    CompositeKey,
    FloatField,
    ForeignKeyField,
    IntegerField,
    TextField,
)
from playhouse.sqlite_ext import AutoIncrementField  # type: ignore[import-untyped]

from .bases import (
    VersionRow,
)
from .jobs import worker
from .reference import (
    PhraseRow,
    SequenceRow,
    SnapshotRow,
    TermListRow,
)
from .schemes import (
    SchemeClassRow,
)
from .table import Table, owner, ref


class ProfileLibraryRow(Table):
    """A library of HMMER profiles that something was scanned with. Its models are not here."""

    digest = TextField(unique=True)
    signatures = ref(TermListRow)


class RunRow(Table):
    """It has no `finished` until its last query is stored."""

    id = AutoIncrementField()
    version = ref(VersionRow, backref="runs")
    snapshot = ref(SnapshotRow, backref="runs")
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
    job = worker()
    library = ref(ProfileLibraryRow, null=True, backref="runs")


class SampleRow(Table):
    """One input file of a run. Its queries follow those of the sample before it."""

    run = owner(RunRow, "samples")
    position = IntegerField()
    name = TextField()
    file = TextField()
    group = TextField()
    taxon = TextField()
    dna = TextField(null=True)
    genetic_code = IntegerField(null=True)
    member_databases = TextField()
    queries = IntegerField()
    called = IntegerField()

    class Meta:
        indexes = ((("run", "position"), True), (("run", "name"), False))


class AbundanceColumnRow(Table):
    """A column of a run's table of abundances. With a sample's name, it is that sample's."""

    run = owner(RunRow, "abundance_columns")
    name = TextField()
    group = TextField()

    class Meta:
        indexes = ((("run", "name"), True),)


class HitListRow(Table):
    """The hits of a sequence under one `search`, or without one, hits that a user gave."""

    search = BlobField(null=True)
    sequence = ref(SequenceRow, null=True, index=False)

    class Meta:
        indexes = ((("sequence", "search"), True),)


class HitRow(Table):
    hit_list = owner(HitListRow, "hits")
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


class DomainListRow(Table):
    """What a `library`, or a `part` of it, finds in a sequence; without one, what a user gave."""

    sequence = ForeignKeyField(
        SequenceRow, null=True, backref="domain_lists", on_delete="CASCADE", index=False
    )
    library = ForeignKeyField(ProfileLibraryRow, null=True, backref="+", on_delete="CASCADE")
    part = BlobField()

    class Meta:
        indexes = ((("sequence", "library", "part"), True),)


class DomainRow(Table):
    """Only a given one has `interpro`. For a scanned one, see `SignatureRow`."""

    domain_list = owner(DomainListRow, "domains")
    rank = IntegerField()
    start = IntegerField()
    end = IntegerField()
    signature = TextField()
    name = TextField()
    evalue = FloatField(null=True)
    interpro = TextField()

    class Meta:
        primary_key = CompositeKey("domain_list", "rank")
        without_rowid = True


class QueryRow(Table):
    """One protein of a run: what was given, and the best hit that counted."""

    run = owner(RunRow, "query_rows")
    position = IntegerField()
    name = TextField()
    description = TextField()
    problem = TextField()
    sequence = ref(SequenceRow, null=True, backref="queries")
    accession = TextField()
    scanned = BooleanField()
    domains = ref(TermListRow, null=True)
    searched = BooleanField()
    hits = ref(HitListRow, null=True)
    own_hits = ref(HitListRow, null=True)
    ignored = ref(TermListRow, null=True)
    reason = TextField()
    best_hit = TextField()
    identity = FloatField(null=True)
    query_coverage = FloatField(null=True)
    subject_coverage = FloatField(null=True)
    hit_name = ref(PhraseRow, null=True, index=False)
    matches = ref(DomainListRow, null=True, index=False)
    sample = ref(SampleRow, null=True, backref="query_rows")
    """Never null. SQLite cannot add a column that says so to a table with rows."""

    class Meta:
        indexes = ((("run", "position"), True), (("name", "run", "sample"), True))


class GeneRow(Table):
    """Where a query lies on the DNA that it was read from. `end` may be past an origin."""

    query = ForeignKeyField(QueryRow, primary_key=True, backref="genes", on_delete="CASCADE")
    contig = TextField()
    start = IntegerField()
    end = IntegerField()
    strand = IntegerField()
    lacks_start = BooleanField()
    lacks_stop = BooleanField()


class AbundanceRow(Table):
    """An abundance of 0 has no row."""

    query = owner(QueryRow, "abundances")
    column = ref(AbundanceColumnRow, backref="abundances")
    value = FloatField()

    class Meta:
        primary_key = CompositeKey("query", "column")
        without_rowid = True


class EvidenceRow(Table):
    """Every class's score, and the tables that explain them, each as zlib-compressed JSON."""

    query = ForeignKeyField(QueryRow, primary_key=True, backref="evidence", on_delete="CASCADE")
    scores = BlobField()
    tables = BlobField()


class PredictionRow(Table):
    """A call and its surest region. With a null `best_hit`, its hit is that of its query."""

    query = owner(QueryRow, "predictions")
    rank = IntegerField()
    scheme_class = ref(SchemeClassRow, backref="predictions")
    confidence = FloatField()
    start = IntegerField(null=True)
    end = IntegerField(null=True)
    partial = BooleanField(null=True)
    best_hit = TextField(null=True)
    identity = FloatField(null=True)
    query_coverage = FloatField(null=True)
    subject_coverage = FloatField(null=True)
    hit_name = ref(PhraseRow, null=True, index=False)

    class Meta:
        primary_key = CompositeKey("query", "rank")
        without_rowid = True


for _key in (QueryRow.hit_name, QueryRow.matches, PredictionRow.hit_name):
    _key.model.add_index(_key.model.index(_key).where(_key.is_null(False)))


class FurtherRegionRow(Table):
    """Where else the call of this `rank` lies. Its first region has `place` 1, and is not here."""

    query = owner(QueryRow, "further_regions")
    rank = IntegerField()
    place = IntegerField()
    start = IntegerField()
    end = IntegerField()

    class Meta:
        primary_key = CompositeKey("query", "rank", "place")
        without_rowid = True


class EvaluationRow(Table):
    id = AutoIncrementField()
    version = ref(VersionRow, backref="evaluations")
    summary = TextField()
    results = TextField()
    created = TextField()
