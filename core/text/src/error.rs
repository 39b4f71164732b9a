//! Why a text was refused.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use kdscope_assembler as assembler;
use kdscope_model::descriptor::printable;
use kdscope_model::target::{Target, TargetError};

use super::evidence::Evidence;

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
    /// The sign by which the text was recognised, if it was.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) evidence: Option<Evidence>,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ErrorKind {
    /// The text holds no descriptor.
    Nothing,
    /// The text is one number. Read it again with [`Options::register`](super::Options::register).
    WhichRegister,
    /// The text was recognised and is wrong.
    Mistake,
    /// The text is past one of the [`limits`](kdscope_model::limits).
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
            evidence: None,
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

    pub(super) fn with_evidence(mut self, evidence: Option<Evidence>) -> Self {
        self.evidence = evidence;
        self
    }

    /// Refuses a `count` of `things` that is above `limit`.
    pub(super) fn check(count: usize, limit: usize, things: &'static str) -> Result<(), Self> {
        Ok(assembler::Error::check(count, limit, things)?)
    }
}

impl From<assembler::Error> for Error {
    fn from(error: assembler::Error) -> Self {
        match &error {
            assembler::Error::Line { line, message } => Self::at(*line, message),
            assembler::Error::Counts(message) => Self::mistake(message),
            assembler::Error::Limit { .. } => Self::new(ErrorKind::Limit, &format!("{error}")),
        }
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
