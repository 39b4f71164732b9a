//! A call into the engine: without the GIL, silent, and with Python's exceptions.

use std::io;

use kdscope_cli::messages;
use kdscope_model::descriptor::printable;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    kdscope,
    Error,
    PyValueError,
    "An input that holds nothing to read, or an option or edit that is refused."
);

/// The result, and what the command would have said on standard error.
pub fn with_messages<T: Send>(
    py: Python,
    job: impl FnOnce() -> anyhow::Result<T> + Send,
) -> PyResult<(T, Vec<String>)> {
    let (result, messages) = py.detach(|| messages::collect(job));
    match result {
        Ok(value) => Ok((value, messages)),
        Err(error) => Err(exception(&error, &messages)),
    }
}

pub fn call<T: Send>(py: Python, job: impl FnOnce() -> anyhow::Result<T> + Send) -> PyResult<T> {
    Ok(with_messages(py, job)?.0)
}

/// The messages often hold the cause, such as the kernels to choose from.
fn exception(error: &anyhow::Error, messages: &[String]) -> PyErr {
    let cause = printable(&format!("{error:#}")).into_owned();
    let text = [&[cause], messages].concat().join("\n");
    match error.downcast_ref::<io::Error>() {
        Some(error) => io::Error::new(error.kind(), text).into(),
        None => Error::new_err(text),
    }
}
