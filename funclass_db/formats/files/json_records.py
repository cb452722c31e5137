"""The records of a large JSON file, one at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from ...limits import MAX_NESTING, MAX_RECORD_SIZE
from ...progress import log
from .source import Source

# ijson would read this as a question mark.
_HALF_CHARACTER = re.compile(rb"(?i)(?<!\\)\\ud[89ab]..(?:[^\\]|\\[^u]|\\u[^d]|\\ud[^c-f])")
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}

_Event = tuple[str, Any]


def is_json(source: Source) -> bool:
    return bool(re.match(r'\{\s*["}]|\[\s*[{\]]', source.head))


def json_records(source: Source) -> Iterator[tuple[int, Any]]:
    """With their lines, the items of `{"results": [...]}`, of a list, or of a run of objects."""
    parser = _Parser(source)
    for first in parser.events:
        if first[0] == "start_array":
            yield from parser.items()
        elif first[0] == "start_map":
            yield from parser.results_or_record()
        else:
            raise source.error("expected a JSON object or list", parser.line)


class _Parser:
    """ijson's events made into records, with line numbers and within the limits."""

    def __init__(self, source: Source) -> None:
        self.source, self.line = source, 1
        self.record_line, self.record_size = 1, 0
        self.events = chain.from_iterable(self._events_by_line())

    def _events_by_line(self) -> Iterator[list[_Event]]:
        import ijson

        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True, use_float=True)
        half_character = "the JSON holds half of an escaped character"
        previous = b""
        try:
            for block in self.source.text_blocks():
                for text in block.encode().splitlines(keepends=True):
                    self.line += previous.endswith(b"\n")
                    if _HALF_CHARACTER.search(previous[-12:] + text):
                        raise self.source.error(half_character, self.line)
                    if self.record_size > MAX_RECORD_SIZE:
                        cause = f"this record is malformed, or over {MAX_RECORD_SIZE:,} bytes long"
                        raise self.source.error(cause, self.record_line)
                    self.record_size += len(text)
                    parser.send(previous := text)
                    yield events
                    events.clear()
            parser.close()
            yield events
        except UnicodeDecodeError:
            raise self.source.error(half_character, self.line) from None
        except ijson.JSONError:
            raise self.source.error("the JSON is cut off or malformed", self.line) from None

    def _start_record(self) -> int:
        self.record_line, self.record_size = self.line, 0
        return self.line

    def _value(self, first: _Event) -> Any:
        from ijson import ObjectBuilder

        builder, depth = ObjectBuilder(), 0
        for event, value in chain([first], self.events):
            builder.event(event, value)
            depth += _DEPTH_CHANGE.get(event, 0)
            if not depth:
                break
            if depth > MAX_NESTING:
                raise self.source.error("the JSON is nested too deeply", self.line)
        return builder.value

    def items(self) -> Iterator[tuple[int, Any]]:
        while (first := next(self.events))[0] != "end_array":
            yield self._start_record(), self._value(first)

    def results_or_record(self) -> Iterator[tuple[int, Any]]:
        """An object's `results` one by one or, if it has none, the object itself."""
        line, members, has_results = self._start_record(), {}, False
        while (key := next(self.events)[1]) is not None:
            first = next(self.events)
            if key == "results" and first[0] == "start_array":
                has_results = True
                yield from self.items()
            else:
                members[key] = self._value(first)
        if members.get("error"):
            raise self.source.error(f"the server reported: {members['error']!s:.200}", self.line)
        if isinstance(failed := members.get("failedIds"), list) and failed:
            log.warning("%s: UniProt could not map %d ids", self.source.name, len(failed))
        if not has_results:
            yield line, members


@contextmanager
def expecting(what: str, source: Source, line: int) -> Iterator[None]:
    """Turn the failures of walking a record of the wrong shape into one message."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise source.error(f"this record is not {what}", line) from None
