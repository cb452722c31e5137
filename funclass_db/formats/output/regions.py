"""Each region of each call, in the protein's own coordinates: as GFF3, BED or FASTA."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote

from ...records import Region
from ...results import Call, Outcome
from ...scheme import full_title
from .tables import one_line

_RESERVED = re.compile(r"[%;=&,]")
_SPACE = re.compile(r"\s")
_LINE = 60


def _regions(outcome: Outcome) -> list[tuple[Region, Call]]:
    """From the N-terminus on. A run from before format 2 judged only whole proteins."""
    length = len(outcome.submission.sequence)
    whole = (Region(1, length),) if length else ()
    found = [(region, call) for call in outcome.calls for region in call.regions or whole]
    return sorted(found, key=lambda each: each[0])


def gff3(outcomes: Iterable[Outcome]) -> Iterator[str]:
    yield "##gff-version 3\n"
    for outcome in outcomes:
        if not (regions := _regions(outcome)):
            continue
        seqid = quote(one_line(outcome.submission.name), safe=".:^*$@!+_?-|").replace("~", "%7E")
        length = max(len(outcome.submission.sequence), *(region.end for region, _ in regions))
        yield f"##sequence-region {seqid} 1 {length}\n"
        for number, (region, call) in enumerate(regions, 1):
            attributes = {
                "ID": f"{outcome.submission.name}.region{number}",
                "Name": call.name or call.class_id,
                "Ontology_term": call.class_id if call.class_id.startswith("GO:") else "",
                "class": call.class_id,
                "best_hit": call.best_hit.subject,
                "partial": "true" if call.partial else "",
            }
            text = ";".join(f"{key}={_escaped(each)}" for key, each in attributes.items() if each)
            place = f"{region.start}\t{region.end}\t{call.confidence}"
            yield f"{seqid}\tfunclass\tpolypeptide_region\t{place}\t.\t.\t{text}\n"


def _escaped(value: str) -> str:
    return _RESERVED.sub(lambda found: quote(found[0]), one_line(value))


def bed(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """BED counts from 0, leaves the end out, and scores up to 1000."""
    for outcome in outcomes:
        for (start, end), call in _regions(outcome):
            name, class_id = _word(outcome.submission.name), one_line(call.class_id)
            yield f"{name}\t{start - 1}\t{end}\t{class_id}\t{round(1000 * call.confidence)}\t.\n"


def fasta(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """Classes that share a region share its record, so that no id is repeated."""
    for outcome in outcomes:
        query, notes = outcome.submission, dict[Region, str]()
        for region, call in _regions(outcome):
            note = f" [{full_title(call.class_id, call.name)}, confidence {call.confidence:.2f}]"
            notes[region] = notes.get(region, "") + one_line(note)
        for (start, end), note in notes.items():
            if residues := query.sequence[start - 1 : end]:
                yield f">{_word(query.name)}/{start}-{end}{note}\n"
                yield from (
                    f"{residues[at : at + _LINE]}\n" for at in range(0, len(residues), _LINE)
                )


def _word(name: str) -> str:
    return _SPACE.sub("_", one_line(name))


WRITERS: dict[str, Callable[[Iterable[Outcome]], Iterator[str]]] = {
    "gff3": gff3,
    "bed": bed,
    "region-fasta": fasta,
}
