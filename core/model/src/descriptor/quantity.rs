//! The one reader of typed numbers. It takes every form that kdscope prints, and nothing in part.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::EditError;

/// Past every field's range, so that too many digits are a value out of range, not a malformed one.
const TOO_LARGE: i128 = 1 << 65;

/// Lower case, with single spaces and an ASCII minus.
pub(super) fn plainly(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    words.join(" ").to_lowercase().replace('−', "-")
}

/// A number and the words after it.
pub(super) struct Quantity<'a> {
    /// The digits as a whole number, with the decimal point left out.
    digits: i128,
    decimals: u32,
    pub words: &'a str,
}

impl<'a> Quantity<'a> {
    /// Reads the number at the start of text that went through [`plainly`].
    pub fn read(text: &'a str) -> Option<Self> {
        let (sign, text) = match text.split_at_checked(1) {
            Some(("-", rest)) => (-1, rest.trim_start()),
            Some(("+", rest)) => (1, rest.trim_start()),
            _ => (1, text),
        };
        let (digits, decimals, words) = match text.split_at_checked(2) {
            Some(("0x", rest)) => integer(rest, 16)?,
            Some(("0b", rest)) if rest.starts_with(['0', '1']) => integer(rest, 2)?,
            Some(("2^", rest)) => {
                let (exponent, _, words) = integer(rest, 10)?;
                (1 << exponent.min(65), 0, words)
            }
            _ => decimal(text)?,
        };
        Some(Self {
            digits: sign * digits,
            decimals,
            words: words.trim_start(),
        })
    }

    /// The number, if it was typed without a decimal point. `1.000` may mean one or a thousand.
    pub fn whole(&self) -> Option<i128> {
        (self.decimals == 0).then_some(self.digits)
    }

    /// The number in a plural `unit`, and the remark that follows the unit. No unit at all will do.
    pub fn in_unit(&self, unit: &str) -> Option<(i128, &'a str)> {
        let unit = unit.to_ascii_lowercase();
        let (word, after_word) = self.words.split_at(
            (self.words.find([' ', ',']))
                .filter(|&end| end > 0)
                .unwrap_or(self.words.len()),
        );
        let singular = unit.trim_end_matches('s');
        let after_unit = (self.words.strip_prefix(&unit)).or(self.words.strip_prefix(singular));
        // A prefix is enough, so that the value stays valid while its unit is being typed.
        let remark = match after_unit {
            Some(remark) => remark,
            None if unit.starts_with(self.words) => "",
            None if unit.split(' ').any(|part| part.starts_with(word)) => after_word,
            None if unit == "bytes" => return Some((self.bytes(word)?, after_word)),
            None => return None,
        };
        Some((self.whole()?, remark))
    }

    /// A multiple of bytes, if it comes to whole ones. Sizes of GPU memory are binary, so KB is KiB.
    fn bytes(&self, multiple: &str) -> Option<i128> {
        let shift = match multiple.split_at_checked(1)? {
            ("k", "" | "i" | "b" | "ib") => 10,
            ("m", "" | "i" | "b" | "ib") => 20,
            ("g", "" | "i" | "b" | "ib") => 30,
            _ => return None,
        };
        let (scaled, divisor) = (self.digits << shift, 10i128.pow(self.decimals));
        (scaled % divisor == 0).then_some(scaled / divisor)
    }
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_digit(radix) && c != '_');
    text.split_at(end.unwrap_or(text.len()))
}

fn value(digits: &str, radix: u32) -> Option<i128> {
    let digits = digits.replace('_', "");
    (!digits.is_empty()).then(|| u64::from_str_radix(&digits, radix).map_or(TOO_LARGE, i128::from))
}

fn integer(text: &str, radix: u32) -> Option<(i128, u32, &str)> {
    let (digits, rest) = split_digits(text, radix);
    Some((value(digits, radix)?, 0, rest))
}

/// Decimal digits, with commas only between thousands, and perhaps a fraction.
fn decimal(text: &str) -> Option<(i128, u32, &str)> {
    let (first, mut rest) = split_digits(text, 10);
    let mut digits = String::from(first);
    while let Some((group, after)) = rest.strip_prefix(',').map(|rest| split_digits(rest, 10)) {
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !leads || group.len() != 3 || group.contains('_') {
            return None;
        }
        digits.push_str(group);
        rest = after;
    }
    let Some((fraction, rest)) = rest.strip_prefix('.').map(|rest| split_digits(rest, 10)) else {
        return Some((value(&digits, 10)?, 0, rest));
    };
    let is_plain = (1..=10).contains(&fraction.len()) && !fraction.contains('_');
    is_plain.then_some((
        value(&(digits + fraction), 10)?,
        fraction.len() as u32,
        rest,
    ))
}

/// A whole number of `unit`, with nothing after it, from `least` up.
pub fn count_of(text: &str, unit: &str, least: u32) -> Result<u32, EditError> {
    let text = plainly(text);
    let Some((count, "")) = Quantity::read(&text).and_then(|typed| typed.in_unit(unit)) else {
        return Err(match unit {
            "" => EditError::Form("a whole number".into()),
            _ => EditError::Form(format!("a whole number of {unit}")),
        });
    };
    (u32::try_from(count).ok().filter(|&count| count >= least))
        .ok_or_else(|| EditError::Range(format!("{least} to {}", u32::MAX)))
}

/// Reads a whole number that has no unit: `1024`, `1,024` or `0x400`.
pub fn parse_count(text: &str) -> Result<u32, EditError> {
    count_of(text, "", 0)
}
