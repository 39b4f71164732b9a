//! A file that is nothing but descriptor bytes.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use crate::binary::region::{Parsed, Region};
use crate::binary::task::Node;
use crate::binary::write::Storage;
use crate::binary::{CodeObject, Detail, Item, Kernel};
use crate::descriptor::{Descriptor, ProcessorSource};
use crate::layout::Layout;
use crate::limits;
use crate::target::Target;

pub(in crate::binary) fn layout_for(size: u64, forced: Option<Layout>) -> Option<Layout> {
    let fits = |layout: &Layout| layout.size().is_some_and(|fixed| fixed as u64 == size);
    forced.or_else(|| Layout::ALL.iter().copied().find(fits))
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
            storage: Storage::Whole(offset),
        });
    }
    Ok(vec![Node::Done(Item::Object(CodeObject {
        location: region.location.clone(),
        target: Target::default(),
        processor: ProcessorSource::Assumed,
        elf: None,
        kernels,
        missing: Vec::new(),
        bytes: if detail == Detail::Bytes {
            file.to_vec()
        } else {
            Vec::new()
        },
    }))])
}
