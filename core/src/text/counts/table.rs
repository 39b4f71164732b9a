//! Tables with a kernel in each row: rocprof's CSV, and our own lists as CSV or Markdown.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::Record;
use super::labels::{self, Item, Key};
use crate::descriptor::{Origin, ProcessorSource};
use crate::target::Target;
use crate::text::Error;
use crate::text::reading::{Evidence, Input, Outcome, Reading, Shape};
use crate::text::scan::{self, has};
use crate::text::wrapping::Line;

const DELIMITERS: [u8; 4] = [b',', b'\t', b';', b'|'];
/// Stands for columns that are lined up with spaces.
const BLANKS: u8 = b' ';

fn cells(text: &str, delimiter: u8) -> Vec<String> {
    if delimiter == BLANKS {
        return text.split_whitespace().map(String::from).collect();
    }
    let quotes = delimiter != b'|';
    let text = if quotes {
        text
    } else {
        &text.trim_matches('|').replace("\\|", "\u{1}")
    };
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .quoting(quotes)
        .build();
    let (mut input, mut buffer, mut filled) = (text.as_bytes(), vec![0; text.len() + 1], 0);
    let mut cells = Vec::new();
    loop {
        let (result, read, written) = reader.read_field(input, &mut buffer[filled..]);
        (input, filled) = (&input[read..], filled + written);
        match result {
            ReadFieldResult::InputEmpty => {}
            ReadFieldResult::Field { .. } => {
                let cell = String::from_utf8_lossy(&buffer[..core::mem::take(&mut filled)]);
                cells.push(match quotes {
                    true => cell.trim().into(),
                    false => cell
                        .trim()
                        .trim_matches(['`', '*'])
                        .trim()
                        .replace('\u{1}', "|"),
                });
            }
            ReadFieldResult::End | ReadFieldResult::OutputFull => return cells,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Count(Key),
    Name,
    Target,
    /// One of the three sides of a work-group.
    Side,
    Other,
}

struct Header {
    delimiter: u8,
    columns: Vec<Column>,
    origin: Origin,
}

impl Header {
    fn of(line: &Line) -> Option<Self> {
        if !has(line.text, "vgpr") {
            return None;
        }
        let count = |delimiter: &u8| line.text.bytes().filter(|byte| byte == delimiter).count();
        let delimiter = (DELIMITERS.into_iter().filter(|it| count(it) > 0))
            .max_by_key(count)
            .unwrap_or(BLANKS);
        let mut headings = cells(line.text, delimiter);
        headings
            .iter_mut()
            .for_each(|it| *it = scan::before(it, " (").replace(['_', ' ', '-', '\\'], ""));
        let is_there = |name: &str| headings.iter().any(|it| it == name);
        let (is_profile, has_used_vgprs, has_used_sgprs) = (
            is_there("kernelname"),
            is_there("usedvgprs"),
            is_there("usedsgprs"),
        );
        let column = |heading: &String| match heading.as_str() {
            "kernelname" | "kernel" | "name" | "function" => Column::Name,
            "target" | "processor" | "arch" | "device" => Column::Target,
            "workgroupsizex" | "workgroupsizey" | "workgroupsizez" => Column::Side,
            // Ours are rounded up where the exact counts stand beside them.
            "vgprs" if has_used_vgprs => Column::Other,
            "sgprs" if has_used_sgprs => Column::Other,
            "usedvgprs" => Column::Count(Key::AllVgprs),
            // rocprof leaves the AGPRs out of it.
            "vgprcount" if is_profile => Column::Count(Key::Vgprs),
            heading => labels::key(heading).map_or(Column::Other, Column::Count),
        };
        let columns: Vec<Column> = headings.iter().map(column).collect();
        let has_vgprs = columns
            .iter()
            .any(|it| matches!(it, Column::Count(Key::Vgprs | Key::AllVgprs)));
        let known = columns.iter().filter(|&&it| it != Column::Other).count();
        // A sentence has labels among its words too.
        let least = if delimiter == BLANKS {
            (columns.len() * 3).div_ceil(4).max(2)
        } else {
            2
        };
        let has_values = headings
            .iter()
            .any(|it| it.starts_with(char::is_numeric) || it.contains([':', '=']));
        (has_vgprs && known >= least && !has_values).then_some(Self {
            delimiter,
            columns,
            origin: if is_profile {
                Origin::Profiler
            } else {
                Origin::Text
            },
        })
    }

    fn row<'a>(&self, cells: &'a [String]) -> (Record<'a>, Option<&'a str>) {
        let (mut record, mut target, mut volume) = (Record::default(), None, None);
        let mut add = |key, label, value| {
            record.items.push(Item::tied(key, label, value));
        };
        let mut name = "";
        for (&column, cell) in self
            .columns
            .iter()
            .zip(cells)
            .filter(|(_, cell)| !matches!(cell.as_str(), "" | "-" | "–"))
        {
            // Spreadsheets and pandas write whole numbers as 8.0.
            let digits = cell.strip_suffix(".0").unwrap_or(cell);
            match column {
                Column::Count(key) => add(key, "A cell", labels::value(key, digits, "")),
                Column::Side => {
                    volume = digits
                        .parse::<u32>()
                        .ok()
                        .map(|side| side.saturating_mul(volume.unwrap_or(1)))
                }
                Column::Name => name = cell,
                Column::Target => target = Some(cell.as_str()),
                Column::Other => {}
            }
        }
        if let Some(volume) = volume.filter(|&volume| volume > 0) {
            add(Key::Workgroup, "", Ok(volume));
        }
        record.name = super::profiled_name(name).into();
        (record, target)
    }
}

pub(in crate::text) fn read(input: &Input) -> Outcome {
    let mut reading = Reading::default();
    let mut header: Option<Header> = None;
    let mut seen = BTreeSet::new();
    for line in input.lines {
        if let Some(next) = Header::of(line) {
            header = Some(next);
            continue;
        }
        let Some(header) = &header else { continue };
        let mut cells = cells(line.raw, header.delimiter);
        if header.delimiter == BLANKS
            && header.columns.last() == Some(&Column::Name)
            && cells.len() > header.columns.len()
        {
            let name = cells.split_off(header.columns.len() - 1).join(" ");
            cells.push(name);
        }
        let (record, target) = header.row(&cells);
        // A row may lack the counters at its end, but a cell too many shifts the others.
        let is_whole = cells.len() <= header.columns.len()
            && header.columns[cells.len()..]
                .iter()
                .all(|&it| it == Column::Other);
        if !is_whole || !record.has_registers() {
            if cells.len() * 2 > header.columns.len()
                && cells.iter().any(|it| it.parse::<u32>().is_ok())
            {
                reading.notes.add(&format!(
                    "Line {} was skipped: its cells do not match the header.",
                    line.number
                ));
            }
            continue;
        }
        if ["total", "sum"]
            .iter()
            .any(|word| cells[0].eq_ignore_ascii_case(word))
            && record.name != cells[0]
            || record.name == "Total"
        {
            reading.notes.add(&format!(
                "Line {} was skipped: it is a total, not a kernel.",
                line.number
            ));
            continue;
        }
        // A profile has a row for each launch and counter.
        let counts = Vec::from_iter(record.items.iter().map(|item| item.value.ok()));
        if !seen.insert((record.name.clone(), target.map(String::from), counts)) {
            continue;
        }
        let own: Option<Target> = target.and_then(|id| scan::before(id, "(").parse().ok());
        let mut entry = record.entry(
            own.unwrap_or(input.target),
            header.origin,
            &mut reading.notes,
        );
        if header.origin == Origin::Profiler {
            // Its LDS is the launch's whole.
            entry
                .facts
                .launch
                .state_dynamic_lds(record.get(Key::Lds).map(|_| 0));
        }
        if target.is_some_and(|id| own.is_none() || has(id, "assumed")) {
            entry.facts.processor = ProcessorSource::Assumed;
        }
        reading.has_own_targets |= own.is_some();
        reading.add(entry, Shape::Table)?;
    }
    match reading.notes.0.first() {
        Some(why) if reading.descriptors.is_empty() => Err(Error::nothing(why)),
        _ => reading.on(Evidence::Labels),
    }
}
