//! The listings of kernels that a build has kept, read from their files again.

use std::sync::Arc;

use anyhow::{Context, Result};
use kdscope_binary::{CodeObject, Detail, Item, Scan};
use kdscope_engine::{ByteSource, KernelKey};
use kdscope_model::listing::Listing;

use super::Inputs;

/// Ask for the kernels of one code object together: it may take a decompression to get at.
pub struct Listings<'a> {
    inputs: &'a Inputs<'a>,
    /// With the number of its file.
    last: Option<(u32, CodeObject)>,
}

impl<'a> Listings<'a> {
    pub fn new(inputs: &'a Inputs<'a>) -> Self {
        Self { inputs, last: None }
    }

    /// `None` for a kernel whose input has no code.
    pub fn of(&mut self, key: KernelKey) -> Result<Option<Arc<Listing>>> {
        let kernel = self
            .inputs
            .build
            .kernel(key)
            .filter(|_| !self.inputs.selection.no_code);
        let Some(wanted) = kernel.and_then(|it| it.reference()) else {
            return Ok(kernel.and_then(|it| it.descriptor().code_extras()?.listing.clone()));
        };
        let input = &self.inputs.inputs[key.file as usize];
        self.last
            .take_if(|(file, object)| (*file, &object.location) != (key.file, &wanted.location));
        if self.last.is_none() {
            let read = input.with_source(|source| {
                let scan = Scan::revisit(
                    source.size(),
                    Detail::Full,
                    std::slice::from_ref(&wanted.location),
                );
                source.scan(scan.with_debug_info(), |item| {
                    if let Item::Object(object) = item {
                        self.last = Some((key.file, object));
                    }
                })
            });
            read.with_context(|| input.name.clone())?;
        }
        let Some((_, object)) = &self.last else {
            return Ok(None);
        };
        wanted.find(object).with_context(|| input.name.clone())?;
        Ok(object.listing(wanted.index).map(Arc::new))
    }
}
