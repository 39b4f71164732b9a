//! The page's client, which starts jobs on workers, and in [`thread`] what those workers share.
//!
//! Trunk builds the worker itself from the `worker` binary, with a loader shim:
//!
//! ```html
//! <link data-trunk rel="rust" href="web/worker/Cargo.toml" data-bin="worker" data-type="worker"
//!       data-loader-shim data-cargo-profile-release="site">
//! ```

mod client;
mod source;
pub mod thread;
mod wire;

pub use client::{JobFile, Message, Running, start, warm_up};
pub use source::{ServedFile, Source, authorized};
