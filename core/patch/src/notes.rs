//! Giving values of the metadata notes other numbers, which may be longer.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_binary::{NoteKind, note_at};
use object::LittleEndian as LE;
use object::elf::SHT_NOTE;

use super::elf::{Image, NewContents};
use super::pieces::Patch;
use super::{msgpack, yaml};

/// Each new number, by the offset in the code object of any byte of the value that it replaces.
pub(super) type NewValues = BTreeMap<u64, u64>;

/// A note starts with the sizes of its owner and its contents, and its type.
const NOTE_HEADER: usize = 12;
const CONTENTS_SIZE: Range<usize> = 4..8;

/// The changes to a code object that store these values, to be made in order, or `None` if there is no room.
pub(super) fn write(object: &[u8], values: &NewValues) -> Option<Vec<Patch>> {
    let image = Image::parse(object)?;
    let mut contents = NewContents::new();
    for (index, section) in image.sections.iter().enumerate() {
        let (start, size) = (section.sh_offset.get(LE), section.sh_size.get(LE));
        let is_edited = || (values.range(start..start.saturating_add(size)).next()).is_some();
        if section.sh_type.get(LE) == SHT_NOTE && is_edited() {
            let (new, has_moved) = rewrite(image.contents(index)?, start, values)?;
            // A relocation would then overwrite other bytes, even if the section keeps its size.
            if has_moved && image.has_relocations(index) {
                return None;
            }
            contents.insert(index, new);
        }
    }
    image.replace(contents)
}

/// A note section with the values stored, and whether other bytes of it moved. It begins at `start` in the code object.
fn rewrite(section: &[u8], start: u64, values: &NewValues) -> Option<(Vec<u8>, bool)> {
    let (mut new, mut at, mut has_moved) = (Vec::new(), 0, false);
    while section.len() - at >= NOTE_HEADER
        && let Some((note, next)) = note_at(section, at, start)
    {
        let next = next.min(section.len());
        let new_value = |range: Range<usize>| {
            let range = note.offset + range.start as u64..note.offset + range.end as u64;
            values.range(range).next().map(|(_, value)| *value)
        };
        let is_edited = new_value(0..note.contents.len()).is_some();
        let (contents, moves) = match note.kind() {
            NoteKind::MessagePack if is_edited => msgpack::rewrite(note.contents, new_value)?,
            NoteKind::Yaml if is_edited => yaml::rewrite(note.contents, new_value)?,
            _ => (note.contents.into(), false),
        };
        has_moved |= moves;
        let mut header = section[at..(note.offset - start) as usize].to_vec();
        header[CONTENTS_SIZE].copy_from_slice(&u32::try_from(contents.len()).ok()?.to_le_bytes());
        new.extend(header);
        new.extend(&contents);
        if contents.len() == note.contents.len() {
            new.extend(&section[(note.offset - start) as usize + contents.len()..next]);
        } else {
            new.resize(new.len().next_multiple_of(4), 0);
        }
        at = next;
    }
    new.extend(&section[at..]);
    Some((new, has_moved))
}
