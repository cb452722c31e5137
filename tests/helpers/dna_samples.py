"""A real contig, and model-made genes for given proteins."""

import random
from functools import cache

from Bio import SeqIO
from Bio.Data.CodonTable import unambiguous_dna_by_id
from support import ROOT
from xopen import xopen

from funclass_db.formats.genes.reader import open_queries
from funclass_db.search import Searcher, SequenceTargets

LEPTOSPIRA = ROOT / "fixtures/leptospira_contig.gbk.gz"


@cache
def leptospira():
    with xopen(LEPTOSPIRA) as text:
        return SeqIO.read(text, "genbank")


def gene_of(protein, code=11, seed=0):
    """With codons drawn at random, those that end in A or T twice as often, and a stop."""
    codons, draw = {"U": ["TGA"]}, random.Random(seed)
    for codon, residue in unambiguous_dna_by_id[code].forward_table.items():
        codons.setdefault(residue, []).extend([codon] * (1 + (codon[2] in "AT")))
    return "".join(draw.choice(codons[each]) for each in protein) + "TAA"


def noise(length, seed=0):
    return "".join(random.Random(seed).choices("ACGT", k=length))


def search_among(proteins):
    return Searcher(SequenceTargets(proteins), threads=1).search


def read(sequences, **options):
    """The queries, with their records as a dict by name and their hits as another."""
    given = sequences.items() if isinstance(sequences, dict) else sequences
    with open_queries(given, **options) as queries:
        records = {each.name: each for each in queries.records}
        return queries._replace(records=records, hits=dict(queries.hits))
