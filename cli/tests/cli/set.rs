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
    run(&["set", &input, "kernarg_sise=8", "-o", &out]).refuses("did you mean kernarg_size?");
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
        "--descriptor-only",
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
fn a_compressed_bundle_is_repacked_or_gives_its_code_object() {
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
    let expected = edit("k.co", &[]).exits(0).bytes;
    for file in ["ccob3.hipfb", "plain.hipfb"] {
        assert_eq!(edit(file, &["--code-object"]).bytes, expected);
    }
    let repacked = edit("ccob3.hipfb", &[]).exits(0).bytes;
    assert_eq!(repacked.len(), bytes_of(&fixture("ccob3.hipfb")).len());
    let extract = ["set", "-", "--target", "gfx90a", "--code-object", "-o", "-"];
    assert_eq!(piped(repacked, &extract).bytes, expected);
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
fn shader_registers_are_written_and_may_grow() {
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
    let id = "spi_ps_input_ena.pos_fixed_pt_ena";
    let grown = run(&["set", &shader, &format!("{id}=1"), "-o", "-"]).exits(0);
    let shown = piped(grown.bytes, &["show", "--json", "-"]).json();
    assert_eq!(crate::field(&shown[0], id)["value"], 1);
}

#[test]
fn all_refuses_a_damaged_file_and_writes_nothing() {
    let folder = Folder::new();
    let bundle = bytes_of(&fixture("plain.hipfb"));
    for damaged in [
        bundle[..bundle.len() - 100].into(),
        replaced(&bundle, b"\xa5.args", b"\xc1"),
        bytes_of(&fixture("missing.o")),
    ] {
        for out in ["-", &folder.path("out")] {
            piped(&damaged, &["set", "-", "--all", "priority=1", "-o", out]).refuses("is damaged");
        }
        assert_eq!(folder.files(), 0);
        piped(
            &damaged,
            &["set", "-", "--nth", "1", "priority=1", "-o", "-"],
        )
        .exits(0);
    }
}

#[cfg(unix)]
#[test]
fn an_output_is_never_more_readable_than_its_input() {
    use std::os::unix::fs::PermissionsExt;

    let chmod = |path: &str, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode));
    let (object, text) = (bytes_of(&fixture("k.co")), descriptor_hex().into_bytes());
    for (contents, words, input_mode, old_mode, umask, expected) in [
        (&object, "in", 0o600, None, "022", 0o600),
        (&object, "in --code-object", 0o600, None, "022", 0o600),
        (&object, "in --raw", 0o640, None, "022", 0o640),
        (&object, "- <in", 0o600, None, "022", 0o600),
        (&text, "in", 0o600, None, "022", 0o600),
        (&object, "in --raw", 0o600, Some(0o666), "022", 0o600),
        (&object, "in", 0o644, Some(0o600), "022", 0o600),
        (&object, "in", 0o644, None, "077", 0o600),
        (&object, "in", 0o4755, None, "022", 0o755),
        (&object, "in --code-object", 0o755, None, "022", 0o644),
    ] {
        let folder = Folder::new();
        for (name, mode) in [("in", Some(input_mode)), ("out", old_mode)] {
            if let Some(mode) = mode {
                fs::write(folder.path(name), contents).unwrap();
                chmod(&folder.path(name), mode).unwrap();
            }
        }
        let script = format!("umask {umask}; \"$0\" set {words} priority=1 -o out");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_kdscope")]);
        let output = shell.current_dir(&folder.0).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let mode = fs::metadata(folder.path("out"))
            .unwrap()
            .permissions()
            .mode();
        assert_eq!(mode & 0o7777, expected, "{script}");
    }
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

#[test]
fn a_number_is_written_whole_or_refused() {
    let set = |value: &str| {
        let assignment = format!("group_segment_fixed_size={value}");
        piped(
            descriptor_hex(),
            &["set", "-", &assignment, "--raw", "-o", "-"],
        )
    };
    assert_eq!(set("65,536").exits(0).bytes[..4], 65536u32.to_le_bytes());
    set("65,5").refuses("type a raw number");
}

#[cfg(target_os = "linux")]
#[test]
fn an_open_file_is_appended_to() {
    let folder = Folder::new();
    let (log, link) = (folder.path("log"), folder.path("link"));
    std::os::unix::fs::symlink("/dev/stdout", &link).unwrap();
    let shell = |script: &str, out: &str| {
        fs::write(&log, "old").unwrap();
        let script = format!("set_() {{ echo $HEX | \"$0\" set - --raw -o \"$OUT\"; }}; {script}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_kdscope")]);
        shell.envs([("HEX", &*descriptor_hex()), ("OUT", out), ("LOG", &log)]);
        assert!(shell.output().unwrap().status.success(), "{out}");
        bytes_of(&log)
    };
    let bytes = hex::decode(descriptor_hex()).unwrap();
    for (out, number) in [
        ("/dev/stdout", 1),
        ("/dev/fd/1", 1),
        ("/proc/self/fd/1", 1),
        (&link, 1),
        ("/dev/fd/7", 7),
        ("/proc/thread-self/fd/7", 7),
    ] {
        let written = shell(&format!("set_ {number}>>\"$LOG\""), out);
        assert_eq!(written, [b"old", &bytes[..]].concat(), "{out}");
    }
    let written = shell("{ printf a; set_; printf z; } >\"$LOG\"", "/dev/stdout");
    assert_eq!(written, [b"a", &bytes[..], b"z"].concat());
}

#[test]
fn the_input_is_not_appended_to() {
    let folder = Folder::new();
    let input = folder.path("k.co");
    fs::copy(fixture("k.co"), &input).unwrap();
    let mut set = crate::command(&["set", &input, "kernarg_size=8", "-o", "-"]);
    set.stdout(fs::File::options().append(true).open(&input).unwrap());
    assert_eq!(set.output().unwrap().status.code(), Some(2));
    assert_eq!(bytes_of(&input), bytes_of(&fixture("k.co")));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_nothing_behind() {
    use std::process::Command;

    let (inputs, folder) = (Folder::new(), Folder::new());
    let (input, out) = (inputs.path("long.so"), folder.path("out"));
    fs::copy(fixture("host.so"), &input).unwrap();
    // The hole takes no room, and seconds to copy.
    let long = fs::File::options().write(true).open(&input).unwrap();
    long.set_len(4 << 30).unwrap();
    fs::write(&out, "before").unwrap();
    let outputs = fs::canonicalize(&folder.0).unwrap();
    for signal in ["INT", "TERM", "HUP", "KILL"] {
        // A test runner in the background ignores some signals, and would pass that on.
        let mut set = Command::new("env");
        set.args(["--default-signal", env!("CARGO_BIN_EXE_kdscope")]);
        set.args(["set", &input, "kernarg_size=8", "--nth", "1", "-o", &out]);
        let mut child = set.spawn().unwrap();
        let open_files = format!("/proc/{}/fd", child.id());
        let is_writing = || {
            let mut open = fs::read_dir(&open_files).into_iter().flatten().flatten();
            open.any(|it| fs::read_link(it.path()).is_ok_and(|path| path.starts_with(&outputs)))
        };
        while !is_writing() {
            assert_eq!(child.try_wait().unwrap(), None);
        }
        let kill = format!("kill -{signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!((folder.files(), bytes_of(&out)), (1, b"before".into()));
    }
}
