"""The records of a large JSON file, one at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...limits import MAX_RECORD_SIZE
from .source import Source

_LIST_START = re.compile(r'\s*(?:\{[^\[{]*?"results"\s*:\s*)?\[')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_GAP = re.compile(r"[\s,]*")


def is_json(source: Source) -> bool:
    return bool(re.match(r'\{\s*["}]|\[\s*[{\]]', source.head))


def json_records(source: Source) -> Iterator[tuple[int, Any]]:
    """With their lines, the items of `{"results": [...]}`, of a list, or of a run of objects."""
    blocks = source.text_blocks()
    text = next(blocks)
    opening = _LIST_START.match(text)
    at = opening.end() if opening else 0
    line = 1 + text.count("\n", 0, at)
    decoder = json.JSONDecoder()
    while True:
        start = at + len(_GAP.match(text, at)[0])  # type: ignore[index]
        line, at = line + text.count("\n", at, start), start
        if opening and text.startswith("]", at):
            _refuse_second_document(source, text[at:], blocks)
            return
        try:
            record, end = decoder.raw_decode(text, at)
        except RecursionError:
            raise source.error("the JSON is nested too deeply", line) from None
        except ValueError:
            # The record may only be incomplete. Doubling what is held keeps the retries linear.
            text, at, held = text[at:], 0, len(text) - at
            if held > MAX_RECORD_SIZE:
                cause = f"this record is malformed, or over {MAX_RECORD_SIZE:,} characters long"
                raise source.error(cause, line) from None
            for block in blocks:
                text += block
                if len(text) > min(2 * held, MAX_RECORD_SIZE):
                    break
            if len(text) > held:
                continue
            if text or opening:
                raise source.error("the JSON is cut off or malformed", line) from None
            return
        if _SURROGATE.search(text, at, end) and not _is_text(record):
            raise source.error("the JSON holds half of an escaped character", line)
        yield line, record
        line, at = line + text.count("\n", at, end), end


def _is_text(record: Any) -> bool:
    """json accepts a lone surrogate, which could be neither stored nor printed."""
    return not re.search("[\ud800-\udfff]", json.dumps(record, ensure_ascii=False))


def _refuse_second_document(source: Source, rest: str, blocks: Iterator[str]) -> None:
    """Pages saved one after another would otherwise lose all but the first."""
    if re.search(r'"results"\s*:|^\]\s*\[', rest + next(blocks, "")):
        raise source.error("several JSON documents are joined here; give each as its own file")
    for _ in blocks:  # A compressed file's checksum is at its end.
        pass


@contextmanager
def expecting(what: str, source: Source, line: int) -> Iterator[None]:
    """Turn the failures of walking a record of the wrong shape into one message."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise source.error(f"this record is not {what}", line) from None
