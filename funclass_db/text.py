"""Text that is safe to store and show."""


def printable(name: str) -> str:
    """A file's name as text that can be stored and shown: a byte that is not UTF-8 as `\\xe9`."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
