//! What the operand codes below 256 mean.

use crate::File;
use crate::constant::{LITERAL, LITERAL_64};
use crate::place::Place;

/// `None` for a code that means nothing on the processor.
pub(crate) fn place(code: u8, version: (u8, u8)) -> Option<Place> {
    let from = |file, first: u8| Place::of_register(file, (code - first).into());
    let is_gfx125_on = version >= (12, 5);
    Some(match (code, version.0) {
        (102..=103, 8..=9) => from(File::FlatScratch, 102),
        (104..=105, 8..=9) => from(File::XnackMask, 104),
        (104..=105, 7) => from(File::FlatScratch, 104),
        (104..=105, 6) => return None,
        (0..=105, _) => from(File::Sgpr, 0),
        (106..=107, _) => from(File::Vcc, 106),
        (108..=109, ..=8) => from(File::TrapBase, 108),
        (110..=111, ..=8) => from(File::TrapMemory, 110),
        (112..=123, ..=8) => from(File::Ttmp, 112),
        (108..=123, _) => from(File::Ttmp, 108),
        (124, ..=10) | (125, 11..) => Place::M0,
        (125, 10) | (124, 11..) => Place::NULL,
        (126..=127, _) => from(File::Exec, 126),
        (230..=231, _) if is_gfx125_on => Place::of_constant(code),
        (LITERAL_64, _) if is_gfx125_on => Place::LITERAL_64,
        (128..=208 | 240..=247 | 251..=254, _) | (235..=239, 9..) | (248, 8..) => {
            Place::of_constant(code)
        }
        (LITERAL, _) => Place::LITERAL,
        _ => return None,
    })
}
