"""The domains that a library's profiles find in sequences.

An E-value counts the profiles of the library, as hmmscan's does, and never the sequences: so a
sequence has the same domains in any company.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from pyhmmer.easel import Alphabet, DigitalSequenceBlock, TextSequence
from pyhmmer.plan7 import Hit, Pipeline

from ..formats.domains.conventions import Limits
from ..results import Domain, without_overlaps
from ..support.batching import batched
from ..support.parallel import parallel_map, usable_cores
from .library import Models

_MODELS_A_TASK = 16


class _Match(NamedTuple):
    sequence: int
    domain: Domain
    inserted: int
    """A bit for each residue that is aligned to no position of the profile."""


def scan(
    models: Models,
    signatures: Collection[str],
    sequences: Sequence[str],
    threads: int | None,
    task: str = "",
) -> list[tuple[Domain, ...]]:
    """For each sequence, its matches to those of the models that have these `signatures`."""
    amino = Alphabet.amino()
    targets = DigitalSequenceBlock(
        amino,
        (
            TextSequence(name=str(n), sequence=each).digitize(amino)
            for n, each in enumerate(sequences)
        ),
    )

    def search(numbers: list[int]) -> list[_Match]:
        pipeline, found = Pipeline(amino, Z=1, domZ=1), list[_Match]()
        for number, model in zip(numbers, models.load(numbers), strict=True):
            for hit in pipeline.search_hmm(model, targets):
                found += _admitted(hit, models, number)
            pipeline.clear()
        return found

    wanted = [number for number, each in enumerate(models.signatures) if each in signatures]
    size = min(len(wanted) // (4 * (threads or usable_cores())) + 1, _MODELS_A_TASK)
    matches: list[dict[Domain, int]] = [{} for _ in sequences]
    for found in parallel_map(search, list(batched(wanted, size)), threads, task):
        for match in found:
            matches[match.sequence][match.domain] = match.inserted
    return [without_overlaps(each, each) for each in matches]


def _admitted(hit: Hit, models: Models, number: int) -> Iterator[_Match]:
    threshold = models.threshold(number)
    if hit.score < threshold.sequence_bits:
        return
    limits = Limits(threshold.evalue, threshold.coverage)
    spared = hit.best_domain.score if math.isfinite(threshold.sequence_bits) else math.inf
    for each in hit.domains:
        aligned, evalue = each.alignment, each.pvalue * len(models.signatures)
        within = limits.admit(evalue, aligned.hmm_from, aligned.hmm_to, aligned.hmm_length)
        if each.score >= threshold.domain_bits and (within or each.score >= spared):
            signature, name = models.signatures[number], models.name(number)
            domain = Domain(aligned.target_from, aligned.target_to, signature, name, evalue)
            residues = enumerate(aligned.target_sequence.replace("-", ""), domain.start)
            yield _Match(int(hit.name), domain, sum(1 << at for at, r in residues if r.islower()))
