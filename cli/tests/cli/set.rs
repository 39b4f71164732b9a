use std::fs;

use crate::{SGPRS, bytes_of, descriptor_hex, example, fixture, piped, replaced, run};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn files(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

#[test]
fn only_the_field_changes() {
    let (folder, input) = (Folder::new(), example("xnack-bad.o"));
    let expected = replaced(&bytes_of(&input), &[0x40, 0, 0xaf, 0], &[0x80, 0, 0xaf, 0]);
    for assignment in [
        &format!("{SGPRS}=2"),
        "granulated_wavefront_sgpr_count=0x2",
        "SGPRS=17 SGPRs",
    ] {
        run(&["set", &input, assignment, "-o", &folder.path("out")])
            .exits(0)
            .says("1 -> 2 (24 SGPRs)");
        assert_eq!(
            (bytes_of(&folder.path("out")), folder.files()),
            (expected.clone(), 1)
        );
    }
}

#[test]
fn a_refused_edit_leaves_the_output_as_it_was() {
    let (folder, input) = (Folder::new(), example("xnack-bad.o"));
    let out = folder.path("out");
    fs::write(&out, "before").unwrap();
    run(&[
        "set",
        &input,
        "kernarg_size=8",
        &format!("{SGPRS}=16"),
        "-o",
        &out,
    ])
    .refuses("must be 0 to 15");
    run(&["set", &input, "kernarg=8", "-o", &out]).refuses("did you mean kernarg_size");
    run(&["set", &input, "kernarg_size", "-o", &out]).refuses("FIELD=VALUE");
    run(&["set", &fixture("v5.o"), "kernarg_size=8", "-o", &out]).refuses("--all");
    run(&[
        "set",
        &input,
        "kernarg_size=8",
        "-o",
        &folder.path("no/folder"),
    ])
    .refuses("cannot write");
    assert_eq!((bytes_of(&out), folder.files()), (b"before".to_vec(), 1));
}

#[test]
fn the_input_is_never_the_output() {
    let folder = Folder::new();
    let (input, alias) = (folder.path("in"), folder.path("alias"));
    fs::copy(fixture("k.co"), &input).unwrap();
    fs::hard_link(&input, &alias).unwrap();
    for out in [&input, &alias] {
        run(&["set", &input, "kernarg_size=1", "-o", out]).refuses("is the input");
    }
    assert_eq!(bytes_of(&input), bytes_of(&fixture("k.co")));
}

#[test]
fn all_edits_each_code_object() {
    let patched = run(&[
        "set",
        &fixture("plain.hipfb"),
        "--all",
        "group_segment_fixed_size=255",
        "-o",
        "-",
    ])
    .exits(0)
    .bytes;
    let original = bytes_of(&fixture("plain.hipfb"));
    assert_eq!(patched.len(), original.len());
    assert_eq!(
        patched
            .iter()
            .zip(original)
            .filter(|(new, old)| *new != old)
            .count(),
        2
    );
    assert!(
        piped(patched, &["show", "--hex", "-"])
            .out
            .lines()
            .all(|hex| hex.starts_with("ff00"))
    );
}

#[test]
fn a_compressed_bundle_gives_its_code_object() {
    let edit = |file: &str, more: &[&str]| {
        run(&[
            &[
                "set",
                &fixture(file),
                "--target",
                "gfx90a",
                "kernarg_size=16",
                "-o",
                "-",
            ],
            more,
        ]
        .concat())
    };
    edit("ccob3.hipfb", &[]).refuses("--code-object");
    let expected = edit("k.co", &[]).exits(0).bytes;
    for file in ["ccob3.hipfb", "plain.hipfb"] {
        assert_eq!(edit(file, &["--code-object"]).bytes, expected);
    }
}

#[test]
fn an_edit_to_a_relocated_field_is_called_futile() {
    run(&[
        "set",
        &example("xnack-bad.o"),
        "kernel_code_entry_byte_offset=256",
        "-o",
        "-",
    ])
    .exits(0)
    .says("no effect");
}

#[test]
fn shader_registers_are_written_or_refused_with_the_reason() {
    let shader = example("pixel-pal-gfx1100.o");
    let patched = run(&[
        "set",
        &shader,
        "spi_shader_pgm_rsrc2_ps.extra_lds_size=8",
        "-o",
        "-",
    ])
    .exits(0)
    .bytes;
    assert_eq!(
        patched,
        replaced(
            &bytes_of(&shader),
            &[0x2c, 0x0b, 0xcd, 4, 0],
            &[0x2c, 0x0b, 0xcd, 8, 0]
        )
    );
    run(&[
        "set",
        &shader,
        "spi_ps_input_ena.pos_fixed_pt_ena=1",
        "-o",
        "-",
    ])
    .refuses("MessagePack");
}

#[test]
fn text_comes_out_as_text_or_raw() {
    let arguments = ["set", "-", "SGPRS=0", "-o", "-"];
    let expected = descriptor_hex().replace("4000af", "0000af");
    assert_eq!(
        piped(
            piped(descriptor_hex(), &arguments).out,
            &["show", "--hex", "-"]
        )
        .out
        .trim(),
        expected
    );
    assert_eq!(
        hex::encode(piped(descriptor_hex(), &[&arguments[..], &["--raw"]].concat()).bytes),
        expected
    );
    piped("rsrc1=0xaf0040", &[&arguments[..], &["--raw"]].concat())
        .refuses("only some of the bits");
}
