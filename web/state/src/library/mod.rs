//! The open files, and the list of their kernels.

mod file;
mod files;
mod list;
mod name;
mod query;

pub use file::{File, FileId, KernelId, Notice, Progress};
pub use files::Library;
pub use list::{Counts, KernelList};
pub use name::Name;
pub(crate) use name::shown_name;
pub use query::{COLUMNS, Doubt, FindingFilter, ListColumn, Query, Sort};
