//! Small, realistic descriptors for the checks' examples, the reference and the lessons.

use alloc::vec::Vec;

use super::kernel::Part;
use crate::descriptor::{Descriptor, Metadata, Placement};
use crate::layout::Layout;
use crate::target::{Family, Target};

fn blank(layout: Layout, target: &str, bytes: Vec<u8>) -> Descriptor {
    let target: Target = target.parse().expect("a sample names a known target");
    Descriptor::new(layout, target, bytes).expect("a sample has its layout's size")
}

/// A kernel with an argument pointer and a work-group id, and otherwise llc's usual settings.
pub(crate) fn kernel(target: &str) -> Descriptor {
    let mut kernel = blank(Layout::KernelDescriptor, target, alloc::vec![0; 64]);
    let processor = kernel.target.processor;
    let rsrc1 = match processor.family {
        Family::Gfx125 | Family::Gfx13 => 0xc00f_0000,
        Family::Gfx117 | Family::Gfx12 => 0xe00f_0000,
        family if family >= Family::Gfx10 => 0xe0af_0000,
        _ => 0x00af_0040,
    };
    let (rsrc2, inputs) = if processor.has_architected_flat_scratch() {
        (0x84, 0x8)
    } else {
        (0x8c, 0x9)
    };
    let wave32 = u64::from(processor.wave_sizes()[0] == 32) << 10;
    for (offset, value) in [
        (8, 16),
        (16, 0x1040),
        (48, rsrc1),
        (52, rsrc2),
        (56, inputs | wave32),
    ] {
        let _ = kernel.write(offset * 8..offset * 8 + 32, value);
    }
    kernel.facts.code_object_version = Some(5);
    kernel.named("example")
}

/// The same kernel in code object v2, as llc 14 writes it for a processor before gfx10.
pub(crate) fn kernel_code(target: &str) -> Descriptor {
    let mut header = blank(Layout::AmdKernelCode, target, alloc::vec![0; 256]);
    let [major, minor, stepping] = header.target.processor.isa_version.map(u64::from);
    #[rustfmt::skip]
    let words = [
        (0, 1), (4, 2), (8, 1 | major << 16), (12, minor | stepping << 16), (16, 256), (48, 0x00af_0040), (52, 0x8c),
        (56, 0x000a_0009), (72, 16), (84, 10 | 3 << 16), (100, 0x0604_0404), (104, 0xffff_ffff),
    ];
    for (offset, value) in words {
        let _ = header.write(offset * 8..offset * 8 + 32, value);
    }
    header.facts.code_object_version = Some(2);
    header.named("example")
}

/// A list of keys and values.
pub(crate) fn registers(target: &str, pairs: &[[u32; 2]]) -> Descriptor {
    blank(
        Layout::Registers,
        target,
        little_endian(pairs.as_flattened()),
    )
    .named("example")
}

/// A raw buffer of 4096 bytes with this word 3.
pub(crate) fn buffer(target: &str, word3: u32) -> Descriptor {
    blank(
        Layout::BufferResource,
        target,
        little_endian(&[0x50_0000, 0x7f00, 0x1000, word3]),
    )
    .named("example")
}

fn little_endian(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

impl Descriptor {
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

    pub(super) fn with_part(self, part: Part, value: u64) -> Self {
        self.with(part.0, value)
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
