"""Learns how LLVM spells a number: an offset, a modifier's choice, wait counters, a message."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from model import Bits, scatter

# The text of a value, or None if LLVM refuses it.
Spell = Callable[[int], str | None]
Names = tuple[tuple[int, str], ...]

RADIXES: dict[str, Callable[[int], str]] = {
    "decimal": str,
    "hex": hex,
    "hex-above-10": lambda value: hex(value) if value > 10 else str(value),
    "hex-above-64": lambda value: hex(value) if value > 64 else str(value),
}


@dataclass(frozen=True)
class Notation:
    """A value has its name if it has one, and else the prefix and the number in the style."""

    style: str
    prefix: str = ""
    names: Names = ()
    # For the style `parts`, where the prefix parts them: each one's mask and names, and the bits that LLVM passes over.
    parts: tuple[tuple[int, Names], ...] = ()
    ignored: int = 0


@dataclass(frozen=True)
class Number:
    """Where a number is in the word, and how it is spelt."""

    bits: tuple[Bits, ...]
    is_signed: bool
    notation: Notation


def names_of(spell: Spell, values: Iterable[int]) -> Names:
    return tuple((value, text) for value in values if (text := spell(value)) is not None)


def simplest(texts: Names, usual_prefix: str) -> Notation:
    """The prefix and radix that leave the fewest names."""
    prefixes = Counter(match[1] for _, text in texts if (match := re.fullmatch(r"(.*?)-?(0x\w+|\d+)", text)))
    choices = [
        Notation(style, prefix, tuple((value, text) for value, text in texts if text != prefix + radix(value)))
        for prefix in (usual_prefix, *(prefix for prefix, count in prefixes.items() if count > 16))
        for style, radix in RADIXES.items()
    ]
    return min(choices, key=lambda notation: len(notation.names))


def offset(bits: Bits, spell: Spell, prefix: str) -> Number:
    """An opcode may use fewer bits than the encoding has, and take the last for a sign."""
    zero = spell(0) or ""
    used = [(1 << bit, text) for bit in range(bits.count) if (text := spell(1 << bit)) not in (None, zero)]
    if "swizzle" in used[0][1]:
        style = "swizzle-with-modes" if "FFT" in (spell(0xE000) or "") else "swizzle"
        return Number((bits,), False, Notation(style, prefix, ((0, zero),)))
    count = used[-1][0].bit_length()
    texts = ((0, zero), *((-value if "-" in text else value, text) for value, text in used))
    return Number((Bits(bits.shift, count),), "-" in used[-1][1], simplest(texts, prefix))


def ranges(mask: int) -> tuple[Bits, ...]:
    return tuple(Bits(bit) for bit in range(16) if mask >> bit & 1)


def parts(spell: Spell, separator: str) -> Notation:
    """Such as `vmcnt(0) lgkmcnt(1)`. Each bit belongs to the part that it changes."""

    def split(value: int) -> dict[str, str] | None:
        text = spell(value)
        if text is None or text.startswith("0x"):
            return None
        each = [] if text == "0" else text.split(separator)
        return {part.partition("(")[0]: part for part in each}

    zero, masks, ignored = split(0) or {}, Counter[str](), 0
    for bit in range(16):
        if (changed := split(1 << bit)) == zero:
            ignored |= 1 << bit
        elif changed is not None:
            masks[next(key for key in zero | changed if zero.get(key) != changed.get(key))] += 1 << bit

    def names(key: str) -> Names:
        each = ((value, split(scatter(ranges(masks[key]), 0, value))) for value in range(1 << masks[key].bit_count()))
        return tuple((value, own.get(key, "")) for value, own in each if own is not None)

    own = {key: names(key) for key in masks}

    def joined(is_spelt: bool) -> int:
        first = {key: next((value for value, text in own[key] if bool(text) == is_spelt), 0) for key in own}
        return sum(scatter(ranges(masks[key]), 0, value) for key, value in first.items())

    in_order = tuple((masks[key], own[key]) for key in split(joined(True)) or ())
    return Notation("parts", separator, names_of(spell, [joined(False)]), in_order, ignored)


def immediate(bits: Bits, spell: Spell) -> Notation:
    """The notation of an operand that is no offset."""
    one = (spell(1) or "") + (spell(0) or "")
    if "hwreg" in one:
        whole = names_of(lambda id: spell(id | 31 << 11), range(64))
        return Notation("hwreg", names=tuple((id, text[6:-1]) for id, text in whole if "HW_REG" in text))
    if "sendmsg" in one:
        named = tuple(each for each in names_of(spell, range(min(1 << bits.count, 1024))) if "MSG_" in each[1])
        return Notation("message" if "127" in (spell(127) or "") else "message-with-operation", names=named)
    if "UC_VERSION" in one:
        versions = [version for version, text in names_of(spell, range(256)) if "UC_VERSION" in text]
        return Notation(
            "hex-above-255", names=names_of(spell, (it | flags << 13 for flags in range(8) for it in versions))
        )
    for sign, separator in (("instid", " | "), ("cnt(", " "), ("depctr", " ")):
        if sign in one:
            return parts(spell, separator)
    values = range(1 << bits.count) if bits.count <= 9 else (*range(70), 0x4321, 0xFFFF)
    return simplest(names_of(spell, values), "")
