"""BLAST XML (`-outfmt 5`, also from DIAMOND) and XML2 (`-outfmt 16`)."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...records import Hit
from ..files.json_records import expecting
from ..files.source import Source
from ..files.xml_records import xml_records
from .blast_tabular import is_plausible

_QUERY_ID = ("Iteration_query-ID", "query-id")
_QUERY_TITLE = ("Iteration_query-def", "query-title")
_QUERY_LENGTH = ("Iteration_query-len", "query-len")
_QUERY_TAGS = {*_QUERY_ID, *_QUERY_TITLE, *_QUERY_LENGTH}
# BLAST numbers the sequences whose ids it was not asked to parse; the real id opens the title.
_MADE_UP_ID = re.compile(r"(?:lcl\|)?(?:Query_|Subject_)?[0-9]+(?:_0)?|gnl\|BL_ORD_ID\|[0-9]+|")
_UNIPROT_ID = re.compile(r"(?:^|\|)(?:sp|tr)\|")


def xml_hits(source: Source) -> Iterator[tuple[str, list[Hit]]]:
    """Each query with all its alignments. Hits are read singly, as one query can have many."""
    query: dict[str, str] = {}
    alignments: list[Hit] = []
    for line, element in xml_records(source, {*_QUERY_TAGS, "Hit", "include"}):
        if element.tag == "include":
            raise source.error("this only lists other files; search with -outfmt 16", line)
        if element.tag in _QUERY_ID and query:
            yield _name(query.get("id", ""), query.get("title", "")), alignments
            query, alignments = {}, []
        with expecting("a BLAST hit", source, line):
            if element.tag == "Hit":
                alignments += _alignments(element, int(query["len"]))
            else:
                key = element.tag.rpartition("-")[2].lower().replace("def", "title")
                query[key] = (element.text or "").strip()
    if query:
        yield _name(query.get("id", ""), query.get("title", "")), alignments


def _name(identifier: str, title: str) -> str:
    if _MADE_UP_ID.fullmatch(identifier) and title.strip() and title != "No definition line":
        return title.split()[0]
    return identifier


def _subject(hit: Element) -> str:
    """Identical sequences share a hit; of their ids, UniProt's is the one that can be cached."""
    names = [
        _name(each.findtext("id", "").strip(), each.findtext("title", ""))
        for each in hit.iterfind("description/HitDescr")
    ]
    if not names:
        title, *others = hit.findtext("Hit_def", "").split(" >")
        names = [_name(hit.findtext("Hit_id", "").strip(), title)]
        names += [other.partition(" ")[0] for other in others]
    return next(filter(_UNIPROT_ID.search, names), names[0])


def _alignments(hit: Element, query_length: int) -> Iterator[Hit]:
    subject = _subject(hit)
    subject_length = int(hit.findtext("Hit_len") or hit.findtext("len") or 0)
    for hsp in hit.iter("Hsp"):
        value = {each.tag.removeprefix("Hsp_"): each.text or "" for each in hsp}
        length, identical = int(value["align-len"]), int(value["identity"])
        # As in the tabular form, the positions of a reverse frame fall.
        is_reverse = int(value.get("query-frame") or 0) < 0
        on_query = sorted((int(value["query-from"]), int(value["query-to"])), reverse=is_reverse)
        alignment = Hit(
            subject,
            float(value["evalue"]),
            float(value["bit-score"]),
            identical / max(length, 1),
            length,
            on_query[0],
            on_query[1],
            int(value["hit-from"]),
            int(value["hit-to"]),
            query_length,
            subject_length,
            length - identical - int(value.get("gaps", 0)),
            len(re.findall("-+", f"{value.get('qseq', '')} {value.get('hseq', '')}")),
        )
        if not is_plausible(alignment):
            raise ValueError
        yield alignment
