"""DPP and SDWA: a code in the first source asks for one more dword, which holds the real source and more modifiers."""

from dataclasses import replace

from layouts import flags, modifiers, scalar, vector
from model import Bits, Encoding, Field, Modifier
from model import Generation as G

DPP8, DPP8_FETCH_INACTIVE, SDWA, DPP16 = 233, 234, 249, 250
# The only control that operations on 64 bits have.
ROW_BROADCAST = 0x151
CONTROLS = (
    *("quad_perm", "row_shl", "row_shr", "row_ror", "row_mirror", "row_half_mirror", "row_bcast", "row_newbcast"),
    *("row_share", "row_xmask", "wave_shl", "wave_shr", "wave_rol", "wave_ror"),
)


def first_source(plain: Encoding) -> Field:
    return next(field for field in plain.fields if field.name == "src0")


def extended(plain: Encoding, name: str, code: int, first: G, source_modifiers: dict[str, tuple[int, ...]]) -> Encoding:
    asking = first_source(plain).bits

    def moved(field: Field) -> Field:
        bits = source_modifiers.get(field.name, field.source_modifiers)
        own = vector("src0", asking.shift + 32, "src0") if field.name == "src0" else field
        return replace(own, source_modifiers=bits)

    return replace(
        plain,
        name=f"{plain.name}-{name}",
        generations=(first, plain.generations[1]),
        mask=asking.put(plain.mask, -1),
        value=asking.put(plain.value, code),
        fields=tuple(moved(field) for field in plain.fields if not field.is_immediate),
        modifiers=tuple(modifier for modifier in plain.modifiers if modifier.name not in ("high", "bound_ctrl", "fi")),
        takes_literal=False,
    )


def with_dpp(plain: Encoding) -> list[Encoding]:
    asking = first_source(plain).bits
    at, is_short = asking.shift + 32, asking.shift == 0
    signs: dict[str, tuple[int, ...]] = {"src0": (52, 53), "vsrc1": (54, 55)} if is_short else {}
    dpp16 = extended(plain, "dpp16", DPP16, G.GFX8 if is_short else G.GFX11, signs)
    dpp8 = extended(plain, "dpp8", DPP8, G.GFX10 if is_short else G.GFX11, {})
    return [
        replace(
            dpp16,
            backgrounds=tuple(own | control << at + 8 for control in (0, ROW_BROADCAST) for own in plain.backgrounds),
            modifiers=(
                *dpp16.modifiers,
                Modifier("dpp_ctrl", (Bits(at + 8, 9),), CONTROLS),
                *modifiers(row_mask=(at + 28, 4), bank_mask=(at + 24, 4), bound_ctrl=at + 19, fi=at + 18),
            ),
        ),
        replace(
            dpp8,
            other_value=asking.put(plain.value, DPP8_FETCH_INACTIVE),
            modifiers=(
                *dpp8.modifiers,
                *modifiers(dpp8=(at + 8, 24)),
                Modifier("fi", (Bits(asking.shift + 1),), coupled=1 << asking.shift),
            ),
        ),
    ]


def with_sdwa(plain: Encoding) -> Encoding:
    sdwa = extended(plain, "sdwa", SDWA, G.GFX8, {"src0": (51, 52, 53), "vsrc1": (59, 60, 61)})
    compares = plain.name == "vopc"
    switches = flags(src0_is_scalar=55, src1_is_scalar=63) + (flags(has_sdst=47) if compares else ())
    return replace(
        sdwa,
        generations=(G.GFX8, G.GFX10),
        fields=sdwa.fields + ((scalar("sdst", 40),) if compares else ()),
        switch_groups=((*switches, *plain.switches),),
        # The conversions from 8-bit floats have no dst_sel, and want its field to say DWORD.
        backgrounds=(0, 6 << 40),
        modifiers=(
            *modifiers(clamp=45),
            *([] if compares else [Modifier("omod", (Bits(46, 2),), ("mul", "div"))]),
            *([] if compares else [Modifier("dst_sel", (Bits(40, 3),), highest=6)]),
            *([] if compares else [Modifier("dst_unused", (Bits(43, 2),), highest=2)]),
            Modifier("src0_sel", (Bits(48, 3),), highest=6),
            Modifier("src1_sel", (Bits(56, 3),), highest=6),
        ),
    )
