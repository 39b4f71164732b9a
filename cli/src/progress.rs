//! A line on a terminal that says how far long work has come.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::messages;

/// Work that is done sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);

static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("reading{msg}: {pos}%");
    ProgressBar::hidden().with_style(style.expect("the template is sound"))
});

/// `file` counts from 0, and `percent` is of that file.
pub fn show(file: usize, files: usize, percent: u8) {
    if BAR.elapsed() < PATIENCE || BAR.is_finished() || messages::are_collected() {
        return;
    }
    if BAR.is_hidden() {
        BAR.set_draw_target(ProgressDrawTarget::stderr());
    }
    if files > 1 {
        BAR.set_message(format!(" file {} of {files}", file + 1));
    }
    BAR.set_position(percent.into());
}

/// Makes way for a message.
pub fn suspend<T>(write: impl FnOnce() -> T) -> T {
    BAR.suspend(write)
}

pub fn finish() {
    BAR.finish_and_clear();
}

/// Makes way for results on the same terminal, which then show the progress themselves.
pub fn yield_to_output() {
    if !BAR.is_finished() && io::stdout().is_terminal() {
        finish();
    }
}
