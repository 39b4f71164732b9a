//! Pasted assembly with instructions gets the checks that its object gets.

use kdscope_binary as binary;
use kdscope_link::{self as link, View};
use kdscope_model::analysis::check;
use kdscope_present::coverage;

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
    assert_eq!(check(&opened.shown.descriptor), check(&short));
    assert_eq!(
        cited(&kernel(
            "v_mov_b32 v1, s2\ns_cmp_eq_u32 s3, 0\ns_cbranch_scc0 end\nend:\ns_endpgm"
        )),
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

#[test]
fn instructions_in_another_section_are_not_the_kernel_s() {
    for (away, back) in [
        (".section .text.cold,\"ax\"", ".text"),
        (".section .text.cold", ".previous"),
        (".pushsection .text.cold", ".popsection"),
    ] {
        let body = format!("v_mov_b32 v1, 0\n{away}\nv_mov_b32 v30, 0\n{back}\ns_endpgm");
        assert_eq!(counts(&kernel(&body)), (2, 0, 0, true), "{back}");
    }
}

#[test]
fn the_idle_sum_in_llvm_s_prologue_is_no_missing_input() {
    let found = |instruction: &str| {
        let text = format!(
            "k:\n{instruction}\ns_endpgm\n.amdhsa_kernel k\n.amdhsa_user_sgpr_private_segment_buffer 1
            .amdhsa_float_denorm_mode_32 3\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel"
        );
        cited(&one_with(&text, &on("gfx900")))
    };
    assert_eq!(found("s_add_u32 s0, s0, s5"), []);
    assert_eq!(
        found("s_add_u32 s0, s0, s5\nbuffer_load_dword v0, off, s[0:3], 0"),
        [
            ("scratch-disabled", 3),
            ("unset-input", 2),
            ("stack-overrun", 3)
        ]
    );
}

#[test]
fn scratch_instructions_need_a_size_or_a_dynamic_stack() {
    let found = |directive: &str| {
        let text = format!(
            "k:\nscratch_load_b32 v0, off, off\ns_endpgm\n.amdhsa_kernel k\n.amdhsa_enable_private_segment 1\n{directive}
            .amdhsa_float_denorm_mode_32 3\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel"
        );
        let findings = check(&one_with(&text, &on("gfx1100")));
        findings.iter().any(|it| it.id == "stack-overrun")
    };
    assert!(found(""));
    assert!(!found(".amdhsa_private_segment_fixed_size 4"));
    assert!(!found(".amdhsa_uses_dynamic_stack 1"));
}

#[test]
fn demangled_names_are_read_whole() {
    let object = in_object(include_bytes!("../fixtures/text/templates.o"));
    let llvm = fixture!("templates-llvm.s");
    // Compiler Explorer replaces a name wherever it stands, and leaves what follows it.
    let explorer = String::from_iter(llvm.lines().map(|line| match line.split_once(" (.") {
        Some((name, rest)) => format!("{name}.{}\n", rest.replacen(')', "", 1)),
        None => format!("{line}\n"),
    }));
    let explorer = explorer.replace("_Z5twicef", "twice(float)");
    for text in [llvm, fixture!("templates-gnu.s"), &explorer] {
        let read = paste(text);
        assert_eq!(
            names(&read),
            [
                "(anonymous namespace)::hidden(float*)",
                "void ops::shift<3>(float*, int)"
            ]
        );
        assert_eq!(read.notes, [""; 0]);
        for (kernel, built) in read.descriptors.iter().zip(&object) {
            assert_eq!(
                (kernel.bytes(), &kernel.facts.metadata),
                (built.bytes(), &built.facts.metadata)
            );
            assert!(
                kernel.code().is_ok_and(|code| code.gaps.is_empty()),
                "{:?}",
                kernel.code()
            );
        }
        let short = paste(&text.replacen("\ts_endpgm", "\tv_mov_b32 v20, v0\n\ts_endpgm", 1));
        let findings = kdscope_model::analysis::check(&short.descriptors[0]);
        assert!(findings.iter().any(|it| it.id == "vgpr-shortfall"));
    }
}

#[test]
fn demangled_names_work_in_expressions() {
    let source = fixture!("kernels.s");
    assert!(source.contains("max(totalnumvgprs(calls.num_agpr"));
    let read = paste(&source.replace("calls", "void a::b<1, 2>(int, char const*)"));
    let object = in_object(include_bytes!("../fixtures/text/kernels.o"));
    assert_eq!(read.descriptors[0].bytes(), object[0].bytes());
}
