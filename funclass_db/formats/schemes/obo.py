"""Ontologies in OBO format."""

import re
from collections.abc import Container

from ...scheme import Scheme, SchemeClass
from ..files.source import Source
from .building import final_successors, tell_implied
from .taxon_constraints import constraints_in

_TAG = re.compile(
    r"\n(id|name|namespace|is_a|alt_id|is_obsolete|replaced_by|relationship(?=: part_of ))"
    r"(?:(?<=relationship): part_of|:) *(.*)"
)
_HEADER_TAG = re.compile(r"^(data-version|date|default-namespace): *+(.*\S)", re.MULTILINE)
_NAME_END = re.compile(r" (?:!.*|\{\w+=[^{}]*\})$")
_MOST_OMITTED = 100


def is_obo(source: Source) -> bool:
    return bool(re.search(r"\Aformat-version:|^\[Term\] *$", source.head, re.MULTILINE))


def _header(source: Source) -> dict[str, str]:
    return dict(_HEADER_TAG.findall(source.head.partition("\n[")[0]))


def release_of(source: Source) -> str:
    header = _header(source)
    release = header.get("data-version") or header.get("date", "")
    dated = re.search(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", release)
    return dated[0] if dated else release


def read_obo(source: Source) -> Scheme:
    """The current terms, joined by `is_a` and by `part_of` within a branch."""
    default_branch = _header(source).get("default-namespace", "")
    terms: dict[str, SchemeClass] = {}
    successors: dict[str, tuple[str, ...]] = {}
    for line, chunk in source.chunks("\n[", 0):
        for stanza in chunk.split("\n["):
            if stanza.lstrip("[").startswith("Term]"):
                term, obsolete = _term(stanza, default_branch, successors)
                if not term.id or term.id in terms:
                    fault = f"repeats the id {term.id}" if term.id else "has no id"
                    raise source.error(f"this term {fault}", line)
                if not obsolete:
                    terms[term.id] = term
            line += stanza.count("\n") + 1
    replaced = final_successors(successors, terms)
    terms |= _omitted_parents(terms, replaced, source)
    classes = []
    for term in terms.values():
        parents = {p for p in term.parents if p in terms and terms[p].branch == term.branch}
        classes.append(term._replace(parents=tuple(sorted(parents))))
    return Scheme(classes, "ontology", release_of(source), replaced)


def _omitted_parents(
    terms: dict[str, SchemeClass], retired: Container[str], source: Source
) -> dict[str, SchemeClass]:
    """An excerpt lacks a few parents, a broken download many. Other ontologies' do not count."""
    prefixes = {term_id.rpartition(":")[0] for term_id in terms}
    omitted = {
        parent: SchemeClass(parent, branch=term.branch)
        for term in terms.values()
        for parent in term.parents
        if parent not in terms and parent not in retired and parent.rpartition(":")[0] in prefixes
    }
    if len(omitted) > _MOST_OMITTED or (omitted and source.ends_mid_line):
        raise source.error(f"the file is cut off: it lacks {len(omitted)} terms that are parents")
    tell_implied(omitted, source)
    return omitted


def _term(
    stanza: str, branch: str, successors: dict[str, tuple[str, ...]]
) -> tuple[SchemeClass, bool]:
    """A term, and whether it is obsolete. The ids that it retires go into `successors`."""
    term_id = name = ""
    obsolete = False
    parents, alternatives, replacements = [], [], []
    for tag, value in _TAG.findall(stanza):
        if tag == "name":
            name = _NAME_END.sub("", value.strip())
            name = re.sub(r"\\(.)", r"\1", name) if "\\" in name else name
            continue
        word = value.partition(" ")[0]
        if tag in ("is_a", "relationship"):
            parents.append(word)
        elif tag == "id":
            term_id = word
        elif tag == "namespace":
            branch = word
        elif tag == "alt_id":
            alternatives.append(word)
        elif tag == "replaced_by":
            replacements.append(word)
        else:
            obsolete = word == "true"
    for alternative in alternatives:
        successors[alternative] = (term_id,)
    if obsolete:
        successors[term_id] = tuple(replacements) or successors.get(term_id, ())
    return SchemeClass(term_id, name, tuple(parents), branch, constraints_in(stanza)), obsolete
