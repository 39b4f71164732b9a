//! Turns what a job's scan finds into work and reports.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashMap;
use kdscope_binary::{CodeObject, Item, Notice, NoticeKind};
use kdscope_library::Name;

use super::job::Known;
use super::{Content, Depth, Found, Job, Report, Work};

/// What to say of a file that is not as an earlier read found it.
pub const CHANGED: &str =
    "the file changed on disk, or was moved, after it was opened; open it again";

/// A job under way. [`Job::read`] runs one; a front end that reads asynchronously gives it the scan's items itself.
pub struct Pass {
    job: Job,
    content: Content,
    /// A library has each name once for every target, and they share the work of demangling it.
    numbers: HashMap<String, u32>,
    names: Vec<Arc<Name>>,
    found: Vec<Known>,
    /// In data of no known format, a notice that it has no code waits for the end.
    held: Option<Notice>,
    has_changed: bool,
    percent: u8,
}

impl Pass {
    /// `content` is what the job made of the file's first bytes.
    pub fn new(job: Job, content: Content) -> Self {
        Self {
            job,
            content,
            numbers: HashMap::new(),
            names: Vec::new(),
            found: Vec::new(),
            held: None,
            has_changed: false,
            percent: 0,
        }
    }

    /// Takes the scan's next item.
    pub fn take(&mut self, item: Item) -> Option<Found> {
        match item {
            Item::Object(object) => self.work_on(object).map(Found::Work),
            Item::Notice(notice)
                if self.content == Content::Data && notice.kind == NoticeKind::NoDescriptors =>
            {
                Some(Found::Report(Report::Notice(self.held.replace(notice)?)))
            }
            Item::Notice(notice) => Some(Found::Report(Report::Notice(notice))),
        }
    }

    fn work_on(&mut self, mut object: CodeObject) -> Option<Work> {
        let mut own = Known {
            number: self.found.len(),
            location: object.location.clone(),
            descriptors: object.kernels.len(),
            is_wanted: true,
        };
        if let Some(expected) = &self.job.objects {
            let is_same = |it: &&Known| {
                (&it.location.range, it.descriptors) == (&own.location.range, own.descriptors)
            };
            let known = expected.get(self.found.len()).filter(is_same);
            self.has_changed |= known.is_none();
            own = known.filter(|_| !self.has_changed)?.clone();
            object.location.clone_from(&own.location);
        }
        let known_names = self.names.len();
        let names = object.kernels.iter().map(|kernel| {
            let symbol = &kernel.descriptor.facts.name;
            let number = *self.numbers.entry_ref(symbol).or_insert_with(|| {
                self.names.push(Arc::new(Name::new(symbol.clone())));
                self.names.len() as u32 - 1
            });
            (number, self.names[number as usize].clone())
        });
        let names = names.collect();
        let new_names = self
            .job
            .objects
            .is_none()
            .then(|| self.names[known_names..].to_vec());
        let work = Work::of_object(&self.job, own.number, object, names, new_names);
        self.found.push(own);
        Some(work)
    }

    /// How far it has come, if that is news. `bytes` is its scan's [progress](kdscope_binary::Scan::progress).
    pub fn progress(&mut self, bytes: u64, size: u64) -> Option<Report> {
        let (done, all) = match &self.job.objects {
            Some(objects) => (self.found.len() as u64, objects.len() as u64),
            None => (bytes, size),
        };
        let percent = (u128::from(done) * 100 / u128::from(all.max(1))).min(100) as u8;
        (core::mem::replace(&mut self.percent, percent) != percent)
            .then_some(Report::Progress(percent))
    }

    /// The pass for the metadata, if that comes next. A front end that has the file open can run it at once.
    pub fn following(&self) -> Option<Job> {
        let depth = self.job.plan.after(Some(self.job.depth));
        (depth == Some(Depth::Metadata) && self.has_descriptors()).then(|| Job {
            depth: Depth::Metadata,
            objects: Some(self.found.clone()),
            ..self.job.clone()
        })
    }

    fn has_descriptors(&self) -> bool {
        self.found.iter().any(|it| it.descriptors > 0)
    }

    /// The last reports, once the scan is done.
    pub fn finish(self) -> impl Iterator<Item = Report> {
        let lacks_objects =
            (self.job.objects.as_ref()).is_some_and(|it| it.len() != self.found.len());
        let has_descriptors = self.has_descriptors();
        let (notice, end) = match self.held {
            _ if self.has_changed || lacks_objects => (None, Report::Failed(CHANGED.into())),
            // Such a file, as one that is compressed whole, may well hold code that was not seen.
            Some(notice) if !has_descriptors => (None, Report::Failed(alloc::format!("{notice}"))),
            notice => (notice, Report::Finished(self.job.depth)),
        };
        notice.map(Report::Notice).into_iter().chain([end])
    }
}
