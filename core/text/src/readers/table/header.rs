//! What each column of a table holds, by its heading.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, excerpt, has};
use kdscope_model::descriptor::Origin;

use super::cells::{BLANKS, DELIMITERS, cells};
use crate::counts::units;
use crate::reading::Notes;
use crate::vocabulary::{self, CountKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    /// With its unit, which may be empty.
    Count(CountKind, &'static str),
    /// A count in a unit or of a kind that is not ours, such as `Occupancy (%)`.
    OtherCount(CountKind),
    Name,
    Target,
    /// One of the three sides of a work-group.
    Side,
    Other,
}

pub struct Header {
    pub delimiter: u8,
    pub columns: Vec<Column>,
    /// As typed.
    pub headings: Vec<String>,
    pub origin: Origin,
    /// rocprofv3 gives a kernel's fixed LDS alone, where versions 1 and 2 add the launch's.
    pub is_rocprof_3: bool,
}

/// In lower case, without what follows in brackets and without separators.
fn plain(heading: &str) -> String {
    let name = scan::before(heading, " (").to_ascii_lowercase();
    name.replace(['_', ' ', '-', '\\', '\n'], "")
}

fn headings(text: &str, delimiter: u8) -> Vec<String> {
    let mut headings: Vec<String> = Vec::new();
    for cell in cells(text, delimiter) {
        match headings.last_mut() {
            // `LDS (KB)` is one heading.
            Some(last) if delimiter == BLANKS && cell.starts_with(['(', '[']) => {
                last.extend([" ", &cell])
            }
            _ => headings.push(cell),
        }
    }
    headings
}

fn count_column(heading: &str) -> Column {
    let heading = heading.to_ascii_lowercase();
    let Some((key, words)) = vocabulary::split_heading(&heading) else {
        return vocabulary::count_kind(&heading)
            .map_or(Column::Other, |key| Column::Count(key, ""));
    };
    let is_resource = matches!(
        key,
        CountKind::Vgprs
            | CountKind::AllVgprs
            | CountKind::Agprs
            | CountKind::Sgprs
            | CountKind::Lds
            | CountKind::Scratch
    );
    match units::after_label(key, words).filter(|&unit| unit != "blocks") {
        Some(unit) => Column::Count(key, unit),
        // `block_id` and `occupancy_is_upper_bound` only start like a label.
        None if is_resource || heading.contains(['(', '[', '%']) => Column::OtherCount(key),
        None => Column::Other,
    }
}

impl Header {
    pub fn of(text: &str) -> Option<Self> {
        if !has(&text.to_ascii_lowercase(), "vgpr") {
            return None;
        }
        let count = |delimiter: &u8| text.bytes().filter(|byte| byte == delimiter).count();
        let delimiter = (DELIMITERS.into_iter().filter(|it| count(it) > 0))
            .max_by_key(count)
            .unwrap_or(BLANKS);
        let headings = headings(text, delimiter);
        let names = Vec::from_iter(headings.iter().map(|it| plain(it)));
        let is_there = |name: &str| names.iter().any(|it| it == name);
        let is_rocprof_3 = is_there("ldsblocksize") || is_there("accumvgprcount");
        let is_profile = is_rocprof_3 || is_there("kernelname") || is_there("accumvgpr");
        let (has_used_vgprs, has_used_sgprs) = (is_there("usedvgprs"), is_there("usedsgprs"));
        let column = |(name, heading): (&String, &String)| match name.as_str() {
            "kernelname" | "kernel" | "name" | "function" => Column::Name,
            "target" | "processor" | "arch" | "device" => Column::Target,
            "workgroupsizex" | "workgroupsizey" | "workgroupsizez" => Column::Side,
            // In kdscope's lists these are rounded up, so the exact counts beside them are taken.
            "vgprs" if has_used_vgprs => Column::Other,
            "sgprs" if has_used_sgprs => Column::Other,
            "usedvgprs" => Column::Count(CountKind::AllVgprs, ""),
            // rocprof leaves the AGPRs out of it.
            "vgprcount" if is_profile => Column::Count(CountKind::Vgprs, ""),
            _ => count_column(heading),
        };
        let columns = Vec::from_iter(names.iter().zip(&headings).map(column));
        let is_vgprs = |it: &Column| match it {
            Column::Count(key, _) => matches!(key, CountKind::Vgprs | CountKind::AllVgprs),
            _ => false,
        };
        let is_other_vgprs = |(it, name): (&Column, &String)| {
            matches!(it, Column::OtherCount(CountKind::Vgprs))
                && vocabulary::count_kind(name).is_some()
        };
        let has_vgprs =
            columns.iter().any(is_vgprs) || columns.iter().zip(&names).any(is_other_vgprs);
        let known = columns.iter().filter(|&&it| it != Column::Other).count();
        // A sentence has labels among its words too.
        let least = if delimiter == BLANKS {
            (columns.len() * 3).div_ceil(4).max(2)
        } else {
            2
        };
        let has_values =
            (names.iter()).any(|it| it.starts_with(char::is_numeric) || it.contains([':', '=']));
        (has_vgprs && known >= least && !has_values).then_some(Self {
            delimiter,
            columns,
            headings,
            origin: if is_profile {
                Origin::Profiler
            } else {
                Origin::Text
            },
            is_rocprof_3,
        })
    }

    /// Names the columns of counts that are not read.
    pub fn note_skipped(&self, notes: &mut Notes) {
        let mut keys = Vec::new();
        for (column, heading) in self.columns.iter().zip(&self.headings) {
            let why = match *column {
                Column::OtherCount(_) => {
                    "its heading gives a unit or a kind of count that kdscope does not know"
                }
                Column::Count(key, _) if keys.contains(&key) => {
                    "an earlier column gives that count"
                }
                Column::Count(key, _) => {
                    keys.push(key);
                    continue;
                }
                _ => continue,
            };
            notes.add(&format!(
                "The column \"{}\" was skipped: {why}.",
                excerpt(heading)
            ));
        }
    }
}
