//! Edits written back into every kind of compressed container. `make conformance` has LLVM read the results.

use std::cell::RefCell;
use std::rc::Rc;

use kdscope_binary as binary;
use kdscope_patch::{Attempt, Edit, Fallback, KernelRef, Piece, WriteBack, WriteError};

fn fixture(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../core/tests/fixtures");
    std::fs::read(format!("{folder}/binaries/{name}")).unwrap()
}

fn zstd(raw: &[u8], attempt: Attempt) -> Vec<u8> {
    kdscope_pack::zstd(raw, attempt.level, |_| {})
}

/// The file with this LDS size in every kernel.
fn patched(
    file: &[u8],
    lds: u64,
    zstd: impl FnMut(&[u8], Attempt) -> Vec<u8> + 'static,
) -> Result<Vec<u8>, WriteError> {
    let mut edits = Vec::new();
    for object in binary::read(file).objects {
        for (index, kernel) in object.kernels.into_iter().enumerate() {
            let mut descriptor = kernel.descriptor;
            let kernel = KernelRef::new(object.location.clone(), index, descriptor.bytes().into());
            descriptor.set("group_segment_fixed_size", lds).unwrap();
            edits.push(Edit::new(kernel, descriptor.bytes().into()));
        }
    }
    let mut copy = WriteBack::file(file.len() as u64, edits)?.with_compressor(zstd);
    copy.scan().over(file).for_each(|item| copy.take(item));
    let bytes = |piece| match piece {
        Piece::Keep(range) => file[range.start as usize..range.end as usize].to_vec(),
        Piece::New(bytes) => bytes,
    };
    Ok(copy.finish()?.into_iter().flat_map(bytes).collect())
}

#[test]
fn every_container_takes_one_edit_after_another_and_keeps_its_size() {
    let two_open_ended = [fixture("ccob1.hipfb"), fixture("ccob1.hipfb")].concat();
    let names = [
        "ccob1.hipfb",
        "ccob2.hipfb",
        "ccob3.hipfb",
        "zlib.hipfb",
        "zstd.kpack",
        "host.so",
    ];
    for original in names.map(fixture).into_iter().chain([two_open_ended]) {
        let before = binary::read(&original);
        let mut file = original.clone();
        for lds in [4096, 0x1234, 64] {
            file = patched(&file, lds, zstd).unwrap();
            assert_eq!(file.len(), original.len());
            let after = binary::read(&file);
            assert_eq!(after.notices, before.notices);
            assert_eq!(after.descriptors().count(), before.descriptors().count());
            for (old, new) in before.descriptors().zip(after.descriptors()) {
                assert_eq!(new.bytes()[..4], (lds as u32).to_le_bytes());
                assert_eq!(new.bytes()[4..], old.bytes()[4..]);
            }
        }
    }
}

#[test]
fn a_bundle_that_no_edit_changes_keeps_its_bytes() {
    let file = fixture("ccob3.hipfb");
    assert_eq!(patched(&file, 0, |_, _| unreachable!()), Ok(file));
}

#[test]
fn higher_levels_are_tried_before_giving_up() {
    let file = fixture("ccob3.hipfb");
    let tried = Rc::new(RefCell::new(Vec::new()));
    let log = tried.clone();
    let refused = patched(&file, 64, move |_, attempt| {
        log.borrow_mut().push((attempt.level, attempt.is_retry));
        vec![0; 2000]
    });
    assert_eq!(
        tried.take(),
        [(9, false), (16, true), (19, true), (22, true)]
    );
    let error = refused.unwrap_err();
    assert!(matches!(error, WriteError::NoRoom { room, .. } if room == file.len() as u64 - 32));
    assert_eq!(error.fallback(), Some(Fallback::CodeObject));
}

#[test]
fn a_stream_that_does_not_read_back_is_never_written() {
    let refused = patched(&fixture("ccob3.hipfb"), 64, |raw, attempt| {
        let mut wrong = raw.to_vec();
        wrong[raw.len() / 2] ^= 1;
        zstd(&wrong, attempt)
    });
    assert_eq!(refused, Err(WriteError::Unverified));
}

#[test]
fn progress_rises_to_the_whole() {
    let mut done = Vec::new();
    kdscope_pack::zstd(&vec![7; (2 << 20) + 5], 9, |bytes| done.push(bytes));
    assert_eq!(done, [1 << 20, 2 << 20, (2 << 20) + 5]);
}
