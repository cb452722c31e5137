"""How hard the search looks: the smaller the reference, the weaker the seeds it can afford."""

import math

from .index import LARGE_FROM
from .layout import Settings

# Settings at two sizes in residues, for each kind of index, by whether the search is sensitive.
# Their order is word score, word drop, seed score, window score, candidates and band margin.
_SMALL = {
    False: ((1e6, Settings(24, 24, 40, 62, 64, 40)), (24e6, Settings(32, 14, 50, 76, 64, 40))),
    True: ((1e6, Settings(22, 28, 32, 56, 160, 56)), (24e6, Settings(28, 24, 44, 72, 160, 56))),
}
_LARGE = {
    False: ((24e6, Settings(36, 14, 52, 78, 48, 32)), (150e6, Settings(42, 8, 60, 90, 44, 24))),
    True: ((24e6, Settings(32, 24, 46, 76, 160, 40)), (150e6, Settings(37, 18, 56, 86, 160, 24))),
}


def choose_settings(distinct_residues: int, sensitive: bool) -> Settings:
    """Interpolate on the logarithm of the size."""
    table = _SMALL if distinct_residues < LARGE_FROM else _LARGE
    (low, at_low), (high, at_high) = table[sensitive]
    share = math.log(min(max(distinct_residues, low), high) / low, high / low)
    return Settings(*(round(a + share * (b - a)) for a, b in zip(at_low, at_high, strict=True)))
