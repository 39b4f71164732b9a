//! Small, realistic descriptors for the checks' examples, the reference and the lessons.

use alloc::vec::Vec;

use kdscope_isa::{Entry, Reader};

use crate::descriptor::{Descriptor, Metadata, Placement, abridged};
use crate::layout::{Layout, Setting, Word};
use crate::target::Target;

const USUAL_VERSION: u8 = 5;

fn sample(layout: Layout, target: Target, bytes: Vec<u8>) -> Descriptor {
    let sample = Descriptor::new(layout, target, bytes).expect("a sample has its layout's size");
    sample.named("example")
}

fn target(id: &str) -> Target {
    id.parse().expect("a sample names a known target")
}

/// The layout's own example of a descriptor that holds this word.
pub(crate) fn holding(layout: Layout, target: Target, word: &Word) -> Descriptor {
    let mut sample = sample(
        layout,
        target,
        (layout.row().example)(target.processor, word),
    );
    let mut versions = layout.code_object_versions();
    sample.facts.code_object_version = versions.rfind(|&version| version <= USUAL_VERSION);
    sample
}

fn usual(layout: Layout, id: &str) -> Descriptor {
    holding(layout, target(id), &layout.table()[0])
}

/// A kernel with an argument pointer and a work-group id.
pub(crate) fn kernel(target: &str) -> Descriptor {
    usual(Layout::KernelDescriptor, target)
}

/// The same kernel in code object v2.
pub(crate) fn kernel_code(target: &str) -> Descriptor {
    usual(Layout::AmdKernelCode, target)
}

/// A list of keys and values.
pub(crate) fn registers(id: &str, pairs: &[[u32; 2]]) -> Descriptor {
    let bytes = pairs.iter().flatten().flat_map(|word| word.to_le_bytes());
    sample(Layout::Registers, target(id), bytes.collect())
}

/// A raw buffer of 4096 bytes with this word 3.
pub(crate) fn buffer(target: &str, word3: u32) -> Descriptor {
    let mut buffer = usual(Layout::BufferResource, target);
    buffer
        .write(96..128, word3.into())
        .expect("a buffer has four words");
    buffer
}

/// A gfx942 kernel whose code is `v_mov_b32 v13, 0`, `s_endpgm`.
pub(crate) fn naming_v13() -> Descriptor {
    let kernel = kernel("gfx942").with_setting(Setting::AccumOffset, 3);
    kernel.with_code(&[0x7e1a_0280, 0xbf81_0000])
}

/// What LLVM 14 writes for `s_mov_b32 s12, 1`, `s_mov_b64 vcc, 0`, `s_endpgm`.
pub(crate) fn xnack_bug() -> Descriptor {
    let mut kernel = kernel("gfx90a")
        .with_setting(Setting::Kernarg, 0)
        .with_setting(Setting::Entry, 0)
        .with_setting(Setting::UserSgprs, 4)
        .with_setting(Setting::KernargPointer, 0)
        .with_metadata(|metadata| metadata.sgprs = Some(15));
    kernel.facts.producer = Some("clang version 14.0.6".into());
    kernel.facts.placement = Some(Placement::Relocated);
    kernel.facts.code_object_version = Some(4);
    kernel
        .named("edge")
        .with_code(&[0xbe8c_0081, 0xbeea_0180, 0xbf81_0000])
}

impl Descriptor {
    /// A sample with these instructions as its code.
    pub(crate) fn with_code(mut self, words: &[u32]) -> Self {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let (set, wave) = self
            .instruction_set()
            .expect("a sample's processor is known");
        self.set_code(abridged(
            Reader::new(set, &bytes).usage(Entry::new(0, wave)),
        ));
        self
    }

    pub(crate) fn named(mut self, name: &str) -> Self {
        self.facts.name = name.into();
        self
    }

    /// A sample with this raw value in a field.
    pub(crate) fn with(mut self, id: &str, value: u64) -> Self {
        self.set(id, value)
            .expect("a sample's values fit its fields");
        self
    }

    pub(super) fn with_setting(self, setting: Setting, value: u64) -> Self {
        let slot = self
            .slot_for(setting)
            .expect("a sample's layout has the setting");
        self.with(&slot.id(), value)
    }

    pub(crate) fn with_metadata(mut self, fill: fn(&mut Metadata)) -> Self {
        fill(self.facts.metadata.get_or_insert_default());
        self
    }

    /// A sample in a linked file whose 1024 bytes of code begin at the usual entry.
    pub(crate) fn linked(mut self) -> Self {
        let code = core::iter::once(0x1500..0x1900).collect();
        self.facts.placement = Some(Placement::Linked {
            address: 0x4c0,
            code,
            loaded: 0..0x2a00,
        });
        self
    }
}
