use kdscope_core::binary::{KernelRef, Location, Notice, WayOut};
use kdscope_core::descriptor::{Citation, Descriptor};
use kdscope_core::library::Summary;
use kdscope_core::text;
use serde::{Deserialize, Serialize};

use crate::checksums::Checksums;
use crate::listing::{Batch, Checked};
use crate::saving::{Save, Stage};

/// A piece of work on a file or blob.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Job {
    /// Answered by `Size` and `Checksums` of the ends, then by `IsText` or by `Rows`…, `Listed`
    /// and `Checked`…, in that order.
    List,
    /// The same for a file of a folder, which gets no answer unless it is a container.
    ListMember,
    /// Reads the code of these objects, each with its number of rows. Answered by `CodeRead`….
    ReadCode(Vec<(Location, usize)>),
    /// Answered by `Kernel`.
    Kernel(KernelRef),
    /// Answered by `Instructions`.
    Instructions(KernelRef),
    /// Answered by `Saving`…, and then by `Blob` or perhaps `WayOut`.
    Save(Save),
    /// A blob of text. Answered by `Text`.
    ReadText(text::Options),
    /// A blob of edited assembly for this descriptor. Answered by `Reassembled`.
    Reassemble(Box<Descriptor>),
    /// Reads all of a listed file. Answered by `Checksums`.
    Checksum,
}

impl Job {
    /// Whether it is for the worker that has the compressor.
    pub fn needs_compressor(&self) -> bool {
        matches!(self, Self::Save(save) if save.repacks())
    }
}

/// Every job ends with `Done` or `Failed`, and nothing follows those.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// Of the file, in bytes. Asking for it blocks a thread, which a folder's files would add up.
    Size(u64),
    /// The file is for the text reader.
    IsText,
    Rows(Batch),
    /// Every row has been sent.
    Listed,
    /// What the metadata adds, for some code objects, and any notices about metadata.
    Checked(Vec<Checked>, Vec<Notice>),
    /// The numbers of some code objects, each with its rows' final figures, and any notices about code.
    CodeRead(Vec<(usize, Vec<Summary>)>, Vec<Notice>),
    /// A kernel with all its facts.
    Kernel(Box<Descriptor>),
    Instructions(Vec<Citation>),
    Text(Result<text::Paste, text::Error>),
    Reassembled(Result<Box<Descriptor>, text::Error>),
    /// The message has a blob.
    Blob,
    Saving(Stage),
    /// How the save that is about to fail could be made.
    WayOut(WayOut),
    /// The message has a blob of the bundle whose compressed data starts here. The client keeps it
    /// for later jobs on the file.
    Unpacked(u64),
    Done,
    /// The cause, as a sentence without its full stop.
    Failed(String),
    /// The client keeps these, and sends them with each later job on the file.
    Checksums(Checksums),
}
