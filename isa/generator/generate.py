"""Writes isa/opcodes from experiments with LLVM 23. With --check, fails if what is there is stale."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import alu
import gfx6
import images
import llvm
import memory
from model import Ask, Encoding, Generation, Sample
from probe import Prober
from rows import OpcodeRow, rows
from writing import NotationNames, encoding_file, sets_file

FOLDER = Path(__file__).resolve().parents[1] / "opcodes"
# A longer prefix comes before a shorter one that it starts with.
ENCODINGS = sorted(alu.ENCODINGS + memory.ENCODINGS + images.ENCODINGS, key=lambda encoding: -encoding.mask)
# clang writes these for gfx13 with gfx12's opcodes, though its disassembler refuses them there.
COMPILED_FOR_GFX13 = {("sopp", "s_wait_bvhcnt"), ("vop1", "v_movrels_b32"), ("vop1", "v_movreld_b32")}

Table = frozenset[tuple[str, OpcodeRow]]


def encodings_of(processor: str) -> list[Encoding]:
    generation = Generation.of(processor)
    own = [each for each in ENCODINGS if each.generations[0] <= generation <= each.generations[1]]
    if generation >= Generation.GFX90A:
        return own
    # LLVM reads the bit for AGPRs there too, and the hardware does not.
    return [
        replace(
            each, switch_groups=tuple(tuple(it for it in group if it.name != "acc") for group in each.switch_groups)
        )
        for each in own
    ]


def plain_words(processor: str) -> list[Sample]:
    """A word of each opcode."""
    if Generation.of(processor) is Generation.GFX6:
        return gfx6.reassemble(processor, gfx8_experiments()[0])
    disassembler, encodings = llvm.Disassembler(processor), encodings_of(processor)
    return [plain for encoding in encodings for plain in Prober(disassembler, encoding).opcodes(encodings)]


def samples_of(processor: str, ask: Ask) -> dict[Encoding, list[Sample]]:
    encodings = encodings_of(processor)
    if Generation.of(processor) is Generation.GFX6:
        samples: dict[Encoding, list[Sample]] = {encoding: [] for encoding in encodings}
        for sample in plain_words(processor):
            samples[next(each for each in encodings if sample.word & each.mask == each.value)].append(sample)
        return samples
    probers = [Prober(ask, encoding) for encoding in encodings]
    return {
        prober.encoding: [sample for plain in prober.opcodes(encodings) for sample in prober.samples(plain)]
        for prober in probers
    }


def learn(processor: str, ask: Ask, samples: dict[Encoding, list[Sample]]) -> Table:
    return frozenset(
        (encoding.name, row)
        for encoding, own in samples.items()
        for row in rows(Generation.of(processor), Prober(ask, encoding).ask, encoding, own)
    )


@cache
def gfx8_experiments() -> tuple[list[Sample], list[Sample]]:
    """The samples of gfx8 that gfx6 may have, and all the words that were made of them."""
    disassembler, asked = llvm.Disassembler("gfx803"), list[Sample]()

    def recording(word: int) -> Sample | None:
        sample = disassembler(word)
        asked.extend([sample] if sample else [])
        return sample

    every = samples_of("gfx803", disassembler)
    samples = {encoding: own for encoding, own in every.items() if not encoding.name.endswith(("sdwa", "dpp16"))}
    plain = [sample for own in samples.values() for sample in own]
    # Experiments start from an opcode's first sample, which must be one that the assembler takes.
    accepted = {sample.text for sample in gfx6.reassemble("gfx700", plain)}
    learn("gfx803", recording, {it: sorted(own, key=lambda it: it.text not in accepted) for it, own in samples.items()})
    return plain, plain + asked


def table(processor: str) -> Table:
    is_gfx6 = Generation.of(processor) is Generation.GFX6
    ask: Ask = gfx6.Assembled(processor, gfx8_experiments()[1]) if is_gfx6 else llvm.Disassembler(processor)
    return learn(processor, ask, samples_of(processor, ask))


def opcodes(processor: str) -> frozenset[Sample]:
    return frozenset(plain_words(processor))


def files(sets: list[list[str]], tables: list[Table]) -> dict[str, str]:
    set_names = [processors[0] for processors in sets]
    gfx12 = tables[set_names.index("gfx1200")]
    borrowed = {(name, row) for name, row in gfx12 if (name, row.mnemonic) in COMPILED_FOR_GFX13}
    members: dict[str, dict[OpcodeRow, list[int]]] = {encoding.name: {} for encoding in ENCODINGS}
    for index, own in enumerate(tables):
        for name, row in own | borrowed if set_names[index].startswith("gfx13") else own:
            members[name].setdefault(row, []).append(index)
    notations = NotationNames()
    texts = {f"{each.name}.txt": encoding_file(each, members[each.name], set_names, notations) for each in ENCODINGS}
    return texts | {"processors.txt": sets_file(sets), "notations.txt": notations.file()}


def fresh_files() -> dict[str, str]:
    """Processors with the same opcodes make one instruction set, whose first processor gives its rows."""
    processors, sets = llvm.processors(), dict[frozenset[Sample], list[str]]()
    gfx8_experiments()
    with ProcessPoolExecutor() as pool:
        for processor, own in zip(processors, pool.map(opcodes, processors), strict=True):
            sets.setdefault(own, []).append(processor)
        return files(list(sets.values()), list(pool.map(table, [own[0] for own in sets.values()])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check: bool = parser.parse_args().check

    fresh = fresh_files()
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
