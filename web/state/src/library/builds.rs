use std::collections::BTreeMap;

use kdscope_library::{Row, Summary};
use kdscope_model::descriptor::Descriptor;

use super::build::Build;
use crate::document::Document;
use crate::ids::{BuildId, KernelId};
use crate::shared::Shared;

/// The open builds. Each has a kernel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Library {
    builds: Shared<BTreeMap<BuildId, Shared<Build>>>,
    /// The kernels that the user has changed: their figures, and whether their bytes differ.
    followed: Shared<BTreeMap<KernelId, (Summary, bool)>>,
}

impl Library {
    /// In the order in which they were opened.
    pub fn builds(&self) -> impl ExactSizeIterator<Item = &Shared<Build>> + Clone {
        self.builds.values()
    }

    pub fn build(&self, id: BuildId) -> Option<&Shared<Build>> {
        self.builds.get(&id)
    }

    pub fn is_empty(&self) -> bool {
        self.builds.is_empty()
    }

    pub fn has_several_files(&self) -> bool {
        self.builds.len() > 1 || self.builds().any(|build| build.is_folder)
    }

    /// A kernel's figures, with its edits.
    pub fn summary(&self, id: KernelId) -> Option<&Summary> {
        let followed = self.followed.get(&id).map(|(summary, _)| summary);
        followed.or(Some(self.build(id.build)?.kernel(id)?.summary()))
    }

    /// Every kernel in order, and its row with its edits.
    pub(super) fn rows(&self) -> (Vec<KernelId>, Vec<Row>) {
        let count = self.builds().map(|build| build.engine.kernel_count()).sum();
        let mut both = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (&build, open) in self.builds.iter() {
            let rows = open.engine.rows();
            both.extend(rows.map(|(kernel, row)| {
                (
                    KernelId {
                        build,
                        key: kernel.key,
                    },
                    row,
                )
            }));
        }
        let (ids, mut rows): (Vec<KernelId>, Vec<Row>) = both;
        for (id, &followed) in self.followed.iter() {
            if let Ok(place) = ids.binary_search(id) {
                let row = &mut rows[place];
                let stage = row.summary.stage.max(followed.0.stage);
                (row.summary, row.is_edited) = followed;
                row.summary.stage = stage;
            }
        }
        (ids, rows)
    }

    pub(crate) fn build_mut(&mut self, id: BuildId) -> Option<&mut Build> {
        self.build(id)?;
        self.builds.make_mut().get_mut(&id).map(Shared::make_mut)
    }

    pub(crate) fn add(&mut self, mut build: Shared<Build>) {
        let numbered = (2..).map(|number| format!("{} ({number})", build.title));
        let mut titles = [build.title.clone()].into_iter().chain(numbered);
        let free = titles.find(|title| self.builds().all(|open| open.title != *title));
        build.make_mut().retitle(free.unwrap_or_default());
        self.builds.make_mut().insert(build.id, build);
    }

    pub(crate) fn remove(&mut self, id: BuildId) -> Option<Shared<Build>> {
        self.followed.make_mut().retain(|it, _| it.build != id);
        self.builds.make_mut().remove(&id)
    }

    /// Gives a kernel's row the figures of its document, while that differs from the file.
    pub(crate) fn follow(&mut self, id: KernelId, document: &Document) {
        let Some(build) = self.build(id.build) else {
            return;
        };
        // A row keeps its own target, whatever its document is being read as.
        let mut version = Descriptor::clone(document.current());
        version.target = build.target(id).unwrap_or(version.target);
        if version != **document.original() {
            let followed = (Summary::of(&version), document.is_edited());
            self.followed.make_mut().insert(id, followed);
        } else if self.followed.contains_key(&id) {
            self.followed.make_mut().remove(&id);
        }
    }
}
