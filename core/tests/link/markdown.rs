//! The bug report, and the names and addresses that go with what is shared.

use kdscope_binary as binary;
use kdscope_link::{self as link, View};
use kdscope_model::descriptor::Descriptor;
use kdscope_report as report;

use crate::frozen::EDITED;

const ENTRY: &str = "kernel_code_entry_byte_offset";

fn kernel(file: &[u8]) -> Descriptor {
    binary::read(file).descriptors().next().unwrap().clone()
}

fn comparison() -> View {
    let mut view = View::new(kernel(include_bytes!(
        "../../../static/examples/xnack-bad.o"
    )));
    view.compared = Some(kernel(include_bytes!("../../../static/examples/xnack-good.o")).into());
    view
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

#[test]
fn it_gives_the_target_the_edit_the_resources_and_the_link() {
    let text = report::markdown(&link::decode(EDITED).unwrap(), "https://example.org/#v1/x");
    assert_has(
        &text,
        &[
            "### `edge()`: kernel descriptor for `gfx90a:sramecc+:xnack-`\n",
            "- Symbol: `_Z4edgev`\n",
            "- Code object: v4\n",
            "#### Edits\n",
            "| `compute_pgm_rsrc1.granulated_wavefront_sgpr_count` | 1 (16 SGPRs) | 0 (8 SGPRs) |\n",
            "| SGPRs | 16 (",
            "| Occupancy | 8 / 8",
        ],
    );
    assert!(text.ends_with("[Open in kdscope](<https://example.org/#v1/x>)\n"));
}

#[test]
fn a_comparison_gives_both_compilers_the_evidence_and_both_sets_of_bytes() {
    let mut view = comparison();
    view.compared.as_mut().unwrap().descriptor.facts.producer = Some("clang version 13".into());
    let text = report::markdown(&view, "http://localhost:8080/#v1/x");
    assert_has(
        &text,
        &[
            "- Compiler: `clang version 13`\n",
            "- Compiler: `Debian clang version 14.0.6`\n",
            "` (new): ",
            "  - `compute_pgm_rsrc1.granulated_wavefront_sgpr_count` is 1 (16 SGPRs)\n",
            "` at +0x",
            " 0030 8000af00 88000000",
            " 0030 4000af00 88000000",
            "paste it into any copy of kdscope",
        ],
    );
    std::mem::swap(&mut view.shown, view.compared.as_mut().unwrap());
    assert_has(
        &report::markdown(&view, ""),
        &["Only in **Before**:\n\n- **"],
    );
}

#[test]
fn an_entry_offset_is_listed_if_it_was_edited_and_not_if_it_moved() {
    let before = kernel(include_bytes!("../fixtures/binaries/k.co"));
    let mut view = View::new(before.clone());
    let entry = before.get(ENTRY).unwrap();
    view.shown.descriptor.set(ENTRY, entry + 256).unwrap();
    view.shown.descriptor.facts.placement = None;
    view.compared = Some(before.into());
    let text = report::markdown(&view, "");
    assert!(
        !text.contains(ENTRY) && text.contains("No field differs."),
        "{text}"
    );
    view.shown.original = view.compared.take().map(|side| side.descriptor);
    assert_has(&report::markdown(&view, ""), &[ENTRY]);
}

#[test]
fn a_name_cannot_leave_its_code_span() {
    let mut view = link::decode(EDITED).unwrap();
    view.shown.descriptor.facts.name = "`` <b>[x](y)\n# \x1b[2J`".into();
    let text = report::markdown(&view, "");
    assert!(
        text.starts_with("### ``` `` <b>[x](y)\\n# \\u{1b}[2J` ```: kernel descriptor"),
        "{text}"
    );
}

#[test]
fn file_names_tell_kernels_and_targets_apart() {
    let mut descriptor = link::decode(EDITED).unwrap().shown.descriptor;
    let mut stem = |name: &str| {
        descriptor.facts.name = name.into();
        report::file_stem(&descriptor)
    };
    assert_eq!(stem("scale"), "scale-gfx90a_sramecc+_xnack-");
    assert_eq!(stem(""), "kernel-descriptor-gfx90a_sramecc+_xnack-");
    let overloads = ["_ZN2ns4gemmIfEEvPT_", "_ZN2ns4gemmIdEEvPT_"].map(&mut stem);
    assert!(overloads.iter().all(|it| it.starts_with("gemm-")) && overloads[0] != overloads[1]);
    assert!(stem("../a\\b").starts_with("___a_b-"));
    let long = ["a", "b"].map(|end| stem(&("k".repeat(600) + end)));
    assert!(long[0].len() < 110 && long[0] != long[1]);
}

#[test]
fn loopback_and_file_addresses_are_local() {
    for (address, is_local) in [
        ("http://127.0.0.1:8080/#v1/x", true),
        ("http://127.1.2.3/", true),
        ("HTTP://LocalHost", true),
        ("http://kd.localhost:1/", true),
        ("http://[::1]:8080/", true),
        ("http://0.0.0.0:8080/", true),
        ("file:///home/kdscope.html#v1/x", true),
        ("https://example.org/localhost/#v1/x", false),
        ("https://127.0.0.1.example.org/", false),
        ("https://localhost@example.org/", false),
        ("http://192.0.2.7:8080/", false),
    ] {
        assert_eq!(link::is_local(address), is_local, "{address}");
    }
}
