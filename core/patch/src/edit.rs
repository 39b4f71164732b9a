//! What is to be saved.

use alloc::vec::Vec;

use kdscope_binary::{CodeObject, Kernel, Location};
use kdscope_model::analysis::MetadataChange;

use super::error::WriteError;

/// One kernel of a file that was scanned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct KernelRef {
    /// Its code object.
    pub location: Location,
    /// Its place in [`CodeObject::kernels`].
    pub index: usize,
    /// Its bytes as they were read.
    pub bytes: Vec<u8>,
}

impl KernelRef {
    /// The kernel at `index` of the code object at `location`, which had these bytes.
    pub fn new(location: Location, index: usize, bytes: Vec<u8>) -> Self {
        Self {
            location,
            index,
            bytes,
        }
    }

    /// The kernel in a later reading of its code object, if it is still as it was.
    pub fn find<'a>(&self, object: &'a CodeObject) -> Result<&'a Kernel, WriteError> {
        let is_same = |kernel: &&Kernel| {
            object.location.range == self.location.range && kernel.descriptor.bytes() == self.bytes
        };
        let kernel = object.kernels.get(self.index).filter(is_same);
        kernel.ok_or(WriteError::Changed)
    }
}

/// New bytes for a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Edit {
    /// The kernel as it was read.
    pub kernel: KernelRef,
    /// What its bytes are to be.
    pub bytes: Vec<u8>,
    /// The changes to its metadata, unless they are to be worked out from the bytes.
    pub(super) metadata: Option<Vec<MetadataChange>>,
}

impl Edit {
    /// Replaces the kernel's bytes with as many others.
    pub fn new(kernel: KernelRef, bytes: Vec<u8>) -> Self {
        Self {
            kernel,
            bytes,
            metadata: None,
        }
    }

    /// Makes the metadata follow exactly as [`Review::metadata`](kdscope_model::analysis::Review::metadata) said.
    pub fn with_metadata(mut self, changes: Vec<MetadataChange>) -> Self {
        self.metadata = Some(changes);
        self
    }
}
