//! Spellings and labels. `conformance` holds the text of every opcode, and whole compiled files, against their bytes.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::{Assembly, GapKind, InstructionSet, Usage, Wave};

/// Takes statements that `;` parts, and labels the first. Only numbers have values.
pub(crate) fn assemble<'a>(processor: &str, text: &'a str) -> Assembly<'a> {
    let mut assembly = Assembly::new(InstructionSet::of(processor).unwrap());
    let evaluate = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    };
    assembly.label("entry");
    for (line, statement) in (1..).zip(text.split(';').map(str::trim)) {
        match statement.strip_suffix(':') {
            Some(label) => assembly.label(label),
            None if statement == ".p2align 8" => assembly.padding(),
            None => assembly.instruction(line, statement, &evaluate),
        }
    }
    assembly
}

fn read(processor: &str, text: &str, preloads: bool) -> Usage {
    let assembly = assemble(processor, text);
    let entry = assembly.entry("entry", Wave::Wave64).unwrap();
    assembly.reader().usage(entry.preloading(preloads))
}

pub(crate) fn usage(processor: &str, text: &str) -> Usage {
    read(processor, text, false)
}

fn gaps(usage: &Usage) -> Vec<GapKind> {
    usage.gaps.iter().map(|gap| gap.kind).collect()
}

fn inputs(usage: &Usage) -> String {
    let names: Vec<_> = usage
        .inputs
        .iter()
        .map(|it| it.register.to_string())
        .collect();
    names.join(" ")
}

#[test]
fn registers_in_every_spelling() {
    for (processor, text, counts, read) in [
        ("gfx942", "v_mov_b32_e32 v[7], s [3]", (8, 0, 4), "s3"),
        ("gfx942", "V_ADD_F32 v0 v1 v2", (3, 0, 0), "v1 v2"),
        (
            "gfx942",
            "v_fma_f32 v0, -|v1|, abs(v2), neg(| s3 |) clamp",
            (3, 0, 4),
            "s3 v1 v2",
        ),
        (
            "gfx942",
            "s_load_dwordx2 [s4, s5], [s0,s1]",
            (0, 0, 6),
            "s0 s1",
        ),
        ("gfx942", "v_accvgpr_write acc16, v1", (2, 17, 0), "v1"),
        (
            "gfx942",
            "global_load_dwordx2 a[16:17], v[0:1], off offset:8",
            (2, 18, 0),
            "v0 v1",
        ),
        (
            "gfx942",
            "global_atomic_add v2, v0, v1, s[0:1] sc0",
            (3, 0, 2),
            "s0 s1 v0 v1",
        ),
        (
            "gfx942",
            "global_atomic_add v0, v1, s[0:1]",
            (2, 0, 2),
            "s0 s1 v0 v1",
        ),
        ("gfx942", "v_cmp_eq_u32 s[2:3], 1, v0", (1, 0, 4), "v0"),
        (
            "gfx942",
            "v_mov_b32 v0, /* v9, */ src_shared_base",
            (1, 0, 0),
            "",
        ),
        (
            "gfx1030",
            "image_load v0, [v4, v2], s[0:7] dmask:1 dim:2D a16",
            (5, 0, 8),
            "s0 s1 s2 s3 s4 s5 s6 s7 v2 v4",
        ),
        (
            "gfx1100",
            "v_add_f16 v0.h, v1.l, v[2].h",
            (3, 0, 0),
            "v1 v2",
        ),
        (
            "gfx1100",
            "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0",
            (2, 0, 0),
            "v0 v1",
        ),
        // The names of an older generation.
        (
            "gfx1200",
            "s_load_dwordx2 s[0:1], ttmp[6:7], 0",
            (0, 0, 2),
            "ttmp6 ttmp7",
        ),
    ] {
        let found = usage(processor, &format!("{text}; s_endpgm"));
        assert_eq!(
            (
                (found.vgprs(), found.agprs(), found.sgprs()),
                &*inputs(&found)
            ),
            (counts, read),
            "{text}"
        );
        assert!(found.is_whole(), "{text}");
    }
    assert!(
        usage("gfx942", "v_cmp_eq_u32 v0, v1; s_endpgm")
            .vcc
            .is_some()
    );
}

#[test]
fn what_is_not_understood_is_a_gap_that_may_write_anything() {
    for text in [
        "v_frobnicate v9",
        "v_mov_b32 v9",
        "v_mov_b32 v9, v8, v7",
        "v_mov_b32 v0, SOURCE",
        "v_mov_b32 v[9:8], 0",
        "v_mov_b32 v[9, 0",
        "v_mov_b32 v1024, 0",
        "s_mov_b64 [s0, s2], 0",
        "s_set_vgpr_msb BANKS",
    ] {
        let found = usage("gfx942", &format!("{text}; v_mov_b32 v2, v1; s_endpgm"));
        assert_eq!((found.vgprs(), &*inputs(&found)), (3, ""), "{text}");
        assert_eq!(gaps(&found), [GapKind::UnknownWord], "{text}");
        assert_eq!(
            (&*found.gaps[0].at.text, found.gaps[0].at.line),
            (text, Some(1))
        );
    }
}

#[test]
fn branches_go_to_their_labels() {
    let skipping = "s_branch 1f; 1:; s_branch 1f; v_mov_b32 v9, 0; 1:; v_mov_b32 v1, 0; s_cbranch_scc0 1b; s_endpgm";
    let found = usage("gfx900", skipping);
    assert_eq!((found.vgprs(), found.is_whole()), (2, true));
    for text in [
        "s_branch nowhere",
        "s_branch 1; 1:",
        "s_branch twice; twice:; twice:",
        "s_branch 1b; 1:",
        "s_branch a+4; a:",
    ] {
        assert_eq!(
            gaps(&usage("gfx900", &format!("{text}; s_endpgm"))),
            [GapKind::UnknownTarget],
            "{text}"
        );
    }
    assert_eq!(gaps(&usage("gfx900", "s_nop 0")), [GapKind::Outside]);
}

#[test]
fn calls_are_followed_by_symbol_and_never_by_number() {
    let call = |low: &str, high: &str| {
        let text = format!(
            "s_getpc_b64 s[4:5]; s_add_u32 s4, s4, {low}; s_addc_u32 s5, s5, {high}; s_swappc_b64 s[30:31], s[4:5];
            s_endpgm; f:; v_mov_b32 v40, 0; s_setpc_b64 s[30:31]"
        );
        let found = usage("gfx900", &text);
        (found.vgprs(), gaps(&found))
    };
    assert_eq!(call("f@rel32@lo+4", "f@rel32@hi+12"), (41, Vec::new()));
    for (low, high) in [
        ("g@rel32@lo+4", "g@rel32@hi+12"),
        ("f@gotpcrel32@lo+4", "f@gotpcrel32@hi+12"),
        ("16", "0"),
    ] {
        assert_eq!(
            call(low, high),
            (0, [GapKind::IndirectCall].into()),
            "{low}"
        );
    }
}

#[test]
fn the_second_entry_follows_the_padding() {
    let found = read(
        "gfx942",
        "s_endpgm; .p2align 8; v_mov_b32 v5, s2; s_endpgm",
        true,
    );
    assert_eq!(
        (
            found.vgprs(),
            found.is_whole(),
            found.inputs[0].after_preload
        ),
        (6, true, true)
    );
    assert_eq!(
        gaps(&read("gfx942", "s_endpgm", true)),
        [GapKind::UnknownEntry]
    );
    assert!(read("gfx1250", "s_endpgm", true).is_whole());
}

#[test]
fn banks_raise_the_vgprs_of_their_position() {
    let vgprs = |setting| {
        usage(
            "gfx1250",
            &format!("{setting}; v_add_f32 v1, v2, v3; s_endpgm"),
        )
        .vgprs()
    };
    assert_eq!(vgprs("s_set_vgpr_msb 0x80"), 512 + 2);
    assert_eq!(vgprs("s_set_vgpr_msb 4"), 256 + 4);
    assert_eq!(
        vgprs("s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 0, 4), 0x2001"),
        512 + 2
    );
}
