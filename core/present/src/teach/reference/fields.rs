//! A field's entry: its explanation, its bits and formula by generation, and a descriptor that has it.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use kdscope_model::analysis::sample;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Reading, Role};
use kdscope_model::target::{Families, Family, Processor, Target};

use super::{Block, Cell, Kind, Live, TableField, cell, rows, table};

/// A realistic descriptor that has the row's word.
fn sample_with(row: &TableField, processor: &'static Processor) -> Descriptor {
    sample::holding(row.layout, Target::new(processor), row.word)
}

/// The first row of each layout, on the best-known processor that has it.
pub(super) fn examples(rows: &[TableField]) -> Vec<Live> {
    let example = |rows: &[TableField]| {
        let row = &rows[0];
        let mut families = (row.layout.row().best_known_on)
            .iter()
            .chain(Family::ALL)
            .filter(|&&family| row.field.families.contains(family));
        let processor = Processor::typical(*families.next()?);
        Some(Live {
            label: format!("Open it live: {}, {}", row.layout.title(), processor.name),
            descriptor: sample_with(row, processor),
            field: Some(row.id()),
        })
    };
    rows.chunk_by(|a, b| a.layout == b.layout)
        .filter_map(example)
        .collect()
}

/// How the raw value reads on one processor.
fn formula(row: &TableField, descriptor: &Descriptor) -> String {
    let Some(slot) = descriptor.slot(&row.id()) else {
        return String::new();
    };
    let processor = descriptor.target.processor;
    let counts = |step: u64, bias: u64, unit: &str| match (step, bias) {
        (1, 0) => unit.to_string(),
        (1, _) => format!("value + {bias} {unit}"),
        (_, 0) => format!("value × {step} {unit}"),
        _ => format!("(value + {bias}) × {step} {unit}"),
    };
    let text = match (row.field.role, row.field.reading, descriptor.scale(&slot)) {
        (Role::Unused, ..) => "not used".into(),
        (Role::Reserved, ..) => "must be 0".into(),
        (Role::Unknown, ..) => "not known".into(),
        (_, Reading::Vgprs, _) => {
            let in_waves = |&lanes: &u32| {
                format!(
                    "{} in wave{lanes}",
                    counts(processor.vgpr_encoding_granule(lanes).into(), 1, "VGPRs")
                )
            };
            processor
                .wave_sizes()
                .iter()
                .map(in_waves)
                .collect::<Vec<_>>()
                .join("; ")
        }
        (_, reading, Some(scale)) => {
            let in_llc = processor
                .undocumented_lds_granule()
                .filter(|_| reading == Reading::ComputeLds);
            counts(scale.step, scale.bias, scale.unit)
                + &in_llc.map_or(String::new(), |step| format!(", but llc counts {step}"))
        }
        (_, Reading::Flag(clear, set), _) => format!("0: {clear}; 1: {set}"),
        (_, Reading::Choice(names), _) => {
            let defined = names
                .iter()
                .enumerate()
                .filter(|(_, name)| !name.is_empty());
            defined
                .map(|(value, name)| format!("{value}: {name}"))
                .collect::<Vec<_>>()
                .join("; ")
        }
        (_, Reading::Log2(unit), _) => format!("2^value {unit}"),
        (_, Reading::Signed(unit), _) => {
            format!("signed {}", if unit.is_empty() { "number" } else { unit })
        }
        (_, Reading::Mask(_), _) => "a bit for each event".into(),
        _ => "as it is".into(),
    };
    let source = if row.field.measured.contains(processor.family) {
        " (measured from llc)"
    } else {
        ""
    };
    text + source
}

/// Processors that share a text: whole families, and single processors that differ from theirs.
pub(super) struct Group {
    pub text: String,
    families: Families,
    exceptions: Vec<&'static str>,
}

impl Group {
    pub fn processors(&self) -> Cell {
        let mut parts = Vec::new();
        if self.families != Families::NONE {
            parts.push(self.families.to_string());
        }
        parts.extend(self.exceptions.iter().map(|name| name.to_string()));
        cell(&parts.join(", "))
    }
}

/// Groups the processors by what `describe` says of each; `None` leaves one out.
pub(super) fn by_processor(
    describe: &mut dyn FnMut(&'static Processor) -> Option<String>,
) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for &family in Family::ALL {
        let usual = describe(Processor::typical(family));
        for processor in Processor::all()
            .iter()
            .filter(|processor| processor.family == family)
        {
            let Some(text) = describe(processor) else {
                continue;
            };
            let is_usual = Some(&text) == usual.as_ref();
            let group = match groups.iter().position(|group| group.text == text) {
                Some(at) => &mut groups[at],
                None => groups.push_mut(Group {
                    text,
                    families: Families::NONE,
                    exceptions: Vec::new(),
                }),
            };
            match is_usual {
                true => group.families = group.families.and(Families::only(family)),
                false => group.exceptions.push(processor.name),
            }
        }
    }
    groups
}

pub(super) fn bit_range(row: &TableField) -> String {
    match (row.field.low, row.field.width) {
        (low, 1) => low.to_string(),
        (low, width) => format!("{}:{low}", low + width - 1),
    }
}

fn place(row: &TableField) -> Cell {
    match row.word.name {
        "" if row.layout.row().is_keyed() => cell(&format!("key {:#x}", row.word.at)),
        "" => cell(&format!("offset {}", row.word.at)),
        name => Kind::Word.link(name),
    }
}

pub(super) fn field(id: &str) -> Vec<Block> {
    let all = rows(Kind::Field, id);
    // Two layouts may share a packed word row for row, which is then shown once.
    let (twins, rows): (Vec<&TableField>, Vec<&TableField>) = all.iter().partition(|row| {
        let is_original =
            |other: &TableField| other.layout < row.layout && other.field == row.field;
        !row.word.name.is_empty() && all.iter().any(is_original)
    });
    let mut blocks = Vec::new();
    let mut lines = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let about = row.field.about;
        if rows[..index]
            .iter()
            .all(|earlier| earlier.field.about != about)
        {
            blocks.push(Block::Paragraph(match row.layout == rows[0].layout {
                true => about.into(),
                false => format!("In {}: {about}", row.layout.title()),
            }));
        }
        let groups = by_processor(&mut |processor| {
            let mut descriptor = row
                .field
                .families
                .contains(processor.family)
                .then(|| sample_with(row, Processor::typical(processor.family)))?;
            descriptor.target = Target::new(processor);
            Some(formula(row, &descriptor))
        });
        for group in groups {
            let layout = Cell {
                text: row.layout.title().into(),
                ..Kind::Layout.link(row.layout.id())
            };
            lines.push(Vec::from([
                layout,
                place(row),
                group.processors(),
                cell(&bit_range(row)),
                cell(&group.text),
            ]));
        }
    }
    blocks.push(table(
        &["Layout", "In", "Processors", "Bits", "Reads as"],
        lines,
    ));
    if let Some(twin) = twins.first() {
        let (twin, first) = (twin.layout.title(), rows[0].layout.title());
        let sentence = format!("{twin} has the same bits as the {first}.");
        blocks.push(Block::Paragraph(sentence));
    }
    if let Some(row) = rows.iter().find(|row| !row.field.directives.is_empty()) {
        let directives = row
            .field
            .directives
            .iter()
            .map(|name| Vec::from([Kind::Directive.link(name)]));
        blocks.push(table(&["Set by"], directives.collect()));
    }
    blocks
}
