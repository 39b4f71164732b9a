//! Assembly source: one pass expands its macros and sorts its statements, and then blocks and data are assembled.

pub(super) mod amdhsa;
mod block;
mod code;
mod data;
mod disassembled;
mod expand;
mod expression;
pub(super) mod kernel_code;
mod statements;
mod value;

use alloc::format;

use bumpalo::Bump;

use self::amdhsa::Assembler;
use self::statements::{Data, Item, Source};
use super::dump::{self, Style};
use super::reading::{Evidence, Input, Outcome, Reading, Shape};
use super::{ByteOrder, Error, ErrorKind, counts, hunks, pal, scan};

/// The descriptors of a source's blocks and data, or else the shaders of its PAL metadata.
pub(super) fn read(input: &Input) -> Outcome {
    let arena = Bump::new();
    let source = Source::scan(input, &arena)?;
    let expanded = Input {
        lines: &source.lines,
        ..*input
    };
    let mut reading = match assemble(&expanded, &source) {
        Ok(reading) if reading.descriptors.is_empty() => pal::read(&expanded)?,
        Err(error) if error.kind == ErrorKind::Nothing => match pal::read(&expanded)? {
            shaders if shaders.descriptors.is_empty() => return Err(error),
            shaders => shaders,
        },
        reading => reading?,
    };
    if source.has_instructions {
        source
            .code
            .attach(&source.symbols, &mut reading.descriptors);
    }
    if let Some(file) = source.symbols.included.map(scan::excerpt) {
        let advice = format!(".include is not followed; put the text of {file} in its place");
        if reading.descriptors.is_empty() {
            return Err(Error::nothing(&format!(
                "this source has no descriptor of its own, and {advice}"
            )));
        }
        reading
            .notes
            .add(&format!("{advice} if it bears on the descriptor."));
    }
    if let Some(name) = source.idle_macro.filter(|_| reading.descriptors.is_empty()) {
        let name = scan::excerpt(name);
        return Err(Error::nothing(&format!(
            "the macro {name} holds a descriptor, but nothing calls it; add the line that does"
        )));
    }
    reading.on(Evidence::Syntax)
}

fn assemble(input: &Input, source: &Source) -> Result<Reading, Error> {
    let mut reading = Reading::default();
    if source.items.is_empty() {
        return Ok(reading);
    }
    let mut assembler = Assembler::new(input.target, input.modes);
    // Exports that were written for LLVM 22 can have more.
    assembler.limits_user_sgprs = !input.is_export;
    // Beside code or labelled descriptors, other data is the program's own.
    let is_plain = |item: &Item| matches!(item, Item::Data(Data { layout: None, .. }));
    let only_data = !source.has_instructions && source.items.iter().all(is_plain);
    let is_for_hsa = input.mentions(&["-amdhsa", "_hsa_metadata"]);
    let (mut dumped, mut other_data) = (0, None);
    for item in &source.items {
        match item {
            Item::Block(block) => {
                let (symbols, notes) = (&source.symbols, &mut reading.notes);
                let (mut descriptor, shape) = if block.is_kernel_code {
                    (
                        block.kernel_code(input.target, symbols, notes)?,
                        Shape::KernelCodeBlock,
                    )
                } else if block.is_listed || disassembled::has_its_order(block) {
                    (
                        disassembled::kernel_descriptor(block, &assembler, notes)?,
                        Shape::Directives,
                    )
                } else {
                    (
                        block.kernel_descriptor(&assembler, symbols, notes)?,
                        Shape::Directives,
                    )
                };
                descriptor.facts.name = scan::unescaped(block.name);
                descriptor.facts.code_object_version = source
                    .code_object_version
                    .filter(|version| (2..=6).contains(version))
                    .or((block.is_kernel_code && is_for_hsa).then_some(2));
                reading.add(descriptor, shape)?;
            }
            Item::Data(data) if data.layout.is_some() || only_data => {
                match read_data(input, source, data, &mut dumped) {
                    Err(error) if error.kind == ErrorKind::Nothing => {
                        other_data = Some((data.name, error))
                    }
                    bytes => reading.join(bytes?)?,
                }
            }
            Item::Data(_) => {}
        }
    }
    match other_data {
        Some((_, error)) if reading.descriptors.is_empty() => return Err(error),
        Some((name, _)) => reading.notes.add(&format!(
            "The data {name} does not look like a descriptor and was skipped."
        )),
        None => {}
    }
    if let Some(doubt) = source.undecided.map(scan::excerpt) {
        reading.notes.add(&format!("A condition needs {doubt}, which the text does not give, so a block was read that may not be assembled."));
    }
    if source.counts_registers && !source.has_instructions {
        reading.notes.add("The text has no instructions, so .amdgcn.next_free_vgpr and .amdgcn.next_free_sgpr count nothing.");
    }
    if !reading.descriptors.is_empty() {
        for lines in hunks::each(input.lines) {
            counts::attach_metadata(lines, &mut reading.descriptors, &mut reading.notes);
        }
    }
    Ok(reading)
}

/// `dumped` counts the bytes of all the data so far.
fn read_data<'a>(
    input: &Input,
    source: &Source<'a>,
    data: &Data<'a>,
    dumped: &mut usize,
) -> Result<Reading, Error> {
    let mut run = data::assemble(&data.entries, &source.symbols, *dumped)?;
    if run.len() == 0 {
        return Ok(Reading::default());
    }
    *dumped += run.len();
    run.names.push((0, scan::unescaped(data.name)));
    let style = Style {
        shape: Shape::DataDirectives,
        order: ByteOrder::Memory,
        is_certain: true,
        stands_alone: data.entries.len() + 1 >= input.lines.len(),
    };
    let input = Input {
        layout: data.layout.or(input.layout),
        ..*input
    };
    let mut reading = dump::decode(&input, &[run], style)?;
    reading.byte_order = None;
    Ok(reading)
}
