"""The evidence codes and qualifiers of GO annotations, in one spelling."""

import re
from functools import lru_cache

EXPERIMENTAL = frozenset(
    {"EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "TAS", "IC", "HTP", "HDA", "HMP", "HGI", "HEP"}
)
"""The codes that CAFA counts as experimental."""
ECO_ID = re.compile(r"ECO:[0-9]{7}")
INDIRECT = {"RO:0002326": "contributes_to", "RO:0002325": "colocalizes_with"}

_CODE_OF_ECO = {
    **{"0000269": "EXP", "0000314": "IDA", "0000353": "IPI", "0000315": "IMP", "0000316": "IGI"},
    **{"0000270": "IEP", "0006056": "HTP", "0007005": "HDA", "0007001": "HMP", "0007003": "HGI"},
    **{"0007007": "HEP", "0000318": "IBA", "0000319": "IBD", "0000320": "IKR", "0000321": "IRD"},
    **{"0000250": "ISS", "0000266": "ISO", "0000247": "ISA", "0000255": "ISM", "0000317": "IGC"},
    **{"0000245": "RCA", "0000304": "TAS", "0000303": "NAS", "0000305": "IC", "0000307": "ND"},
    **{"0000501": "IEA", "0007669": "IEA", "0000256": "IEA", "0000265": "IEA", "0000322": "IEA"},
    **{"0000323": "IEA", "0000363": "IEA", "0000364": "IEA", "0000366": "IEA", "0007322": "IEA"},
}
CODES = frozenset(_CODE_OF_ECO.values())

_QUALIFIERS = re.compile(
    r"(?:NOT\b[ |]*)?(?:enables|contributes.to|coloc\w+.with|involved.in|located.in|part.of"
    r"|is.active.in|acts.upstream.of\w*)|NOT"
)


@lru_cache(maxsize=1024)
def evidence_code(text: str) -> str:
    """GO's code for `ida`, `IEA:InterPro` or `ECO:0000314`. Other text stays as it is."""
    prefix, _, number = text.strip().upper().replace("ECO_", "ECO:").partition(":")
    if prefix == "ECO":
        return _CODE_OF_ECO.get(number, f"ECO:{number}")
    return prefix if prefix in CODES else text


def is_evidence(cell: str) -> bool:
    return cell in CODES or bool(ECO_ID.fullmatch(cell))


@lru_cache(maxsize=1024)
def qualifiers_in(cell: str) -> tuple[str, ...]:
    named = re.sub(r"RO:[0-9]{7}", lambda found: INDIRECT.get(found[0], ""), cell).lower()
    joined = re.sub(r"\b(contributes|colocalizes) ", r"\1_", named).replace("not_", "not ")
    return tuple("NOT" if word == "not" else word for word in re.findall(r"\w+", joined))


def is_qualifier(cell: str) -> bool:
    return bool(_QUALIFIERS.fullmatch(cell))
