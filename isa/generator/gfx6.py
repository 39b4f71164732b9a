"""gfx6 and gfx7, which LLVM can only assemble: the text of gfx8's words is assembled again for them."""

import re
from collections.abc import Iterable, Iterator

from llvm import assemble
from model import Sample

# Instructions that gfx8 dropped or renamed, under a gfx8 instruction with the same operands.
RELATIVES = {
    r"v_cmp(x?_\w+_f(?:32|64))": [r"v_cmps\1"],
    r"(v_add|v_sub|v_subrev)_u32": [r"\1_i32"],
    r"v_(lshl|lshr|ashr)rev_(.32)": [r"v_\1_\2"],
    r"v_ldexp_f64": ["v_lshl_b64", "v_lshr_b64", "v_ashr_i64"],
    r"v_(min|max|mac|rcp|rsq)_f32": [r"v_\1_legacy_f32"],
    r"v_(log|rcp|rsq)_(f32|f64)": [r"v_\1_clamp_\2"],
    r"v_mad_f32": ["v_mullit_f32"],
    r"v_mul_lo_u32": ["v_mul_lo_i32"],
    r"(\w+_atomic)_(?:s(min|max)|(cmpswap))(_x2)?": [r"\1_f\2\3\4"],
    r"image_atomic_add": ["image_atomic_rsub"],
    r"buffer_wbinvl1": ["buffer_wbinvl1_sc"],
}


def spellings(sample: Sample) -> Iterator[str]:
    operands = sample.text.partition(" ")[2]
    if re.match(r"v_(addc|subb|cndmask)", sample.mnemonic):  # the disassembler takes VGPRs for a lane mask
        operands = re.sub(r"v\[\d+:\d+\]$", "s[20:21]", operands)
    if sample.mnemonic == "v_writelane_b32":  # and two SGPRs here, where the assembler takes only one
        operands = re.sub(r"(s\d+), s\d+$", r"\1, \1", operands)
    mnemonics = [sample.mnemonic]
    for pattern, relatives in RELATIVES.items():
        if match := re.fullmatch(pattern, sample.mnemonic):
            mnemonics += map(match.expand, relatives)
    for mnemonic in mnemonics:
        # Some instructions that gfx8 has only in the long encoding have a short one here.
        has_long_form = mnemonic.startswith("v_") and "vcc" not in operands
        for suffix in ("", "_e64") if has_long_form else ("",):
            yield f"{mnemonic}{suffix} {operands}"
        if "idxen offen" in operands:
            yield f"{mnemonic} {operands.replace('idxen offen', 'addr64')}"


def reassemble(processor: str, gfx8: Iterable[Sample]) -> list[Sample]:
    return assemble(processor, dict.fromkeys(text for sample in gfx8 for text in spellings(sample)))


class Assembled:
    """Stands in for a disassembler. It knows the words that the assembler makes of all that gfx8's was asked."""

    def __init__(self, processor: str, gfx8: Iterable[Sample]) -> None:
        self.samples = {(sample.dwords, sample.word): sample for sample in reassemble(processor, gfx8)}

    def __call__(self, word: int) -> Sample | None:
        return self.samples.get((1, word & 0xFFFF_FFFF)) or self.samples.get((2, word & 0xFFFF_FFFF_FFFF_FFFF))
