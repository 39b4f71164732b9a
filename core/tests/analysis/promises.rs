//! The descriptor's promises against assembly that breaks one each.

use kdscope_link::{self as link, View};
use kdscope_model::analysis::{Answer, Finding, Kernel, Promise, Severity, occupancy, verdicts};

use crate::*;

const POINTER: &str = "user_sgpr_kernarg_segment_ptr 1; kernarg_size 8";
/// Loads the first argument to s[6:7].
const LOAD: &str = "s_load_dwordx2 s[6:7], s[0:1], 0";
/// Stores v1 through it.
const STORE: &str = "v_mov_b32 v2, 0; global_store_dword v2, v1, s[6:7]";
const STACK: &str = "wavefront_size32 1; enable_private_segment 1; private_segment_fixed_size 16";

/// A kernel with these statements and `.amdhsa_` directives, each parted by semicolons, and registers to spare.
fn assembled(processor: &str, code: &str, directives: &str) -> Descriptor {
    let split = if processor.starts_with("gfx94") || processor == "gfx90a" {
        "; accum_offset 48"
    } else {
        ""
    };
    let directives = format!(
        "next_free_vgpr 48; next_free_sgpr 48; float_denorm_mode_32 3{split}; {directives}"
    );
    let lines = directives
        .split(';')
        .map(str::trim)
        .filter(|it| !it.is_empty());
    let text = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"\nk:\n{}\ns_endpgm\n.amdhsa_kernel k\n{}.end_amdhsa_kernel\n",
        code.replace(';', "\n"),
        String::from_iter(lines.map(|it| format!(".amdhsa_{it}\n")))
    );
    kdscope_text::read(&text, &Default::default())
        .unwrap()
        .descriptors
        .remove(0)
}

fn answer(descriptor: &Descriptor, promise: Promise) -> Answer {
    verdicts(descriptor, &check(descriptor))[promise as usize].answer
}

/// The one finding, which a link has too, and which makes this promise short.
#[track_caller]
fn broken(
    descriptor: &Descriptor,
    promise: Promise,
    id: &str,
    severity: Severity,
    words: &str,
) -> Finding {
    let findings = check(descriptor);
    let [finding] = &findings[..] else {
        panic!("{findings:#?}");
    };
    assert_eq!(
        (finding.id, finding.severity),
        (id, severity),
        "{}",
        finding.message
    );
    assert!(finding.message.contains(words), "{}", finding.message);
    assert_eq!(answer(descriptor, promise), Answer::Short);
    let linked = link::decode(&link::encode(&View::new(descriptor.clone())).unwrap())
        .unwrap()
        .shown
        .descriptor;
    assert_eq!(
        verdicts(&linked, &check(&linked)),
        verdicts(descriptor, &findings)
    );
    finding.clone()
}

#[track_caller]
fn assert_mended(descriptor: &Descriptor, promise: Promise, label: &str) {
    assert_eq!(check(descriptor)[0].fix.as_ref().unwrap().label, label);
    let mended = fixed(descriptor);
    assert_eq!(
        (found(&mended), answer(&mended, promise)),
        (vec![], Answer::Fits)
    );
}

#[track_caller]
fn assert_unknown(descriptor: &Descriptor, promise: Promise) {
    let mut findings = check(descriptor);
    findings.retain(|it| it.severity > Severity::Note);
    assert_eq!(
        (findings, answer(descriptor, promise)),
        (vec![], Answer::Unknown)
    );
}

fn launched(mut descriptor: Descriptor, dynamic_lds: u32) -> Descriptor {
    descriptor.facts.launch.dynamic_lds = Some(dynamic_lds);
    descriptor
}

#[test]
fn an_argument_past_the_size_counts_if_its_register_is_read() {
    let reading = |load: &str, value: &str| {
        assembled(
            "gfx906",
            &format!("{LOAD}; {load}; {value}; {STORE}"),
            "user_sgpr_kernarg_segment_ptr 1; kernarg_size 16",
        )
    };
    let far = reading(
        "s_load_dwordx2 s[8:9], s[0:1], 0x28",
        "v_mov_b32 v1, s8; v_add_u32 v1, s9, v1",
    );
    broken(
        &far,
        Promise::Kernarg,
        "kernarg-overrun",
        Severity::Error,
        "reads bytes 40 to 47 of the arguments, but the size is 16",
    );
    assert_mended(&far, Promise::Kernarg, "Make it 48");
    assert_eq!(Kernel::new(&far).least_bytes(), [48, 0, 0].map(Some));

    let widened = "s_load_dwordx4 s[8:11], s[0:1], 8";
    assert_eq!(
        answer(&reading(widened, "v_mov_b32 v1, s9"), Promise::Kernarg),
        Answer::Fits
    );
    assert_eq!(
        answer(&reading(widened, "v_mov_b32 v1, s10"), Promise::Kernarg),
        Answer::Short
    );
    assert_unknown(
        &reading("s_load_dword s8, s[0:1], s2", "v_mov_b32 v1, s8"),
        Promise::Kernarg,
    );
}

#[test]
fn preloads_and_listed_arguments_lie_within_the_size() {
    let directives =
        "user_sgpr_kernarg_segment_ptr 1; kernarg_size 16; user_sgpr_kernarg_preload_length 4";
    let mut preloading = assembled("gfx1250", "", directives);
    preloading.set("kernarg_size", 8).unwrap();
    broken(
        &preloading,
        Promise::Kernarg,
        "kernarg-overrun",
        Severity::Error,
        "preloads arguments up to byte 15",
    );
    let mut listing = assembled("gfx906", "", POINTER);
    let last = kdscope_model::descriptor::Argument {
        name: "n".into(),
        offset: 8,
        size: 4,
        ..Default::default()
    };
    metadata(&mut listing).arguments.push(last);
    broken(
        &listing,
        Promise::Kernarg,
        "kernarg-overrun",
        Severity::Error,
        "has argument n end at byte 11",
    );
}

#[test]
fn a_size_of_zero_is_left_to_the_metadata() {
    let mut kernel = assembled(
        "gfx906",
        &format!("{LOAD}; v_mov_b32 v1, 0; {STORE}"),
        "user_sgpr_kernarg_segment_ptr 1",
    );
    assert_unknown(&kernel, Promise::Kernarg);
    for (bytes, expected) in [(8, Answer::Fits), (4, Answer::Short)] {
        metadata(&mut kernel).kernarg_bytes = Some(bytes);
        assert_eq!(answer(&kernel, Promise::Kernarg), expected);
    }
}

#[test]
fn lds_past_the_fixed_size_is_an_error_once_the_launch_is_known() {
    let kernel = assembled(
        "gfx942",
        "v_lshlrev_b32 v1, 2, v0; ds_write_b32 v1, v0 offset:6144",
        "group_segment_fixed_size 2048",
    );
    broken(
        &kernel,
        Promise::Lds,
        "lds-overrun",
        Severity::Warning,
        "Unless the launch adds at least 4100",
    );
    broken(
        &launched(kernel.clone(), 0),
        Promise::Lds,
        "lds-overrun",
        Severity::Error,
        "bytes 6144 to 6147, or later ones,",
    );
    assert_mended(&kernel, Promise::Lds, "Make it 10240");
    assert_unknown(&launched(kernel.clone(), 4100), Promise::Lds);
    assert_eq!(answer(&launched(kernel, 8192), Promise::Lds), Answer::Fits);
}

#[test]
fn lds_from_the_launch_has_a_least_size_that_bounds_the_occupancy() {
    let kernel = assembled(
        "gfx1100",
        "v_lshlrev_b32 v1, 2, v0; ds_store_b32 v1, v0 offset:49152",
        "wavefront_size32 1",
    );
    assert_unknown(&kernel, Promise::Lds);
    let (bound, exact) = (
        occupancy(&kernel).unwrap(),
        occupancy(&launched(kernel.clone(), 49156)).unwrap(),
    );
    assert_eq!(
        (bound.waves, bound.is_upper_bound, exact.waves),
        (4, true, 4)
    );
    broken(
        &launched(kernel, 1024),
        Promise::Lds,
        "lds-overrun",
        Severity::Error,
        "bytes 49152 to 49155",
    );
}

#[test]
fn an_lds_address_fits_only_with_a_bound() {
    let with = |code: &str| {
        answer(
            &assembled(
                "gfx942",
                code,
                &format!("{POINTER}; group_segment_fixed_size 1024"),
            ),
            Promise::Lds,
        )
    };
    let access = "v_lshlrev_b32 v1, 2, v0; ds_write_b32 v1, v0";
    assert_eq!(with(access), Answer::Unknown);
    assert_eq!(
        with(&format!(
            "v_cmp_gt_u32 vcc, 0x100, v0; s_and_saveexec_b64 s[8:9], vcc; {access}"
        )),
        Answer::Fits
    );
    assert_eq!(
        with("v_mov_b32 v1, 0; ds_read_b32 v1, v1; ds_write_b32 v1, v0"),
        Answer::Unknown
    );
    assert_eq!(
        with("v_mov_b32 v1, 0; ds_write2st64_b32 v1, v0, v0 offset1:4"),
        Answer::Short
    );
    assert_eq!(with("ds_bpermute_b32 v1, v0, v0 offset:4096"), Answer::Fits);
    assert_eq!(
        with(&format!(
            "{LOAD}; s_movk_i32 m0, 0x400; global_load_lds_dword v0, s[6:7]"
        )),
        Answer::Short
    );
}

#[test]
fn a_bound_from_the_work_group_does_not_hold_for_a_larger_one() {
    let mut kernel = assembled(
        "gfx906",
        "v_lshlrev_b32 v1, 2, v0; ds_write_b32 v1, v0",
        "group_segment_fixed_size 4096",
    );
    assert_eq!(answer(&kernel, Promise::Lds), Answer::Fits);
    kernel
        .set("compute_pgm_rsrc2.enable_vgpr_workitem_id", 1)
        .unwrap();
    assert_unknown(&kernel, Promise::Lds);
}

#[test]
fn the_stack_is_followed_through_calls_and_in_every_form() {
    let calling = "s_mov_b32 s32, 0; s_call_b64 s[30:31], leaf; s_endpgm; leaf:; scratch_store_b32 off, v0, s32 offset:2400; s_setpc_b64 s[30:31]";
    let kernel = assembled("gfx1100", calling, STACK);
    broken(
        &kernel,
        Promise::Scratch,
        "stack-overrun",
        Severity::Error,
        "bytes 2400 to 2403 of the stack, but each lane has 16",
    );
    assert_mended(&kernel, Promise::Scratch, "Make it 2404");

    let flat = "s_mov_b64 s[8:9], src_private_base; v_mov_b32 v2, 32; v_mov_b32 v3, s9; flat_store_b32 v[2:3], v0";
    broken(
        &assembled("gfx1100", flat, STACK),
        Promise::Scratch,
        "stack-overrun",
        Severity::Error,
        "bytes 32 to 35",
    );
    let by_buffer = assembled(
        "gfx90a",
        "buffer_store_dword v0, off, s[0:3], 0 offset:64",
        "user_sgpr_private_segment_buffer 1",
    );
    assert_eq!(found(&by_buffer), ["scratch-disabled", "stack-overrun"]);
}

#[test]
fn recursion_and_alloca_need_the_dynamic_stack() {
    let recursing = "s_mov_b32 s32, 0; s_call_b64 s[30:31], f; s_endpgm; f:; scratch_store_b32 off, v0, s32; s_add_i32 s32, s32, 16;
        s_cbranch_scc0 back; s_call_b64 s[30:31], f; back:; s_setpc_b64 s[30:31]";
    let allocating = "s_mov_b32 s32, 16; s_load_b32 s4, s[0:1], 0; s_mov_b32 s5, s32; s_add_i32 s32, s5, s4; scratch_store_b32 off, v0, s5";
    for (code, words) in [(recursing, "already running"), (allocating, "not fixed")] {
        let kernel = assembled("gfx1100", code, &format!("{STACK}; {POINTER}"));
        broken(
            &kernel,
            Promise::Scratch,
            "stack-overrun",
            Severity::Error,
            words,
        );
        assert_unknown(&fixed(&kernel), Promise::Scratch);
    }
}

#[test]
fn flat_scratch_is_set_up_before_it_is_used() {
    let directives = "user_sgpr_flat_scratch_init 1; system_sgpr_private_segment_wavefront_offset 1; private_segment_fixed_size 16";
    let access = "s_mov_b32 s8, 0; scratch_store_dword off, v0, s8";
    broken(
        &assembled("gfx906", access, directives),
        Promise::Inputs,
        "unset-input",
        Severity::Error,
        "before the code has set up flat scratch",
    );
    let set_up =
        format!("s_add_u32 flat_scratch_lo, s0, s3; s_addc_u32 flat_scratch_hi, s1, 0; {access}");
    assert_eq!(found(&assembled("gfx906", &set_up, directives)), [""; 0]);
}

#[test]
fn an_id_that_shares_its_register_is_told_by_its_bits() {
    for taking in [
        "v_bfe_u32 v1, v0, 10, 10",
        "v_lshrrev_b32 v1, 8, v0; v_and_b32 v1, 0xffc, v1",
    ] {
        let kernel = assembled("gfx942", &format!("{LOAD}; {taking}; {STORE}"), POINTER);
        broken(
            &kernel,
            Promise::Inputs,
            "unset-input",
            Severity::Warning,
            "v0[19:10]",
        );
        assert_mended(&kernel, Promise::Inputs, "Pass work-item id Y there");
    }
    let code = "s_load_b64 s[6:7], s[0:1], 0; s_lshr_b32 s4, ttmp7, 16; v_mov_b32 v1, s4; v_mov_b32 v2, 0; global_store_b32 v2, v1, s[6:7]";
    let mut kernel = assembled("gfx1201", code, &format!("{POINTER}; wavefront_size32 1"));
    assert_mended(&kernel, Promise::Inputs, "Pass work-group id Z there");
    kernel
        .set("compute_pgm_rsrc2.enable_sgpr_workgroup_id_y", 1)
        .unwrap();
    broken(
        &kernel,
        Promise::Inputs,
        "unset-input",
        Severity::Error,
        "ttmp7[31:16]",
    );
}

#[test]
fn a_missing_kernarg_pointer_is_advised_whatever_took_its_place() {
    let code = format!("{LOAD}; v_mov_b32 v1, 1; {STORE}");
    for (ids, id) in [
        ("", "unset-input"),
        ("system_sgpr_workgroup_id_y 1", "wrong-input"),
    ] {
        let kernel = assembled("gfx942", &code, &format!("kernarg_size 8; {ids}"));
        broken(
            &kernel,
            Promise::Inputs,
            id,
            Severity::Error,
            "for half of an address",
        );
        assert_mended(
            &kernel,
            Promise::Inputs,
            "Pass kernarg segment address there",
        );
    }
}

#[test]
fn one_more_enable_bit_shifts_the_rest() {
    let code = format!("{LOAD}; s_lshl_b32 s4, s2, 6; v_mov_b32 v1, s4; {STORE}");
    assert_eq!(
        answer(&assembled("gfx942", &code, POINTER), Promise::Inputs),
        Answer::Fits
    );
    let shifted = assembled(
        "gfx942",
        &code,
        &format!("{POINTER}; user_sgpr_dispatch_ptr 1"),
    );
    broken(
        &shifted,
        Promise::Inputs,
        "wrong-input",
        Severity::Error,
        "scales s2 like an id, but it holds part of the kernarg segment address",
    );
}

#[test]
fn no_fix_is_offered_where_the_code_does_not_show_what_it_wants() {
    let after_call = format!(
        "{LOAD}; s_call_b64 s[30:31], f; v_mov_b32 v1, s3; {STORE}; s_endpgm; f:; s_setpc_b64 s[30:31]"
    );
    let finding = broken(
        &assembled("gfx942", &after_call, POINTER),
        Promise::Inputs,
        "unset-input",
        Severity::Error,
        "does not show which",
    );
    assert_eq!(finding.fix, None);
}

#[test]
fn spilling_copying_and_merging_what_has_no_value_is_no_finding() {
    let idle = "v_writelane_b32 v5, s3, 0; v_mov_b32 v6, s4; v_bfi_b32 v7, s5, v1, v0";
    let kernel = assembled("gfx906", idle, POINTER);
    assert_eq!(
        (found(&kernel), answer(&kernel, Promise::Inputs)),
        (vec![], Answer::Fits)
    );
    let merged = format!("{LOAD}; s_cbranch_scc0 on; v_mov_b32 v1, 1; on:; {STORE}");
    assert_unknown(&assembled("gfx906", &merged, POINTER), Promise::Inputs);
}

#[test]
fn a_wide_integer_may_lack_its_high_half() {
    let code = format!("{LOAD}; s_bfe_i64 s[4:5], s[2:3], 0x80000; v_mov_b32 v1, s4; {STORE}");
    assert_unknown(&assembled("gfx906", &code, POINTER), Promise::Inputs);
}

#[test]
fn an_image_may_take_more_coordinates_than_the_instruction_names() {
    let code = "s_load_dwordx8 s[8:15], s[0:1], 0; image_store v0, v0, s[8:15] dmask:1";
    assert_unknown(
        &assembled("gfx906", code, "user_sgpr_kernarg_segment_ptr 1"),
        Promise::Inputs,
    );
}

#[test]
fn a_short_loop_is_followed_turn_by_turn() {
    let with = |turns: u32| {
        let code = format!(
            "s_mov_b32 s4, 0; top:; scratch_store_b32 off, v0, s4; s_add_i32 s4, s4, 4; s_cmp_eq_u32 s4, {}; s_cbranch_scc0 top",
            4 * turns
        );
        answer(&assembled("gfx1100", &code, STACK), Promise::Scratch)
    };
    assert_eq!(
        [4, 5, 100].map(with),
        [Answer::Fits, Answer::Unknown, Answer::Unknown]
    );
}

#[test]
fn a_pointer_that_is_cut_to_48_bits_still_leads_to_the_arguments() {
    let code = format!("s_and_b32 s1, s1, 0xffff; {LOAD}; v_mov_b32 v1, 0; {STORE}");
    assert_eq!(
        answer(&assembled("gfx942", &code, POINTER), Promise::Kernarg),
        Answer::Fits
    );
}

#[test]
fn a_wide_shift_of_v0_takes_no_id_out_of_it() {
    let code = format!(
        "{LOAD}; v_mov_b32 v1, 0; v_lshlrev_b64 v[2:3], 3, v[0:1]; global_store_dword v3, v2, s[6:7]"
    );
    assert_eq!(found(&assembled("gfx942", &code, POINTER)), [""; 0]);
}

#[test]
fn each_sign_of_the_other_wave_size_counts() {
    let for_32 = [
        "s_mov_b32 s4, exec_lo; v_cmpx_gt_u32 16, v0; s_mov_b32 exec_lo, s4",
        "v_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v3, 0",
        "v_cmp_gt_u32 vcc_lo, 16, v0",
        "v_cmp_gt_u32_e64 s5, 16, v0",
    ];
    for code in for_32 {
        let kernel = assembled("gfx1100", code, "wavefront_size32 0");
        broken(
            &kernel,
            Promise::WaveSize,
            "wave-size-mismatch",
            Severity::Error,
            "written for waves of 32",
        );
        assert_mended(&kernel, Promise::WaveSize, "Switch to wave32");
    }
    assert_eq!(
        answer(
            &assembled("gfx1100", "s_mov_b64 s[4:5], exec", "wavefront_size32 1"),
            Promise::WaveSize
        ),
        Answer::Short
    );
    for code in [
        "v_mov_b32 v1, 0",
        "s_mov_b32 exec_lo, -1; s_mov_b32 exec_hi, 0",
    ] {
        assert_unknown(
            &assembled("gfx1100", code, "wavefront_size32 0"),
            Promise::WaveSize,
        );
    }
}

#[test]
fn modes_that_take_something_away() {
    let outcome = |descriptor: &Descriptor| {
        Vec::from_iter(check(descriptor).iter().map(|it| (it.id, it.severity)))
    };
    let with_lds = assembled(
        "gfx942",
        "v_mov_b32 v1, 0; ds_write_b32 v1, v0; s_barrier",
        "tg_split 1; group_segment_fixed_size 256",
    );
    assert_eq!(
        (outcome(&with_lds), answer(&with_lds, Promise::Lds)),
        (vec![("mode-mismatch", Severity::Error)], Answer::Unknown)
    );
    assert_eq!(
        outcome(&assembled("gfx942", "s_barrier", "tg_split 1")),
        [("mode-mismatch", Severity::Warning)]
    );
    assert_eq!(
        outcome(&assembled("gfx1250", "s_barrier_join 1", "")),
        [("mode-mismatch", Severity::Error)]
    );
    assert_eq!(
        outcome(&assembled(
            "gfx1250",
            "s_barrier_join 1",
            "named_barrier_count 1"
        )),
        []
    );
}

#[test]
fn nothing_fits_where_code_is_unread() {
    let answers = |descriptor: &Descriptor| {
        Vec::from_iter(
            verdicts(descriptor, &check(descriptor))
                .iter()
                .map(|it| it.answer),
        )
    };
    let mut kernel = assembled("gfx906", "", POINTER);
    assert_eq!(answers(&kernel), [Answer::Fits; 7]);
    kernel.facts.skip_code();
    assert_eq!(answers(&kernel), [Answer::Unknown; 7]);
    assert_eq!(
        answers(&assembled(
            "gfx906",
            &format!("{LOAD}; s_swappc_b64 s[30:31], s[6:7]"),
            POINTER
        )),
        [Answer::Unknown; 7]
    );
}
