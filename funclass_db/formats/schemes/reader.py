"""A scheme from any file that defines one."""

from collections.abc import Callable
from functools import reduce

from ...errors import InputError
from ...records import PathLike
from ...scheme import Scheme
from ..files.json_records import is_json
from ..files.source import Source, name_of, open_source
from ..files.xml_records import root_tag
from ..sequences.fasta import is_fasta
from .brite import is_brite, read_brite
from .class_resolver import combined_ec
from .cog import is_cog, read_cog
from .enzyme import is_enzyme, read_enzyme
from .family_names import is_family_names, read_family_names
from .obo import is_obo, read_obo
from .tables import has_scheme_header, read_scheme_table

_READERS: dict[Callable[[Source], bool], Callable[[Source], Scheme]] = {
    is_obo: read_obo,
    is_enzyme: read_enzyme,
    is_brite: read_brite,
    is_cog: read_cog,
    is_family_names: read_family_names,
    has_scheme_header: read_scheme_table,
}


def is_scheme_text(source: Source) -> bool:
    """Whether the file is in a format whose schemes are cached when imported."""
    return is_obo(source) or is_enzyme(source)


def is_scheme(source: Source) -> bool:
    """Whether the file can be nothing but a scheme."""
    return any(fits(source) for fits in _READERS)


def read_scheme(path: PathLike, *more: PathLike) -> Scheme:
    """The scheme in a file, or in several that each hold a part of it."""
    names = ", ".join(map(name_of, (path, *more)))
    parts = [_read_file(each) for each in (path, *more)]
    try:
        scheme = reduce(_joined, parts)
        scheme.validate()
    except InputError as error:
        raise InputError(error.cause, names) from None
    return scheme


def _read_file(path: PathLike) -> Scheme:
    with open_source(path) as source:
        read = next((read for fits, read in _READERS.items() if fits(source)), None)
        if not read and (is_fasta(source) or is_json(source) or root_tag(source)):
            raise source.error(
                "a scheme must be OBO, an ENZYME file, KEGG BRITE, a table or a list of paths"
            )
        if not (scheme := (read or read_scheme_table)(source)):
            raise source.error("the file defines no classes")
        return scheme


def _joined(first: Scheme, second: Scheme) -> Scheme:
    if first.notation != second.notation:
        raise InputError(f"{first.notation} and {second.notation} classes cannot be one scheme")
    if first.notation == "ec":
        return combined_ec(first, second)
    classes = dict(first.classes)
    for each in second:
        known = classes.get(each.id, each)
        name = each.name if known.name in ("", known.id) else known.name
        parents = tuple(sorted({*known.parents, *each.parents}))
        classes[each.id] = known._replace(name=name or known.name, parents=parents)
    replaced = {**first.replaced, **second.replaced}
    return Scheme(classes.values(), first.notation, first.release or second.release, replaced)
