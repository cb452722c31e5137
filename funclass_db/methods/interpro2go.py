"""The curated baseline: InterPro's own mapping from domains to GO terms."""

from collections.abc import Sequence
from typing import ClassVar

from ..errors import InputError
from ..evidence.base_view import BaseView
from ..evidence.domains import NO_DOMAIN, DomainSupport, domains_of
from ..records import ClassScores, Query
from ..settings import Settings
from .protocol import LOWEST_SCORE

NO_MAPPED_DOMAIN = "no mapped domain"
_SHOWN_DOMAINS = 12


class Interpro2go:
    """It takes only the ontology from the base. A term is as sure as its surest domain."""

    revision: ClassVar[int] = 2

    def __init__(self, view: BaseView, settings: Settings) -> None:
        if view.scheme.notation != "ontology":
            raise InputError(f"interpro2go calls GO terms, and {view.content.version} has none")
        self._view, self._mapping = view, view.interpro2go()
        if not self._mapping:
            raise InputError("no interpro2go mapping is cached; try `funclass fetch interpro2go`")

    def predict(self, queries: Sequence[Query]) -> list[ClassScores]:
        return [self._scored(each) for each in domains_of(queries, self._view)]

    def _scored(self, domains: DomainSupport) -> ClassScores:
        scores: dict[str, float] = {}
        table = []
        for domain, support in sorted(domains.support.items(), key=lambda item: -item[1]):
            if support >= LOWEST_SCORE and (terms := self._terms(domain)):
                scores = dict.fromkeys(self._view.scheme.closure(terms), support) | scores
                table.append({"InterPro": domain, "support": support, "terms": "; ".join(terms)})
        if not scores:
            return ClassScores(reason=NO_MAPPED_DOMAIN if domains.support else NO_DOMAIN)
        evidence = {"Mapped domains": table[:_SHOWN_DOMAINS]}
        return ClassScores(dict(sorted(scores.items())), domains.grounds, evidence)

    def _terms(self, domain: str) -> list[str]:
        """As the base's release has them. A term that was split says nothing certain."""
        scheme, terms = self._view.scheme, set()
        for term in self._mapping.get(domain, ()):
            successors = (term,) if term in scheme else scheme.replaced.get(term, ())
            if len(successors) == 1 and successors[0] in scheme:
                terms.add(successors[0])
        return sorted(terms)
