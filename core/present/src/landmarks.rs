//! The places in a kernel's code that bear on its descriptor, to mark in a listing.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::analysis::Kernel;
use kdscope_model::analysis::{Severity, check, starting_registers};
use kdscope_model::descriptor::{Citation, Descriptor, cited};
use kdscope_model::layout::Setting;
use kdscope_model::listing::{Line, Listing};

/// A place worth a remark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Landmark {
    /// In bytes from the entry.
    pub offset: i64,
    /// Why it matters.
    pub kind: LandmarkKind,
    /// The remark, in a few words.
    pub label: String,
    /// The instruction, unless it is a border.
    pub instruction: Option<Citation>,
}

/// Why a place in the code matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LandmarkKind {
    /// An entry or the end of the prefetch. It may fall inside an instruction, or past the last.
    Border,
    /// A finding cites the instruction.
    Finding(Severity),
    /// A crash stopped at the instruction, or its access may be under way there.
    Stop,
    /// The instruction makes the counts lower bounds.
    Gap,
    /// The instruction names the highest register of a kind.
    Highest,
    /// The instruction is the first to read a starting register.
    FirstUse,
}

/// The landmarks, each with the line of the listing that it stands at, in that order. One outside its lines has none.
pub fn landmarks_in(descriptor: &Descriptor, listing: &Listing) -> Vec<(Option<usize>, Landmark)> {
    let place = |line: &Line| line.number.map(i64::from).or(line.offset);
    let mut order = Vec::from_iter(listing.lines.iter().map(place).zip(0..));
    order.sort_unstable();
    let placed = all_landmarks(descriptor).into_iter().map(|mut mark| {
        let number = mark.instruction.as_ref().and_then(|at| at.line);
        let wanted = Some(number.map_or(mark.offset, i64::from));
        let from = &order[order.partition_point(|it| it.0 < wanted)..];
        // A macro gives one line of the text many instructions.
        if let Some(at) = &mark.instruction
            && from.get(1).is_some_and(|it| it.0 == wanted)
        {
            mark.label = format!("{}, by {}", mark.label, cited(at));
        }
        let is_between = mark.instruction.is_none() && from.len() < order.len();
        (
            from.first()
                .filter(|it| it.0 == wanted || is_between)
                .map(|it| it.1),
            mark,
        )
    });
    let mut placed = Vec::from_iter(placed);
    placed.sort_by_key(|(line, _)| line.unwrap_or(usize::MAX));
    placed
}

fn all_landmarks(descriptor: &Descriptor) -> Vec<Landmark> {
    let kernel = Kernel::new(descriptor);
    let Some(code) = kernel.code else {
        return Vec::new();
    };
    let mut marks = Vec::new();
    let mut border = |offset, label: &str| {
        marks.extend((!code.extent.is_empty()).then(|| Landmark {
            offset,
            kind: LandmarkKind::Border,
            label: label.into(),
            instruction: None,
        }));
    };
    border(0, "entry");
    if let Some(offset) = descriptor.preload_entry() {
        border(offset as i64, "entry with preloaded arguments");
    }
    if let Some(bytes @ 1..) = kernel.amount(Setting::Prefetch) {
        border(bytes.into(), "end of the instruction prefetch");
    }
    let mut mark = |at: &Citation, kind, label| {
        marks.push(Landmark {
            offset: at.offset,
            kind,
            label,
            instruction: Some(at.clone()),
        });
    };
    for finding in check(descriptor) {
        for at in &finding.instructions {
            let label = format!("{}: {}", finding.severity.name(), finding.id);
            mark(at, LandmarkKind::Finding(finding.severity), label);
        }
    }
    for (at, label) in crate::crash::stop_marks(descriptor) {
        mark(at, LandmarkKind::Stop, label);
    }
    for gap in &code.gaps {
        let label = "makes the counts lower bounds".into();
        mark(&gap.at, LandmarkKind::Gap, label);
    }
    let highest = [
        ("VGPR, v", code.highest_vgpr.as_ref()),
        ("AGPR, a", code.highest_agpr.as_ref()),
        ("SGPR, s", code.highest_sgprs.first()),
    ];
    for (kind, named) in highest {
        if let Some(named) = named {
            let label = format!("highest {kind}{}", named.number);
            mark(&named.at, LandmarkKind::Highest, label);
        }
    }
    for start in starting_registers(descriptor) {
        if let Some(at) = &start.first_use {
            let label = format!("first use of {}, {}", start.register, start.holds);
            mark(at, LandmarkKind::FirstUse, label);
        }
    }
    marks.sort_by_key(|mark| mark.offset);
    marks.dedup();
    marks
}
