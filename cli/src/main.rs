//! The `kdscope` command.

use std::process::ExitCode;

/// Descriptors are made on one thread and dropped on another, which is slow with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    kdscope_cli::run(std::env::args_os(), None).into()
}
