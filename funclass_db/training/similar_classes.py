"""Classes that are likely one class, spelled two ways."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from ..scheme import Scheme

_WORD = re.compile(r"[\w+]+'*")
"""A prime is no punctuation: APH(3') and APH(3'') are two enzymes, as beta and beta' are."""
_PRIMES = str.maketrans(
    {"\N{PRIME}": "'", "\N{RIGHT SINGLE QUOTATION MARK}": "'", "\N{DOUBLE PRIME}": "''", '"': "''"}
)
_PROSE = re.compile(r"[^\W\d_][^\W\d_A-Z]{5,}|[A-Z]{8,}")
"""Short words and symbols that differ by a letter are distinct: RNA and DNA, vanX and vanXY."""
_CHEMICAL_ENDING = re.compile(r"(?:[aio][dst]e|[aeiy]ne)(?=s?$)")
"""As do nitrate and nitrite, or alkane and alkene."""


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
    words = _WORD.findall(re.sub(r"'s\b", "s", name.replace("&", " and ").translate(_PRIMES)))
    plain = [word.casefold() for word in words]
    yield " ".join(plain)
    for at, word in enumerate(words):
        if _PROSE.fullmatch(word):
            ending = _CHEMICAL_ENDING.search(plain[at])
            # Not the first letter, which is seldom mistyped and often all that parts two words.
            for n in range(1, len(word)):
                if not (ending and ending.start() <= n < ending.end()):
                    yield " ".join(
                        [*plain[:at], plain[at][:n] + plain[at][n + 1 :], *plain[at + 1 :]]
                    )
