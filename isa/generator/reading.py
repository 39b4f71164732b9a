"""Matches the registers in LLVM's text with the fields of the word that hold their numbers."""

import re
from dataclasses import dataclass
from functools import cache

from model import Encoding, Field, Holds, Sample

# What is put after an instruction, to show in its text if it has a literal of its own.
LITERAL = 0x1234


@dataclass(frozen=True)
class Token:
    """Registers, `vcc` or `literal` in an instruction's text."""

    file: str
    first: int
    count: int
    high_half: bool = False


@dataclass(frozen=True)
class Found:
    """An operand: the field that holds it, how the field's value is to be read, and its registers."""

    field: str
    kind: str
    count: int


@cache
def tokens(operands: str) -> tuple[Token, ...]:
    found = []
    for word in re.findall(r"\b\w+(?:\[\d+:\d+\]|\.h)?", operands):
        if word == "a16":  # a modifier, not an AGPR
            continue
        if one := re.fullmatch(r"([vsa])(\d+)(\.h)?", word):
            found.append(Token(one[1], int(one[2]), 1, bool(one[3])))
        elif run := re.fullmatch(r"([vsa])\[(\d+):(\d+)\]", word):
            found.append(Token(run[1], int(run[2]), int(run[3]) - int(run[2]) + 1))
        elif word in ("vcc", "vcc_lo"):
            found.append(Token("vcc", 0, 2 if word == "vcc" else 1))
        elif word == hex(LITERAL) or word == hex(LITERAL << 32 | LITERAL):
            found.append(Token("literal", 0, 1 if word == hex(LITERAL) else 2))
        elif word == "exec_hi":  # a field that is switched off, where LLVM does not take it so
            found.append(Token(word, 0, 1))
    return tuple(found)


def kind_of(field: Field, word: int, token: Token) -> str | None:
    """How `field` must be read to give `token`, or None if it holds something else."""
    value = field.bits.get(word) * field.scale
    if value == 0 or field.is_immediate:
        return None
    if token.file == "s":
        return "scalar" if token.first == value else None
    if token.file not in ("v", "a") or field.holds is Holds.SCALAR:
        return None
    if field.holds is Holds.ODD_VECTOR:
        return "other-parity" if token.first == value + 1 else None
    if field.holds is Holds.SOURCE:
        value -= 256
    if token.first == value:
        return "vgpr" if token.file == "v" else "agpr"
    return "half" if token.high_half and token.first == value - 128 else None


def operands(encoding: Encoding, sample: Sample) -> list[Found] | None:
    """The sample's operands in order, or None if its text has a register that no field explains."""
    if "/*" in sample.text:  # LLVM's remark on an operand that is not allowed there
        return None
    found: list[Found] = []
    for token in tokens(sample.text.partition(" ")[2]):
        if token.file in ("vcc", "literal"):
            found.append(Found(token.file, "scalar", token.count))
            continue
        used = {operand.field for operand in found}
        for field in sorted(encoding.fields, key=lambda field: field.name in used):
            if kind := kind_of(field, sample.word, token):
                # A compressed export prints each of its registers twice.
                if (operand := Found(field.name, kind, token.count)) not in found:
                    found.append(operand)
                break
        else:
            return None
    named = {operand.field for operand in found}
    taken = {field.bits.shift for field in encoding.fields if field.name in named}
    for field in encoding.fields:
        if field.is_immediate and field.bits.get(sample.word) and field.bits.shift not in taken:
            found.append(Found(field.name, "signed" if field.holds is Holds.SIGNED else "unsigned", 1))
    return found
