//! The patterns of `ds_swizzle_b32`, to and from their text.
//!
//! Below 0x8000, a lane reads from its own number after an AND, an OR and an XOR with five bits each.

use core::fmt::{self, Formatter};

const QUAD_PERM: u16 = 0x8000;
const ROTATE: u16 = 0xc000;
const FFT: u16 = 0xe000;
const ALL_LANES: u16 = 31;

pub(super) fn write(f: &mut Formatter<'_>, pattern: u16, has_modes: bool) -> fmt::Result {
    let [and, or, xor] = [0, 5, 10].map(|shift| pattern >> shift & ALL_LANES);
    let (only_flips, group) = (and == ALL_LANES && or == 0, ALL_LANES - and + 1);
    match pattern {
        _ if has_modes && pattern >= FFT => write!(f, "swizzle(FFT,{and})"),
        _ if has_modes && pattern >= ROTATE => write!(f, "swizzle(ROTATE,{},{or})", xor & 1),
        QUAD_PERM..=0x80ff => {
            let [a, b, c, d] = [0, 2, 4, 6].map(|shift| pattern >> shift & 3);
            write!(f, "swizzle(QUAD_PERM,{a},{b},{c},{d})")
        }
        _ if pattern >= QUAD_PERM => write!(f, "{pattern}"),
        _ if only_flips && xor.is_power_of_two() => write!(f, "swizzle(SWAP,{xor})"),
        _ if only_flips && xor > 0 && (xor + 1).is_power_of_two() => {
            write!(f, "swizzle(REVERSE,{})", xor + 1)
        }
        _ if group > 1 && group.is_power_of_two() && or < group && xor == 0 => {
            write!(f, "swizzle(BROADCAST,{group},{or})")
        }
        _ => {
            let (from_zero, from_one) = (or ^ xor, (and | or) ^ xor);
            let letter = |bit: u16| {
                ["0", "p", "i", "1"]
                    [usize::from((from_zero >> bit & 1) * 2 + (from_one >> bit & 1))]
            };
            let [a, b, c, d, e] = [4, 3, 2, 1, 0].map(letter);
            write!(f, "swizzle(BITMASK_PERM,\"{a}{b}{c}{d}{e}\")")
        }
    }
}

/// The pattern of a mode with numbers for arguments.
pub(crate) fn of_numbers(mode: &str, arguments: &[u16]) -> Option<u16> {
    let is_group = |size: u16| size.is_power_of_two() && size <= 32;
    Some(match (mode, arguments) {
        ("FFT", &[bits @ ..=31]) => FFT | bits,
        ("ROTATE", &[is_right @ ..=1, lanes @ ..=31]) => ROTATE | is_right << 10 | lanes << 5,
        ("QUAD_PERM", &[a @ ..4, b @ ..4, c @ ..4, d @ ..4]) => {
            QUAD_PERM | a | b << 2 | c << 4 | d << 6
        }
        ("SWAP", &[size @ ..=16]) if is_group(size) => ALL_LANES | size << 10,
        ("REVERSE", &[size]) if is_group(size) => ALL_LANES | (size - 1) << 10,
        ("BROADCAST", &[size, lane]) if is_group(size) && lane < size => (32 - size) | lane << 5,
        _ => return None,
    })
}

/// The pattern of `BITMASK_PERM`, whose five letters say what becomes of each bit of the lane's number.
pub(crate) fn of_letters(letters: &str) -> Option<u16> {
    let mut each = letters.bytes().rev().zip(0..5);
    each.try_fold(0, |pattern, (letter, bit)| {
        let masks = match letter {
            b'0' => 0,
            b'1' => 1 << 5,
            b'p' => 1,
            b'i' => 1 | 1 << 10,
            _ => return None,
        };
        Some(pattern | masks << bit)
    })
}
