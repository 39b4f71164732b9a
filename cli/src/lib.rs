//! kdscope for scripts, CI and machines with no browser.
//!
//! It is a library so that the Python module can run it, and read files as it does. It promises no stable API.

pub mod args;
mod commands;
pub mod input;
pub mod messages;
mod pool;
mod progress;
mod save;
mod terminal;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use commands::Status;
pub use commands::set::Patched;
use messages::say;

/// Runs a command line that starts with the program's name, and returns the exit status.
///
/// `page` is the folder of the site that came with this build.
pub fn run(arguments: impl IntoIterator<Item = OsString>, page: Option<&Path>) -> u8 {
    let Cli { command, selection } = Cli::parse_from(arguments);
    let out = &mut BufWriter::with_capacity(64 << 10, UntilClosed::default());
    // The others tell of a crash in their output.
    if !matches!(
        command,
        Command::Show(_) | Command::Check(_) | Command::Link(_)
    ) {
        let account =
            (selection.log.as_ref()).and_then(|it| kdscope_present::account(&it.packet, None));
        account.inspect(|it| say(&it.headline));
    }
    let result = match &command {
        Command::List(arguments) => commands::list::run(arguments, &selection, out),
        Command::Show(arguments) => commands::show::run(arguments, &selection, out),
        Command::Check(arguments) => commands::check::run(arguments, &selection, out),
        Command::Diff(arguments) => commands::diff::run(arguments, &selection, out),
        Command::Set(arguments) => commands::set::run(arguments, &selection, out),
        Command::Link(arguments) => commands::link::run(arguments, &selection, out),
        Command::Open(arguments) => commands::open::run(arguments, &selection, page, out),
        Command::Completions { shell } => {
            clap_complete::generate(*shell, &mut Cli::command(), "kdscope", out);
            Ok(Status::Fine)
        }
    };
    progress::finish();
    let flushed = out.flush();
    match result.and_then(|status| Ok(flushed.map(|()| status)?)) {
        Ok(Status::Fine) => 0,
        Ok(Status::Flagged) => 1,
        Err(error) => {
            say(format_args!("{error:#}"));
            2
        }
    }
}

/// Standard output that swallows what a closed pipe refuses, so that `check | head` still exits by its findings.
#[derive(Default)]
struct UntilClosed {
    is_closed: bool,
}

type Output = BufWriter<UntilClosed>;

impl UntilClosed {
    fn forgive(&mut self, result: io::Result<()>) -> io::Result<()> {
        self.is_closed |= result
            .as_ref()
            .is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if self.is_closed { Ok(()) } else { result }
    }
}

impl Write for UntilClosed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_closed {
            progress::yield_to_output();
            self.forgive(io::stdout().write_all(bytes))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.forgive(io::stdout().flush())
    }
}
