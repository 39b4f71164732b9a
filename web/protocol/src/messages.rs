use std::sync::Arc;

use kdscope_engine as engine;
use kdscope_model::crash::{Miss, Stop};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::{AlignedRow, Listing};
use kdscope_patch::{Fallback, KernelRef};
use kdscope_text as text;
use serde::{Deserialize, Serialize};

use crate::checksums::Checksums;
use crate::listing::SentListing;
use crate::saving::{Refusal, Save, Stage};

/// Text this long stays off the main thread and out of the paste box, or it would freeze the page.
pub const LONG_TEXT: usize = 200_000;

/// A piece of work on a file or blob.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Job {
    /// Answered by `Reports`…, or by `IsText`. A file's first also gets `Size` and the `Checksums` of its ends.
    Read(engine::Job),
    /// A file that may give a launch. Answered by `Launch`.
    ReadLaunch,
    /// Answered by `Kernel`.
    Kernel(KernelRef),
    /// Answered by `Listing`.
    Listing(KernelRef),
    /// With the kernel as the page has it, crash and all. Answered by `Stop`.
    Stop(KernelRef, Box<Descriptor>),
    /// Needs no blob. Answered by `Aligned`.
    Align([Arc<Listing>; 2]),
    /// A source file. Answered by `Source`.
    ReadSource,
    /// Answered by `Saving`…, and then by `Blob` or perhaps `Fallback`. A dry run is answered by `Refusals`.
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
    /// The file is for the text reader. A short text comes along, as it may have to go in the paste box.
    IsText(Option<String>),
    Reports(Vec<engine::Report>),
    /// A kernel with all its facts.
    Kernel(Box<Descriptor>),
    /// `None` for a kernel that has no code.
    Listing(Option<Box<SentListing>>),
    Stop(Box<Result<Stop, Miss>>),
    /// Its packet.
    Launch(Option<Box<Descriptor>>),
    Aligned(Vec<AlignedRow>),
    Source(String),
    Text(Result<Box<text::Paste>, text::Error>),
    Reassembled(Result<Box<Descriptor>, text::Error>),
    /// The message has a blob.
    Blob,
    Saving(Stage),
    /// How the save that is about to fail could be made.
    Fallback(Fallback),
    Refusals(Vec<Refusal>),
    /// The message has a blob of the bundle whose compressed data starts here. The client keeps it
    /// for later jobs on the file.
    Unpacked(u64),
    Done,
    /// The cause, as a sentence without its full stop.
    Failed(String),
    /// The client keeps these, and sends them with each later job on the file.
    Checksums(Checksums),
}
