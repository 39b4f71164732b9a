"""What LLVM's text does not say: which operands are written, which are hidden, and what reaches LDS."""

import re

from model import Generation, Sample
from reading import Found

SWAPS = r"v_swap\w+|v_permlane\d+_swap\w+"
# The destination is also a source.
ACCUMULATES = re.compile(
    rf"v_(dual_|pk_)?f?mac_\w+|v_(dual_)?dot\d+a?c?c_\w+|v_smfmac_\w+|v_swmmac_\w+|{SWAPS}"
    r"|v_interp_p2_f32|v_cvt_pkaccum\w+|s_fmac_\w+|s_(add|mul)k_\w+|s_bitset\w+|s_subvector_loop_\w+"
)
# The destination keeps some of its lanes or bytes, or may stay as it is.
KEEPS = re.compile(
    r"v_writelane_b32|s_cmovk?_\w+|[sv]_movrel(d|sd)\w+|v_permlanex?16_(var_)?b32"
    r"|v_cvt_(scalef32_)?sr_(fp8|bf8|f16|bf16|pk_fp4)_\w+|v_cvt_(scalef32_)?pk_(fp8|bf8|fp4)_\w+"
)
# The 16-bit half of its data that an instruction loads, stores or computes, where the text does not say it.
HALVES = {
    "high": re.compile(r"\w+_d16_hi\w*|v_(fma|mad)_mixhi_\w+"),
    "low": re.compile(
        r"\w+_(load|read)_(\w*(byte|short|8|16)_d16|d16_[biu](8|16))|v_(fma|mad)_mixlo_\w+"
        r"|(ds|flat|global|scratch|buffer)_(store|write)_(b8|b16|byte|short)"
    ),
}
# The field that is a destination elsewhere is a source here.
ONLY_READS = re.compile(r"s_cmpk_\w+|s_setreg_\w+|s_cbranch_i_fork|s_waitcnt_\w+|\w+_async_to_lds_\w+")
RETURNS = re.compile(r" (glc|sc0)\b|_RETURN\b")
# These use the LDS unit, and none of a work-group's LDS.
NO_LDS = re.compile(r"ds_(nop|swizzle|b?permute|gws|ordered|param|direct|\w+_gs_reg)\w*")

BITWISE = r"and|or|xor|nand|nor|xnor|andn[12]|orn[12]|and_not[01]|or_not[01]|not"
WITH_CARRY = r"s_(addc|subb|add_co_ci|sub_co_ci)_u32"
# Registers that are neither in a field nor printed. The first row that fits a register counts.
HIDDEN = [
    (r"v_div_fmas_\w+|s_cbranch_vccn?z", "r", "vcc"),
    (r"v_cmps?x_\w+|s_\w+_(saveexec|wrexec)_b(32|64)|s_subvector_loop_\w+", "rw", "exec"),
    (r"(?!v_(read|write)lane)(v|ds|lds|t?buffer|flat|global|scratch|image|cluster)_\w+|exp(ort)?", "r", "exec"),
    (r"s_cbranch_execn?z", "r", "exec"),
    (r"s_set_gpr_idx_(on|idx|mode)", "w", "m0"),
    (r"[sv]_(movrel|swaprel)\w+|s_sendmsg(halt)?|s_ttracedata|v_interp_(p1\w*|p2|p2_legacy|mov)_f\d+", "r", "m0"),
    (r"ds_\w*(addtid|append|consume|param_load|direct_load)\w*|lds_\w+|cluster_\w+", "r", "m0"),
    (WITH_CARRY, "rw", "scc"),
    (r"s_cselect_\w+|s_cmovk?_\w+|s_cbranch_scc[01]", "r", "scc"),
    (
        rf"s_({BITWISE})_(saveexec_|wrexec_)?b\d+|s_(add|sub|addk)(_co)?_[iu]32|s_(min|max|abs|absdiff)_[iu]32",
        "w",
        "scc",
    ),
    (r"s_(lshl|lshr|ashr|bfe|bcnt[01]|wqm|quadmask|cmpk?|bitcmp[01])_\w+|s_lshl[1-4]_add_u32", "w", "scc"),
    (r"s_barrier_(signal_isfirst|leave)|s_alloc_vgpr", "w", "scc"),
]


def access(sample: Sample, operand: Found) -> str:
    """`r`, `w`, `rw`, or `k` for a write that keeps part of the old value."""
    mnemonic = sample.mnemonic
    match operand.field:
        case _ if operand.kind in ("off", "immediate"):
            return "r"
        case "vdst" | "sdst":
            if ONLY_READS.fullmatch(mnemonic):
                return "r"
            is_half = operand.kind == "half" or ".l," in sample.text.split()[1]
            return (
                "rw" if ACCUMULATES.fullmatch(mnemonic) else "k" if KEEPS.fullmatch(mnemonic) and not is_half else "w"
            )
        case "vcc":
            is_result = operand.place == 0 or (operand.place == 1 and "cndmask" not in mnemonic)
            return "w" if is_result else "r"
        case "vdata" | "sdata":
            if "store" in mnemonic or mnemonic.startswith(("flat_", "global_", "scratch_")):
                return "r"
            if "atomic" in mnemonic:
                return "rw" if RETURNS.search(sample.text) else "r"
            return "w"
        case "src0" if re.fullmatch(SWAPS, mnemonic):
            return "rw"
        case "addr" if "bvh_stack" in mnemonic:
            return "rw"
        case _:
            return "r"


def hidden(generation: Generation, sample: Sample, operand_count: int) -> list[tuple[str, str, int | None]]:
    """The access, name and width of each hidden register. A width of None is that of a lane mask."""
    mnemonic, words = sample.mnemonic, sample.text.split()
    mask = {"_b32": 1, "_b64": 2}.get(mnemonic[-4:]) if "exec_" in mnemonic else None
    found: dict[str, tuple[str, str, int | None]] = {}
    for pattern, use, name in HIDDEN:
        if re.fullmatch(pattern, mnemonic):
            found.setdefault(name, (use, name, mask if name in ("vcc", "exec") else 1))
    # The short v_dual_cndmask_b32 has no field for its condition.
    if mnemonic == "v_dual_cndmask_b32" and operand_count == 3:
        found["vcc"] = ("r", "vcc", 1)
    # M0 holds the base of GDS and of a load to LDS, and before gfx9 the end of LDS.
    is_limited = generation < Generation.GFX9 and uses_lds(sample)
    if "gds" in words or "lds" in words or "_load_lds_" in mnemonic or is_limited:
        found["m0"] = ("r", "m0", 1)
    return list(found.values())


def uses_lds(sample: Sample) -> bool:
    words = sample.text.split()
    if sample.mnemonic.startswith("ds_"):
        return "gds" not in words and not NO_LDS.fullmatch(sample.mnemonic)
    return "lds" in words or "lds" in sample.mnemonic.split("_")[1:]


def attributes(mnemonic: str, field: str) -> tuple[tuple[str, str], ...]:
    """The operand position for s_set_vgpr_msb where it is not the field's usual one, and the half of the data."""
    if field == "vsrc1" and "fmamk" in mnemonic:
        return (("position", "src2"),)
    is_data = field in ("vdst", "vdata", "data0")
    return tuple(("half", half) for half, pattern in HALVES.items() if is_data and pattern.fullmatch(mnemonic))
