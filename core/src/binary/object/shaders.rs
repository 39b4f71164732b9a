//! Shaders, with the place in the file of each of their registers.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::binary::msgpack::Value;
use crate::binary::region::{little_endian, text};
use crate::binary::write::Cell;
use crate::descriptor::{Descriptor, Metadata};
use crate::limits;
use crate::metadata::pal::{self, Extent};
use crate::metadata::{Tree, stages};
use crate::target::Target;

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

/// The key and value pairs in `bytes`, which are at `offset` in the code object.
pub(super) fn pairs(bytes: &[u8], offset: u64) -> Vec<Register> {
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
pub(super) fn mesa(registers: &[Register], functions: &[&[u8]]) -> Vec<Shader> {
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
pub(super) fn pal_legacy(
    registers: &[Register],
    functions: &[&[u8]],
    target: Target,
) -> Vec<Shader> {
    let lone_function = (functions.len() == 1).then(|| text(functions[0]));
    let shaders = pal::legacy(&list(registers, target), lone_function.as_deref());
    stored(shaders, registers).collect()
}

/// The stages and functions of a MessagePack note that is at `offset` in the code object. It stops once they are past the limit.
pub(super) fn pal(root: Value, offset: u64, target: Target) -> Vec<Shader> {
    let register = |(key, value): (Value, Value)| {
        Some(Register {
            key: key.count()?,
            value: value.count()?,
            cells: [key.cell(offset)?, value.cell(offset)?],
        })
    };
    let mut shaders = Vec::new();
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
        let registers: Vec<_> = entries
            .take(limits::REGISTERS)
            .filter_map(register)
            .collect();
        let found = pal::pipeline(pipeline, &list(&registers, target), Extent::Whole);
        shaders.extend(stored(found, &registers));
    }
    shaders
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
