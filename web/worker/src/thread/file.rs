//! Reading ranges of the user's file, and making copies of it.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use futures_util::future::select_all;
use js_sys::{Array, Uint8Array};
use kdscope_binary::{Item, Scan, Step};
use kdscope_engine as engine;
pub use kdscope_engine::CHANGED;
use kdscope_model::limits;
use kdscope_patch::Piece;
use kdscope_protocol::Checksums;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Response};

use super::{Unpacked, rest};
use crate::source::{Source, explain};

/// The error is a message for the user.
pub type Outcome<T = ()> = Result<T, String>;

/// In Chromium a read costs about 1 ms however small, and this much more takes as long again.
const REQUEST_COST: u64 = 384 << 10;

/// Each blob that is read has a cost of its own, so ranges are gathered while others are under way.
const RANGES_IN_A_BLOB: usize = 16;

/// How much is in memory at once while all of a file is gone through.
const STRETCH: u64 = 32 * Checksums::BLOCK;

const NO_ROOM: &str = "the browser has no room for a copy of this size; use `kdscope set`";

/// A read fails with [`CHANGED`] rather than give bytes that differ from a checksum.
pub struct File {
    source: Source,
    checksums: Rc<Checksums>,
    /// The first bytes, once the ends have been read: all of a small file, of which a folder has thousands.
    start: RefCell<Vec<u8>>,
    pub unpacked: Unpacked,
}

impl File {
    pub fn new(source: Source, checksums: Checksums) -> Self {
        let checksums = Rc::new(checksums);
        Self {
            source,
            checksums,
            start: RefCell::default(),
            unpacked: Unpacked::default(),
        }
    }

    pub async fn of_bytes(bytes: &[u8]) -> Outcome<Self> {
        let source = Source::Blob(store(bytes).await?);
        Ok(Self::new(source, Checksums::default()))
    }

    pub fn size(&self) -> u64 {
        self.source.size()
    }

    /// The read starts at once, not when the future is first polled.
    pub fn read(
        &self,
        ranges: Vec<Range<u64>>,
    ) -> impl Future<Output = Outcome<Vec<(u64, Vec<u8>)>>> + use<> {
        let widen = |range| self.checksums.widen(range, self.size());
        let wide: Vec<_> = ranges.iter().map(widen).collect();
        let (reading, checksums) = (self.source.read(&wide), self.checksums.clone());
        async move {
            let length = |range: &Range<u64>| (range.end - range.start) as usize;
            let cut = |((range, wide), mut bytes): ((&Range<u64>, &Range<u64>), Vec<u8>)| {
                if bytes.len() != length(wide) || !checksums.agree_with(wide.start, &bytes) {
                    return Err(CHANGED.into());
                }
                bytes.drain(..(range.start - wide.start) as usize);
                bytes.truncate(length(range));
                Ok((range.start, bytes))
            };
            let read = reading.await?;
            ranges.iter().zip(&wide).zip(read).map(cut).collect()
        }
    }

    pub async fn read_one(&self, range: Range<u64>) -> Outcome<Vec<u8>> {
        Ok(self.read(Vec::from([range])).await?.swap_remove(0).1)
    }

    pub async fn head(&self, most: u64) -> Outcome<Vec<u8>> {
        let length = self.size().min(most);
        if let Some(head) = self.start.borrow().get(..length as usize) {
            return Ok(head.into());
        }
        self.read_one(0..length).await
    }

    /// Reads the ends anew, which notices a rebuilt file before all its checksums are known, and
    /// gives their checksums.
    pub async fn check_ends(&self) -> Outcome<Checksums> {
        let ends = self.read(Checksums::ends(self.size())).await?;
        let mut checksums = Checksums::default();
        let mut start = Vec::new();
        for (offset, mut bytes) in ends {
            checksums.record(offset, &bytes);
            if offset == start.len() as u64 {
                start.append(&mut bytes);
            }
        }
        self.start.replace(start);
        Ok(checksums)
    }

    /// The checksums of every block.
    pub async fn checksums(&self) -> Outcome<Checksums> {
        let mut all = Checksums::default();
        for range in stretches(0..self.size()) {
            rest::take().await;
            all.record(range.start, &self.read_one(range).await?);
        }
        self.check_ends().await?;
        Ok(all)
    }

    pub async fn text(&self) -> Outcome<String> {
        if self.size() > limits::TEXT_BYTES as u64 {
            return Err(format!(
                "the text is past the limit of {} MiB",
                limits::TEXT_BYTES >> 20
            ));
        }
        Ok(engine::decode(&self.head(self.size()).await?).into())
    }

    /// Runs a scan. `take` gets what was found, with the progress, while the next reads are under
    /// way.
    pub async fn scan(&self, scan: Scan, mut take: impl FnMut(Vec<Item>, u64)) -> Outcome {
        let mut scan = scan.with_request_cost(REQUEST_COST);
        if self.start.borrow().len() as u64 == self.size() {
            scan.over(&self.start.borrow())
                .for_each(|item| take(vec![item], self.size()));
            return Ok(());
        }
        let mut found = Vec::new();
        let (mut gathered, mut readings) = (Vec::new(), Vec::new());
        loop {
            match scan.step() {
                Step::Found(item) => {
                    // Nothing is read while decompressed data is gone through, so there is nothing
                    // to wait for.
                    let is_compressed =
                        matches!(&item, Item::Object(object) if object.location.is_compressed());
                    found.push(item);
                    if is_compressed {
                        take(std::mem::take(&mut found), scan.progress());
                    }
                }
                Step::Read(mut ranges) => {
                    // The furthest range leads to the next bundle, so it does not wait for others.
                    let furthest = ranges.pop().map(|range| Vec::from([range]));
                    readings.extend(furthest.map(|range| Box::pin(self.read(range))));
                    gathered.append(&mut ranges);
                    if readings.is_empty() || gathered.len() >= RANGES_IN_A_BLOB {
                        readings.push(Box::pin(self.read(std::mem::take(&mut gathered))));
                    }
                    take(std::mem::take(&mut found), scan.progress());
                    let read;
                    (read, _, readings) = select_all(readings).await;
                    rest::take().await;
                    for (start, bytes) in read? {
                        scan.supply(start, bytes);
                    }
                }
                Step::Done => {
                    take(found, self.size());
                    return Ok(());
                }
            }
        }
    }

    /// A blob that holds its own bytes. Slices of the file would be read only when the browser
    /// saves them, too late to check. `report` is told how many of the file's bytes are done, of all.
    pub async fn copy(&self, pieces: Vec<Piece>, report: impl Fn(u64, u64)) -> Outcome<Blob> {
        let kept = |piece: &Piece| match piece {
            Piece::Keep(range) => range.end - range.start,
            Piece::New(_) => 0,
        };
        let (mut done, all) = (0, pieces.iter().map(kept).sum());
        let parts = Array::new();
        for piece in pieces {
            match piece {
                Piece::New(bytes) => _ = parts.push(&store(&bytes).await?.into()),
                Piece::Keep(range) => {
                    for range in stretches(range) {
                        report(done, all);
                        done += range.end - range.start;
                        parts.push(&store(&self.read_one(range).await?).await?.into());
                    }
                }
            }
        }
        self.check_ends().await?;
        Blob::new_with_blob_sequence(&parts).map_err(explain)
    }
}

fn stretches(Range { start, end }: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let starts = (start..end).step_by(STRETCH as usize);
    starts.map(move |start| start..end.min(start + STRETCH))
}

/// Unlike a blob made directly, a response's may be kept on disk, and reports a lack of room.
async fn store(bytes: &[u8]) -> Outcome<Blob> {
    let stored = async {
        let response = Response::new_with_opt_buffer_source(Some(&Uint8Array::from(bytes)))?;
        JsFuture::from(response.blob()?).await
    };
    stored.await.map(Blob::from).map_err(|_| NO_ROOM.into())
}
