"""Turn the entry points into one object file that needs neither Numba nor Python to run."""

import functools
from collections.abc import Callable
from typing import Any, get_type_hints

import llvmlite.binding as llvm
import numba
from numba import types

from . import entry
from .machine import OPTIONS


def object_code(machine: Any) -> bytes:
    module = llvm.parse_assembly("")
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    exported = {}
    for function in entry.EXPORTED:
        name, assembly = _assembly(function)
        part = llvm.parse_assembly(assembly)
        part.triple, part.data_layout = module.triple, module.data_layout
        module.link_in(part)
        exported[name] = f"funclass_{function.__name__}"
    # Once the rest is private, LLVM sees that nothing raises and drops the calls into Python.
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name in exported:
            symbol.name = exported[symbol.name]
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2))
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))


@functools.cache
def _assembly(function: Callable[..., int]) -> tuple[str, str]:
    """The name that Numba gives an entry point, and its LLVM IR."""
    hints = get_type_hints(function, include_extras=True)
    del hints["return"]
    signature = types.int64(*map(_numba_type, hints.values()))
    compiled = numba.cfunc(signature, **OPTIONS)(function)
    return compiled.native_name, compiled.inspect_llvm()


def _numba_type(hint: Any) -> Any:
    if hint is int:
        return types.int64
    if hasattr(hint, "__metadata__"):
        return types.CPointer(getattr(types, hint.__metadata__[0]))
    if hasattr(hint, "_fields"):
        fields = get_type_hints(hint, include_extras=True).values()
        return types.BaseTuple.from_types([_numba_type(field) for field in fields], hint)
    return types.CPointer(_numba_type(hint.__args__[0]))  # a sequence
