"""Indexed look-ups of the instances that the 2003 method could find similar to an entry."""

from collections.abc import Collection
from typing import NamedTuple

from ..records import Instance
from ..support.annotation_text import telling_keywords
from .content import Content
from .interning import term_lists


class Profile(NamedTuple):
    """What the 2003 method compares."""

    description: str
    function: bytes | None
    keywords: frozenset[str]


Candidates = dict[Instance, Profile]


def with_description(content: Content, descriptions: Collection[str]) -> Candidates:
    entries = f"""SELECT e.id FROM description d CROSS JOIN entry e ON e.name_id = d.name_id
                  WHERE d.word_set_id = {content.version.word_set_id} AND d.text IN ({{}})"""
    return _candidates(content, entries, descriptions)


def with_function(content: Content, gists: Collection[bytes]) -> Candidates:
    entries = """SELECT e.id FROM phrase f CROSS JOIN entry e ON e.function_id = f.id
                 WHERE f.gist IN ({})"""
    return _candidates(content, entries, gists)


def with_keyword(content: Content, keywords: Collection[str]) -> Candidates:
    entries = """SELECT id FROM entry WHERE keywords_id IN (
                   SELECT m.term_list_id FROM term t CROSS JOIN term_list_member m
                   ON m.term_id = t.id WHERE t.text IN ({}))"""
    return _candidates(content, entries, keywords)


def keyword_spread(content: Content, keywords: Collection[str]) -> dict[str, int]:
    """In how many different lists each keyword stands: rare ones make short look-ups."""
    sql = """SELECT text, (SELECT count(*) FROM term_list_member WHERE term_id = term.id)
             FROM term WHERE text IN ({})"""
    return dict(content.store.rows_in(sql, keywords))


def _candidates(content: Content, entries: str, keys: Collection[object]) -> Candidates:
    rows = content.store.rows_in(
        f"""SELECT i.accession, i.classes_id, e.private, i.active, coalesce(d.text, ''), f.gist,
              e.keywords_id
            FROM entry e CROSS JOIN instance i ON i.entry_id = e.id
            LEFT JOIN description d ON d.word_set_id = ? AND d.name_id = e.name_id
            LEFT JOIN phrase f ON f.id = e.function_id
            WHERE {content.holds} AND e.id IN ({entries})""",
        keys,
        content.version.word_set_id,
    )
    keyword_lists = {words for _, _, _, _, _, _, words in rows}
    class_lists = {classes for _, classes, _, _, _, _, _ in rows}
    lists = term_lists(content.store, keyword_lists | class_lists)
    keywords = {number: telling_keywords(lists[number]) for number in keyword_lists}
    return {
        Instance(accession, lists[classes], own == 1, on == 1): Profile(name, gist, keywords[words])
        for accession, classes, own, on, name, gist, words in rows
    }
