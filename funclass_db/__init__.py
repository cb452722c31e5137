"""Sort proteins into functional classes, and say why."""
