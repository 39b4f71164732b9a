//! Which processor a text is read for, and what is said when that is in doubt.

use kdscope_core::text::{Options, assembly, read, reassemble};

fn target_of(text: &str) -> String {
    read(text, &Options::default()).unwrap().descriptors[0]
        .target
        .to_string()
}

#[test]
fn prose_can_give_the_xnack_setting() {
    assert_eq!(
        target_of("gfx90a xnack off, rsrc1=0x00af0000"),
        "gfx90a:xnack-"
    );
    assert_eq!(target_of("gfx90a xnack any, rsrc1=0x00af0040"), "gfx90a");
}

#[test]
fn a_quoted_string_keeps_its_own_quoted_target() {
    let text = r#"".amdgcn_target "amdgcn-amd-amdhsa--gfx1100"\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n""#;
    assert_eq!(target_of(text), "gfx1100");
}

#[test]
fn an_unknown_processor_on_a_command_line_is_named() {
    let error = read("llc -mcpu=gfx1399\nrsrc1=0x00af0040", &Options::default()).unwrap_err();
    assert!(
        error.to_string().contains("unknown processor gfx1399"),
        "{error}"
    );
}

#[test]
fn overruling_the_texts_processor_is_said() {
    let mut options = Options::default();
    options.target = Some("gfx90a".parse().unwrap());
    let paste = read("gfx1030: rsrc1=0x60af0142", &options).unwrap();
    assert_eq!(
        paste.notes,
        ["The text names gfx1030, but was read for gfx90a."]
    );
}

#[test]
fn an_edit_of_the_assembly_cannot_change_the_processor() {
    let row = format!(
        "gfx90a\n{}4000af00880000000100000000000000",
        "00".repeat(48)
    );
    let descriptor = &read(&row, &Options::default()).unwrap().descriptors[0];
    let edited = assembly(descriptor).text().replace("gfx90a", "gfx942");
    assert!(
        reassemble(&edited, descriptor)
            .unwrap_err()
            .to_string()
            .contains("read as gfx90a")
    );
}

#[test]
fn a_shader_and_a_buffer_in_one_log_are_both_kept() {
    let text = "gfx1100\n11275: 1024\n>SGPRS[0..3] = { 00500000, 00007f00, 00001000, 31004000 }";
    let layouts: Vec<_> = read(text, &Options::default())
        .unwrap()
        .descriptors
        .iter()
        .map(|found| found.layout().id())
        .collect();
    assert_eq!(layouts, ["registers", "buffer-resource"]);
}
