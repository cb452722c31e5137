"""What each method declares that it uses. Shared code asks here, and never tests a name."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError, NotFoundError
from ..records import ANNOTATION, DOMAINS, HOMOLOGY
from ..settings import Settings

if TYPE_CHECKING:
    from .protocol import Method


class Declaration(NamedTuple):
    path: str
    """Of the class. It is imported late: most load numerical libraries, and `explain` must not."""
    sources: tuple[str, ...] | None
    """The evidence that it reads; None for all there is."""
    settings: tuple[str, ...] = ()
    """Those that it reads, of the ones that not every method has."""
    own_levels: bool = False
    """The accuracy level acts inside its algorithm, which makes one call, and is no threshold."""

    def load(self) -> "type[Method]":
        module, attribute = self.path.split(".")
        method: type[Method] = getattr(import_module(f".{module}", __package__), attribute)
        return method


_FROM_DOMAINS = (HOMOLOGY, DOMAINS, ANNOTATION)
_PROFILES = ("profiles", "profiles_digest")
_PER_TERM = ("feature_selection", "weighted_interpro", "min_proteins", *_PROFILES)
METHODS = {
    "weighted": Declaration("weighted.Weighted", None, ("taxon", *_PROFILES)),
    "funclass": Declaration("funclass.Funclass", (HOMOLOGY, ANNOTATION), own_levels=True),
    "best-hit": Declaration("transfer.BestHit", (HOMOLOGY,)),
    "vote": Declaration("transfer.Vote", (HOMOLOGY,)),
    "interpro2go": Declaration("interpro2go.Interpro2go", _FROM_DOMAINS, _PROFILES),
    "svm": Declaration("per_term.Svm", _FROM_DOMAINS, _PER_TERM),
    "smo": Declaration("per_term.Smo", _FROM_DOMAINS, _PER_TERM),
    "adaboost": Declaration("per_term.AdaBoost", _FROM_DOMAINS, _PER_TERM),
}
FREQUENCY = "frequency"
CONTROLS = {FREQUENCY: Declaration("frequency.Frequency", ())}
"""Methods for evaluation alone."""


def declared(name: str, *, controls: bool = True) -> Declaration:
    known = METHODS | CONTROLS if controls else METHODS
    if name not in known:
        raise NotFoundError("method", name, known)
    return known[name]


def for_method(settings: Settings, name: str) -> Settings:
    """The settings for that method, with those that it does not use back at their defaults."""
    unused = {s for each in METHODS.values() for s in each.settings} - {*declared(name).settings}
    return replace(settings, method=name, **{each: getattr(Settings(), each) for each in unused})


def refuse_unused(settings: Settings, names: Sequence[str]) -> None:
    """Refuse a setting that none of these methods would heed."""
    heeded = [asdict(for_method(settings, name)) for name in names]
    for setting, value in asdict(settings).items():
        if setting != "method" and all(each[setting] != value for each in heeded):
            users = ", ".join(name for name, each in METHODS.items() if setting in each.settings)
            option = setting.replace("_", "-")
            raise InputError(f"--{option} applies to {users}, not to {', '.join(names)}")
