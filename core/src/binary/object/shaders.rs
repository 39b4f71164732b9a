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

/// The lists carry no names, but come in the order of the functions' code.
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

/// The stages and functions of a MessagePack note that is at `offset` in the code object.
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
        .take(limits::PIPELINES)
    {
        let entries = |key| {
            pipeline
                .get(key)
                .into_iter()
                .flat_map(Value::entries)
                .take(limits::REGISTERS)
        };
        let registers: Vec<_> = entries(".registers").filter_map(register).collect();
        shaders.extend(stages(&registers, Some(pipeline)));
        shaders.extend(entries(".shader_functions").map(|(name, values)| Shader {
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
        // A register list that does not set the flag leaves it clear.
        let (keys, bit) = stage.wave32;
        let is_wave32 = registers
            .iter()
            .any(|register| keys.contains(&register.key) && register.value >> bit & 1 == 1);
        let flagged = (!keys.is_empty() && !shader.registers.is_empty()).then_some(if is_wave32 {
            32
        } else {
            64
        });
        shader.wave_size = shader
            .metadata
            .as_ref()
            .and_then(|metadata| metadata.wave_size)
            .or(flagged);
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
