"""Evidence to class scores, one method a file or folder."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..errors import NotFoundError

if TYPE_CHECKING:
    from .protocol import Method

# Named, not imported: most load numerical libraries, which `--help` must not.
METHODS = {
    "weighted": "weighted.Weighted",
    "funclass": "funclass.Funclass",
    "best-hit": "transfer.BestHit",
    "vote": "transfer.Vote",
    "interpro2go": "interpro2go.Interpro2go",
    "svm": "per_term.Svm",
    "smo": "per_term.Smo",
    "adaboost": "per_term.AdaBoost",
}


def method_named(name: str) -> "type[Method]":
    if name not in METHODS:
        raise NotFoundError("method", name, METHODS)
    module, attribute = METHODS[name].split(".")
    method: type[Method] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return method
