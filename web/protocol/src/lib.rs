//! What the page asks of the worker that reads files, and what the worker answers.

mod checksums;
mod listing;
mod messages;
mod saving;

pub use checksums::Checksums;
pub use listing::{Abridged, Batch, Checked, Object, Row, check_code};
pub use messages::{Job, Reply};
pub use saving::{Save, Stage};
