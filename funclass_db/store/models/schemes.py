"""Schemes and words."""

from peewee import (
    CompositeKey,
    ForeignKeyField,
    TextField,
)

from .reference import (
    PhraseRow,
)
from .table import Table, owner, ref


class SchemeRow(Table):
    """A scheme that only adds classes `extends` the one before and stores just those."""

    digest = TextField(unique=True)
    extends = ref("self", null=True)
    notation = TextField()
    release = TextField()


class SchemeClassRow(Table):
    scheme = owner(SchemeRow, "classes")
    key = TextField()
    name = TextField()
    branch = TextField()

    class Meta:
        indexes = ((("scheme", "key"), True),)


class SchemeParentRow(Table):
    child = owner(SchemeClassRow, "parents")
    parent = TextField()

    class Meta:
        primary_key = CompositeKey("child", "parent")
        without_rowid = True


class SchemeTaxonRow(Table):
    """A taxon constraint: the class is `never_in` or `only_in` the taxon."""

    scheme_class = owner(SchemeClassRow, "taxa")
    relation = TextField()
    taxon = TextField()

    class Meta:
        primary_key = CompositeKey("scheme_class", "relation", "taxon")
        without_rowid = True


class SchemeReplacementRow(Table):
    """An id that is no longer used; `new` is empty when nothing replaces it."""

    scheme = owner(SchemeRow, "replacements")
    old = TextField()
    new = TextField()

    class Meta:
        primary_key = CompositeKey("scheme", "old", "new")
        without_rowid = True


class CachedSchemeRow(Table):
    """The newest GO or EC scheme that was imported, for `train` to use unasked."""

    notation = TextField(unique=True)
    scheme = ref(SchemeRow)


class WordSetRow(Table):
    digest = TextField(unique=True)


class WordRow(Table):
    word_set = owner(WordSetRow, "words")
    text = TextField()

    class Meta:
        primary_key = CompositeKey("word_set", "text")
        without_rowid = True


class WordCollectionRow(Table):
    name = TextField(unique=True)
    word_set = ref(WordSetRow)


class DescriptionRow(Table):
    """The name of an instance, as a set of recognised words reduces it."""

    word_set = owner(WordSetRow, "descriptions")
    name = ForeignKeyField(PhraseRow, backref="+", on_delete="CASCADE")
    text = TextField()

    class Meta:
        primary_key = CompositeKey("word_set", "name")
        indexes = ((("word_set", "text"), False),)
        without_rowid = True
