"""The taxon of a file as a whole: given, stated by the file, or agreed on by its hits."""

import heapq
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import NotFoundError
from ..evidence.base_view import BaseView
from ..evidence.homology import without_same_hits
from ..evidence.sources import Sources
from ..formats.genomes.lineage import stated_lineage
from ..methods.protocol import InfersTaxon
from ..progress import log
from ..records import PathLike, digest_of
from ..results import Submission
from ..settings import NO_TAXON, Settings
from ..support.files import text_file

SAMPLE = 300
SHARDS = "shard-*.faa"

_KEPT = ".whole-file.json"
_GENUS = re.compile(r"\bOS=([A-Z][a-z]+)|\[(?:organism=)?([A-Z][a-z]+) [^\[\]=]*\]")
"""In a header of UniProt's, or of NCBI's."""


class WholeFile(NamedTuple):
    """All that the taxon is told from."""

    lineage: Sequence[str]
    """That which the file states."""
    sample: Sequence[Submission]


def whole_file_of(path: PathLike | None, submissions: Iterable[Submission]) -> WholeFile:
    """For a shard, that of the file which it was cut from, so that all shards infer alike."""
    if path and Path(path).match(SHARDS) and (kept := Path(path).with_name(_KEPT)).is_file():
        lineage, sample = json.loads(kept.read_text("utf-8"))
        return WholeFile(lineage, [Submission(*each) for each in sample])
    return WholeFile(stated_lineage(path) if path else (), _sample(submissions))


def keep_for_shards(whole: WholeFile, folder: PathLike) -> None:
    with text_file(Path(folder, _KEPT)) as out:
        json.dump(whole, out)


def _sample(submissions: Iterable[Submission]) -> list[Submission]:
    """A fair draw, whatever their order. A cached entry has a lineage of its own."""
    usable = (each for each in submissions if not (each.problem or each.accession))
    return heapq.nsmallest(SAMPLE, usable, key=lambda each: digest_of(each.sequence or each.name))


def checked_taxon(given: str, view: BaseView) -> str:
    """As the reference spells it."""
    if given.casefold() == NO_TAXON:
        return NO_TAXON
    if not (lineage := view.lineage_of(given)):
        raise NotFoundError("cached entry in the taxon", given, view.taxa)
    return lineage[-1]


def stated_taxon(whole: WholeFile, view: BaseView) -> str:
    """From a genome's own record, or else from the organisms that all the headers name."""
    lineage, sample = whole
    taxon = next((each for each in reversed(lineage) if view.lineage_of(each)), "")
    if not taxon and sample and all(named := [_GENUS.search(s.description) for s in sample]):
        genera = {each[1] or each[2] for each in named if each}
        first, *others = map(view.lineage_of, sorted(genera))
        taxon = next((t for t in reversed(first) if all(t in each for each in others)), "")
    if taxon:
        log.info("Taxon: %s, as the file says. `--taxon none` turns this off", taxon)
    return taxon


def inferred_taxon(
    sample: Sequence[Submission], view: BaseView, method: InfersTaxon, settings: Settings
) -> str:
    sources = Sources(view)
    view.hit_search.keep([each.sequence for each in sample if each.hits is None])
    queries = sources.queries(sample, sources.names)
    if settings.ignore_same:
        queries = without_same_hits(queries, view)
    if taxon := method.common_kingdom(queries):
        log.info("Taxon: %s, inferred from the hits. `--taxon none` turns this off", taxon)
    return taxon
