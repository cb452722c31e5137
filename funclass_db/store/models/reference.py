"""Values that many rows share, each stored once, and the reference."""

from peewee import (
    BlobField,
    BooleanField,
    CompositeKey,
    IntegerField,
    TextField,
)

from .table import Table, owner, ref


class TermRow(Table):
    """A keyword, location, EC number, InterPro id, GO id, class id or accession."""

    text = TextField(unique=True)


class TermListRow(Table):
    digest = BlobField(unique=True)


class TermListMemberRow(Table):
    term_list = owner(TermListRow, "members")
    term = ref(TermRow)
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
    name = ref(PhraseRow, null=True)
    function = ref(PhraseRow, null=True)
    organism = ref(OrganismRow, null=True, backref="entries")
    sequence = ref(SequenceRow, null=True, backref="entries")
    keywords = ref(TermListRow, null=True)
    locations = ref(TermListRow, null=True)
    ec = ref(TermListRow, null=True)
    interpro = ref(TermListRow, null=True)
    go = ref(TermListRow, null=True)


EntryRow.add_index(EntryRow.index(EntryRow.until).where(EntryRow.until.is_null(False)))


class AliasRow(Table):
    """Another name of an entry: a `secondary` accession, a `locus` or a `gene`."""

    entry = owner(EntryRow, "aliases")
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


class SignatureRow(Table):
    """A signature that belongs to an InterPro entry, with its snapshots as in `EntryRow`."""

    interpro = TextField()
    accession = TextField(index=True)
    since = IntegerField()
    until = IntegerField(null=True)
