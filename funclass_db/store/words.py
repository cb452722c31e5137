"""Collections of recognised words. A set of words never changes; a name points at one."""

from collections.abc import Collection

from peewee import fn

from ..errors import NotFoundError
from ..records import digest_of
from ..support.annotation_text import description, recognisable_words
from .connection import Store
from .models import WordCollectionRow, WordRow, WordSetRow
from .reference import Reference

DEFAULT_COLLECTION = "default"


def words_digest(words: Collection[str]) -> str:
    return digest_of(" ".join(sorted(words))).hex()


def load_words(store: Store, word_set: int) -> frozenset[str]:
    rows = store.rows("SELECT text FROM word WHERE word_set_id = ?", word_set)
    return frozenset(text for (text,) in rows)


def save_words(store: Store, words: Collection[str]) -> int:
    """The id of this set, inside `writing`."""
    digest = words_digest(words)
    if stored := WordSetRow.get_or_none(digest=digest):
        return int(stored.id)
    number = int(WordSetRow.create(digest=digest).id)
    store.insert("word", "word_set_id, text", [(number, word) for word in sorted(words)])
    return number


def collections(store: Store) -> dict[str, int]:
    """The size of each collection."""
    size = WordRow.select(fn.count(WordRow.text)).where(
        WordRow.word_set == WordCollectionRow.word_set
    )
    query = WordCollectionRow.select(WordCollectionRow.name, size)
    return dict(store.fetch(query.order_by(WordCollectionRow.name)))


def collection(store: Store, name: str) -> frozenset[str]:
    with store.consistent():
        if found := WordCollectionRow.get_or_none(name=name):
            return load_words(store, found.word_set.id)
    raise NotFoundError("word collection", name, collections(store))


def set_collection(store: Store, name: str, words: Collection[str]) -> None:
    with store.writing():
        WordCollectionRow.replace(name=name, word_set=save_words(store, words)).execute()


def describe_entries(
    store: Store, word_set: int, words: Collection[str], entry_ids: Collection[int]
) -> None:
    """Index these entries' names by what the words reduce them to, inside `writing`."""
    names = store.rows_in(
        """SELECT n.id, n.text FROM entry e JOIN phrase n ON n.id = e.name_id
           WHERE NOT EXISTS (SELECT 1 FROM description WHERE word_set_id = ? AND name_id = n.id)
             AND e.id IN ({})""",
        entry_ids,
        word_set,
    )
    rows = [(word_set, number, description(text, words)) for number, text in set(names)]
    store.insert("description", "word_set_id, name_id, text", rows)


def default_words(reference: Reference) -> frozenset[str]:
    """The collection named `default` if there is one, or else one built from the cached names."""
    if DEFAULT_COLLECTION in collections(reference.store):
        return collection(reference.store, DEFAULT_COLLECTION)
    return recognisable_words(reference.names())
