//! Patched files as LLVM's tools and AMD's comgr read them.

mod growth;

use std::ops::Range;

use kdscope_binary::{CodeObject, Detail, Scan};
use kdscope_conformance::{corpus_folder, llvm};
use kdscope_patch::{Edit, KernelRef, Piece, WriteBack};

const BUNDLER: &str = "clang-offload-bundler-22";

fn objects(file: &[u8]) -> Vec<CodeObject> {
    kdscope_conformance::objects(Scan::new(file.len() as u64, Detail::Names), file).collect()
}

fn edit(object: &CodeObject, index: usize, values: &[(&str, u64)]) -> Edit {
    let mut descriptor = object.kernels[index].descriptor.clone();
    let kernel = KernelRef::new(object.location.clone(), index, descriptor.bytes().into());
    for (id, value) in values {
        descriptor.set(id, *value).unwrap();
    }
    Edit::new(kernel, descriptor.bytes().into())
}

fn patched(file: &[u8], edits: Vec<Edit>, syncs_metadata: bool) -> Vec<u8> {
    let mut copy = (WriteBack::file(file.len() as u64, edits).unwrap())
        .with_metadata_synced(syncs_metadata)
        .with_compressor(|raw, attempt| kdscope_pack::zstd(raw, attempt.level, |_| {}));
    copy.scan().over(file).for_each(|item| copy.take(item));
    let bytes = |piece| match piece {
        Piece::Keep(range) => file[range.start as usize..range.end as usize].to_vec(),
        Piece::New(bytes) => bytes,
    };
    copy.finish().unwrap().into_iter().flat_map(bytes).collect()
}

/// The compressed bundles of a library, by their headers alone.
fn bundles(file: &[u8]) -> Vec<Range<usize>> {
    let is_header =
        |at: &usize| matches!(file[*at..], [b'C', b'C', b'O', b'B', 2 | 3, 0, 1, 0, ..]);
    let size = |at: usize| u32::from_le_bytes(file[at + 8..at + 12].try_into().unwrap()) as usize;
    let starts = (0..file.len()).step_by(8).filter(is_header);
    starts.map(|at| at..at + size(at)).collect()
}

/// Each entry of a bundle, in the order of their ids.
fn unbundled(bundle: &[u8]) -> Vec<Vec<u8>> {
    let listed = llvm(BUNDLER, &["--type=o", "--list", "--input"], bundle).unwrap();
    let listed = String::from_utf8(listed).unwrap();
    let mut ids: Vec<_> = listed
        .lines()
        .filter(|id| !id.starts_with("host"))
        .collect();
    ids.sort_unstable();
    let folder = tempfile::tempdir().unwrap();
    let paths = (0..ids.len()).map(|index| folder.path().join(index.to_string()));
    let outputs = paths
        .clone()
        .map(|path| format!("--output={}", path.display()));
    let named: Vec<_> = outputs
        .chain([format!("--targets={}", ids.join(","))])
        .collect();
    let mut arguments: Vec<_> = named.iter().map(String::as_str).collect();
    arguments.extend(["--type=o", "--unbundle", "--input"]);
    llvm(BUNDLER, &arguments, bundle).unwrap();
    paths.map(|path| std::fs::read(path).unwrap()).collect()
}

fn differences(old: &[u8], new: &[u8]) -> Vec<(u8, u8)> {
    assert_eq!(old.len(), new.len());
    let pairs = old.iter().copied().zip(new.iter().copied());
    pairs.filter(|(old, new)| old != new).collect()
}

/// Patches a kernel in each bundle of the file.
fn repacks(file: &[u8]) {
    let objects = objects(file);
    let bundle_of = |object: &CodeObject| object.location.in_unpacked().unwrap().0;
    let edits: Vec<_> = (objects.chunk_by(|a, b| bundle_of(a) == bundle_of(b)))
        .map(|bundle| {
            edit(
                &bundle[bundle.len() / 2],
                0,
                &[("private_segment_fixed_size", 0x1_2340)],
            )
        })
        .collect();
    let copy = patched(file, edits.clone(), false);
    let bundles = bundles(file);
    assert_eq!(bundles.len(), edits.len());
    let mut outside = copy.clone();
    for (range, edit) in bundles.into_iter().zip(edits) {
        let [old, new] = [file, &copy].map(|it| unbundled(&it[range.clone()]).concat());
        assert_eq!(
            differences(&old, &new),
            differences(&edit.kernel.bytes, &edit.bytes)
        );
        assert!(new.windows(64).any(|bytes| bytes == edit.bytes));
        outside[range.clone()].copy_from_slice(&file[range]);
    }
    assert!(outside == file, "a byte outside the bundles changed");
}

fn released(name: &str) -> Vec<u8> {
    std::fs::read(corpus_folder().join(name)).expect("the library; run scripts/fetch-corpus")
}

fn fixture(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../core/tests/fixtures");
    std::fs::read(format!("{folder}/binaries/{name}")).unwrap()
}

#[test]
fn the_bundler_unpacks_a_patched_library_of_v2_bundles() {
    repacks(&released("bnb-rocm64.so"));
}

#[test]
fn the_bundler_unpacks_a_patched_library_of_v3_bundles() {
    repacks(&released("bnb-rocm714.so"));
}

#[test]
fn the_bundler_unpacks_a_patched_dll() {
    repacks(&released("bnb-rocm714.dll"));
}

/// The bundler decodes all that follows the header, so this fails if the padding is not part of the stream.
#[test]
fn the_bundler_unpacks_a_patched_bundle_that_is_a_whole_file() {
    for name in ["ccob1.hipfb", "ccob2.hipfb", "ccob3.hipfb", "zlib.hipfb"] {
        let file = fixture(name);
        let edit = edit(&objects(&file)[0], 0, &[("kernarg_size", 24)]);
        let [old, new] =
            [&file, &patched(&file, vec![edit], false)].map(|it| unbundled(it).concat());
        assert_eq!(differences(&old, &new), [(8, 24)], "{name}");
    }
}

/// The lines of `llvm-readelf --notes` that differ in the second object.
fn changed_notes(old: &[u8], new: &[u8]) -> Vec<String> {
    let [old, new] = [old, new].map(|it| llvm("llvm-readelf-22", &["--notes"], it).unwrap());
    changed_lines(&old, &new)
}

/// The lines that differ in the second output, with their spaces made single. The sizes of notes are left out.
fn changed_lines(old: &[u8], new: &[u8]) -> Vec<String> {
    let [old, new] = [old, new].map(|output| {
        let is_size = |line: &&str| line.contains("NT_AMD") || line.starts_with("Displaying");
        let line = |line: &str| {
            Vec::from_iter(line.trim_start_matches([' ', '-']).split_whitespace()).join(" ")
        };
        let text = String::from_utf8_lossy(output);
        Vec::from_iter(text.lines().filter(|line| !is_size(line)).map(line))
    });
    assert_eq!(old.len(), new.len());
    let lines = old.into_iter().zip(new);
    lines
        .filter(|(old, new)| old != new)
        .map(|(_, new)| new)
        .collect()
}

#[test]
fn readelf_reads_synchronised_metadata() {
    let file = fixture("v5.hsaco");
    let values = [
        ("group_segment_fixed_size", 40_000),
        ("private_segment_fixed_size", 96),
        ("kernarg_size", 100),
        ("kernel_code_properties.enable_wavefront_size32", 0),
        ("kernel_code_properties.uses_dynamic_stack", 1),
    ];
    let copy = patched(&file, vec![edit(&objects(&file)[0], 0, &values)], true);
    assert_eq!(
        changed_notes(&file, &copy),
        [
            ".group_segment_fixed_size: 40000",
            ".kernarg_segment_size: 100",
            ".private_segment_fixed_size: 96",
            ".uses_dynamic_stack: true",
            ".wavefront_size: 64",
        ]
    );
}

#[test]
fn readelf_reads_synchronised_yaml() {
    let file = fixture("v2.o");
    let edit = edit(
        &objects(&file)[0],
        0,
        &[("workgroup_group_segment_byte_size", 64)],
    );
    let copy = patched(&file, vec![edit], true);
    assert_eq!(changed_notes(&file, &copy), ["GroupSegmentFixedSize: 64"]);
}

#[test]
fn readelf_reads_metadata_that_was_synchronised_inside_a_released_bundle() {
    let file = released("bnb-rocm64.so");
    let edit = edit(
        &objects(&file)[0],
        0,
        &[("private_segment_fixed_size", 112)],
    );
    let copy = patched(&file, vec![edit], true);
    let range = bundles(&file).remove(0);
    let [old, new] = [&file, &copy].map(|it| unbundled(&it[range.clone()]));
    let changed = old.iter().zip(&new).filter(|(old, new)| old != new);
    let changed: Vec<_> = changed
        .flat_map(|(old, new)| changed_notes(old, new))
        .collect();
    assert_eq!(changed, [".private_segment_fixed_size: 112"]);
}
