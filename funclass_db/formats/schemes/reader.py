"""A scheme from any file that defines one."""

from ...errors import InputError
from ...records import PathLike
from ...scheme import Scheme
from ..files.json_records import is_json
from ..files.source import Source, open_source
from ..files.xml_records import root_tag
from ..sequences.fasta import is_fasta
from .enzyme import is_enzyme, read_enzyme
from .obo import is_obo, read_obo
from .tables import read_scheme_table


def is_scheme_text(source: Source) -> bool:
    """Whether the file is in a format that holds nothing but schemes."""
    return is_obo(source) or is_enzyme(source)


def read_scheme(path: PathLike) -> Scheme:
    """The scheme in an OBO file, an ENZYME file, a table, or a list of ids or paths."""
    with open_source(path) as source:
        if is_obo(source):
            scheme = read_obo(source)
        elif is_enzyme(source):
            scheme = read_enzyme(source)
        elif is_fasta(source) or is_json(source) or root_tag(source):
            raise source.error("a scheme must be OBO, an ENZYME file, a table or a list of paths")
        else:
            scheme = read_scheme_table(source)
    if not scheme:
        raise source.error("the file defines no classes")
    try:
        scheme.validate()
    except InputError as error:
        raise source.error(error.cause) from None
    return scheme
