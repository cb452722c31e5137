"""Do calls from DNA agree with calls from proteins? With the default method.

    python benchmarks/dna.py GENOME ENTRIES... [--from ec|go]

GENOME is an annotated GenBank file. The base is trained from a field of the ENTRIES.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import funclass_db
from funclass_db.formats.files.source import open_source
from funclass_db.formats.genes.reader import open_queries
from funclass_db.formats.genes.transcripts import Search
from funclass_db.formats.genomes.reader import genome_contigs
from funclass_db.formats.sequences.reader import read_sequences
from funclass_db.formats.sequences.translation import reverse_complement
from funclass_db.records import GeneLocation, Hit, SequenceRecord

FLANK = 60


def calls(base: funclass_db.Base, records: Iterable[SequenceRecord]) -> dict[str, set[str]]:
    """Of the proteins that have any."""
    found = defaultdict(set)
    for each in base.classify({r.name: r.sequence for r in records if r.sequence}):
        if each.class_id:
            found[each.query].add(each.class_id)
    return dict(found)


def stop_of(place: GeneLocation) -> tuple[str, int, int]:
    """Two callers have found one gene if it ends at the same base."""
    return place.contig, place.strand, place.end if place.strand == 1 else place.start


def cut_out(contig: str, place: GeneLocation, frameshifts: int, draw: random.Random) -> str:
    """With flanks of random length, on a random strand, with single bases lost or gained."""
    gene = contig[place.start - 1 : place.end]
    for _ in range(frameshifts):
        at = draw.randrange(len(gene))
        gene = gene[:at] + draw.choice(["", gene[at] + draw.choice("ACGT")]) + gene[at + 1 :]
    before = contig[max(place.start - 1 - draw.randrange(FLANK), 0) : place.start - 1]
    dna = before + gene + contig[place.end : place.end + draw.randrange(FLANK)]
    return draw.choice([dna, reverse_complement(dna)])


def agreement(
    base: funclass_db.Base, search: Search, genome: Path, frameshifts: Iterable[int] = (0, 1, 2)
) -> dict[str, tuple[int, ...]]:
    """For each form of the DNA: the genes with the very same calls, those called from their
    protein, and those called only from the DNA.
    """
    genes = [each for each in read_sequences(genome) if each.sequence and each.location]
    with open_source(genome) as source:
        contigs = {each.name: each.sequence for each in genome_contigs(source)}
    expected, draw = calls(base, genes), random.Random(1)
    names = {stop_of(each.location): each.name for each in genes}
    found = {}
    for kind in ("genome", "metagenome"):
        with open_queries(contigs.items(), dna=kind) as queries:
            called = [each for each in queries.records if each.location]
        found[f"contigs, as a {kind}"] = calls(
            base, (r._replace(name=names.get(stop_of(r.location), r.name)) for r in called)
        )
    for shifts in frameshifts:
        dna = [
            (g.name, cut_out(contigs[g.location.contig], g.location, shifts, draw)) for g in genes
        ]
        with open_queries(dna, search=search) as queries:
            found[f"genes in any frame, {shifts} frameshifts"] = calls(base, queries.records)
    return {
        form: (
            sum(got.get(name) == classes for name, classes in expected.items()),
            len(expected),
            len(got.keys() - expected.keys()),
        )
        for form, got in found.items()
    }


def search_of(db: funclass_db.Database) -> Search:
    def search(proteins: Sequence[str]) -> list[tuple[Hit, ...]]:
        return [hits for _, hits in db.search(dict(enumerate(proteins)))]

    return search


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genome", type=Path)
    parser.add_argument("entries", type=Path, nargs="+")
    parser.add_argument("--from", dest="source", default="ec")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, funclass_db.open(Path(folder, "dna.db")) as db:
        db.import_entries(*options.entries)
        base = db.train("base", source=options.source)
        for form, (same, called, more) in agreement(base, search_of(db), options.genome).items():
            print(f"{form}: {same} of {called} agree ({same / called:.1%}); {more} more are called")


if __name__ == "__main__":
    main()
