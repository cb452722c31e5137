"""What format 2 adds to runs."""

STATEMENTS: tuple[str, ...] = ()
