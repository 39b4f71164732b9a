//! What is kept and what is skipped of a dumped section.

use super::*;

fn rows(bytes: &[u8]) -> String {
    let row = |(index, row): (usize, &[u8])| {
        let groups: Vec<String> = row.chunks(4).map(hex::encode).collect();
        format!(" {:04x} {}\n", index * 16, groups.join(" "))
    };
    bytes.chunks(16).enumerate().map(row).collect()
}

fn kept(paste: &Paste) -> Vec<&[u8]> {
    paste.descriptors.iter().map(Descriptor::bytes).collect()
}

fn damaged() -> Vec<u8> {
    let mut bytes = DEMO.to_vec();
    bytes[24..28].fill(0xff);
    bytes
}

#[test]
fn a_descriptor_with_no_float_mode_set_is_one_all_the_same() {
    let mut plain = DEMO.to_vec();
    plain[50] = 0;
    let read = paste(&rows(&[DEMO, &plain].concat()));
    assert_eq!((kept(&read), read.notes.len()), (vec![DEMO, &plain], 0));
}

#[test]
fn a_damaged_descriptor_between_good_ones_is_kept_and_pointed_out() {
    for middle in [damaged(), vec![0; 64]] {
        let read = paste(&rows(&[DEMO, &middle, DEMO].concat()));
        assert_eq!(kept(&read), [DEMO, &middle, DEMO]);
        assert!(
            read.notes[0].contains("0x40–0x7f lie between"),
            "{:?}",
            read.notes
        );
    }
}

#[test]
fn what_is_skipped_is_given_by_its_offsets() {
    let table = [7; 64 * 5];
    let read = paste(&rows(
        &[&damaged(), DEMO, &table, DEMO, &table[..16]].concat(),
    ));
    assert_eq!(kept(&read), [DEMO, DEMO]);
    let offsets = "0x0–0x3f, 0x80–0x1bf, 0x200–0x20f do not look like";
    assert!(read.notes[0].contains(offsets), "{:?}", read.notes);
}

#[test]
fn the_code_between_two_headers_is_no_header() {
    let header = in_object(include_bytes!("../fixtures/text/v2.o")).remove(0);
    let read = paste(&rows(
        &[header.bytes(), &[0xbf; 256], header.bytes()].concat(),
    ));
    assert_eq!(kept(&read), [header.bytes(); 2]);
}
