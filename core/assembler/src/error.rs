//! Why the assembler refuses its input.

use alloc::string::String;

/// Why no descriptor could be assembled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A line of the source is wrong.
    #[error("line {line}: {message}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong with it.
        message: String,
    },
    /// No kernel descriptor holds the counts, for this reason.
    #[error("{0}")]
    Counts(String),
    /// The source is past one of the [`limits`](kdscope_model::limits).
    #[error("the text is past the limit of {limit} {things}")]
    Limit {
        /// The most that is allowed.
        limit: usize,
        /// What was counted.
        things: &'static str,
    },
}

impl Error {
    pub(super) fn at(line: usize, message: &str) -> Self {
        let message = message.into();
        Self::Line { line, message }
    }

    /// Refuses a `count` of `things` that is above `limit`.
    #[doc(hidden)]
    pub fn check(count: usize, limit: usize, things: &'static str) -> Result<(), Self> {
        match count <= limit {
            true => Ok(()),
            false => Err(Self::Limit { limit, things }),
        }
    }
}
