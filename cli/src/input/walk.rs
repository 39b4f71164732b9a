//! Drives a build's passes. One thread reads the files, a pool works on their code objects, and the caller's thread
//! takes the results in order.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result, anyhow, bail, ensure};
use kdscope_binary::{Notice, NoticeKind};
use kdscope_engine::{Build, ByteSource, Found, Job, Report, Work};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::CodeDetail;
use kdscope_present as present;
use kdscope_report as report;
use kdscope_text::RuntimeLog;
use rayon::prelude::*;

use super::select::Selector;
use super::{Hit, Input, Inputs, Subject};
use crate::{pool, progress, say};

/// A lone input of up to this size is read sooner than threads would start.
const SMALL_BYTES: u64 = 32 << 10;

/// What the reading thread sends about a file.
enum Message<T> {
    /// The pool answers with the work, what `render` made of each subject, and the report.
    Work(Receiver<(Box<Work>, Vec<T>, Report)>),
    Report(Report),
    End,
}

/// What the threads of one pass share.
struct Shared<'a, R> {
    inputs: &'a [Input],
    is_single: bool,
    tells_crash: bool,
    /// A first pass that only rates the kernels against `--kernel` or `--log`.
    is_survey: bool,
    /// For a text, which is read once for all passes.
    code_detail: CodeDetail,
    render: &'a R,
}

impl Inputs<'_> {
    /// Calls `render` for each selection on any thread, and `emit` in their order while it returns true.
    ///
    /// It is an error if nothing is selected.
    pub fn walk<T: Send>(
        &mut self,
        render: impl Fn(Hit) -> T + Sync,
        mut emit: impl FnMut(Hit, T) -> Result<bool>,
    ) -> Result<()> {
        let mut selector = Selector::new(self.selection);
        let mut said = BTreeSet::new();
        while let Some(depth) = self.build.next_depth() {
            if let Some(question) = selector
                .target_question()
                .filter(|_| depth == self.plan.depth)
            {
                // An address is another instruction on each target.
                ensure!(!self.shows_stop, "{}: {question}", self.input().name);
                say(question);
            }
            if let Some(doubt) = selector
                .doubt()
                .filter(|_| self.tells_crash && depth == self.plan.depth)
            {
                let account = self
                    .selection
                    .log
                    .as_ref()
                    .and_then(|it| present::account(&it.packet, None));
                account.inspect(|it| say(&it.headline));
                say(doubt);
            }
            let mut jobs = Vec::from_iter(std::iter::from_fn(|| self.build.next_job()));
            // With no match, the name may still be one that only the metadata has.
            if selector.has_match() {
                jobs.iter_mut().for_each(Job::skip_unselected);
            }
            let pass = Shared {
                inputs: &self.inputs,
                is_single: self.is_single,
                tells_crash: self.tells_crash,
                is_survey: depth < self.plan.depth,
                code_detail: match self.plan.lists_code {
                    true => CodeDetail::Listing,
                    false => self.plan.depth.code_detail(),
                },
                render: &render,
            };
            let (build, reports_missing) = (&mut self.build, self.reports_missing);
            let take = |file, message| {
                match message {
                    Message::Report(report) => build.take(file, report),
                    Message::End => pass.end_job(build, file, reports_missing),
                    Message::Work(answer) => {
                        let (work, rendered, report) = answer.recv()?;
                        build.take(file, report);
                        if !pass.emit(file, &work, rendered, &mut said, &mut emit)? {
                            return Ok(false);
                        }
                    }
                }
                progress::show(file, build.files().len(), build.file(file).percent());
                Ok(true)
            };
            let goes_on = match pass.is_small() {
                true => pass.run_here(&jobs, &mut selector, take)?,
                false => pass.run_on_threads(&jobs, &mut selector, take)?,
            };
            if !goes_on {
                return Ok(());
            }
        }
        self.ensure_found(&selector)
    }

    fn ensure_found(&self, selector: &Selector) -> Result<()> {
        let (build, census) = (&self.build, self.build.census());
        let notices = || build.files().flat_map(|file| file.notices());
        let has_missing = notices().any(|it| it.kind == NoticeKind::MissingDescriptor);
        let has_descriptors = build.files().any(|file| file.has_descriptors());
        let outcome = match (build.kernel_count() > 0 || has_missing, has_descriptors) {
            (true, _) => Ok(()),
            (_, true) => Err(selector.why_none()),
            _ => Err(anyhow!("no descriptor could be read")),
        };
        if self.is_single {
            let cause = cause_of_failure(build).map(|notice| Err(anyhow!("{notice}")));
            return cause
                .unwrap_or(outcome)
                .with_context(|| self.input().name.clone());
        }
        if census.without_code == census.files {
            bail!("no descriptors were found in the folder or inputs: {census}");
        } else if census.without_code > 0 {
            say(census);
        }
        ensure!(has_descriptors || has_missing, "nothing could be read");
        outcome
    }
}

/// The last notice of the only input, if that has nothing else to give.
fn cause_of_failure(build: &Build) -> Option<Notice> {
    let file = build.file(0);
    let refusal = file.notices().find(|it| it.kind == NoticeKind::Refused);
    let last = file
        .notices()
        .last()
        .filter(|it| it.kind != NoticeKind::MissingDescriptor);
    refusal.or(last.filter(|_| !file.has_descriptors()))
}

impl<T: Send, R: Fn(Hit) -> T + Sync> Shared<'_, R> {
    fn is_small(&self) -> bool {
        self.is_single
            && (self.inputs[0].with_source(|it| Ok(it.size()))).is_ok_and(|it| it <= SMALL_BYTES)
    }

    /// Gives each message to `take` while that returns true, and returns its last answer.
    fn run_here(
        &self,
        jobs: &[Job],
        selector: &mut Selector,
        mut take: impl FnMut(usize, Message<T>) -> Result<bool>,
    ) -> Result<bool> {
        let mut goes_on = Ok(true);
        let send = |file, message| {
            if matches!(goes_on, Ok(true)) {
                goes_on = take(file, message);
            }
            matches!(goes_on, Ok(true))
        };
        self.read(jobs, selector, |task| task(), send);
        goes_on
    }

    /// The same, with a thread that reads ahead and the pool at work.
    fn run_on_threads(
        &self,
        jobs: &[Job],
        selector: &mut Selector,
        mut take: impl FnMut(usize, Message<T>) -> Result<bool>,
    ) -> Result<bool> {
        let pool = pool::get();
        let (sender, messages) = mpsc::sync_channel(2 * pool.current_num_threads());
        let send = move |file, message| sender.send((file, message)).is_ok();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                pool.in_place_scope_fifo(|pool| {
                    self.read(jobs, selector, |task| pool.spawn_fifo(|_| task()), send)
                })
            });
            for (file, message) in messages {
                if !take(file, message)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// Goes through the files until nobody takes the messages.
    fn read<'s>(
        &'s self,
        jobs: &[Job],
        selector: &mut Selector,
        spawn: impl Fn(Box<dyn FnOnce() + Send + 's>),
        mut send: impl FnMut(usize, Message<T>) -> bool,
    ) where
        T: 's,
    {
        for job in jobs {
            let (file, selection) = (job.file(), selector.selection);
            let mut send = |message| send(file, message);
            let mut start = |mut work: Work| {
                selector.apply(&mut work, self.is_survey);
                let (answer, awaited) = mpsc::sync_channel(1);
                spawn(Box::new(move || _ = answer.send(self.work(file, work))));
                Message::Work(awaited)
            };
            let outcome = self.inputs[file].with_source(|source| {
                let mut text = None;
                let read = job.read(source, |found| match found {
                    Found::Work(work) => send(start(work)),
                    Found::Report(report) => send(Message::Report(report)),
                    Found::Text(own) => text.replace(own).is_none(),
                });
                read.map_err(anyhow::Error::msg)?;
                if let Some(text) = text {
                    let paste = &self.inputs[file]
                        .read_text(&text, selection, self.code_detail)?
                        .paste;
                    ensure!(
                        self.tells_crash
                            || !paste.descriptors.iter().all(Descriptor::is_only_a_crash),
                        "this log has no descriptor and no launch; `kdscope show` explains it"
                    );
                    let (work, rest) = job.of_text(paste.clone());
                    send(start(work));
                    for report in rest {
                        send(Message::Report(report));
                    }
                }
                source.ensure_unchanged()
            });
            if let Err(error) = outcome {
                send(Message::Report(Report::Failed(format!("{error:#}"))));
            }
            if !send(Message::End) {
                break;
            }
        }
    }

    fn work(&self, file: usize, mut work: Work) -> (Box<Work>, Vec<T>, Report) {
        let (shares, read) = (work.code_shares(), |share| work.code_of(share));
        let code: Vec<_> = match shares.len() {
            ..=1 => shares.into_iter().flat_map(read).collect(),
            _ => pool::get().install(|| shares.into_par_iter().flat_map_iter(read).collect()),
        };
        work.add_code(code);
        work.find_stops();
        let path = self.path(file, &work);
        let rendered = self.entries(file, &path, &work).map(self.render).collect();
        let report = work.report();
        (work.into(), rendered, report)
    }

    fn path(&self, file: usize, work: &Work) -> Arc<str> {
        let name = &self.inputs[file].name;
        work.object()
            .map_or(name.clone(), |object| object.location.file(name))
            .into()
    }

    fn entries<'w>(
        &'w self,
        file: usize,
        path: &'w Arc<str>,
        work: &'w Work,
    ) -> impl Iterator<Item = Hit<'w>> {
        let kernels = work
            .kernels()
            .map(|(index, it)| Subject::Descriptor(index, it));
        let missing = work.object().into_iter().flat_map(|object| {
            object
                .missing
                .iter()
                .map(move |name| Subject::Missing(name, object))
        });
        kernels
            .chain(missing)
            .filter(|_| !self.is_survey)
            .map(move |subject| Hit {
                input: &self.inputs[file],
                subject,
                file: path,
                work,
                is_single: self.is_single,
            })
    }

    /// Says each assumption once, before the first subject that rests on it.
    fn emit(
        &self,
        file: usize,
        work: &Work,
        rendered: Vec<T>,
        said: &mut BTreeSet<String>,
        emit: &mut impl FnMut(Hit, T) -> Result<bool>,
    ) -> Result<bool> {
        let (input, path) = (&self.inputs[file], self.path(file, work));
        for note in input.notes().iter().filter(|_| !self.is_survey) {
            say(format_args!("{}: {note}", input.name));
        }
        for (hit, rendered) in self.entries(file, &path, work).zip(rendered) {
            for assumption in hit.descriptor().into_iter().flat_map(report::assumptions) {
                let (message, setting) = (assumption.message, assumption.setting);
                if said.insert(message.clone()) {
                    say(format_args!(
                        "{}: {message}; choose with --{setting}",
                        input.name
                    ));
                }
            }
            if !emit(hit, rendered)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// After a file's last pass, says what could not be read. Of several files, one with no code is only counted.
    fn end_job(&self, build: &mut Build, number: usize, reports_missing: bool) {
        build.end_job(number);
        let file = build.file(number);
        if file.pass().is_some() || (file.holds_no_code() && !self.is_single) {
            return;
        }
        let cause = self.is_single.then(|| cause_of_failure(build)).flatten();
        for notice in file
            .notices()
            .filter(|notice| Some(notice) != cause.as_ref())
        {
            if notice.kind == NoticeKind::NoKernel {
                if self.inputs[number]
                    .log()
                    .is_some_and(RuntimeLog::wants_kernel)
                {
                    say(format_args!(
                        "{}: {notice}; name the kernel's file, and this log as --log FILE",
                        file.name()
                    ));
                }
            } else if !(reports_missing && notice.kind == NoticeKind::MissingDescriptor) {
                say(format_args!("{}: {notice}", file.name()));
            }
        }
    }
}
