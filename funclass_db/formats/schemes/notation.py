"""What the spelling of a class id says about its place in a scheme."""

import re
from collections.abc import Iterable

from ...limits import MAX_CLASS_DEPTH, MAX_NAME_LENGTH
from ...scheme import PATH_SEPARATOR, Notation, too_long

EC_NUMBER = re.compile(r"[1-7]\.(?:-\.-\.-|[0-9]+\.(?:-\.-|[0-9]+\.(?:-|n?[0-9]+)))")
DOTTED_ID = re.compile(r"[0-9]+(?:\.[0-9A-Za-z]+)*|[A-Z]{1,3}[0-9]*(?:\.[0-9]+)+")
ONTOLOGY_ID = re.compile(r"[A-Za-z][A-Za-z_]*:[0-9]+")

_EC_LEVELS = re.compile(r"([1-7](?:\.(?:n?[0-9]+|-)){0,3})\.?")


def complete_ec(text: str) -> str:
    """An EC number with all four levels, or nothing if the text is none.

    >>> complete_ec("1.5.3"), complete_ec("1.5.3.1.2")
    ('1.5.3.-', '')
    """
    found = _EC_LEVELS.fullmatch(text)
    number = found[1] + ".-" * (3 - found[1].count(".")) if found else ""
    return number if EC_NUMBER.fullmatch(number) else ""


def over_limit(label: str) -> str:
    """Why a label is too large to be a class; empty if it is not."""
    if len(label) <= MAX_CLASS_DEPTH:
        return ""
    if label.count("." if is_class_id(label) else PATH_SEPARATOR) >= MAX_CLASS_DEPTH:
        return f"class '{label:.60}...' is over {MAX_CLASS_DEPTH} levels deep"
    if len(label) > MAX_NAME_LENGTH:
        return too_long("class", label)
    return ""


def is_class_id(text: str) -> bool:
    """Whether the text is a code, not a name."""
    return any(form.fullmatch(text) for form in (DOTTED_ID, EC_NUMBER, ONTOLOGY_ID))


def notation_of(labels: Iterable[str]) -> Notation:
    """The notation that fits every label; paths fit anything. Empty labels do not count."""
    distinct = set(labels) - {""}
    forms: dict[Notation, re.Pattern[str]] = {
        "ontology": ONTOLOGY_ID,
        "ec": EC_NUMBER,
        "dotted": DOTTED_ID,
    }
    for notation, form in forms.items():
        if distinct and all(map(form.fullmatch, distinct)):
            return notation
    return "path"


def implied_parents(class_id: str, notation: Notation) -> tuple[str, ...]:
    """The parent that an id's spelling implies, if any.

    >>> implied_parents("2.7.1.-", "ec"), implied_parents("01.10", "dotted")
    (('2.7.-.-',), ('01',))
    """
    if notation == "ontology":
        return ()
    if notation == "ec":
        levels = [level for level in class_id.split(".") if level != "-"][:-1]
        return (".".join(levels + ["-"] * (4 - len(levels))),) if levels else ()
    parent = class_id.rpartition(PATH_SEPARATOR if notation == "path" else ".")[0]
    return (parent,) if parent else ()


def tidy_label(label: str) -> str:
    """A label with even spacing, and an EC number or GO id without its usual decorations.

    A `>` parts the levels of a path unless it is part of a name, as in `3'->5'` or `>10 kDa`.
    """
    label = " ".join(label.split())
    if ">" in label:
        levels = re.split(r" > " if "<" in label else r"(?<![-=])>(?![0-9=])", label)
        return PATH_SEPARATOR.join(filter(None, map(str.strip, levels)))
    if (
        label[:2].upper() == "EC"
        and "." in label
        and (number := complete_ec(label[2:].lstrip(" :")))
    ):
        return number
    return f"GO:{label[3:]}" if re.fullmatch(r"(?i)go[:_][0-9]{7}", label) else label
