//! Large bundles as the listing unpacked them, so that no later job has to do so again.
//!
//! They are blobs, which any worker can read by range and the browser may move to disk.

use js_sys::{Array, Map, Uint8Array};
use kdscope_binary::{CodeObject, Item, Location, Scan};
use kdscope_model::limits;
use kdscope_protocol::{Checksums, Reply};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::file::{File, Outcome};
use super::post::reply_with;
use crate::Source;

/// A smaller bundle unpacks within the time that a click may take.
const SMALLEST: usize = 4 << 20;
/// For one file.
const MOST_BYTES: f64 = limits::UNPACKED_BYTES as f64;
/// How much is copied out of wasm memory at once.
const PART: usize = 16 << 20;

/// Blobs by the start of their compressed data in the file.
#[derive(Clone, Default)]
pub struct Unpacked(pub(crate) Map);

impl Unpacked {
    pub(crate) fn insert(&self, start: u64, blob: &Blob) {
        self.0.set(&JsValue::from(start as f64), blob);
    }

    fn get(&self, start: u64) -> Option<Blob> {
        self.0.get(&JsValue::from(start as f64)).dyn_into().ok()
    }

    fn bytes(&self) -> f64 {
        let blobs = self.0.values().into_iter().flatten();
        blobs.map(|blob| Blob::from(blob).size()).sum()
    }

    /// Keeps the bundle around a code object of a scan `with_unpacked`, if it is large, and gives it
    /// to the page.
    pub fn keep(&self, object: &mut CodeObject) -> Option<()> {
        let data = object.take_unpacked()?;
        let (start, _) = object.location.in_unpacked()?;
        let is_new = data.len() >= SMALLEST && self.get(start).is_none();
        (is_new && self.bytes() + data.len() as f64 <= MOST_BYTES).then_some(())?;
        let part = |part| Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(part)));
        let parts: Array = data.chunks(PART).map(part).collect::<Result<_, _>>().ok()?;
        let blob = Blob::new_with_blob_sequence(&parts).ok()?;
        self.insert(start, &blob);
        reply_with(Reply::Unpacked(start), &blob);
        Some(())
    }

    /// `None` also if the browser had no room for it, which shows only on reading.
    async fn open(&self, start: u64) -> Option<File> {
        let file = File::new(Source::Blob(self.get(start)?), Checksums::default());
        file.read_one(0..1).await.ok().map(|_| file)
    }
}

impl File {
    /// Runs the scans that `revisit` makes of a size and locations, over unpacked bundles where those
    /// were kept.
    pub async fn revisit(
        &self,
        locations: &[Location],
        revisit: impl Fn(u64, &[Location]) -> Scan,
        mut take: impl FnMut(Vec<Item>),
    ) -> Outcome {
        let kept = |location: &Location| {
            let (start, _) = location.in_unpacked()?;
            self.unpacked.get(start).map(|_| start)
        };
        for run in locations.chunk_by(|a, b| kept(a) == kept(b)) {
            let bundle = match kept(&run[0]) {
                Some(start) => self.unpacked.open(start).await,
                None => None,
            };
            let Some(bundle) = bundle else {
                let scan = revisit(self.size(), run);
                self.scan(scan, |items, _| take(items)).await?;
                continue;
            };
            let within = run.iter().filter_map(|it| Some(it.in_unpacked()?.1));
            let scan = revisit(bundle.size(), &Vec::from_iter(within));
            let scanned = bundle.scan(scan, |mut items, _| {
                items.iter_mut().for_each(|item| place_in_file(item, run));
                take(items);
            });
            scanned.await?;
        }
        Ok(())
    }
}

/// Makes what was found in an unpacked bundle say where it is in the file.
fn place_in_file(item: &mut Item, locations: &[Location]) {
    match item {
        Item::Notice(notice) => notice.compressed = true,
        Item::Object(object) => {
            let mut own = locations.iter();
            if let Some(own) = own.find(|it| it.range == object.location.range) {
                object.location = own.clone();
            }
        }
    }
}
