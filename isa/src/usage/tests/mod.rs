//! The reader on small gfx900 programs, whose words are llvm-mc's, and on seeded ones.

mod calls;
mod limits;
mod tails;

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use crate::assembly::tests::usage as of_text;
use crate::{
    Decoder, EntryPoint, File, Flow, GapKind, InstructionSet, Reader, Relocation, Usage, Wave,
};

const END: u32 = 0xbf81_0000;
const NOP: u32 = 0xbf80_0000;
const TRAP: u32 = 0xbf92_0002;
const UNKNOWN: u32 = 0xffff_ffff;
/// `s_getpc_b64 s[4:5]`, `s_add_u32 s4, s4, LITERAL` and `s_addc_u32 s5, s5, 0`.
const GET_PC: u32 = 0xbe84_1c00;
const ADD: u32 = 0x8004_ff04;
const ADD_CARRY: u32 = 0x8205_8005;
/// `s_swappc_b64 s[30:31], s[4:5]`, `s_setpc_b64 s[4:5]` and `s_setpc_b64 s[30:31]`.
const SWAP_PC: u32 = 0xbe9e_1e04;
const SET_PC: u32 = 0xbe80_1d04;
const RETURN: u32 = 0xbe80_1d1e;
/// `s_mov_b64 s[34:35], s[30:31]` and `s_setpc_b64 s[34:35]`.
const SAVE: u32 = 0xbea2_011e;
const RETURN_BY_COPY: u32 = 0xbe80_1d22;

/// A function that calls `NEXT` as compilers do: its return address waits in lanes of v40, whose own value waits on the stack.
const CALLING: &str = "s_or_saveexec_b64 s[6:7], -1; buffer_store_dword v40, off, s[0:3], s32; s_mov_b64 exec, s[6:7];
    v_writelane_b32 v40, s30, 0; v_writelane_b32 v40, s31, 1; s_addk_i32 s32, 256; s_call_b64 s[30:31], NEXT;
    s_addk_i32 s32, -256; v_readlane_b32 s30, v40, 0; v_readlane_b32 s31, v40, 1; s_or_saveexec_b64 s[6:7], -1;
    buffer_load_dword v40, off, s[0:3], s32; s_mov_b64 exec, s[6:7]; s_setpc_b64 s[30:31]";

/// `v_mov_b32 vN, 0`.
fn write(vgpr: u32) -> u32 {
    0x7e00_0280 | vgpr << 17
}

/// `v_mov_b32 v0, vN`.
fn read(vgpr: u32) -> u32 {
    0x7e00_0300 | vgpr
}

/// `s_branch`, `s_cbranch_scc0` and `s_call_b64 s[30:31]`, over so many dwords.
fn jump(dwords: i16) -> u32 {
    0xbf82_0000 | u32::from(dwords as u16)
}

fn branch(dwords: i16) -> u32 {
    0xbf84_0000 | u32::from(dwords as u16)
}

fn call(dwords: i16) -> u32 {
    0xba9e_0000 | u32::from(dwords as u16)
}

fn gfx900() -> InstructionSet {
    InstructionSet::of("gfx900").unwrap()
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn at(offset: usize) -> EntryPoint {
    EntryPoint::new(offset, Wave::Wave64)
}

fn usage(words: &[u32]) -> Usage {
    Reader::new(gfx900(), &bytes(words)).usage(at(0))
}

/// The VGPR count, and each gap with its offset.
fn outcome(usage: &Usage) -> (u32, Vec<(GapKind, i64)>) {
    let gaps = usage.gaps.iter().map(|gap| (gap.kind, gap.at.offset));
    (usage.vgprs(), gaps.collect())
}

fn needs(usage: &Usage) -> String {
    let each = usage
        .inputs
        .iter()
        .map(|it| format!("{} {:?}", it.register, it.need));
    each.collect::<Vec<_>>().join(", ")
}

#[test]
fn both_sides_of_a_branch_are_read_and_dead_code_is_not() {
    assert_eq!(
        outcome(&usage(&[branch(2), write(3), END, write(7), END, write(9)])),
        (8, vec![])
    );
    let skipping = usage(&[jump(2), UNKNOWN, write(9), write(1), branch(-2), END]);
    assert_eq!((outcome(&skipping), skipping.extent), ((2, vec![]), 0..24));
}

#[test]
fn the_highest_register_is_cited() {
    let at = usage(&[write(3), write(7), write(7), END])
        .highest_vgpr
        .unwrap()
        .at;
    assert_eq!(
        (at.offset, &*at.text, at.bytes),
        (4, "v_mov_b32_e32 v7, 0", bytes(&[write(7)]))
    );
}

#[test]
fn a_path_that_cannot_be_followed_is_a_gap_at_its_instruction() {
    for (words, kind) in [
        (&[UNKNOWN, write(9), END][..], GapKind::UnknownWord),
        (&[branch(100), END], GapKind::Outside),
        (&[branch(-3), END], GapKind::Outside),
        (&[NOP], GapKind::Outside),
        (&[ADD], GapKind::Outside),
        (&[SWAP_PC, END], GapKind::IndirectCall),
        (&[SET_PC, write(9), END], GapKind::IndirectJump),
        // `v_movrels_b32 v0, v1` and `s_movrels_b32 s0, s1`.
        (&[0x7e00_6f01, END], GapKind::VgprIndexing),
        (&[0xbe80_2a01, END], GapKind::SgprIndexing),
    ] {
        let code = bytes(&[&[write(2)], words].concat());
        // gfx9 has no v_movrels, and agrees with gfx8 on the rest.
        let found = Reader::new(InstructionSet::of("gfx803").unwrap(), &code).usage(at(0));
        assert_eq!(outcome(&found), (3, vec![(kind, 4)]));
    }
}

#[test]
fn code_may_not_run_on_into_another_function_unless_it_trapped() {
    let read = |last| {
        let code = bytes(&[last, write(9), END]);
        outcome(
            &Reader::new(gfx900(), &code)
                .with_functions(vec![0, 4])
                .usage(at(0)),
        )
    };
    assert_eq!(read(NOP), (0, vec![(GapKind::NoEnd, 0)]));
    assert_eq!(read(TRAP), (0, vec![]));
}

#[test]
fn a_starting_value_is_needed_if_every_path_has_it_and_something_comes_of_it() {
    let of = |text: &str| needs(&of_text("gfx900", &format!("{text}; s_endpgm")));
    assert_eq!(of("v_mov_b32 v1, 0; v_add_u32 v2, v1, v0"), "v0 Idle");
    assert_eq!(of("v_add_u32 v1, 1, v0; ds_read_b32 v1, v1"), "v0 Sure");
    assert_eq!(
        of("s_cmp_eq_u32 s2, 0; s_cbranch_scc0 on; s_nop 0; on:"),
        "s2 Sure"
    );
    assert_eq!(of("s_mov_b32 s0, 0; s_load_dword s2, s[0:1], 0"), "s1 Sure");
    assert_eq!(
        of("s_cbranch_scc0 on; v_mov_b32 v1, 0; on:; ds_read_b32 v1, v1"),
        "v1 Perhaps"
    );
    assert_eq!(
        of("s_call_b64 s[30:31], f; ds_read_b32 v1, v1; s_endpgm; f:; s_setpc_b64 s[30:31]"),
        "v1 Sure"
    );
    assert_eq!(
        of(
            "s_call_b64 s[30:31], f; ds_read_b32 v1, v1; s_endpgm; f:; v_mov_b32 v1, 0; s_setpc_b64 s[30:31]"
        ),
        ""
    );
}

#[test]
fn preloading_adds_an_entry() {
    let code = bytes(&[&[END; 64][..], &[read(5), END]].concat());
    let mut reader = Reader::new(InstructionSet::of("gfx942").unwrap(), &code);
    assert_eq!(reader.usage(at(0)).vgprs(), 0);
    let found = reader.usage(at(0).preloading(true));
    let entries = Vec::from_iter(found.inputs.iter().map(|it| it.after_preload));
    assert_eq!((found.vgprs(), entries), (6, vec![true]));
}

#[test]
fn the_listing_has_what_can_be_reached_with_the_kernel_first() {
    let code = bytes(&[write(1), RETURN, UNKNOWN, call(-4), jump(1), UNKNOWN, END]);
    let listing = Reader::new(gfx900(), &code).listing(at(12));
    let texts = listing.lines().iter().map(|line| line.text());
    let expected = [
        "s_call_b64 s[30:31], 65532",
        "s_branch 1",
        "s_endpgm",
        "v_mov_b32_e32 v1, 0",
        "s_setpc_b64 s[30:31]",
    ];
    assert_eq!(texts.collect::<Vec<_>>(), expected);
}

/// Seeded control flow, against a search that decodes each instruction by itself and keeps a state for each.
#[test]
fn seeded_programs_agree_with_a_plain_search() {
    let (mut random, decoder) = (fastrand::Rng::with_seed(1), Decoder::new(gfx900()));
    for _ in 0..3000 {
        let length = random.i16(1..24);
        let word = |index: i16| match random.u8(..10) {
            0..3 => write(random.u32(1..6)),
            3..6 => read(random.u32(1..6)),
            6..8 => branch(random.i16(..=length).rem_euclid(length + 1) - index - 1),
            8 => jump(random.i16(0..=length) - index - 1),
            _ => END,
        };
        let words: Vec<_> = (0..length).map(word).chain([END]).collect();
        let code = bytes(&words);
        // For each instruction that is reached, the VGPRs that some path to it has written.
        let (mut written, mut open) = (vec![None::<u8>; words.len()], vec![(0, 0)]);
        let decoded = |index: usize| decoder.decode(&code[index * 4..], Wave::Wave64).unwrap();
        while let Some((index, arriving)) = open.pop() {
            let before = arriving | written[index].unwrap_or(0);
            if written[index].replace(before) != Some(before) {
                let after = decoded(index)
                    .writes()
                    .fold(before, |all, it| all | 1 << it.first);
                let to = |bytes: i64| ((index as i64 + bytes / 4) as usize, after);
                match decoded(index).flow() {
                    Flow::Next => open.push(to(4)),
                    Flow::Jump(bytes) => open.push(to(bytes)),
                    Flow::Branch(bytes) => open.extend([to(4), to(bytes)]),
                    _ => {}
                }
            }
        }
        let reached = || {
            (0..words.len())
                .filter(|&index| written[index].is_some())
                .map(decoded)
        };
        let named = reached().flat_map(|it| Vec::from_iter(it.reads().chain(it.writes())));
        let vgprs = named
            .filter(|it| it.file == File::Vgpr)
            .map(|it| it.end().into())
            .max();
        let found = usage(&words);
        assert_eq!(outcome(&found), (vgprs.unwrap_or(0), vec![]), "{words:x?}");
        for input in &found.inputs {
            let before = written[input.at.offset as usize / 4].unwrap();
            assert_eq!(before >> input.register.first & 1, 0, "{words:x?}");
        }
        let listing = Reader::new(gfx900(), &code).listing(at(0));
        assert_eq!(listing.lines().len(), reached().count(), "{words:x?}");
    }
}
