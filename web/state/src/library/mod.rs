//! The open files, and the table of their kernels.

mod build;
mod file;
mod files;
mod list;

pub use crate::ids::{BuildId, FileId, KernelId};
pub use build::{Build, Folder};
pub use file::{File, Notice, Pass, Progress};
pub use files::Library;
pub use list::{Activity, KernelList};
