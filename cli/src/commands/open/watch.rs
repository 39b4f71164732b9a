//! Which version of each file is served, and when that moves on.
//!
//! It looks at the files again and again, because clusters build on NFS, which sends no notice of a change.

use std::collections::{BTreeSet, HashMap};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::files::{File, Finder, Root};

/// Files count as whole once they have not changed for this long.
const QUIET: Duration = Duration::from_millis(500);
/// The rest between two looks is at least this many times as long as a look, to go easy on a large folder.
const REST_PER_LOOK: u32 = 10;

#[derive(Default)]
pub struct Served {
    pub revision: u64,
    pub files: Vec<Version>,
    /// How many ids have been given out.
    pub ids: usize,
}

pub struct Version {
    /// Stays with the file's name.
    pub id: usize,
    /// The revision that brought it.
    pub number: u64,
    pub file: File,
}

pub struct Watcher {
    finder: Finder,
    served: watch::Sender<Served>,
    ids: HashMap<String, usize>,
    /// What the last look found.
    seen: Vec<File>,
}

impl Watcher {
    pub fn new(roots: Vec<Root>) -> Self {
        let mut finder = Finder::new(roots);
        let mut watcher = Self {
            seen: finder.find(&[]),
            finder,
            served: watch::Sender::default(),
            ids: HashMap::new(),
        };
        watcher.publish();
        watcher
    }

    pub fn served(&self) -> watch::Receiver<Served> {
        self.served.subscribe()
    }

    /// Sends the number of each root that has been rebuilt, for as long as those are taken.
    pub fn run(mut self, rebuilt: mpsc::Sender<usize>) {
        let mut rest = QUIET;
        loop {
            thread::sleep(rest);
            let start = Instant::now();
            let roots = self.look();
            rest = QUIET.max(start.elapsed() * REST_PER_LOOK);
            if roots.into_iter().any(|root| rebuilt.send(root).is_err()) {
                return;
            }
        }
    }

    /// Publishes what two looks in a row have found, if that is new, and returns the roots that changed.
    fn look(&mut self) -> BTreeSet<usize> {
        let served = Vec::from_iter(self.served.borrow().files.iter().map(|it| it.file.clone()));
        let found = self.finder.find(&served);
        let is_quiet = found == self.seen;
        self.seen = found;
        match is_quiet && self.seen != served {
            true => self.publish(),
            false => BTreeSet::new(),
        }
    }

    fn publish(&mut self) -> BTreeSet<usize> {
        let mut roots = BTreeSet::new();
        self.served.send_modify(|served| {
            served.revision += 1;
            let mut old: HashMap<_, _> = served.files.drain(..).map(|it| (it.id, it)).collect();
            for file in &self.seen {
                let next = self.ids.len();
                let id = *self.ids.entry(file.name.clone()).or_insert(next);
                let kept = old.remove(&id).filter(|it| it.file == *file);
                served.files.push(kept.unwrap_or_else(|| {
                    roots.insert(file.root);
                    Version {
                        id,
                        number: served.revision,
                        file: file.clone(),
                    }
                }));
            }
            roots.extend(old.values().map(|it| it.file.root));
            served.ids = self.ids.len();
        });
        roots
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The revision and the file's size after one more look.
    fn look(watcher: &mut Watcher) -> (u64, u64) {
        watcher.look();
        let served = watcher.served.borrow();
        (served.revision, served.files[0].file.stamp.size)
    }

    #[test]
    fn a_file_is_published_only_once_it_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("k.hsaco");
        fs::write(&path, "old").unwrap();
        let watcher = &mut Watcher::new(Root::each(std::slice::from_ref(&path)).unwrap());
        fs::remove_file(&path).unwrap();
        assert_eq!([look(watcher), look(watcher)], [(1, 3); 2]);
        fs::write(&path, "").unwrap();
        assert_eq!([look(watcher), look(watcher)], [(1, 3); 2]);
        for part in ["a", "a new", "a new build"] {
            fs::write(&path, part).unwrap();
            assert_eq!(look(watcher), (1, 3));
        }
        assert_eq!([look(watcher), look(watcher)], [(2, 11); 2]);
    }
}
