//! Several inputs, folders and wheels.

use std::fs;

use crate::*;

pub fn folder(files: &[(&str, &[u8])]) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let path = folder.path().to_str().unwrap().into();
    (folder, path)
}

fn files(run: &Run, root: &str) -> Vec<String> {
    let relative = |file: &Value| file.as_str().unwrap().strip_prefix(root).unwrap().into();
    let mut files = Vec::from_iter(run.column("file").iter().map(relative));
    files.dedup();
    files
}

#[test]
fn a_folder_gives_its_binaries_and_counts_the_rest() {
    let (_folder, root) = folder(&[
        ("b/k.co", &bytes_of(&fixture("k.co"))),
        ("a.whl", &bytes_of(&fixture("wheel.whl"))),
        ("host.o", &bytes_of(&fixture("empty.o"))),
        ("k.txt", descriptor_hex().as_bytes()),
        ("data.bin", &[0; 64]),
        ("nothing", b""),
    ]);
    let listed = run(&["list", &root, "--json"]).exits(0);
    assert_eq!(
        files(&listed, &root),
        [
            "/a.whl/pkg/lib/ccob3.hipfb",
            "/a.whl/pkg/lib/host.so",
            "/b/k.co"
        ]
    );
    let (bitcode, counts) = listed.err.split_once('\n').unwrap();
    assert!(bitcode.contains("pkg/lib/rdc.o") && bitcode.contains("bitcode"));
    assert_eq!(
        counts,
        format!(
            "kdscope: {root}/a.whl: 3 of 6 files hold no AMDGPU code\nkdscope: 4 of 6 files hold no AMDGPU code\n"
        )
    );
    run(&["list", &root]).prints(" FILE ").prints("/b/k.co ");
    run(&["check", &root])
        .exits(2)
        .says("some GPU code has no descriptors here");
}

#[test]
fn a_folder_with_no_code_is_refused() {
    let (_folder, root) = folder(&[("README", b"hi"), ("a.o", &bytes_of(&fixture("empty.o")))]);
    run(&["check", &root]).refuses("2 of 2 files hold no AMDGPU code");
}

#[test]
fn a_damaged_file_is_named_and_spoils_only_itself() {
    let good = bytes_of(&fixture("k.co"));
    let (_folder, root) = folder(&[("cut.co", &good[..999]), ("k.co", &good)]);
    let listed = run(&["list", &root, "--json"])
        .exits(0)
        .says("cut.co: truncated");
    assert_eq!(files(&listed, &root), ["/k.co"]);
    run(&["check", &root])
        .exits(2)
        .prints("1 descriptor checked");
    run(&["list", "no-such-file", &fixture("k.co")])
        .exits(2)
        .says("no-such-file: ")
        .prints("k.co");
}

#[test]
fn several_inputs_are_selected_from_as_one() {
    let (partial, exact) = (fixture("v5.o"), fixture("k.co"));
    let renamed = replaced(&bytes_of(&partial), b"local", b"kocal");
    let selected = piped(&renamed, &["list", "-", &exact, "--json", "--kernel", "k"]);
    assert_eq!(selected.exits(0).column("file"), [&*exact]);
    assert_eq!(
        run(&["list", &exact, &partial, "--json", "--nth", "2"]).column("name"),
        ["scale"]
    );
    run(&["list", &exact, &partial, "--kernel", "zzz"]).refuses("no kernel's name contains");
    run(&["check", &exact, &example("xnack-bad.o")])
        .exits(1)
        .prints("xnack-bad.o\n  error");
}

#[cfg(unix)]
#[test]
fn links_are_followed_once() {
    let (_folder, root) = folder(&[("lib/libk.so.1", &bytes_of(&fixture("k.co")))]);
    for (link, to) in [
        ("lib/libk.so", "libk.so.1"),
        ("lib/up", ".."),
        ("lib64", "lib"),
        ("self", "self"),
    ] {
        std::os::unix::fs::symlink(to, format!("{root}/{link}")).unwrap();
    }
    let listed = run(&["list", &root, "--json"])
        .exits(0)
        .says("lib/up: this link leads back")
        .says("self: ");
    assert_eq!(listed.column("file"), [format!("{root}/lib/libk.so.1")]);
    run(&["check", &root]).exits(0);
}

#[test]
fn a_kernel_in_a_wheel_is_saved_as_its_code_object() {
    let set = |more: &[&str]| {
        run(&[
            &["set", &fixture("zip64.zip"), "kernarg_size=24", "-o", "-"],
            more,
        ]
        .concat())
    };
    set(&[]).refuses("code object");
    let object = set(&["--code-object"]).exits(0).bytes;
    assert_eq!(
        field(
            &piped(object, &["show", "-", "--json"]).json()[0],
            "kernarg_size"
        )["value"],
        24
    );
}

#[test]
fn a_named_file_that_could_not_be_looked_into_does_not_pass_among_others() {
    let gzip = [
        0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    ];
    for (bytes, cause) in [(&gzip[..], "compressed as a whole"), (b"", "is empty")] {
        let (_folder, path) = folder(&[("k", bytes)]);
        run(&["check", &format!("{path}/k"), &example("xnack-good.o")])
            .exits(2)
            .says(cause)
            .prints("1 descriptor checked");
    }
}
