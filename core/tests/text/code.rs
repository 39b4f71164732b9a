//! Pasted assembly with instructions gets the checks that its object gets.

use kdscope_core::analysis::{check, coverage};
use kdscope_core::binary;
use kdscope_core::link::{self, View};

use super::*;

const FAULTS: &str = include_str!("../fixtures/sources/faults.s");
const FAULTS_OBJECT: &[u8] = include_bytes!("../fixtures/binaries/faults.o");

/// A gfx942 kernel `k` with 8 VGPRs, 16 SGPRs and the kernarg pointer. Its body starts on line 3.
fn kernel(body: &str) -> Descriptor {
    let text = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\nk:\n{body}\n.rodata\n.amdhsa_kernel k
        .amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_float_denorm_mode_32 3\n.amdhsa_next_free_vgpr 8
        .amdhsa_next_free_sgpr 8\n.amdhsa_accum_offset 8\n.end_amdhsa_kernel"
    );
    paste_with(&text, &Options::default()).descriptors.remove(0)
}

fn counts(descriptor: &Descriptor) -> (u32, u32, u32, bool) {
    let code = descriptor.code().unwrap();
    (code.vgprs(), code.agprs(), code.sgprs(), code.is_whole())
}

/// Each finding's id, and the line that it cites first.
fn cited(descriptor: &Descriptor) -> Vec<(&'static str, u32)> {
    let findings = check(descriptor).into_iter();
    findings
        .map(|it| (it.id, it.instructions[0].line.unwrap()))
        .collect()
}

#[test]
fn source_and_object_have_the_same_findings() {
    let (paste, object) = (
        paste_with(FAULTS, &on("gfx942")),
        binary::read(FAULTS_OBJECT),
    );
    let verdicts = |it| {
        Vec::from_iter(
            check(it)
                .into_iter()
                .map(|it| (it.id, it.severity, it.field)),
        )
    };
    assert_eq!(paste.descriptors.len(), object.descriptors().count());
    for theirs in object.descriptors() {
        let name = &theirs.facts.name;
        let ours = paste
            .descriptors
            .iter()
            .find(|it| it.facts.name == *name)
            .unwrap();
        assert_eq!(
            (counts(ours), verdicts(ours)),
            (counts(theirs), verdicts(theirs)),
            "{name}"
        );
    }
}

#[test]
fn findings_cite_the_line_and_survive_a_link() {
    let short = kernel(
        "s_load_dwordx2 s[4:5], s[0:1], 0\ns_mov_b32 s20, 7\n  v_mov_b32   v13, s20 ; too high\ns_endpgm",
    );
    assert_eq!(
        cited(&short),
        [
            ("vgpr-shortfall", 5),
            ("sgpr-shortfall", 4),
            ("accum-overlap", 5)
        ]
    );
    assert!(
        check(&short)[0]
            .message
            .contains("\"v_mov_b32 v13, s20\" at line 5")
    );
    let opened = link::decode(&link::encode(&View::new(short.clone())).unwrap()).unwrap();
    assert_eq!(check(&opened.descriptor), check(&short));
    assert_eq!(
        cited(&kernel("v_mov_b32 v1, s2\nv_mov_b32 v1, s3\ns_endpgm")),
        [("unset-input", 4)]
    );
}

#[test]
fn register_numbers_are_expressions_with_the_symbols_of_their_line() {
    let body = ".set vgprBase, 2\nv_mov_b32 v[vgprBase+1], 0\nsgprTmp = 4\n.set vgprBase, vgprBase * 2
        v_lshlrev_b64 v[vgprBase : vgprBase + 1], 1, 0 /* v99, */\ns_mov_b64 s[sgprTmp:(sgprTmp|1)], 0\ns_endpgm
        .set vgprBase, 100";
    assert_eq!(counts(&kernel(body)), (6, 0, 6, true));
}

#[test]
fn what_may_hide_instructions_makes_lower_bounds_and_no_findings() {
    for hidden in [
        "SET_UP v1, v99",
        ".set_up_all",
        ".long 0x7e020280",
        "...",
        "// ...",
        "v_mov_b32 v[undefined], 0",
        "v_mov_b32 TMP, 0",
        "#ifdef BIG\nv_mov_b32 v99, 0\n#endif",
        "s_cbranch_scc1 12",
        "s_cbranch_scc1 elsewhere",
    ] {
        let descriptor = kernel(&format!(
            "v_mov_b32 v2, 0\n{hidden}\nv_mov_b32 v3, v1\ns_endpgm"
        ));
        assert_eq!(counts(&descriptor), (4, 0, 0, false), "{hidden}");
        assert_eq!(cited(&descriptor), [], "{hidden}");
        let line = if hidden.starts_with('#') { 5 } else { 4 };
        assert_eq!(coverage(&descriptor).gaps[0].1.line, Some(line), "{hidden}");
    }
}

#[test]
fn data_in_another_section_is_not_in_the_way() {
    let body = "v_mov_b32 v1, 0\n.section .rodata,\"a\"\ntable: .long 1\n.text\nv_mov_b32 v2, v1\ns_endpgm";
    assert_eq!(counts(&kernel(body)), (3, 0, 0, true));
}

#[test]
fn a_label_that_stands_twice_or_over_nothing_gives_no_code() {
    assert!(
        kernel("s_endpgm\nk:\nv_mov_b32 v99, 0\ns_endpgm")
            .code()
            .is_err()
    );
    assert!(kernel("...").code().is_err());
}
