"""A genome file copied with notes on its genes."""

import io

from funclass_db.formats.files.source import open_source
from funclass_db.formats.genomes.copying import copy_with_qualifiers


def with_notes(path, notes):
    """How many genes got any of `notes(name)`, and the text of the copy."""
    noted, out = set(), io.StringIO()

    def qualifiers(name, stated):
        noted.update([name] if notes(name) else [])
        return [("note", each) for each in notes(name)]

    with open_source(path) as source:
        copy_with_qualifiers(source, out, qualifiers)
    return len(noted), out.getvalue()
