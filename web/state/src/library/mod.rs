//! The open files, and the table of their kernels.

mod build;
mod file;
mod files;
mod list;

pub use build::{Build, BuildId, Folder};
pub use file::{File, FileId, KernelId, Notice, Progress};
pub use files::Library;
pub use list::{Activity, KernelList, Pass};
