//! What the user opened as one thing: a file, a folder or a paste. Edits are kept in documents.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use kdscope_binary::{CodeObject, Elf, NoticeKind};
use kdscope_engine::{self as engine, Gap, KernelView, LaunchFile, Plan};
use kdscope_library::Name;
use kdscope_model::descriptor::{Descriptor, printable};
use kdscope_model::target::Target;

use crate::handle::DiskFile;
use crate::ids::{BuildId, FileId, KernelId};
use crate::paste::Reading;
use crate::shared::Shared;

/// The engine's build, with what only the page knows about it.
#[derive(Clone, Debug)]
pub struct Build {
    pub id: BuildId,
    /// Numbered, if another open build has the same.
    pub title: String,
    pub is_folder: bool,
    pub engine: engine::Build,
    /// Set where `kdscope open` serves it: its title there, which no other has.
    pub(crate) served_as: Option<String>,
    /// By the number of the file. A paste has none.
    disks: Rc<[DiskFile]>,
    /// Of each file whose listing has begun, in bytes.
    pub(crate) sizes: BTreeMap<usize, u64>,
    /// Those that are yet to be read. Its listing waits for them.
    pub(crate) launch_files: Shared<Vec<LaunchFile>>,
    /// Set where the kernels came from text.
    pub(crate) reading: Option<Shared<Reading>>,
    /// How many files' names are still being demangled.
    pub(crate) indexing: usize,
    /// What the user chose to read an unknown processor as.
    pub(crate) read_as: Option<Target>,
}

impl Build {
    pub(crate) fn of_file(id: BuildId, disk: Option<DiskFile>) -> Self {
        let title = disk.as_ref().map_or("Pasted text", |disk| &disk.name);
        let mut build = Self::new(id, printable(title).into(), disk.into_iter().collect());
        build.engine.add_file(&build.title);
        build
    }

    pub(crate) fn of_folder(id: BuildId, title: &str, disks: Vec<DiskFile>) -> Self {
        let mut build = Self::new(id, printable(title).into(), disks.into());
        build.is_folder = true;
        for disk in build.disks.iter() {
            build
                .engine
                .add_file_of_folder(&printable(&(disk.folder.clone() + &disk.name)));
        }
        build.launch_files = Shared::new(build.engine.launch_files());
        build
    }

    fn new(id: BuildId, title: String, disks: Rc<[DiskFile]>) -> Self {
        Self {
            id,
            title,
            is_folder: false,
            served_as: None,
            engine: engine::Build::new(Plan::progressive()),
            disks,
            sizes: BTreeMap::new(),
            launch_files: Shared::default(),
            reading: None,
            indexing: 0,
            read_as: None,
        }
    }

    pub(crate) fn disk(&self, file: FileId) -> Option<&DiskFile> {
        self.disks.get(file.number)
    }

    pub(crate) fn has_same_files(&self, other: &Self) -> bool {
        self.disks == other.disks
    }

    pub(crate) fn file(&self, number: usize) -> FileId {
        FileId {
            build: self.id,
            number,
        }
    }

    /// A folder's files keep their paths, by which a comparison tells namesakes apart.
    pub(crate) fn retitle(&mut self, title: String) {
        if !self.is_folder {
            self.engine.rename(0, &title);
        }
        self.title = title;
    }

    pub fn file_title(&self, file: FileId) -> &str {
        self.engine.file(file.number).name()
    }

    pub fn files_with_kernels(&self) -> usize {
        self.engine
            .files()
            .filter(|file| file.has_descriptors())
            .count()
    }

    pub fn compilers(&self) -> BTreeSet<String> {
        let objects = self.engine.files().flat_map(|file| file.code_objects());
        // A library's objects repeat one producer hundreds of times.
        let mut headers = Vec::from_iter(objects.filter_map(|object| object.elf.as_ref()));
        headers.dedup_by_key(|elf| &elf.producer);
        headers.into_iter().filter_map(Elf::compiler).collect()
    }

    /// What there is to say about each file, and whether that is a problem. A folder's files with no code are only counted.
    pub fn notices(&self) -> impl Iterator<Item = (&str, String, bool)> {
        let files = self
            .engine
            .files()
            .filter(|it| !(self.is_folder && it.holds_no_code()));
        let of_files = files.flat_map(|file| {
            file.notices().map(|notice| {
                let rule = match notice.kind {
                    NoticeKind::MissingDescriptor => "missing-descriptor: ",
                    _ => "",
                };
                (
                    file.name(),
                    format!("{rule}{notice}"),
                    notice.kind.is_problem(),
                )
            })
        });
        // Every other gap has its file's notice, or the line about reading.
        let gaps = self.engine.gaps().into_iter();
        let unknown = gaps.filter(|gap| matches!(gap, Gap::UnknownProcessor(_)));
        of_files.chain(unknown.map(|gap| (&*self.title, gap.to_string(), true)))
    }

    /// Whether more kernels may come.
    pub fn is_listing(&self) -> bool {
        self.engine.files().any(|file| file.is_listing())
    }

    pub(crate) fn are_names_indexed(&self) -> bool {
        self.indexing == 0 && !self.is_listing()
    }

    fn id_of(&self, kernel: KernelView) -> KernelId {
        KernelId {
            build: self.id,
            key: kernel.key,
        }
    }

    pub fn kernels(&self) -> impl Iterator<Item = KernelId> {
        self.engine.kernels().map(|kernel| self.id_of(kernel))
    }

    pub fn kernel(&self, id: KernelId) -> Option<KernelView<'_>> {
        self.engine.kernel(id.key)
    }

    pub fn name(&self, id: KernelId) -> Option<&Name> {
        Some(self.kernel(id)?.name())
    }

    /// `None` for a processor that kdscope does not know.
    pub fn target(&self, id: KernelId) -> Option<Target> {
        self.kernel(id)?.target().known()
    }

    pub fn target_name(&self, id: KernelId) -> String {
        let target = self.target(id);
        target.map_or("unknown processor".into(), |target| target.to_string())
    }

    pub fn code_object(&self, id: KernelId) -> Option<&CodeObject> {
        self.kernel(id)?.code_object()
    }

    /// The file and the containers that a kernel is in.
    pub fn place(&self, id: KernelId) -> String {
        self.kernel(id).map(KernelView::place).unwrap_or_default()
    }

    /// A kernel for each target that its file has it for, itself included.
    pub fn copies(&self, id: KernelId) -> Vec<KernelId> {
        let Some(own) = self.kernel(id) else {
            return Vec::new();
        };
        // A name can recur in several bundles: take each target's nearest copy.
        let distance = |KernelView { key, .. }: KernelView| {
            (
                key.object.abs_diff(id.key.object),
                key.index.abs_diff(id.key.index),
            )
        };
        let mut copies: Vec<KernelView> = Vec::new();
        for copy in self
            .engine
            .kernels_of(id.file().number)
            .filter(|it| it.name() == own.name())
        {
            match copies.iter_mut().find(|it| it.target() == copy.target()) {
                Some(nearest) if distance(copy) < distance(*nearest) => *nearest = copy,
                Some(_) => {}
                None => copies.push(copy),
            }
        }
        copies.into_iter().map(|copy| self.id_of(copy)).collect()
    }

    /// The kernel of this one's name and target, or failing that of its name, or else the first.
    pub(crate) fn counterpart(&self, other: &Descriptor) -> Option<KernelId> {
        let namesakes = self
            .engine
            .kernels()
            .filter(|it| it.name().symbol() == other.facts.name);
        let best = namesakes.min_by_key(|it| it.target().known() != Some(other.target));
        best.map(|it| self.id_of(it)).or(self.kernels().next())
    }
}
