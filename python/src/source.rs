//! What to read, and with which options.

use std::path::{Path, PathBuf};

use anyhow::Result;
use kdscope_cli::args::{self, Selection};
use kdscope_cli::input::{Input, Inputs};
use kdscope_engine::Plan;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

#[derive(FromPyObject)]
pub enum Source {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

impl Source {
    /// A folder too.
    pub fn open<'a>(&self, selection: &'a Selection, plan: Plan) -> Result<Inputs<'a>> {
        match self {
            Self::Path(path) => Inputs::open(&[not_stdin(path).into()], selection, plan),
            Self::Bytes(_) => self.open_one(selection, plan),
        }
    }

    pub fn open_one<'a>(&self, selection: &'a Selection, plan: Plan) -> Result<Inputs<'a>> {
        let input = match self {
            Self::Path(path) => Input::named(not_stdin(path)),
            Self::Bytes(bytes) => Input::of_bytes("<bytes>", bytes.to_vec()),
        };
        Inputs::of(input, selection, plan)
    }
}

/// As for Python's `open`, `-` is a file's name.
fn not_stdin(path: &Path) -> &Path {
    if path == "-" { Path::new("./-") } else { path }
}

/// `options` are spelt as on the command line.
pub fn selection(options: &[String]) -> Result<Selection> {
    match options {
        // Setting up the parser takes a good part of the time that a small code object does.
        [] => Ok(Selection::default()),
        _ => args::parse_options(options),
    }
}
