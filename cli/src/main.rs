//! kdscope for scripts, CI and machines with no browser.

mod args;
mod commands;
mod input;
mod progress;
mod save;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use commands::Status;
use kdscope_model::descriptor::printable;

/// Descriptors are made on one thread and dropped on another, which is slow with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Cli { command, selection } = Cli::parse();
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
        Command::Completions { shell } => {
            clap_complete::generate(*shell, &mut Cli::command(), "kdscope", out);
            Ok(Status::Fine)
        }
    };
    progress::finish();
    let flushed = out.flush();
    match result.and_then(|status| Ok(flushed.map(|()| status)?)) {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Flagged) => ExitCode::from(1),
        Err(error) => {
            say(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

/// Prints one line to standard error, with anything from the input made harmless.
fn say(message: impl std::fmt::Display) {
    let line = format!("kdscope: {}\n", printable(&message.to_string()));
    // There is nowhere left to report a failure to.
    _ = progress::suspend(|| io::stderr().write_all(line.as_bytes()));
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
