"""Prints made-up instructions that LLVM accepts for a processor, for the conformance test to decode.

Each line has a wave size, the bytes in hexadecimal, and LLVM's text. Most words are the generator's samples with bits
changed at random. The rest are random throughout, and would show an opcode or an encoding that the generator missed.
"""

import os
import resource
import sys
from collections.abc import Iterator
from random import Random
from tempfile import TemporaryFile

import gfx6
from extensions import SDWA
from generate import samples_of
from llvm import Disassembler
from model import WAVE64, Bits, Encoding, Generation, Sample, scatter

MUTANTS_OF_AN_OPCODE = 4
RANDOM_WORDS = 30_000
# The codes of inline constants, and those that ask for a literal.
CONSTANTS = (128, 192, 208, 240, 242, 247, 248, 254, 255, 255, 255)
# Literals that have an inline code as one type or another.
INLINE_LITERALS = (
    0,
    64,
    0xFFF0,
    0xFFFF_FFF0,
    0x3C00,
    0x3F80,
    0x3118,
    0x3F80_0000,
    0x3E22_F983,
    0x3FF0_0000,
    0x3C00_3C00,
)
# The fields of SDWA's dword that choose a part of a register. None of them may be all ones.
SELECTORS = (Bits(40, 3), Bits(43, 2), Bits(48, 3), Bits(56, 3))


def noise(random: Random, sparseness: int) -> int:
    """Each bit is set with a chance of one in 2 to the power of `sparseness`."""
    word = -1
    for _ in range(sparseness):
        word &= random.getrandbits(WAVE64.bits.shift + 1)
    return word


def mutants(encoding: Encoding, own: list[Sample], random: Random) -> Iterator[int]:
    """Words of one opcode: with any bits changed, with random modifiers, and with a constant for a source."""
    identity = encoding.mask | encoding.word(-1)
    sources = [field.bits for field in encoding.fields if "src" in field.name and field.bits.count >= 8]
    yield own[0].word
    for _ in range(MUTANTS_OF_AN_OPCODE + len(own) // 4):
        sample = random.choice(own)
        yield sample.word ^ noise(random, random.randint(1, 5)) & ~identity
        word = sample.word
        for modifier in random.sample(encoding.modifiers, min(len(encoding.modifiers), random.randint(1, 3))):
            word = scatter(modifier.bits, word, random.getrandbits(24))
        yield word
        if sources:
            literal = random.choice((*INLINE_LITERALS, *(random.getrandbits(bits) for bits in (16, 32, 32, 64, 64))))
            signs = sum(1 << bit for field in encoding.fields for bit in field.source_modifiers) & noise(random, 2)
            word = random.choice(sources).put(sample.word ^ signs, random.choice(CONSTANTS))
            yield Bits(32 * sample.dwords, 64).put(word, literal)


def words(processor: str, random: Random) -> Iterator[int]:
    for encoding, samples in samples_of(processor, Disassembler(processor)).items():
        by_opcode: dict[int, list[Sample]] = {}
        for sample in samples:
            by_opcode.setdefault(encoding.opcode_of(sample.word), []).append(sample)
        for own in by_opcode.values():
            yield from mutants(encoding, own, random)
    for _ in range(RANDOM_WORDS):
        yield noise(random, random.randint(1, 4)) & ~(0x3FFFF << 14) | random.getrandbits(18) << 14 | 1 << 31


def with_valid_selectors(word: int) -> int:
    if word & 0x8000_01FF == SDWA:
        for bits in SELECTORS:
            word = bits.put(word, bits.get(word) % ((1 << bits.count) - 1))
    return word


def survivors(disassembler: Disassembler, rest: list[int]) -> Iterator[Sample]:
    """LLVM crashes on some words. So a child process asks it, and after a crash another goes on with the next word."""
    while rest:
        with TemporaryFile(buffering=0) as file:
            if (child := os.fork()) == 0:
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                for sample in map(disassembler, rest):
                    file.write(f"{sample.dwords} {sample.text}\n".encode() if sample else b"\n")
                os._exit(0)
            os.waitpid(child, 0)
            file.seek(0)
            answers = file.read().decode().splitlines()
        for word, answer in zip(rest, answers, strict=False):
            if answer:
                yield Sample(word, int(answer[0]), answer[2:])
        rest = rest[len(answers) + 1 :]


def accepted(processor: str) -> list[Sample]:
    if Generation.of(processor) is Generation.GFX6:
        return gfx6.reassemble(processor, accepted("gfx803"))
    made_up = list(dict.fromkeys(map(with_valid_selectors, words(processor, Random(processor)))))
    # LLVM remarks on an operand that is not allowed where it stands.
    return [sample for sample in survivors(Disassembler(processor), made_up) if "/*" not in sample.text]


def main() -> None:
    for sample in accepted(sys.argv[1]):
        code = sample.word.to_bytes(32, "little")[: 4 * sample.dwords]
        print(64 if WAVE64.is_on(sample.word) else 32, code.hex(), sample.text, sep="\t")


if __name__ == "__main__":
    main()
