//! The block for a bug report.

use kdscope_core::{link, report};

use crate::frozen::EDITED;

#[test]
fn it_gives_the_target_the_resources_the_edit_and_the_link() {
    let text = report::markdown(&link::decode(EDITED).unwrap(), "https://example.org/#v1/x");
    assert!(
        text.starts_with(
            "`edge()`: kernel descriptor for `gfx90a:sramecc+:xnack-`, code object v4\n"
        ),
        "{text}"
    );
    assert!(text.contains("VGPRs 8, SGPRs 8, LDS 0 B"), "{text}");
    assert!(text.contains("- Edited `compute_pgm_rsrc1.granulated_wavefront_sgpr_count`: 1 (16 SGPRs) → 0 (8 SGPRs)\n"), "{text}");
    assert!(
        text.ends_with("[Open in kdscope](<https://example.org/#v1/x>)\n"),
        "{text}"
    );
}

#[test]
fn a_name_cannot_leave_its_code_span() {
    let mut view = link::decode(EDITED).unwrap();
    view.descriptor.facts.name = "`` <b>[x](y)\n# \x1b[2J`".into();
    let text = report::markdown(&view, "");
    assert!(
        text.starts_with("``` `` <b>[x](y)\\n# \\u{1b}[2J` ```: kernel descriptor"),
        "{text}"
    );
}
