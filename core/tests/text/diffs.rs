//! Two hunks of a diff may be of two kernels, however close they lie.

use kdscope_model::analysis::resources;

use super::*;

#[test]
fn the_hunks_of_a_diff_are_not_taken_for_one_kernel() {
    let diff = "\
--- a.s
+++ b.s
@@ -23,2 +23,2 @@
 \t.amdhsa_kernel first
-\t\t.amdhsa_group_segment_fixed_size 2048
+\t\t.amdhsa_group_segment_fixed_size 4096
@@ -172,2 +172,2 @@
-\t\t.amdhsa_next_free_vgpr 101
+\t\t.amdhsa_next_free_vgpr 201
 \t\t.amdhsa_next_free_sgpr 0
";
    let all = paste_with(diff, &on("gfx900")).descriptors;
    let figures = all.iter().map(|it| {
        let resources = resources(it);
        (&*it.facts.name, resources.lds_bytes, resources.vgprs)
    });
    assert_eq!(
        Vec::from_iter(figures),
        [
            ("first (before)", Some(2048), None),
            ("before", None, Some(104)),
            ("first (after)", Some(4096), None),
            ("after", None, Some(204)),
        ]
    );
    let without_top = diff.split_once("+23,2 @@\n").unwrap().1;
    assert_eq!(paste_with(without_top, &on("gfx900")).descriptors, all);
    let near = paste_with(&diff.replace("172", "40"), &on("gfx900"));
    assert_eq!(near.descriptors, all);

    let comments = "@@ -8,2 +8,2 @@\n ; NumVgprs: 8\n ; Occupancy: 10\n@@ -80,2 +80,2 @@\n ; NumSgprs: 9\n ; LDSByteSize: 64\n";
    let first = paste_with(comments, &on("gfx900")).descriptors.remove(0);
    let counts = first.facts.metadata.unwrap();
    assert_eq!((counts.vgprs, counts.lds_bytes), (Some(8), None));
}

#[test]
fn each_form_of_diff_keeps_its_hunks_apart() {
    for diff in [
        fixture!("diff-unified.txt"),
        fixture!("diff-context.txt"),
        fixture!("diff-plain.txt"),
    ] {
        let all = paste_with(diff, &on("gfx900")).descriptors;
        let lds = Vec::from_iter(all.iter().map(|it| resources(it).lds_bytes));
        assert_eq!(lds, [Some(1024), None, Some(2048), None], "{diff}");
        assert_eq!(
            [1, 3].map(|at| resources(&all[at]).vgprs),
            [Some(128), Some(256)]
        );
    }
}

#[test]
fn no_reader_joins_hunks() {
    for [first, second] in [
        ["rsrc1=0x00af0084", "rsrc2=0x00000885"],
        ["VGPRs: 32", "SGPRs: 48"],
        [
            "'0x2c0a (SPI_SHADER_PGM_RSRC1_PS)': 0x2f0000",
            "'0x2c0b (SPI_SHADER_PGM_RSRC2_PS)': 0x400",
        ],
        [
            "0000 00100000 00000000 08000000 00000000",
            "0030 8400af00 85080000 08000000 00000000",
        ],
        [".amdhsa_next_free_vgpr 8", ".sgpr_count: 30"],
    ] {
        let apart = [first, second].map(|text| one_with(text, &on("gfx900")));
        let diff =
            format!("@@ -1,0 +1 @@\n+{first}\n@@ -2,0 +3 @@ .amdhsa_kernel other\n+{second}\n");
        assert_eq!(
            paste_with(&diff, &on("gfx900")).descriptors,
            apart,
            "{diff}"
        );
    }
}

#[test]
fn one_files_target_is_not_anothers() {
    use kdscope_model::descriptor::ProcessorSource::{Assumed, Stated};
    let file = |name, head| {
        format!("--- a/{name}\n+++ b/{name}\n@@ -1,1 +1,2 @@\n {head}\n+.amdhsa_kernarg_size 8\n")
    };
    let diff = file("a.s", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"") + &file("b.s", ".text");
    let sources = paste(&diff)
        .descriptors
        .into_iter()
        .map(|it| it.facts.processor);
    assert_eq!(Vec::from_iter(sources), [Stated, Assumed]);
}
