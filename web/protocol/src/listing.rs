//! A file's kernels, in the passes that list them.

use kdscope_core::binary::{CodeObject, Notice};
use kdscope_core::descriptor::{Descriptor, Facts, Metadata};
use kdscope_core::layout::Layout;
use kdscope_core::library::Summary;
use serde::{Deserialize, Serialize};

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
    /// Without `kernels`. Its notes, its producer and the rest of `missing` come with [`Checked`].
    pub facts: CodeObject,
    pub rows: Vec<Row>,
}

/// A kernel in a listing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// The number of its name.
    pub name: u32,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    pub summary: Summary,
    layout: Layout,
    wave_size: Option<u32>,
    /// A PAL shader's values, which may be all that it has.
    metadata: Option<Box<Metadata>>,
}

impl Row {
    pub fn new(name: u32, descriptor: &Descriptor, summary: Summary) -> Self {
        Self {
            name,
            bytes: descriptor.bytes().into(),
            summary,
            layout: descriptor.layout(),
            wave_size: descriptor.facts.wave_size,
            metadata: descriptor.facts.metadata.clone().map(Box::new),
        }
    }

    /// Its descriptor with the facts that a listing has: no HSA metadata, producer or placement.
    pub fn descriptor(&self, object: &CodeObject, name: &str) -> Option<Descriptor> {
        let mut descriptor =
            Descriptor::new(self.layout, object.target, self.bytes.clone()).ok()?;
        let (facts, elf) = (&mut descriptor.facts, object.elf.as_ref());
        facts.name = name.into();
        facts.processor = object.processor;
        facts.code_object_version = elf.and_then(|elf| elf.flags.code_object_version);
        facts.wave_size = self.wave_size;
        facts.metadata = self.metadata.as_deref().cloned();
        Some(descriptor)
    }
}

/// What the second pass learns about a code object.
#[derive(Debug, Serialize, Deserialize)]
pub struct Checked {
    /// The number of the code object.
    pub object: usize,
    /// Replaces [`Object::facts`].
    pub facts: CodeObject,
    /// Replace those of its rows. The findings wait for the code.
    pub summaries: Vec<Summary>,
    pub abridged: Abridged,
}

impl Checked {
    /// `facts` comes with its kernels, fully read.
    pub fn new(object: usize, mut facts: CodeObject) -> Self {
        let kernels = std::mem::take(&mut facts.kernels);
        let descriptors = || kernels.iter().map(|kernel| &kernel.descriptor);
        let abridged: Vec<Facts> = descriptors().map(|it| it.facts.abridged()).collect();
        let packed = postcard::to_allocvec(&abridged).expect("postcard takes any facts");
        Self {
            object,
            facts,
            summaries: descriptors().map(Summary::unchecked).collect(),
            abridged: Abridged(packed),
        }
    }
}

/// The figures and findings of a code object's kernels, from a scan that kept the code.
pub fn check_code(mut object: CodeObject) -> Vec<Summary> {
    object.read_code(0..object.kernels.len());
    let kernels = object.kernels.iter();
    kernels.map(|it| Summary::of(&it.descriptor)).collect()
}

/// Each row's [`Facts::abridged`]. Only a comparison reads them, so they are kept packed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Abridged(#[serde(with = "serde_bytes")] Vec<u8>);

impl Abridged {
    pub fn unpack(&self) -> Vec<Facts> {
        postcard::from_bytes(&self.0).expect("these are the bytes that `Checked::new` packed")
    }
}
