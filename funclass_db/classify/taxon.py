"""The taxon of a file as a whole: given, stated by the file, or agreed on by its hits."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..errors import NotFoundError
from ..evidence.base_view import BaseView
from ..formats.genomes.lineage import stated_lineage
from ..progress import log
from ..records import PathLike, digest_of
from ..results import Sample, Submission
from ..settings import NO_TAXON

SAMPLE = 300

_GENUS = re.compile(r"\bOS=([A-Z][a-z]+)|\[(?:organism=)?([A-Z][a-z]+) [^\[\]=]*\]")
"""In a header of UniProt's, or of NCBI's."""
_RANK = re.compile(r"^[a-z]__")
_HOW_TO_STOP = "`--taxon none` turns this off"


class WholeFile(NamedTuple):
    """All that the taxon is told from."""

    lineage: Sequence[str]
    """That which the file states."""
    drawn: Sequence[Submission]


def whole_file_of(path: PathLike | None, submissions: Iterable[Submission]) -> WholeFile:
    """The draw is fair, whatever their order. A cached entry has a lineage of its own."""
    usable = (each for each in submissions if not (each.problem or each.accession))
    drawn = heapq.nsmallest(SAMPLE, usable, key=lambda each: digest_of(each.sequence or each.name))
    return WholeFile(stated_lineage(path) if path else (), drawn)


def checked_taxon(given: str, view: BaseView) -> str:
    """As the reference spells it. Of a lineage, such as GTDB's, the last name that it knows."""
    if given.casefold() == NO_TAXON:
        return NO_TAXON
    for name in reversed(given.split(";")):
        if lineage := view.lineage_of(_RANK.sub("", name.strip())):
            return lineage[-1]
    raise NotFoundError("cached entry in the taxon", given, view.taxa)


class Taxa:
    """The taxon of each sample. One that was not given is found when the run reaches the sample."""

    def __init__(
        self, samples: Mapping[str, Sample], whole_file: Callable[[str], WholeFile]
    ) -> None:
        self.by_sample = {name: each.taxon for name, each in samples.items()}
        self._whole_file = whole_file
        self._unmet = {name for name, taxon in self.by_sample.items() if not taxon}
        self._found = Counter[str]()

    def newly_met(self, samples: Iterable[str]) -> list[str]:
        """Those that have no taxon, and were not asked about before."""
        new = [each for each in dict.fromkeys(samples) if each in self._unmet]
        self._unmet.difference_update(new)
        return new

    def read_or_draw(self, sample: str, view: BaseView) -> list[Submission]:
        """Take the taxon that its file states; or else give the proteins to `infer` it from."""
        whole = self._whole_file(sample)
        self._note(sample, taxon := _stated_taxon(whole, view), "as the file says")
        return [] if taxon else list(whole.drawn)

    def infer(self, sample: str, kingdom: str) -> None:
        self._note(sample, kingdom, "inferred from the hits")

    def _note(self, sample: str, taxon: str, how: str) -> None:
        self.by_sample[sample] = taxon
        if taxon and len(self.by_sample) == 1:
            log.info("Taxon: %s, %s. %s", taxon, how, _HOW_TO_STOP)
        elif taxon:
            self._found[taxon] += 1

    def summarise(self) -> None:
        """One line, where there are many samples."""
        if found := [f"{taxon} ({count:,})" for taxon, count in self._found.most_common()]:
            listed = ", ".join(found[:5]) + " and others" * bool(found[5:])
            log.info("The samples' taxa, by their files or hits: %s. %s", listed, _HOW_TO_STOP)


def _stated_taxon(whole: WholeFile, view: BaseView) -> str:
    """From a genome's own record, or else from the organisms that all the headers name."""
    lineage, drawn = whole
    taxon = next((each for each in reversed(lineage) if view.lineage_of(each)), "")
    if not taxon and drawn and all(named := [_GENUS.search(s.description) for s in drawn]):
        genera = {each[1] or each[2] for each in named if each}
        first, *others = map(view.lineage_of, sorted(genera))
        taxon = next((t for t in reversed(first) if all(t in each for each in others)), "")
    return taxon
