"""Makes up words for every opcode, with a different register in each field, and keeps what LLVM accepts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import product

from model import Ask, Encoding, Field, Holds, Sample
from reading import LITERAL, kind_of, operands, token


def markers(index: int, field: Field) -> list[int]:
    """Values to try in a field. They are aligned, and bit 7 tells a register's half from a high register."""
    own = 8 + 4 * index
    match field.holds:
        case Holds.SOURCE:
            return [256 + 128 + own, own]
        case Holds.VECTOR:
            return [128 + own, own]
        case Holds.IMMEDIATE:
            return [own, 1]
        case _:
            return [own // field.scale]


def complaints(sample: Sample) -> int:
    return sample.text.count("/*") + sample.text.count("invalid")


class Prober:
    def __init__(self, disassembler: Ask, encoding: Encoding) -> None:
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

    def opcodes(self, others: list[Encoding]) -> Iterator[Sample]:
        """A plain word of every opcode that is the encoding's own: a longer prefix takes some of the numbers."""
        longer = [other for other in others if other.mask > self.encoding.mask]
        for opcode in range(1 << sum(bits.count for bits in self.encoding.opcode)):
            word = self.encoding.word(opcode)
            if not any(word & other.mask == other.value for other in longer) and (plain := self.first_accepted(word)):
                yield plain

    def samples(self, plain: Sample) -> Iterator[Sample]:
        """A sample of an opcode for each setting of the switches that LLVM accepts."""
        word = plain.word
        if self.encoding.is_image and "cmpswap" in plain.mnemonic:  # it wants two components
            word = self.encoding.switches[1].turn(word, True)
        if self.encoding.takes_literal:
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

    def first_accepted(self, word: int) -> Sample | None:
        for background in self.encoding.backgrounds:
            sample = self.ask(word | background)
            if sample and "DP ALU" not in sample.text:
                return sample
        return None

    def filled(self, word: int) -> Sample | None:
        """The word with a marker in each field that shows in the text."""
        switched_off = {switch.bits for switch in self.encoding.switches if switch.is_on(word)}
        free = [(index, field) for index, field in enumerate(self.encoding.fields) if field.bits not in switched_off]
        registers = [(index, field) for index, field in free if not field.is_immediate]

        def with_markers(fields: list[tuple[int, Field]]) -> Sample | None:
            return self.ask(reduce(lambda word, it: it[1].bits.put(word, markers(*it)[0]), fields, word))

        sample = with_markers(registers)
        found = sample and operands(self.encoding, sample)
        if sample and found and all(field.bits.get(sample.word) for _, field in free):
            # A marker in a field that the opcode lacks may set one of its modifiers.
            own = [(index, field) for index, field in free if any(it.field == field.name for it in found)]
            return with_markers(own) or sample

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
            if changed is None or changed.text == sample.text or complaints(changed) > complaints(sample):
                continue
            if field.is_immediate:
                # Its bits may be a register's in this opcode.
                is_marked = any(re.fullmatch(field.spelling, word) for word in changed.words)
            else:
                is_marked = any(kind_of(field, changed.word, each) for each in map(token, changed.words) if each)
            if is_marked:
                return changed
        return None
