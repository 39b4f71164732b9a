//! A copy with other field values.

use kdscope_cli::args::Edits;
use kdscope_cli::{Patched, input};
use kdscope_engine::Depth;
use pyo3::prelude::*;

use crate::call::call;
use crate::source::{Source, selection};

#[pyfunction]
pub fn patch(
    py: Python,
    source: Source,
    assignments: Vec<String>,
    all: bool,
    descriptor_only: bool,
    options: Vec<String>,
) -> PyResult<Vec<u8>> {
    call(py, || {
        let selection = selection(&options)?;
        let edits = Edits {
            assignments,
            all,
            descriptor_only,
            ..Edits::default()
        };
        let mut inputs = source.open_one(&selection, input::plan(Depth::Checks, &selection))?;
        let mut copy = Vec::new();
        Patched::new(&mut inputs, &edits, &selection)?.write(&mut copy)?;
        Ok(copy)
    })
}
