"""The vocabulary of the generator: where an encoding keeps its parts, and what LLVM said of a word."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cached_property

# Blanks and commas part words, unless they are in brackets. The brackets around a list of image addresses do not count.
WORD = re.compile(r"(?:[^\s,\[\](){}]|(?<=\S)\[[^\]]*\]|\((?:[^()]|\([^)]*\))*\)|\{[^}]*\})+")


class Generation(IntEnum):
    """Processors that lay their instructions out alike."""

    GFX6 = 1  # and gfx7
    GFX8 = 2
    GFX9 = 3
    GFX90A = 4  # and gfx94x, gfx950
    GFX10 = 5
    GFX11 = 6
    GFX12 = 7  # and later

    @staticmethod
    def of(processor: str) -> "Generation":
        if processor.startswith(("gfx90a", "gfx94", "gfx95")):
            return Generation.GFX90A
        major = int(processor[3:-2])
        return Generation[f"GFX{6 if major == 7 else min(major, 12)}"]


@dataclass(frozen=True)
class Bits:
    shift: int
    count: int = 1

    def get(self, word: int) -> int:
        return word >> self.shift & (1 << self.count) - 1

    def put(self, word: int, value: int) -> int:
        mask = (1 << self.count) - 1
        return word & ~(mask << self.shift) | (value & mask) << self.shift

    def __str__(self) -> str:
        return f"{self.shift}:{self.count}"


def gather(ranges: tuple[Bits, ...], word: int) -> int:
    """The number that several ranges hold, low bits first."""
    value = 0
    for bits in reversed(ranges):
        value = value << bits.count | bits.get(word)
    return value


def scatter(ranges: tuple[Bits, ...], word: int, value: int) -> int:
    for bits in ranges:
        word = bits.put(word, value)
        value >>= bits.count
    return word


class Holds(Enum):
    """What a field can hold. Which of these an opcode takes is found by experiment."""

    SCALAR = "a scalar register, or a constant"
    VECTOR = "a vector register, or for some opcodes a scalar"
    SOURCE = "a scalar or a constant, or from 256 up a vector register"
    ODD_VECTOR = "the upper bits of a VGPR whose parity is not that of the other destination"
    IMMEDIATE = "a number, which the text has as an operand"


@dataclass(frozen=True)
class Field:
    name: str
    bits: Bits
    holds: Holds
    scale: int = 1
    # The operand position under which s_set_vgpr_msb extends this field.
    position: str = "-"
    # The bits that may negate its operand, take the absolute value, sign-extend it or choose a half.
    source_modifiers: tuple[int, ...] = ()
    # For an immediate, a pattern of the words that spell it.
    spelling: str = ""

    @property
    def is_immediate(self) -> bool:
        return self.holds is Holds.IMMEDIATE


@dataclass(frozen=True)
class Modifier:
    """Bits that the text may spell behind the operands. Experiments find which opcodes have it, and how it reads."""

    name: str
    # Low bits first.
    bits: tuple[Bits, ...]
    # What its words start with, where that is not its name.
    keys: tuple[str, ...] = ()
    # LLVM crashes on higher values.
    highest: int | None = None
    # Other bits that have to change with its own.
    coupled: int = 0

    def owns(self, word: str) -> bool:
        return word.partition(":")[0] in (self.keys or (self.name,))


@dataclass(frozen=True)
class Switch:
    """A test on a word that may change which operands it has, or how wide they are."""

    name: str
    bits: Bits
    value: int = 1

    def is_on(self, word: int) -> bool:
        return self.bits.get(word) == self.value

    def turn(self, word: int, on: bool) -> int:
        if on == self.is_on(word):
            return word
        return self.bits.put(word, self.value if on else 0)


# The wave size is not in the instruction. It is kept past the longest one, to be tried like any other bit.
WAVE64 = Switch("wave64", Bits(192))


@dataclass(frozen=True, eq=False)
class Encoding:
    name: str
    generations: tuple[Generation, Generation]
    mask: int
    value: int
    # Low bits first.
    opcode: tuple[Bits, ...]
    fields: tuple[Field, ...]
    # Every combination within a group is tried.
    switch_groups: tuple[tuple[Switch, ...], ...] = ()
    # Bits that some opcodes need before LLVM accepts them.
    backgrounds: tuple[int, ...] = (0,)
    modifiers: tuple[Modifier, ...] = ()
    takes_literal: bool = False
    # A second value that the bits under the mask may have.
    other_value: int | None = None
    # For v_dual_*, which of the two instructions in the word this describes.
    half: str = "whole"

    @property
    def switches(self) -> tuple[Switch, ...]:
        return tuple(dict.fromkeys(switch for group in self.switch_groups for switch in group))

    @property
    def is_image(self) -> bool:
        return any(switch.name == "dmask0" for switch in self.switches)

    def word(self, opcode: int) -> int:
        return scatter(self.opcode, self.value, opcode)

    def opcode_of(self, word: int) -> int:
        return gather(self.opcode, word)

    @cached_property
    def modifier_keys(self) -> frozenset[str]:
        return frozenset(key for modifier in self.modifiers for key in modifier.keys or (modifier.name,))


@dataclass(frozen=True)
class Sample:
    """A word, with the length and text that LLVM gives it."""

    word: int
    dwords: int
    text: str

    @property
    def suffix(self) -> str:
        """What the text adds to the mnemonic to name the encoding."""
        name = self.text.partition(" ")[0]
        return next((suffix for suffix in ("_e64_dpp", "_e32", "_e64", "_dpp", "_sdwa") if name.endswith(suffix)), "")

    @cached_property
    def mnemonic(self) -> str:
        return self.text.partition(" ")[0].removesuffix(self.suffix)

    @cached_property
    def words(self) -> list[str]:
        """The operands and modifiers."""
        return WORD.findall(self.text.partition(" ")[2])


# Asks LLVM about a word. None if it is no instruction.
Ask = Callable[[int], Sample | None]
