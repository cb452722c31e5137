"""Search results from BLAST, DIAMOND or MMseqs2."""

import re
from collections.abc import Iterator

from ...records import Hit, PathLike
from ..entries.identifiers import subject_keys
from ..files.json_records import is_json
from ..files.source import open_source
from ..files.xml_records import root_tag
from ..sequences.fasta import is_fasta
from .blast_tabular import tabular_hits
from .blast_xml import xml_hits

__all__ = ["read_hits", "subject_keys"]

_PAIRWISE = re.compile(r"\A(?:T|PSI|DELTA|RPS)?BLAST[NPX]? [0-9]|^Query= ", re.MULTILINE)
_BROKEN_DIAMOND = re.compile(r"</Hsp>\s*</Iteration_hits>|<Iteration_hits>\s*</Hit_hsps>")
_USE = "search with -outfmt 6, 7 (tabular), 5 or 16 (XML)"


def read_hits(path: PathLike) -> Iterator[tuple[str, list[Hit]]]:
    """Each query with all its alignments, best first. Scattered rows repeat a query."""
    with open_source(path) as source:
        root = root_tag(source)
        if root and _BROKEN_DIAMOND.search(source.head):
            raise source.error("this version of DIAMOND writes broken XML; use --outfmt 6")
        if root in ("BlastOutput", "BlastXML2", "BlastOutput2"):
            queries = xml_hits(source)
        elif _PAIRWISE.search(source.head):
            raise source.error(f"BLAST's pairwise text cannot be read; {_USE}")
        elif root or is_json(source) or is_fasta(source):
            raise source.error(f"these are not search results in a known form; {_USE}")
        else:
            queries = tabular_hits(source)
        for query, alignments in queries:
            yield query, sorted(alignments, key=lambda hit: (-hit.bits, hit.evalue, hit))
