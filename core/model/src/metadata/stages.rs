//! Cuts a list of registers into its hardware stages.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::descriptor::{Descriptor, Metadata};
use crate::layout::{Layout, Stage, dword_index};
use crate::target::{Family, Target};

/// The last key of each function's list in Mesa's `.AMDGPU.config`: its spilled VGPRs.
pub const LAST_MESA_KEY: u32 = 8;

/// A stage or a callable function of a pipeline.
pub struct Shader {
    /// With its name and facts.
    pub descriptor: Descriptor,
    /// `None` for a function, and for the registers that belong to no stage.
    pub stage: Option<Stage>,
    /// Where each of its registers is in the pipeline's list.
    pub places: Vec<usize>,
}

impl Shader {
    /// The registers at these places of the list.
    pub fn select(list: &Descriptor, places: Vec<usize>, name: &str) -> Self {
        let pick = |bytes: &[u8]| -> Vec<u8> {
            let pairs = places
                .iter()
                .filter_map(|&place| bytes.as_chunks::<8>().0.get(place));
            pairs.flatten().copied().collect()
        };
        let mut descriptor = Descriptor::new(Layout::Registers, list.target, pick(list.bytes()))
            .expect("whole pairs were picked");
        descriptor.forget(&pick(list.unknown_mask().unwrap_or(&[])));
        descriptor.facts.name = name.into();
        Self {
            descriptor,
            stage: None,
            places,
        }
    }
}

/// Keys and values as a list of registers. `None` is a value that is not known.
pub fn list(target: Target, pairs: impl Iterator<Item = (u32, Option<u32>)>) -> Descriptor {
    let (mut bytes, mut unknown) = (Vec::new(), Vec::new());
    for (key, value) in pairs {
        bytes.extend(
            [key, value.unwrap_or(0)]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        let mask = if value.is_some() { 0 } else { u32::MAX };
        unknown.extend([0, mask].map(u32::to_le_bytes).as_flattened());
    }
    let mut list =
        Descriptor::new(Layout::Registers, target, bytes).expect("whole pairs were given");
    list.forget(&unknown);
    list
}

/// The keys of a list of registers, as they are stored.
pub fn keys(list: &Descriptor) -> Vec<u32> {
    let pairs = list.bytes().as_chunks::<8>().0.iter();
    pairs
        .map(|&[a, b, c, d, ..]| u32::from_le_bytes([a, b, c, d]))
        .collect()
}

/// What a pipeline's named values say about one stage.
pub(super) struct Description {
    pub function: Option<String>,
    pub metadata: Metadata,
}

/// A shader for each stage that has a register. Registers of no stage join a lone stage, or else form a "pipeline".
pub fn split(list: &Descriptor) -> Vec<Shader> {
    split_described(list, |_| None)
}

/// As [`split`], where a stage also exists if it is described.
pub(super) fn split_described(
    list: &Descriptor,
    describe: impl Fn(Stage) -> Option<Description>,
) -> Vec<Shader> {
    let family = list.target.processor.family;
    let keys = keys(list);
    let owners: Vec<Option<Stage>> = keys.iter().map(|&key| owner(key, family)).collect();
    let bears_on = |stage: Stage, place: usize| match owners[place] {
        Some(owner) => owner == stage,
        None => stage.uses(keys[place], family),
    };
    let stages: Vec<(Stage, Option<Description>)> = (Stage::ALL.into_iter())
        .map(|stage| (stage, describe(stage)))
        .filter(|(stage, description)| description.is_some() || owners.contains(&Some(*stage)))
        .collect();
    let is_alone = stages.len() == 1;
    let others: Vec<usize> = (0..keys.len())
        .filter(|&place| !is_alone && stages.iter().all(|stage| !bears_on(stage.0, place)))
        .collect();

    let shader = |(stage, description): (Stage, Option<Description>)| {
        let places = (0..keys.len()).filter(|&place| is_alone || bears_on(stage, place));
        let mut shader = Shader::select(list, places.collect(), stage.name());
        shader.stage = Some(stage);
        if let Some(Description { function, metadata }) = description {
            let facts = &mut shader.descriptor.facts;
            facts.name = function.unwrap_or_else(|| stage.name().into());
            facts.wave_size = metadata.wave_size;
            facts.metadata = Some(metadata);
        }
        shader
    };
    let mut shaders: Vec<Shader> = stages.into_iter().map(shader).collect();
    if !others.is_empty() {
        shaders.push(Shader::select(list, others, "pipeline"));
    }
    shaders
}

/// The one stage that a register belongs to: by our table, or else by the block of addresses that it lies in.
fn owner(key: u32, family: Family) -> Option<Stage> {
    Stage::of(key, family).or_else(|| {
        (Stage::ALL.into_iter()).find(|&stage| dword_indexes(stage).contains(&dword_index(key)))
    })
}

fn dword_indexes(stage: Stage) -> Range<u32> {
    match stage {
        Stage::Ps => 0x2c00..0x2c40,
        Stage::Vs => 0x2c40..0x2c80,
        Stage::Gs => 0x2c80..0x2cc0,
        Stage::Es => 0x2cc0..0x2d00,
        Stage::Hs => 0x2d00..0x2d40,
        Stage::Ls => 0x2d40..0x2d80,
        Stage::Cs => 0x2e00..0x2e80,
    }
}
