//! The entry point, and what it returns.

use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::limits;

use super::choice::{Attempt, TextChooser};
use super::error::Error;
use super::log::RuntimeLog;
use super::options::{ByteOrder, Options};
use super::parts;
use super::wrapping::{self, Form};

/// What a text holds: descriptors, a runtime log, or both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Paste {
    /// In the order of the text. Empty only beside a log. Some may be [counts without bytes](kdscope_model::descriptor::Contents::Counts).
    pub descriptors: Vec<Descriptor>,
    /// What the text was taken for, such as "llvm-objdump -s rows".
    pub recognised: String,
    /// How the digits were read, if the text is a dump.
    pub byte_order: Option<ByteOrder>,
    /// Whether the text could equally be in the other order.
    pub byte_order_guessed: bool,
    /// 10 or 16, where a register's value could have been in either.
    pub guessed_radix: Option<u32>,
    /// What was skipped or assumed, a sentence each.
    pub notes: Vec<String>,
    /// How many rows of a table, or parts of a diff or a test, may hold a kernel and could not be read. The notes name them.
    pub unread: usize,
    /// The launch that a runtime reported.
    pub log: Option<RuntimeLog>,
}

/// Reads whatever descriptors, counts or runtime log a text holds.
pub fn read(text: &str, options: &Options) -> Result<Paste, Error> {
    let (reading, log) = read_detailed(text, options)?;
    let titles = reading.shapes.iter().map(|shape| shape.title());
    Ok(Paste {
        recognised: Vec::from_iter(titles).join(" and "),
        descriptors: reading.descriptors,
        byte_order: reading.byte_order,
        byte_order_guessed: reading.byte_order_guessed,
        guessed_radix: reading.guessed_radix,
        notes: reading.notes.into_sentences(),
        unread: reading.unread,
        log,
    })
}

/// Like [`read`], but keeps the shapes and flags that [`Paste`] puts into words or drops.
pub fn read_detailed(text: &str, options: &Options) -> Attempt {
    Error::check(text.len(), limits::TEXT_BYTES, "bytes")?;
    let clean = wrapping::normalise(text);
    let lower = clean.to_ascii_lowercase();
    let chooser = TextChooser {
        target: options.target,
        read_parts: &|lines| parts::read(lines, options),
    };
    // Errors with the same message should be equal, so the evidence is dropped.
    (chooser.choose(&Form::new(&clean, &lower)?)).map_err(|error| error.with_evidence(None))
}
