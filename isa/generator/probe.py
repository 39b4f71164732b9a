"""Makes up words for every opcode, with a different register in each field, and keeps what LLVM accepts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from llvm import Disassembler
from model import Encoding, Field, Generation, Holds, Sample
from reading import LITERAL, kind_of, operands, tokens


def markers(index: int, field: Field) -> list[int]:
    """Values to try in a field. They are aligned, and bit 7 tells a register's half from a high register."""
    own = 8 + 4 * index
    match field.holds:
        case Holds.SOURCE:
            return [256 + 128 + own, own]
        case Holds.VECTOR:
            return [128 + own, own]
        case _:
            return [own // field.scale]


class Prober:
    def __init__(self, disassembler: Disassembler, encoding: Encoding) -> None:
        self.disassembler = disassembler
        self.encoding = encoding
        self.least_dwords = (encoding.mask.bit_length() + 31) // 32

    def ask(self, word: int) -> Sample | None:
        sample = self.disassembler(word)
        if sample is None or sample.dwords < self.least_dwords:  # a shorter instruction with the same start
            return None
        if self.encoding.half == "whole":
            return sample
        halves = sample.text.split(" :: ")
        return replace(sample, text=halves[self.encoding.half == "y"]) if len(halves) == 2 else None

    def samples(self, opcode: int) -> Iterator[Sample]:
        """A sample for each setting of the switches that LLVM accepts."""
        plain = self.first_accepted(opcode)
        if plain is None:
            return
        word = plain.word
        if self.encoding.is_image and "cmpswap" in plain.mnemonic:  # it wants two components
            word = self.encoding.switches[1].turn(word, True)
        if "literal" in self.encoding.extensions:
            dwords = max(field.bits.shift for field in self.encoding.fields) // 32 + 1
            word |= (LITERAL << 32 | LITERAL) << 32 * dwords
        tried = set()
        for group in self.encoding.switch_groups or ((),):
            for settings in product((False, True), repeat=len(group)):
                setting = word
                for switch, on in zip(group, settings, strict=True):
                    setting = switch.turn(setting, on)
                if setting not in tried:
                    tried.add(setting)
                    sample = self.filled(setting)
                    if sample and operands(self.encoding, sample) is not None:
                        yield sample

    def first_accepted(self, opcode: int) -> Sample | None:
        for background in self.encoding.backgrounds:
            if sample := self.ask(self.encoding.word(opcode) | background):
                return sample
        return None

    def filled(self, word: int) -> Sample | None:
        """The word with a marker in each field that shows in the text."""
        switched_off = {switch.bits for switch in self.encoding.switches if switch.is_on(word)}
        free = [(index, field) for index, field in enumerate(self.encoding.fields) if field.bits not in switched_off]
        registers = [(index, field) for index, field in free if not field.is_immediate]
        everywhere = word
        for index, field in registers:
            everywhere = field.bits.put(everywhere, markers(index, field)[0])
        sample = self.ask(everywhere)
        if sample and len(registers) == len(free) and operands(self.encoding, sample) is not None:
            return sample

        sample = self.ask(word)
        if sample is None:
            return None
        for index, field in free:
            sample = self.marked(sample, index, field) or sample
        return sample

    def marked(self, sample: Sample, index: int, field: Field) -> Sample | None:
        if field.is_immediate and field.bits.get(sample.word):
            return None
        for marker in markers(index, field):
            changed = self.ask(field.bits.put(sample.word, marker))
            if changed is None or changed.text == sample.text or changed.text.count("/*") > sample.text.count("/*"):
                continue
            if field.is_immediate or any(kind_of(field, changed.word, token) for token in tokens(changed.text)):
                return changed
        return None


def probe(disassembler: Disassembler, encoding: Encoding, others: list[Encoding]) -> list[Sample]:
    """Samples of every opcode that is the encoding's own: a longer prefix takes some of the numbers."""
    longer = [other for other in others if other.mask > encoding.mask]
    if disassembler.generation < Generation.GFX90A:  # LLVM reads the bit there too, and the hardware does not
        groups = tuple(tuple(switch for switch in group if switch.name != "acc") for group in encoding.switch_groups)
        encoding = replace(encoding, switch_groups=groups)
    prober = Prober(disassembler, encoding)
    return [
        sample
        for opcode in range(1 << sum(bits.count for bits in encoding.opcode))
        if not any(encoding.word(opcode) & other.mask == other.value for other in longer)
        for sample in prober.samples(opcode)
    ]
