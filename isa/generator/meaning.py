"""What LLVM's text does not say: which operands are written, which are hidden, and what an instruction does."""

import re

from model import Sample
from reading import Found

EFFECTS = {
    "End": r"s_endpgm\w*",
    "Padding": r"s_code_end",
    "Trap": r"s_trap|s_sethalt",
    "Jump": r"s_branch",
    "Branch": r"s_cbranch_(?!g_fork|join)\w+|s_subvector_loop_\w+",
    "Call": r"s_call_.64",
    "GetPc": r"s_get_?pc_.64",
    "SetPc": r"s_set_?pc_.64",
    "SwapPc": r"s_swap_?pc_.64",
    "AddPc": r"s_add_pc_i64",
    "ComputedJump": r"s_cbranch_(g_fork|join)|s_rfe\w+",
    "Add": r"s_add(_co)?_u32",
    "AddCarry": r"s_addc_u32|s_add_co_ci_u32",
    "Subtract": r"s_sub(_co)?_u32",
    "SubtractBorrow": r"s_subb_u32|s_sub_co_ci_u32",
    "Add64": r"s_add_nc_u64",
    "Move": r"s_mov_b(32|64)|s_sext_i32_i16",
    "WriteLane": r"v_writelane_b32",
    "ReadLane": r"v_readlane_b32",
    "Or": r"s_or_b(32|64)",
    "SaveExec": r"s_\w+_saveexec_b(32|64)",
    "SetVgprMsb": r"s_set_vgpr_msb",
    "SetRegister": r"s_setreg_imm32_b32",
    "IndexVgprs": r"v_(movrel|swaprel)\w+|s_set_gpr_idx_on",
    "IndexSgprs": r"s_movrel\w+",
    "Scratch": r"(s_)?scratch_\w+",
}

# The destination is also a source.
ACCUMULATES = re.compile(
    r"v_(dual_|pk_)?f?mac_\w+|v_(dual_)?dot\d+a?c?c_\w+|v_smfmac_\w+|v_swmmac_\w+|v_swap\w+|v_permlane\d+_swap\w+"
    r"|v_interp_p2_f32|v_cvt_pkaccum\w+|s_fmac_\w+|s_(add|mul)k_\w+|s_bitset\w+|s_subvector_loop_\w+"
)
SWAPS = re.compile(r"v_swap\w+|v_permlane\d+_swap\w+")
# The field that is a destination elsewhere is a source here.
ONLY_READS = re.compile(r"s_cmpk_\w+|s_setreg_\w+|s_cbranch_i_fork|s_waitcnt_\w+")
RETURNS = re.compile(r" (glc|sc0)\b|_RETURN\b")
# These use the LDS unit, and none of a work-group's LDS.
NO_LDS = re.compile(r"ds_(nop|swizzle|b?permute|gws|ordered|param|direct|\w+_gs_reg)\w*")

# Registers that are neither in a field nor printed.
HIDDEN = [
    (r"v_div_fmas_\w+|s_cbranch_vccn?z", "r", "vcc"),
    (r"s_cbranch_execn?z", "r", "exec"),
    (r"v_cmps?x_\w+", "w", "exec"),
    (r"s_\w+_(saveexec|wrexec)_b(32|64)", "rw", "exec"),
    (r"[sv]_(movrel|swaprel)\w+", "r", "m0"),
]


def effect(mnemonic: str) -> str:
    return next((name for name, pattern in EFFECTS.items() if re.fullmatch(pattern, mnemonic)), "-")


def access(sample: Sample, operand: Found, place: int) -> str:
    """`r`, `w` or `rw`. A write to part of a register, or to some of its lanes, is a plain write."""
    mnemonic = sample.mnemonic
    match operand.field:
        case "vdst" | "sdst":
            return "r" if ONLY_READS.fullmatch(mnemonic) else "rw" if ACCUMULATES.fullmatch(mnemonic) else "w"
        case "vcc":
            is_result = place == 0 or (place == 1 and "cndmask" not in mnemonic)
            return "w" if is_result else "r"
        case "vdata" | "sdata":
            if "store" in mnemonic or mnemonic.startswith(("flat_", "global_", "scratch_")):
                return "r"
            if "atomic" in mnemonic:
                return "rw" if RETURNS.search(sample.text) else "r"
            return "w"
        case "src0" if SWAPS.fullmatch(mnemonic):
            return "rw"
        case "addr" if "bvh_stack" in mnemonic:
            return "rw"
        case _:
            return "r"


def hidden(mnemonic: str, operands: list[Found]) -> list[tuple[str, str, int | None]]:
    """The access, name and width of each hidden register. A width of None is that of a lane mask."""
    width = {"_b32": 1, "_b64": 2}.get(mnemonic[-4:])
    found = [(use, name, width) for pattern, use, name in HIDDEN if re.fullmatch(pattern, mnemonic)]
    # The short v_dual_cndmask_b32 has no field for its condition.
    if mnemonic == "v_dual_cndmask_b32" and len(operands) == 3:
        found.append(("r", "vcc", 1))
    return found


def uses_lds(sample: Sample) -> bool:
    words = sample.text.split()
    if sample.mnemonic.startswith("ds_"):
        return "gds" not in words and not NO_LDS.fullmatch(sample.mnemonic)
    return "lds" in words or "lds" in sample.mnemonic.split("_")[1:]


def position(mnemonic: str, field: str) -> str | None:
    """The operand position for s_set_vgpr_msb, where it is not the field's usual one."""
    return "src2" if field == "vsrc1" and "fmamk" in mnemonic else None
