//! An opened build: its files, the passes that read them, and what is still unknown. Every front end drives this.
//!
//! A [`Build`] hands out [`Job`]s, one pass over one file each, and takes their [`Report`]s. It does no I/O.
//! Jobs, the [`Work`] on each code object and reports can all go to other threads.
#![no_std]

extern crate alloc;

mod build;
mod compare;
mod content;
mod file;
mod gap;
mod job;
mod launch_file;
mod outcome;
mod pass;
mod plan;
mod report;
mod search;
mod work;

pub use build::{Build, KernelKey};
pub use compare::Compared;
pub use content::{Content, decode};
pub use file::{File, KernelView};
pub use gap::Gap;
pub use job::{ByteSource, Found, Job, MAGIC_BYTES};
pub use launch_file::{LaunchFile, launch_in, read_launch};
pub use outcome::Outcome;
pub use pass::{CHANGED, Pass};
pub use plan::{Depth, Keep, Plan};
pub use report::{Kernels, Report};
pub use search::{Candidate, Rating, Search};
pub use work::Work;
