//! Several inputs and folders, walked as one. Each file spoils only itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use kdscope_core::binary::{Census, Detail};

use super::walk::Walk;
use super::{Found, Input, Tally, folder};
use crate::args::Selection;
use crate::{progress, say};

pub struct Inputs<'a> {
    parts: Vec<Part<'a>>,
    selection: &'a Selection,
    reads_code: bool,
    is_abridged: bool,
    /// One input that is no folder.
    is_single: bool,
    /// What went wrong before any was read.
    tally: Tally,
}

enum Part<'a> {
    /// It cannot be opened twice, or was opened already.
    Open(Box<Input<'a>>),
    Named(&'a Path),
    InFolder(PathBuf),
}

impl<'a> From<Input<'a>> for Inputs<'a> {
    fn from(input: Input<'a>) -> Self {
        Self {
            selection: input.selection,
            reads_code: input.reads_code,
            parts: vec![Part::Open(input.into())],
            is_abridged: false,
            is_single: true,
            tally: Tally::default(),
        }
    }
}

impl<'a> Inputs<'a> {
    pub fn open(paths: &'a [PathBuf], selection: &'a Selection) -> Result<Self> {
        if let [path] = paths
            && !is_folder(path)
        {
            return Ok(Input::open(path, selection)?.into());
        }
        let (mut parts, mut tally) = (Vec::new(), Tally::default());
        for path in paths {
            let opened = if is_folder(path) {
                let listing = folder::list(path).with_context(|| path.display().to_string());
                listing.map(|listing| {
                    tally.unreadable += listing.unreadable;
                    parts.extend(listing.files.into_iter().map(Part::InFolder));
                })
            } else if path.is_file() {
                parts.push(Part::Named(path));
                Ok(())
            } else {
                Input::open(path, selection).map(|input| parts.push(Part::Open(input.into())))
            };
            if let Err(error) = opened {
                tally.lose(&error, true);
            }
        }
        Ok(Self {
            parts,
            selection,
            reads_code: false,
            is_abridged: false,
            is_single: false,
            tally,
        })
    }

    /// All that the folders hold, with code or without.
    pub fn files_in_folders(&self) -> BTreeSet<PathBuf> {
        let path = |part: &Part| match part {
            Part::InFolder(path) => Some(path.clone()),
            _ => None,
        };
        self.parts.iter().filter_map(path).collect()
    }

    /// As [`Input::with_code`].
    pub fn with_code(mut self) -> Self {
        self.reads_code = !self.selection.no_code;
        self
    }

    /// For descriptors that serve only as rows, which is quicker.
    pub fn abridged(mut self) -> Self {
        self.is_abridged = true;
        self
    }

    /// The name of the file that holds what was found, if that is not simply the one input.
    pub fn file_of(&self, input: &Input, found: Found) -> Option<String> {
        Some(found.file(input)).filter(|file| !self.is_single || *file != input.name)
    }

    /// As [`Input::walk`], with the input that each selection is in.
    pub fn walk(
        &self,
        detail: Detail,
        mut visit: impl FnMut(&Input, Found) -> Result<bool>,
    ) -> Result<Tally> {
        let mut walk = Walk::new(self.selection, detail, self.reads_code);
        walk.is_abridged = self.is_abridged;
        if let ([Part::Open(input)], true) = (&self.parts[..], self.is_single) {
            return walk.alone(input, |found| visit(input, found));
        }
        // An exact match in a later file outranks a partial one in an earlier.
        if self.selection.kernel.is_some() {
            for part in &self.parts {
                // What is wrong with a file is said in its turn.
                _ = self.with_input(part, |input| walk.survey(input).map(drop));
            }
        }
        let (mut tally, mut census) = (self.tally, Census::default());
        for part in &self.parts {
            census.files += 1;
            progress::start_file(census.files, self.parts.len());
            let walked = self.with_input(part, |input| {
                walk.among_others(input, |found| visit(input, found))
            });
            match walked {
                Ok(Some(true)) => {}
                Ok(Some(false) | None) => census.without_code += 1,
                Err(error) => tally.lose(&error, !matches!(part, Part::InFolder(_))),
            }
            if walk.is_stopped {
                break;
            }
        }
        tally.add(&walk.tally);
        if census.without_code == census.files {
            ensure!(tally.unreadable == 0, "nothing could be read");
            bail!("no descriptors were found in the folder or inputs: {census}");
        } else if census.without_code > 0 {
            say(census);
        }
        walk.ensure_found()?;
        Ok(tally)
    }

    /// `None` for a file of a folder that cannot hold code.
    fn with_input<T>(
        &self,
        part: &Part,
        job: impl FnOnce(&Input) -> Result<T>,
    ) -> Result<Option<T>> {
        let path = match part {
            Part::Open(input) => return job(input).map(Some),
            Part::Named(path) => path,
            Part::InFolder(path) => {
                if !folder::may_hold_code(path).with_context(|| path.display().to_string())? {
                    return Ok(None);
                }
                path.as_path()
            }
        };
        job(&Input::open(path, self.selection)?).map(Some)
    }
}

pub fn is_folder(path: &Path) -> bool {
    path != "-" && path.is_dir()
}
