//! What a scan has to say about the parts of a file that it could not read.

use alloc::string::String;
use core::fmt;

use kdscope_model::descriptor::printable;

/// Why part of a file gave no descriptors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum NoticeKind {
    /// It is sound, and holds no AMDGPU code.
    NoDescriptors,
    /// It has GPU code whose descriptors are in another file or do not exist yet, as with bitcode.
    Elsewhere,
    /// It is damaged or past a limit, so descriptors may have been lost.
    Unreadable,
    /// Its descriptors were read, but their metadata is damaged or past a limit.
    Metadata,
    /// Its descriptors were read, but their code was not.
    Code,
    /// The metadata lists a kernel that has no descriptor.
    MissingDescriptor,
    /// It is a log, and has no kernel to hold its launch against.
    NoKernel,
    /// The file as a whole cannot be opened.
    Refused,
}

impl NoticeKind {
    /// Whether something could not be read or checked.
    pub fn is_problem(self) -> bool {
        self != Self::NoDescriptors
    }
}

/// Part of a file that gave no descriptors. It displays as one printable line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Notice {
    /// Whether anything is wrong.
    pub kind: NoticeKind,
    /// The containers around it, as in [`Location::place`](super::Location::place).
    pub place: String,
    /// Where in the file or in the decompressed data, if it is about one spot.
    pub offset: Option<u64>,
    /// Whether `offset` counts in decompressed data.
    pub compressed: bool,
    /// The cause, and what to do about it.
    pub message: String,
    /// The path of the member of a zip archive that it is about, if any.
    pub(super) member: String,
}

impl Notice {
    #[doc(hidden)]
    pub fn of_file(kind: NoticeKind, message: String) -> Self {
        Self {
            kind,
            place: String::new(),
            offset: None,
            compressed: false,
            message,
            member: String::new(),
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.place.is_empty() {
            write!(f, "{}: ", printable(&self.place))?;
        }
        f.write_str(&printable(&self.message))?;
        match (self.kind, self.offset, self.compressed) {
            (NoticeKind::NoDescriptors | NoticeKind::Elsewhere, ..) | (_, None, _) => Ok(()),
            (_, Some(offset), false) => write!(f, " (at offset {offset:#x})"),
            (_, Some(offset), true) => write!(f, " (at offset {offset:#x} after decompression)"),
        }
    }
}
