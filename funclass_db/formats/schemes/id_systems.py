"""Databases whose ids say their own lineage, so that no scheme needs to list them."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ...scheme import Scheme, SchemeClass

CAZY_FAMILY = re.compile(r"(?:GH|GT|PL|CE|AA|CBM)[0-9]+(?:_[0-9A-Za-z_]+)?")
TC_NUMBER = re.compile(r"[1-9]\.[A-Z](?:\.[0-9]+){3}")


class _IdSystem(NamedTuple):
    form: re.Pattern[str]
    last_level: re.Pattern[str]
    top_level: Mapping[str, str]


_SYSTEMS = (
    _IdSystem(
        CAZY_FAMILY,
        re.compile(r"_.*|[0-9]+$"),
        {
            "GH": "Glycoside hydrolases",
            "GT": "Glycosyltransferases",
            "PL": "Polysaccharide lyases",
            "CE": "Carbohydrate esterases",
            "AA": "Auxiliary activities",
            "CBM": "Carbohydrate-binding modules",
        },
    ),
    _IdSystem(
        TC_NUMBER,
        re.compile(r"\.[^.]+$"),
        {
            "1": "Channels/pores",
            "2": "Electrochemical potential-driven transporters",
            "3": "Primary active transporters",
            "4": "Group translocators",
            "5": "Transmembrane electron carriers",
            "6": "Membrane transporter metabolons",
            "8": "Accessory factors involved in transport",
            "9": "Incompletely characterized transport systems",
        },
    ),
)


def with_lineages(scheme: Scheme, labels: Collection[str], *, is_curated: bool) -> Scheme:
    """The scheme with the labels and their ancestors, if nearly all are CAZy's or TCDB's ids.

    Unless it `is_curated`, a class that it has already gains the name or parent that it lacks.
    """
    for system in _SYSTEMS:
        ids = sorted(filter(system.form.fullmatch, labels))
        if ids and len(ids) >= 0.75 * len(labels):
            break
    else:
        return scheme
    changed: dict[str, SchemeClass] = {}

    def place(class_id: str) -> tuple[str, ...]:
        if class_id in scheme.replaced:
            return scheme.replaced[class_id]
        old = scheme.classes.get(class_id)
        if class_id not in changed and not (old and is_curated):
            above = system.last_level.sub("", class_id)
            parents = () if above == class_id else place(above)
            new = old or SchemeClass(class_id)
            name = new.name if new.name not in ("", class_id) else system.top_level.get(class_id)
            changed[class_id] = new._replace(name=name or "", parents=new.parents or parents)
        return (class_id,)

    for each in ids:
        place(each)
    if not changed:
        return scheme
    classes = {**scheme.classes, **changed}
    return Scheme(classes.values(), scheme.notation, scheme.release, scheme.replaced)
