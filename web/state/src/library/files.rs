use std::collections::BTreeMap;

use kdscope_core::descriptor::Descriptor;
use kdscope_core::library::{Row, Summary};

use super::build::{Build, Folder};
use super::file::File;
use crate::document::Document;
use crate::ids::{BuildId, FileId, KernelId};
use crate::shared::Shared;

/// The open files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Library {
    files: Shared<BTreeMap<FileId, Shared<File>>>,
    folders: Shared<BTreeMap<BuildId, Folder>>,
    /// The kernels that the user has changed: their figures, and whether their bytes differ.
    followed: Shared<BTreeMap<KernelId, (Summary, bool)>>,
}

impl Library {
    /// In the order in which they were opened.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Shared<File>> + Clone {
        self.files.values()
    }

    pub fn file(&self, id: FileId) -> Option<&Shared<File>> {
        self.files.get(&id)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// A kernel's figures, with its edits.
    pub fn summary(&self, id: KernelId) -> Option<&Summary> {
        let followed = self.followed.get(&id).map(|(summary, _)| summary);
        followed.or(Some(&self.file(id.file)?.row(id)?.summary))
    }

    /// Every kernel in order, and its row with its edits.
    pub(super) fn rows(&self) -> (Vec<KernelId>, Vec<Row>) {
        let count = self.files().map(|file| file.kernel_count()).sum();
        let mut both = (Vec::with_capacity(count), Vec::with_capacity(count));
        self.files().for_each(|file| both.extend(file.table_rows()));
        let (ids, mut rows): (Vec<KernelId>, Vec<Row>) = both;
        for (id, &followed) in self.followed.iter() {
            if let Ok(place) = ids.binary_search(id) {
                let row = &mut rows[place];
                (row.summary, row.is_edited) = followed;
            }
        }
        (ids, rows)
    }

    pub(crate) fn builds(&self) -> Vec<Build> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for file in self.files() {
            files.entry(file.build).or_default().push(file.clone());
        }
        let build = |(id, files)| Build {
            id,
            files,
            folder: self.folder(id).cloned(),
        };
        files.into_iter().map(build).collect()
    }

    pub(crate) fn has_build(&self, id: BuildId) -> bool {
        self.files().any(|file| file.build == id)
    }

    pub(crate) fn folder(&self, id: BuildId) -> Option<&Folder> {
        self.folders.get(&id)
    }

    pub(crate) fn folder_mut(&mut self, id: BuildId) -> Option<&mut Folder> {
        self.folder(id)?;
        self.folders.make_mut().get_mut(&id)
    }

    pub(crate) fn add_folder(&mut self, id: BuildId, folder: Folder) {
        self.folders.make_mut().insert(id, folder);
    }

    pub(crate) fn file_mut(&mut self, id: FileId) -> Option<&mut File> {
        self.file(id)?;
        self.files.make_mut().get_mut(&id).map(Shared::make_mut)
    }

    pub(crate) fn add(&mut self, mut file: Shared<File>) {
        if let Some(mut title) = self.folder(file.build).map(|it| it.title.clone()) {
            // Its files keep their paths, by which a comparison tells namesakes apart.
            if !self.has_build(file.build) {
                title = self.free_title(&title);
                self.folder_mut(file.build)
                    .into_iter()
                    .for_each(|it| it.title.clone_from(&title));
            }
        } else {
            file.make_mut().title = self.free_title(&file.title);
        }
        self.files.make_mut().insert(file.id, file);
    }

    /// Numbered, if an open file or folder has it already.
    fn free_title(&self, title: &str) -> String {
        let builds = self.builds();
        let numbered = (2..).map(|number| format!("{title} ({number})"));
        let mut titles = [title.into()].into_iter().chain(numbered);
        let free = titles.find(|title| builds.iter().all(|build| build.title() != title));
        free.unwrap_or_default()
    }

    pub(crate) fn remove(&mut self, id: FileId) -> Option<Shared<File>> {
        self.followed.make_mut().retain(|it, _| it.file != id);
        self.files.make_mut().remove(&id)
    }

    /// Gives a kernel's row the figures of its document, while that differs from the file.
    pub(crate) fn follow(&mut self, id: KernelId, document: &Document) {
        let Some(file) = self.file(id.file) else {
            return;
        };
        // A row keeps its own target, whatever its document is being read as.
        let mut version = Descriptor::clone(document.current());
        version.target = file.target(id).unwrap_or(version.target);
        if version != **document.original() {
            let followed = (Summary::of(&version), document.is_edited());
            self.followed.make_mut().insert(id, followed);
        } else if self.followed.contains_key(&id) {
            self.followed.make_mut().remove(&id);
        }
    }
}
