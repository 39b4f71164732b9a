//! `kdscope._native`. Values cross as the command's JSON, and `python/kdscope/` gives them their Python shape.

mod build;
mod call;
mod compare;
mod kernel;
mod patch;
mod source;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// The same as the command's, for the same reason.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs a command line, and returns the exit status.
#[pyfunction]
fn run(py: Python, arguments: Vec<OsString>, page: Option<PathBuf>) -> u8 {
    py.detach(|| kdscope_cli::run(arguments, page.as_deref()))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        build::{Build, read, read_side},
        call::Error,
        compare::{Comparison, compare},
        kernel::{Kernel, column_ids},
        patch::patch,
        run,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
