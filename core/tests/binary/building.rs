//! Code objects that no compiler writes, made by adding to the fixtures.

use object::LittleEndian as LE;
use object::elf::{SectionHeader64, SectionType};
use object::pod::bytes_of_slice;
use object::read::elf::{FileHeader, SectionHeader};

use crate::{header, with};

pub type Section = SectionHeader64<LE>;

/// The index and header of the first section of this type.
pub fn first_of(object: &[u8], kind: SectionType) -> (usize, Section) {
    let sections = header(object).section_headers(LE, object).unwrap();
    let index = sections
        .iter()
        .position(|it| it.sh_type(LE) == kind)
        .unwrap();
    (index, sections[index])
}

pub fn contents(object: &[u8], kind: SectionType) -> &[u8] {
    first_of(object, kind).1.data(LE, object).unwrap()
}

/// The code object with an edited copy of its section table at its end.
pub fn with_sections(object: &[u8], edit: impl FnOnce(&mut Vec<Section>)) -> Vec<u8> {
    let mut sections = header(object).section_headers(LE, object).unwrap().to_vec();
    edit(&mut sections);
    let start = object.len().next_multiple_of(8);
    let mut file = with(object, 0x28, &(start as u64).to_le_bytes());
    file.resize(start, 0);
    file.extend(bytes_of_slice(&sections));
    with(&file, 0x3c, &(sections.len() as u16).to_le_bytes())
}

/// The code object with other contents in its first section of this type.
pub fn with_contents(object: &[u8], kind: SectionType, contents: &[u8]) -> Vec<u8> {
    let (index, start) = (first_of(object, kind).0, object.len().next_multiple_of(8));
    let mut file = object.to_vec();
    file.resize(start, 0);
    file.extend(contents);
    with_sections(&file, |sections| {
        sections[index].sh_offset.set(LE, start as u64);
        sections[index].sh_size.set(LE, contents.len() as u64);
    })
}

pub fn note(owner: &str, kind: u32, contents: &[u8]) -> Vec<u8> {
    let words = [owner.len() as u32 + 1, contents.len() as u32, kind];
    let mut note = words.map(u32::to_le_bytes).concat();
    for part in [format!("{owner}\0").as_bytes(), contents] {
        note.extend(part);
        note.resize(note.len().next_multiple_of(4), 0);
    }
    note
}

/// A MessagePack string of less than 32 bytes.
pub fn string(text: &str) -> Vec<u8> {
    [&[0xa0 | text.len() as u8], text.as_bytes()].concat()
}

pub fn number(value: usize) -> Vec<u8> {
    with_marker(0xce, value)
}

fn with_marker(marker: u8, value: usize) -> Vec<u8> {
    [&[marker][..], &(value as u32).to_be_bytes()].concat()
}

pub fn list(items: &[Vec<u8>]) -> Vec<u8> {
    [with_marker(0xdd, items.len()), items.concat()].concat()
}

/// A MessagePack map of `count` entries, whose keys and values `entry` gives.
pub fn long_map(count: usize, entry: impl Fn(usize) -> [Vec<u8>; 2]) -> Vec<u8> {
    let entries = (0..count).flat_map(entry).flatten();
    with_marker(0xdf, count)
        .into_iter()
        .chain(entries)
        .collect()
}

pub fn map(entries: &[(&str, Vec<u8>)]) -> Vec<u8> {
    long_map(entries.len(), |at| {
        [string(entries[at].0), entries[at].1.clone()]
    })
}
