//! Hand-written assembly. `conformance/` holds random programs against llvm-mc.

use kdscope_text::ErrorKind;

use super::*;

const SOURCE: &str = fixture!("source/macros.s");

fn sized(before: &str) -> String {
    format!("{before}\n{}", DEMO_SOURCE.replace("size 280", "size n"))
}

#[test]
fn a_file_of_macros_gives_llvm_mcs_object() {
    let summary = |all: Vec<Descriptor>| {
        Vec::from_iter(
            all.into_iter()
                .map(|it| (it.hex(), it.facts.name, it.facts.metadata)),
        )
    };
    let kernels = in_object(include_bytes!("../fixtures/text/macros.o"));
    assert_eq!(summary(paste(SOURCE).descriptors), summary(kernels));
    assert_refused(
        &SOURCE.replace("narrow 32", "narrow 33"),
        "line 26: the source stops here with .error \"no such tile\"",
    );
    assert_refused(
        &SOURCE.replace("tile=128", "tilt=128"),
        "the macro KERNEL has no parameter tilt",
    );
}

#[test]
fn what_the_text_does_not_decide_is_named() {
    for (before, cause) in [
        (".if WIDE\nn = 8\n.else\nn = 16\n.endif", "that on WIDE"),
        (".include \"sizes.inc\"", "sizes.inc"),
        (
            ".include \"sizes.inc\"\n.ifndef n\nn = 8\n.endif",
            "sizes.inc",
        ),
        ("n = 1\n.rept COUNT\nn = n + 1\n.endr", "that on COUNT"),
        (
            ".macro m x\n.if \\x\n.exitm\n.endif\nn = 4\n.endm\nn = 2\nm WIDE",
            "that on WIDE",
        ),
    ] {
        assert_refused(&sized(before), cause);
    }
    assert_refused(".include \"kernel.inc\"\nKERNEL k, 64", "kernel.inc");
    assert_refused(&format!(".macro K\n{DEMO_SOURCE}.endm"), "nothing calls it");
    assert!(paste(&sized(".include \"a.inc\"\nn = 8")).notes[0].contains("a.inc"));
    let defined = one(&sized(
        "// llvm-mc --defsym WIDE=1 k.s\n.if WIDE\nn = 8\n.else\nn = 16\n.endif",
    ));
    assert_eq!(defined.get("kernarg_size"), Some(8));
    // A condition that nothing depends on does no harm.
    assert_eq!(
        one(&sized(".if WIDE\nm = 1\n.endif\nn = 280")).bytes(),
        DEMO
    );
}

#[test]
fn expansion_without_end_is_refused() {
    let doubling: String = (0..40)
        .map(|n| format!(".macro m{}\nm{n}\nm{n}\n.endm\n", n + 1))
        .collect();
    for before in [
        ".macro m\nm\n.endm\nm",
        ".macro m x\nm \\x\\x\\x\\x\\x\\x\\x\\x\\x\\x\\x\\x\\x\\x\\x\\x\n.endm\nm 1",
        ".rept 1 << 40\n.endr",
        ".rept 2000\n.rept 2000\n.endr\n.endr",
        &format!(".macro m0\n{}.endm\n{doubling}m40", "; idle\n".repeat(2000)),
    ] {
        assert_eq!(refusal(&sized(before)).kind, ErrorKind::Limit, "{before}");
    }
}

#[test]
fn a_comment_never_changes_a_result() {
    let comments = [
        "// ported from gfx803, and tuned for the RX 7900 XTX and RDNA3",
        "; .amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"",
        "# was built with -mcpu=gfx1399",
        "// ... and so on",
        "; OBJECT: .amdhsa_next_free_vgpr 4",
        "// CHECK-NOT: this",
        "// printf(\"a\\nb\\nc\\n\")",
        "/* .end_amdhsa_kernel */",
        "/*\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx1030\"\n- .endm\n+ .if 0\n.amdhsa_kernel old\n*/",
        "; rsrc1=0x00af0000, VGPRs: 4, workgroup=[64, 1, 1]",
        "; 0030 4000af00 88000000 01000000 00000000",
        "// see https://example.org/#v1/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
        "; don't \"quote",
    ];
    let mut random = fastrand::Rng::with_seed(8);
    let without_target = &DEMO_SOURCE[DEMO_SOURCE.find('\n').unwrap()..];
    let summary = |text: &str| {
        let read = paste(text);
        let each = read.descriptors.iter().map(|it| {
            (
                it.hex(),
                it.target,
                it.facts.processor,
                it.facts.name.clone(),
            )
        });
        (Vec::from_iter(each), read.notes.clone(), read.log.clone())
    };
    for source in [
        DEMO_SOURCE,
        without_target,
        &SOURCE[..SOURCE.find(".macro METADATA").unwrap()],
    ] {
        for comment in comments.iter().cycle().take(comments.len() * 4) {
            let mut lines = Vec::from_iter(source.lines().map(String::from));
            let at = random.usize(..lines.len());
            match random.bool() && !comment.starts_with('#') && !lines[at].contains("//") {
                true => lines[at] += &format!(" {comment}"),
                false => lines.insert(at, comment.to_string()),
            }
            assert_eq!(
                summary(&lines.join("\n")),
                summary(source),
                "{}",
                lines.join("\n")
            );
        }
    }
}

#[test]
fn a_condition_of_the_preprocessor_is_not_taken_for_true() {
    let sized = |condition: &str| {
        let settings = format!("{condition}\n.set lds, 4096\n#else\n.set lds, 64\n#endif\n");
        settings + &DEMO_SOURCE.replace("size 4096", "size lds")
    };
    assert_eq!(one(&sized("#if 1")).bytes(), DEMO);
    assert_eq!(
        one(&sized("#if 0")).get("group_segment_fixed_size"),
        Some(64)
    );
    assert_refused(&sized("#ifdef BIG_TILE"), "BIG_TILE");
    let line = "  .amdhsa_kernarg_size 280\n";
    assert_refused(
        &DEMO_SOURCE.replace(line, &format!("#ifdef ARGS\n{line}#endif\n")),
        "ARGS",
    );
}
