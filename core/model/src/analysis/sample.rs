//! Small, realistic descriptors for the checks' examples, the reference and the lessons.

use alloc::vec::Vec;

use kdscope_isa::Usage;

use super::programs::{self, Program};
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
pub fn holding(layout: Layout, target: Target, word: &Word) -> Descriptor {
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
pub fn kernel(target: &str) -> Descriptor {
    usual(Layout::KernelDescriptor, target)
}

/// The same kernel in code object v2.
pub fn kernel_code(target: &str) -> Descriptor {
    usual(Layout::AmdKernelCode, target)
}

/// A launch of 16 work-groups of 256, with no LDS and no scratch.
pub fn packet(target: &str) -> Descriptor {
    usual(Layout::DispatchPacket, target)
}

/// A list of keys and values.
pub fn registers(id: &str, pairs: &[[u32; 2]]) -> Descriptor {
    let bytes = pairs.iter().flatten().flat_map(|word| word.to_le_bytes());
    sample(Layout::Registers, target(id), bytes.collect())
}

/// A raw buffer of 4096 bytes with this word 3.
pub fn buffer(target: &str, word3: u32) -> Descriptor {
    let mut buffer = usual(Layout::BufferResource, target);
    buffer
        .write(96..128, word3.into())
        .expect("a buffer has four words");
    buffer
}

/// A gfx942 kernel whose code names v13.
pub(crate) fn naming_v13() -> Descriptor {
    let kernel = kernel("gfx942").with_setting(Setting::AccumOffset, 3);
    kernel.with_code(programs::NAMING_V13)
}

/// A gfx942 kernel with just the 16 bytes of arguments, 8 KiB of LDS and 64 bytes of stack that its code needs.
pub fn staging() -> Descriptor {
    let sizes = [
        (Setting::Lds, 8192),
        (Setting::Scratch, 64),
        (Setting::ScratchOn, 1),
    ];
    let kernel = sizes
        .into_iter()
        .fold(kernel("gfx942"), |kernel, (setting, value)| {
            kernel.with_setting(setting, value)
        });
    kernel.named("stage").with_code(programs::STAGING)
}

/// What LLVM 14 writes for code that names s12 and VCC.
pub fn xnack_bug() -> Descriptor {
    let mut kernel = kernel("gfx90a")
        .with_setting(Setting::Kernarg, 0)
        .with_setting(Setting::Entry, 0)
        .with_setting(Setting::UserSgprs, 4)
        .with_setting(Setting::KernargPointer, 0)
        .with_metadata(|metadata| metadata.sgprs = Some(15));
    kernel.facts.producer = Some("clang version 14.0.6".into());
    kernel.facts.placement = Some(Placement::Relocated);
    kernel.facts.code_object_version = Some(4);
    kernel.named("edge").with_code(programs::NAMING_S12_AND_VCC)
}

impl Descriptor {
    /// A sample with this program as its code.
    pub(crate) fn with_code(mut self, program: Program) -> Self {
        let stored = include_bytes!(concat!(env!("OUT_DIR"), "/usages.postcard"));
        let mut usages: Vec<Usage> =
            postcard::from_bytes(stored).expect("the build script wrote it");
        let place = programs::ALL.iter().position(|&listed| listed == program);
        self.set_code(abridged(
            usages.swap_remove(place.expect("every program is listed")),
        ));
        self
    }

    #[doc(hidden)]
    pub fn named(mut self, name: &str) -> Self {
        self.facts.name = name.into();
        self
    }

    /// A sample with this raw value in a field.
    #[doc(hidden)]
    pub fn with(mut self, id: &str, value: u64) -> Self {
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

    #[doc(hidden)]
    pub fn with_metadata(mut self, fill: fn(&mut Metadata)) -> Self {
        fill(self.facts.metadata.get_or_insert_default());
        self
    }

    /// A sample in a linked file whose 1024 bytes of code begin at the usual entry.
    #[doc(hidden)]
    pub fn linked(mut self) -> Self {
        let code = core::iter::once(0x1500..0x1900).collect();
        self.facts.placement = Some(Placement::Linked {
            address: 0x4c0,
            code,
            loaded: 0..0x2a00,
        });
        self
    }
}
