//! The words beside a listing.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::{Descriptor, demangle, printable};
use kdscope_model::listing::{
    Frame, InstructionClass, Line, Loop, Part, PartKind, Spill, arguments_in, file_name,
};
use kdscope_model::numbers::{grouped, several};

/// `loop at depth 1: 90 instructions, 2 spills, 1 reload, at most 128 live VGPRs`, without the figures that are not known.
pub fn loop_summary(own: &Loop) -> String {
    let figures = [
        (Some(own.instructions), "", "instructions"),
        (own.spills, "", "spills"),
        (own.reloads, "", "reloads"),
        (own.peak_vgprs.map(u32::from), "at most ", "live VGPRs"),
    ];
    let said = figures.into_iter().filter_map(|(count, before, what)| {
        Some(format!("{before}{}", several(count? as usize, what)))
    });
    let said = Vec::from_iter(said).join(", ");
    format!("loop at depth {}: {said}", own.depth)
}

/// `norm.h:2, inlined at k.cl:7`: printable, without folders, and with `?` for what the compiler left open.
pub fn source_place(frames: &[Frame]) -> String {
    Vec::from_iter(frames.iter().map(source_line)).join(", inlined at ")
}

/// `k.cl:7`, likewise.
pub fn source_line(frame: &Frame) -> String {
    let file = printable(frame.file.as_deref().map_or("?", file_name));
    match frame.line {
        Some(line) => format!("{file}:{line}"),
        None => format!("{file}:?"),
    }
}

/// `loop at k.cl:12`, or the name of a function.
pub fn part_title(part: &Part) -> String {
    match (part.kind, &part.symbol) {
        (PartKind::Kernel, _) => "the kernel".into(),
        (PartKind::Function, Some(symbol)) => printable(&demangle(symbol)).into(),
        (PartKind::Function, None) => format!("function at {}", printable(&part.place)),
        (PartKind::Loop(_), _) => {
            let place = part
                .source
                .as_ref()
                .map_or_else(|| printable(&part.place).into(), source_line);
            format!("loop at {place}")
        }
    }
}

/// A part's instructions by kind, and its spills, reloads and peak.
pub fn part_figures(part: &Part) -> [String; 2] {
    let class = |(class, count): (InstructionClass, u32)| {
        let count = Some(count as usize).filter(|&it| it > 0)?;
        Some(match class {
            InstructionClass::Matrix => format!("{} matrix", grouped(count)),
            InstructionClass::Fma => format!("{} FMA", grouped(count)),
            InstructionClass::Load => several(count, "loads"),
            InstructionClass::Store => several(count, "stores"),
            InstructionClass::Atomic => several(count, "atomics"),
            InstructionClass::Lds => format!("{} LDS", grouped(count)),
            InstructionClass::OtherVector => format!("{} other vector", grouped(count)),
            InstructionClass::Scalar => format!("{} scalar", grouped(count)),
        })
    };
    let mix = InstructionClass::ALL
        .into_iter()
        .zip(part.mix)
        .filter_map(class);
    let mix = [several(part.instructions as usize, "instructions")]
        .into_iter()
        .chain(mix);
    let spills = [(part.spills, "spills"), (part.reloads, "reloads")]
        .into_iter()
        .filter(|it| it.0 > 0);
    let pressure = (spills.map(|(count, what)| several(count as usize, what)))
        .chain((part.of_sgprs > 0).then(|| format!("{} of SGPRs", grouped(part.of_sgprs as usize))))
        .chain(part.peak.map(|it| format!("peak {}", it.0)));
    [
        Vec::from_iter(mix).join(" · "),
        Vec::from_iter(pressure).join(" · "),
    ]
}

/// That a line is a spill or a reload, or which arguments it reads.
pub fn remark(descriptor: &Descriptor, line: &Line) -> Option<String> {
    Some(match (line.spill, &line.kernarg) {
        (Some(Spill::Store), _) => "spill".into(),
        (Some(Spill::Load), _) => "reload".into(),
        (None, bytes) => format!("reads {}", arguments_in(descriptor, bytes.clone()?)),
    })
}

/// Lines as assembly, with their labels.
pub fn listing_text(lines: &[Line]) -> String {
    let own = |line: &Line| {
        let label = line
            .label
            .as_deref()
            .map(|it| format!("{}:\n", printable(it)));
        format!(
            "{}\t{}\n",
            label.unwrap_or_default(),
            printable(line.shown_text())
        )
    };
    lines.iter().map(own).collect()
}
