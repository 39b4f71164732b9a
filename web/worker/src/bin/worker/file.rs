//! Reading ranges of the user's file, and composing copies of it.

use std::ops::Range;

use futures_util::future::select_all;
use js_sys::{Array, Uint8Array};
use kdscope_core::binary::{Item, Piece, Scan, Step};
use kdscope_core::limits;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DomException, FileReaderSync};

use crate::Outcome;

/// In Chromium a read costs about 1 ms however small, and this much more takes as long again.
const REQUEST_COST: u64 = 384 << 10;

/// Each blob that is read has a cost of its own, so ranges are gathered while others are under way.
const RANGES_IN_A_BLOB: usize = 16;

pub const CHANGED: &str =
    "the file changed on disk, or was moved, after it was opened; open it again";

pub struct File(Blob);

fn explain(error: JsValue) -> String {
    match error
        .dyn_ref::<DomException>()
        .map(DomException::name)
        .as_deref()
    {
        Some("NotReadableError" | "NotFoundError") => CHANGED.into(),
        _ => format!(
            "the file cannot be read: {}",
            String::from(error.unchecked_into::<js_sys::Object>().to_string())
        ),
    }
}

impl File {
    pub fn new(blob: Blob) -> Self {
        Self(blob)
    }

    pub fn size(&self) -> u64 {
        self.0.size() as u64
    }

    /// Offsets go as doubles, which reach far past 4 GiB.
    fn slice(&self, range: &Range<u64>) -> Outcome<Blob> {
        self.0
            .slice_with_f64_and_f64(range.start as f64, range.end as f64)
            .map_err(explain)
    }

    /// Reads the ranges as one blob, which costs Chromium a third less than a read for each.
    ///
    /// The read starts at once, not when the future is first polled.
    pub fn read(
        &self,
        ranges: Vec<Range<u64>>,
    ) -> impl Future<Output = Outcome<Vec<(u64, Vec<u8>)>>> + use<> {
        let joined = match &ranges[..] {
            [range] => self.slice(range),
            _ => self.compose(ranges.iter().cloned().map(Piece::Keep).collect()),
        };
        let reading = joined.map(|blob| JsFuture::from(blob.array_buffer()));
        async move {
            let bytes = Uint8Array::new(&reading?.await.map_err(explain)?);
            if u64::from(bytes.length())
                != ranges
                    .iter()
                    .map(|range| range.end - range.start)
                    .sum::<u64>()
            {
                return Err(CHANGED.into());
            }
            let mut end = 0;
            let cut = |range: Range<u64>| {
                let start = end;
                end += (range.end - range.start) as u32;
                (range.start, bytes.subarray(start, end).to_vec())
            };
            Ok(ranges.into_iter().map(cut).collect())
        }
    }

    pub async fn read_one(&self, range: Range<u64>) -> Outcome<Vec<u8>> {
        Ok(self.read(Vec::from([range])).await?.swap_remove(0).1)
    }

    pub fn text(&self) -> Outcome<String> {
        if self.size() > limits::TEXT_BYTES as u64 {
            return Err(format!(
                "the text is past the limit of {} MiB",
                limits::TEXT_BYTES >> 20
            ));
        }
        FileReaderSync::new()
            .and_then(|reader| reader.read_as_text(&self.0))
            .map_err(explain)
    }

    /// Runs a scan. `take` gets what was found, with the progress, while the next reads are under way.
    pub async fn scan(&self, scan: Scan, mut take: impl FnMut(Vec<Item>, u64)) -> Outcome {
        let mut scan = scan.with_request_cost(REQUEST_COST);
        let mut found = Vec::new();
        let (mut gathered, mut readings) = (Vec::new(), Vec::new());
        loop {
            match scan.step() {
                Step::Found(item) => {
                    // Nothing is read while decompressed data is gone through, so there is nothing to wait for.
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

    /// A blob of slices of this file and new bytes. Nothing is read.
    pub fn compose(&self, pieces: Vec<Piece>) -> Outcome<Blob> {
        let parts = Array::new();
        for piece in pieces {
            match piece {
                Piece::Keep(range) => parts.push(&self.slice(&range)?.into()),
                Piece::New(bytes) => parts.push(&Uint8Array::from(&bytes[..])),
            };
        }
        Blob::new_with_blob_sequence(&parts).map_err(explain)
    }
}
