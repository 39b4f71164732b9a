//! The shader statistics of RADV and radeonsi, as a block or in one line.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_assembler::scan::{self, after, before, has, has_any, span};
use kdscope_model::descriptor::{Descriptor, Metadata, Origin};
use kdscope_model::layout::{Layout, Stage};

use crate::counts::{KernelCounts, LabelledCount, LineCounts};
use crate::error::Error;
use crate::evidence::Evidence;
use crate::fields::{self, Pairs};
use crate::reading::{Input, Notes, Outcome, Reading, Shape};
use crate::vocabulary::CountKind;
use crate::wrapping::Line;

const SIGNS: [&str; 4] = [
    "shader stats",
    "subgroups per simd:",
    "max waves:",
    "private memory vgprs:",
];

/// What a heading or a line's last brackets hold, and the hardware stage that runs it. The first that matches decides.
#[rustfmt::skip]
const STAGES: &[(&[&str], Stage)] = &[
    (&["pixel", "fragment", "(ps"], Stage::Ps),
    (&["geometry", "mesh", "as esgs", "ngg", "(gs"], Stage::Gs),
    (&["tessellation control", "(tcs", "(hs"], Stage::Hs),
    (&["as es", "(es"], Stage::Es),
    (&["as ls", "(ls"], Stage::Ls),
    (&["vertex", "tessellation", "gs copy", "(vs", "(tes"], Stage::Vs),
    (&["compute", "task", "ray", "hit", "miss", "intersection", "callable", "(cs"], Stage::Cs),
];

fn stage_in(text: &str) -> Option<Stage> {
    Some(STAGES.iter().find(|row| has_any(text, row.0))?.1)
}

#[derive(Default)]
struct Shader<'a> {
    record: KernelCounts<'a>,
    stage: Option<Stage>,
    /// radeonsi prints a pixel shader's inputs above its statistics.
    registers: Vec<Line<'a>>,
    /// What the driver works out by rules of its own, as label and value.
    figures: Vec<(String, String)>,
}

pub fn read(input: &Input) -> Outcome {
    if !input.mentions(&SIGNS) {
        return Ok(None);
    }
    let mut reading = Reading::default();
    let mut shader = Shader::default();
    for line in input.lines {
        let is_heading =
            line.text.ends_with(':') && has(line.text, "shader") && !has(line.text, "disassembly");
        let heading = is_heading.then(|| stage_in(line.text)).flatten();
        let mut items = if line.is_statement() {
            Vec::new()
        } else {
            LineCounts::of(line).all
        };
        items.retain(|item| item.is_assigned);
        let is_register = line.text.starts_with("spi_ps_input_");
        let is_repeat = items.iter().any(|item| shader.record.has(item.key));
        let opens = heading.is_some() || is_register || is_repeat || has(line.text, "shader stats");
        if opens && shader.record.has_registers() {
            core::mem::take(&mut shader).add_to(input, &mut reading)?;
        } else if has(line.text, "shader stats") || heading.is_some() {
            shader.record.items.clear();
        }
        if heading.is_some() {
            (shader.stage, shader.record.name) = (heading, line.raw.trim_end_matches(':').into());
        }
        if is_register {
            shader.registers.push(*line);
        }
        shader.record.take(items);
        shader.take_rest(line);
    }
    if shader.record.has_registers() {
        shader.add_to(input, &mut reading)?;
    }
    reading.offer(Evidence::Labels)
}

impl<'a> Shader<'a> {
    /// The driver's own figure of waves, and the `(PS, W64)` that ends a line of statistics.
    fn take_rest(&mut self, line: &Line<'a>) {
        for (label, typed) in [
            ("Max Waves", "max waves:"),
            ("Subgroups per SIMD", "subgroups per simd:"),
        ] {
            if let Some(rest) = after(line.text, typed) {
                let digits = span(rest.trim_start(), |c| c.is_ascii_digit()).0;
                self.figures.push((label.into(), digits.into()));
            }
        }
        let end = (line.text.rfind('(')).filter(|_| has(line.text, "shader stats:"));
        if let Some(end) = end.map(|at| &line.text[at..]) {
            self.stage = stage_in(end).or(self.stage);
            let lanes = after(end, ", w").and_then(|rest| scan::number(before(rest, ")")));
            self.record.items.extend(
                lanes.filter(|it| matches!(it, 32 | 64)).map(|lanes| {
                    LabelledCount::assigned(CountKind::WaveSize, "", Ok(lanes as u32))
                }),
            );
        }
    }

    fn add_to(mut self, input: &Input, reading: &mut Reading) -> Result<(), Error> {
        let stage = self
            .stage
            .or((!self.registers.is_empty()).then_some(Stage::Ps))
            .unwrap_or_else(|| {
                reading
                    .notes
                    .add("The statistics name no stage, so a compute shader is assumed.");
                Stage::Cs
            });
        let mut counts = self
            .record
            .metadata(input.target, Origin::Driver, &mut reading.notes);
        counts
            .named
            .push((".hardware_stages".into(), format!(".{}", stage.name())));
        counts.named.append(&mut self.figures);
        self.convert_units(input, stage, &mut counts, &mut reading.notes);
        let registers = Input {
            lines: &self.registers,
            layout: Some(Layout::Registers),
            ..*input
        };
        let given = Pairs::of(&registers).and_then(|pairs| fields::descriptors(&registers, &pairs));
        let mut shader = (given.ok().and_then(|it| it.descriptors.into_iter().next()))
            .unwrap_or_else(|| Descriptor::unknown(Layout::Registers, input.target));
        shader.facts.name = match self.record.name {
            name if name.is_empty() && self.stage.is_some() => stage.name().into(),
            name => name,
        };
        shader.facts.wave_size = counts.wave_size;
        shader.facts.metadata = Some(counts);
        reading.add(shader, Shape::Statistics)
    }

    /// Mesa counts scratch by the wave, and in its older versions LDS by the block.
    fn convert_units(&self, input: &Input, stage: Stage, counts: &mut Metadata, notes: &mut Notes) {
        let processor = input.target.processor;
        let block = if stage == Stage::Ps {
            processor.pixel_lds_granule()
        } else {
            processor.lds_granule()
        };
        let lds = self
            .record
            .items
            .iter()
            .find(|item| item.key == CountKind::Lds);
        if let Some((item, count @ 1..)) = lds.zip(counts.lds_bytes) {
            let is_open = item.unit.is_empty() && item.label.len() == "LDS".len();
            let is_in_blocks =
                item.unit == "blocks" || is_open && count <= processor.max_lds() / block;
            if is_in_blocks {
                counts.lds_bytes = Some(count.saturating_mul(block));
            }
            if is_open {
                let unit = if is_in_blocks {
                    format!("blocks of {block} bytes")
                } else {
                    "bytes".into()
                };
                notes.add(&format!("LDS has no unit, and is assumed to be in {unit}."));
            }
        }
        if let Some(bytes @ 1..) = counts.scratch_bytes {
            let sizes = processor.wave_sizes();
            counts
                .named
                .push(("Scratch bytes for a wave".into(), format!("{bytes}")));
            counts.scratch_bytes = (counts.wave_size.or((sizes.len() == 1).then_some(sizes[0])))
                .map(|lanes| bytes / lanes);
            if counts.scratch_bytes.is_none() {
                notes.add(&format!("Scratch is {bytes} bytes for a wave of unknown size, so a lane's share is unknown."));
            }
        }
    }
}
