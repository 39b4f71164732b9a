//! The files of a folder.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use kdscope_model::limits;
use walkdir::{DirEntry, WalkDir};

use crate::say;

/// What a folder holds.
#[derive(Default)]
pub struct Listing {
    /// In the order of their names. A file with several links to it, as a library's versions have, is here once.
    pub files: Vec<PathBuf>,
    /// The folders in it that could not be listed, and why.
    pub unreadable: Vec<(PathBuf, String)>,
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
                let limit = limits::FOLDER_DEPTH;
                let cause =
                    format!("folders are nested more than {limit} deep, which is the limit");
                listing.unreadable.push((entry.into_path(), cause));
            }
            // Reading a pipe or a device might never end.
            Ok(_) => {}
            Err(error) => listing.unreadable.extend(hidden_by(&error)),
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

/// The path and the cause, if files may lie behind an error. A link that leads nowhere is only mentioned.
fn hidden_by(error: &walkdir::Error) -> Option<(PathBuf, String)> {
    let path = error.path().unwrap_or(Path::new(""));
    let cause = (error.io_error()).map_or(
        "this link leads back to a folder around it".into(),
        io::Error::to_string,
    );
    let is_denied = error.io_error().map(io::Error::kind) == Some(io::ErrorKind::PermissionDenied);
    if path.is_symlink() && !is_denied {
        say(format_args!("{}: {cause}", path.display()));
        return None;
    }
    Some((path.into(), cause))
}
