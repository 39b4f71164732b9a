"""Writes isa/opcodes from experiments with LLVM 23. With --check, fails if what is there is stale."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import alu
import gfx6
import llvm
import memory
from model import Encoding, Generation, Sample
from probe import probe
from rows import OpcodeRow, rows
from writing import encoding_file, sets_file

FOLDER = Path(__file__).resolve().parents[1] / "opcodes"
# A longer prefix comes before a shorter one that it starts with.
ENCODINGS = sorted(alu.ENCODINGS + memory.ENCODINGS, key=lambda encoding: -encoding.mask)

Table = frozenset[tuple[str, OpcodeRow]]


def encodings_of(processor: str) -> list[Encoding]:
    generation = Generation.of(processor)
    return [each for each in ENCODINGS if each.generations[0] <= generation <= each.generations[1]]


def disassembled(processor: str) -> dict[Encoding, list[Sample]]:
    disassembler, encodings = llvm.Disassembler(processor), encodings_of(processor)
    return {encoding: probe(disassembler, encoding, encodings) for encoding in encodings}


@cache
def gfx8_samples() -> list[Sample]:
    return [sample for samples in disassembled("gfx803").values() for sample in samples]


def assembled(processor: str) -> dict[Encoding, list[Sample]]:
    samples: dict[Encoding, list[Sample]] = {encoding: [] for encoding in encodings_of(processor)}
    for sample in gfx6.reassemble(processor, gfx8_samples()):
        next(own for encoding, own in samples.items() if sample.word & encoding.mask == encoding.value).append(sample)
    return samples


def add_compiled_for_gfx13(samples: dict[Encoding, list[Sample]]) -> None:
    """clang writes these for gfx13 with gfx12's opcodes, though its disassembler refuses them there."""
    disassembler, encodings = llvm.Disassembler("gfx1200"), encodings_of("gfx1200")
    for name, mnemonics in (("sopp", ("s_wait_bvhcnt",)), ("vop1", ("v_movrels_b32", "v_movreld_b32"))):
        encoding = next(each for each in samples if each.name == name)
        older = probe(disassembler, encoding, encodings)
        samples[encoding] += [sample for sample in older if sample.mnemonic.startswith(mnemonics)]


def table(processor: str) -> Table:
    samples = assembled(processor) if Generation.of(processor) is Generation.GFX6 else disassembled(processor)
    if processor.startswith("gfx13"):
        add_compiled_for_gfx13(samples)
    return frozenset((encoding.name, row) for encoding, own in samples.items() for row in rows(encoding, own))


def files(tables: dict[str, Table]) -> dict[str, str]:
    """Processors with the same rows make one instruction set."""
    sets: dict[Table, list[str]] = {}
    for processor, own in tables.items():
        sets.setdefault(own, []).append(processor)
    members: dict[str, dict[OpcodeRow, list[int]]] = {encoding.name: {} for encoding in ENCODINGS}
    for index, own in enumerate(sets):
        for name, row in own:
            members[name].setdefault(row, []).append(index)
    set_names = [processors[0] for processors in sets.values()]
    texts = {f"{each.name}.txt": encoding_file(each, members[each.name], set_names) for each in ENCODINGS}
    return texts | {"processors.txt": sets_file(list(sets.values()))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check: bool = parser.parse_args().check

    processors = llvm.processors()
    with ProcessPoolExecutor() as pool:
        fresh = files(dict(zip(processors, pool.map(table, processors), strict=True)))
    present = {path.name: path.read_text() for path in FOLDER.iterdir()}
    stale = sorted(name for name in fresh.keys() | present.keys() if fresh.get(name) != present.get(name))
    if check and stale:
        sys.exit(f"stale in isa/opcodes: {', '.join(stale)}; run `make opcodes`")
    for name in stale:
        if name in fresh:
            (FOLDER / name).write_text(fresh[name])
        else:
            (FOLDER / name).unlink()


if __name__ == "__main__":
    main()
