"""What a gene's calls add to its annotation, and where they disagree with it."""

import re
from collections.abc import Iterator, Sequence

from ...results import Call, Disagreement, Outcome
from ...scheme import Scheme
from ...settings import THRESHOLDS
from ..entries.identifiers import GO_ID, is_accession
from ..genomes.qualifiers import Qualifiers, ascii_line
from ..schemes.notation import EC_NUMBER, complete_ec
from .annotations import call_notes, is_own

SURE = THRESHOLDS["high"]
"""The confidence at which a call may name a product."""

_LEAST_IDENTITY, _LEAST_COVERAGE = 0.5, 0.8
"""For a hit to lend its name."""
_GO_QUALIFIERS = {
    "molecular_function": "GO_function",
    "biological_process": "GO_process",
    "cellular_component": "GO_component",
}
_NO_NAME = re.compile(
    r"(?:(?:conserved|putative|probable) )*(?:hypothetical|uncharacteri[sz]ed|unknown|unnamed)\b.*"
    r"|(?:predicted|putative) protein|protein of unknown function.*|UPF[0-9]+ .*",
    re.IGNORECASE,
)
_EC_IN_TEXT = re.compile(r"\bEC[: ]([1-7][-.0-9n]*)")


class GeneAnnotator:
    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self.disagreements: list[Disagreement] = []

    def additions(self, outcome: Outcome, stated: Qualifiers) -> Qualifiers:
        """Those that the gene lacks. Nothing is added that would contradict the `stated`."""
        calls = self._without_other_enzymes(outcome, stated)
        added = [
            *self._product(outcome, calls, stated),
            *self._ec_numbers(calls, stated),
            *self._go_terms(calls, stated),
            *(("inference", each) for call in calls for each in _inferences(outcome, call)),
            *(("note", each) for each in call_notes(outcome)),
        ]
        had = {(key.lower(), ascii_line(value)) for key, value in stated}
        return [(k, v) for k, v in dict.fromkeys(added) if (k.lower(), ascii_line(v)) not in had]

    def _without_other_enzymes(self, outcome: Outcome, stated: Qualifiers) -> Sequence[Call]:
        """An EC number that the file lacks is a further activity only if all of its own agree."""
        numbers = _stated_numbers(stated)
        called = [call for call in outcome.calls if EC_NUMBER.fullmatch(call.class_id)]
        agreeing = [(n, call) for n in numbers for call in called if self._agree(n, call.class_id)]
        if {number for number, _ in agreeing} == set(numbers):
            return outcome.calls
        others = [call for call in called if call not in [each for _, each in agreeing]]
        self.disagreements += [
            Disagreement(
                outcome.submission.name, "EC_number", ", ".join(numbers), c.class_id, c.confidence
            )
            for c in others
        ]
        return [call for call in outcome.calls if call not in others]

    def _agree(self, stated: str, called: str) -> bool:
        return any(_is_under(e, called) or _is_under(called, e) for e in self._spellings(stated))

    def _spellings(self, number: str) -> tuple[str, ...]:
        """A number, and those that it was transferred to."""
        return number, *self._scheme.replaced.get(number, ())

    def _ec_numbers(self, calls: Sequence[Call], stated: Qualifiers) -> Iterator[tuple[str, str]]:
        own = [complete_ec(value.strip()) for key, value in stated if key.lower() == "ec_number"]
        for call in calls:
            is_known = any(_is_under(each, call.class_id) for each in own)
            if EC_NUMBER.fullmatch(call.class_id) and not is_known:
                yield "EC_number", call.class_id

    def _go_terms(self, calls: Sequence[Call], stated: Qualifiers) -> Iterator[tuple[str, str]]:
        """Less those that a stated term implies."""
        terms = [call for call in calls if GO_ID.fullmatch(call.class_id)]
        own = set(_stated_terms(stated))
        known = own | self._scheme.closure(each for each in own if each in self._scheme)
        terms = [call for call in terms if call.class_id not in known]
        yield from (("db_xref", call.class_id) for call in terms)
        for call in terms:
            if call.branch in _GO_QUALIFIERS:
                yield _GO_QUALIFIERS[call.branch], f"{call.class_id} - {call.name} [Evidence IEA]"

    def _product(
        self, outcome: Outcome, calls: Sequence[Call], stated: Qualifiers
    ) -> Iterator[tuple[str, str]]:
        own = ",".join(value for key, value in stated if key.lower() == "product").strip()
        if (own and not _NO_NAME.fullmatch(own)) or not (named := self._name(outcome, calls)):
            return
        name, confidence = named
        if own:
            query = outcome.submission.name
            self.disagreements.append(Disagreement(query, "product", own, name, confidence))
        yield ("note", f"funclass: suggested product: {name}") if own else ("product", name)

    def _name(self, outcome: Outcome, calls: Sequence[Call]) -> tuple[str, float] | None:
        """By its one enzyme, by a close hit, or by its one activity; with the confidence."""
        sure = [call for call in calls if call.confidence >= SURE and self._is_specific(call)]
        enzymes = [call for call in calls if EC_NUMBER.fullmatch(call.class_id)]
        activities = [
            c for c in sure if GO_ID.fullmatch(c.class_id) and c.name.endswith(" activity")
        ]
        names = [
            *((call.name, call) for call in sure if [call] == enzymes),
            *((_name_of_hit(outcome, call), call) for call in sure),
            *((call.name.removesuffix(" activity"), call) for call in sure if [call] == activities),
        ]
        found = ((_as_product(name), call.confidence) for name, call in names if name)
        return next(found, None)

    def _is_specific(self, call: Call) -> bool:
        if EC_NUMBER.fullmatch(call.class_id):
            return not call.class_id.endswith("-")
        return call.class_id not in self._scheme.children


def _name_of_hit(outcome: Outcome, call: Call) -> str:
    """If it is close. A lab's own protein has a header, which need not be a name."""
    hit = call.best_hit
    coverage = min(hit.query_coverage or 0, hit.subject_coverage or 0)
    is_close = (hit.identity or 0) >= _LEAST_IDENTITY and coverage >= _LEAST_COVERAGE
    is_named = (
        is_close and not is_own(outcome, hit.subject) and not _NO_NAME.fullmatch(call.hit_name)
    )
    return call.hit_name if is_named else ""


def _inferences(outcome: Outcome, call: Call) -> Iterator[str]:
    """A lab's own protein is in no database that could be cited."""
    if subject := call.best_hit.subject:
        cited = (
            "" if is_own(outcome, subject) or not is_accession(subject) else f":UniProtKB:{subject}"
        )
        yield f"similar to AA sequence{cited}"
    elif domains := outcome.submission.domains:
        yield from (f"protein motif:InterPro:{each}" for each in domains)
    else:
        yield "non-experimental evidence, no additional details recorded"


def _stated_numbers(stated: Qualifiers) -> list[str]:
    """Bakta has them among its cross-references, and RAST in the product."""
    found = []
    for key, value in stated:
        if key.lower() == "ec_number":
            found.append(value.strip())
        elif key.lower() in ("product", "db_xref", "dbxref"):
            found += _EC_IN_TEXT.findall(value)
    return list(dict.fromkeys(filter(None, map(complete_ec, found))))


def _stated_terms(stated: Qualifiers) -> Iterator[str]:
    for key, value in stated:
        if key.lower().startswith(("go_", "db_xref", "dbxref", "ontology_term")):
            yield from (f"GO:{each}" for each in re.findall(r"(?:GO:|\|)([0-9]{7})\b", value))


def _is_under(number: str, above: str) -> bool:
    """Whether an EC number is the same as another, or lies below it."""
    return f"{number}.".startswith(above.rstrip(".-") + ".")


def _as_product(name: str) -> str:
    """Products start in lower case, but for symbols such as DNA, L-lactate and RecA."""
    first_word = re.match(r"[A-Z][a-z]{2,}(?![A-Za-z0-9])", name)
    return name[0].lower() + name[1:] if first_word else name
