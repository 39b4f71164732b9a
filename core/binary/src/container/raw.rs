//! A file that is nothing but descriptor bytes.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use kdscope_model::descriptor::{Descriptor, ProcessorSource};
use kdscope_model::layout::Layout;
use kdscope_model::limits;
use kdscope_model::target::Target;

use super::sequence::holds_container;
use crate::region::{Parsed, Region};
use crate::storage::Storage;
use crate::task::Node;
use crate::{CodeObject, Detail, Item, Kernel};

/// The layout of a file with no magic, if it is to be read as bare descriptors.
pub(super) fn layout_for(region: &Region, forced: Option<Layout>) -> Parsed<Option<Layout>> {
    Ok(match forced {
        // In a memory dump, a layout only selects.
        Some(_) if holds_container(region.head(limits::RAW_BYTES)?) => None,
        Some(_) => forced,
        None if Layout::of_size(region.len()).is_some() => {
            Layout::of_raw_file(region.head(region.len())?)
        }
        None => None,
    })
}

pub(super) fn descriptors(region: &Region, layout: Layout, detail: Detail) -> Parsed<Vec<Node>> {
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
            metadata_offsets: Vec::new(),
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
