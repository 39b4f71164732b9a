//! Bytes as a dump gives them, before their order is settled.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan;
use kdscope_model::limits;

use crate::error::Error;
use crate::options::ByteOrder;
use crate::reading::Shape;

/// Bytes that lie one after another.
#[derive(Default)]
pub struct ByteRun {
    /// Where the first one is, if the text says.
    pub address: Option<u64>,
    /// Two digits a byte, `?` where unknown: as written, and with each group reversed.
    digits: [String; 2],
    /// Symbols and their addresses.
    pub names: Vec<(u64, String)>,
}

impl ByteRun {
    pub fn at(address: u64) -> Self {
        Self {
            address: Some(address),
            ..Self::default()
        }
    }

    /// Takes a kernel's name from what gdb prints beside an address: `demo.kd+48`.
    pub fn name_from_symbol(&mut self, address: u64, symbol: &str) {
        if let Some((name, rest)) = symbol.split_once(".kd") {
            let within = rest.strip_prefix('+').and_then(scan::number).unwrap_or(0);
            self.names.push((address.wrapping_sub(within), name.into()));
        }
    }

    pub fn len(&self) -> usize {
        self.digits[0].len() / 2
    }

    /// Appends an even number of digits, which are also kept reversed if they could be one number of 2, 4 or 8 bytes.
    pub fn push(&mut self, group: &str) {
        self.digits[0].push_str(group);
        if matches!(group.len(), 4 | 8 | 16) {
            let pairs = (0..group.len() / 2)
                .rev()
                .map(|byte| &group[byte * 2..][..2]);
            self.digits[1].extend(pairs);
        } else {
            self.digits[1].push_str(group);
        }
    }

    /// Appends `size` bytes, at most 8, that are the same in either order.
    pub fn push_value(&mut self, value: Option<u64>, size: usize) {
        for byte in 0..size {
            match value {
                Some(value) => self.push(&format!("{:02x}", (value >> (byte * 8)) as u8)),
                None => self.push("??"),
            }
        }
    }

    pub fn check_size(&self, others: usize) -> Result<(), Error> {
        Error::check(
            self.len().saturating_add(others),
            limits::DUMP_BYTES,
            "dumped bytes",
        )
    }

    pub fn digits(&self, order: ByteOrder) -> &str {
        &self.digits[order as usize]
    }
}

/// What a dump looks like.
#[derive(Clone, Copy)]
pub struct DumpStyle {
    pub shape: Shape,
    pub order: ByteOrder,
    /// Whether no other tool prints this shape in the other order.
    pub is_certain: bool,
    /// Whether the digits are all that the text holds, as in our exports. One descriptor's worth is then read whatever it is.
    pub stands_alone: bool,
}

impl DumpStyle {
    pub const fn certain(name: &'static str, order: ByteOrder) -> Self {
        Self {
            shape: Shape::Dump(name),
            order,
            is_certain: true,
            stands_alone: false,
        }
    }

    pub const fn likely(name: &'static str, order: ByteOrder) -> Self {
        Self {
            is_certain: false,
            ..Self::certain(name, order)
        }
    }
}

/// The message for a number that is too wide.
pub fn too_wide(word: &str, size: usize) -> String {
    format!("{} does not fit in {} bits", scan::excerpt(word), size * 8)
}

/// The bytes, and a mask of the unknown bits.
pub fn bytes(digits: &str) -> (Vec<u8>, Vec<u8>) {
    let byte = |pair: &[u8]| {
        pair.iter().fold((0, 0), |(value, mask), &digit| {
            match char::from(digit).to_digit(16) {
                Some(digit) => (value << 4 | digit as u8, mask << 4),
                None => (value << 4, mask << 4 | 0xf),
            }
        })
    };
    digits.as_bytes().chunks(2).map(byte).unzip()
}

/// Refuses a word that sits among hex digits and is nearly hex itself.
pub fn check_typo(line: usize, word: &str) -> Result<(), Error> {
    let digits = word.bytes().filter(u8::is_ascii_hexdigit).count();
    match scan::span(word, |c| c.is_ascii_hexdigit() || c == '?')
        .1
        .chars()
        .next()
    {
        Some(wrong) if digits * 2 >= word.len() && wrong != '.' => Err(Error::at(
            line,
            &format!("'{wrong}' in {} is not a hex digit", scan::excerpt(word)),
        )),
        _ => Ok(()),
    }
}
