//! Files to descriptors and back. `scripts/make-fixtures` builds the fixtures.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

macro_rules! fixture {
    ($name:literal) => {
        &include_bytes!(concat!("../fixtures/binaries/", $name))[..]
    };
}

mod containers;
mod damage;
mod listing;
mod losses;
mod objects;
mod reads;
mod shaders;
mod write_back;
mod zip;

use kdscope_core::binary::{self, CodeObject, Contents};

/// The `.rodata` of a code object, as llvm-objcopy dumped it.
fn rodata(object: &str) -> Vec<u8> {
    let mut lines = include_str!("../fixtures/binaries/rodata.txt").lines();
    hex::decode(
        lines
            .find_map(|line| line.strip_prefix(object)?.strip_prefix(' '))
            .unwrap(),
    )
    .unwrap()
}

/// `name@target` for each descriptor.
fn kernels(contents: &Contents) -> Vec<String> {
    contents
        .descriptors()
        .map(|descriptor| format!("{}@{}", descriptor.facts.name, descriptor.target))
        .collect()
}

/// Every notice, a line each.
fn notices(contents: &Contents) -> String {
    contents
        .notices
        .iter()
        .map(|notice| format!("{notice}\n"))
        .collect()
}

fn only_object(file: &[u8]) -> CodeObject {
    let mut contents = binary::read(file);
    assert_eq!(
        (contents.objects.len(), notices(&contents).as_str()),
        (1, "")
    );
    contents.objects.remove(0)
}

fn find(file: &[u8], needle: &[u8]) -> usize {
    memchr::memmem::find(file, needle).unwrap()
}

fn with(file: &[u8], at: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    file[at..at + bytes.len()].copy_from_slice(bytes);
    file
}

/// A plain bundle of these entries, packed with no padding.
fn bundle(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = [
        &b"__CLANG_OFFLOAD_BUNDLE__"[..],
        &(entries.len() as u64).to_le_bytes(),
    ]
    .concat();
    let mut offset = file.len() + entries.iter().map(|(id, _)| 24 + id.len()).sum::<usize>();
    for (id, bytes) in entries {
        file.extend(
            [offset, bytes.len(), id.len()]
                .into_iter()
                .flat_map(|number| (number as u64).to_le_bytes()),
        );
        file.extend(id.bytes());
        offset += bytes.len();
    }
    file.extend(entries.iter().flat_map(|(_, bytes)| *bytes));
    file
}

/// One file of each container format, each with kernels in it.
const CONTAINERS: &[&[u8]] = &[
    include_bytes!("../fixtures/binaries/host.so"),
    include_bytes!("../fixtures/binaries/ccob1.hipfb"),
    include_bytes!("../fixtures/binaries/zlib.hipfb"),
    include_bytes!("../fixtures/binaries/gnu.a"),
    include_bytes!("../fixtures/binaries/bsd.a"),
    include_bytes!("../fixtures/binaries/pe.dll"),
    include_bytes!("../fixtures/binaries/windows.lib"),
    include_bytes!("../fixtures/binaries/offloading.o"),
    include_bytes!("../fixtures/binaries/in-data.o"),
    include_bytes!("../fixtures/binaries/plain.kpack"),
    include_bytes!("../fixtures/binaries/zstd.kpack"),
    include_bytes!("../fixtures/binaries/v2.o"),
    include_bytes!("../fixtures/binaries/v5.o"),
    include_bytes!("../fixtures/binaries/pal.o"),
    include_bytes!("../fixtures/binaries/pal-legacy.o"),
    include_bytes!("../fixtures/binaries/pal-v3.o"),
    include_bytes!("../fixtures/binaries/mesa.o"),
];
