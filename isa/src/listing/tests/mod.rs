//! Small programs with answers that can be read off. `conformance` holds the same analyses against the compiler.

mod graphs;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::assembly::tests::assemble;
use crate::{File, Listing, SpillHome, TokenKind, Wave};

fn listing(processor: &str, text: &str) -> Listing {
    let assembly = assemble(processor, text);
    let entry = assembly.entry("entry", Wave::Wave64).unwrap();
    let listing = assembly.reader().listing(entry.with_work_items([64, 1, 1]));
    for line in listing.lines() {
        assert!(line.instruction().is_some(), "{}", line.text());
    }
    listing
}

/// The SGPRs and VGPRs that are live before each line.
fn live(listing: &Listing) -> Vec<String> {
    let all = listing.live_registers(|_| true).unwrap().into_values();
    all.map(|mut registers| {
        registers.retain(|it| matches!(it.file, File::Sgpr | File::Vgpr));
        Vec::from_iter(registers.iter().map(ToString::to_string)).join(" ")
    })
    .collect()
}

#[test]
fn loops_nest() {
    let text = "s_nop 0; outer:; s_nop 1; first:; s_cbranch_scc0 first; second:; s_nop 2; s_cbranch_vccz second;
        s_cbranch_execz outer; s_endpgm";
    let listing = listing("gfx942", text);
    let loops = listing.loops().iter();
    assert_eq!(
        Vec::from_iter(loops.map(|it| (it.header, it.parent, it.depth, it.is_irreducible))),
        [
            (1, None, 1, false),
            (2, Some(0), 2, false),
            (3, Some(0), 2, false)
        ]
    );
    assert_eq!(
        listing.sum_by_loop(|_| 1, |sum, own| *sum += own),
        [5, 1, 2]
    );
}

#[test]
fn a_loop_with_two_entries_is_irreducible() {
    let text = "s_cbranch_scc0 b; a:; s_nop 0; b:; s_cbranch_vccz a; s_endpgm";
    let listing = listing("gfx942", text);
    assert!(matches!(listing.loops(), [only] if only.is_irreducible));
    let inside = listing.lines().iter().map(|it| it.innermost_loop.is_some());
    assert!(inside.eq([false, true, true, false]));
}

#[test]
fn some_writes_keep_the_old_value_alive() {
    let dpp = "v_mov_b32_dpp v1, v0 row_shr:1 row_mask:0xf bank_mask:0xf";
    let sdwa = "v_mov_b32_sdwa v1, v0 dst_sel:WORD_1 src0_sel:DWORD dst_unused:UNUSED";
    for (processor, write, keeps) in [
        ("gfx900", "s_mov_b32 s1, 3", false),
        ("gfx900", "s_mulk_i32 s1, 3", true),
        ("gfx900", "s_addk_i32 s1, 3", true),
        ("gfx900", "s_cmov_b32 s1, 3", true),
        ("gfx900", "s_bitset1_b32 s1, 3", true),
        ("gfx900", "v_mul_f32 v1, v0, v0", false),
        ("gfx900", "v_mac_f32 v1, v0, v0", true),
        ("gfx942", "v_fmac_f32 v1, v0, v0", true),
        ("gfx900", "v_writelane_b32 v1, s0, 2", true),
        ("gfx900", "ds_read_u16 v1, v0", false),
        ("gfx900", "ds_read_u16_d16 v1, v0", true),
        ("gfx900", "global_load_short_d16_hi v1, v0, s[2:3]", true),
        ("gfx1100", "v_mov_b16 v1.h, v0.l", true),
        ("gfx900", &format!("{sdwa}_PAD"), false),
        ("gfx900", &format!("{sdwa}_PRESERVE"), true),
        ("gfx900", dpp, true),
        ("gfx900", &format!("{dpp} bound_ctrl:1"), false),
    ] {
        let text = format!("v_mov_b32 v1, 0; {write}; v_add_f32 v0, s1, v1; s_endpgm");
        let register = if write.starts_with("s_") { "s1" } else { "v1" };
        let before = &live(&listing(processor, &text))[1];
        assert_eq!(before.contains(register), keeps, "{write}");
    }
}

#[test]
fn each_half_lives_by_itself() {
    let text =
        "v_mov_b32 v1, 0; v_mov_b16 v1.l, 1; v_mov_b16 v1.h, v1.l; v_mov_b16 v2.l, v1.h; s_endpgm";
    assert_eq!(live(&listing("gfx1100", text)), ["", "", "v1", "v1", ""]);
}

#[test]
fn a_register_that_nothing_wrote_is_not_live() {
    let text = "v_writelane_b32 v9, s0, 0; v_add_f32 v1, v9, v8; s_endpgm";
    assert_eq!(live(&listing("gfx942", text)), ["s0", "v9", ""]);
}

#[test]
fn values_live_into_through_and_out_of_a_call() {
    let text = "v_mov_b32 v1, 1; v_mov_b32 v2, 2; v_mov_b32 v3, 3; s_call_b64 s[50:51], f; v_add_f32 v0, v2, v3; s_endpgm;
        f:; v_mov_b32 v3, v1; s_setpc_b64 s[50:51]";
    assert_eq!(
        live(&listing("gfx942", text)),
        [
            "",
            "v1",
            "v1 v2",
            "v1 v2",
            "v2 v3",
            "",
            "s50 s51 v1 v2",
            "s50 s51 v2 v3"
        ]
    );
}

#[test]
fn a_live_value_names_each_of_its_writers() {
    let text = "v_mov_b32 v1, 0; v_mov_b32 v1, 1; s_cbranch_scc0 join; v_mov_b32 v1, 2; v_writelane_b32 v0, 1, 0;
        join:; v_add_f32 v2, v0, v1; s_endpgm";
    let mut values = listing("gfx942", text).live_values(5).unwrap();
    values.retain(|it| it.register.file == File::Vgpr);
    let found = values.iter();
    assert_eq!(
        Vec::from_iter(found.map(|it| (it.register.first, &it.writers[..], it.is_from_start))),
        [(0, &[4][..], true), (1, &[1, 3], false)]
    );
}

fn spills(text: &str, spilt_vgprs: Option<u32>) -> Vec<(usize, SpillHome, bool)> {
    let all = listing("gfx942", text).spills(spilt_vgprs).unwrap();
    let found = all.into_iter().enumerate();
    let found = found.filter_map(|(line, it)| Some((line, it?.home, it?.is_reload)));
    found.collect()
}

#[test]
fn spills_have_three_homes() {
    use SpillHome::{Agpr, Lane, Scratch};
    let text = "v_writelane_b32 v9, s0, 0; v_accvgpr_write_b32 a0, v0; scratch_store_dword off, v0, off offset:4;
        v_readlane_b32 s0, v9, 0; v_accvgpr_read_b32 v1, a0; scratch_load_dword v2, off, off offset:4; s_endpgm";
    let stores = [(0, Lane, false), (1, Agpr, false), (2, Scratch, false)];
    let loads = [(3, Lane, true), (4, Agpr, true), (5, Scratch, true)];
    assert_eq!(spills(text, None), [stores, loads].concat());
    assert_eq!(spills(text, Some(0)), [stores[0], loads[0]]);
}

#[test]
fn an_array_is_no_spill() {
    // The index reaches the first 16 bytes.
    let text = "v_and_b32 v1, 12, v0; scratch_store_dword v1, v0, off;
        scratch_store_dword off, v0, off offset:12; scratch_load_dword v2, off, off offset:12;
        scratch_store_dword off, v0, off offset:16; scratch_load_dword v2, off, off offset:16; s_endpgm";
    let behind = [
        (4, SpillHome::Scratch, false),
        (5, SpillHome::Scratch, true),
    ];
    assert_eq!(spills(text, None), behind);
    let unbounded = text.replace("v_and_b32 v1, 12, v0", "ds_read_b32 v1, v0");
    assert_eq!(spills(&unbounded, None), []);
    assert_eq!(spills(&unbounded, Some(1)), behind);
}

#[test]
fn tokens_join_to_the_text() {
    use TokenKind::{Mnemonic, Modifier, Number, Punctuation};
    let text = "v_fma_f32 v0, -|v1|, s2, 0.5 clamp";
    let listing = listing("gfx942", text);
    let mut tokens = listing.lines()[0].instruction().unwrap().tokens();
    assert_eq!(String::from_iter(tokens.iter().map(|it| &*it.text)), text);
    tokens.retain(|it| !matches!(it.kind, Punctuation | TokenKind::Registers(_)));
    let kinds = tokens.iter().map(|it| it.kind);
    assert!(kinds.eq([Mnemonic, Modifier, Modifier, Number, Modifier]));
}
