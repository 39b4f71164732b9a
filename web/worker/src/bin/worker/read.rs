//! A pass over a file for its build, with the browser's asynchronous reads.

use std::mem::take;

use js_sys::Date;
use kdscope_binary::Item;
use kdscope_engine::{CHANGED, Content, Found, Job, Pass, Report};
use kdscope_protocol::{LONG_TEXT, Reply};

use crate::file::{File, Outcome};
use crate::post::reply;

/// Each message costs the page a render.
const FIRST_PAUSE_MS: f64 = 400.0;
const LONGEST_PAUSE_MS: f64 = 2000.0;

/// Lets the first batch through at once, and the rest ever more seldom: the page goes over all its
/// rows for each.
#[derive(Default)]
struct Pace {
    last: f64,
    pause: f64,
}

impl Pace {
    fn is_due(&mut self) -> bool {
        let now = Date::now();
        let is_due = (now - self.last).abs() >= self.pause.max(FIRST_PAUSE_MS);
        if is_due {
            self.last = now;
            self.pause = (self.pause.max(FIRST_PAUSE_MS) * 1.15).min(LONGEST_PAUSE_MS);
        }
        is_due
    }
}

/// Reports on their way to the page.
struct Outbox {
    reports: Vec<Report>,
    pace: Pace,
    /// Until a listing has two kernels, the page cannot choose a view for them, so those do not wait.
    awaited_kernels: usize,
}

impl Outbox {
    fn new(awaited_kernels: usize) -> Self {
        let last = if awaited_kernels > 0 {
            Date::now()
        } else {
            0.0
        };
        Self {
            reports: Vec::new(),
            pace: Pace { last, pause: 0.0 },
            awaited_kernels,
        }
    }

    fn send_if_due(&mut self) {
        let kernels = self
            .reports
            .iter()
            .map(Report::kernels)
            .take_while(|_| self.awaited_kernels > 0);
        let are_first = self.awaited_kernels > 0 && kernels.sum::<usize>() >= self.awaited_kernels;
        if !self.reports.is_empty() && (are_first || self.pace.is_due()) {
            let kernels = self.reports.iter().map(Report::kernels).sum();
            self.awaited_kernels = self.awaited_kernels.saturating_sub(kernels);
            self.send();
        }
    }

    fn send(&mut self) {
        reply(Reply::Reports(take(&mut self.reports)));
    }

    fn take_items(&mut self, file: &File, pass: &mut Pass, items: Vec<Item>, progress: u64) {
        for found in items.into_iter().filter_map(|item| pass.take(item)) {
            match found {
                Found::Work(mut work) => {
                    work.object_mut().and_then(|it| file.unpacked.keep(it));
                    self.reports.push(work.run());
                }
                Found::Report(report) => self.reports.push(report),
                Found::Text(_) => {}
            }
        }
        self.reports.extend(pass.progress(progress, file.size()));
        self.send_if_due();
    }

    /// What was read before a failure is sent too.
    fn finish(mut self, pass: Pass, outcome: Outcome) -> Outcome {
        self.reports
            .extend(pass.finish().filter(|_| outcome.is_ok()));
        self.send();
        outcome
    }
}

pub async fn run(file: &File, job: Job) -> Outcome {
    if job.locations().is_some() {
        return revisit(file, job).await;
    }
    let (size, head) = (file.size(), file.head(job.head_bytes()).await?);
    let Some(content) = job.content(&head, size) else {
        reply(Reply::Reports(vec![Report::PassedOver]));
        return Ok(());
    };
    reply(Reply::Size(size));
    let checksums = file.check_ends().await?;
    reply(Reply::Checksums(checksums.clone()));
    if content == Content::Text {
        let text = file.text().await?;
        reply(match job.of_baseline(&text) {
            Some(reports) => Reply::Reports(reports),
            None => Reply::IsText((size < LONG_TEXT as u64).then_some(text)),
        });
        return Ok(());
    }
    let scan = job.scan(size, None).with_unpacked();
    let (mut pass, mut outbox) = (Pass::new(job, content), Outbox::new(2));
    let outcome = file.scan(scan, |items, progress| {
        outbox.take_items(file, &mut pass, items, progress)
    });
    let (outcome, following) = (outcome.await, pass.following());
    outbox.finish(pass, outcome)?;
    // A folder has thousands of small files, and a second job would read each again.
    if let Some(job) = following {
        revisit(file, job).await?;
    }
    match file.check_ends().await? == checksums {
        true => Ok(()),
        false => Err(CHANGED.into()),
    }
}

async fn revisit(file: &File, job: Job) -> Outcome {
    let locations = job.locations().unwrap_or_default();
    let (mut pass, mut outbox) = (Pass::new(job.clone(), Content::Container), Outbox::new(0));
    let scan = |size, wanted: &[_]| job.scan(size, Some(wanted));
    let outcome = file.revisit(&locations, scan, |items| {
        outbox.take_items(file, &mut pass, items, 0)
    });
    let outcome = outcome.await;
    outbox.finish(pass, outcome)
}
