//! One pass over one file, as a value that can be sent to wherever the file's bytes are.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use kdscope_binary::{Detail, Location, Notice, NoticeKind, Scan, Step};
use kdscope_library::read_baseline;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::metadata;
use kdscope_text::{self as text, Paste};

use super::{Content, Depth, Pass, Plan, Report, Work, decode};

/// A folder's files are mostly sources, and this much tells them from containers.
pub const MAGIC_BYTES: u64 = 1 << 10;

/// Where a job gets a file's bytes. It asks for a few percent of a library, so a source need not hold them all.
pub trait ByteSource {
    /// Of the whole file, in bytes.
    fn size(&self) -> u64;

    /// Exactly the bytes of `range`, which lies within the size. The error is a message for the user.
    fn read(&self, range: Range<u64>) -> Result<Vec<u8>, String>;
}

impl ByteSource for [u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read(&self, range: Range<u64>) -> Result<Vec<u8>, String> {
        Ok(self[range.start as usize..range.end as usize].to_vec())
    }
}

/// What a job meets, in the order in which its build has to take it.
#[derive(Debug)]
#[allow(clippy::large_enum_variant)]
pub enum Found {
    /// Kernels, which any thread can work on.
    Work(Work),
    /// The file is this text. [`Job::of_text`] goes on with what a reader makes of it.
    Text(String),
    /// News that needs no work.
    Report(Report),
}

/// A code object that an earlier pass found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Known {
    pub number: usize,
    pub location: Location,
    pub descriptors: usize,
    pub is_wanted: bool,
}

/// One pass over one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Job {
    pub(super) file: usize,
    pub(super) is_in_folder: bool,
    pub(super) plan: Plan,
    pub(super) depth: Depth,
    /// `None` where it has to find them.
    pub(super) objects: Option<Vec<Known>>,
    pub(super) launch: Option<Arc<Descriptor>>,
}

impl Job {
    /// The number of its file in the build.
    pub fn file(&self) -> usize {
        self.file
    }

    /// How much it reads.
    pub fn depth(&self) -> Depth {
        self.depth
    }

    /// The code objects that it goes back to; `None` if it goes through the whole file.
    pub fn locations(&self) -> Option<Vec<Location>> {
        Some(
            self.objects
                .as_ref()?
                .iter()
                .map(|it| it.location.clone())
                .collect(),
        )
    }

    /// Leaves out the code objects in which the pass before [selected](Work::select) nothing.
    pub fn skip_unselected(&mut self) {
        self.objects
            .iter_mut()
            .for_each(|all| all.retain(|it| it.is_wanted));
    }

    /// How many of the file's first bytes [`Job::content`] wants to see.
    pub fn head_bytes(&self) -> u64 {
        match self.is_in_folder {
            true => MAGIC_BYTES,
            false => Content::HEAD_BYTES,
        }
    }

    /// How the file is to be read; `None` if it is passed over.
    ///
    /// A build folder also has assembly and stray data, which would show up as second copies or invented descriptors.
    pub fn content(&self, head: &[u8], size: u64) -> Option<Content> {
        Some(Content::of(head, size)).filter(|&it| it == Content::Container || !self.is_in_folder)
    }

    /// The scan of a file of `size` bytes, or of the code objects at `locations` in it.
    pub fn scan(&self, size: u64, locations: Option<&[Location]>) -> Scan {
        let detail = match self.depth {
            Depth::Descriptors => Detail::Names,
            _ => Detail::Full,
        };
        let mut scan = match locations {
            Some(locations) => Scan::revisit(size, detail, locations),
            None => Scan::new(size, detail),
        };
        if self.plan.reads_code_at(self.depth) {
            scan = match self.plan.lists_code {
                true => scan.with_debug_info(),
                false => scan.with_code(),
            };
        }
        if !self.plan.reads_arguments {
            scan = scan.abridged();
        }
        scan.with_raw_layout(self.plan.raw_layout)
    }

    /// Goes through the file for as long as `take` returns true. The error is the source's.
    pub fn read(
        &self,
        source: &(impl ByteSource + ?Sized),
        mut take: impl FnMut(Found) -> bool,
    ) -> Result<(), String> {
        let size = source.size();
        let head = source.read(0..size.min(self.head_bytes()))?;
        let mut pass = match self.content(&head, size) {
            None => return Ok(_ = take(Found::Report(Report::PassedOver))),
            Some(Content::Text) => {
                let text: String = decode(&source.read(0..size)?).into();
                match self.of_baseline(&text) {
                    Some(reports) => _ = reports.into_iter().map(Found::Report).all(take),
                    None => _ = take(Found::Text(text)),
                }
                return Ok(());
            }
            Some(content) => Pass::new(self.clone(), content),
        };
        let mut scan = self.scan(size, self.locations().as_deref());
        loop {
            match scan.step() {
                Step::Read(ranges) => {
                    for range in ranges {
                        scan.supply(range.start, source.read(range)?);
                    }
                }
                Step::Found(item) => {
                    if !pass.take(item).is_none_or(&mut take) {
                        return Ok(());
                    }
                    pass.progress(scan.progress(), size)
                        .map(Found::Report)
                        .map(&mut take);
                }
                Step::Done => return Ok(pass.finish().for_each(|it| _ = take(Found::Report(it)))),
            }
        }
    }

    /// The work on the descriptors that a text holds, and the reports that follow that work's.
    pub fn of_text(&self, mut paste: Paste) -> (Work, [Report; 2]) {
        let skipped = (paste.unread > 0)
            .then(|| format!("{} of its rows or parts could not be read", paste.unread))
            .or_else(|| metadata::past_limit(&paste.descriptors));
        let skipped = skipped.map(|it| Notice::of_file(NoticeKind::Unreadable, it));
        // Whoever asks for a layout wants that checked by itself.
        let lacks_kernel = paste.log.is_some()
            && self.plan.raw_layout.is_none()
            && !paste
                .descriptors
                .iter()
                .any(|it| it.layout().describes_code());
        let cause = "this log has no kernel to hold its launch against";
        let skipped =
            skipped.or(lacks_kernel.then(|| Notice::of_file(NoticeKind::NoKernel, cause.into())));
        let work = Work::of_text(self, core::mem::take(&mut paste.descriptors));
        let text = Report::Text(paste.into(), skipped);
        (work, [text, Report::Finished(self.depth)])
    }

    /// All the reports on a text that is a baseline, if the plan takes those as recorded.
    pub fn of_baseline(&self, text: &str) -> Option<Vec<Report>> {
        match self.plan.takes_baselines.then(|| read_baseline(text))? {
            Ok(baseline) => Some(Report::of_baseline(
                baseline.filter(|it| it.has_figures)?,
                &self.plan,
            )),
            Err(error) => Some(Vec::from([Report::Failed(format!("{error}"))])),
        }
    }

    /// Does all of it on this thread. Text is read with the default options.
    pub fn reports(&self, source: &(impl ByteSource + ?Sized)) -> Vec<Report> {
        let (mut reports, mut options) = (Vec::new(), text::Options::default());
        options.code_detail = self.plan.depth.code_detail();
        let outcome = self.read(source, |found| {
            match found {
                Found::Work(work) => reports.push(work.run()),
                Found::Report(report) => reports.push(report),
                Found::Text(text) => match text::read(&text, &options) {
                    Ok(paste) => {
                        let (work, rest) = self.of_text(paste);
                        reports.extend([work.report()].into_iter().chain(rest));
                    }
                    Err(error) => reports.push(Report::Failed(format!("{error}"))),
                },
            }
            true
        });
        reports.extend(outcome.err().map(Report::Failed));
        reports
    }
}
