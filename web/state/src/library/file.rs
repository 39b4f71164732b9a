//! The kernels of one file or one paste, as they were read. Edits are kept in documents.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use kdscope_core::analysis::{self, Finding};
use kdscope_core::binary::{self, CodeObject, KernelRef, Location, NoticeKind};
use kdscope_core::descriptor::{Descriptor, ProcessorSource, printable};
use kdscope_core::library::{self, Name, RowTarget, Summary};
use kdscope_core::target::Target;
use kdscope_protocol::{Abridged, Batch, Checked, Object, Row};
use serde::{Deserialize, Serialize};

use super::build::BuildId;
use super::list::Pass;
use crate::handle::DiskFile;
use crate::paste::Reading;
use crate::shared::Shared;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub(crate) u32);

/// A kernel's place among the open files. These sort in the order of the files' bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KernelId {
    pub file: FileId,
    pub(super) group: u32,
    pub(super) index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// Kernels are being found, and this many bytes are dealt with.
    Listing(u64),
    /// The file turned out to be text.
    ReadingText,
    /// Every kernel is listed, and this many code objects have had their metadata read.
    Checking(u64),
    /// This many code objects have had their code read, and every check run.
    ReadingCode(u64),
    Done,
    ListingCancelled,
    CheckingCancelled,
    CodeCancelled,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_damage: bool,
}

impl Notice {
    /// One for each kernel that only the metadata has, other than those `known` from the listing.
    fn of_missing(object: &CodeObject, known: &[String]) -> Vec<Self> {
        let known: BTreeSet<_> = known.iter().collect();
        let place = match &*object.location.place {
            "" => String::new(),
            place => format!("{}: ", printable(place)),
        };
        let names = object.missing.iter().filter(|name| !known.contains(name));
        let notice = |finding: Finding| Self {
            text: format!("{place}{}: {}", finding.id, finding.message),
            is_damage: true,
        };
        names
            .map(|name| notice(analysis::missing_descriptor(name)))
            .collect()
    }
}

/// A code object, or one descriptor of a text. Groups let a file grow without copying its rows.
#[derive(Clone, Debug)]
pub(super) struct Group {
    /// `None` for a processor that kdscope does not know.
    pub target: Option<Target>,
    pub rows: Vec<Row>,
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
    /// Set where the kernels came from text.
    pub(crate) reading: Option<Shared<Reading>>,
    pub(crate) names: Vec<Rc<Name>>,
    pub(crate) are_names_indexed: bool,
    /// What the user chose to read an unknown processor as.
    pub(crate) read_as: Option<Target>,
    pub(super) compilers: BTreeSet<Rc<str>>,
    pub(super) groups: Vec<Rc<Group>>,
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
            reading: None,
            names: Vec::new(),
            are_names_indexed: false,
            read_as: None,
            compilers: BTreeSet::new(),
            groups: Vec::new(),
        }
    }

    /// Whether more kernels may come.
    pub fn is_listing(&self) -> bool {
        matches!(self.progress, Progress::Listing(_) | Progress::ReadingText)
    }

    pub fn is_reading(&self) -> bool {
        self.pass().is_some()
    }

    pub(crate) fn pass(&self) -> Option<Pass> {
        match self.progress {
            Progress::Listing(_) | Progress::ReadingText => Some(Pass::Listing),
            Progress::Checking(_) => Some(Pass::Metadata),
            Progress::ReadingCode(_) => Some(Pass::Code),
            _ => None,
        }
    }

    pub(crate) fn is_cut_short(&self) -> bool {
        matches!(
            self.progress,
            Progress::ListingCancelled | Progress::CheckingCancelled
        )
    }

    /// Whether all but its code is read.
    pub fn lacks_code(&self) -> bool {
        matches!(
            self.progress,
            Progress::ReadingCode(_) | Progress::CodeCancelled
        )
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

    /// How far the present stage of reading has come.
    pub fn percent(&self) -> u64 {
        let (done, all) = match self.progress {
            Progress::Listing(bytes) => (bytes, self.disk.as_ref().map_or(0, |disk| disk.size)),
            Progress::Checking(objects) | Progress::ReadingCode(objects) => {
                (objects, self.groups.len() as u64)
            }
            _ => (0, 0),
        };
        done * 100 / all.max(1)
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

    /// Every kernel as the core's tables take it.
    pub(super) fn table_rows(&self) -> impl Iterator<Item = (KernelId, library::Row)> {
        let mut file = Rc::<str>::from(&*self.title);
        (0..).zip(&self.groups).flat_map(move |(group, contents)| {
            let target = match &contents.source {
                Source::Object(object, _) => {
                    // The rows of one member of a wheel share its path.
                    let own = object.location.file(&self.title);
                    if *file != *own {
                        file = own.into();
                    }
                    RowTarget::new(object.target, object.processor)
                }
                Source::Text(descriptor) => descriptor.into(),
            };
            let file = file.clone();
            (0..).zip(&contents.rows).map(move |(index, row)| {
                let id = KernelId {
                    file: self.id,
                    group,
                    index,
                };
                let name = self.names[row.name as usize].clone();
                (
                    id,
                    library::Row::new(file.clone(), name, target, row.summary),
                )
            })
        })
    }

    /// Every kernel, with all the facts that a comparison reads.
    pub(crate) fn side(&self) -> Vec<(KernelId, (library::Row, Descriptor))> {
        let mut facts = self.groups.iter().flat_map(|group| {
            let abridged = match &group.source {
                Source::Object(_, Some(abridged)) => abridged.unpack(),
                _ => Vec::new(),
            };
            let padded = abridged
                .into_iter()
                .map(Some)
                .chain(std::iter::repeat(None));
            padded.take(group.rows.len())
        });
        let complete = |(id, row)| {
            let (descriptor, facts) = (self.descriptor(id), facts.next()?);
            let mut descriptor = descriptor?;
            if let Some(mut facts) = facts {
                facts.name = descriptor.facts.name;
                descriptor.facts = facts;
            }
            Some((id, (row, descriptor)))
        };
        self.table_rows().filter_map(complete).collect()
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

/// Taking in what the worker reads.
impl File {
    pub(crate) fn add_batch(&mut self, batch: Batch) {
        let names = batch.names.into_iter().map(Name::new);
        self.names.extend(names.map(Rc::new));
        for Object { facts, rows } in batch.objects {
            self.notices.extend(Notice::of_missing(&facts, &[]));
            let is_known = !matches!(facts.processor, ProcessorSource::Unknown(_));
            self.groups.push(Rc::new(Group {
                target: is_known.then_some(facts.target),
                rows,
                source: Source::Object(facts, None),
            }));
        }
        self.add_notices(batch.notices);
        self.progress = Progress::Listing(batch.progress);
    }

    pub(crate) fn add_checks(&mut self, checked: Checked) {
        if let Some(group) = self.groups.get_mut(checked.object).map(Rc::make_mut)
            && let Source::Object(object, abridged) = &mut group.source
        {
            self.notices
                .extend(Notice::of_missing(&checked.facts, &object.missing));
            let producer = checked
                .facts
                .elf
                .as_ref()
                .and_then(|elf| elf.producer.as_ref());
            let compiler = producer.and_then(|producer| producer.split(" (").next());
            self.compilers
                .extend(compiler.map(|it| printable(it).into()));
            (*object, *abridged) = (checked.facts, Some(checked.abridged));
            for (row, summary) in group.rows.iter_mut().zip(checked.summaries) {
                row.summary = summary;
            }
        }
        self.progress = Progress::Checking(checked.object as u64 + 1);
    }

    pub(crate) fn add_findings(&mut self, object: usize, summaries: Vec<Summary>) {
        if let Some(group) = self.groups.get_mut(object).map(Rc::make_mut) {
            for (row, summary) in group.rows.iter_mut().zip(summaries) {
                row.summary = summary;
            }
        }
        self.progress = Progress::ReadingCode(object as u64 + 1);
    }

    /// Moves on once a job on the file has ended well.
    pub(crate) fn finish_pass(&mut self) {
        self.progress = match self.progress {
            Progress::ReadingText => Progress::ReadingText,
            Progress::Checking(_) if self.kernel_count() > 0 => Progress::ReadingCode(0),
            _ => Progress::Done,
        };
    }

    pub(crate) fn add_notices(&mut self, notices: Vec<binary::Notice>) {
        self.notices.extend(notices.iter().map(|notice| Notice {
            text: notice.to_string(),
            is_damage: notice.kind != NoticeKind::NoDescriptors,
        }));
    }

    pub(crate) fn add_text(&mut self, descriptors: Vec<Descriptor>, reading: Shared<Reading>) {
        let mut places = BTreeMap::new();
        for descriptor in descriptors {
            let place = places.entry(descriptor.facts.name.clone());
            let name = *place.or_insert_with_key(|symbol| {
                self.names.push(Rc::new(Name::new(symbol.clone())));
                self.names.len() as u32 - 1
            });
            let summary = Summary::of(&descriptor);
            self.groups.push(Rc::new(Group {
                target: Some(descriptor.target),
                rows: vec![Row::new(name, &descriptor, summary)],
                source: Source::Text(descriptor),
            }));
        }
        self.reading = Some(reading);
        self.progress = Progress::Done;
    }

    pub(crate) fn fail(&mut self, text: String) {
        let is_damage = true;
        self.notices.insert(0, Notice { text, is_damage });
        self.progress = Progress::Done;
    }

    pub(crate) fn cancel(&mut self) {
        self.progress = match self.progress {
            Progress::Listing(_) | Progress::ReadingText => Progress::ListingCancelled,
            Progress::Checking(_) => Progress::CheckingCancelled,
            Progress::ReadingCode(_) => Progress::CodeCancelled,
            ended => ended,
        };
    }
}
