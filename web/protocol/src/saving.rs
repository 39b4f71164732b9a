//! Making a patched copy.

use kdscope_binary::{Location, Member};
use kdscope_patch::{Attempt, Edit, Fallback, KernelRef, WriteBack, WriteError};
use serde::{Deserialize, Serialize};

/// What is to be saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Save {
    /// The member of a zip archive that stands for the file. All locations are then within it.
    pub member: Option<Member>,
    /// One code object, or else the whole file.
    pub object: Option<Location>,
    pub edits: Vec<Edit>,
    pub syncs_metadata: bool,
    /// Whether it only finds the edits that cannot be saved.
    pub is_dry_run: bool,
}

impl Save {
    /// Whether compressed bundles have to be made again.
    pub fn repacks(&self) -> bool {
        let is_compressed = |edit: &Edit| edit.kernel.location.is_compressed();
        !self.is_dry_run && self.object.is_none() && self.edits.iter().any(is_compressed)
    }

    pub fn write_back(self, file_size: u64) -> Result<WriteBack, WriteError> {
        let copy = match self.object {
            Some(location) => WriteBack::code_object(file_size, location, self.edits),
            None => WriteBack::file(file_size, self.edits)?,
        };
        let copy = copy.with_metadata_synced(self.syncs_metadata);
        Ok(if self.is_dry_run {
            copy.dry_run()
        } else {
            copy
        })
    }
}

/// An edit that cannot be saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub kernel: KernelRef,
    /// A sentence without its full stop.
    pub cause: String,
    pub fallback: Option<Fallback>,
}

impl Refusal {
    /// Ends a dry run.
    pub fn all_of(copy: WriteBack) -> Result<Vec<Self>, WriteError> {
        let refusal = |(kernel, error): (_, WriteError)| Self {
            kernel,
            cause: error.to_string(),
            fallback: error.fallback(),
        };
        Ok(copy.refusals()?.into_iter().map(refusal).collect())
    }
}

/// How far saving has got.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    Reading,
    /// With the percentage of the bundle that is done.
    Compressing(Attempt, u8),
    /// Unpacking what was compressed, to compare it.
    Verifying,
    /// With the percentage of the copy that is done.
    Copying(u8),
}

impl Stage {
    pub fn percent(done: u64, all: u64) -> u8 {
        (done * 100 / all.max(1)) as u8
    }
}
