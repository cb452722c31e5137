"""The records of a large XML file, one at a time."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ...limits import MAX_NESTING, MAX_RECORD_SIZE
from .source import Source

_PROLOG = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!(?!--)[^>]*>|\]>)*+<(?:\w+:)?([\w.-]+)", re.DOTALL
)


def root_tag(source: Source) -> str:
    """The name of the outermost element; empty if this is not XML."""
    found = _PROLOG.match(source.head)
    return found[1] if found else ""


class _Collector:
    """Builds trees for the wanted elements only. Namespaces are ignored."""

    def __init__(self, source: Source, tags: Collection[str]) -> None:
        self.source, self.tags = source, tags
        self.finished: list[tuple[int, Element]] = []
        self.depth = self.record_depth = self.record_line = 0
        self.builder = TreeBuilder()
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.EntityDeclHandler = self.refuse_declaration
        self.parser.AttlistDeclHandler = self.refuse_declaration

    def refuse_declaration(self, *_: object) -> None:
        cause = "XML that declares entities or attributes of its own is not read"
        raise self.source.error(cause, self.parser.CurrentLineNumber)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            cause = f"the XML is nested over {MAX_NESTING} levels deep"
            raise self.source.error(cause, self.parser.CurrentLineNumber)
        tag = tag.rpartition(":")[2]
        if not self.record_depth and tag in self.tags:
            self.record_depth, self.record_line = self.depth, self.parser.CurrentLineNumber
            self.builder = TreeBuilder()
            self.parser.CharacterDataHandler = self.builder.data
        if self.record_depth:
            self.builder.start(tag, attributes)

    def end(self, tag: str) -> None:
        if self.record_depth:
            element = self.builder.end(tag.rpartition(":")[2])
            if self.depth == self.record_depth:
                self.finished.append((self.record_line, element))
                self.record_depth = 0
                self.parser.CharacterDataHandler = None
        self.depth -= 1


def xml_records(source: Source, tags: Collection[str]) -> Iterator[tuple[int, Element]]:
    """Each outermost element that has one of the tags, with the line on which it starts."""
    collector = _Collector(source, tags)
    unfinished = 0
    for block in chain(source.byte_blocks(), [b""]):
        source.refuse_streaming_error(block, collector.parser.CurrentLineNumber)
        try:
            collector.parser.Parse(block, not block)
        except expat.ExpatError as error:
            fault = (
                f"is not well formed ({expat.ErrorString(error.code)})" if block else "is cut off"
            )
            raise source.error(f"the XML {fault}", error.lineno) from None
        except (LookupError, ValueError):
            raise source.error("the XML declares an encoding that cannot be read", 1) from None
        unfinished = 0 if collector.finished else unfinished + len(block)
        if unfinished > MAX_RECORD_SIZE:
            cause = f"this record is over {MAX_RECORD_SIZE:,} bytes long"
            raise source.error(cause, collector.record_line)
        yield from collector.finished
        collector.finished.clear()
