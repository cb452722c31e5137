"""The curated baseline: InterPro's own mapping from domains to GO terms."""

from collections.abc import Sequence
from typing import ClassVar

from ..errors import InputError
from ..records import Query, Verdict
from ..settings import Settings
from .domains import NO_DOMAIN, Domains, domains_of
from .knowledge import Knowledge
from .protocol import LOWEST_SCORE

NO_MAPPED_DOMAIN = "no mapped domain"
_SHOWN_DOMAINS = 12


class Interpro2go:
    """It takes only the ontology from the base. A term is as sure as its surest domain."""

    revision: ClassVar[int] = 1

    def __init__(self, knowledge: Knowledge, settings: Settings) -> None:
        if knowledge.scheme.notation != "ontology":
            raise InputError(
                f"interpro2go calls GO terms, and {knowledge.content.version} has none"
            )
        self._knowledge, self._mapping = knowledge, knowledge.interpro2go()
        if not self._mapping:
            raise InputError("no interpro2go mapping is cached; try `funclass fetch interpro2go`")

    def predict(self, queries: Sequence[Query]) -> list[Verdict]:
        return [self._verdict(each) for each in domains_of(queries, self._knowledge)]

    def _verdict(self, domains: Domains) -> Verdict:
        scores: dict[str, float] = {}
        table = []
        for domain, support in sorted(domains.support.items(), key=lambda item: -item[1]):
            if support >= LOWEST_SCORE and (terms := self._terms(domain)):
                scores = dict.fromkeys(self._knowledge.scheme.closure(terms), support) | scores
                table.append({"InterPro": domain, "support": support, "terms": "; ".join(terms)})
        if not scores:
            return Verdict(reason=NO_MAPPED_DOMAIN if domains.support else NO_DOMAIN)
        evidence = {"Mapped domains": table[:_SHOWN_DOMAINS]}
        return Verdict(dict(sorted(scores.items())), domains.grounds, evidence)

    def _terms(self, domain: str) -> list[str]:
        """As the base's release has them. A term that was split says nothing certain."""
        scheme, terms = self._knowledge.scheme, set()
        for term in self._mapping.get(domain, ()):
            successors = (term,) if term in scheme else scheme.replaced.get(term, ())
            if len(successors) == 1 and successors[0] in scheme:
                terms.add(successors[0])
        return sorted(terms)
