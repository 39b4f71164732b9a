"""Where the scalar and vector ALU encodings keep their parts."""

from dataclasses import replace

from extensions import with_dpp, with_sdwa
from layouts import flags, immediate, modifiers, number, prefix, scalar, source, vector
from model import WAVE64, Bits, Encoding, Field, Holds, Modifier
from model import Generation as G

ALL = (G.GFX6, G.GFX12)
WAVES = ((WAVE64,),)

SDST, SSRC0, SSRC1 = scalar("sdst", 16), scalar("ssrc0", 0, 8), scalar("ssrc1", 8, 8)
SIMM16 = immediate("simm16", 0, 16, ".*")

SCALAR = [
    Encoding(name, ALL, *prefix(digits), (opcode,), fields, takes_literal=name != "sopp")
    for name, digits, opcode, fields in [
        ("sop1", "101111101", Bits(8, 8), (SDST, SSRC0, immediate("imm", 0, 8, "sendmsg.*"))),
        ("sop2", "10", Bits(23, 7), (SDST, SSRC0, SSRC1)),
        ("sopc", "101111110", Bits(16, 7), (SSRC0, SSRC1, immediate("imm", 8, 8, "gpr_idx.*|0x.*"))),
        ("sopk", "1011", Bits(23, 5), (SDST, SIMM16)),
        ("sopp", "101111111", Bits(16, 7), (SIMM16,)),
    ]
]

VDST, SRC0, VSRC1 = vector("vdst", 17, "dst"), source("src0", 0, "src0"), vector("vsrc1", 9, "src1")

SHORT_VECTOR = [
    Encoding("vop1", ALL, *prefix("0111111"), (Bits(9, 8),), (VDST, SRC0), takes_literal=True),
    Encoding("vop2", ALL, *prefix("0"), (Bits(25, 6),), (VDST, SRC0, VSRC1), WAVES, takes_literal=True),
    Encoding("vopc", ALL, *prefix("0111110"), (Bits(17, 8),), (SRC0, VSRC1), WAVES, takes_literal=True),
]

ATTRIBUTE, PARAMETER = r"attr\d+\.\w", r"p\d+|invalid_param_\d+"
LONG = (
    vector("vdst", 0, "dst", 14),
    *(source(f"src{index}", 32 + 9 * index, f"src{index}", 61 + index, 8 + index, 11 + index) for index in range(3)),
)
VOP3 = (*LONG, scalar("sdst", 8), immediate("attribute", 32, 8, ATTRIBUTE), immediate("parameter", 41, 9, PARAMETER))
OUTPUT_MODIFIER = Modifier("omod", (Bits(59, 2),), ("mul", "div"))
VOP3_MODIFIERS = (
    Modifier("bitop3", (Bits(61, 3), Bits(8, 3), Bits(59, 2))),
    *modifiers(high=40, op_sel=(11, 4), byte_sel=(13, 2), scale_sel=(11, 4), bound_ctrl=12, fi=11, clamp=15),
    Modifier("byte_sel", (Bits(12), Bits(11))),
    OUTPUT_MODIFIER,
)
VOP3P_MODIFIERS = (
    *modifiers(op_sel=(11, 3)),
    Modifier("op_sel_hi", (Bits(59, 2), Bits(14))),
    *modifiers(neg_lo=(61, 3), neg_hi=(8, 3), clamp=15),
)
MFMA_MODIFIERS = modifiers(cbsz=(8, 3), abid=(11, 4), blgp=(61, 3), neg=(61, 3))
WMMA_FORMATS = (*modifiers(matrix_a_fmt=(11, 3)), Modifier("matrix_b_fmt", (Bits(59, 2), Bits(14))))
WMMA_SCALES = modifiers(
    matrix_a_scale=11,
    matrix_b_scale=59,
    matrix_a_scale_fmt=(61, 2),
    matrix_b_scale_fmt=(8, 2),
    matrix_a_reuse=13,
    matrix_b_reuse=14,
)
# From gfx10, v_cmpx wants EXEC as its destination.
EXEC = 126
# Packed opcodes that have no op_sel_hi want it all ones, or for some its upper bit alone.
OP_SEL_HI = (0, 1 << 14 | 3 << 59, 1 << 14)
ACC = flags(acc_cd=15, acc_a=59, acc_b=60)
MFMA = (ACC, (ACC[1], *number("cbsz", 8, 3)), (ACC[2], *number("blgp", 61, 3)))
WMMA = (number("format_a", 11, 3), flags(format_b0=59, format_b1=60, format_b2=14))

VOP3_GFX10 = Encoding(
    "vop3-gfx10",
    (G.GFX10, G.GFX12),
    *prefix("110101"),
    (Bits(16, 10),),
    VOP3,
    WAVES,
    (0, EXEC),
    VOP3_MODIFIERS,
    takes_literal=True,
)
VOP3P_GFX9 = Encoding(
    "vop3p-gfx9",
    (G.GFX9, G.GFX90A),
    *prefix("110100111"),
    (Bits(16, 7),),
    LONG,
    MFMA,
    OP_SEL_HI,
    (*VOP3P_MODIFIERS, *MFMA_MODIFIERS),
)
VOP3P_GFX10 = Encoding(
    "vop3p-gfx10",
    (G.GFX10, G.GFX12),
    *prefix("11001100"),
    (Bits(16, 8),),
    LONG,
    (*WAVES, *WMMA),
    OP_SEL_HI,
    (*modifiers(index_key=(11, 2)), *WMMA_FORMATS, *WMMA_SCALES, *VOP3P_MODIFIERS),
    takes_literal=True,
)

LONG_VECTOR = [
    Encoding(
        "vop3-gfx6",
        (G.GFX6, G.GFX6),
        *prefix("110100"),
        (Bits(17, 9),),
        VOP3,
        modifiers=(*modifiers(clamp=11), OUTPUT_MODIFIER),
    ),
    Encoding("vop3-gfx8", (G.GFX8, G.GFX90A), *prefix("110100"), (Bits(16, 10),), VOP3, modifiers=VOP3_MODIFIERS),
    VOP3_GFX10,
    VOP3P_GFX9,
    VOP3P_GFX10,
]

INTERPOLATION = [
    Encoding(
        "vinterp",
        (G.GFX11, G.GFX12),
        *prefix("11001101"),
        (Bits(16, 7),),
        LONG,
        modifiers=modifiers(clamp=15, op_sel=(11, 4), wait_exp=(8, 3)),
    ),
    Encoding(
        "ldsdir",
        (G.GFX11, G.GFX12),
        *prefix("11001110"),
        (Bits(20, 2),),
        (vector("vdst", 0), immediate("attribute", 8, 8, ATTRIBUTE)),
        modifiers=modifiers(wait_vdst=(16, 4), wait_va_vdst=(16, 4), wait_vm_vsrc=23),
    ),
    *(
        Encoding(
            name,
            generations,
            *prefix(digits),
            (Bits(16, 2),),
            (
                vector("vdst", 18),
                vector("vsrc", 0),
                immediate("attribute", 8, 8, ATTRIBUTE),
                immediate("parameter", 0, 8, PARAMETER),
            ),
        )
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

    if matrix is VOP3P_GFX9:
        of_scales, of_matrix = VOP3P_MODIFIERS[:2], MFMA_MODIFIERS
    else:
        of_scales, of_matrix = WMMA_SCALES, (*WMMA_FORMATS, *VOP3P_MODIFIERS[2:])
    return Encoding(
        name,
        (generation, generation),
        0xFFFF0000 | matrix.mask << 64,
        matrix.word(scale_opcode) | matrix.value << 64,
        tuple(map(later, matrix.opcode)),
        (
            *(replace(field, bits=later(field.bits), source_modifiers=()) for field in LONG),
            source("scale0", 32),
            source("scale1", 41),
        ),
        tuple(
            tuple(replace(switch, bits=later(switch.bits)) for switch in group)
            for group in matrix.switch_groups
            if WAVE64 not in group
        ),
        tuple(background | bits << 64 for bits in OP_SEL_HI),
        (*of_scales, *(replace(modifier, bits=tuple(map(later, modifier.bits))) for modifier in of_matrix)),
    )


IS_SCALED, NO_SRC2 = 1 << 75, 256 << 50
SCALED = [
    scaled("mfma-scale", G.GFX90A, 0x2C, VOP3P_GFX9, IS_SCALED),
    scaled("wmma-scale", G.GFX12, 0x35, VOP3P_GFX10, NO_SRC2),
    scaled("wmma-scale16", G.GFX12, 0x3A, VOP3P_GFX10, NO_SRC2),
]


def dual(
    name: str, first: G, digits: str, opcodes: tuple[Bits, Bits], fields: tuple[tuple[Field, ...], ...]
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
            modifiers=modifiers(bitop3=(80, 8)) if (name, half) == ("vopd3", "y") else (),
            takes_literal=name == "vopd",
            half=half,
        )
        for half, own, other, own_fields in zip("xy", opcodes, reversed(opcodes), fields, strict=True)
    ]


def vopd3_half(vdst: int, src0: int, vsrc1: int, negations: int) -> tuple[Field, ...]:
    return (
        vector("vdst", vdst, "dst"),
        source("src0", src0, "src0", negations),
        vector("vsrc1", vsrc1, "src1", negations + 1),
        vector("vsrc2", vsrc1 + 8, "src2", negations + 2),
    )


VOPD_X = (vector("vdst", 56, "dst"), SRC0, VSRC1)
VOPD_Y = (
    Field("vdst", Bits(49, 7), Holds.ODD_VECTOR, 2, "dst"),
    source("src0", 32, "src0"),
    vector("vsrc1", 41, "src1"),
)
DUAL = [
    *dual("vopd", G.GFX11, "110010", (Bits(22, 4), Bits(17, 5)), (VOPD_X, VOPD_Y)),
    *dual(
        "vopd3",
        G.GFX12,
        "11001111",
        (Bits(18, 6), Bits(12, 6)),
        (vopd3_half(64, 0, 48, 41), vopd3_half(88, 32, 72, 44)),
    ),
]

EXTENDED = [
    *map(with_sdwa, SHORT_VECTOR),
    *(extended for plain in (*SHORT_VECTOR, VOP3_GFX10, VOP3P_GFX10) for extended in with_dpp(plain)),
]

ENCODINGS = SCALAR + SHORT_VECTOR + LONG_VECTOR + INTERPOLATION + SCALED + DUAL + EXTENDED
