"""Sums up an opcode's samples as a row: each operand, the switches that its width depends on, and the modifiers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import meaning
from model import Ask, Encoding, Generation, Sample, Switch, scatter
from notations import Number
from reading import Found, operands
from syntax import Spelling, Syntax, Tables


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
    # A compressed export names each of its registers twice, so an export's operands are told apart by their places.
    place: int = 0


@dataclass(frozen=True)
class Form:
    """All about an opcode but its number and name."""

    suffix: str
    dwords: Rule
    lds: Rule
    refused_bits: int
    # A width of 0 leaves the operand out, and None is that of a lane mask.
    operands: tuple[tuple[Slot, Rule | None, Spelling], ...]
    modifiers: tuple[tuple[str, Number], ...]


@dataclass(frozen=True)
class OpcodeRow:
    opcode: int
    mnemonic: str
    form: Form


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


def slots_of(encoding: Encoding, sample: Sample) -> dict[Slot, Found]:
    found = operands(encoding, sample)
    if found is None:
        raise ValueError(f"no field of {encoding.name} explains an operand of `{sample.text}`")
    is_export = encoding.name.startswith("exp")
    return {
        Slot(meaning.access(sample, operand), operand.field, operand.kind, operand.place if is_export else 0): operand
        for operand in found
    }


def widths(generation: Generation, sample: Sample, spelt: dict[Slot, Found]) -> dict[Slot, int | None]:
    hidden = meaning.hidden(generation, sample, len(spelt))
    own: dict[Slot, int | None] = {slot: operand.count for slot, operand in spelt.items()}
    return own | {Slot(access, name, "hidden"): width for access, name, width in hidden}


def in_order(samples: list[dict[Slot, int | None]]) -> list[Slot]:
    """Every slot of the samples, in an order that agrees with each of them. The slots of one field stay together."""
    order: list[Slot] = []
    for slots in sorted(samples, key=len, reverse=True):
        place = 0
        for slot in slots:
            if slot not in order:
                same = [
                    index for index, other in enumerate(order) if (other.field, other.place) == (slot.field, slot.place)
                ]
                order.insert(max(place, same[-1] + 1) if same else place, slot)
            place = order.index(slot) + 1
    return sorted(order, key=lambda slot: 5 if slot.kind == "hidden" else slot.place)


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


def form(generation: Generation, syntax: Syntax) -> Form:
    encoding, samples, switches = syntax.encoding, syntax.samples, syntax.encoding.switches
    settings = [sum(switch.is_on(sample.word) << bit for bit, switch in enumerate(switches)) for sample in samples]
    spelt = [slots_of(encoding, sample) for sample in samples]
    each = [widths(generation, sample, own) for sample, own in zip(samples, spelt, strict=True)]

    def rule(values: list[int], field: str = "") -> Rule:
        kept = witnesses(encoding, settings, field)
        return simplest_rule(switches, [settings[index] for index in kept], [values[index] for index in kept])

    def width(slot: Slot) -> Rule | None:
        return None if each[0].get(slot, 0) is None else rule([slots.get(slot) or 0 for slots in each], slot.field)

    def spelling(slot: Slot) -> Spelling:
        having = ((sample, own[slot]) for sample, own in zip(samples, spelt, strict=True) if slot in own)
        found = next((syntax.spelling(*first) for first in having), Spelling())
        unsaid = dict(meaning.attributes(samples[0].mnemonic, slot.field))
        return replace(found, attributes=tuple((unsaid | dict(found.attributes)).items()))

    slots = tuple((slot, own, spelling(slot)) for slot in in_order(each) if (own := width(slot)) != Rule((), (0,)))
    modifiers = syntax.modifiers()
    known = 0
    for _, number in modifiers:
        known = scatter(number.bits, known, -1)
    for *_, own_spelling in slots:
        known |= sum(1 << int(bit) for _, bit in own_spelling.attributes if bit.isdigit())
    literal = sum(count or 0 for slot, count in each[0].items() if slot.field == "literal")
    return Form(
        samples[0].suffix,
        rule([sample.dwords - literal for sample in samples]),
        rule([int(meaning.uses_lds(sample)) for sample in samples]),
        syntax.refused_bits(known),
        slots,
        modifiers,
    )


def rows(generation: Generation, ask: Ask, encoding: Encoding, samples: list[Sample]) -> Iterator[OpcodeRow]:
    by_opcode: dict[int, list[Sample]] = {}
    for sample in samples:
        by_opcode.setdefault(encoding.opcode_of(sample.word), []).append(sample)
    tables: Tables = {}
    for opcode, own in by_opcode.items():
        mnemonic = own[0].mnemonic
        syntax = Syntax(ask, encoding, [sample for sample in own if sample.mnemonic == mnemonic], tables)
        try:
            yield OpcodeRow(opcode, mnemonic, form(generation, syntax))
        except Exception as error:
            error.add_note(f"in {encoding.name}, for `{own[0].text}`")
            raise
