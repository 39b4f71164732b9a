//! Shaders, with the place in the file of each of their registers.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::{Descriptor, Metadata};
use kdscope_model::limits;
use kdscope_model::metadata::pal::{self, Extent};
use kdscope_model::metadata::{Tree, stages};
use kdscope_model::target::Target;

use super::notes::{NoteKind, RawNote};
use crate::elf::ElfFile;
use crate::msgpack::Value;
use crate::region::{Parsed, little_endian, text};
use crate::storage::Cell;
use crate::{Elf, Notice, NoticeKind};

#[derive(Clone, Copy)]
pub(super) struct Register {
    pub key: u32,
    pub value: u32,
    pub cells: [Cell; 2],
}

#[derive(Default)]
pub(super) struct Shader {
    pub name: String,
    pub registers: Vec<Register>,
    pub metadata: Option<Metadata>,
    pub wave_size: Option<u32>,
}

/// The shaders in the notes and in Mesa's `.AMDGPU.config`, whose offset and contents are `config`.
pub(super) fn read(
    file: &ElfFile,
    config: Option<(u64, &[u8])>,
    notes: &[RawNote],
    functions: &[&[u8]],
    target: Target,
    notices: &mut Vec<Notice>,
) -> Parsed<Vec<Shader>> {
    let mut report = |offset, problem: Option<String>| {
        notices.extend(problem.map(|it| file.region.notice(NoticeKind::Unreadable, offset, it)))
    };
    let mut shaders = Vec::new();
    if let Some((offset, bytes)) = config {
        let registers = pairs(bytes, offset);
        report(offset + registers.len() as u64 * 8, left_over(bytes));
        shaders = mesa(&registers, functions);
    }
    for note in notes {
        match note.kind() {
            NoteKind::PalRegisters => {
                let registers = pairs(note.contents, note.offset);
                report(
                    note.offset + registers.len() as u64 * 8,
                    left_over(note.contents),
                );
                shaders.extend(pal_legacy(&registers, functions, target));
            }
            NoteKind::MessagePack if let Some(root) = note.message_pack() => {
                let (found, problem) = pal(root, note.offset, target);
                report(note.offset, problem);
                shaders.extend(found);
            }
            NoteKind::MessagePack if file.header.e_ident.os_abi.0 != Elf::HSA => {
                report(
                    note.offset,
                    Some("the metadata note is damaged and was left out".into()),
                );
            }
            _ => {}
        }
        if shaders.len() > limits::SHADERS {
            let message = format!(
                "it has more than {} shaders, which is the limit",
                limits::SHADERS
            );
            return Err(file.region.fail(note.offset, message));
        }
    }
    Ok(shaders)
}

/// Why [`pairs`] does not take all of `bytes`, if it does not.
fn left_over(bytes: &[u8]) -> Option<String> {
    (!bytes.len().is_multiple_of(8) || bytes.len() / 8 > limits::REGISTERS).then(|| {
        format!(
            "the register list ends inside a pair, or has more than the limit of {}",
            limits::REGISTERS
        )
    })
}

/// The key and value pairs in `bytes`, which are at `offset` in the code object.
fn pairs(bytes: &[u8], offset: u64) -> Vec<Register> {
    let pair = |(at, pair): (u64, &[u8])| Register {
        key: little_endian(&pair[..4]) as u32,
        value: little_endian(&pair[4..]) as u32,
        cells: [Cell::little_endian(at, 4), Cell::little_endian(at + 4, 4)],
    };
    (offset..)
        .step_by(8)
        .zip(bytes.chunks_exact(8))
        .take(limits::REGISTERS)
        .map(pair)
        .collect()
}

/// The lists carry no names, but come in the order that the functions were compiled.
fn mesa(registers: &[Register], functions: &[&[u8]]) -> Vec<Shader> {
    let lists: Vec<_> = registers
        .split_inclusive(|register| register.key == stages::LAST_MESA_KEY)
        .collect();
    let shader = |(index, list): (usize, &&[Register])| Shader {
        name: if lists.len() == functions.len() {
            text(functions[index])
        } else {
            format!("function {}", index + 1)
        },
        registers: list.to_vec(),
        ..Shader::default()
    };
    lists.iter().enumerate().map(shader).collect()
}

/// The stages of PAL's legacy note.
fn pal_legacy(registers: &[Register], functions: &[&[u8]], target: Target) -> Vec<Shader> {
    let lone_function = (functions.len() == 1).then(|| text(functions[0]));
    let shaders = pal::legacy(&list(registers, target), lone_function.as_deref());
    stored(shaders, registers).collect()
}

/// The stages and functions of a MessagePack note that is at `offset` in the code object. It stops once they are past the limit.
///
/// If registers were left out, the cause comes with them.
fn pal(root: Value, offset: u64, target: Target) -> (Vec<Shader>, Option<String>) {
    let register = |(key, value): (Value, Value)| {
        Some(Register {
            key: key.count()?,
            value: value.count()?,
            cells: [key.cell(offset)?, value.cell(offset)?],
        })
    };
    let (mut shaders, mut problem) = (Vec::new(), None);
    for pipeline in root
        .get("amdpal.pipelines")
        .into_iter()
        .flat_map(Value::items)
    {
        if shaders.len() > limits::SHADERS {
            break;
        }
        let entries = pipeline
            .get(".registers")
            .into_iter()
            .flat_map(Value::entries);
        let mut registers = Vec::new();
        for (index, entry) in entries.enumerate() {
            if index == limits::REGISTERS {
                problem = Some(format!(
                    "a pipeline has more than {index} registers, which is the limit"
                ));
                break;
            }
            match register(entry) {
                Some(register) => registers.push(register),
                None => {
                    problem = Some("damaged: a register or its value is no 32-bit number".into())
                }
            }
        }
        let found = pal::pipeline(pipeline, &list(&registers, target), Extent::Whole);
        shaders.extend(stored(found, &registers));
    }
    (shaders, problem)
}

fn list(registers: &[Register], target: Target) -> Descriptor {
    let pairs = registers
        .iter()
        .map(|register| (register.key, Some(register.value)));
    stages::list(target, pairs)
}

fn stored(shaders: Vec<stages::Shader>, registers: &[Register]) -> impl Iterator<Item = Shader> {
    shaders.into_iter().map(|shader| {
        let facts = shader.descriptor.facts;
        Shader {
            name: facts.name,
            registers: shader
                .places
                .iter()
                .map(|&place| registers[place])
                .collect(),
            metadata: facts.metadata,
            wave_size: facts.wave_size,
        }
    })
}
