//! Reading a source.

use std::sync::Arc;

use kdscope_cli::args::Selection;
use kdscope_cli::input::{self, Subject};
use kdscope_engine::{Depth, Keep, Plan};
use pyo3::prelude::*;

use crate::call::with_messages;
use crate::kernel::{Home, Kernel};
use crate::source::{Source, selection};

/// All of a source that a comparison needs.
#[pyclass(frozen, module = "kdscope._native")]
pub struct Build {
    pub build: kdscope_engine::Build,
    /// What the command would have said on standard error.
    #[pyo3(get)]
    messages: Vec<String>,
}

#[pymethods]
impl Build {
    #[getter]
    fn gaps(&self) -> Vec<String> {
        self.build.gaps().iter().map(ToString::to_string).collect()
    }
}

/// Every column is an attribute, so every column is read.
fn plan(selection: &Selection) -> Plan {
    let mut plan = input::plan(Depth::Listings, selection);
    plan.keep = Keep::Rows;
    plan
}

#[pyfunction]
pub fn read(py: Python, source: Source, options: Vec<String>) -> PyResult<(Build, Vec<Kernel>)> {
    let ((build, kernels), messages) = with_messages(py, || {
        let selection = selection(&options)?;
        let mut plan = plan(&selection);
        plan.lists_code = true;
        let (mut inputs, mut kernels) = (source.open(&selection, plan)?, Vec::new());
        inputs.tells_crash = true;
        inputs.walk(
            |_| (),
            |hit, ()| {
                if let (Subject::Descriptor(..), Some(all)) =
                    (hit.subject, hit.kernels_from_first())
                {
                    let home = Arc::new(Home::of(hit));
                    kernels.extend(
                        all.into_iter()
                            .map(|(index, it)| Kernel::new(&home, index, it)),
                    );
                }
                Ok(true)
            },
        )?;
        inputs.ensure_descriptors()?;
        Ok((inputs.build, kernels))
    })?;
    Ok((Build { build, messages }, kernels))
}

/// Reads one side of a comparison, which may be a baseline.
#[pyfunction]
pub fn read_side(py: Python, source: Source) -> PyResult<Build> {
    let (build, messages) = with_messages(py, || {
        let selection = Selection::default();
        Ok(source
            .open(&selection, plan(&selection))?
            .into_side()?
            .build)
    })?;
    Ok(Build { build, messages })
}
