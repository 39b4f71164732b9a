//! The kernels of one file or one paste, as they were read. Edits are kept in documents.

mod intake;
mod progress;
mod tabulating;

use std::collections::BTreeSet;
use std::rc::Rc;

use kdscope_core::binary::{CodeObject, KernelRef, Location};
use kdscope_core::descriptor::{Descriptor, ProcessorSource, printable};
use kdscope_core::library::Name;
use kdscope_core::target::Target;
use kdscope_protocol::{Abridged, Row};

use crate::handle::DiskFile;
use crate::ids::{BuildId, FileId, KernelId};
use crate::paste::Reading;
use crate::shared::Shared;
pub use progress::{Pass, Progress};

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_damage: bool,
}

/// A code object, or one descriptor of a text. Groups let a file grow without copying its rows.
#[derive(Clone, Debug)]
struct Group {
    /// `None` for a processor that kdscope does not know.
    target: Option<Target>,
    rows: Vec<Row>,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Object(CodeObject, Option<Abridged>),
    Text(Descriptor),
}

#[derive(Clone, Debug)]
pub struct File {
    pub id: FileId,
    pub build: BuildId,
    /// Its path in a folder, or else its name, numbered if another open file has the same.
    pub title: String,
    pub progress: Progress,
    pub notices: Vec<Notice>,
    /// `None` for pasted text.
    pub(crate) disk: Option<DiskFile>,
    /// In bytes, once its listing has begun.
    pub(crate) size: u64,
    /// Set where the kernels came from text.
    pub(crate) reading: Option<Shared<Reading>>,
    pub(crate) names: Vec<Rc<Name>>,
    pub(crate) are_names_indexed: bool,
    /// What the user chose to read an unknown processor as.
    pub(crate) read_as: Option<Target>,
    pub(super) compilers: BTreeSet<Rc<str>>,
    groups: Vec<Rc<Group>>,
}

impl File {
    pub(crate) fn new(id: FileId, disk: Option<DiskFile>) -> Self {
        let name = (disk.as_ref()).map_or("Pasted text".into(), |it| it.folder.clone() + &it.name);
        Self {
            id,
            build: BuildId(id.0),
            title: printable(&name).into(),
            progress: Progress::Listing(0),
            notices: Vec::new(),
            disk,
            size: 0,
            reading: None,
            names: Vec::new(),
            are_names_indexed: false,
            read_as: None,
            compilers: BTreeSet::new(),
            groups: Vec::new(),
        }
    }

    pub fn is_damaged(&self) -> bool {
        self.notices.iter().any(|notice| notice.is_damage)
    }

    /// Whether it leaves the processor of a kernel unsaid, so that one was assumed.
    pub fn assumes_processor(&self) -> bool {
        self.groups.iter().any(|group| match &group.source {
            Source::Object(object, _) => object.processor == ProcessorSource::Assumed,
            Source::Text(descriptor) => descriptor.facts.processor == ProcessorSource::Assumed,
        })
    }

    pub fn kernels(&self) -> impl Iterator<Item = KernelId> {
        self.rows().map(|(id, ..)| id)
    }

    pub(crate) fn kernel_count(&self) -> usize {
        self.groups.iter().map(|group| group.rows.len()).sum()
    }

    /// One may come more than once.
    pub(crate) fn targets(&self) -> impl Iterator<Item = Target> {
        let groups = self.groups.iter().filter(|group| !group.rows.is_empty());
        groups.filter_map(|group| group.target)
    }

    /// Where each code object is, and how many kernels it has.
    pub(crate) fn objects(&self) -> Vec<(Location, usize)> {
        let object = |group: &Rc<Group>| match &group.source {
            Source::Object(object, _) => Some((object.location.clone(), group.rows.len())),
            Source::Text(_) => None,
        };
        self.groups.iter().filter_map(object).collect()
    }

    pub fn name(&self, id: KernelId) -> Option<&Name> {
        Some(&self.names[self.row(id)?.name as usize])
    }

    pub fn target(&self, id: KernelId) -> Option<Target> {
        self.group(id)?.target
    }

    pub fn target_name(&self, id: KernelId) -> String {
        let target = self.target(id);
        target.map_or("unknown processor".into(), |target| target.to_string())
    }

    pub fn code_object(&self, id: KernelId) -> Option<&CodeObject> {
        match &self.group(id)?.source {
            Source::Object(object, _) => Some(object),
            Source::Text(_) => None,
        }
    }

    /// The file and the containers that a kernel is in.
    pub fn place(&self, id: KernelId) -> String {
        match self.code_object(id).map(|object| &*object.location.place) {
            None | Some("") => self.title.clone(),
            Some(place) => format!("{} › {}", self.title, printable(place)),
        }
    }

    /// A kernel for each target that the file has it for, itself included.
    pub fn copies(&self, id: KernelId) -> Vec<KernelId> {
        let name = self.row(id).map(|row| row.name);
        // A name can recur in several bundles: take each target's nearest copy.
        let distance = |copy: KernelId| (copy.group.abs_diff(id.group), copy != id);
        let mut copies: Vec<(KernelId, Option<Target>)> = Vec::new();
        for (copy, group, _) in self.rows().filter(|(.., row)| Some(row.name) == name) {
            match copies
                .iter_mut()
                .find(|(_, target)| *target == group.target)
            {
                Some((nearest, _)) if distance(copy) < distance(*nearest) => *nearest = copy,
                Some(_) => {}
                None => copies.push((copy, group.target)),
            }
        }
        copies.into_iter().map(|(copy, _)| copy).collect()
    }

    /// The kernel of this one's name and target, or failing that of its name, or else the first.
    pub(crate) fn counterpart(&self, other: &Descriptor) -> Option<KernelId> {
        let is_namesake = |row: &Row| self.names[row.name as usize].symbol() == other.facts.name;
        let namesakes = self.rows().filter(|(.., row)| is_namesake(row));
        let best = namesakes.min_by_key(|(_, group, _)| group.target != Some(other.target));
        best.map(|(id, ..)| id).or(self.kernels().next())
    }

    /// How the worker finds a kernel in the file.
    pub(crate) fn kernel_ref(&self, id: KernelId) -> Option<KernelRef> {
        let (location, bytes) = (&self.code_object(id)?.location, &self.row(id)?.bytes);
        Some(KernelRef::new(
            location.clone(),
            id.index as usize,
            bytes.clone(),
        ))
    }

    /// A kernel as it was listed. One from a binary lacks its metadata.
    pub(crate) fn descriptor(&self, id: KernelId) -> Option<Descriptor> {
        match &self.group(id)?.source {
            Source::Object(object, _) => self.row(id)?.descriptor(object, self.name(id)?.symbol()),
            Source::Text(descriptor) => Some(descriptor.clone()),
        }
    }

    fn rows(&self) -> impl Iterator<Item = (KernelId, &Group, &Row)> {
        let file = self.id;
        (0..).zip(&self.groups).flat_map(move |(group, contents)| {
            let rows = (0..).zip(&contents.rows);
            rows.map(move |(index, row)| (KernelId { file, group, index }, &**contents, row))
        })
    }

    pub(super) fn row(&self, id: KernelId) -> Option<&Row> {
        self.group(id)?.rows.get(id.index as usize)
    }

    fn group(&self, id: KernelId) -> Option<&Group> {
        self.groups.get(id.group as usize).map(Rc::as_ref)
    }
}
