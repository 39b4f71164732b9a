//! Listing a file: rows first, then what needs the metadata, then what needs the code.

use std::collections::HashMap;
use std::mem::take;

use foldhash::fast::FixedState;
use js_sys::Date;
use kdscope_core::binary::{self, CodeObject, Detail, Item, Location, Notice, NoticeKind, Scan};
use kdscope_core::library::Summary;
use kdscope_core::limits;
use kdscope_protocol::{Batch, Checked, Object, Reply, Row, check_code};

use crate::file::{CHANGED, File, Outcome};
use crate::post::reply;

const HEAD_BYTES: u64 = 1 << 10;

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

pub async fn run(file: &File) -> Outcome {
    reply(Reply::Size(file.size()));
    let checksums = file.check_ends().await?;
    reply(Reply::Checksums(checksums.clone()));

    let head = file.head(binary::SNIFF_BYTES as u64).await?;
    if !head.is_empty() && !binary::is_binary(&head) && file.size() <= limits::TEXT_BYTES as u64 {
        reply(Reply::IsText);
        return Ok(());
    }
    let listing = list(file).await?;
    reply(Reply::Listed);
    revisit(
        file,
        &listing.objects,
        NoticeKind::Metadata,
        Checked::new,
        Reply::Checked,
    )
    .await?;
    match file.check_ends().await? == checksums {
        true => Ok(()),
        false => Err(CHANGED.into()),
    }
}

/// Most of a folder's files are sources, so only their first bytes are read.
pub async fn member(file: &File) -> Outcome {
    match binary::is_container(&file.head(HEAD_BYTES).await?) {
        true => run(file).await,
        false => Ok(()),
    }
}

pub async fn read_code(file: &File, objects: &[(Location, usize)]) -> Outcome {
    let check = |number, object| (number, check_code(object));
    revisit(file, objects, NoticeKind::Code, check, Reply::CodeRead).await
}

#[derive(Default)]
struct Listing {
    /// The standard hasher would take a tenth of the time spent here.
    names: HashMap<String, u32, FixedState>,
    /// Where each code object is, and how many rows it has.
    objects: Vec<(Location, usize)>,
    rows: usize,
    batch: Batch,
}

impl Listing {
    fn add(&mut self, mut facts: CodeObject) {
        let mut rows = Vec::with_capacity(facts.kernels.len());
        for kernel in take(&mut facts.kernels) {
            let mut descriptor = kernel.descriptor;
            let next = self.names.len() as u32;
            let name = *self
                .names
                .entry(take(&mut descriptor.facts.name))
                .or_insert_with_key(|name| {
                    self.batch.names.push(name.clone());
                    next
                });
            rows.push(Row::new(
                name,
                &descriptor,
                Summary::before_metadata(&descriptor),
            ));
        }
        self.rows += rows.len();
        self.objects.push((facts.location.clone(), rows.len()));
        self.batch.objects.push(Object { facts, rows });
    }
}

async fn list(file: &File) -> Outcome<Listing> {
    let mut listing = Listing::default();
    let mut pace = Pace::default();
    // The first rows go at once; until there are several, the page has no view for them.
    let mut idle_pace = Pace {
        last: Date::now(),
        pause: 0.0,
    };
    let scan = Scan::new(file.size(), Detail::Names).with_unpacked();
    let scanned = file.scan(scan, |items, progress| {
        for item in items {
            match item {
                Item::Object(mut object) => {
                    file.unpacked.keep(&mut object);
                    listing.add(object);
                }
                // The second pass reports these.
                Item::Notice(notice) if notice.kind == NoticeKind::Metadata => {}
                Item::Notice(notice) => listing.batch.notices.push(notice),
            }
        }
        listing.batch.progress = progress;
        let pace = match listing.rows < 2 {
            true => &mut idle_pace,
            false => &mut pace,
        };
        if pace.is_due() {
            reply(Reply::Rows(take(&mut listing.batch)));
        }
    });
    let scanned = scanned.await;
    reply(Reply::Rows(take(&mut listing.batch)));
    scanned.map(|()| listing)
}

/// A later pass over the listed code objects, for their metadata or their code.
async fn revisit<T>(
    file: &File,
    objects: &[(Location, usize)],
    subject: NoticeKind,
    check: impl Fn(usize, CodeObject) -> T,
    news: fn(Vec<T>, Vec<Notice>) -> Reply,
) -> Outcome {
    let locations: Vec<_> = objects
        .iter()
        .map(|(location, _)| location.clone())
        .collect();
    let (mut checked, mut notices) = (Vec::new(), Vec::new());
    let mut listed = objects.iter().enumerate();
    let mut pace = Pace::default();
    let mut is_same = true;
    let scan = |size, wanted: &[Location]| match Scan::revisit(size, Detail::Full, wanted) {
        scan if subject == NoticeKind::Code => scan.with_code(),
        scan => scan.abridged(),
    };
    file.revisit(&locations, scan, |items| {
        for item in items {
            match item {
                Item::Object(mut facts) => match listed.next() {
                    Some((object, (location, rows)))
                        if is_same
                            && location.range == facts.location.range
                            && *rows == facts.kernels.len() =>
                    {
                        facts.location = location.clone();
                        checked.push(check(object, facts));
                    }
                    _ => is_same = false,
                },
                Item::Notice(notice) if notice.kind == subject => notices.push(notice),
                Item::Notice(_) => {}
            }
        }
        if !checked.is_empty() && pace.is_due() {
            reply(news(take(&mut checked), take(&mut notices)));
        }
    })
    .await?;
    reply(news(checked, notices));
    if is_same && listed.next().is_none() {
        Ok(())
    } else {
        Err(CHANGED.into())
    }
}
