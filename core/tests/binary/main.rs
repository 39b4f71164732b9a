//! Files to descriptors and back. `scripts/make-fixtures` builds the fixtures.

#[cfg(target_arch = "wasm32")]
#[macro_use]
extern crate kdscope_wasm_test;

macro_rules! fixture {
    ($name:literal) => {
        &include_bytes!(concat!("../fixtures/binaries/", $name))[..]
    };
}

mod building;
mod containers;
mod damage;
mod growth;
mod limits;
mod listing;
mod losses;
mod objects;
mod reads;
mod shaders;
mod soundness;
mod write_back;
mod zip;

use kdscope_binary::{self as binary, CodeObject, Contents};
use kdscope_patch::{Piece, WriteBack, WriteError};
use object::LittleEndian as LE;
use object::elf::FileHeader64;
use object::read::elf::{FileHeader, SectionHeader};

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

fn header(object: &[u8]) -> &FileHeader64<LE> {
    FileHeader64::parse(object).unwrap()
}

/// The code object with something in every gap between its sections.
fn without_gaps(object: &[u8]) -> Vec<u8> {
    let header = header(object);
    let headers_end = 64 + 56 * usize::from(header.e_phnum(LE));
    let mut filled = object.to_vec();
    filled[headers_end..header.e_shoff(LE) as usize].fill(0xff);
    for section in header.section_headers(LE, object).unwrap() {
        let (start, contents) = (section.sh_offset(LE), section.data(LE, object).unwrap());
        filled = with(&filled, start as usize, contents);
    }
    filled
}

/// The patched copy of `file`.
fn written(file: &[u8], mut copy: WriteBack) -> Result<Vec<u8>, WriteError> {
    copy.scan().over(file).for_each(|item| copy.take(item));
    let bytes = |piece| match piece {
        Piece::Keep(range) => file[range.start as usize..range.end as usize].to_vec(),
        Piece::New(bytes) => bytes,
    };
    Ok(copy.finish()?.into_iter().flat_map(bytes).collect())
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
