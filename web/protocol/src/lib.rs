//! What the page asks of the worker that reads files, and what the worker answers.

mod checksums;
mod listing;
mod messages;
mod saving;
mod text;

pub use checksums::Checksums;
pub use listing::SentListing;
pub use messages::{Job, LONG_TEXT, Reply};
pub use saving::{Refusal, Save, Stage};
pub use text::read_text;
