"""What a merge works on: two sides and their ancestor, each a version or a merge of several."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ...records import Cutoff
from ...scheme import Scheme
from ...store.backgrounds import Background
from ...store.content import Content, StoredInstance
from ...store.version_graph import GONE, VersionGraph, completed, followed
from ...store.version_links import ClassChange, ClassChanges
from .conflicts import Choice, Conflict, Referee


@dataclass
class Side:
    """It holds only the proteins that may differ between the versions that are merged."""

    base: str
    title: str
    scheme: Scheme
    closed_scheme: bool
    members: dict[str, StoredInstance]
    excluded: set[str]
    words: frozenset[str]
    collection: str
    label_source: str
    background: Background | None
    cutoffs: dict[str, Cutoff]
    inputs: dict[str, ClassChanges]
    """For each version that went into it, by `uid`, what every class has become here."""
    disputed: set[str] = field(default_factory=set)
    """In an ancestor that is a merge of several, the subjects of their conflicts."""

    @classmethod
    def of(cls, content: Content, accessions: Collection[str], *twins: str) -> Self:
        """`twins` are other versions with the same content."""
        version, members = content.version, content.members(accessions)
        same = {each: ClassChange(each) for each in content.scheme.classes}
        return cls(
            version.base,
            str(version),
            content.scheme,
            version.closed_scheme,
            members,
            content.excluded(set(accessions) - members.keys()),
            content.words,
            version.collection,
            version.label_source,
            content.background,
            dict(content.cutoffs),
            dict.fromkeys((version.uid, *twins), same),
        )

    def classes_in(self, later: "Side", graph: VersionGraph) -> ClassChanges:
        """What each class of this ancestor is in a side that descends from it."""
        known: dict[str, ClassChange] = {}
        for end, onwards in later.inputs.items():
            for start in sorted(self.inputs.keys() & graph.ancestors([end])):
                for old, change in graph.trace(graph.content(start), graph.content(end)).items():
                    if not (here := self.inputs[start].get(old, GONE)).merged:
                        known.setdefault(here.new, followed(change, onwards))
        return completed(known, self.scheme, later.scheme)


class Sides(NamedTuple):
    ancestor: Side | None
    ours: Side
    theirs: Side
    in_ours: ClassChanges
    in_theirs: ClassChanges
    """What each of the ancestor's classes is on that side."""
    referee: Referee

    def settle(self, kind: str, subject: str, first: str, last: str) -> Choice:
        conflict = Conflict(kind, subject, first, last, self.theirs.title)
        return self.referee(conflict, related=self.ancestor is not None)
