//! Telling text from binary, and turning bytes into text.

use alloc::borrow::Cow;

use kdscope_binary as binary;
use kdscope_model::layout::Layout;
use kdscope_model::limits;

/// What a file is, by its first bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// It starts like a code object, or like something that may hold them.
    Container,
    /// For the text readers.
    Text,
    /// Anything else: raw descriptors, a memory dump, or nothing of ours.
    Data,
}

impl Content {
    /// How many of a file's first bytes [`Content::of`] wants to see.
    pub const HEAD_BYTES: u64 = 64 << 10;

    /// `head` is the start of a file of `size` bytes.
    pub fn of(head: &[u8], size: u64) -> Self {
        if binary::is_container(head) {
            return Self::Container;
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(head);
        // A buffer resource is so short that it may have no NUL.
        let is_raw = is_malformed && Layout::of_size(head.len() as u64).is_some();
        let is_binary = text.contains('\0') || is_raw || binary::is_thin_archive(head);
        match is_binary || !(1..=limits::TEXT_BYTES as u64).contains(&size) {
            true => Self::Data,
            false => Self::Text,
        }
    }
}

/// A file's bytes as text: UTF-8, or UTF-16 if a byte order mark says so.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
