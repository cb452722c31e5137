"""Run the kernels from machine code kept in the cache.

Importing Numba and loading its own cache takes longer than most searches. So Numba is used
once, to produce an object file, and later runs link that file with llvmlite alone.
"""

import ctypes
import functools
import hashlib
import sys
import threading
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from .. import progress
from ..support import cache

_linking = threading.Lock()


def prepare() -> Any:
    """Link the kernels, compiling them first if the cache has none for this processor."""
    with _linking:
        return _engine()


def call(kernel: str, *arguments: int | Sequence[Any]) -> int:
    """Run a function of `kernels.entry` without the GIL.

    An argument is an integer, a record of `layout`, or a list of such records.
    """
    address = prepare().get_function_address(f"funclass_{kernel}")
    packed = [a if isinstance(a, int) else np.array(_words(a), np.uint64) for a in arguments]
    function = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(packed))(address)
    return int(function(*map(_words, packed)))


@functools.cache
def source_hash() -> str:
    """Names the code that wrote a cached item: kernels must never read another's layout."""
    here = Path(__file__).parent
    sources = [here / f"{name}.py" for name in ("layout", "native", "segments", "index")]
    sources += sorted(here.glob("kernels/*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


def _words(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.ctypes.data
    return [_words(item) for item in value] if isinstance(value, Sequence) else value


def _host() -> tuple[str, str, str]:
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine(triple: str, cpu: str, features: str) -> Any:
    target = llvm.Target.from_triple(triple)
    # The relocation models that LLVM's run-time linker supports, as Numba chooses them.
    reloc = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(
        cpu, features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True
    )


def code_key() -> str:
    """All that the machine code depends on. Biopython gives it BLOSUM62."""
    versions = [version(package) for package in ("numba", "llvmlite", "numpy", "biopython")]
    return f"{source_hash()} {versions} {sys.version} {_host()}"


@functools.cache
def _engine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = target_machine(*_host())

    def build() -> cache.Arrays:
        progress.report("Compiling the search", 0, 1)
        from .kernels.compiler import object_code

        code = np.frombuffer(object_code(machine), np.uint8)
        progress.report("Compiling the search", 1, 1)
        return {"code": code}

    code = cache.arrays("kernels", code_key(), build)["code"]
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.tobytes()))
    engine.finalize_object()
    return engine
