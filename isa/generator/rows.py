"""Sums up an opcode's samples as a row: each operand, and the switches that its width depends on."""

from dataclasses import dataclass

import meaning
from model import Encoding, Sample, Switch
from reading import operands


@dataclass(frozen=True)
class Rule:
    """A number for each setting of the switches, the first being the lowest bit. None where LLVM refuses."""

    switches: tuple[Switch, ...]
    values: tuple[int | None, ...]


@dataclass(frozen=True)
class Slot:
    access: str
    field: str
    kind: str


@dataclass(frozen=True)
class OpcodeRow:
    opcode: int
    mnemonic: str
    dwords: Rule
    lds: Rule
    effect: str
    # A width of 0 leaves the operand out, and None is that of a lane mask.
    operands: tuple[tuple[Slot, Rule | None], ...]


def simplest_rule(switches: tuple[Switch, ...], settings: list[int], values: list[int]) -> Rule:
    """Drops each switch that the values do not need. A setting has a bit for each switch."""
    if len(set(values)) == 1:
        return Rule((), (values[0],))

    def explains(mask: int) -> bool:
        seen: dict[int, int] = {}
        return all(
            seen.setdefault(setting & mask, value) == value for setting, value in zip(settings, values, strict=True)
        )

    needed = (1 << len(switches)) - 1
    if not explains(needed):
        raise ValueError("a width changes with no switch")
    for bit in reversed(range(len(switches))):
        if explains(needed & ~(1 << bit)):
            needed &= ~(1 << bit)
    kept = [bit for bit in range(len(switches)) if needed >> bit & 1]
    table: list[int | None] = [None] * (1 << len(kept))
    for setting, value in zip(settings, values, strict=True):
        table[sum((setting >> bit & 1) << place for place, bit in enumerate(kept))] = value
    return Rule(tuple(switches[bit] for bit in kept), tuple(table))


def widths(encoding: Encoding, sample: Sample) -> dict[Slot, int | None]:
    found = operands(encoding, sample)
    if found is None:
        raise ValueError(f"no field of {encoding.name} explains a register of `{sample.text}`")
    slots: dict[Slot, int | None] = {
        Slot(meaning.access(sample, operand, place), operand.field, operand.kind): operand.count
        for place, operand in enumerate(found)
    }
    if sample.mnemonic.startswith("s_setreg"):  # the only instructions whose immediate comes first
        slots = dict(reversed(slots.items()))
    for access, name, width in meaning.hidden(sample.mnemonic, found):
        slots[Slot(access, name, "hidden")] = width
    return slots


def in_order(samples: list[dict[Slot, int | None]]) -> list[Slot]:
    """Every slot of the samples, in an order that agrees with each of them."""
    order: list[Slot] = []
    for slots in sorted(samples, key=len, reverse=True):
        place = 0
        for slot in slots:
            if slot not in order:
                order.insert(place, slot)
            place = order.index(slot) + 1
    return order


def witnesses(encoding: Encoding, settings: list[int], field: str) -> list[int]:
    """The samples that a field's width is learnt from.

    Where an image's data and address do not go together, LLVM prints default widths for both. So each is learnt from
    the samples that leave the other as it was found.
    """
    if not encoding.is_image or len(encoding.switch_groups) == 1:
        return list(range(len(settings)))
    data = (1 << len(encoding.switch_groups[0])) - 1
    fixed, usual = (~data, settings[0]) if field == "vdata" else (data, settings[-1])
    return [index for index, setting in enumerate(settings) if (setting ^ usual) & fixed == 0]


def row(encoding: Encoding, opcode: int, samples: list[Sample]) -> OpcodeRow:
    mnemonic = samples[0].mnemonic
    samples = [sample for sample in samples if sample.mnemonic == mnemonic]
    switches = encoding.switches
    settings = [sum(switch.is_on(sample.word) << bit for bit, switch in enumerate(switches)) for sample in samples]
    each = [widths(encoding, sample) for sample in samples]

    def rule(values: list[int], field: str = "") -> Rule:
        kept = witnesses(encoding, settings, field)
        try:
            return simplest_rule(switches, [settings[index] for index in kept], [values[index] for index in kept])
        except ValueError as error:
            raise ValueError(f"{encoding.name} {mnemonic}: {error}") from None

    def width(slot: Slot) -> Rule | None:
        return None if each[0].get(slot, 0) is None else rule([slots.get(slot) or 0 for slots in each], slot.field)

    literal = sum(count or 0 for slot, count in each[0].items() if slot.field == "literal")
    return OpcodeRow(
        opcode,
        mnemonic,
        rule([sample.dwords - literal for sample in samples]),
        rule([int(meaning.uses_lds(sample)) for sample in samples]),
        meaning.effect(mnemonic),
        tuple((slot, own) for slot in in_order(each) if (own := width(slot)) != Rule((), (0,))),
    )


def rows(encoding: Encoding, samples: list[Sample]) -> frozenset[OpcodeRow]:
    by_opcode: dict[int, list[Sample]] = {}
    for sample in samples:
        by_opcode.setdefault(encoding.opcode_of(sample.word), []).append(sample)
    return frozenset(row(encoding, opcode, own) for opcode, own in by_opcode.items())
