//! Tables with a kernel in each row: rocprof's CSV, and our own lists as CSV or Markdown.

mod cells;
mod header;

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_assembler::ARCH_VGPRS;
use kdscope_assembler::scan::{self, excerpt, has};
use kdscope_export::labels;
use kdscope_model::descriptor::{Descriptor, Origin, ProcessorSource};
use kdscope_model::target::{Agprs, Target};

use self::cells::{BLANKS, cells, first_row};
use self::header::{Column, Header};
use crate::counts::{self, KernelCounts, LabelledCount};
use crate::evidence::Evidence;
use crate::reading::{Input, Notes, Outcome, Reading, Shape};
use crate::vocabulary::CountKind;

/// A cell's count. Its own unit comes before its column's.
fn count<'a>(key: CountKind, cell: &'a str, unit: &str) -> Result<u32, &'a str> {
    let bare = cell
        .strip_prefix(labels::AT_MOST)
        .filter(|_| key == CountKind::Occupancy);
    let mut text = bare.unwrap_or(cell).trim().to_ascii_lowercase();
    if text
        .split(' ')
        .skip(1)
        .all(|group| group.len() == 3 && group.parse::<u16>().is_ok())
    {
        text = text.replace(' ', ",");
    }
    // Spreadsheets and pandas write 8 as 8.0, and in many languages 1.5 as 1,5. Three digits may be thousands.
    if let Some((whole, fraction)) = text
        .rsplit_once(['.', ','])
        .filter(|it| (1..=2).contains(&it.1.len()))
    {
        text = match fraction.trim_end_matches('0') {
            "" => whole.into(),
            _ => format!("{whole}.{fraction}"),
        };
    }
    let value = match counts::amount(&text) {
        _ if key == CountKind::DynamicStack && ["true", "false"].contains(&&*text) => {
            Ok((text == "true").into())
        }
        Some((digits, own, ""))
            if !["", "blocks"].contains(&own)
                && matches!(key, CountKind::Lds | CountKind::Scratch) =>
        {
            counts::value(key, digits, own)
        }
        _ => counts::value(key, &text, unit),
    };
    value.map_err(|_| cell)
}

/// A row's counts, and the cell that names its target.
fn row<'a>(header: &'a Header, cells: &'a [String]) -> (KernelCounts<'a>, Option<&'a str>) {
    let (mut record, mut target, mut volume) = (KernelCounts::default(), None, None);
    let columns = header.columns.iter().zip(&header.headings).zip(cells);
    for ((&column, heading), cell) in
        columns.filter(|(_, cell)| !matches!(cell.as_str(), "" | "-" | "–"))
    {
        match column {
            Column::Count(key, unit) => record.take([LabelledCount::assigned(
                key,
                heading,
                count(key, cell, unit),
            )]),
            Column::Side => {
                let so_far: LabelledCount = volume.unwrap_or(LabelledCount::assigned(
                    CountKind::Workgroup,
                    heading,
                    Ok(1),
                ));
                volume = Some(
                    match (so_far.value, count(CountKind::Workgroup, cell, "")) {
                        (Ok(size), side) => LabelledCount::assigned(
                            CountKind::Workgroup,
                            heading,
                            side.map(|side| side.saturating_mul(size)),
                        ),
                        _ => so_far,
                    },
                );
            }
            Column::Name => record.name = counts::without_kd(cell).into(),
            Column::Target => target = Some(cell.as_str()),
            Column::OtherCount(_) | Column::Other => {}
        }
    }
    record.take(volume);
    (record, target)
}

pub fn read(input: &Input) -> Outcome {
    let mut reading = Reading::default();
    let mut header: Option<Header> = None;
    let mut seen = BTreeSet::new();
    let mut lines = input.lines;
    while let [line, rest @ ..] = lines {
        let (text, length) = first_row(lines);
        let next = Header::of(&text);
        lines = if header.is_some() || next.is_some() {
            &lines[length..]
        } else {
            rest
        };
        if let Some(next) = next {
            next.note_skipped(&mut reading.notes);
            header = Some(next);
            continue;
        }
        let Some(header) = header.as_ref().filter(|_| !line.opens_hunk) else {
            continue;
        };
        let mut cells = cells(&text, header.delimiter);
        if header.delimiter == BLANKS
            && header.columns.last() == Some(&Column::Name)
            && cells.len() > header.columns.len()
        {
            let name = cells.split_off(header.columns.len() - 1).join(" ");
            cells.push(name);
        }
        let (record, target) = row(header, &cells);
        let mut skip = |why: &str| {
            reading
                .notes
                .add(&format!("Line {} was skipped: {why}.", line.number))
        };
        if let Some(why) = fault(header, &cells, &record) {
            if could_be_row(header, &cells) {
                skip(&why);
                reading.unread += 1;
            }
            continue;
        }
        let is_total = ["total", "sum"]
            .iter()
            .any(|word| cells[0].eq_ignore_ascii_case(word));
        if is_total && record.name != cells[0] || record.name == "Total" {
            skip("it is a total, not a kernel");
            continue;
        }
        // A profile has a row for each launch and counter.
        let counts = Vec::from_iter(record.items.iter().map(|item| item.value.ok()));
        if !seen.insert((record.name.clone(), target.map(String::from), counts)) {
            continue;
        }
        let own: Option<Target> = target.and_then(|id| scan::before(id, "(").parse().ok());
        let mut entry = record.descriptor(
            own.unwrap_or(input.target),
            header.origin,
            &mut reading.notes,
        );
        entry.facts.occupancy_is_upper_bound = is_upper_bound(header, &cells);
        if header.origin == Origin::Profiler {
            read_as_profile(header, &record, &mut entry, &mut reading.notes);
        }
        if target
            .is_some_and(|id| own.is_none() || has(id, labels::ASSUMED.trim_matches(['(', ')'])))
        {
            entry.facts.processor = ProcessorSource::Assumed;
        }
        if let Some(name) = target.filter(|_| own.is_none()).map(excerpt) {
            reading.notes.add(&format!(
                "\"{name}\" was skipped: it names no one processor that kdscope knows."
            ));
        }
        reading.has_own_targets |= own.is_some();
        reading.add(entry, Shape::Table)?;
    }
    reading.offer_or_explain(Evidence::Labels)
}

fn is_upper_bound(header: &Header, cells: &[String]) -> bool {
    let mut columns = header.columns.iter().zip(&header.headings).zip(cells);
    columns.any(|((column, heading), cell)| match column {
        Column::Count(CountKind::Occupancy, _) => cell.starts_with(labels::AT_MOST),
        _ => {
            heading.eq_ignore_ascii_case(labels::IS_UPPER_BOUND)
                && cell.eq_ignore_ascii_case("true")
        }
    })
}

/// Why a row gives no kernel.
fn fault(header: &Header, cells: &[String], record: &KernelCounts) -> Option<String> {
    // A row may lack the counters at its end, but a cell too many shifts the others.
    let missing = header.columns.get(cells.len()..);
    if missing.is_none_or(|columns| columns.iter().any(|&it| it != Column::Other)) {
        return Some("its cells do not match the header".into());
    }
    let wrong = record
        .items
        .iter()
        .find_map(|item| Some((item.label, item.value.err()?)));
    (!record.has_registers()).then(|| match wrong {
        Some((heading, cell)) => {
            format!("\"{}\" is no count of {}", excerpt(cell), excerpt(heading))
        }
        None => "it has no count of registers".into(),
    })
}

/// Whether a line may be a damaged row, rather than a rule, or a sentence below the table.
fn could_be_row(header: &Header, cells: &[String]) -> bool {
    let has_number = cells.iter().any(|it| it.parse::<u32>().is_ok());
    let has_words = cells.iter().any(|it| it.contains(char::is_alphanumeric));
    match header.delimiter {
        BLANKS => has_number && cells.len() * 2 > header.columns.len(),
        _ => has_number && cells.len() > 1 || has_words && cells.len() == header.columns.len(),
    }
}

/// rocprof's columns come from the descriptor and the launch, not from the code.
fn read_as_profile(
    header: &Header,
    record: &KernelCounts,
    entry: &mut Descriptor,
    notes: &mut Notes,
) {
    let includes_launch = !header.is_rocprof_3 && record.get(CountKind::Lds).is_some();
    entry.facts.launch.dynamic_lds = includes_launch.then_some(0);
    let agprs = entry.target.processor.agprs();
    if header.is_rocprof_3 && agprs == Agprs::Unified && !record.has(CountKind::Agprs) {
        notes.add(
            "The table has no Accum_VGPR_Count, so its VGPRs may be only a part of each kernel's.",
        );
    }
    // Its accumulation registers are all that is allocated past ACCUM_OFFSET, and on gfx908 a copy of the
    // VGPRs. They count towards the total, and do not say how many AGPRs the code uses.
    if let Some(counts) = entry
        .facts
        .metadata
        .as_mut()
        .filter(|_| agprs != Agprs::None)
    {
        let is_split = counts.agprs.take() > Some(0) && agprs == Agprs::Unified;
        let arch = record.get(CountKind::Vgprs).filter(|_| is_split);
        counts
            .named
            .extend(arch.map(|count| (ARCH_VGPRS.into(), count.to_string())));
    }
}
