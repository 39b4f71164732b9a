//! The entry point, and what it returns.

use alloc::string::String;
use alloc::vec::Vec;

use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_model::limits;

use super::choice::{Attempt, TextChooser};
use super::error::Error;
use super::log::RuntimeLog;
use super::options::{ByteOrder, Options};
use super::parts;
use super::readers::log;
use super::wrapping::{self, Form};

/// What a text holds: descriptors, a log, or both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Paste {
    /// In the order of the text. A log that comes without a kernel gives its dispatch packet, first. Some may be [counts without bytes](kdscope_model::descriptor::Contents::Counts).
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
    /// The launches and the crash that it reports. They are applied to the kernels that they are about.
    pub log: Option<RuntimeLog>,
}

/// Reads whatever descriptors, counts or runtime log a text holds.
pub fn read(text: &str, options: &Options) -> Result<Paste, Error> {
    let (mut reading, mut log) = read_detailed(text, options)?;
    if let Some(log) = &mut log {
        join(log, &mut reading.descriptors, options.layout);
    }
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

fn join(log: &mut RuntimeLog, descriptors: &mut Vec<Descriptor>, layout: Option<Layout>) {
    let dumped = descriptors
        .iter_mut()
        .find(|it| it.layout() == Layout::DispatchPacket);
    if let Some(packet) = dumped {
        packet.facts.crash = log.packet.facts.crash.take();
        packet.facts.name = core::mem::take(&mut log.packet.facts.name);
        log.packet = packet.clone();
        return;
    }
    let has_kernel = descriptors.iter().any(|it| it.layout().describes_code());
    let is_wanted = layout.map_or(!has_kernel, |it| it == Layout::DispatchPacket);
    descriptors
        .iter_mut()
        .filter(|it| log.is_about(it))
        .for_each(|it| log.apply(it));
    if is_wanted || descriptors.is_empty() {
        descriptors.insert(0, log.packet.clone());
    }
}

/// Reads a text that is meant as a log. A packet's bytes, or the number of a status, will do too.
pub fn read_log(text: &str) -> Result<RuntimeLog, Error> {
    if let Some(crash) = log::of_lone_number(text) {
        return Ok(RuntimeLog::of_crash(crash));
    }
    let paste = read(text, &Options::default())?;
    let mut packets = paste
        .descriptors
        .into_iter()
        .filter(|it| it.layout() == Layout::DispatchPacket);
    let found = paste.log.or_else(|| Some(packets.next_back()?.into()));
    found.ok_or_else(|| Error::nothing("this text reports no launch and no crash"))
}

/// Like [`read`], but keeps the shapes and flags that [`Paste`] puts into words or drops.
pub fn read_detailed(text: &str, options: &Options) -> Attempt {
    Error::check(text.len(), limits::TEXT_BYTES, "bytes")?;
    let clean = wrapping::normalise(text);
    let lower = clean.to_ascii_lowercase();
    let chooser = TextChooser {
        target: options.target,
        may_be_log: log::may_be_in(&lower),
        read_parts: &|lines| parts::read(lines, options),
    };
    // Errors with the same message should be equal, so the evidence is dropped.
    (chooser.choose(&Form::new(&clean, &lower)?)).map_err(|error| error.with_evidence(None))
}
