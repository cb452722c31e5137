"""Classes that are likely one class, spelled two ways."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from ..scheme import Scheme

_SHORTEST_MISSPELT = 5
"""Shorter words that differ by a letter are different words: RNA and DNA, I and II."""


def similar_classes(scheme: Scheme, new: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each new class with a sibling whose name differs only in punctuation, or by one slip."""
    if scheme.notation != "path" or not new:
        return
    seen: defaultdict[object, list[str]] = defaultdict(list)
    for each in sorted(scheme, key=lambda each: each.id in new):
        keys = [(each.parents, key) for key in _near_spellings(each.name)]
        if each.id in new and (other := next((seen[key][0] for key in keys if seen[key]), None)):
            yield each.id, other
        for key in keys:
            seen[key].append(each.id)


def _near_spellings(name: str) -> Iterator[str]:
    """Two names share one of these when a letter was added, dropped, changed or swapped."""
    plain = " ".join(re.findall(r"[\w+]+", name.casefold().replace("&", " and ")))
    yield plain
    for word in re.finditer(rf"[^\W\d]{{{_SHORTEST_MISSPELT},}}", plain):
        # Not the first letter, which is seldom mistyped and often all that parts two words.
        yield from (plain[:n] + plain[n + 1 :] for n in range(word.start() + 1, word.end()))
