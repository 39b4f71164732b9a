"""The two ways to ask LLVM: its disassembler through the C API, and its assembler as a program."""

import ctypes
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from model import WAVE64, Generation, Sample

LLVM = Path(__file__).resolve().parents[2] / ".tools" / "llvm-23"
TRIPLE = "amdgcn-amd-amdhsa"
WORD_BYTES = 25


def processors() -> list[str]:
    """Every real processor that LLVM knows, oldest first."""
    command = [str(LLVM / "bin" / "clang-23"), "-target", TRIPLE, "--print-supported-cpus"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True)
    names = re.findall(r"^\s*(gfx[0-9a-f]+)$", printed.stdout + printed.stderr, re.MULTILINE)
    return sorted(names, key=lambda name: (len(name), Generation.of(name), name))


class Disassembler:
    """For gfx8 and later: LLVM aborts if asked to disassemble gfx6 or gfx7."""

    def __init__(self, processor: str) -> None:
        library = ctypes.CDLL(str(LLVM / "lib" / "libLLVM-23.so"))
        for part in ("TargetInfo", "TargetMC", "Disassembler"):
            library[f"LLVMInitializeAMDGPU{part}"]()
        text, pointer, size = ctypes.c_char_p, ctypes.c_void_p, ctypes.c_uint64
        create = library.LLVMCreateDisasmCPUFeatures
        create.restype = pointer
        create.argtypes = [text, text, text, pointer, ctypes.c_int, pointer, pointer]
        self._decode = library.LLVMDisasmInstruction
        self._decode.restype = size
        self._decode.argtypes = [pointer, text, size, size, text, size]
        self._text = ctypes.create_string_buffer(2048)

        self.generation = generation = Generation.of(processor)
        halves = ",+real-true16" if generation >= Generation.GFX11 else ""
        has_wave32 = generation >= Generation.GFX10
        has_wave64 = not processor.startswith("gfx125")
        self._contexts = [
            create(TRIPLE.encode(), processor.encode(), f"+wavefrontsize{lanes}{halves}".encode(), None, 0, None, None)
            for lanes in (32 if has_wave32 else 64, 64 if has_wave64 else 32)
        ]

    def __call__(self, word: int) -> Sample | None:
        context = self._contexts[WAVE64.is_on(word)]
        code = word.to_bytes(WORD_BYTES, "little")
        length: int = self._decode(context, code, WORD_BYTES, 0, self._text, len(self._text))
        # Some image instructions have two blanks behind the mnemonic.
        text = self._text.value.decode().partition(";")[0].strip().replace("  ", " ")
        return Sample(word, length // 4, text) if length else None


def assemble(processor: str, lines: Iterable[str]) -> list[Sample]:
    """The lines that the processor has, as LLVM encodes and prints them. The rest are dropped."""
    command = [
        str(LLVM / "bin" / "clang-23"),
        "-cc1as",
        "-triple",
        TRIPLE,
        "-target-cpu",
        processor,
        "-filetype",
        "asm",
        "-show-encoding",
    ]
    printed = subprocess.run(
        command, input="\n".join(lines), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, check=False
    )
    samples = []
    for text, listed in re.findall(r"^\s*(.*?)\s*; encoding: \[(.*)\]$", printed.stdout, re.MULTILINE):
        code = bytes(int(byte, 16) for byte in listed.split(","))
        samples.append(Sample(int.from_bytes(code, "little"), len(code) // 4, text.partition(";")[0].strip()))
    return samples
