//! Values as people type them.

use alloc::format;
use alloc::string::String;

use super::Descriptor;
use super::meaning::counted;
use crate::layout::{Reading, Slot};

/// Why an edit was refused. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The layout has no such field on this processor.
    #[error("there is no field {id:?} on {processor}")]
    #[non_exhaustive]
    NoField {
        /// The id that was asked for.
        id: String,
        /// The processor's name.
        processor: &'static str,
    },
    /// The value is outside this range.
    #[error("must be {0}")]
    Range(String),
    /// The text is not of this form.
    #[error("type {0}")]
    Form(String),
    /// The bits lie past the last byte.
    #[error("those bits lie outside the descriptor")]
    Outside,
}

/// Splits a leading integer, in decimal, hex or binary, from what follows it.
fn leading_integer(text: &str) -> Option<(i128, String)> {
    let text = text
        .trim()
        .to_ascii_lowercase()
        .replace('_', "")
        .replace('−', "-");
    let (sign, text) = text
        .strip_prefix('-')
        .map_or((1, text.trim_start_matches('+')), |rest| (-1, rest));
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) if digits.starts_with(['0', '1']) => (2, digits),
        _ => (10, text),
    };
    let (digits, rest) = digits.split_at(
        digits
            .find(|c: char| !c.is_digit(radix))
            .unwrap_or(digits.len()),
    );
    // Too many digits is a value out of range, not a malformed one.
    let magnitude = u64::from_str_radix(digits, radix).map_or(1 << 65, i128::from);
    (!digits.is_empty()).then(|| (sign * magnitude, rest.trim().into()))
}

impl Descriptor {
    /// The unit that [`Self::write_amount`] takes for this field, if it counts something.
    pub fn unit(&self, slot: &Slot) -> Option<&'static str> {
        match slot.field.reading {
            Reading::Log2(unit) => Some(unit),
            _ => self.scale(slot).map(|scale| scale.unit),
        }
    }

    /// Writes a typed value: a raw number in decimal, hex or binary, or a count with its unit ("40 VGPRs").
    ///
    /// A field wider than 64 bits takes its bytes in hex.
    pub fn write_text(&mut self, slot: &Slot, text: &str) -> Result<(), EditError> {
        let Some(max) = slot.max() else {
            return self.write_wide(slot, text);
        };
        let form = || match self.unit(slot) {
            Some(unit) => {
                EditError::Form(format!("a raw number, or a count followed by \"{unit}\""))
            }
            None => EditError::Form("a number, such as 1 or 0x1".into()),
        };
        let (number, unit) = leading_integer(text).ok_or_else(form)?;
        if !unit.is_empty() {
            return if self.unit(slot).is_some() {
                self.write_amount(slot, text)
            } else {
                Err(form())
            };
        }
        let is_signed = matches!(slot.field.reading, Reading::Signed(_));
        let least = if is_signed {
            -i128::from(max / 2) - 1
        } else {
            0
        };
        if !(least..=max.into()).contains(&number) {
            return Err(EditError::Range(format!(
                "{least} to {}",
                if is_signed { max / 2 } else { max }
            )));
        }
        self.write(slot.bits(), number as u64 & max)
    }

    /// Writes a count in the field's real unit, rounded up to whole blocks as a compiler would.
    pub fn write_amount(&mut self, slot: &Slot, text: &str) -> Result<(), EditError> {
        let (Some(unit), Some(max)) = (self.unit(slot), slot.max()) else {
            return self.write_text(slot, text);
        };
        let form = || EditError::Form(format!("a whole number of {unit}"));
        let (number, typed_unit) = leading_integer(text).ok_or_else(form)?;
        // A meaning may be typed back with the remark that follows its unit.
        let remark = [",", " a ", " if "]
            .iter()
            .filter_map(|mark| typed_unit.find(mark))
            .min();
        let typed_unit = &typed_unit[..remark.unwrap_or(typed_unit.len())];
        let plural = unit.to_ascii_lowercase();
        // A prefix is enough, so that the value stays valid while its unit is being typed.
        let begins = |word: &str| word.starts_with(typed_unit);
        let amount = match unit {
            _ if begins(&plural) || plural.split(' ').any(begins) => number,
            "bytes" if begins("kib") || begins("kb") => number << 10,
            _ => return Err(form()),
        };
        let raw = match self.scale(slot) {
            Some(scale) => {
                let most = scale.amount(max);
                let amount = u64::try_from(amount).ok().filter(|&amount| amount <= most);
                let amount = amount
                    .ok_or_else(|| EditError::Range(format!("0 to {}", counted(most, unit))))?;
                amount.div_ceil(scale.step).saturating_sub(scale.bias)
            }
            None => (u64::try_from(amount)
                .ok()
                .filter(|amount| amount.is_power_of_two()))
            .ok_or_else(|| EditError::Range("a power of two".into()))?
            .ilog2()
            .into(),
        };
        self.write(slot.bits(), raw)
    }

    /// Writes up to 64 bits typed as a hex number, with or without `0x`.
    pub fn write_hex(
        &mut self,
        bits: core::ops::Range<usize>,
        text: &str,
    ) -> Result<(), EditError> {
        let text = text.trim().to_ascii_lowercase();
        let digits = text.strip_prefix("0x").unwrap_or(&text);
        let max = u64::MAX >> 64usize.saturating_sub(bits.len()).min(63);
        match leading_integer(&format!("0x{digits}")) {
            Some((value, rest)) if rest.is_empty() && value <= max.into() => {
                self.write(bits, value as u64)
            }
            Some((_, rest)) if rest.is_empty() => Err(EditError::Range(format!("0 to {max:#x}"))),
            _ => Err(EditError::Form(format!("hex digits, 0 to {max:x}"))),
        }
    }

    fn write_wide(&mut self, slot: &Slot, text: &str) -> Result<(), EditError> {
        let range = slot.word.bytes();
        let digits: String = text.split_whitespace().collect();
        if digits == "0" {
            return self.write(slot.bits(), 0);
        }
        let bytes = base16ct::mixed::decode_vec(digits)
            .ok()
            .filter(|bytes| bytes.len() == range.len());
        let bytes = bytes
            .ok_or_else(|| EditError::Form(format!("{} hex digits, or 0", range.len() * 2)))?;
        range
            .zip(bytes)
            .try_for_each(|(at, byte)| self.write(at * 8..at * 8 + 8, byte.into()))
    }
}
