//! Assembly source: its descriptor blocks, and its data directives.

use alloc::format;

use kdscope_assembler::scan::excerpt;
use kdscope_assembler::{DataBytes, Output};
use kdscope_model::layout::Layout;

use crate::counts::metadata;
use crate::dump::{self, ByteRun, DumpStyle};
use crate::error::{Error, ErrorKind};
use crate::options::ByteOrder;
use crate::program::Expanded;
use crate::reading::{Input, Outcome, Reading, Shape};

pub fn read(input: &Input, source: &Expanded) -> Outcome {
    let program = &source.program;
    let (mut reading, mut other_data) = (Reading::default(), None);
    // Exports that were written for LLVM 22 can have more user SGPRs than LLVM 23 takes.
    for output in program.assemble(input.features, !input.is_export) {
        match output? {
            Output::Descriptor(descriptor, notes) => {
                notes.iter().for_each(|note| reading.notes.add(note));
                let shape = match descriptor.layout() {
                    Layout::AmdKernelCode => Shape::KernelCodeBlock,
                    _ => Shape::Directives,
                };
                reading.add(*descriptor, shape)?;
            }
            Output::Data(data) => match decode_data(input, &data) {
                Err(error) if error.kind == ErrorKind::Nothing => {
                    other_data = Some((data.name, error))
                }
                decoded => reading.join(decoded?)?,
            },
        }
    }
    if reading.descriptors.is_empty() {
        let explanation = other_data
            .map(|(_, error)| error)
            .or_else(|| explain(source));
        return explanation.map_or(Ok(None), Err);
    }
    if let Some((name, _)) = other_data {
        (reading.notes).add(&format!(
            "The data {name} does not look like a descriptor and was skipped."
        ));
    }
    (program.notes().iter()).for_each(|note| reading.notes.add(note));
    metadata::attach(input.lines, &mut reading.descriptors, &mut reading.notes);
    source.offer(reading)
}

/// Why a source may have given no descriptor.
fn explain(source: &Expanded) -> Option<Error> {
    let cause = match source.include_advice() {
        Some(advice) => format!("this source has no descriptor of its own, and {advice}"),
        None => {
            let name = excerpt(source.program.uncalled_macro()?);
            format!(
                "the macro {name} holds a descriptor, but nothing calls it; add the line that does"
            )
        }
    };
    Some(Error::nothing(&cause))
}

fn decode_data(input: &Input, data: &DataBytes) -> Result<Reading, Error> {
    if data.bytes.is_empty() {
        return Ok(Reading::default());
    }
    let mut run = ByteRun::default();
    (data.bytes.iter()).for_each(|byte| run.push_value(byte.map(u64::from), 1));
    run.names.push((0, data.name.clone()));
    let style = DumpStyle {
        shape: Shape::DataDirectives,
        order: ByteOrder::Memory,
        is_certain: true,
        stands_alone: data.directives + 1 >= input.lines.len(),
    };
    let input = Input {
        layout: data.layout.or(input.layout),
        ..*input
    };
    let mut reading = dump::decode(&input, &[run], style)?;
    reading.byte_order = None;
    Ok(reading)
}
