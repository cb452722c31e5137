"""Named collections of recognised words, which the 2003 method reduces protein names by."""

import re
from collections import Counter
from collections.abc import Iterable

from .errors import InputError
from .records import PathLike
from .store import versions, words
from .store.connection import Store
from .store.reference import Reference
from .store.words import DEFAULT_COLLECTION
from .support import annotation_text
from .support.files import text_file


class Words:
    """`db.words`. Changing a collection changes no version: each pins the words it was given."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def collections(self) -> dict[str, int]:
        """The size of each collection."""
        return words.collections(self._store)

    def get(self, name: str = DEFAULT_COLLECTION) -> frozenset[str]:
        """The words of the collection `name`, or those that a version like "riley@3" pins."""
        if "@" in name:
            return words.load_words(self._store, versions.find(self._store, name).word_set_id)
        if name == DEFAULT_COLLECTION:
            return words.default_words(Reference(self._store))
        return words.collection(self._store, name)

    def build(self, name: str = DEFAULT_COLLECTION, *, replace: bool = False) -> frozenset[str]:
        """Make the collection `name` the paper's way, from the names of the cached entries.

        `replace`: allow it to replace a collection that has other words.
        """
        built = annotation_text.recognisable_words(Reference(self._store).names())
        return self._create(name, built, replace)

    def add(self, name: str, new: str | Iterable[str]) -> frozenset[str]:
        """Add a word or several `new` ones to the collection `name`, and return all its words."""
        checked = _words(new)
        with self._store.writing():
            return self._set(name, self.get(name) | checked)

    def remove(self, name: str, old: str | Iterable[str]) -> frozenset[str]:
        """Take a word or several `old` ones from the collection `name`, and return the rest."""
        checked = _words(old)
        with self._store.writing():
            if absent := checked - self.get(name):
                raise InputError(f"'{min(absent)}' is not in the collection '{name}'")
            return self._set(name, self.get(name) - checked)

    def import_file(self, name: str, path: PathLike, *, replace: bool = False) -> frozenset[str]:
        """Make the collection `name` from the file at `path`, which has one word a line.

        `replace`: allow it to replace a collection that has other words.
        """
        from .formats.files.source import open_source

        with open_source(path) as source:
            lines = [(n, text) for n, text in source.lines() if text.strip()[:1] not in ("", "#")]
        return self._create(name, frozenset(_word(text, path, n) for n, text in lines), replace)

    def export(self, name: str, path: PathLike) -> None:
        """Write the collection `name` to the file at `path`, one word a line."""
        text = "".join(f"{word}\n" for word in sorted(self.get(name)))
        with text_file(path, never=(self._store.path,)) as out:
            out.write(text)

    def coverage(self, name: str = DEFAULT_COLLECTION) -> tuple[int, int]:
        """How many cached entries' names hold a word of the collection `name`, and of how many."""
        known, names = self.get(name), Counter(Reference(self._store).names())
        return sum(
            n for text, n in names.items() if annotation_text.is_covered(text, known)
        ), names.total()

    def reduce(self, protein_name: str, name: str = DEFAULT_COLLECTION) -> dict[str, str]:
        """A `protein_name` after each step of its reduction by the collection `name`."""
        return annotation_text.reduction_steps(protein_name, self.get(name))

    def _create(self, name: str, new: frozenset[str], replace: bool) -> frozenset[str]:
        with self._store.writing():
            if not replace and name in self.collections() and self.get(name) != new:
                raise InputError(
                    f"the collection '{name}' has other words; --replace replaces them"
                )
            return self._set(name, new)

    def _set(self, name: str, new: frozenset[str]) -> frozenset[str]:
        versions.check_name("word collection", name)
        words.set_collection(self._store, name, new)
        return new


def _words(given: str | Iterable[str]) -> set[str]:
    return set(map(_word, [given] if isinstance(given, str) else given))


def _word(text: str, path: PathLike | None = None, line: int | None = None) -> str:
    word = text.strip().lower()
    if not re.fullmatch(r"[a-z0-9]+", word):
        raise InputError(f"'{word:.60}' is not one word of letters and digits", path, line)
    return word
