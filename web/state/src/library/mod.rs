//! The open builds, and the table of their kernels.

mod build;
mod builds;
mod list;

pub use build::Build;
pub use builds::Library;
pub use list::{Activity, KernelList};

pub use crate::ids::{BuildId, FileId, KernelId};
