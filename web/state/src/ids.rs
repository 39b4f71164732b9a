//! What builds, files and kernels are known by. None is ever reused.

use kdscope_engine::KernelKey;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BuildId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId {
    pub build: BuildId,
    pub(crate) number: usize,
}

/// A kernel's place among the open files. These sort in the order of the files' bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KernelId {
    pub build: BuildId,
    pub(crate) key: KernelKey,
}

impl KernelId {
    pub fn file(self) -> FileId {
        FileId {
            build: self.build,
            number: self.key.file as usize,
        }
    }
}
