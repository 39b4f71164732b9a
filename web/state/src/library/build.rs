//! What the user opened as one thing: a file, or a folder of them.

use std::rc::Rc;

use kdscope_core::binary::Census;

use super::file::File;
use crate::ids::BuildId;
use crate::shared::Shared;

/// What became of the files of a folder that gave no kernels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folder {
    pub title: String,
    pub census: Census,
    /// A line for each fault, which starts with its file's path.
    pub damage: Vec<String>,
    /// How many files Cancel left unread.
    pub unread: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Build {
    pub id: BuildId,
    /// Those that have kernels; at least one.
    pub files: Vec<Shared<File>>,
    pub folder: Option<Folder>,
}

impl Build {
    pub fn title(&self) -> &str {
        (self.folder.as_ref()).map_or(&self.files[0].title, |folder| &folder.title)
    }

    pub fn compilers(&self) -> Vec<Rc<str>> {
        let mut compilers = Vec::from_iter(self.files.iter().flat_map(|it| it.compilers.clone()));
        compilers.sort();
        compilers.dedup();
        compilers
    }

    pub fn is_damaged(&self) -> bool {
        self.folder.as_ref().is_some_and(|it| !it.damage.is_empty())
            || self.files.iter().any(|file| file.is_damaged())
    }

    /// Whether Cancel left kernels or their figures unread.
    pub fn is_cut_short(&self) -> bool {
        self.folder.as_ref().is_some_and(|it| it.unread > 0)
            || self.files.iter().any(|file| file.is_cut_short())
    }
}
