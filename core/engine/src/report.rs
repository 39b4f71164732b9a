//! What a pass tells its build.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_binary::{CodeObject, Notice};
use kdscope_library::{Baseline, Name, Row, Summary};
use kdscope_model::analysis;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_text::Paste;

use super::{Depth, Plan};

/// News of one file, for [`Build::take`](super::Build::take).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Report {
    /// The kernels of one code object or text.
    Kernels(Box<Kernels>),
    /// How a text was read, without its descriptors; and why it does not give all that it is about.
    Text(Box<Paste>, Option<Notice>),
    /// Part of the file gave no descriptors.
    Notice(Notice),
    /// How far the pass has come, in percent.
    Progress(u8),
    /// A file of a folder is of a kind that holds no code.
    PassedOver,
    /// The pass has gone through the file.
    Finished(Depth),
    /// The file cannot be read, or no longer. This is the cause.
    Failed(String),
}

/// What a [`Work`](super::Work) came to.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Kernels {
    pub(super) number: usize,
    pub(super) object: Object,
    /// `None` from a later pass, whose kernels keep the names that they have.
    pub(super) new_names: Option<Vec<Arc<Name>>>,
}

impl Report {
    pub(super) fn object(number: usize, object: Object, new_names: Option<Vec<Arc<Name>>>) -> Self {
        Self::Kernels(Box::new(Kernels {
            number,
            object,
            new_names,
        }))
    }

    /// A baseline as one file, with an object for each file that it recorded.
    pub(super) fn of_baseline(baseline: Baseline, plan: &Plan) -> Vec<Self> {
        let (mut reports, mut names) = (Vec::new(), 0..);
        for kernels in baseline.kernels.chunk_by(|a, b| a.0.file == b.0.file) {
            let kernel = |((index, (row, descriptor)), name): ((u32, &(Row, _)), u32)| Kernel {
                index,
                name,
                summary: row.summary,
                address: None,
                stored: Stored::new(descriptor, None),
            };
            let object = Object {
                header: None,
                recorded_file: Some(String::from(&*kernels[0].0.file)),
                kernels: (0..).zip(kernels).zip(&mut names).map(kernel).collect(),
                descriptors: kernels.len(),
                selected: kernels.len(),
                of_unknown_processor: 0,
                unread_code: None,
            };
            let new_names = kernels.iter().map(|(row, _)| row.name.clone()).collect();
            reports.push(Self::object(reports.len(), object, Some(new_names)));
        }
        reports.push(Self::Finished(plan.depth));
        reports
    }

    /// How many kernels it brings.
    pub fn kernels(&self) -> usize {
        match self {
            Self::Kernels(kernels) => kernels.object.selected,
            _ => 0,
        }
    }
}

/// A code object, or the descriptors of a text.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Object {
    /// Without its kernels; `None` for a text.
    pub header: Option<CodeObject>,
    /// In a baseline, the file that it stands for. Its figures are then as recorded.
    pub recorded_file: Option<String>,
    /// In the order of their indices.
    pub kernels: Vec<Kernel>,
    /// How many it has, selected or not.
    pub descriptors: usize,
    pub selected: usize,
    pub of_unknown_processor: usize,
    pub unread_code: Option<String>,
}

impl Object {
    pub fn kernel(&self, index: u32) -> Option<&Kernel> {
        let place = self.kernels.binary_search_by_key(&index, |it| it.index);
        Some(&self.kernels[place.ok()?])
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Kernel {
    /// In its code object.
    pub index: u32,
    /// The number of its name in the file.
    pub name: u32,
    pub summary: Summary,
    /// That of its descriptor, in a linked file.
    pub address: Option<u64>,
    pub stored: Stored,
}

/// A library has tens of thousands of kernels, and for nearly all of them the bytes say enough.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Stored {
    Bytes(
        Layout,
        #[cfg_attr(feature = "serde", serde(with = "serde_bytes"))] Vec<u8>,
    ),
    Whole(Box<Descriptor>),
}

impl Stored {
    /// With `object`, only the bytes are kept if a comparison needs no more than those and the object's header.
    pub fn new(descriptor: &Descriptor, object: Option<&CodeObject>) -> Self {
        let is_as_built = |object: &CodeObject| {
            (object.target, object.processor) == (descriptor.target, descriptor.facts.processor)
        };
        match object.is_some_and(is_as_built) && !analysis::is_compared_by_facts(descriptor) {
            true => Self::Bytes(descriptor.layout(), descriptor.bytes().into()),
            false => Self::Whole(descriptor.clone().into()),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(_, bytes) => bytes,
            Self::Whole(descriptor) => descriptor.bytes(),
        }
    }
}
