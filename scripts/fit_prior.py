"""Fit the prior of the default method, and write funclass_db/methods/weighted/prior.npz.

SWISSPROT is a UniProt table with the columns Entry, EC number, Gene Ontology IDs and Sequence.
Each base's features stay in the work folder, so an interrupted fit goes on.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
import prior_bases
from prior_bases import Labelling, Labels, Protein, Shape

import funclass_db
from funclass_db.evaluation.splits import close
from funclass_db.evidence.base_view import BaseView
from funclass_db.formats.schemes.reader import read_scheme
from funclass_db.methods.weighted import network, prior
from funclass_db.methods.weighted.cases import Case
from funclass_db.methods.weighted.collector import Collector
from funclass_db.records import HOMOLOGY, Hit
from funclass_db.results import Submission
from funclass_db.search import Searcher, SequenceTargets, Targets
from funclass_db.search.paging import past_close_hits
from funclass_db.store import versions
from funclass_db.store.connection import Store
from funclass_db.store.content import Content
from funclass_db.store.reference import Reference
from funclass_db.support.batching import batched
from funclass_db.support.cache import Arrays

SEED = 0
NETWORKS = 4
QUERIES = 12_000
QUERIES_A_BASE = 5000
REMOTE_QUERIES = 1200
"""Queries whose homologues above 50% identity are in no base, nor in the reference."""
NARROW_BASES = 96
RARE_DRAWS = 3
TURNS = (0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 2, 4)
"""Which labelling each narrow base takes. Exact activities are what most small bases hold."""
SPECIALITIES = [Shape(a_class, 500, 0) for a_class in (5, 10, 20, 30, 50)]
"""Bases of well-sampled classes, beside Swiss-Prot."""
WHOLE_BASES = ((0, 3000), (1, 8000), (2, 3000), (4, 6000), (0, 30_000), (1, 60_000), (2, 20_000))


class Design(NamedTuple):
    name: str
    labelling: Labelling
    labels: Labels
    cached: bool
    """Whether Swiss-Prot is the reference, or nothing is."""
    queries: list[str]
    remote: bool = False
    """Whether the queries' homologues above 50% identity are hidden."""
    weight: float = 1
    outsiders: float = 1
    """The weight of its wrong pairs. A draw from Swiss-Prot has fewer remote paralogues than a
    genome has for a well-sampled class, and more than it has for another genome's classes."""


def with_close_homologues(queries: list[str], targets: Targets) -> dict[str, tuple[Hit, ...]]:
    """Each sequence's hits: all above 50% identity, and the best of the rest."""
    hits = dict(zip(queries, Searcher(targets).search(queries), strict=True))
    return hits | past_close_hits(targets, hits, lambda found: close(found, 0.5), False, None)


def close_subjects(hits: dict[str, tuple[Hit, ...]]) -> set[str]:
    return {hit.subject for found in hits.values() for hit in close(found, 0.5)}


def designs(labellings: list[Labelling], rest: list[str], queries: list[str]) -> Iterator[Design]:
    for number in range(NARROW_BASES):
        draw, labelling = random.Random(f"{SEED} {number}"), labellings[TURNS[number % len(TURNS)]]
        shape = Shape.drawn(draw)
        labels = prior_bases.narrow_base(labelling.labels, set(rest), shape, draw)
        size = QUERIES if len(labels) < 400 else QUERIES_A_BASE
        if number < NARROW_BASES // 2:
            asked = draw.sample(queries, size)
        else:  # as from a well-studied organism, whose proteins have close relatives
            asked = [each for each in draw.sample(rest, QUERIES_A_BASE) if each not in labels]
        cached, is_exact = number % 5 == 0, TURNS[number % len(TURNS)] < 2
        weight = (1 if shape.is_likely else 0.2) * (1 if is_exact else 0.4) * (1 + cached)
        outsiders = 0.45 if shape.is_a_genome else 2 if shape.a_class >= 5 else 1
        design = Design(f"narrow-{number}", labelling, labels, cached, asked, weight=weight)
        yield design._replace(outsiders=outsiders) if is_exact else design
    for number, shape in enumerate(SPECIALITIES):
        draw = random.Random(f"{SEED} speciality {number}")
        labels = prior_bases.narrow_base(labellings[0].labels, set(rest), shape, draw)
        yield Design(
            f"speciality-{number}", labellings[0], labels, True, queries, weight=3, outsiders=2
        )
    for which, size in WHOLE_BASES:
        draw, labelling = random.Random(f"{SEED} {which} {size}"), labellings[which]
        labels = prior_bases.whole_base(labelling.labels, rest, size, draw)
        asked = draw.sample(queries, QUERIES_A_BASE)
        yield Design(f"whole-{which}-{size}", labelling, labels, size == 8000, asked)
    for which, labelling in enumerate(labellings[:3]):
        known = {**labelling.labels, **labelling.partial}
        labels = {key: known[key] for key in rest if key in known}
        is_ontology = labelling.scheme.notation == "ontology"
        asked = queries[:QUERIES_A_BASE] if is_ontology else queries
        yield Design(
            f"all-{which}", labelling, labels, True, asked, weight=1 if is_ontology else 12
        )
        for turn in range(0 if is_ontology else RARE_DRAWS):
            draw = random.Random(f"{SEED} rare {which} {turn}")
            asked = prior_bases.one_a_class(labelling.labels, rest, REMOTE_QUERIES, draw)
            yield Design(
                f"rare-{which}-{turn}", labelling, labels, True, asked, remote=True, weight=3
            )


def examples(
    design: Design, proteins: dict[str, Protein], path: Path
) -> tuple[np.ndarray, np.ndarray]:
    """The features of every pair of a query and a class that it hits, and which are right."""
    truth, scheme = design.labelling.labels, design.labelling.scheme
    true = {key: scheme.closure(truth[key]) for key in design.queries if key in truth}
    branches = {key: {scheme[each].branch for each in true[key]} or {""} for key in true}
    own = None if design.cached else {key: proteins[key].sequence for key in design.labels}
    with funclass_db.open(path) as db:
        trained = db.train("base", design.labels, sequences=own, scheme=scheme, keep_indirect=True)
    with closing(Store(path)) as store:
        view = BaseView(Content(store, versions.find(store, str(trained))), Reference(store))
        hidden = set(design.queries)
        if design.remote:
            asked = [proteins[key].sequence for key in true]
            longer = with_close_homologues(asked, view.reference.targets)
            view.hit_search.substitute(longer)
            hidden |= close_subjects(longer)
        view = view.without(hidden, hide_entries=True)
        collector = Collector(view, view.digest)
        base, tables, right = collector.base, [], []
        for batch in batched(true, 1000):
            submissions = [Submission(key, proteins[key].sequence) for key in batch]
            cases = list(map(Case, collector.sources.queries(submissions, [HOMOLOGY])))
            hits, voters, pairs = collector.hit_pairs(cases)
            size = base.size[pairs.class_number]
            has_hit, table = prior.features(hits, voters, pairs, collector.spread, size)
            named = [
                (batch[query], base.class_ids[number])
                for query, number in zip(
                    pairs.query[has_hit], pairs.class_number[has_hit], strict=True
                )
            ]
            judged = np.array([view.scheme[c].branch in branches[q] for q, c in named], bool)
            tables.append(table[judged])
            right.append(np.array([c in true[q] for q, c in named], bool)[judged])
    with funclass_db.open(path) as db:
        db.delete_base("base")
    return np.vstack(tables), np.hstack(right)


def gather(options: argparse.Namespace) -> Iterator[network.Examples]:
    ontology = read_scheme(options.ontology)
    proteins = prior_bases.read_proteins(options.swissprot, options.leave_out, ontology)
    queries = prior_bases.genome_like(proteins, QUERIES, random.Random(SEED))
    reference, listing = options.work / "reference.db", options.work / "reference.faa"
    if not listing.exists():
        asked = {proteins[key].sequence for key in queries}
        others = {k: each.sequence for k, each in proteins.items() if each.sequence not in asked}
        remote = [proteins[key].sequence for key in queries[:REMOTE_QUERIES]]
        gone = close_subjects(with_close_homologues(remote, SequenceTargets(others)))
        listing.write_text("".join(f">{k}\n{s}\n" for k, s in others.items() if k not in gone))
    with funclass_db.open(reference) as db:
        if not db.snapshots():
            db.import_entries(listing)
    rest = [line[1:] for line in listing.read_text().splitlines()[::2]]

    labellings = prior_bases.labellings(proteins, ontology)
    for design in designs(labellings, rest, queries):
        if not (kept := options.work / f"{design.name}.npz").exists():
            with tempfile.TemporaryDirectory() as folder:
                path = reference if design.cached else Path(folder, "own.db")
                table, right = examples(design, proteins, path)
            np.savez(kept, table=table, right=right)
            about = f"{design.labelling.name}, {len(design.labels):,} instances"
            print(f"{design.name}: {about}, {right.sum():,} of {len(right):,} right", flush=True)
        with np.load(kept) as arrays:
            table, right = arrays["table"], arrays["right"]
        # A base with many pairs, as an ontology has, counts little more than one with few.
        weight = np.where(right, 1, design.outsiders) * design.weight / (len(right) + 2000)
        yield network.Examples(table, np.full(len(right), 0.5), right.astype(float), weight)


def averaged(networks: list[Arrays]) -> Arrays:
    """One network that gives the mean of their log odds, which varies less than any one's."""
    joined = {name: np.hstack([each[name] for each in networks]) for name in ("in", "bias", "out")}
    summed = {name: sum(each[name] for each in networks) for name in ("direct", "offset")}
    merged = {**networks[0], **joined, **summed}
    return merged | {name: merged[name] * (1 / len(networks)) for name in ("out", *summed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("swissprot", type=Path)
    parser.add_argument("--ontology", type=Path, required=True, help="go-basic.obo")
    parser.add_argument("--leave-out", type=Path, nargs="+", required=True, help="UniProt tables")
    parser.add_argument("--work", type=Path, required=True, help="folder for all files made")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    every = network.Examples(*map(np.concatenate, zip(*gather(options), strict=True)))
    # The last feature is the same throughout a base. Blurred, it cannot be used to tell them apart.
    every.table[:, -1] += np.random.default_rng(SEED).normal(0, 0.6, len(every.table))
    networks = [network.fit(every, 2e-5, hidden=32, steps=30_000, seed=n) for n in range(NETWORKS)]
    np.savez(prior.PATH, **averaged(networks))


if __name__ == "__main__":
    main()
