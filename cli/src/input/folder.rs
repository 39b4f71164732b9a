//! The files of a folder that may hold GPU code.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use kdscope_core::{binary, limits};
use walkdir::{DirEntry, WalkDir};

use crate::say;

/// Enough to tell whether a file is a container.
pub const HEAD_BYTES: u64 = 1 << 10;

/// What a folder holds.
#[derive(Default)]
pub struct Listing {
    /// In the order of their names. A file with several links to it, as a library's versions have, is here once.
    pub files: Vec<PathBuf>,
    /// The folders in it that could not be listed.
    pub unreadable: usize,
}

pub fn list(folder: &Path) -> Result<Listing> {
    let mut folders = HashSet::new();
    let is_new = |entry: &DirEntry| {
        !entry.file_type().is_dir()
            || entry
                .path()
                .canonicalize()
                .map_or(true, |real| folders.insert(real))
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let (mut listing, mut files) = (Listing::default(), Vec::new());
    for entry in walk
        .max_depth(limits::FOLDER_DEPTH + 1)
        .into_iter()
        .filter_entry(is_new)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry),
            Ok(entry) if entry.file_type().is_dir() && entry.depth() > limits::FOLDER_DEPTH => {
                listing.unreadable += 1;
                say(format_args!(
                    "{}: folders are nested more than {} deep, which is the limit",
                    entry.path().display(),
                    limits::FOLDER_DEPTH
                ));
            }
            // Reading a pipe or a device might never end.
            Ok(_) => {}
            Err(error) => listing.unreadable += usize::from(report(&error)),
        }
        ensure!(
            files.len() <= limits::FOLDER_FILES,
            "this folder has more than {} files, which is the limit",
            limits::FOLDER_FILES
        );
    }
    // A file goes by its own name rather than a link's.
    files.sort_by_key(DirEntry::path_is_symlink);
    let mut seen = HashSet::new();
    files.retain(|file| {
        file.path()
            .canonicalize()
            .map_or(true, |real| seen.insert(real))
    });
    listing.files = files.into_iter().map(DirEntry::into_path).collect();
    listing.files.sort();
    Ok(listing)
}

/// Says what is wrong, and returns whether files may be hidden behind it.
fn report(error: &walkdir::Error) -> bool {
    let path = error.path().unwrap_or(Path::new(""));
    let leads_nowhere = path.is_symlink()
        && error.io_error().map(io::Error::kind) != Some(io::ErrorKind::PermissionDenied);
    match error.io_error() {
        None => say(format_args!(
            "{}: this link leads back to a folder around it",
            path.display()
        )),
        Some(cause) => say(format_args!("{}: {cause}", path.display())),
    }
    !leads_nowhere
}

pub fn may_hold_code(file: &Path) -> io::Result<bool> {
    let mut head = Vec::new();
    File::open(file)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(binary::is_container(&head))
}
