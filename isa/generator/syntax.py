"""Learns what an opcode's text has besides its registers, by changing the bits of its samples."""

from dataclasses import dataclass
from functools import cache

import notations
from model import Ask, Bits, Encoding, Field, Modifier, Sample, gather, scatter
from notations import Notation, Number, Spell
from reading import Found, operand_words, operands

LITERAL_CODE, INVERSE_TWO_PI = 255, 248
# Up to this many bits, every value is tried for every opcode. Wider modifiers that start alike are taken to be alike.
FEW_BITS = 5


@dataclass(frozen=True)
class Spelling:
    """How an operand reads: the type of its constants, the bit for each source modifier, or an immediate's number."""

    attributes: tuple[tuple[str, str], ...] = ()
    number: Number | None = None


Tables = dict[tuple[Modifier, tuple[str | None, ...]], Notation]


class Syntax:
    """The experiments on one opcode."""

    def __init__(self, ask: Ask, encoding: Encoding, samples: list[Sample], tables: Tables) -> None:
        self.encoding, self.samples, self.tables = encoding, samples, tables
        self.fields = {field.name: field for field in encoding.fields}

        @cache
        def ask_once(word: int) -> Sample | None:
            sample = ask(word)
            return sample if sample and sample.mnemonic == samples[0].mnemonic and "/*" not in sample.text else None

        self.ask = ask_once
        self.taken = 0
        for sample in (samples[0], samples[-1]):
            for operand in operands(encoding, sample) or ():
                if operand.field in self.fields and operand.kind != "off":
                    self.taken |= self.fields[operand.field].bits.put(0, -1)

    def operand_text(self, word: int, sample: Sample, operand: Found, is_last: bool = False) -> str | None:
        """What stands in an operand's place in the text of another word."""
        changed = self.ask(word)
        if changed is None:
            return None
        rest = operand_words(self.encoding, changed)[operand.place :]
        if is_last:
            return " ".join(rest)
        # An operand that is not spelt leaves fewer words.
        return rest[0] if len(rest) + operand.place == len(operand_words(self.encoding, sample)) else ""

    def spelling(self, sample: Sample, operand: Found) -> Spelling:
        field = self.fields.get(operand.field)
        if operand.kind == "off" or operand.field == "vcc":
            return Spelling()
        if field and field.is_immediate:
            return Spelling(number=self.immediate(sample, operand, field))
        attributes = {"type": self.number_type(sample, operand, field)}
        if field:
            attributes |= self.source_modifiers(sample, operand, field)
        return Spelling(tuple(each for each in attributes.items() if each != ("type", "b32")))

    def immediate(self, sample: Sample, operand: Found, field: Field) -> Number:
        is_last = operand == (operands(self.encoding, sample) or [])[-1]

        def spell(value: int) -> str | None:
            return self.operand_text(field.bits.put(sample.word, value), sample, operand, is_last)

        if field.name.endswith("offset"):
            return notations.offset(field.bits, spell, "offset:" if field.name == "named_offset" else "")
        return Number((field.bits,), False, notations.immediate(field.bits, spell))

    def source_modifiers(self, sample: Sample, operand: Found, field: Field) -> dict[str, str]:
        plain = operand_words(self.encoding, sample)[operand.place]
        found = {}
        changes = {f"-{plain}": "neg", f"|{plain}": "abs", f"sext({plain})": "sext", f"{plain[:-2]}.h": "half"}
        for bit in field.source_modifiers:
            if not self.taken >> bit & 1:
                # Where VCC follows, LLVM puts the closing bar behind that.
                text = (self.operand_text(sample.word ^ 1 << bit, sample, operand) or "").rstrip("|")
                if text != plain and text in changes:
                    found[changes[text]] = str(bit)
        return found

    def number_type(self, sample: Sample, operand: Found, field: Field | None) -> str:
        """Told by which literals LLVM marks as having an inline code, and by how many bits of one it prints."""
        if field and (field.name.endswith("dst") or field.bits.count < (8 if operand.kind == "scalar" else 9)):
            return "b32"
        if field is None and operand.count == 2:
            return "k64"
        after = Bits(32 * (sample.dwords - has_literal(self.encoding, sample)), 32)

        def text(code: int, literal: int = 0) -> str:
            word = after.put(field.bits.put(sample.word, code) if field else sample.word, literal)
            return self.operand_text(word, sample, operand) or ""

        def is_inline(literal: int) -> bool:
            return text(LITERAL_CODE, literal).startswith("lit(")

        inverse = text(INVERSE_TWO_PI) if field else ""
        if inverse.endswith("9532") or (not inverse and operand.count == 2):
            return "i64" if self.encoding.name[0] == "s" or (self.encoding.takes_literal and is_inline(5)) else "f64"
        if field and not (self.encoding.takes_literal and text(LITERAL_CODE, 0x4321)):
            return "b32"
        is_short = text(LITERAL_CODE, 0x12345678) == "0x5678"
        if not is_inline(0):
            return "u32" if text(LITERAL_CODE, 5) == "5" else "k32"
        for name, one in (("f16", 0x3C00), ("bf16", 0x3F80)):
            if is_inline(one):
                return name if is_inline(0x1_0005) else f"packed-{name}"
        return "splat-f16" if is_inline(0x3C00_3C00) else "i16" if is_short else "b32"

    def spell(self, modifier: Modifier) -> Spell:
        def spell(value: int) -> str | None:
            if modifier.highest is not None and value > modifier.highest:
                return None
            for sample in self.bases(modifier):
                if changed := self.ask(self.with_value(modifier, sample.word, value)):
                    return " ".join(filter(modifier.owns, changed.words))
            return None

        return spell

    @staticmethod
    def with_value(modifier: Modifier, word: int, value: int) -> int:
        changed = scatter(modifier.bits, word, value)
        return changed ^ modifier.coupled if changed != word else word

    def bases(self, modifier: Modifier) -> list[Sample]:
        """A modifier may be allowed, or spelt, only with some setting of the switches."""
        spelt = next((sample for sample in self.samples if any(map(modifier.owns, sample.words))), self.samples[0])
        return [spelt, self.samples[0], self.samples[-1]]

    def modifier(self, modifier: Modifier) -> Number | None:
        if scatter(modifier.bits, 0, -1) & self.taken:
            return None
        count, plain = sum(bits.count for bits in modifier.bits), gather(modifier.bits, self.samples[0].word)
        spell, prefix = self.spell(modifier), f"{modifier.name}:"
        first = (spell(plain), *(spell(plain ^ 1 << bit) for bit in range(count)))
        if not any(first):
            return None
        if modifier.name == "offset":
            return notations.offset(modifier.bits[0], spell, prefix)
        if modifier.name == "dpp8":
            return Number(modifier.bits, False, Notation("lanes", prefix))
        if count <= FEW_BITS or (modifier, first) not in self.tables:
            self.tables[modifier, first] = notations.simplest(notations.names_of(spell, range(1 << count)), prefix)
        return Number(modifier.bits, False, self.tables[modifier, first])

    def modifiers(self) -> tuple[tuple[str, Number], ...]:
        """In the order of a text that has as many as go together. The others keep their places."""
        own = {modifier: number for modifier in self.encoding.modifiers if (number := self.modifier(modifier))}

        def spelt_in(sample: Sample) -> list[Modifier]:
            return [modifier for word in sample.words for modifier in own if modifier.owns(word)]

        full = self.samples[0]
        for modifier in own:
            count = sum(bits.count for bits in modifier.bits)
            for bit in range(count):
                if not any(map(modifier.owns, full.words)):
                    value = gather(modifier.bits, full.word) ^ 1 << bit
                    changed = self.ask(self.with_value(modifier, full.word, value))
                    full = changed if changed and len(spelt_in(changed)) > len(spelt_in(full)) else full
        spelt = spelt_in(full)
        in_order = iter(dict.fromkeys(spelt))
        return tuple((it.name, own[it]) for it in (next(in_order) if it in spelt else it for it in own))

    def refused_bits(self, spelt: int) -> int:
        """The bits of modifiers that the opcode lacks, and that LLVM wants clear."""
        mask = 0
        for modifier in self.encoding.modifiers:
            mask = scatter(modifier.bits, mask, -1)
        for field in self.encoding.fields:
            mask |= sum(1 << bit for bit in field.source_modifiers)
        mask &= ~(spelt | self.taken)
        for switch in self.encoding.switches:
            if any(map(switch.is_on, (sample.word for sample in self.samples))):
                mask = switch.bits.put(mask, 0)
        word = self.samples[0].word
        each = (1 << bit for bit in range(mask.bit_length()) if (mask & ~word) >> bit & 1)
        return sum(bit for bit in each if self.ask(word | bit) is None)


def has_literal(encoding: Encoding, sample: Sample) -> bool:
    return any(operand.field == "literal" for operand in operands(encoding, sample) or ())
