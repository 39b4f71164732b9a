"""Where the memory encodings keep their parts."""

from layouts import flags, immediate, modifiers, prefix, scalar, vector
from model import WAVE64, Bits, Encoding, Field, Modifier, Switch
from model import Generation as G

GFX6, GFX8, GFX9, GFX90A, GFX10, GFX11, GFX12 = ((generation, generation) for generation in G)


def cache_policy(shift: int, count: int) -> Modifier:
    """The scope and the temporal hint of gfx12. The name of a hint depends on the scope."""
    return Modifier("cache_policy", (Bits(shift, count),), ("th", "scope"))


def smem_fields(offset_bits: int) -> tuple[Field, ...]:
    """The text names the offset where there is also a register."""
    return (
        scalar("sdata", 6),
        scalar("sbase", 0, 6, 2),
        scalar("soffset", 57),
        immediate("offset", 32, offset_bits),
        immediate("named_offset", 32, offset_bits, "offset:.*"),
        immediate("imm", 6, 7),
    )


def is_value(field: str, value: int, shift: int) -> Switch:
    return Switch(f"{field}_{value:x}", Bits(shift, 7), value)


SMRD = (scalar("sdst", 15), scalar("sbase", 9, 6, 2), scalar("soffset", 0, 8), immediate("offset", 0, 8))

SCALAR = [
    Encoding("smrd", GFX6, *prefix("11000"), (Bits(22, 5),), SMRD, (flags(imm=8),), takes_literal=True),
    Encoding(
        "smem-gfx8",
        (G.GFX8, G.GFX90A),
        *prefix("110000"),
        (Bits(18, 8),),
        (scalar("soffset_low", 32), *smem_fields(21)),
        (flags(soe=14, glc=16, imm=17),),
        modifiers=modifiers(glc=16),
    ),
    *(
        Encoding(
            name,
            generations,
            *prefix("111101"),
            (Bits(18, 8),),
            smem_fields(21),
            ((is_value("soffset", null, 57), *flags(glc=glc)),),
            modifiers=modifiers(glc=glc, dlc=dlc),
        )
        for name, generations, null, glc, dlc in [
            ("smem-gfx10", GFX10, 0x7D, 16, 14),
            ("smem-gfx11", GFX11, 0x7C, 14, 13),
        ]
    ),
    Encoding(
        "smem-gfx12",
        GFX12,
        *prefix("111101"),
        (Bits(13, 6),),
        smem_fields(24),
        ((is_value("soffset", 0x7C, 57),),),
        modifiers=(*modifiers(scale_offset=56), cache_policy(21, 4), *modifiers(nv=20)),
    ),
]

DS = (vector("vdst", 56, "dst"), vector("addr", 32, "src0"), vector("data0", 40, "src1"), vector("data1", 48, "src2"))

SHARED = [
    Encoding(
        name,
        generations,
        *prefix("110110"),
        (Bits(gds + 1, 8),),
        DS,
        (flags(gds=gds) + (flags(acc=25) if gds == 16 else ()),),
        (0, 1 << gds),
        modifiers(offset=(0, 16), offset0=(0, 8), offset1=(8, 8), gds=gds),
    )
    for name, generations, gds in [
        ("ds-gfx6", GFX6, 17),
        ("ds-gfx8", (G.GFX8, G.GFX90A), 16),
        ("ds-gfx10", (G.GFX10, G.GFX12), 17),
    ]
]

BUFFER = (vector("vdata", 40), vector("vaddr", 32), scalar("srsrc", 48, 5, 4), scalar("soffset", 56, 8))
VBUFFER = (vector("vdata", 32, "dst"), vector("vaddr", 64, "src0"), scalar("srsrc", 41), scalar("soffset", 0))


def buffer(
    name: str, generations: tuple[G, G], opcode: tuple[Bits, ...], acc: int | None = None, **bits: int
) -> Encoding:
    """`bits` are the flags. A typed buffer has a format, and no flag that changes its data."""
    is_typed = name.startswith("mtbuf")

    def switches(*names: str) -> tuple[Switch, ...]:
        return flags(**{name: bits[name] for name in names if name in bits})

    address = modifiers(**{name: bit for name, bit in bits.items() if name in ("idxen", "offen", "addr64")})
    others = (modifier for modifier in modifiers(**bits) if modifier not in address)
    data = (() if is_typed else switches("glc", "lds", "tfe")) + (flags(acc=acc) if acc else ())
    return Encoding(
        name,
        generations,
        *prefix("111010" if is_typed else "111000"),
        opcode,
        BUFFER,
        (switches("offen", "idxen", "addr64"), data),
        # buffer_store_lds_dword wants its lds bit.
        (0, 1 << 16) if "lds" in bits else (0,),
        (*(modifiers(format=(19, 7)) if is_typed else ()), *address, *modifiers(offset=(0, 12)), *others),
    )


ADDRESS, ADDRESS_GFX11 = {"idxen": 13, "offen": 12}, {"idxen": 55, "offen": 54}

BUFFERS = [
    buffer("mubuf-gfx6", GFX6, (Bits(18, 7),), **ADDRESS, addr64=15, glc=14, slc=54, lds=16, tfe=55),
    buffer("mubuf-gfx8", (G.GFX8, G.GFX9), (Bits(18, 7),), **ADDRESS, glc=14, slc=17, lds=16, tfe=55),
    buffer(
        "mubuf-gfx90a", GFX90A, (Bits(18, 7),), 55, **ADDRESS, glc=14, sc0=14, slc=17, nt=17, scc=15, sc1=15, lds=16
    ),
    buffer("mubuf-gfx10", GFX10, (Bits(18, 8),), **ADDRESS, glc=14, slc=54, dlc=15, lds=16, tfe=55),
    buffer("mubuf-gfx11", GFX11, (Bits(18, 8),), **ADDRESS_GFX11, glc=14, slc=12, dlc=13, tfe=53),
    buffer("mtbuf-gfx6", GFX6, (Bits(16, 3),), **ADDRESS, addr64=15, glc=14, slc=54),
    buffer(
        "mtbuf-gfx8", (G.GFX8, G.GFX90A), (Bits(15, 4),), 55, **ADDRESS, glc=14, sc0=14, slc=54, nt=54, scc=53, sc1=53
    ),
    buffer("mtbuf-gfx10", GFX10, (Bits(16, 3), Bits(53)), **ADDRESS, glc=14, slc=54, dlc=15),
    buffer("mtbuf-gfx11", GFX11, (Bits(15, 4),), **ADDRESS_GFX11, glc=14, slc=12, dlc=13),
    Encoding(
        "vbuffer",
        GFX12,
        *prefix("110001"),
        (Bits(14, 8),),
        VBUFFER,
        (flags(offen=62, idxen=63), flags(tfe=22, returns=52)),
        (0, 1 << 55),
        (
            *modifiers(format=(55, 7), idxen=63, offen=62, offset=(72, 24)),
            cache_policy(50, 5),
            *modifiers(nv=7, tfe=22),
        ),
    ),
]

FLAT = (vector("vdst", 56), vector("vaddr", 32), vector("vdata", 40), scalar("saddr", 48))
VFLAT = (vector("vdst", 32, "dst"), vector("vaddr", 64, "src0"), vector("vdata", 55, "src1"), scalar("saddr", 0))

# The segment (flat, scratch or global) counts as the top of the opcode.
FLATS = [
    Encoding(
        "flat-gfx7",
        (G.GFX6, G.GFX8),
        *prefix("110111"),
        (Bits(18, 7),),
        FLAT[:3],
        (flags(glc=16),),
        modifiers=modifiers(offset=(0, 13), glc=16, slc=17),
    ),
    Encoding(
        "flat-gfx9",
        (G.GFX9, G.GFX90A),
        *prefix("110111"),
        (Bits(18, 7), Bits(14, 2)),
        FLAT,
        ((is_value("saddr", 0x7F, 48), *flags(lds_or_sve=13, glc=16, acc=55)),),
        (0, 0x7F << 48, 1 << 16),
        modifiers(offset=(0, 13), glc=16, sc0=16, slc=17, nt=17, scc=25, sc1=25, lds=13),
    ),
    Encoding(
        "flat-gfx10",
        GFX10,
        *prefix("110111"),
        (Bits(18, 7), Bits(14, 2)),
        FLAT,
        ((is_value("saddr", 0x7D, 48), is_value("saddr", 0x7F, 48), *flags(lds=13, glc=16)),),
        (0, 0x7D << 48, 1 << 16),
        modifiers(offset=(0, 12), glc=16, slc=17, dlc=12, lds=13),
    ),
    Encoding(
        "flat-gfx11",
        GFX11,
        *prefix("110111"),
        (Bits(18, 7), Bits(16, 2)),
        FLAT,
        ((is_value("saddr", 0x7C, 48), *flags(glc=14, sve=55)),),
        (0, 0x7C << 48, 1 << 14),
        modifiers(offset=(0, 13), glc=14, slc=15, dlc=13),
    ),
    Encoding(
        "vflat",
        GFX12,
        *prefix("111011"),
        (Bits(14, 8), Bits(24, 2)),
        VFLAT,
        ((is_value("saddr", 0x7C, 0), *flags(sve=49, returns=52)), (WAVE64,)),
        (0, 0x7C),
        (*modifiers(offset=(72, 24), scale_offset=48), cache_policy(50, 5), *modifiers(nv=7)),
    ),
]

ENCODINGS = SCALAR + SHARED + BUFFERS + FLATS
