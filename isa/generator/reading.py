"""Matches the operands in LLVM's text with the fields of the word that hold them."""

import re
from dataclasses import dataclass
from functools import cache

from model import Encoding, Field, Holds, Sample

# What is put after an instruction, to show in its text if it has a literal of its own.
LITERAL = 0x1234
REGISTERS = re.compile(r"(?:-|\||sext\()*([vsa])(?:(\d+)|\[(\d+):(\d+)\])(\.[lh])?[|)]?")
# The fields for which the text has `off` when they are not used.
OPTIONAL = ("vdata", "vaddr", "saddr")


@dataclass(frozen=True)
class Token:
    """Registers in an instruction's text."""

    file: str
    first: int
    count: int
    high_half: bool


@dataclass(frozen=True)
class Found:
    """An operand: the field that holds it, how the field's value is to be read, its registers, and which word it is."""

    field: str
    kind: str
    count: int
    place: int


def operand_words(encoding: Encoding, sample: Sample) -> list[str]:
    return [word for word in sample.words if word.partition(":")[0] not in encoding.modifier_keys]


@cache
def token(word: str) -> Token | None:
    match = REGISTERS.fullmatch(word)
    if match is None:
        return None
    first, last = (match[2], match[2]) if match[2] else (match[3], match[4])
    return Token(match[1], int(first), int(last) - int(first) + 1, match[5] == ".h")


def kind_of(field: Field, word: int, token: Token) -> str | None:
    """How `field` must be read to give `token`, or None if it holds something else."""
    value = field.bits.get(word) * field.scale
    if value == 0 or field.is_immediate:
        return None
    if token.file == "s":
        return "scalar" if token.first == value else None
    if field.holds is Holds.SCALAR:
        return None
    if field.holds is Holds.ODD_VECTOR:
        return "other-parity" if token.first == value + 1 else None
    if field.holds is Holds.SOURCE:
        value -= 256
    if token.first == value:
        return "vgpr" if token.file == "v" else "agpr"
    return "half" if token.high_half and token.first == value - 128 else None


def spells(field: Field, sample: Sample, word: str) -> bool:
    if not field.is_immediate or not re.fullmatch(field.spelling, word):
        return False
    return not re.fullmatch(r"\d+|0x\w+", word) or int(word, 0) == field.bits.get(sample.word)


def explain(encoding: Encoding, sample: Sample, word: str, place: int, earlier: list[Found]) -> Found | None:
    if word in ("vcc", "vcc_lo"):
        return Found("vcc", "scalar", 2 if word == "vcc" else 1, place)
    if word in (hex(LITERAL), hex(LITERAL << 32 | LITERAL)):
        return Found("literal", "scalar", 1 if word == hex(LITERAL) else 2, place)
    if word == "off":
        return Found("", "off", 1, place)
    used = {operand.field for operand in earlier}
    registers = token(word)
    for field in sorted(encoding.fields, key=lambda field: field.name in used):
        if registers and (kind := kind_of(field, sample.word, registers)):
            return Found(field.name, kind, registers.count, place)
        if not registers and spells(field, sample, word):
            return Found(field.name, "immediate", 1, place)
    return None


def operands(encoding: Encoding, sample: Sample) -> list[Found] | None:
    """The sample's operands in order, or None if its text has one that no field explains or that is not allowed."""
    if "/*" in sample.text or "invalid" in sample.text:
        return None
    found: list[Found] = []
    for place, word in enumerate(operand_words(encoding, sample)):
        operand = explain(encoding, sample, word, place, found)
        if operand is None:
            return None
        # Wait counters are several words for one field.
        if not (found and operand.kind == "immediate" and found[-1].field == operand.field):
            found.append(operand)
    return [with_field(encoding, operand, found) if operand.kind == "off" else operand for operand in found]


def with_field(encoding: Encoding, off: Found, found: list[Found]) -> Found:
    """Gives an `off` its field. They are counted from the last, as data that is not there may go unsaid."""
    if encoding.name.startswith("exp"):
        return Found(f"vsrc{off.place - 1}", "off", 1, off.place)
    present = {field.name for field in encoding.fields} - {operand.field for operand in found}
    later = sum(operand.kind == "off" and operand.place > off.place for operand in found)
    return Found([name for name in OPTIONAL if name in present][-1 - later], "off", 1, off.place)
