"""DNA to residues, and what its stops say about the genetic code."""

import re
import warnings
from collections.abc import Sequence
from functools import cache

from ...errors import InputError

STANDARD_CODE = 11
MYCOPLASMA_CODE = 4

_CODON = re.compile("...", re.DOTALL)
_COMPLEMENTS = str.maketrans("ACGTURYKMBVDH", "TGCAAYRMKVBHD")
_RESIDUES_PER_STOP = 100
"""A wrong frame has a stop about every 20 codons."""
_CODES_WITHOUT_STOPS = (
    ({"TGA"}, "4 (Mycoplasma, most mitochondria) or 25 (Gracilibacteria)"),
    ({"TAG"}, "15 (some phages)"),
    ({"TAA", "TAG"}, "6 (ciliates)"),
)


class _Residues(dict[str, str]):
    """By codon. Biopython is asked once for each, as it is slow over six frames."""

    def __init__(self, code: int) -> None:
        self.code = code

    def __missing__(self, codon: str) -> str:
        from Bio.Seq import translate as translate_codon

        with warnings.catch_warnings(action="ignore"):  # that a code has stops with two meanings
            self[codon] = str(translate_codon(codon.replace("X", "N"), table=self.code))
        return self[codon]


_residues = cache(_Residues)


def check_code(code: int) -> None:
    from Bio.Data.CodonTable import unambiguous_dna_by_id

    if code not in unambiguous_dna_by_id:
        known = ", ".join(map(str, sorted(unambiguous_dna_by_id)))
        raise InputError(f"there is no genetic code {code}; NCBI's are {known}")


def codons(dna: str) -> list[str]:
    return _CODON.findall(dna.replace("U", "T"))


def translate(dna: str, code: int) -> str:
    """A residue, or `*`, for each whole codon."""
    return "".join(map(_residues(code).__getitem__, codons(dna)))


def reverse_complement(dna: str) -> str:
    return dna.translate(_COMPLEMENTS)[::-1]


def is_start(codon: str, code: int) -> bool:
    """Only the common start codons: the rare ones mostly stand inside genes."""
    return codon.replace("U", "T") in (("ATG",) if code == 1 else ("ATG", "GTG", "TTG"))


def protein_of_gene(dna: str, code: int) -> str:
    """Read from the first base, less the final stop."""
    protein = translate(dna, code).rstrip("*")
    return "M" + protein[1:] if is_start(dna[:3], code) else protein


def has_only_isolated_stops(protein: str) -> bool:
    """As from a selenocysteine, a pyrrolysine or one wrong base."""
    return protein.count("*") <= max(1, len(protein) // _RESIDUES_PER_STOP)


def inner_stops(dna: str, code: int) -> list[str]:
    """The stop codons of a gene, but for those that end it."""
    residues = translate(dna, code).rstrip("*")
    return [codon for codon, each in zip(codons(dna), residues, strict=False) if each == "*"]


def code_advice(stops: Sequence[str]) -> str:
    """Names the code that reads through all these stop codons. Empty if none is likely to."""
    for read_through, codes in _CODES_WITHOUT_STOPS:
        if stops and read_through.issuperset(stops):
            spelled = " or ".join(sorted(set(stops)))
            return f"all are {spelled}, so the likely cause is the code: try --genetic-code {codes}"
    return ""


def code_of_genes(genes: Sequence[str]) -> int | None:
    """The code of genes that are in frame, or None if most of the DNA is no such genes."""
    readable = opal = tryptophan = 0
    for gene in genes:
        protein = protein_of_gene(gene, MYCOPLASMA_CODE)
        if protein.count("*") <= (len(protein) >= _RESIDUES_PER_STOP):
            readable += len(gene)
            inner = codons(gene)[:-1]
            tryptophan += inner.count("TGG")
            # One TGA may be a selenocysteine, which must read the same in any company.
            if inner.count("TGA") > 1 and is_start(gene[:3], MYCOPLASMA_CODE):
                opal += inner.count("TGA")
    if readable <= sum(map(len, genes)) / 4:
        return None
    return MYCOPLASMA_CODE if opal > max(2, tryptophan / 2) else STANDARD_CODE
