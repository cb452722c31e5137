"""How the 2003 method reads an entry's name, FUNCTION comment and keywords.

The word lists here are model-labelled: the paper's own were never published.
"""

import re
from collections.abc import Collection, Iterable

FALLBACK_LENGTH = 26
MIN_WORD_LENGTH = 5

_QUALIFIERS = re.compile(
    r"\b(?:very\s+)?(?:putative|probable|possible|potential|predicted|hypothetical|presumed"
    r"|uncharacteri[sz]ed|precursor|fragments?)\b"
)
_WEIGHT = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)?[ -]?(?:kda|kd|kilodalton|k(?=\s))\b")
_BRACKET = re.compile(r"([()\[\]{}])")
_WORD = re.compile(r"[a-z]+")
_TOKEN = re.compile(r"[a-z0-9]+")
_CITATION = re.compile(
    r"\{[^{}]*\}|pubmed:\s*\d+|\bref\.\s*\d+|by similarity|\((?:probable|potential)\)|function:"
)

STOP_WORDS = frozenset(
    """
    protein domain chain certain uncertain within again strain brain grain stain origin margin
    contain maintain remain retain obtain plain train basin begin hairpin subdomain multidomain
    ectodomain interchain sidechain virgin mountain dolphin penguin pumpkin
    release disease increase decrease phase phrase purchase database please cease erase chase
    anaphase interphase metaphase prophase telophase nucleobase
    """.split()  # noqa: SIM905
)
FUNCTION_WORDS = frozenset(
    """
    acceptor activator adapter adaptor antigen antiporter antiterminator carrier channel chaperone
    coactivator collagen corepressor cotransporter cytochrome effector enhancer enzyme exchanger
    exporter facilitator factor histone hormone importer inducer inhibitor initiator lysozyme
    modulator pump receptor regulator repressor sensor suppressor symporter terminator transducer
    translocator translocon transporter uniporter
    """.split()  # noqa: SIM905
)
TECHNICAL_KEYWORDS = frozenset(
    {
        "3D-structure",
        "Allosteric enzyme",
        "Complete proteome",
        "Direct protein sequencing",
        "ERV",
        "Extinct organism protein",
        "Genetically modified food",
        "Hybrid",
        "Multifunctional enzyme",
        "Pharmaceutical",
        "Plasmid",
        "Proteomics identification",
        "Reference proteome",
        "Transposable element",
    }
)
"""The keywords of UniProt's category "Technical term"."""


def recognisable_words(names: Iterable[str]) -> frozenset[str]:
    """A collection built the paper's way: long words in -ase or -in, and the function words."""
    words = {word for name in set(names) for word in _WORD.findall(name.lower())}
    typical = {w for w in words if len(w) >= MIN_WORD_LENGTH and w.endswith(("ase", "in"))}
    return frozenset(typical - STOP_WORDS) | FUNCTION_WORDS


def reduction_steps(name: str, words: Collection[str]) -> dict[str, str]:
    """A name after each step of its reduction. The last is its description."""
    bare = " ".join(_unbracketed(name.lower()).split())
    plain = " ".join(_WEIGHT.sub(" ", _QUALIFIERS.sub(" ", bare)).split())
    split = " ".join(plain.replace("-", " ").split()).strip(" .,;")
    ends = [token.end() for token in _TOKEN.finditer(split) if token[0] in words]
    last = "up to the last recognised word" if ends else f"first {FALLBACK_LENGTH} characters"
    return {
        "without brackets": bare,
        "without qualifiers and weights": plain,
        "split at dashes": split,
        last: split[: ends[-1] if ends else FALLBACK_LENGTH].rstrip(),
    }


def description(name: str, words: Collection[str]) -> str:
    return reduction_steps(name, words).popitem()[1]


def is_covered(name: str, words: Collection[str]) -> bool:
    """Whether a recognised word, and not the length limit, ends the name's description."""
    return any(token in words for token in _TOKEN.findall(_unbracketed(name.lower())))


def function_gist(comment: str) -> str:
    """A FUNCTION comment's words alone, without evidence tags and citations."""
    return " ".join(_TOKEN.findall(_CITATION.sub(" ", comment.lower())))


def telling_keywords(keywords: Iterable[str]) -> frozenset[str]:
    return frozenset(keywords) - TECHNICAL_KEYWORDS


def _unbracketed(text: str) -> str:
    kept, depth = [], 0
    for piece in _BRACKET.split(text):
        if piece in {"(", "[", "{"}:
            depth += 1
        elif piece in {")", "]", "}"}:
            depth = max(depth - 1, 0)
        elif not depth:
            kept.append(piece)
    return "".join(kept)
