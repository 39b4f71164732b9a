//! What the page asks and what the worker answers.

use kdscope_core::binary::{CodeObject, Location, Notice};
use kdscope_core::descriptor::{Descriptor, Metadata};
use kdscope_core::layout::Layout;
use kdscope_core::text;
use serde::{Deserialize, Serialize};
use web_sys::Blob;

use crate::{Checksums, Usage, Verdict};

/// A piece of work on a file or blob.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Job {
    /// Answered by `Checksums` of the ends, then by `IsText` or by `Rows`…, `Listed` and `Checked`…, in that order.
    List,
    /// Answered by `Kernel`.
    Kernel(KernelRef),
    /// The whole file with these edits. Answered by `Blob`.
    PatchFile(Vec<Edit>),
    /// One code object, with those of the edits that lie in it. Answered by `Blob`.
    PatchObject(Location, Vec<Edit>),
    /// A blob of text. Answered by `Text`.
    ReadText(text::Options),
    /// A blob of edited assembly for this descriptor. Answered by `Reassembled`.
    Reassemble(Box<Descriptor>),
    /// Reads all of a listed file. Answered by `Checksums`.
    Checksum,
}

/// One kernel of a listed file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelRef {
    /// Its code object.
    pub location: Location,
    /// Its place among that code object's rows.
    pub index: usize,
    /// Its bytes as listed. If the file no longer has them, the job fails.
    pub bytes: Vec<u8>,
}

/// New bytes for a kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub kernel: KernelRef,
    pub bytes: Vec<u8>,
}

/// A reply as the page gets it.
#[derive(Debug)]
pub struct Message {
    pub reply: Reply,
    /// The size of the worker's wasm memory in bytes.
    pub memory: u64,
    /// With `Reply::Blob`.
    pub blob: Option<Blob>,
}

/// Every job ends with `Done` or `Failed`, and nothing follows those.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The file is for the text reader.
    IsText,
    Rows(Batch),
    /// Every row has been sent.
    Listed,
    /// What the metadata adds, for some code objects, and any notices about metadata.
    Checked(Vec<Checked>, Vec<Notice>),
    /// A kernel with all its facts, and its code object without `kernels`.
    Kernel(Box<Descriptor>, Box<CodeObject>),
    Text(Result<text::Paste, text::Error>),
    Reassembled(Result<Box<Descriptor>, text::Error>),
    /// The message has a blob.
    Blob,
    Done,
    /// The cause, as a sentence without its full stop.
    Failed(String),
    /// The client keeps these, and sends them with each later job on the file.
    Checksums(Checksums),
}

/// The next part of a listing. Objects and names are numbered from 0 across the batches.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Batch {
    /// The names that no earlier batch had.
    pub names: Vec<String>,
    pub objects: Vec<Object>,
    pub notices: Vec<Notice>,
    /// How many of the file's bytes are dealt with.
    pub progress: u64,
}

/// A code object in a listing.
#[derive(Debug, Serialize, Deserialize)]
pub struct Object {
    /// Without `kernels`. Its notes, producer and `missing` come with `Checked`.
    pub facts: CodeObject,
    pub rows: Vec<Row>,
}

/// A kernel in a listing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The number of its name.
    pub name: u32,
    pub layout: Layout,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    pub usage: Usage,
    /// A PAL shader's values, which may be all that it has.
    pub metadata: Option<Box<Metadata>>,
}

/// What the second pass learns about a code object.
#[derive(Debug, Serialize, Deserialize)]
pub struct Checked {
    /// The number of the code object.
    pub object: usize,
    /// Replaces [`Object::facts`].
    pub facts: CodeObject,
    pub rows: Vec<Verdict>,
}

impl Object {
    /// A row's descriptor with the facts that a listing has: no HSA metadata, producer or placement.
    pub fn descriptor(&self, row: &Row, name: &str) -> Option<Descriptor> {
        let mut descriptor =
            Descriptor::new(row.layout, self.facts.target, row.bytes.clone()).ok()?;
        descriptor.facts.name = name.into();
        descriptor.facts.processor = self.facts.processor;
        descriptor.facts.code_object_version = self
            .facts
            .elf
            .as_ref()
            .and_then(|elf| elf.flags.code_object_version);
        descriptor.facts.wave_size = row
            .usage
            .wave_size
            .filter(|_| row.layout == Layout::Registers);
        descriptor.facts.metadata = row.metadata.as_deref().cloned();
        Some(descriptor)
    }

    /// How a job names the row at `index`.
    pub fn kernel(&self, index: usize) -> Option<KernelRef> {
        Some(KernelRef {
            location: self.facts.location.clone(),
            index,
            bytes: self.rows.get(index)?.bytes.clone(),
        })
    }
}
