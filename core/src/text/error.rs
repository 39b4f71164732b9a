use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::descriptor::printable;
use crate::target::{Target, TargetError};

/// Why a text was refused. It displays as the line, if there is one, and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Error {
    /// What a caller can do about it.
    pub kind: ErrorKind,
    /// Counted from 1.
    pub line: Option<usize>,
    /// The answers to [`ErrorKind::WhichProcessor`].
    pub choices: Vec<Target>,
    message: String,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text holds no descriptor.
    Nothing,
    /// The text is one number. Read it again with [`Options::register`](super::Options::register).
    WhichRegister,
    /// The text was recognised and is wrong.
    Mistake,
    /// The text is past one of the [`limits`](crate::limits).
    Limit,
    /// The text names several processors by one name. Read it again with one of [`Error::choices`] as the target.
    WhichProcessor,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: &str) -> Self {
        Self {
            kind,
            line: None,
            choices: Vec::new(),
            message: printable(message).into(),
        }
    }

    pub(super) fn mistake(message: &str) -> Self {
        Self::new(ErrorKind::Mistake, message)
    }

    pub(super) fn nothing(message: &str) -> Self {
        Self::new(ErrorKind::Nothing, message)
    }

    pub(super) fn which_processor(name: &str, choices: &[Target]) -> Self {
        let question = TargetError::Ambiguous {
            name: name.into(),
            choices: choices.iter().map(|target| target.processor).collect(),
        };
        Self {
            choices: choices.into(),
            ..Self::new(ErrorKind::WhichProcessor, &format!("{question}"))
        }
    }

    pub(super) fn at(line: usize, message: &str) -> Self {
        Self {
            line: Some(line),
            ..Self::mistake(message)
        }
    }

    /// Refuses a `count` of `things` that is above `limit`.
    pub(super) fn check(count: usize, limit: usize, things: &str) -> Result<(), Self> {
        if count <= limit {
            return Ok(());
        }
        let message = format!("the text is past the limit of {limit} {things}");
        Err(Self::new(ErrorKind::Limit, &message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}
