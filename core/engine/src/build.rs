//! The files that were opened as one thing, and the order in which they are read.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use kdscope_binary::{Census, NoticeKind};
use kdscope_library::{Baseline, Row};
use kdscope_model::descriptor::Descriptor;
use kdscope_text::Paste;

use super::file::KernelView;
use super::{ByteSource, Depth, File, Gap, Job, LaunchFile, Outcome, Plan, Report, read_launch};

/// A kernel's place in a build. Keys sort in the order of the files and their bytes, and stay true as more is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct KernelKey {
    /// The number of its file.
    pub file: u32,
    /// The number of its code object in the file.
    pub object: u32,
    /// Its index in the code object.
    pub index: u32,
}

/// A file, a folder or a baseline, as far as it has been read. A clone shares the files, and stays as it is.
#[derive(Clone, Debug, Default)]
pub struct Build {
    plan: Plan,
    files: Vec<Arc<File>>,
    /// The passes that can start, by the numbers of their files. Every listing comes before any slower pass.
    ready: BTreeSet<(Depth, usize)>,
    /// Whether it stands for a whole build, however few its kernels.
    pub(super) is_collection: bool,
}

impl Build {
    /// A build with no files yet.
    pub fn new(plan: Plan) -> Self {
        Self {
            plan,
            ..Self::default()
        }
    }

    /// The kernels that a baseline recorded.
    pub fn recorded(baseline: Baseline) -> Self {
        let mut build = Self::default();
        let (file, has_figures) = (build.add_file(""), baseline.has_figures);
        for report in Report::of_baseline(baseline, &build.plan) {
            build.take(file, report);
        }
        // A plain listing of one kernel is that kernel, and pairs with any other.
        build.is_collection = has_figures;
        build
    }

    /// Adds a file that the user named, and returns its number. It may be of any kind.
    pub fn add_file(&mut self, name: &str) -> usize {
        self.add(name, false)
    }

    /// Adds a file that was found in a folder. It is passed over unless it starts like a container.
    pub fn add_file_of_folder(&mut self, path: &str) -> usize {
        self.is_collection = true;
        self.add(path, true)
    }

    fn add(&mut self, name: &str, is_in_folder: bool) -> usize {
        let (number, first) = (self.files.len(), self.plan.after(None));
        self.files
            .push(Arc::new(File::new(name.into(), is_in_folder, first)));
        self.ready.extend(first.map(|depth| (depth, number)));
        number
    }

    /// The files of its folders that may give a launch, each with the code object that it lies beside: Triton's `k.json` and `k.hsaco`.
    ///
    /// Before the first job, what [`launch_in`](super::launch_in) makes of each goes to [`Build::take_launch`].
    pub fn launch_files(&self) -> Vec<LaunchFile> {
        let with_ending = |ending| {
            let files = self.files().enumerate().filter(|it| it.1.is_in_folder);
            files
                .filter_map(move |(number, file)| Some((file.name().strip_suffix(ending)?, number)))
        };
        let objects = BTreeMap::from_iter(with_ending(".hsaco"));
        let pair = |(stem, file)| {
            Some(LaunchFile {
                file,
                object: *objects.get(stem)?,
            })
        };
        with_ending(".json").filter_map(pair).collect()
    }

    /// Has the kernel that a packet names judged by it.
    pub fn take_launch(&mut self, source: LaunchFile, packet: Descriptor) {
        Arc::make_mut(&mut self.files[source.object]).launch = Some(Arc::new(packet));
    }

    /// The depth of its last pass.
    pub fn depth(&self) -> Depth {
        self.plan.depth
    }

    /// Adds a deeper pass over its binaries, if it has none that deep. No job may be under way.
    pub fn deepen(&mut self, depth: Depth) {
        if depth <= self.plan.depth {
            return;
        }
        self.plan.depth = depth;
        for (number, file) in self.files.iter_mut().enumerate() {
            let is_refused = (file.notices.iter()).any(|it| it.kind == NoticeKind::Refused);
            let is_binary = file.code_objects().next().is_some() && file.has_descriptors();
            if file.next.is_none() && is_binary && !is_refused {
                Arc::make_mut(file).next = Some(depth);
                self.ready.insert((depth, number));
            }
        }
    }

    /// Gives a file another name.
    pub fn rename(&mut self, file: usize, name: &str) {
        Arc::make_mut(&mut self.files[file]).name = name.into();
    }

    /// The depth of the job that [`Build::next_job`] would give.
    pub fn next_depth(&self) -> Option<Depth> {
        self.ready.first().map(|&(depth, _)| depth)
    }

    /// Starts the next pass. Its file gets no other until [`Build::end_job`].
    pub fn next_job(&mut self) -> Option<Job> {
        let (depth, file) = self.ready.pop_first()?;
        Some(self.job(file, depth))
    }

    fn job(&self, file: usize, depth: Depth) -> Job {
        Job {
            file,
            is_in_folder: self.files[file].is_in_folder,
            plan: self.plan,
            depth,
            objects: self.files[file].known_objects(),
            launch: self.files[file].launch.clone(),
        }
    }

    /// Takes a report on a file. Once the file is finished or cancelled, only a failure is still recorded.
    pub fn take(&mut self, file: usize, report: Report) {
        let pass = self.files[file].pass();
        if pass.is_some() || matches!(report, Report::Failed(_)) {
            pass.map(|depth| self.ready.remove(&(depth, file)));
            self.is_collection |=
                matches!(&report, Report::Kernels(it) if it.object.recorded_file.is_some());
            Arc::make_mut(&mut self.files[file]).take(report, &self.plan);
        }
    }

    /// Takes all of a file that is a text, in place of its passes.
    pub fn take_text(&mut self, file: usize, paste: Paste) {
        let (work, rest) = self.job(file, self.plan.depth).of_text(paste);
        // A text's code is already read. Not to run the work keeps the decoder out of the page's module.
        for report in [work.report()].into_iter().chain(rest) {
            self.take(file, report);
        }
    }

    /// Ends a file's reading, for this cause.
    pub fn fail(&mut self, file: usize, cause: String) {
        self.take(file, Report::Failed(cause));
    }

    /// Says that a file's job has given its last report, so that its next pass can start.
    pub fn end_job(&mut self, file: usize) {
        let own = &self.files[file];
        // A file that is not listed by now is a text, which the front end is reading.
        self.ready.extend(
            own.pass()
                .filter(|_| own.is_listed)
                .map(|depth| (depth, file)),
        );
    }

    /// Runs every job that is left on this thread. `sources` has the bytes of each file, in the order of their numbers.
    pub fn read<S: ByteSource + ?Sized>(&mut self, sources: &[&S]) {
        for source in self.launch_files() {
            read_launch(sources[source.file])
                .into_iter()
                .for_each(|it| self.take_launch(source, it));
        }
        while let Some(job) = self.next_job() {
            for report in job.reports(sources[job.file]) {
                self.take(job.file, report);
            }
            self.end_job(job.file);
        }
    }

    /// Stops reading. What was read stays, and what was not becomes a [gap](Self::gaps).
    pub fn cancel(&mut self) {
        self.ready.clear();
        for file in self.files.iter_mut().filter(|file| file.pass().is_some()) {
            Arc::make_mut(file).is_cancelled = true;
        }
    }

    /// Its files, in the order of their numbers.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &File> + Clone {
        self.files.iter().map(Arc::as_ref)
    }

    /// The file of this number.
    pub fn file(&self, number: usize) -> &File {
        &self.files[number]
    }

    /// The earliest pass that any file is in or waits for.
    pub fn pass(&self) -> Option<Depth> {
        self.files().filter_map(File::pass).min()
    }

    /// How far a pass has come through all the files.
    pub fn percent_of(&self, pass: Option<Depth>) -> u8 {
        let percent = |file: &File| {
            if file.pass() == pass {
                file.percent().into()
            } else {
                100
            }
        };
        (self.files().map(percent).sum::<usize>() / self.files.len().max(1)) as u8
    }

    /// The earliest pass that was cancelled.
    pub fn cancelled_pass(&self) -> Option<Depth> {
        self.files()
            .filter(|it| it.is_cancelled)
            .filter_map(|it| it.next)
            .min()
    }

    /// How many of its files hold no code.
    pub fn census(&self) -> Census {
        Census {
            files: self.files.len(),
            without_code: self.files().filter(|file| file.holds_no_code()).count(),
        }
    }

    /// All that is not known about it, the gravest first. Only with none does a clean result prove anything.
    pub fn gaps(&self) -> Vec<Gap> {
        let (mut gaps, mut unknown) = (BTreeSet::new(), 0);
        for file in self.files() {
            gaps.extend(file.next.map(|_| {
                if file.is_listed {
                    Gap::Unchecked
                } else {
                    Gap::Unlisted
                }
            }));
            gaps.extend(file.notices().filter_map(|notice| Gap::of(notice.kind)));
            unknown += file
                .objects
                .iter()
                .map(|it| it.of_unknown_processor)
                .sum::<usize>();
        }
        gaps.extend((unknown > 0).then_some(Gap::UnknownProcessor(unknown)));
        gaps.into_iter().collect()
    }

    /// What checking it comes to. `has_failed` says whether a finding was not accepted.
    pub fn outcome(&self, has_failed: bool) -> Outcome {
        // A kernel that only the metadata has is a finding of its own, which the user may accept.
        let gap = self
            .gaps()
            .into_iter()
            .find(|&gap| gap != Gap::MissingDescriptor);
        match gap {
            _ if has_failed => Outcome::Failed,
            Some(gap) => Outcome::Incomplete(gap),
            None => Outcome::Passed,
        }
    }

    /// How many of its kernels are selected.
    pub fn kernel_count(&self) -> usize {
        self.files().map(File::kernel_count).sum()
    }

    /// The kernels that it has kept of one file.
    pub fn kernels_of(&self, file: usize) -> impl Iterator<Item = KernelView<'_>> {
        self.files[file].kernels(file)
    }

    /// All the kernels that it has kept.
    pub fn kernels(&self) -> impl Iterator<Item = KernelView<'_>> {
        (0..self.files.len()).flat_map(|file| self.kernels_of(file))
    }

    /// One of them.
    pub fn kernel(&self, key: KernelKey) -> Option<KernelView<'_>> {
        self.files.get(key.file as usize)?.kernel(key)
    }

    /// Each of them with its row.
    pub fn rows(&self) -> impl Iterator<Item = (KernelView<'_>, Row)> {
        self.files()
            .enumerate()
            .flat_map(|(number, file)| file.rows(number))
    }
}
