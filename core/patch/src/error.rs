//! Why edits are refused.

use alloc::string::String;

use kdscope_model::analysis::Repeated;
use kdscope_model::limits;

/// Why edits cannot be written back.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The code object is compressed twice over, or there is no compressor.
    #[error(
        "this code object is stored compressed, and cannot be compressed again here; save the patched code object instead"
    )]
    Compressed,
    /// The patched data compresses to more than the original did.
    #[error(
        "the patched bundle does not fit: it compresses to {needed} bytes, and the file has room for {room}; save the patched code object instead"
    )]
    NoRoom {
        /// The least that it came to, with the header of its padding.
        needed: u64,
        /// What the original takes.
        room: u64,
    },
    /// What the compressor made does not decompress to what it was given.
    #[error(
        "the repacked bundle does not read back as it was written, which is a fault in kdscope; save the patched code object instead"
    )]
    Unverified,
    /// The code object has no room for a longer metadata note.
    #[error(
        "the code object has no room to store the {what} of {value} in the metadata of {kernel}; rebuild it, or change only the descriptor"
    )]
    MetadataWouldGrow {
        /// The kernel and its target, and how many others need room with it.
        kernel: String,
        /// Which value.
        what: Repeated,
        /// The new value.
        value: u64,
    },
    /// The kernel's metadata is damaged, or it is not certain which entry is the kernel's.
    #[error(
        "the metadata of {0} is damaged or ambiguous, so it cannot follow the edit; rebuild it, or change only the descriptor"
    )]
    MetadataUnknown(String),
    /// The code object has no room for the longer MessagePack integer that a register's value needs.
    #[error(
        "{value:#x} does not fit: the PAL note stores this register as a MessagePack integer of at most {most:#x}, and the code object has no room for a longer one; export the registers as PAL metadata and reassemble"
    )]
    WouldGrow {
        /// The new value.
        value: u64,
        /// The largest that fits.
        most: u64,
    },
    /// The code object is past the limit of what is held in memory.
    #[error("the code object has more than {} MiB, which is the limit for editing", limits::UNPACKED_BYTES >> 20)]
    TooLarge,
    /// The edit is for a kernel that is not there, or has another size.
    #[error("the edited bytes do not match a kernel of this code object")]
    Mismatch,
    /// Two edited code objects share bytes, so both cannot be written.
    #[error(
        "two edited code objects overlap, so the file is damaged; save each code object by itself"
    )]
    Overlap,
    /// The file no longer holds the kernel as it was read.
    #[error("the file changed on disk after it was read; open it again")]
    Changed,
}

/// Another way to save edits that were refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Fallback {
    /// As the code object alone.
    CodeObject,
    /// Without keeping the metadata in step.
    DescriptorOnly,
}

impl WriteError {
    /// The other way to save that its message advises, if there is one.
    pub fn fallback(&self) -> Option<Fallback> {
        match self {
            Self::Compressed | Self::NoRoom { .. } | Self::Unverified => Some(Fallback::CodeObject),
            Self::MetadataWouldGrow { .. } | Self::MetadataUnknown(_) => {
                Some(Fallback::DescriptorOnly)
            }
            _ => None,
        }
    }
}
