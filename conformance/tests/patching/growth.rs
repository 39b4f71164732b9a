//! Metadata that had to grow, as AMD's comgr and LLVM read it.

use std::process::Command;

use kdscope_binary::{CodeObject, Detail, Scan};
use kdscope_conformance::{corpus_files, llvm};
use kdscope_patch::Edit;

use crate::{
    bundles, changed_lines, changed_notes, edit, fixture, objects, patched, released, unbundled,
};

const LDS: &str = "group_segment_fixed_size";
const GROWN: &str = ".group_segment_fixed_size: 4096";

/// Raises every LDS size of 0 to 4,096.
fn raise(object: &CodeObject) -> Vec<Edit> {
    let has_none = |index: &usize| object.kernels[*index].descriptor.bytes()[..4] == [0; 4];
    let indices = (0..object.kernels.len()).filter(has_none);
    indices
        .map(|index| edit(object, index, &[(LDS, 4096)]))
        .collect()
}

fn bytes<'a>(object: &CodeObject, file: &'a [u8]) -> &'a [u8] {
    &file[object.location.range.start as usize..object.location.range.end as usize]
}

/// The values that comgr reads differently in the second file, each with its own key alone.
fn changed_for_comgr(old: &[u8], new: &[u8], options: &[&str]) -> Vec<String> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/comgr/read_metadata.py");
    let library = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../.tools/comgr/lib/libamd_comgr.so"
    );
    let arguments = [&["-B", script, library], options].concat();
    let [old, new] = [old, new].map(|file| llvm("python3", &arguments, file).unwrap());
    let own_key = |line: String| line.rsplit('/').next().unwrap().into();
    changed_lines(&old, &new).into_iter().map(own_key).collect()
}

/// What LLVM finds as a loader does, by way of the program headers, `.dynamic` and both hash tables.
fn as_loaded(object: &[u8]) -> (Vec<u8>, Vec<String>) {
    let mut object = object.to_vec();
    // Without these, the section table cannot be found. llvm-readelf needs it to count symbols where there is no `.hash`.
    if object.windows(7).any(|name| name == b"\0.hash\0") {
        object[40..48].fill(0);
        object[60..64].fill(0);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &object).unwrap();
    let readelf = |option| {
        let mut readelf = Command::new("llvm-readelf-22");
        let output = readelf.arg(option).arg(file.path()).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        String::from_utf8(output.stdout).unwrap()
    };
    // A symbol's bucket, which comes before the colon, may change.
    let symbol = |line: &str| Some(line.split_once(':')?.1.into());
    let mut symbols = Vec::from_iter(readelf("--hash-symbols").lines().filter_map(symbol));
    symbols.sort_unstable();
    (readelf("--notes").into(), symbols)
}

fn assert_grown(old: &[u8], new: &[u8], kernels: usize) {
    assert!(kernels > 0);
    assert_eq!(changed_notes(old, new), vec![GROWN; kernels]);
    let [(old_notes, old_symbols), (notes, symbols)] = [old, new].map(as_loaded);
    assert_eq!(changed_lines(&old_notes, &notes), vec![GROWN; kernels]);
    assert!(symbols.len() > 2 * kernels && symbols == old_symbols);
}

#[test]
fn comgr_and_readelf_read_a_plain_library() {
    let file = released("librocrand.so");
    let magic = b"__CLANG_OFFLOAD_BUNDLE__";
    let bundle = file
        .windows(magic.len())
        .position(|it| it == magic)
        .unwrap();
    let object = objects(&file).remove(0);
    let target = object.target.to_string();
    let all = raise(&object);
    for edits in [all[..1].to_vec(), all] {
        let (count, copy) = (edits.len(), patched(&file, edits, true));
        assert_grown(bytes(&object, &file), bytes(&object, &copy), count);
        let changed = changed_for_comgr(&file[bundle..], &copy[bundle..], &["--target", &target]);
        assert_eq!(changed, vec![GROWN; count]);
    }
}

/// comgr 6.3 is too old for bundles of version 3, so there the bundler unpacks for it.
#[test]
fn comgr_and_readelf_read_compressed_libraries() {
    for (name, comgr_unpacks) in [("bnb-rocm64.so", true), ("bnb-rocm714.so", false)] {
        let file = released(name);
        let mut objects = objects(&file).into_iter();
        let object = (objects
            .find(|it| it.target.processor.name == "gfx1100" && !raise(it).is_empty()))
        .unwrap();
        let (count, copy) = (raise(&object).len(), patched(&file, raise(&object), true));
        let stored = object.location.in_unpacked().unwrap().0 as usize;
        let range = bundles(&file)
            .into_iter()
            .find(|it| it.contains(&stored))
            .unwrap();
        let [old_bundle, bundle] = [&file, &copy].map(|it| &it[range.clone()]);
        let pairs = unbundled(old_bundle).into_iter().zip(unbundled(bundle));
        let [(old, new)] = &Vec::from_iter(pairs.filter(|(old, new)| old != new))[..] else {
            panic!("{name}: not one code object changed");
        };
        assert_grown(old, new, count);
        let changed = match comgr_unpacks {
            true => changed_for_comgr(old_bundle, bundle, &["--target", "gfx1100"]),
            false => changed_for_comgr(old, new, &[]),
        };
        assert_eq!(changed, vec![GROWN; count]);
    }
}

fn linked(object: &[u8], options: &[&str]) -> Vec<u8> {
    llvm(
        "ld.lld-22",
        &[&["-shared", "-o", "-"], options].concat(),
        object,
    )
    .unwrap()
}

#[test]
fn a_relocatable_object_links_to_what_patching_the_linked_one_gives() {
    let grow = |file: &[u8]| {
        let object = objects(file).remove(0);
        let values = [(LDS, 65536), ("private_segment_fixed_size", 4096)];
        patched(
            file,
            [0, 1].map(|index| edit(&object, index, &values)).into(),
            true,
        )
    };
    // The linker may choose other addresses, so those and the entry offsets are left out.
    let contents = |object: &[u8]| {
        let code = llvm("llvm-objdump-22", &["-d", "--no-leading-addr"], object).unwrap();
        let instruction = |line: &str| Some(line.split_once("//")?.0.to_string());
        let code = Vec::from_iter(
            String::from_utf8(code)
                .unwrap()
                .lines()
                .filter_map(instruction),
        );
        let kernels = objects(object).remove(0).kernels;
        let bytes = kernels.iter().map(|it| it.descriptor.bytes());
        (
            code,
            Vec::from_iter(bytes.map(|it| [&it[..16], &it[24..]].concat())),
        )
    };
    for name in ["v3.o", "v4.o", "v5.o", "v6.o"] {
        let file = fixture(name);
        for options in [&[][..], &["--build-id=0x12345678"], &["--hash-style=gnu"]] {
            let [first, last] = [linked(&grow(&file), options), grow(&linked(&file, options))];
            let (notes, symbols) = as_loaded(&last);
            assert!(notes == as_loaded(&first).0, "{name}");
            assert_eq!(symbols, as_loaded(&linked(&file, options)).1, "{name}");
            assert_eq!(contents(&first), contents(&last), "{name}");
            assert_eq!(
                changed_for_comgr(&linked(&file, options), &last, &[]).len(),
                4
            );
        }
    }
}

#[test]
fn comgr_and_readelf_read_yaml() {
    for file in [fixture("v2.o"), linked(&fixture("v2.o"), &[])] {
        let values = [("workgroup_group_segment_byte_size", 4096)];
        let copy = patched(&file, vec![edit(&objects(&file)[0], 1, &values)], true);
        assert_eq!(changed_notes(&file, &copy), ["GroupSegmentFixedSize: 4096"]);
        assert_eq!(
            changed_for_comgr(&file, &copy, &[]),
            ["GroupSegmentFixedSize: 4096"]
        );
    }
}

/// Raises all of a library's LDS sizes of 0 at once, and returns how many of them the copy's metadata has.
fn raised_at_once(name: &str) -> usize {
    let mut raised = 0;
    for path in corpus_files(name) {
        let file = std::fs::read(path).unwrap();
        let mut objects = objects(&file);
        // AMD's finalizer, which made the v2 objects, wrote no metadata.
        objects.retain(|it| it.elf.as_ref().unwrap().flags.code_object_version != Some(2));
        let edits = Vec::from_iter(objects.iter().flat_map(raise));
        if edits.is_empty() {
            continue;
        }
        let copy = patched(&file, edits.clone(), true);
        let scan = Scan::new(copy.len() as u64, Detail::Full).abridged();
        for object in kdscope_conformance::objects(scan, &copy) {
            for edit in edits
                .iter()
                .filter(|it| it.kernel.location.place == object.location.place)
            {
                let descriptor = &object.kernels[edit.kernel.index].descriptor;
                assert_eq!(descriptor.bytes(), edit.bytes);
                assert_eq!(
                    descriptor.facts.metadata.as_ref().unwrap().lds_bytes,
                    Some(4096)
                );
                raised += 1;
            }
        }
    }
    raised
}

#[test]
fn every_lds_size_of_0_in_the_corpus_can_become_4096() {
    let expected = [
        ("librocrand.so", 259),
        ("libhsa-5.2.3.so", 260),
        ("bnb-rocm64.so", 102),
        ("bnb-rocm714.so", 245),
        ("bnb-rocm714.dll", 206),
        ("cupy40-cub.so", 423),
        ("aiter", 120),
    ];
    assert_eq!(
        expected.map(|(name, _)| (name, raised_at_once(name))),
        expected
    );
}

#[test]
#[ignore = "needs scripts/fetch-corpus --all"]
fn gigabyte_library() {
    assert_eq!(raised_at_once("librocsparse.so"), 42224);
}
