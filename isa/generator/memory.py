"""Where the memory, image and export encodings keep their parts."""

from layouts import flags, number, prefix, scalar, vector
from model import WAVE64, Bits, Encoding, Field, Holds, Switch
from model import Generation as G

GFX6, GFX8, GFX9, GFX90A, GFX10, GFX11, GFX12 = ((generation, generation) for generation in G)


def offset(count: int) -> Field:
    return Field("offset", Bits(32, count), Holds.SIGNED)


SMEM = (scalar("sdata", 6), scalar("sbase", 0, 6, 2), scalar("soffset", 57))
SMRD = (
    scalar("sdst", 15),
    scalar("sbase", 9, 6, 2),
    scalar("soffset", 0, 8),
    Field("offset", Bits(0, 8), Holds.UNSIGNED),
)

SCALAR = [
    Encoding("smrd", GFX6, *prefix("11000"), (Bits(22, 5),), SMRD, (flags(imm=8),), extensions=("literal",)),
    Encoding(
        "smem-gfx8",
        (G.GFX8, G.GFX90A),
        *prefix("110000"),
        (Bits(18, 8),),
        (*SMEM, scalar("soffset_low", 32), offset(21)),
        (flags(soe=14, glc=16, imm=17),),
    ),
    Encoding(
        "smem-gfx10", (G.GFX10, G.GFX11), *prefix("111101"), (Bits(18, 8),), (*SMEM, offset(21)), (flags(glc=16),)
    ),
    Encoding("smem-gfx12", GFX12, *prefix("111101"), (Bits(13, 6),), (*SMEM, offset(24))),
]

DS = (vector("vdst", 56, "dst"), vector("addr", 32, "src0"), vector("data0", 40, "src1"), vector("data1", 48, "src2"))

SHARED = [
    Encoding("ds-gfx6", GFX6, *prefix("110110"), (Bits(18, 8),), DS, (flags(gds=17),)),
    Encoding(
        "ds-gfx8", (G.GFX8, G.GFX90A), *prefix("110110"), (Bits(17, 8),), DS, (flags(gds=16, acc=25),), (0, 1 << 16)
    ),
    Encoding("ds-gfx10", (G.GFX10, G.GFX12), *prefix("110110"), (Bits(18, 8),), DS, (flags(gds=17),), (0, 1 << 17)),
]

BUFFER = (vector("vdata", 40), vector("vaddr", 32), scalar("srsrc", 48, 5, 4), scalar("soffset", 56, 8))
VBUFFER = (vector("vdata", 32, "dst"), vector("vaddr", 64, "src0"), scalar("srsrc", 41), scalar("soffset", 0))
ADDRESS, ADDRESS_GFX11 = flags(offen=12, idxen=13), flags(offen=54, idxen=55)
ADDRESS_GFX6 = (*ADDRESS, *flags(addr64=15))
DATA, DATA_GFX11 = flags(glc=14, lds=16, tfe=55), flags(glc=14, tfe=53)
# buffer_store_lds_dword wants its lds bit.
BUFFER_BACKGROUNDS = (0, 1 << 16)

BUFFERS = [
    Encoding("mubuf-gfx6", GFX6, *prefix("111000"), (Bits(18, 7),), BUFFER, (ADDRESS_GFX6, DATA)),
    Encoding(
        "mubuf-gfx8", (G.GFX8, G.GFX9), *prefix("111000"), (Bits(18, 7),), BUFFER, (ADDRESS, DATA), BUFFER_BACKGROUNDS
    ),
    Encoding(
        "mubuf-gfx90a",
        GFX90A,
        *prefix("111000"),
        (Bits(18, 7),),
        BUFFER,
        (ADDRESS, flags(glc=14, lds=16, acc=55)),
        BUFFER_BACKGROUNDS,
    ),
    Encoding("mubuf-gfx10", GFX10, *prefix("111000"), (Bits(18, 8),), BUFFER, (ADDRESS, DATA)),
    Encoding("mubuf-gfx11", GFX11, *prefix("111000"), (Bits(18, 8),), BUFFER, (ADDRESS_GFX11, DATA_GFX11)),
    Encoding("mtbuf-gfx6", GFX6, *prefix("111010"), (Bits(16, 3),), BUFFER, (ADDRESS_GFX6,)),
    Encoding("mtbuf-gfx8", (G.GFX8, G.GFX90A), *prefix("111010"), (Bits(15, 4),), BUFFER, (ADDRESS, flags(acc=55))),
    Encoding("mtbuf-gfx10", GFX10, *prefix("111010"), (Bits(16, 3), Bits(53)), BUFFER, (ADDRESS,)),
    Encoding("mtbuf-gfx11", GFX11, *prefix("111010"), (Bits(15, 4),), BUFFER, (ADDRESS_GFX11,)),
    Encoding(
        "vbuffer",
        GFX12,
        *prefix("110001"),
        (Bits(14, 8),),
        VBUFFER,
        (flags(offen=62, idxen=63), flags(tfe=22, returns=52)),
        (0, 1 << 55),
    ),
]

FLAT = (vector("vdst", 56), vector("vaddr", 32), vector("vdata", 40), scalar("saddr", 48))
VFLAT = (vector("vdst", 32, "dst"), vector("vaddr", 64, "src0"), vector("vdata", 55, "src1"), scalar("saddr", 0))


def no_saddr(value: int, shift: int = 48) -> Switch:
    return Switch(f"saddr_{value:x}", Bits(shift, 7), value)


# The segment (flat, scratch or global) counts as the top of the opcode.
FLATS = [
    Encoding("flat-gfx7", (G.GFX6, G.GFX8), *prefix("110111"), (Bits(18, 7),), FLAT[:3], (flags(glc=16),)),
    Encoding(
        "flat-gfx9",
        (G.GFX9, G.GFX90A),
        *prefix("110111"),
        (Bits(18, 7), Bits(14, 2)),
        FLAT,
        ((no_saddr(0x7F), *flags(lds_or_sve=13, glc=16, acc=55)),),
        (0, 0x7F << 48, 1 << 16),
    ),
    Encoding(
        "flat-gfx10",
        GFX10,
        *prefix("110111"),
        (Bits(18, 7), Bits(14, 2)),
        FLAT,
        ((no_saddr(0x7D), no_saddr(0x7F), *flags(lds=13, glc=16)),),
        (0, 0x7D << 48, 1 << 16),
    ),
    Encoding(
        "flat-gfx11",
        GFX11,
        *prefix("110111"),
        (Bits(18, 7), Bits(16, 2)),
        FLAT,
        ((no_saddr(0x7C), *flags(glc=14, sve=55)),),
        (0, 0x7C << 48, 1 << 14),
    ),
    Encoding(
        "vflat",
        GFX12,
        *prefix("111011"),
        (Bits(14, 8), Bits(24, 2)),
        VFLAT,
        ((no_saddr(0x7C, 0), *flags(sve=49, returns=52)), (WAVE64,)),
        (0, 0x7C),
    ),
]

IMAGE = (vector("vdata", 40), vector("vaddr", 32), scalar("srsrc", 48, 5, 4))
DMASK = number("dmask", 8, 4)
# One component; and what the ray-tracing opcodes want: four components, unnormalized, a short resource.
IMAGE_BACKGROUNDS = (1 << 8, 0x8F80, 0x9F00)
VIMAGE = (
    vector("vdata", 32, "dst"),
    scalar("srsrc", 41),
    vector("vaddr", 64, "src0"),
    vector("vaddr1", 72, "src1"),
    vector("vaddr2", 80, "src2"),
    vector("vaddr3", 88),
)
VIMAGE_DATA = (*number("dmask", 22, 4), *flags(d16=5))
VIMAGE_ADDRESS = (*number("dim", 0, 3), *flags(a16=6))
TENSOR = 1 << 22 | 1 | 0x7C << 56


def more_addresses(count: int) -> tuple[Field, ...]:
    return tuple(vector(f"vaddr{index + 1}", 64 + 8 * index) for index in range(count))


# The first group of switches is for the data, and the second for the address.
IMAGES = [
    Encoding(
        "mimg-gfx6",
        (G.GFX6, G.GFX9),
        *prefix("111100"),
        (Bits(18, 7), Bits(0)),
        (*IMAGE, scalar("ssamp", 53, 5, 4)),
        ((*DMASK, *flags(tfe=16, d16=63, glc=13)),),
        IMAGE_BACKGROUNDS,
    ),
    Encoding(
        "mimg-gfx90a",
        GFX90A,
        *prefix("111100"),
        (Bits(18, 7), Bits(0)),
        (*IMAGE, scalar("ssamp", 53, 5, 4)),
        ((*DMASK, *flags(acc=16, d16=63, glc=13)),),
        IMAGE_BACKGROUNDS,
    ),
    Encoding(
        "mimg-gfx10",
        GFX10,
        *prefix("111100"),
        (Bits(18, 7), Bits(0)),
        (*IMAGE, scalar("ssamp", 53, 5, 4), *more_addresses(12)),
        ((*DMASK, *flags(tfe=16, d16=63, glc=13)), (*number("nsa", 1, 2), *number("dim", 3, 3), *flags(a16=62))),
        IMAGE_BACKGROUNDS,
    ),
    Encoding(
        "mimg-gfx11",
        GFX11,
        *prefix("111100"),
        (Bits(18, 8),),
        (*IMAGE, scalar("ssamp", 58, 5, 4), *more_addresses(4)),
        ((*DMASK, *flags(tfe=53, d16=17, glc=14)), (*flags(nsa=0), *number("dim", 2, 3), *flags(a16=16))),
        IMAGE_BACKGROUNDS,
    ),
    Encoding(
        "vimage",
        GFX12,
        *prefix("110100"),
        (Bits(14, 8),),
        (*VIMAGE, vector("vaddr4", 56)),
        ((*VIMAGE_DATA, *flags(tfe=55, returns=52)), VIMAGE_ADDRESS),
        (1 << 22, 15 << 22 | 1 << 4, TENSOR),
    ),
    Encoding(
        "vsample",
        GFX12,
        *prefix("111001"),
        (Bits(14, 8),),
        (*VIMAGE, scalar("ssamp", 55)),
        ((*VIMAGE_DATA, *flags(tfe=3)), VIMAGE_ADDRESS),
        (1 << 22,),
    ),
]

EXPORTS = [
    Encoding(
        name,
        generations,
        *prefix(digits),
        (),
        tuple(vector(f"vsrc{index}", 32 + 8 * index) for index in range(4)),
        ((*number("en", 0, 4), *flags(compr=10)),),
    )
    for name, generations, digits in [
        ("exp-gfx6", GFX6, "111110"),
        ("exp-gfx8", (G.GFX8, G.GFX90A), "110001"),
        ("exp-gfx10", (G.GFX10, G.GFX12), "111110"),
    ]
]

ENCODINGS = SCALAR + SHARED + BUFFERS + FLATS + IMAGES + EXPORTS
