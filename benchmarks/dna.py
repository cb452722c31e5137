"""Do calls from DNA agree with calls from proteins? With the default method.

    python benchmarks/dna.py GENOME ENTRIES... [--from ec|go]

GENOME is an annotated GenBank file. The base is trained from a field of the ENTRIES.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import funclass_db
from funclass_db.formats.files.source import open_source
from funclass_db.formats.genomes.reader import genome_contigs
from funclass_db.formats.sequences.reader import read_sequences
from funclass_db.formats.sequences.translation import reverse_complement
from funclass_db.records import GeneLocation

FLANK = 60
Stop = tuple[str, int, int]


def calls(run: funclass_db.Run, names: Mapping[Stop, str] | None = None) -> dict[str, set[str]]:
    """Of the proteins that have any. A gene that ends at a stop in `names` takes that name."""
    found = defaultdict(set)
    for each in run.outcomes():
        query = each.submission
        name = (
            names.get(stop_of(query.location), query.name)
            if names and query.location
            else query.name
        )
        for call in each.calls:
            found[name].add(call.class_id)
    return dict(found)


def stop_of(place: GeneLocation) -> Stop:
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
    base: funclass_db.Base, genome: Path, frameshifts: Iterable[int] = (0, 1, 2)
) -> dict[str, tuple[int, ...]]:
    """For each form of the DNA: the genes with the very same calls, those called from their
    protein, and those called only from the DNA.
    """
    genes = [each for each in read_sequences(genome) if each.sequence and each.location]
    with open_source(genome) as source:
        contigs = {each.name: each.sequence for each in genome_contigs(source)}
    expected, draw = calls(base.classify({g.name: g.sequence for g in genes})), random.Random(1)
    names = {stop_of(each.location): each.name for each in genes}
    found = {}
    for kind in ("genome", "metagenome"):
        found[f"contigs, as a {kind}"] = calls(base.classify(contigs, dna=kind), names)
    for shifts in frameshifts:
        dna = {g.name: cut_out(contigs[g.location.contig], g.location, shifts, draw) for g in genes}
        found[f"genes in any frame, {shifts} frameshifts"] = calls(base.classify(dna))
    return {
        form: (
            sum(got.get(name) == classes for name, classes in expected.items()),
            len(expected),
            len(got.keys() - expected.keys()),
        )
        for form, got in found.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genome", type=Path)
    parser.add_argument("entries", type=Path, nargs="+")
    parser.add_argument("--from", dest="source", default="ec")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, funclass_db.open(Path(folder, "dna.db")) as db:
        db.import_entries(*options.entries)
        base = db.train("base", source=options.source)
        for form, (same, called, more) in agreement(base, options.genome).items():
            print(f"{form}: {same} of {called} agree ({same / called:.1%}); {more} more are called")


if __name__ == "__main__":
    main()
