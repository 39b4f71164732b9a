//! One side of a comparison: a file, a folder or a baseline.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use kdscope_core::binary::Detail;
use kdscope_core::descriptor::Descriptor;
use kdscope_core::library::{Names, Row, Summary};

use super::select::Selector;
use super::several::is_folder;
use super::{Content, Found, Input, Inputs, Tally, folder};
use crate::args::Selection;

pub struct Build {
    pub kernels: Vec<(Row, Descriptor)>,
    /// Whether it is a folder or a baseline, which stands for a whole build however few its kernels.
    pub is_collection: bool,
    pub tally: Tally,
    /// The kernels that only the metadata has.
    missing: BTreeSet<String>,
    path: PathBuf,
    /// Of a folder.
    files: BTreeSet<PathBuf>,
}

impl Build {
    pub fn read(path: &PathBuf, selection: &Selection) -> Result<Self> {
        let inputs = match is_folder(path) {
            true => Inputs::open(std::slice::from_ref(path), selection)?,
            false => match Input::open_or_baseline(path, selection)? {
                Input {
                    content: Content::Baseline(kernels),
                    name,
                    ..
                } => return Self::recorded(kernels, selection).context(name),
                input => input.into(),
            },
        };
        let (mut kernels, mut rows) = (Vec::new(), Rows::default());
        let (mut missing, files) = (BTreeSet::new(), inputs.files_in_folders());
        let tally = inputs.with_code().walk(Detail::Full, |input, found| {
            match found {
                Found::Missing(name, object) => {
                    input.say_missing(name, object);
                    missing.insert(name.into());
                }
                Found::Descriptor(descriptor, _) => {
                    let row = rows.of(input, found, descriptor, Summary::of(descriptor));
                    kernels.push((row, descriptor.clone()));
                }
            }
            Ok(true)
        })?;
        ensure!(
            !kernels.is_empty(),
            "{}: the metadata lists kernels, but their descriptors are missing",
            path.display()
        );
        Ok(Self {
            kernels,
            is_collection: is_folder(path),
            tally,
            missing,
            path: path.clone(),
            files,
        })
    }

    /// The file of this folder that another build's file corresponds to: the longest end of its path that is here.
    fn counterpart(&self, other: &Path) -> Option<PathBuf> {
        let parts = Vec::from_iter(other);
        let ends = (0..parts.len()).map(|start| PathBuf::from_iter(&parts[start..]));
        let mut paths = ends
            .filter(|end| end.is_relative())
            .map(|end| self.path.join(end));
        paths.find(|path| self.files.contains(path))
    }

    /// A kernel that has lost its descriptor or its file's contents cannot be launched, and must not pass as removed.
    pub fn ensure_none_lost_since(&self, older: &Self) -> Result<()> {
        let [then, now] = [older, self].map(|build| {
            BTreeSet::from_iter(build.kernels.iter().map(|(row, _)| Path::new(&*row.file)))
        });
        for file in then.into_iter().filter_map(|it| self.counterpart(it)) {
            ensure!(
                now.contains(&*file) || folder::may_hold_code(&file)?,
                "{} had kernels, but is now empty or of a kind that holds none",
                file.display()
            );
        }
        let mut names = older.kernels.iter().map(|(row, _)| &row.name);
        match names.find(|name| self.missing.contains(name.symbol())) {
            Some(name) => bail!(
                "{} has lost its descriptor, though the metadata still lists it",
                name.shown()
            ),
            None => Ok(()),
        }
    }

    fn recorded(mut kernels: Vec<(Row, Descriptor)>, selection: &Selection) -> Result<Self> {
        let mut selector = Selector::new(selection);
        for (_, descriptor) in &kernels {
            selector.survey(descriptor);
        }
        kernels.retain(|(_, descriptor)| selector.selects(descriptor));
        if kernels.is_empty() {
            return Err(selector.why_none());
        }
        Ok(Self {
            kernels,
            is_collection: true,
            tally: Tally::default(),
            missing: BTreeSet::new(),
            path: PathBuf::new(),
            files: BTreeSet::new(),
        })
    }
}

/// Makes rows that share their names and files.
#[derive(Default)]
pub struct Rows {
    names: Names,
    file: Rc<str>,
}

impl Rows {
    pub fn of(
        &mut self,
        input: &Input,
        found: Found,
        descriptor: &Descriptor,
        summary: Summary,
    ) -> Row {
        let file = found.file(input);
        if *self.file != file {
            self.file = file.into();
        }
        self.names.row(self.file.clone(), descriptor, summary)
    }
}
