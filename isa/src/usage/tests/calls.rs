//! Calls, returns and the addresses that they go by.

use super::*;

#[test]
fn a_call_excuses_a_missing_end_only_if_no_work_follows_it() {
    let read = |last| {
        let code = bytes(&[call(3), last, write(9), END, RETURN]);
        let mut reader = Reader::new(gfx900(), &code).with_functions(vec![0, 8, 16]);
        outcome(&reader.usage(at(0)))
    };
    assert_eq!(read(NOP), (0, vec![]));
    assert_eq!(read(write(1)), (2, vec![(GapKind::NoEnd, 4)]));
}

#[test]
fn a_branch_to_another_function_is_followed() {
    let code = bytes(&[jump(1), END, write(9), END]);
    let mut reader = Reader::new(gfx900(), &code).with_functions(vec![0, 4, 8]);
    assert_eq!(outcome(&reader.usage(at(0))), (10, vec![]));
}

#[test]
fn direct_calls_and_long_branches_are_followed() {
    let calling = usage(&[
        GET_PC,
        ADD,
        24,
        ADD_CARRY,
        SWAP_PC,
        write(2),
        END,
        write(40),
        RETURN,
    ]);
    assert_eq!((outcome(&calling), calling.extent), ((41, vec![]), 0..28));
    assert_eq!(
        outcome(&usage(&[
            GET_PC,
            ADD,
            20,
            ADD_CARRY,
            SET_PC,
            write(9),
            write(5),
            END
        ])),
        (6, vec![])
    );
}

#[test]
fn a_function_returns_only_if_those_that_it_calls_keep_its_return_address() {
    let leaf = |word| [call(1), END, SAVE, call(1), RETURN_BY_COPY, word, RETURN];
    assert_eq!(outcome(&usage(&leaf(write(6)))), (7, vec![]));
    assert_eq!(
        outcome(&usage(&leaf(SAVE))).1,
        [(GapKind::IndirectJump, 16)]
    );

    let gaps = |function: &str| {
        let text = format!(
            "s_call_b64 s[30:31], f; s_endpgm; f:; {}",
            function.replace("NEXT", "f")
        );
        Vec::from_iter(of_text("gfx900", &text).gaps.iter().map(|gap| gap.kind))
    };
    assert_eq!(gaps(CALLING), []);
    assert_eq!(
        gaps(&CALLING.replace("buffer_load_dword v40", "buffer_load_dword v41")),
        [GapKind::IndirectJump]
    );
    // The lanes that were off at the call lose their part of v40.
    assert_eq!(
        gaps(&CALLING.replace("s[6:7], -1", "s[6:7], 0")),
        [GapKind::IndirectJump]
    );
}

#[test]
fn a_jump_is_a_return_only_if_every_path_brings_the_return_address() {
    let gaps = |body: &str| {
        let text = format!("s_call_b64 s[30:31], f; s_endpgm; f:; {body}; s_setpc_b64 s[30:31]");
        Vec::from_iter(of_text("gfx900", &text).gaps.iter().map(|gap| gap.kind))
    };
    let (save, restore) = (
        "v_writelane_b32 v40, s30, 0; v_writelane_b32 v40, s31, 1",
        "v_readlane_b32 s31, v40, 1; v_readlane_b32 s30, v40, 0",
    );
    let load = "s_load_dwordx2 s[30:31], s[4:5], 0";
    assert_eq!(gaps("s_nop 0"), []);
    assert_eq!(
        gaps(&format!("{save}; 1:; {load}; s_cbranch_scc0 1b; {restore}")),
        []
    );
    for body in [
        load.into(),
        "s_add_u32 s30, s30, 8".into(),
        format!("s_cbranch_scc0 1f; {load}; 1:"),
        format!("s_cbranch_scc0 1f; {load}; s_branch f; 1:"),
        format!("{save}; v_mov_b32 v40, 0; {restore}"),
    ] {
        assert_eq!(gaps(&body), [GapKind::IndirectJump], "{body}");
    }
}

#[test]
fn an_address_must_arrive_on_every_path() {
    // `s_mov_b32 s4, 0` spoils the address on one path.
    let between = |word| {
        usage(&[
            GET_PC,
            ADD,
            28,
            ADD_CARRY,
            branch(1),
            word,
            SWAP_PC,
            END,
            write(40),
            RETURN,
        ])
    };
    assert_eq!(outcome(&between(NOP)), (41, vec![]));
    assert_eq!(
        outcome(&between(0xbe84_0080)).1,
        [(GapKind::IndirectCall, 24)]
    );
}

#[test]
fn an_address_is_followed_through_a_spill() {
    let spilt = |between| {
        let text = format!(
            "s_getpc_b64 s[4:5]; s_add_u32 s4, s4, f@rel32@lo+4; s_addc_u32 s5, s5, f@rel32@hi+12;
            v_writelane_b32 v1, s4, 0; v_writelane_b32 v1, s5, 1; {between}; v_readlane_b32 s6, v1, 0;
            v_readlane_b32 s7, v1, 1; s_swappc_b64 s[30:31], s[6:7]; s_endpgm; f:; v_mov_b32 v40, 0; s_setpc_b64 s[30:31]"
        );
        let found = of_text("gfx900", &text);
        (found.vgprs(), found.is_whole())
    };
    assert_eq!(spilt("v_writelane_b32 v1, s0, 2"), (41, true));
    assert_eq!(spilt("v_writelane_b32 v1, s0, 1"), (2, false));
    assert_eq!(spilt("v_mov_b32 v1, 0"), (2, false));
}

#[test]
fn a_literal_that_waits_for_the_linker_is_no_address() {
    let code = bytes(&[
        GET_PC,
        ADD,
        0,
        0x8205_ff05,
        0,
        SWAP_PC,
        END,
        write(40),
        RETURN,
    ]);
    let read = |target| {
        let relocations = vec![Relocation::new(8, target), Relocation::new(16, target)];
        outcome(
            &Reader::new(gfx900(), &code)
                .with_relocations(relocations)
                .usage(at(0)),
        )
    };
    assert_eq!(read(Some(28)), (41, vec![]));
    assert_eq!(read(None), (0, vec![(GapKind::IndirectCall, 20)]));
}
