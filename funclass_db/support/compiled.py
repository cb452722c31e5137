"""Loops compiled by Numba, with their machine code kept in our cache.

Numba's own cache lies beside the source or in the home folder, and fails where neither can be
written. Ours is also checksummed and evicted.
"""

import functools
import hashlib
import pickle
import re
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from . import cache

Function = TypeVar("Function", bound=Callable[..., Any])
_KIND = "compiled"


def compiled(*, inline: bool = False) -> Callable[[Function], Function]:
    """`numba.njit`, cached and without Python's lock. `inline` puts it into compiled callers."""

    def decorate(function: Function) -> Function:
        dispatcher: Any = numba.njit(nogil=True, inline="always" if inline else "never")(function)
        dispatcher._cache = _MachineCode(function)
        return cast(Function, dispatcher)

    return decorate


class _MachineCode(NullCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._sources = _source_hash(function.__module__)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        if (stored := cache.find(_KIND, self._key(sig, target_context.codegen()))) is None:
            return None
        return CompileResult._rebuild(target_context, *pickle.loads(stored["code"].data))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # addresses, which hold only in this process
            code = np.frombuffer(dumps(cres._reduce()), np.uint8)
            cache.arrays(_KIND, self._key(sig, cres.codegen), lambda: {"code": code})

    def _key(self, signature: Any, codegen: Any) -> str:
        tools = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        return f"{self._name} {self._sources} {signature} {tools} {codegen.magic_tuple()}"


@functools.cache
def _source_hash(name: str) -> str:
    """Of a module and of those that it imports from: their constants and records are built in."""
    module = sys.modules[name]
    source = Path(str(module.__file__)).read_text("utf-8")
    content = hashlib.sha256(source.encode())
    for relative in re.findall(r"^from (\.\S*) import", source, re.MULTILINE):
        content.update(Path(str(import_module(relative, module.__package__).__file__)).read_bytes())
    return content.hexdigest()
