"""Where the scalar and vector ALU encodings keep their parts."""

from dataclasses import replace

from layouts import flags, number, prefix, scalar, source, vector
from model import WAVE64, Bits, Encoding, Field, Holds
from model import Generation as G

ALL = (G.GFX6, G.GFX12)
LITERAL = ("literal",)
WAVES = ((WAVE64,),)

SDST, SSRC0, SSRC1 = scalar("sdst", 16), scalar("ssrc0", 0, 8), scalar("ssrc1", 8, 8)
SIMM16 = Field("simm16", Bits(0, 16), Holds.UNSIGNED)

SCALAR = [
    Encoding(
        "sop1",
        ALL,
        *prefix("101111101"),
        (Bits(8, 8),),
        (SDST, SSRC0, Field("imm", Bits(0, 8), Holds.UNSIGNED)),
        extensions=LITERAL,
    ),
    Encoding("sop2", ALL, *prefix("10"), (Bits(23, 7),), (SDST, SSRC0, SSRC1), extensions=LITERAL),
    Encoding(
        "sopc",
        ALL,
        *prefix("101111110"),
        (Bits(16, 7),),
        (SSRC0, SSRC1, Field("imm", Bits(8, 8), Holds.UNSIGNED)),
        extensions=LITERAL,
    ),
    Encoding("sopk", ALL, *prefix("1011"), (Bits(23, 5),), (SDST, SIMM16), extensions=LITERAL),
    Encoding("sopp", ALL, *prefix("101111111"), (Bits(16, 7),), (SIMM16,)),
]

VDST, SRC0, VSRC1 = vector("vdst", 17, "dst"), source("src0", 0, "src0"), vector("vsrc1", 9, "src1")
ANY_EXTENSION = ("literal", "sdwa", "dpp")

SHORT_VECTOR = [
    Encoding("vop1", ALL, *prefix("0111111"), (Bits(9, 8),), (VDST, SRC0), extensions=ANY_EXTENSION),
    Encoding("vop2", ALL, *prefix("0"), (Bits(25, 6),), (VDST, SRC0, VSRC1), WAVES, extensions=ANY_EXTENSION),
    Encoding(
        "vopc", ALL, *prefix("0111110"), (Bits(17, 8),), (SRC0, VSRC1), WAVES, extensions=(*ANY_EXTENSION, "sdwa-sdst")
    ),
]

LONG = (vector("vdst", 0, "dst"), source("src0", 32, "src0"), source("src1", 41, "src1"), source("src2", 50, "src2"))
WITH_CARRY = (*LONG, scalar("sdst", 8))
# From gfx10, v_cmpx wants EXEC as its destination.
EXEC = 126
# Packed opcodes that have no op_sel_hi want it all ones, or for some its upper bit alone.
OP_SEL_HI = (0, 1 << 14 | 3 << 59, 1 << 14)
ACC = flags(acc_cd=15, acc_a=59, acc_b=60)
MFMA = (ACC, (ACC[1], *number("cbsz", 8, 3)), (ACC[2], *number("blgp", 61, 3)))
WMMA = (number("format_a", 11, 3), flags(format_b0=59, format_b1=60, format_b2=14))

LONG_VECTOR = [
    Encoding("vop3-gfx6", (G.GFX6, G.GFX6), *prefix("110100"), (Bits(17, 9),), WITH_CARRY),
    Encoding("vop3-gfx8", (G.GFX8, G.GFX90A), *prefix("110100"), (Bits(16, 10),), WITH_CARRY),
    Encoding(
        "vop3-gfx10",
        (G.GFX10, G.GFX12),
        *prefix("110101"),
        (Bits(16, 10),),
        WITH_CARRY,
        WAVES,
        (0, EXEC),
        extensions=("literal", "dpp"),
    ),
    Encoding("vop3p-gfx9", (G.GFX9, G.GFX90A), *prefix("110100111"), (Bits(16, 7),), LONG, MFMA, OP_SEL_HI),
    Encoding(
        "vop3p-gfx10",
        (G.GFX10, G.GFX12),
        *prefix("11001100"),
        (Bits(16, 8),),
        LONG,
        (*WAVES, *WMMA),
        OP_SEL_HI,
        ("literal", "dpp"),
    ),
    Encoding("vinterp", (G.GFX11, G.GFX12), *prefix("11001101"), (Bits(16, 7),), LONG),
    Encoding("ldsdir", (G.GFX11, G.GFX12), *prefix("11001110"), (Bits(20, 2),), (vector("vdst", 0),)),
    *(
        Encoding(name, generations, *prefix(digits), (Bits(16, 2),), (vector("vdst", 18), vector("vsrc", 0)))
        for name, generations, digits in [
            ("vintrp-gfx6", (G.GFX6, G.GFX6), "110010"),
            ("vintrp-gfx8", (G.GFX8, G.GFX90A), "110101"),
            ("vintrp-gfx10", (G.GFX10, G.GFX10), "110010"),
        ]
    ),
]


def scaled(name: str, generation: G, scale_opcode: int, matrix: Encoding, background: int) -> Encoding:
    """A matrix instruction behind the one that loads its scales. LLVM reads the two as one."""

    def later(bits: Bits) -> Bits:
        return Bits(bits.shift + 64, bits.count)

    return Encoding(
        name,
        (generation, generation),
        0xFFFF0000 | matrix.mask << 64,
        matrix.word(scale_opcode) | matrix.value << 64,
        tuple(map(later, matrix.opcode)),
        (*(replace(field, bits=later(field.bits)) for field in LONG), source("scale0", 32), source("scale1", 41)),
        tuple(
            tuple(replace(switch, bits=later(switch.bits)) for switch in group)
            for group in matrix.switch_groups
            if WAVE64 not in group
        ),
        tuple(background | bits << 64 for bits in OP_SEL_HI),
    )


IS_SCALED, NO_SRC2 = 1 << 75, 256 << 50
PACKED = {encoding.name: encoding for encoding in LONG_VECTOR}
SCALED = [
    scaled("mfma-scale", G.GFX90A, 0x2C, PACKED["vop3p-gfx9"], IS_SCALED),
    scaled("wmma-scale", G.GFX12, 0x35, PACKED["vop3p-gfx10"], NO_SRC2),
    scaled("wmma-scale16", G.GFX12, 0x3A, PACKED["vop3p-gfx10"], NO_SRC2),
]


def dual(
    name: str,
    first: G,
    digits: str,
    opcodes: tuple[Bits, Bits],
    fields: tuple[tuple[Field, ...], ...],
    extensions: tuple[str, ...],
) -> list[Encoding]:
    """Each half is tried beside a v_dual_mov_b32 in the other."""
    move = 8
    return [
        Encoding(
            f"{name}-{half}",
            (first, G.GFX12),
            *prefix(digits),
            (own,),
            own_fields,
            backgrounds=(other.put(0, move),),
            extensions=extensions,
            half=half,
        )
        for half, own, other, own_fields in zip("xy", opcodes, reversed(opcodes), fields, strict=True)
    ]


SRC0_Y = source("src0", 32, "src0")
DUAL = [
    *dual(
        "vopd",
        G.GFX11,
        "110010",
        (Bits(22, 4), Bits(17, 5)),
        (
            (vector("vdst", 56, "dst"), SRC0, VSRC1),
            (Field("vdst", Bits(49, 7), Holds.ODD_VECTOR, 2, "dst"), SRC0_Y, vector("vsrc1", 41, "src1")),
        ),
        LITERAL,
    ),
    *dual(
        "vopd3",
        G.GFX12,
        "11001111",
        (Bits(18, 6), Bits(12, 6)),
        (
            (vector("vdst", 64, "dst"), SRC0, vector("vsrc1", 48, "src1"), vector("vsrc2", 56, "src2")),
            (vector("vdst", 88, "dst"), SRC0_Y, vector("vsrc1", 72, "src1"), vector("vsrc2", 80, "src2")),
        ),
        (),
    ),
]

ENCODINGS = SCALAR + SHORT_VECTOR + LONG_VECTOR + SCALED + DUAL
