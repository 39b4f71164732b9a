//! The files that the named paths stand for at one moment.

use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use kdscope_engine::{Build, MAGIC_BYTES};

use crate::input::folder;
use crate::{messages, say};

/// A file or folder that was named.
#[derive(Clone)]
pub struct Root {
    pub path: PathBuf,
    /// As little of the end of its path as tells it from the others.
    pub name: String,
    is_folder: bool,
}

impl Root {
    pub fn each(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let (mut roots, mut all_parts) = (Vec::new(), Vec::new());
        for path in paths {
            let (root, parts) = Self::new(path).with_context(|| path.display().to_string())?;
            if !all_parts.contains(&parts) {
                roots.push(root);
                all_parts.push(parts);
            }
        }
        for (root, own) in roots.iter_mut().zip(&all_parts) {
            let is_distinct =
                |end: &&[String]| all_parts.iter().all(|it| it == own || !it.ends_with(end));
            let mut ends = (0..own.len()).rev().map(|start| &own[start..]);
            root.name = ends.find(is_distinct).unwrap_or(own).join("/");
        }
        Ok(roots)
    }

    /// Without its name, but with the parts of its whole path.
    fn new(path: &Path) -> Result<(Self, Vec<String>)> {
        let is_folder = fs::metadata(path)?.is_dir();
        // A link to a file keeps its own name, as a build may point it elsewhere.
        let whole = if is_folder {
            for (path, cause) in folder::list(path)?.unreadable {
                say(format_args!("{}: {cause}", path.display()));
            }
            path.canonicalize()?
        } else {
            ensure!(path.is_file(), "only a file or a folder can be opened");
            fs::File::open(path)?;
            std::path::absolute(path)?
        };
        let root = Self {
            path: path.into(),
            name: String::new(),
            is_folder,
        };
        Ok((root, parts_of(&whole).collect()))
    }
}

fn parts_of(path: &Path) -> impl Iterator<Item = String> {
    let names = path
        .components()
        .filter(|it| matches!(it, Component::Normal(_)));
    names.map(|it| it.as_os_str().to_string_lossy().into())
}

/// What tells one version of a file from the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    modified: Option<SystemTime>,
    /// The inode and its last change, since some builds give all their files one date.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        })
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct File {
    /// The number of its root.
    pub root: usize,
    /// Its root's name, and its path from there.
    pub name: String,
    pub path: PathBuf,
    pub is_in_folder: bool,
    pub stamp: Stamp,
}

impl File {
    pub fn is_unchanged(&self) -> bool {
        Stamp::of(&self.path) == Some(self.stamp)
    }
}

pub struct Finder {
    roots: Vec<Root>,
    /// Whether each file of a folder was a container when it had this stamp.
    kinds: HashMap<PathBuf, (Stamp, bool)>,
}

impl Finder {
    pub fn new(roots: Vec<Root>) -> Self {
        Self {
            roots,
            kinds: HashMap::new(),
        }
    }

    /// A linker first removes or empties its output, so such a file stays as it was in `earlier`.
    pub fn find(&mut self, earlier: &[File]) -> Vec<File> {
        let earlier: HashMap<_, _> = earlier.iter().map(|it| (&*it.path, it.stamp)).collect();
        let stamp = |path: &Path| {
            let now = Stamp::of(path);
            now.filter(|it| it.size > 0)
                .or(earlier.get(path).copied())
                .or(now)
        };
        let (mut found, known) = (Vec::new(), std::mem::take(&mut self.kinds));
        for (number, root) in self.roots.iter().enumerate() {
            let paths = match root.is_folder {
                // What is wrong with a folder was said at the start.
                true => {
                    messages::collect(|| folder::list(&root.path))
                        .0
                        .unwrap_or_default()
                        .files
                }
                false => vec![root.path.clone()],
            };
            let file = |path: PathBuf| {
                let inner = parts_of(path.strip_prefix(&root.path).ok()?);
                Some(File {
                    root: number,
                    name: inner.fold(root.name.clone(), |name, part| name + "/" + &part),
                    is_in_folder: root.is_folder,
                    stamp: stamp(&path)?,
                    path,
                })
            };
            found.extend(paths.into_iter().filter_map(file));
        }
        // Of a folder, only what the engine reads is served. So sources stay private, and a log is no rebuild.
        let (mut build, mut is_read) = (Build::default(), Vec::new());
        for file in &found {
            let known = known.get(&file.path).filter(|it| it.0 == file.stamp);
            let is_wanted =
                !file.is_in_folder || known.map_or_else(|| may_hold_code(&file.path), |it| it.1);
            if file.is_in_folder {
                self.kinds
                    .insert(file.path.clone(), (file.stamp, is_wanted));
            }
            build.add_file_of_folder(&file.name);
            is_read.push(is_wanted);
        }
        for launch in build.launch_files() {
            is_read[launch.file] = true;
        }
        let marked = found.into_iter().zip(is_read);
        marked
            .filter_map(|(file, is_read)| is_read.then_some(file))
            .collect()
    }
}

/// One that cannot be read may, and the page must say that it is missing.
fn may_hold_code(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = fs::File::open(path).and_then(|it| it.take(MAGIC_BYTES).read_to_end(&mut head));
    read.is_err() || kdscope_binary::is_container(&head)
}
