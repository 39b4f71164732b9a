//! What is said beside the results: on standard error, or to a caller that collects it.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};

use kdscope_model::descriptor::printable;

use crate::progress;

thread_local! {
    static COLLECTED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Says one line, with anything from the input made harmless. Only the thread that started the work may call it.
pub(crate) fn say(message: impl Display) {
    let line = printable(&message.to_string()).into_owned();
    COLLECTED.with_borrow_mut(|collected| match collected {
        Some(lines) => lines.push(line),
        None => {
            let line = format!("kdscope: {line}\n");
            // There is nowhere left to report a failure to.
            _ = progress::suspend(|| io::stderr().write_all(line.as_bytes()));
        }
    });
}

/// Runs a job that leaves the terminal alone, and returns what it would have said there.
pub fn collect<T>(job: impl FnOnce() -> T) -> (T, Vec<String>) {
    let outer = COLLECTED.replace(Some(Vec::new()));
    let result = job();
    (result, COLLECTED.replace(outer).unwrap_or_default())
}

pub(crate) fn are_collected() -> bool {
    COLLECTED.with_borrow(Option::is_some)
}
