"""Prints made-up instructions that LLVM accepts for a processor, for the conformance test to decode.

Each line has a wave size, the bytes in hexadecimal, and LLVM's text. Most words are the generator's samples with bits
changed at random. The rest are random throughout, and would show an opcode or an encoding that the generator missed.
"""

import sys
from collections.abc import Iterator
from random import Random

import gfx6
from generate import disassembled
from llvm import Disassembler
from model import WAVE64, Generation, Sample

MUTANTS_OF_AN_OPCODE = 12
RANDOM_WORDS = 60_000
# Each is a special case of the first source: DPP8, SDWA, DPP, and the two literals.
SPECIAL_SOURCES = (233, 234, 249, 250, 254, 255)


def noise(random: Random, sparseness: int) -> int:
    """Each bit is set with a chance of one in 2 to the power of `sparseness`."""
    word = -1
    for _ in range(sparseness):
        word &= random.getrandbits(WAVE64.bits.shift + 1)
    return word


def words(processor: str, random: Random) -> Iterator[int]:
    for encoding, samples in disassembled(processor).items():
        by_opcode: dict[int, list[int]] = {}
        for sample in samples:
            by_opcode.setdefault(encoding.opcode_of(sample.word), []).append(sample.word)
        identity = encoding.mask | encoding.word(-1)
        sources = [field.bits for field in encoding.fields if field.name in ("src0", "ssrc0")]
        for own in by_opcode.values():
            yield own[0]
            for _ in range(MUTANTS_OF_AN_OPCODE + len(own) // 4):
                yield random.choice(own) ^ noise(random, random.randint(1, 5)) & ~identity
            for bits in sources:
                for source in SPECIAL_SOURCES:
                    for sparseness in (2, 4):
                        tail = noise(random, sparseness) & -1 << 32 * (bits.shift // 32 + 1)
                        yield bits.put(random.choice(own), source) ^ tail
    for _ in range(RANDOM_WORDS):
        yield noise(random, random.randint(1, 4)) & ~(0x3FFFF << 14) | random.getrandbits(18) << 14 | 1 << 31


def accepted(processor: str) -> list[Sample]:
    if Generation.of(processor) is Generation.GFX6:
        return gfx6.reassemble(processor, accepted("gfx803"))
    samples = map(Disassembler(processor), words(processor, Random(processor)))
    # LLVM remarks on an operand that is not allowed where it stands.
    return [sample for sample in samples if sample and "/*" not in sample.text]


def main() -> None:
    for sample in accepted(sys.argv[1]):
        code = sample.word.to_bytes(32, "little")[: 4 * sample.dwords]
        print(64 if WAVE64.is_on(sample.word) else 32, code.hex(), sample.text, sep="\t")


if __name__ == "__main__":
    main()
