//! A file that is nothing but descriptor bytes.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::sequence::holds_container;
use crate::binary::region::{Parsed, Region};
use crate::binary::task::Node;
use crate::binary::write::Storage;
use crate::binary::{CodeObject, Detail, Item, Kernel};
use crate::descriptor::{Descriptor, ProcessorSource};
use crate::layout::Layout;
use crate::limits;
use crate::target::Target;

/// `amd_kernel_code_t` starts with its major version.
const KERNEL_CODE_VERSION: [u8; 4] = [1, 0, 0, 0];

/// The layout of a file that starts with `head`, if it is to be read as bare descriptors.
pub(in crate::binary) fn layout_for(
    region: &Region,
    head: &[u8],
    forced: Option<Layout>,
) -> Parsed<Option<Layout>> {
    let fits = |layout: &Layout| {
        layout
            .size()
            .is_some_and(|fixed| fixed as u64 == region.len())
    };
    Ok(match (forced, Layout::ALL.iter().copied().find(fits)) {
        // In a memory dump, a layout only selects.
        (Some(_), _) if holds_container(region.head(limits::RAW_BYTES)?) => None,
        (Some(_), _) => forced,
        // Four kernel descriptors are as long.
        (None, Some(Layout::AmdKernelCode)) if !head.starts_with(&KERNEL_CODE_VERSION) => {
            Some(Layout::KernelDescriptor)
        }
        (None, by_size) => by_size,
    })
}

pub(in crate::binary) fn descriptors(
    region: &Region,
    layout: Layout,
    detail: Detail,
) -> Parsed<Vec<Node>> {
    let file = region.bytes_up_to(
        limits::RAW_BYTES,
        0,
        region.len(),
        "a file of raw descriptors",
    )?;
    let size = layout.size().unwrap_or(file.len());
    let mut kernels = Vec::new();
    for (offset, bytes) in (0..).step_by(size).zip(file.chunks(size)) {
        let descriptor = Descriptor::new(layout, Target::default(), bytes.to_vec());
        let mut descriptor = descriptor.map_err(|error| region.fail(offset, format!("{error}")))?;
        descriptor.facts.processor = ProcessorSource::Assumed;
        if size < file.len() {
            descriptor.facts.name = format!("{offset:#x}");
        }
        kernels.push(Kernel {
            descriptor,
            entry: None,
            storage: Storage::Whole(offset),
            repeats: Vec::new(),
        });
    }
    Ok(vec![Node::Done(Item::Object(CodeObject {
        location: region.location.clone(),
        target: Target::default(),
        processor: ProcessorSource::Assumed,
        elf: None,
        unpacked: None,
        kernels,
        missing: Vec::new(),
        code: Default::default(),
        bytes: if detail == Detail::Bytes {
            file.to_vec()
        } else {
            Vec::new()
        },
    }))])
}
