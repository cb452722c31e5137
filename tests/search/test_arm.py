"""The search's machine code for Arm: compiled for Linux and macOS, and run under emulation."""

import functools
import os
import shutil
import struct
import subprocess
from collections.abc import Sequence
from pathlib import Path

import llvmlite.binding as llvm
import numpy as np
import pytest
from support import MYCOPLASMA, QUERIES, mutated, protein

from funclass_db.formats.entries.reader import read_entries
from funclass_db.formats.sequences.reader import read_sequences
from funclass_db.search import Searcher, SequenceTargets, native
from funclass_db.search.kernels.compiler import object_code

LINUX = "aarch64-unknown-linux-gnu", "generic"
MACOS = "arm64-apple-darwin", "apple-m1"
COMPILER, EMULATOR = "aarch64-linux-gnu-gcc", "qemu-aarch64"
ADDRESS = 1 << 36


@functools.cache
def code_for(triple, cpu):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return object_code(native.target_machine(triple, cpu, ""))


class Emulator:
    """Stands in for `native.call`: the arrays go into a file that the Arm program maps."""

    def __init__(self, folder):
        self.program, self.file, self.called = folder / "caller", folder / "memory", set()
        (kernels := folder / "kernels.o").write_bytes(code_for(*LINUX))
        sources = Path(__file__).with_name("arm_caller.c"), kernels
        subprocess.run([COMPILER, "-static", "-o", self.program, *sources, "-lm"], check=True)

    def __call__(self, kernel, *arguments):
        memory, placed = bytearray(), {}

        def place(array):
            if id(array) not in placed:
                memory.extend(bytes(-len(memory) % 64))
                placed[id(array)] = array, len(memory)
                memory.extend(array.tobytes())
            return ADDRESS + placed[id(array)][1]

        def words(value):
            if isinstance(value, Sequence):
                return [words(item) for item in value]
            return place(value) if isinstance(value, np.ndarray) else value

        given = [
            a if isinstance(a, int) else place(np.array(words(a), np.uint64)) for a in arguments
        ]
        self.file.write_bytes(memory)
        command = EMULATOR, self.program, self.file, str(ADDRESS), kernel
        result = subprocess.check_output([*command, *(f"{each:d}" for each in given)])
        after = self.file.read_bytes()
        for array, start in placed.values():
            if array.flags.writeable:
                array[...] = np.ndarray(array.shape, array.dtype, after, start)
        self.called.add(kernel)
        return int(result)


def test_the_kernels_compile_for_linux_and_macos_on_arm():
    linux, macos = code_for(*LINUX), code_for(*MACOS)
    assert struct.unpack_from("<4s14xH", linux) == (b"\x7fELF", 183)  # EM_AARCH64
    assert struct.unpack_from("<II", macos) == (0xFEEDFACF, 0x0100000C)  # Mach-O, ARM64
    for code in (linux, macos):
        assert all(f"funclass_{k}\0".encode() in code for k in ("search", "sort_seeds"))
        assert b"PyErr" not in code
        assert b"NRT_" not in code


@pytest.mark.skipif(
    not (os.environ.get("CI") or (shutil.which(COMPILER) and shutil.which(EMULATOR))),
    reason=f"needs {COMPILER} and {EMULATOR}",
)
def test_a_search_on_arm_gives_the_same_hits(tmp_path, monkeypatch):
    targets = {each.accession: each.sequence for each in read_entries(MYCOPLASMA)}
    targets["long"] = protein("long", 9000)  # its score needs the wide cells
    queries = [*(each.sequence for each in read_sequences(QUERIES)), mutated(targets["long"], 20)]

    def search():
        return Searcher(SequenceTargets(targets), threads=1).search(queries)

    here, emulator = search(), Emulator(tmp_path)
    monkeypatch.setenv("FUNCLASS_CACHE", str(tmp_path / "cache"))  # so that Arm builds the index
    monkeypatch.setattr(native, "call", emulator)
    assert search() == here
    assert emulator.called == {"sort_seeds", "fill_flanks", "search"}
    assert sum(map(len, here)) > len(queries)
