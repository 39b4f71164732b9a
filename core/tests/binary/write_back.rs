//! Edits that change only their own bytes.

use kdscope_binary::read;
use kdscope_patch::{Edit, KernelRef, WriteBack, WriteError};

use crate::{find, only_object, rodata, with, without_gaps, written};

/// The file with these bytes written at these places of these kernels of its first code object.
fn edited(file: &[u8], edits: &[(usize, usize, &[u8])]) -> Result<Vec<u8>, WriteError> {
    let object = read(file).objects.remove(0);
    let edit = |&(index, at, bytes): &(usize, usize, &[u8])| {
        let old = object.kernels[index].descriptor.bytes();
        let kernel = KernelRef::new(object.location.clone(), index, old.into());
        Edit::new(kernel, with(old, at, bytes))
    };
    let copy = WriteBack::file(file.len() as u64, edits.iter().map(edit).collect())?;
    written(file, copy.with_metadata_synced(false))
}

#[test]
fn only_the_edited_bytes_change() {
    for file in [
        fixture!("k.co"),
        fixture!("offloading.o"),
        fixture!("in-data.o"),
        fixture!("plain.kpack"),
        &rodata("k.co"),
    ] {
        let expected = with(file, find(file, &rodata("k.co")) + 48, b"edit");
        assert_eq!(edited(file, &[(0, 48, b"edit")]), Ok(expected));
        assert_eq!(edited(file, &[]), Ok(file.to_vec()));
    }
}

#[test]
fn a_compressed_bundle_gives_the_patched_code_object_instead() {
    let file = fixture!("ccob3.hipfb");
    assert_eq!(
        edited(file, &[(0, 48, b"edit")]),
        Err(WriteError::Compressed)
    );
    let location = read(file).objects.remove(1).location;
    let kernel = KernelRef::new(location.clone(), 0, rodata("k.co"));
    let edit = Edit::new(kernel, with(&rodata("k.co"), 48, b"edit"));
    let copy = WriteBack::code_object(file.len() as u64, location, vec![edit]);
    assert_eq!(
        written(file, copy.with_metadata_synced(false)),
        edited(fixture!("k.co"), &[(0, 48, b"edit")])
    );
}

#[test]
fn register_pairs_are_written_in_place() {
    let file = fixture!("mesa.o");
    let value = find(file, &[0x2c, 0xb0, 0, 0, 0, 4, 0, 0]) + 4;
    assert_eq!(
        edited(file, &[(0, 20, &[1, 8])]),
        Ok(with(file, value, &[1, 8]))
    );
}

#[test]
fn a_messagepack_integer_keeps_its_width() {
    let file = fixture!("pal.o");
    let value = find(file, &[0xcd, 0x2c, 0x0b, 0xcd, 0x04, 0x00]) + 4;
    assert_eq!(
        edited(file, &[(1, 12, &[1, 8])]),
        Ok(with(file, value, &[8, 1]))
    );
    assert_eq!(
        edited(file, &[(1, 12, &[0, 0])]),
        Ok(with(file, value, &[0, 0]))
    );
}

#[test]
fn a_register_that_finds_no_room_is_refused() {
    let file = without_gaps(fixture!("pal.o"));
    // Two stages' registers grow by more than the padding of a note can hold.
    let edits = [(0, 15, &[1u8][..]), (1, 14, &[1])];
    assert!(matches!(
        edited(&file, &edits),
        Err(WriteError::WouldGrow { .. })
    ));
    assert!(edited(fixture!("pal.o"), &edits).is_ok());
}

#[test]
fn edits_to_a_register_that_two_stages_share_are_merged() {
    // The unknown register of this note becomes SPI_TMPRING_SIZE, which the vertex and pixel stages share.
    let file = fixture!("pal-legacy.o");
    let pair = find(file, &[0x34, 0x12, 0, 0, 7, 0, 0, 0]);
    let file = with(file, pair, &[0xba, 0xa1]);
    let value_in = |stage: usize| {
        find(
            only_object(&file).kernels[stage].descriptor.bytes(),
            &[0xba, 0xa1],
        ) + 4
    };
    assert_eq!(
        edited(&file, &[(0, value_in(0), &[6]), (1, value_in(1), &[0x17])]),
        Ok(with(&file, pair + 4, &[0x16]))
    );
}

#[test]
fn edits_of_another_shape_are_refused() {
    let file = fixture!("k.co");
    let attempt = |index, bytes: &[u8]| {
        let kernel = KernelRef::new(only_object(file).location, index, rodata("k.co"));
        written(
            file,
            WriteBack::file(file.len() as u64, vec![Edit::new(kernel, bytes.into())])?,
        )
    };
    assert_eq!(attempt(0, &[0; 63]), Err(WriteError::Mismatch));
    assert_eq!(attempt(1, &[0; 64]), Err(WriteError::Changed));
}
