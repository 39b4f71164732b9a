//! The work that the worker has, or is yet to get.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use kdscope_engine::{Depth, LaunchFile};
use kdscope_model::crash::ProgramCounter;
use kdscope_model::listing::Listing;
use kdscope_text::Options;

use crate::document::DocumentId;
use crate::handle::DiskFile;
use crate::library::{BuildId, FileId, KernelId};
use crate::paste::JobInput;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobId(pub(crate) u32);

/// What a job's replies are about.
#[derive(Clone, Debug)]
pub enum Task {
    Read(FileId, Depth),
    ReadLaunch(BuildId, LaunchFile),
    Checksum(FileId),
    Details(KernelId),
    Listing(KernelId),
    Stop(KernelId, Rc<ProgramCounter>),
    Align([Arc<Listing>; 2]),
    /// Of this name.
    ReadSource(String),
    ReadText(TextRequest),
    /// A text whose result is not wanted. Letting it finish is cheaper than a new worker.
    StaleText,
    Assemble(DocumentId, Rc<str>),
    Save {
        name: String,
        /// The edited kernels that it holds, with their bytes.
        edits: Vec<(KernelId, Vec<u8>)>,
    },
}

impl Task {
    pub fn goes_through_file(&self) -> bool {
        matches!(self, Self::Read(..) | Self::Checksum(_))
    }
}

#[derive(Clone, Debug)]
pub struct TextRequest {
    pub text: JobInput,
    pub options: Options,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Pasted whole: the box has done its job.
    Pasted,
    /// Typed in the box, which stays.
    Typed,
    /// The text of this document, read another way.
    Again(DocumentId),
    /// The contents of a file that is being opened.
    File(FileId),
}

#[derive(Clone, Debug, Default)]
pub struct Jobs {
    pub running: BTreeMap<JobId, Task>,
    /// Texts are read one at a time.
    pub texts: VecDeque<TextRequest>,
    pub sources: VecDeque<DiskFile>,
    /// The files that have had their [`Task::Checksum`].
    pub checksummed: BTreeSet<FileId>,
    /// The kernels whose [`Task::Stop`] failed.
    pub unreadable: BTreeSet<KernelId>,
}

impl Jobs {
    pub fn count(&self, is_kind: impl Fn(&Task) -> bool) -> usize {
        self.running.values().filter(|task| is_kind(task)).count()
    }
}
