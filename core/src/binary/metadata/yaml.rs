//! The YAML note of code object v2.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use saphyr_parser::{Event, Parser};

use super::volume;
use crate::descriptor::{Argument, Metadata};
use crate::limits;

/// Real notes go five levels deep.
const DEPTH: usize = 16;
/// Stands for the key of a list's item.
const ITEM: &str = "-";

/// An open map, with the key whose value comes next, or an open list.
enum Level<'a> {
    Map(Option<Cow<'a, str>>),
    List,
}

/// Each kernel's name and entry, or `None` if the note is damaged.
pub(in crate::binary) fn kernels(note: &[u8]) -> Option<Vec<(String, Metadata)>> {
    let text = str::from_utf8(note).ok()?.trim_end_matches('\0');
    let mut levels = Vec::new();
    let mut reader = Reader::default();
    for event in Parser::new_from_str(text) {
        match (event.ok()?.0, levels.last_mut()) {
            (Event::Scalar(text, ..), Some(Level::Map(key @ None))) => {
                *key = Some(text);
                continue;
            }
            (event @ (Event::MappingStart(..) | Event::SequenceStart(..)), _) => {
                levels.push(if matches!(event, Event::MappingStart(..)) {
                    Level::Map(None)
                } else {
                    Level::List
                });
                (levels.len() <= DEPTH).then_some(())?;
                continue;
            }
            (Event::Scalar(text, ..), _) => reader.scalar(&path(&levels), &text),
            (Event::MappingEnd | Event::SequenceEnd, _) => {
                levels.pop();
                reader.close(&path(&levels));
            }
            _ => {}
        }
        if let Some(Level::Map(key)) = levels.last_mut() {
            *key = None;
        }
    }
    Some(reader.kernels)
}

fn path<'a>(levels: &'a [Level]) -> Vec<&'a str> {
    let key = |level: &'a Level| match level {
        Level::Map(key) => key.as_deref().unwrap_or_default(),
        Level::List => ITEM,
    };
    levels.iter().map(key).collect()
}

#[derive(Default)]
struct Reader {
    kernels: Vec<(String, Metadata)>,
    name: String,
    metadata: Metadata,
    argument: Argument,
    alignment: u32,
    required_sides: Vec<Option<u32>>,
}

impl Reader {
    fn scalar(&mut self, path: &[&str], text: &str) {
        let ["Kernels", ITEM, path @ ..] = path else {
            return;
        };
        let number = text.parse().ok();
        let metadata = &mut self.metadata;
        match path {
            ["Name"] => self.name = text.into(),
            ["Attrs", "ReqdWorkGroupSize", ITEM] => self.required_sides.push(number),
            ["Args", ITEM, "Name"] => self.argument.name = text.into(),
            ["Args", ITEM, "TypeName"] => self.argument.type_name = text.into(),
            ["Args", ITEM, "ValueKind"] => self.argument.kind = kind_as_in_v3(text),
            ["Args", ITEM, "Size"] => self.argument.size = number.unwrap_or(0),
            ["Args", ITEM, "Align"] => self.alignment = number.unwrap_or(1),
            ["CodeProps", "KernargSegmentSize"] => metadata.kernarg_bytes = number,
            ["CodeProps", "GroupSegmentFixedSize"] => metadata.lds_bytes = number,
            ["CodeProps", "PrivateSegmentFixedSize"] => metadata.scratch_bytes = number,
            ["CodeProps", "WavefrontSize"] => metadata.wave_size = number,
            ["CodeProps", "NumSGPRs"] => metadata.sgprs = number,
            ["CodeProps", "NumVGPRs"] => metadata.vgprs = number,
            ["CodeProps", "MaxFlatWorkGroupSize"] => metadata.max_workgroup_size = number,
            ["CodeProps", "NumSpilledSGPRs"] => metadata.sgpr_spills = number,
            ["CodeProps", "NumSpilledVGPRs"] => metadata.vgpr_spills = number,
            ["CodeProps", "IsDynamicCallStack"] => metadata.dynamic_stack = text.parse().ok(),
            _ => {}
        }
    }

    fn close(&mut self, path: &[&str]) {
        match path {
            ["Kernels", ITEM, "Args", ITEM] => {
                // v2 gives no offsets: each argument follows the last at its own alignment.
                let arguments = &mut self.metadata.arguments;
                let end = arguments
                    .last()
                    .map_or(0, |last| last.offset.saturating_add(last.size));
                let offset = end
                    .checked_next_multiple_of(core::mem::take(&mut self.alignment))
                    .unwrap_or(end);
                let argument = Argument {
                    offset,
                    ..core::mem::take(&mut self.argument)
                };
                if arguments.len() < limits::ARGUMENTS {
                    arguments.push(argument);
                }
            }
            ["Kernels", ITEM] => {
                self.metadata.required_workgroup_size = volume(self.required_sides.drain(..));
                let kernel = (
                    core::mem::take(&mut self.name),
                    core::mem::take(&mut self.metadata),
                );
                if !kernel.0.is_empty() && (self.kernels.len() as u64) < limits::ENTRIES {
                    self.kernels.push(kernel);
                }
            }
            _ => {}
        }
    }
}

/// `HiddenGlobalOffsetX` as `hidden_global_offset_x`.
fn kind_as_in_v3(kind: &str) -> String {
    let mut snake = String::new();
    for letter in kind.replace("MultiGrid", "Multigrid").chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
