//! What each mnemonic does, as the Rust of an `Operation`. LLVM's text cannot tell this, so it follows AMD's ISA manuals.

use regex_lite::Regex;

/// The first pattern that matches counts. `$1` stands for its first group, and a word in braces is looked up in [`WORDS`].
#[rustfmt::skip]
const OPERATIONS: &[(&str, &str)] = &[
    (r"s_endpgm\w*",                                     "Control(Control::End)"),
    (r"s_code_end",                                      "Control(Control::Padding)"),
    (r"s_branch",                                        "Control(Control::Jump)"),
    (r"s_cbranch_(g_fork|join)|s_rfe\w+",                "Control(Control::ComputedJump)"),
    (r"s_cbranch_(scc0|scc1|execz|execnz)",              "Control(Control::Branch(Condition::{$1}))"),
    (r"s_cbranch_\w+|s_subvector_loop_\w+",              "Control(Control::Branch(Condition::Other))"),
    (r"s_call_.64",                                      "Control(Control::Call)"),
    (r"s_set_?pc_.64",                                   "Control(Control::SetPc)"),
    (r"s_swap_?pc_.64",                                  "Control(Control::SwapPc)"),
    (r"s_add_pc_i64",                                    "Control(Control::AddPc)"),
    (r"s_get_?pc_.64",                                   "GetPc"),
    (r"s_trap|s_sethalt",                                "Trap"),
    (r"s_getreg_b32",                                    "GetRegister"),
    (r"s_barrier_(init|join)",                           "Barrier(true)"),
    (r"s_barrier|s_barrier_signal\w*",                   "Barrier(false)"),
    (r"image_\w+|exp(ort)?|s_sendmsg(halt)?|tensor_\w+",   "Send"),
    (r"v_(bfi|perm|alignbit|alignbyte|pack|permlanex?16)_b32\w*|s_pack_\w+|v_(mov|cndmask)_b16|s_cmov\w+", "Blend"),
    (r"s_set_vgpr_msb",                                  "SetVgprMsb"),
    (r"s_setreg_(imm32_)?b32",                           "SetRegister"),
    (r"v_(movrel|swaprel)\w+",                           "IndexVgprs"),
    (r"s_set_gpr_idx_on",                                "StartIndexing"),
    (r"s_set_gpr_idx_off",                               "StopIndexing"),
    (r"s_movrel\w+",                                     "IndexSgprs"),

    (r"s_movk_i32|(s|v|v_dual|v_accvgpr)_mov_b(32|64)|v_accvgpr_(read|write)_b32", "Move"),
    (r"v_pk_mov_b32",                                    "PackedMove"),
    (r"v_swap_b32",                                      "Swap"),
    (r"s_cselect_b(32|64)|v_(dual_)?cndmask_b32",        "Select"),
    (r"v_readlane_b32",                                  "ReadLane"),
    (r"v_readfirstlane_b32",                             "ReadFirstLane"),
    (r"v_writelane_b32",                                 "WriteLane"),

    (r"[sv]_(add|sub)[bc]?(rev)?(?:_co|_co_ci)?_u32",    "Carrying(Binary::{$1},Order::{$2})"),
    (r"v_(add|sub)(rev)?_i32",                           "Carrying(Binary::{$1},Order::{$2})"),
    (r"[sv]_(add|sub)()_nc_u64",                         "Wide(Binary::{$1},Order::Plain)"),
    (r"[sv]_(lshl|lshr|ashr)(rev)?_.64",                 "Wide(Binary::{$1},Order::{$2})"),
    (r"v_lshl_add_u64",                                  "WideAdd(Binary::ShiftLeft)"),
    (r"v_mad_(co_|nc_)?u64_u32",                         "WideAdd(Binary::Multiply)"),
    (r"s_lshl([1-4])_add_u32",                           "ShiftAdd($1)"),
    (r"s_(\w+)_saveexec_b(32|64)",                       "SaveExec(TruthTable::{exec $1})"),
    (r"s_(\w+)_wrexec_b(32|64)",                         "WriteExec(TruthTable::{exec $1})"),
    (r"s_(n?and|n?or|xn?or|andn2|orn2|and_not1|or_not1|not)_b(32|64)", "Bitwise(TruthTable::{exec $1})"),
    (r"v_(not|xnor)_b32",                                "Bitwise(TruthTable::{exec $1})"),
    (r"s_bfe_([ui])32",                                  "ExtractField(Binary::{bfe $1})"),
    (r"s_sext_i32_i(8|16)",                              "SignExtend($1)"),
    (r"v_(bcnt|mbcnt_lo|mbcnt_hi)_u32_b32",              "AddCount(Counted::{$1})"),
    (r"[sv]_cmp[xk]?_(lt|le|eq|ne|lg|ge|gt)_([ui])32",   "Compare(Some(Relation{{$1},is_signed:{signed $2}}))"),
    (r"v_cmp\w+",                                        "Compare(None)"),
];

/// The integer formulas: a pattern, the first operation, its order, and the operation with the third source.
#[rustfmt::skip]
const FORMULAS: &[(&str, &str, &str, &str)] = &[
    (r"(?:s|v|v_dual)_(add|sub)k?(rev)?(?:_co|_nc)?_[ui](?:32|16)", "{$1}",          "{$2}",  ""),
    (r"(?:s|v|v_dual)_(lshl|lshr|ashr)(rev)?_[bi](?:32|16)",        "{$1}",          "{$2}",  ""),
    (r"v_(?:dual_)?(and|or|xor)_b(?:32|16)",                        "{$1}",          "Plain", ""),
    (r"(?:s|v|v_dual)_(min|max)_([ui])32",                          "{$1}{sign $2}", "Plain", ""),
    (r"v_(min|max)_u16",                                            "{$1}",          "Plain", ""),
    (r"v_(min|max)3_([ui])32",                                      "{$1}{sign $2}", "Plain", "{$1}{sign $2}"),
    (r"s_mulk?_i32|v_mul_lo_[ui]32|v_mul_lo_u16",                   "Multiply",      "Plain", ""),
    (r"[sv]_mul_hi_u32",                                            "MultiplyHigh",  "Plain", ""),
    (r"v_mul_([ui])32_.24",                                         "Multiply{sign $1}24", "Plain", ""),
    (r"v_mad_([ui])32_.24",                                         "Multiply{sign $1}24", "Plain", "Add"),
    (r"v_mad_u32|v_mad_(legacy_)?u16",                              "Multiply",      "Plain", "Add"),
    (r"v_(add|or|xor)3_.32",                                        "{$1}",          "Plain", "{$1}"),
    (r"v_(lshl|add|and)_(add|lshl|or)_.32",                         "{$1}",          "Plain", "{$2}"),
    (r"v_xad_u32",                                                  "Xor",           "Plain", "Add"),
    (r"v_bfe_u32",                                                  "ShiftRight",    "Plain", "LowBits"),
    (r"v_bfe_i32",                                                  "ShiftRightSigned", "Plain", "LowBitsSigned"),
];

#[rustfmt::skip]
const WORDS: &[(&str, &str)] = &[
    ("", "Plain"), ("rev", "Reversed"),
    ("add", "Add"), ("sub", "Subtract"), ("and", "And"), ("or", "Or"), ("xor", "Xor"), ("min", "Minimum"), ("max", "Maximum"),
    ("lshl", "ShiftLeft"), ("lshr", "ShiftRight"), ("ashr", "ShiftRightSigned"),
    ("sign u", ""), ("sign i", "Signed"), ("signed u", "false"), ("signed i", "true"),
    ("bfe u", "LowBits"), ("bfe i", "LowBitsSigned"),
    ("bcnt", "All"), ("mbcnt_lo", "LowLanes"), ("mbcnt_hi", "HighLanes"),
    ("scc0", "SccClear"), ("scc1", "SccSet"), ("execz", "NoLaneActive"), ("execnz", "AnyLaneActive"),
    ("exec and", "AND"), ("exec or", "OR"), ("exec xor", "XOR"), ("exec not", "NOT"),
    ("exec nand", "NAND"), ("exec nor", "NOR"), ("exec xnor", "XNOR"),
    ("exec andn2", "AND_NOT"), ("exec and_not1", "AND_NOT"), ("exec andn1", "NOT_AND"), ("exec and_not0", "NOT_AND"),
    ("exec orn2", "OR_NOT"), ("exec or_not1", "OR_NOT"), ("exec orn1", "NOT_OR"), ("exec or_not0", "NOT_OR"),
    ("lt", "less:true,equal:false,greater:false"), ("le", "less:true,equal:true,greater:false"),
    ("gt", "less:false,equal:false,greater:true"), ("ge", "less:false,equal:true,greater:true"),
    ("ne", "less:true,equal:false,greater:true"), ("lg", "less:true,equal:false,greater:true"),
    ("eq", "less:false,equal:true,greater:false"),
];

/// The prefixes of memory instructions.
#[rustfmt::skip]
const UNITS: &[(&str, &str)] = &[
    ("s_buffer_", "ScalarBuffer"), ("s_scratch_", "ScalarScratch"), ("s_", "Scalar"), ("ds_", "Lds"), ("buffer_", "Buffer"),
    ("tbuffer_", "Buffer"), ("flat_", "Flat"), ("global_", "Global"), ("cluster_", "Global"), ("scratch_", "Scratch"),
];

fn whole(pattern: &str) -> Regex {
    Regex::new(&format!("^(?:{pattern})$")).expect("a pattern")
}

pub struct Operations(Vec<(Regex, String)>);

impl Operations {
    pub fn new() -> Self {
        let formulas = FORMULAS.iter().map(|(pattern, first, order, second)| {
            let second = if second.is_empty() { "None".into() } else { format!("Some(Binary::{second})") };
            let rust = format!("Integer(Formula{{first:Binary::{first},order:Order::{order},second:{second},is_short:SHORT}})");
            (whole(pattern), rust)
        });
        let others = OPERATIONS
            .iter()
            .map(|(pattern, rust)| (whole(pattern), rust.to_string()));
        Self(others.chain(formulas).collect())
    }

    pub fn of(&self, mnemonic: &str) -> String {
        let Some((pattern, template)) = self.0.iter().find(|it| it.0.is_match(mnemonic)) else {
            return transfer(mnemonic).unwrap_or("Operation::Other".into());
        };
        let mut rust = pattern.replace(mnemonic, template).into_owned();
        for (word, meaning) in WORDS {
            rust = rust.replace(&format!("{{{word}}}"), meaning);
        }
        format!(
            "Operation::{}",
            rust.replace("SHORT", &mnemonic.ends_with("16").to_string())
        )
    }
}

/// The bytes of the type that a word of a mnemonic names.
fn size(word: &str) -> Option<u32> {
    match word {
        "byte" | "ubyte" | "sbyte" => Some(1),
        "short" | "ushort" | "sshort" | "bf16" => Some(2),
        "dword" => Some(4),
        "x2" => Some(8),
        _ if word.starts_with("dwordx") => Some(4 * word[6..].parse::<u32>().ok()?),
        _ => Some(
            word.strip_prefix(['b', 'u', 'i', 'f'])?
                .parse::<u32>()
                .ok()?
                / 8,
        ),
    }
}

fn transfer(mnemonic: &str) -> Option<String> {
    let (prefix, unit) = UNITS.iter().find(|it| mnemonic.starts_with(it.0))?;
    let words = Vec::from_iter(mnemonic[prefix.len()..].split('_'));
    let has = |word: &str| words.contains(&word);
    let verb = words[0].trim_end_matches("st64").trim_end_matches('2');
    let direction = match verb {
        "load" | "read" => "Load",
        "store" | "write" => "Store",
        "atomic" => "Atomic",
        _ if *unit == "Lds" => "Atomic",
        _ => return None,
    };
    let bytes = match words.iter().find_map(|word| size(word)) {
        _ if has("format") || has("block") || has("src2") || has("bvh") => 0,
        Some(2) if has("pk") => 4,
        bytes => bytes.unwrap_or(4),
    };
    let addressing = if has("stride64") || words[0].ends_with("2st64") {
        "Pair(64)"
    } else if has("2addr") || ["read2", "write2", "wrxchg2"].contains(&words[0]) {
        "Pair(1)"
    } else if bytes == 0 || ["addtid", "append", "consume"].into_iter().any(has) {
        "Other"
    } else {
        "Plain"
    };
    let is_unsigned = ["ubyte", "ushort", "u8", "u16"].into_iter().any(has);
    Some(format!(
        "Operation::Memory(Transfer{{unit:Unit::{unit},direction:Direction::{direction},bytes:{bytes},\
         addressing:Addressing::{addressing},is_zero_extended:{}}})",
        direction == "Load" && is_unsigned && !has("d16"),
    ))
}
