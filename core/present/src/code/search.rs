//! Finding a register, an address or a piece of text in a listing.

use alloc::vec::Vec;

use kdscope_model::listing::{File, Line, Listing, Registers};

use super::live::overlap;

/// `v7`, `s[4:7]`, `a0` or `ttmp9`.
fn registers(text: &str) -> Option<Registers> {
    let (file, numbers) = text.split_at(text.find(|it: char| !it.is_ascii_alphabetic())?);
    let file = match file {
        "v" => File::Vgpr,
        "a" | "acc" => File::Agpr,
        "s" => File::Sgpr,
        "ttmp" => File::Ttmp,
        _ => return None,
    };
    let numbers = numbers.trim_matches(['[', ']']);
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    let (first, last) = (first.parse::<u16>().ok()?, last.parse::<u16>().ok()?);
    Some(Registers::new(
        file,
        first,
        u8::try_from(last.checked_sub(first)?)
            .ok()?
            .checked_add(1)?,
    ))
}

/// The line that holds an offset such as `+0x1c`, an address, or `line 12` of a text. Without a sign it may be either.
fn at_place(text: &str) -> Option<impl Fn(&Line) -> bool> {
    let number = text
        .strip_prefix("line")
        .and_then(|it| it.trim().parse::<u32>().ok());
    let unsigned = text.trim_start_matches(['+', '-']).trim_end_matches(':');
    // llvm-objdump prints addresses as twelve digits.
    let digits = unsigned
        .strip_prefix("0x")
        .or((unsigned.len() >= 8).then_some(unsigned));
    let value = digits.and_then(|it| u64::from_str_radix(it, 16).ok());
    let offset = value.map(|it| {
        if text.starts_with('-') {
            it.wrapping_neg()
        } else {
            it
        }
    });
    let address = value.filter(|_| !text.starts_with(['+', '-']));
    (number.is_some() || value.is_some()).then_some(move |line: &Line| {
        let holds = |start: Option<u64>, wanted: Option<u64>| {
            start.zip(wanted).is_some_and(|(start, wanted)| {
                wanted.wrapping_sub(start) < line.bytes.len().max(1) as u64
            })
        };
        number.is_some() && line.number == number
            || holds(line.offset.map(i64::cast_unsigned), offset)
            || holds(line.address, address)
    })
}

/// The lines that match, in order. A number that is no line's place is looked for as text.
pub fn search(listing: &Listing, text: &str) -> Vec<usize> {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    let lower = text.to_ascii_lowercase();
    let matching = |test: &dyn Fn(&Line) -> bool| {
        let lines = listing.lines.iter().enumerate();
        Vec::from_iter(lines.filter_map(|(index, line)| test(line).then_some(index)))
    };
    if text.is_empty() {
        return Vec::new();
    } else if let Some(wanted) = registers(&lower) {
        return matching(&|line| {
            line.spans
                .iter()
                .filter_map(|it| it.registers())
                .any(|it| overlap(it, wanted))
        });
    }
    let placed = at_place(&lower)
        .map(|test| matching(&test))
        .filter(|it| !it.is_empty());
    placed.unwrap_or_else(|| {
        matching(&|line| {
            let own = line.shown_text();
            own.contains(&lower)
                || lower != text && own.contains(&text)
                || line
                    .label
                    .as_ref()
                    .is_some_and(|it| it.eq_ignore_ascii_case(&text))
        })
    })
}
