//! Shaders: register lists, split by stage for PAL and by function for Mesa.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::binary::metadata::msgpack::Value;
use crate::binary::metadata::pal;
use crate::binary::region::{little_endian, text};
use crate::binary::write::Cell;
use crate::descriptor::Metadata;
use crate::limits;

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

/// A PAL hardware stage. Keys are dword indexes.
struct Stage {
    name: &'static str,
    /// The first of the registers that are the stage's alone.
    block: u32,
    /// Other registers that bear on it.
    shared: &'static [u32],
    /// The keys that may hold its wave32 flag, and the bit.
    wave32: (&'static [u32], u32),
}

const SPI_TMPRING_SIZE: u32 = 0xa1ba;
// These have a second address on gfx12, where LLVM still uses the first.
const STAGES_EN: &[u32] = &[0xa2d5, 0xa2a6];
const PS_IN_CONTROL: &[u32] = &[0xa1b6, 0xa190];
const GEOMETRY: &[u32] = &[STAGES_EN[0], STAGES_EN[1], SPI_TMPRING_SIZE];
const PIXEL: &[u32] = &[
    0xa1b3,
    0xa1b4,
    0xa197,
    0xa198,
    PS_IN_CONTROL[0],
    PS_IN_CONTROL[1],
    SPI_TMPRING_SIZE,
];
const COMPUTE_BLOCK: u32 = 0x2e00;
const COMPUTE_PGM_RSRC1: u32 = 0x2e12;

/// In the order of the legacy note's pseudo registers.
#[rustfmt::skip]
const STAGES: [Stage; 7] = [
    Stage { name: "ls", block: 0x2d40, shared: GEOMETRY, wave32: (&[], 0) },
    Stage { name: "hs", block: 0x2d00, shared: GEOMETRY, wave32: (STAGES_EN, 21) },
    Stage { name: "es", block: 0x2cc0, shared: GEOMETRY, wave32: (&[], 0) },
    Stage { name: "gs", block: 0x2c80, shared: GEOMETRY, wave32: (STAGES_EN, 22) },
    Stage { name: "vs", block: 0x2c40, shared: GEOMETRY, wave32: (STAGES_EN, 23) },
    Stage { name: "ps", block: 0x2c00, shared: PIXEL, wave32: (PS_IN_CONTROL, 15) },
    Stage { name: "cs", block: COMPUTE_BLOCK, shared: &[], wave32: (&[COMPUTE_BLOCK], 15) },
];
/// The first keys of the legacy note's VGPRs used, SGPRs used and scratch size.
const PSEUDO_REGISTERS: [u32; 3] = [0x1000_0021, 0x1000_0028, 0x1000_0044];
/// The last key of each function's list in `.AMDGPU.config`.
const SPILLED_VGPRS: u32 = 8;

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
        .split_inclusive(|register| register.key == SPILLED_VGPRS)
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

/// The legacy note has no names either, so only a lone function lends its own.
pub(super) fn pal_legacy(registers: &[Register], functions: &[&[u8]]) -> Vec<Shader> {
    let mut shaders = stages(registers, None);
    if let ([shader], [name]) = (&mut shaders[..], functions) {
        shader.name = text(name);
    }
    shaders
}

/// The stages and functions of a MessagePack note that is at `offset` in the code object. It stops once they are past the limit.
pub(super) fn pal(root: Value, offset: u64) -> Vec<Shader> {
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
        let entries = |key, limit| {
            pipeline
                .get(key)
                .into_iter()
                .flat_map(Value::entries)
                .take(limit)
        };
        let registers: Vec<_> = entries(".registers", limits::REGISTERS)
            .filter_map(register)
            .collect();
        shaders.extend(stages(&registers, Some(pipeline)));
        let functions = entries(".shader_functions", limits::SHADERS + 1);
        shaders.extend(functions.map(|(name, values)| Shader {
            name: name.text().unwrap_or("function").into(),
            metadata: Some(pal::function(values)),
            ..Shader::default()
        }));
    }
    shaders
}

fn stages(registers: &[Register], pipeline: Option<Value>) -> Vec<Shader> {
    let mut shaders = Vec::new();
    let mut claimed = alloc::vec![false; registers.len()];
    for (number, stage) in (0..).zip(&STAGES) {
        let size = if stage.block == COMPUTE_BLOCK {
            0x80
        } else {
            0x40
        };
        let owns = |key: u32| {
            key.wrapping_sub(stage.block) < size
                || PSEUDO_REGISTERS.contains(&key.wrapping_sub(number))
        };
        let described = pipeline.and_then(|pipeline| pal::stage(pipeline, stage.name));
        if described.is_none() && !registers.iter().any(|register| owns(register.key)) {
            continue;
        }
        let (name, metadata) = described.unzip();
        let mut shader = Shader {
            name: name.flatten().unwrap_or_else(|| stage.name.into()),
            metadata,
            ..Shader::default()
        };
        for (register, claimed) in registers.iter().zip(&mut claimed) {
            if owns(register.key) || stage.shared.contains(&register.key) {
                shader.registers.push(*register);
                *claimed = true;
            }
        }
        let recorded = (shader.metadata.as_ref()).and_then(|metadata| metadata.wave_size);
        shader.wave_size = recorded.or_else(|| flagged_wave_size(&shader, stage, number));
        shaders.push(shader);
    }
    let others = registers
        .iter()
        .zip(claimed)
        .filter(|(_, claimed)| !claimed)
        .map(|(register, _)| *register);
    let others: Vec<_> = others.collect();
    match &mut shaders[..] {
        [only] => only.registers.extend(others),
        _ if others.is_empty() => {}
        _ => shaders.push(Shader {
            name: "pipeline".into(),
            registers: others,
            ..Shader::default()
        }),
    }
    shaders
}

/// The wave size by the stage's flag, which a list that does not write it leaves clear.
fn flagged_wave_size(shader: &Shader, stage: &Stage, number: u32) -> Option<u32> {
    let value = |key: u32| {
        let mut registers = shader.registers.iter();
        Some(registers.find(|register| register.key == key)?.value)
    };
    let (keys, bit) = stage.wave32;
    if keys.is_empty() || shader.registers.is_empty() {
        return None;
    }
    if (keys.iter()).any(|&key| value(key).is_some_and(|value| value >> bit & 1 == 1)) {
        return Some(32);
    }
    if stage.block == COMPUTE_BLOCK && value(COMPUTE_BLOCK).is_none() {
        // llc also leaves the flag out for wave32 kernels and functions, so the VGPR field must bear wave64 out.
        let used = (shader.metadata.as_ref())
            .and_then(|metadata| metadata.vgprs)
            .or(value(PSEUDO_REGISTERS[0] + number))?;
        let in_wave64 = ((value(COMPUTE_PGM_RSRC1)? & 0x3f) + 1) * 4;
        return (5..=in_wave64).contains(&used).then_some(64);
    }
    Some(64)
}
