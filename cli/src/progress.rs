//! A line on a terminal that says how far long work has come.

use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Work that is done sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);
const ERASE: &str = "\r\x1b[K";

struct Line {
    is_wanted: bool,
    due: Instant,
    is_drawn: bool,
    /// The present file's number, and how many there are.
    file: (usize, usize),
}

fn line() -> MutexGuard<'static, Line> {
    static LINE: LazyLock<Mutex<Line>> = LazyLock::new(|| {
        Mutex::new(Line {
            is_wanted: io::stderr().is_terminal()
                && std::env::var_os("TERM") != Some("dumb".into()),
            due: Instant::now() + PATIENCE,
            is_drawn: false,
            file: (1, 1),
        })
    });
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn start_file(number: usize, of: usize) {
    line().file = (number, of);
}

/// `percent` is of the present file, and is asked for only if it is to be shown.
pub fn show(percent: impl FnOnce() -> u64) {
    let mut line = line();
    if line.is_wanted && Instant::now() >= line.due {
        let what = match line.file {
            (_, 1) => String::new(),
            (number, files) => format!(" file {number} of {files}"),
        };
        _ = write!(io::stderr(), "{ERASE}reading{what}: {}%", percent());
        (line.is_drawn, line.due) = (true, Instant::now() + INTERVAL);
    }
}

/// Makes way for a message.
pub fn erase() {
    if std::mem::take(&mut line().is_drawn) {
        _ = io::stderr().write_all(ERASE.as_bytes());
    }
}

/// Makes way for results on the same terminal, which then show the progress themselves.
pub fn yield_to_output() {
    if line().is_wanted && io::stdout().is_terminal() {
        erase();
        line().is_wanted = false;
    }
}
