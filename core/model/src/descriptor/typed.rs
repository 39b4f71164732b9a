//! Values as people type them.

use alloc::format;
use alloc::string::String;

use super::Descriptor;
use super::meaning::counted;
use super::quantity::{Quantity, plainly};
use crate::layout::{Reading, Slot};

/// Why an edit was refused. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The layout has no such field on this processor.
    #[error("there is no field {id:?} on {processor}")]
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

/// A number as the field's bits. A signed field also takes them as an unsigned number.
fn fit(slot: &Slot, number: i128) -> Result<u64, EditError> {
    let max = slot.max().unwrap_or(u64::MAX);
    let (least, most) = match slot.field.reading {
        Reading::Signed(_) => (-i128::from(max / 2) - 1, max / 2),
        _ => (0, max),
    };
    if (least..=max.into()).contains(&number) {
        Ok(number as u64 & max)
    } else {
        Err(EditError::Range(format!("{least} to {most}")))
    }
}

impl Descriptor {
    /// The unit that [`Self::write_amount`] takes for this field, if it counts something.
    pub fn unit(&self, slot: &Slot) -> Option<&'static str> {
        match slot.field.reading {
            Reading::Log2(unit) => Some(unit),
            _ => self.scale(slot).map(|scale| scale.unit),
        }
    }

    /// Writes a typed value: a raw number in decimal, hex or binary, a count with its unit ("40 VGPRs"),
    /// or a meaning as it is shown. Text that is not wholly understood is refused.
    ///
    /// A field wider than 64 bits takes its bytes in hex.
    pub fn write_text(&mut self, slot: &Slot, text: &str) -> Result<(), EditError> {
        if slot.max().is_none() {
            return self.write_wide(slot, text);
        }
        let text = plainly(text);
        let typed = Quantity::read(&text);
        let raw = match typed.as_ref().map(|typed| (typed.whole(), typed.words)) {
            // The data format 8_8 is not the number 88.
            _ if text.contains('_')
                && let Some(raw) = self.raw_shown_as(slot, &text) =>
            {
                raw
            }
            Some((Some(number), "")) => fit(slot, number)?,
            _ if let Some(raw) = self.raw_shown_as(slot, &text) => raw,
            Some((_, words)) if !words.is_empty() && self.unit(slot).is_some() => {
                return self.write_amount(slot, &text);
            }
            _ => match (typed, slot.field.reading, self.unit(slot)) {
                (Some(typed), Reading::Signed(unit), _)
                    if let Some((number, "")) = typed.in_unit(unit) =>
                {
                    fit(slot, number)?
                }
                (.., Some(unit)) => {
                    let form = format!("a raw number, or a count followed by \"{unit}\"");
                    return Err(EditError::Form(form));
                }
                _ => return Err(EditError::Form("a number, such as 1 or 0x1".into())),
            },
        };
        self.write(slot.bits(), raw)
    }

    /// Writes a count in the field's real unit, rounded up to whole blocks as a compiler would.
    pub fn write_amount(&mut self, slot: &Slot, text: &str) -> Result<(), EditError> {
        let (Some(unit), Some(_)) = (self.unit(slot), slot.max()) else {
            return self.write_text(slot, text);
        };
        let form = || EditError::Form(format!("a whole number of {unit}"));
        let text = plainly(text);
        let typed = Quantity::read(&text).ok_or_else(form)?;
        let (amount, remark) = typed.in_unit(unit).ok_or_else(form)?;
        let raw = match (slot.field.reading, text.starts_with("2^")) {
            // Such a power can be past any integer.
            (Reading::Log2(_), true) if let Some(raw) = self.raw_shown_as(slot, &text) => raw,
            _ => self.raw_for_amount(slot, amount, unit)?,
        };
        // Editing the number in a meaning leaves the old remark behind it.
        let meanings = [Some(self.meaning(slot)), self.meaning_of(slot, raw)];
        let has_remark = |meaning: &String| {
            let meaning = plainly(meaning);
            let shown = Quantity::read(&meaning).and_then(|shown| shown.in_unit(unit));
            shown.is_some_and(|(_, shown)| shown == remark)
        };
        if !remark.is_empty() && !meanings.iter().flatten().any(has_remark) {
            return Err(form());
        }
        self.write(slot.bits(), raw)
    }

    fn raw_for_amount(&self, slot: &Slot, amount: i128, unit: &str) -> Result<u64, EditError> {
        let amount = u64::try_from(amount).ok();
        let Some(scale) = self.scale(slot) else {
            let power = amount.filter(|amount| amount.is_power_of_two());
            let power = power.ok_or_else(|| EditError::Range("a power of two".into()))?;
            return Ok(power.ilog2().into());
        };
        let most = scale.amount(slot.max().unwrap_or(u64::MAX));
        let amount = (amount.filter(|&amount| amount <= most))
            .ok_or_else(|| EditError::Range(format!("0 to {}", counted(most, unit))))?;
        Ok(amount.div_ceil(scale.step).saturating_sub(scale.bias))
    }

    /// What the field would mean if it held `raw`.
    fn meaning_of(&self, slot: &Slot, raw: u64) -> Option<String> {
        let mut changed = self.clone();
        changed.write(slot.bits(), raw).ok()?;
        Some(changed.meaning(slot))
    }

    /// The raw value that is shown as `text`: `9 (40 VGPRs)`, `3: toward zero`, or a meaning that only one value has.
    fn raw_shown_as(&self, slot: &Slot, text: &str) -> Option<u64> {
        // The length is only there to spare most meanings the conversion.
        let is_typed_as = |shown: &str, text: &str| {
            shown.chars().count() == text.chars().count() && plainly(shown) == text
        };
        if let Some(typed) = Quantity::read(text)
            && let Some(meaning) = (typed.words.strip_prefix(": "))
                .or_else(|| typed.words.strip_prefix('(')?.strip_suffix(')'))
        {
            let raw = fit(slot, typed.whole()?).ok()?;
            return is_typed_as(&self.meaning_of(slot, raw)?, meaning).then_some(raw);
        }
        let max = slot.max().filter(|&max| max <= u8::MAX.into())?;
        let mut changed = self.clone();
        let mut matching = (0..=max).filter(|&raw| {
            changed.write(slot.bits(), raw).is_ok() && is_typed_as(&changed.meaning(slot), text)
        });
        matching.next().filter(|_| matching.next().is_none())
    }

    /// Writes up to 64 bits typed as a hex number, with or without `0x`.
    pub fn write_hex(
        &mut self,
        bits: core::ops::Range<usize>,
        text: &str,
    ) -> Result<(), EditError> {
        let text = plainly(text);
        let number = format!("0x{}", text.strip_prefix("0x").unwrap_or(&text));
        let max = u64::MAX >> 64usize.saturating_sub(bits.len()).min(63);
        let typed = Quantity::read(&number).filter(|typed| typed.words.is_empty());
        match typed.and_then(|typed| typed.whole()) {
            Some(value) if value <= max.into() => self.write(bits, value as u64),
            Some(_) => Err(EditError::Range(format!("0 to {max:#x}"))),
            None => Err(EditError::Form(format!("hex digits, 0 to {max:x}"))),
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
