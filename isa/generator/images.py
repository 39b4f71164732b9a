"""Where the image and export encodings keep their parts."""

from layouts import flags, immediate, modifiers, number, prefix, scalar, vector
from memory import GFX6, GFX10, GFX11, GFX12, GFX90A, cache_policy
from model import Bits, Encoding, Field
from model import Generation as G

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
VIMAGE_MODIFIERS = (*modifiers(dmask=(22, 4), dim=(0, 3)), cache_policy(50, 5), *modifiers(nv=7, r128=4, a16=6))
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
        modifiers(dmask=(8, 4), unorm=12, glc=13, slc=25, r128=15, a16=15, tfe=16, lwe=17, da=14, d16=63),
    ),
    Encoding(
        "mimg-gfx90a",
        GFX90A,
        *prefix("111100"),
        (Bits(18, 7), Bits(0)),
        (*IMAGE, scalar("ssamp", 53, 5, 4)),
        ((*DMASK, *flags(acc=16, d16=63, glc=13)),),
        IMAGE_BACKGROUNDS,
        modifiers(dmask=(8, 4), unorm=12, glc=13, slc=25, scc=7, a16=15, lwe=17, da=14, d16=63),
    ),
    Encoding(
        "mimg-gfx10",
        GFX10,
        *prefix("111100"),
        (Bits(18, 7), Bits(0)),
        (*IMAGE, scalar("ssamp", 53, 5, 4), *more_addresses(12)),
        ((*DMASK, *flags(tfe=16, d16=63, glc=13)), (*number("nsa", 1, 2), *number("dim", 3, 3), *flags(a16=62))),
        IMAGE_BACKGROUNDS,
        modifiers(dmask=(8, 4), dim=(3, 3), unorm=12, glc=13, slc=25, dlc=7, r128=15, a16=62, tfe=16, lwe=17, d16=63),
    ),
    Encoding(
        "mimg-gfx11",
        GFX11,
        *prefix("111100"),
        (Bits(18, 8),),
        (*IMAGE, scalar("ssamp", 58, 5, 4), *more_addresses(4)),
        ((*DMASK, *flags(tfe=53, d16=17, glc=14)), (*flags(nsa=0), *number("dim", 2, 3), *flags(a16=16))),
        IMAGE_BACKGROUNDS,
        modifiers(dmask=(8, 4), dim=(2, 3), unorm=7, glc=14, slc=12, dlc=13, r128=15, a16=16, tfe=53, lwe=54, d16=17),
    ),
    Encoding(
        "vimage",
        GFX12,
        *prefix("110100"),
        (Bits(14, 8),),
        (*VIMAGE, vector("vaddr4", 56)),
        ((*VIMAGE_DATA, *flags(tfe=55, returns=52)), VIMAGE_ADDRESS),
        (1 << 22, 15 << 22 | 1 << 4, TENSOR),
        (*VIMAGE_MODIFIERS, *modifiers(tfe=55, d16=5)),
    ),
    Encoding(
        "vsample",
        GFX12,
        *prefix("111001"),
        (Bits(14, 8),),
        (*VIMAGE, scalar("ssamp", 55)),
        ((*VIMAGE_DATA, *flags(tfe=3)), VIMAGE_ADDRESS),
        (1 << 22,),
        (*VIMAGE_MODIFIERS, *modifiers(unorm=13, tfe=3, lwe=40, d16=5)),
    ),
]

EXPORTS = [
    Encoding(
        name,
        generations,
        *prefix(digits),
        (),
        (
            *(vector(f"vsrc{index}", 32 + 8 * index) for index in range(4)),
            immediate("target", 4, 6, r"(mrt|null|pos|param|prim|dual_src|invalid_target)\w*"),
        ),
        ((*number("en", 0, 4), *flags(compr=10)),),
        modifiers=modifiers(done=11, compr=10, vm=12, row_en=13),
    )
    for name, generations, digits in [
        ("exp-gfx6", GFX6, "111110"),
        ("exp-gfx8", (G.GFX8, G.GFX90A), "110001"),
        ("exp-gfx10", (G.GFX10, G.GFX12), "111110"),
    ]
]

ENCODINGS = IMAGES + EXPORTS
