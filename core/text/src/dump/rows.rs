//! Rows that begin with an offset: objdump, readelf, xxd, hexdump, od and gdb.

use alloc::format;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, before, first_word, in_radix, is_hex, skip, without_0x};

use super::run::{self, ByteRun, DumpStyle};
use crate::error::Error;
use crate::options::ByteOrder::{self, Memory, Value};
use crate::reading::Input;
use crate::wrapping::Line;

struct HexRow<'a> {
    number: usize,
    /// With its `0x`, without its colon.
    offset: &'a str,
    has_colon: bool,
    /// What gdb prints in angle brackets.
    symbol: &'a str,
    /// With their `0x`. None in the line that ends a hexdump.
    groups: Vec<&'a str>,
    /// What follows the groups.
    column: &'a str,
    /// The only order in which the column shows these bytes.
    proof: Option<ByteOrder>,
    /// Whether a `*` stands for copies of the row before.
    follows_fold: bool,
}

impl HexRow<'_> {
    fn width(&self) -> usize {
        self.groups
            .first()
            .map_or(0, |group| without_0x(group).len())
    }

    fn address(&self, radix: u32) -> Option<u64> {
        in_radix(without_0x(self.offset), radix)
    }

    /// od's default is 16-bit words in six octal digits.
    fn is_octal(&self) -> bool {
        self.width() == 6 && self.offset.len() == 7
    }

    fn size(&self) -> u64 {
        let size = |group: &&str| {
            if self.is_octal() {
                2
            } else {
                without_0x(group).len() / 2
            }
        };
        self.groups.iter().map(size).sum::<usize>() as u64
    }

    fn append_to(&self, run: &mut ByteRun) {
        for group in &self.groups {
            match in_radix(group, 8) {
                Some(value) if self.is_octal() => run.push(&format!("{:04x}", value as u16)),
                _ => run.push(without_0x(group)),
            }
        }
    }

    /// Whether `column` is how a tool would print these groups as text, in each order.
    fn shows(&self, column: &str) -> [bool; 2] {
        let mut run = ByteRun::default();
        self.append_to(&mut run);
        [Memory, Value].map(|order| {
            let shown = |byte: &u8| {
                if (32..127).contains(byte) {
                    byte.to_ascii_lowercase()
                } else {
                    b'.'
                }
            };
            let text = run::bytes(run.digits(order)).0;
            let is_mark = |byte: &u8| !b" |".contains(byte);
            text.iter()
                .map(shown)
                .filter(is_mark)
                .eq(column.bytes().filter(is_mark))
        })
    }
}

fn parse<'a>(line: &Line<'a>) -> Option<HexRow<'a>> {
    let (offset, mut rest) = scan::span(line.uncommented(), scan::in_word);
    in_radix(without_0x(offset), 16)?;
    // `bad:` and `1:` are labels.
    offset.find(|c: char| c == '0' || c.is_ascii_digit() && offset.len() > 1)?;
    let mut symbol = "";
    if let Some(inside) = skip(rest, "").strip_prefix('<') {
        (symbol, rest) = (
            line.as_typed(before(inside, ">:")),
            &inside[scan::find(inside, ">:")? + 1..],
        );
    }
    let has_colon = rest.starts_with(':');
    let mut row = HexRow {
        number: line.number,
        offset,
        has_colon,
        symbol,
        groups: Vec::new(),
        column: skip(&rest[usize::from(has_colon)..], ""),
        proof: None,
        follows_fold: false,
    };
    // The text column can look like more groups, so stop where the rest spells out the bytes so far.
    while row.groups.len() < 256 {
        let (group, rest) = first_word(row.column);
        let width = without_0x(group).len();
        let ends_short =
            width < row.width() && (rest.is_empty() || row.column[group.len()..].starts_with("  "));
        let fits = row.groups.is_empty() || width == row.width() || ends_short;
        if !is_hex(without_0x(group)) || width % 2 == 1 || width > 16 || !fits {
            break;
        }
        row.groups.push(group);
        row.column = rest;
        let may_end = || row.size().is_multiple_of(4) || !is_hex(first_word(rest).0);
        if (1..=66).contains(&rest.len())
            && may_end()
            && (rest.len() as u64..=64 + 2).contains(&(row.size() + 2))
        {
            match row.shows(rest) {
                [false, false] => continue,
                [true, true] => {}
                [in_memory, _] => row.proof = Some(if in_memory { Memory } else { Value }),
            }
            row.proof = row.proof.filter(|_| row.width() > 2);
            return Some(row);
        }
    }
    let is_instruction = row.size() < 16 && scan::has(first_word(row.column).0, "_");
    (row.column.is_empty() || !row.groups.is_empty() && !is_instruction).then_some(row)
}

/// Whether a line is a row that shows its bytes again as text. That text is data, cut at any place.
pub fn has_text_column(line: &Line) -> bool {
    parse(line).is_some_and(|row| {
        let column = row.column.trim_matches(['>', '<', '|']);
        let is_as_long = row.size() >= 16 && column.len() as u64 == row.size();
        !column.is_empty() && (is_as_long || row.shows(column).contains(&true))
    })
}

/// The bytes of all hex rows and their style, unless they come to fewer than eight bytes.
pub fn hex_rows(input: &Input) -> Result<Option<(Vec<ByteRun>, DumpStyle)>, Error> {
    let mut rows: Vec<HexRow> = Vec::new();
    let (mut is_folded, mut size) = (false, 0);
    for (index, line) in input.lines.iter().enumerate() {
        is_folded |= line.text == "*";
        let Some(mut row) = parse(line) else {
            continue;
        };
        let follows = |earlier: &HexRow, later: &HexRow| {
            let step = |radix| later.address(radix)?.checked_sub(earlier.address(radix)?);
            step(16) == Some(earlier.size()) && earlier.offset.len() == later.offset.len()
        };
        let is_row = if row.groups.is_empty() {
            rows.last()
                .is_some_and(|last| !last.has_colon && last.offset.len() == row.offset.len())
        } else if row.has_colon {
            row.size() >= 4
        } else if row.offset.len() != row.groups[0].len() {
            (4..=18).contains(&row.offset.len())
                && (row.size() >= 8 || !rows.is_empty())
                && (row.groups.len() > 1 || !row.column.is_empty() || !rows.is_empty())
        } else {
            // An offset as wide as a group could be one more group.
            let next = input.lines.get(index + 1).and_then(parse);
            rows.last().is_some_and(|last| follows(last, &row))
                || row.size() == 16
                    && row.offset.ends_with('0')
                    && (!row.column.is_empty()
                        || input.lines.len() == 1
                        || next.is_some_and(|next| follows(&row, &next)))
        };
        // Prose and instruction listings can begin with numbers too.
        if is_row
            && (row.size() >= 8
                || row.column.len() <= 18
                || rows.last().is_some_and(|last| follows(last, &row)))
            && row.address(16).is_some()
        {
            let word = first_word(row.column).0;
            if row.size() % 16 != 0
                && row.width() > 0
                && word.len().abs_diff(row.groups[0].len()) <= 1
                && row.shows(row.column) == [false; 2]
            {
                run::check_typo(row.number, without_0x(word))?;
                if is_hex(word) {
                    return Err(Error::at(
                        row.number,
                        &format!("{word} has a digit too few or too many"),
                    ));
                }
            }
            row.follows_fold = core::mem::take(&mut is_folded);
            size += (row.size() as usize).max(1);
            Error::check(size, kdscope_model::limits::DUMP_BYTES, "dumped bytes")?;
            rows.push(row);
        }
    }
    if rows.iter().map(HexRow::size).sum::<u64>() < 8 {
        return Ok(None);
    }
    let style = DumpStyle {
        stands_alone: rows.len() == input.lines.len()
            && rows[0].offset == "0000"
            && !rows[0].has_colon,
        ..style(input, &rows)
    };
    Ok(Some((runs(&rows)?, style)))
}

/// The radix in which most rows follow on from the one before.
fn radix(rows: &[HexRow]) -> u32 {
    let first = &rows[0];
    if first.has_colon || first.offset.len() != 7 {
        return 16;
    }
    let score = |radix: &u32| {
        let follows = |pair: &&[HexRow]| {
            let end = pair[0]
                .address(*radix)
                .and_then(|start| start.checked_add(pair[0].size()));
            end.is_some() && end == pair[1].address(*radix)
        };
        let ends_well = rows[rows.len() - 1]
            .address(*radix)
            .is_some_and(|last| last % 64 == 48 || last % 64 == 0);
        let all_parse = rows.iter().all(|row| row.address(*radix).is_some());
        usize::from(all_parse)
            * (rows.windows(2).filter(follows).count() * 2 + usize::from(ends_well) + 1)
    };
    [10, 8, 16].into_iter().max_by_key(score).unwrap_or(16)
}

fn runs(rows: &[HexRow]) -> Result<Vec<ByteRun>, Error> {
    let radix = radix(rows);
    let mut runs: Vec<ByteRun> = Vec::new();
    let mut earlier = 0;
    for (index, row) in rows.iter().enumerate() {
        let address = row.address(radix).unwrap_or(0);
        let mut continues = false;
        if let Some(run) = runs.last_mut() {
            let end = |run: &ByteRun| run.address.unwrap_or(0).saturating_add(run.len() as u64);
            let repeated = &rows[index - 1];
            while row.follows_fold && repeated.size() > 0 && end(run) < address {
                repeated.append_to(run);
                run.check_size(earlier)?;
            }
            // Rows that were left out of a descriptor are unknown.
            while !row.groups.is_empty() && end(run) < address && (address - end(run)) < 64 {
                run.push("??");
            }
            run.check_size(earlier)?;
            continues = end(run) == address;
            earlier += if continues || row.groups.is_empty() {
                0
            } else {
                run.len()
            };
        }
        if !continues && !row.groups.is_empty() {
            runs.push(ByteRun::at(address));
        }
        if let Some(run) = runs.last_mut() {
            row.append_to(run);
            run.name_from_symbol(address, row.symbol);
        }
    }
    Ok(runs)
}

fn style(input: &Input, rows: &[HexRow]) -> DumpStyle {
    let row = &rows[0];
    let has_column = !row.column.is_empty() && !row.column.starts_with('>');
    let ends_with_offset = rows[rows.len() - 1].groups.is_empty();
    let is_od = || ends_with_offset || input.mentions(&["od -"]);
    let style = match (row.has_colon, row.offset.len(), row.width()) {
        (.., 2) if row.groups[0].starts_with("0x") => DumpStyle::certain("gdb memory rows", Memory),
        _ if row.groups[0].starts_with("0x") => DumpStyle::certain("gdb memory rows", Value),
        (true, ..) if row.column.starts_with('|') && row.width() == 8 => {
            DumpStyle::certain("llvm-readobj rows", Memory)
        }
        (true, 4, 8) => DumpStyle::certain("llvm-readobj rows", Memory),
        (true, _, 3..) if input.mentions(&["xxd -e", " -e "]) => {
            DumpStyle::certain("xxd -e rows", Value)
        }
        (true, _, 2 | 4) => DumpStyle::certain("xxd rows", Memory),
        (true, ..) if input.mentions(&["xxd -g"]) => DumpStyle::certain("xxd rows", Memory),
        (true, ..) => DumpStyle::likely("xxd rows", Value),
        _ if row.offset.starts_with("0x") => DumpStyle::certain("readelf -x rows", Memory),
        (_, 8, 2) => DumpStyle::certain("hexdump -C rows", Memory),
        (.., 2) => DumpStyle::certain("od rows", Memory),
        (.., 4) => DumpStyle::certain("hexdump or od rows", Value),
        (.., 6 | 16) => DumpStyle::certain("od rows", Value),
        (_, 6 | 7, _) if !has_column && is_od() => DumpStyle::certain("od rows", Value),
        (_, 6 | 7, _) if !has_column => DumpStyle::likely("od rows", Value),
        _ => DumpStyle::certain("llvm-objdump -s rows", Memory),
    };
    match rows.iter().find_map(|row| row.proof) {
        Some(Value) if row.has_colon => DumpStyle::certain("xxd -e rows", Value),
        Some(order) => DumpStyle {
            order,
            is_certain: true,
            ..style
        },
        None => style,
    }
}
