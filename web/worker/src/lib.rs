//! The page's side of the worker that reads files: the messages, and a client that sends them.
//!
//! Trunk builds the worker itself from the `worker` binary, with a loader shim:
//!
//! ```html
//! <link data-trunk rel="rust" href="web/worker/Cargo.toml" data-bin="worker" data-type="worker"
//!       data-loader-shim data-cargo-profile-release="site">
//! ```

mod checksums;
mod client;
mod protocol;
mod summary;
pub mod wire;

pub use checksums::Checksums;
pub use client::{Running, Source, start, warm_up};
pub use protocol::{Batch, Checked, Edit, Job, KernelRef, Message, Object, Reply, Row};
pub use summary::{Flag, Usage, Verdict};
