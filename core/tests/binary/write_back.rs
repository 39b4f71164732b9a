// These steps are what `WriteBack` is made of, and released programs still call them.
#![allow(deprecated)]

use kdscope_core::binary::{Detail, Item, Piece, Scan, WriteError, pieces, read};

use crate::{find, only_object, rodata, with};

/// The file with these bytes written at these places of these kernels of its first code object.
fn edited(file: &[u8], edits: &[(usize, usize, &[u8])]) -> Result<Vec<u8>, WriteError> {
    let object = read(file).objects.remove(0);
    let new = |&(kernel, at, bytes): &(usize, usize, &[u8])| {
        (
            kernel,
            with(object.kernels[kernel].descriptor.bytes(), at, bytes),
        )
    };
    let edits: Vec<_> = edits.iter().map(new).collect();
    let patches = object
        .location
        .in_file(object.patches(edits.iter().map(|(kernel, bytes)| (*kernel, &bytes[..])))?)?;
    let bytes = |piece| match piece {
        Piece::Keep(range) => file[range.start as usize..range.end as usize].to_vec(),
        Piece::New(bytes) => bytes,
    };
    Ok(pieces(0..file.len() as u64, patches)
        .into_iter()
        .flat_map(bytes)
        .collect())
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
    let Some(Item::Object(object)) = Scan::revisit(file.len() as u64, Detail::Bytes, &[location])
        .over(file)
        .next()
    else {
        panic!("no code object");
    };
    let patches = object
        .patches([(0, &with(&rodata("k.co"), 48, b"edit")[..])])
        .unwrap();
    assert_eq!(
        Ok(object.patched(&patches)),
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
    assert!(matches!(
        edited(file, &[(1, 14, &[1])]),
        Err(WriteError::WouldGrow {
            value: 0x10400,
            most: 0xffff,
            ..
        })
    ));
    assert!(matches!(
        edited(file, &[(0, 12, &[0x80])]),
        Err(WriteError::WouldGrow { most: 0x7f, .. })
    ));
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
    let object = only_object(fixture!("k.co"));
    assert_eq!(
        object.patches([(0, &[0; 63][..])]),
        Err(WriteError::Mismatch)
    );
    assert_eq!(
        object.patches([(1, &[0; 64][..])]),
        Err(WriteError::Mismatch)
    );
}
