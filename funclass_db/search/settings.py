"""How hard the search looks, which depends on the size of the reference."""

import math

from funclass_db.search.index import LARGE_FROM
from funclass_db.search.layout import Settings


def choose_settings(distinct_residues: int, sensitive: bool) -> Settings:
    if distinct_residues < LARGE_FROM:
        return Settings(26, 24, 40, 70, 96, 40)
    if sensitive:
        return Settings(34, 24, 48, 80, 128, 40)
    return Settings(44, 12, 56, 84, 40, 24)
