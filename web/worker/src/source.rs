//! Where a job's bytes are: in the browser, or on the machine that runs `kdscope open`.

use std::ops::Range;

use futures_util::future::{Either, try_join_all};
use js_sys::{Array, Uint8Array};
use kdscope_engine::CHANGED;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DomException, Request, Response};

use crate::thread::file::Outcome;
use crate::thread::post::scope;
use crate::wire;

const NO_ANSWER: &str = "`kdscope open` does not answer; see that it and any tunnel still run";
const PARTIAL_CONTENT: u16 = 206;
const GONE: u16 = 410;

#[derive(Clone, PartialEq)]
pub enum Source {
    Blob(Blob),
    Served(ServedFile),
}

/// One version of a file. The server refuses its address once the file has changed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ServedFile {
    pub url: String,
    pub token: String,
    pub size: u64,
}

/// A request to `kdscope open`. A header keeps the token out of every address.
pub fn authorized(url: &str, token: &str) -> Result<Request, JsValue> {
    let request = Request::new_with_str(url)?;
    (request.headers()).set("Authorization", &format!("Bearer {token}"))?;
    Ok(request)
}

pub(crate) fn explain(error: JsValue) -> String {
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

impl Source {
    pub fn size(&self) -> u64 {
        match self {
            Self::Blob(blob) => blob.size() as u64,
            Self::Served(file) => file.size,
        }
    }

    pub(crate) fn to_message(&self) -> JsValue {
        match self {
            Self::Blob(blob) => blob.into(),
            Self::Served(file) => wire::pack(file, &JsValue::NULL).into(),
        }
    }

    pub(crate) fn from_message(message: JsValue) -> Self {
        match wire::unpack(&message) {
            Some((file, _)) => Self::Served(file),
            None => Self::Blob(message.unchecked_into()),
        }
    }

    /// The bytes of each range. The reads start at once, not when the future is first polled.
    pub(crate) fn read(
        &self,
        ranges: &[Range<u64>],
    ) -> impl Future<Output = Outcome<Vec<Vec<u8>>>> + use<> {
        match self {
            Self::Blob(blob) => Either::Left(read_blob(blob, ranges)),
            Self::Served(file) => Either::Right(try_join_all(Vec::from_iter(
                ranges.iter().map(|range| file.fetch(range.clone())),
            ))),
        }
    }
}

/// Reads the ranges as one blob, which costs Chromium a third less than a read for each.
fn read_blob(
    blob: &Blob,
    ranges: &[Range<u64>],
) -> impl Future<Output = Outcome<Vec<Vec<u8>>>> + use<> {
    // Offsets go as doubles, which reach far past 4 GiB.
    let slice = |it: &Range<u64>| blob.slice_with_f64_and_f64(it.start as f64, it.end as f64);
    let joined = match ranges {
        [range] => slice(range),
        _ => (ranges.iter().map(slice).collect::<Result<Array, _>>())
            .and_then(|slices| Blob::new_with_blob_sequence(&slices)),
    };
    let reading = joined.map(|blob| JsFuture::from(blob.array_buffer()));
    let lengths = Vec::from_iter(ranges.iter().map(|it| (it.end - it.start) as u32));
    async move {
        let all = Uint8Array::new(&reading.map_err(explain)?.await.map_err(explain)?);
        let mut end = 0;
        let cut = |length: u32| {
            end += length;
            all.subarray(end - length, end).to_vec()
        };
        Ok(lengths.into_iter().map(cut).collect())
    }
}

impl ServedFile {
    fn fetch(&self, range: Range<u64>) -> impl Future<Output = Outcome<Vec<u8>>> + use<> {
        let send = || {
            let request = authorized(&self.url, &self.token)?;
            let bytes = format!("bytes={}-{}", range.start, range.end - 1);
            request.headers().set("Range", &bytes)?;
            Ok(JsFuture::from(scope().fetch_with_request(&request)))
        };
        // HTTP has no way to ask for an empty range.
        let sent: Option<Result<_, JsValue>> = (!range.is_empty()).then(send);
        async move {
            let Some(sent) = sent else {
                return Ok(Vec::new());
            };
            let lost = |_| NO_ANSWER.to_string();
            let response = Response::from(sent.map_err(explain)?.await.map_err(lost)?);
            match response.status() {
                PARTIAL_CONTENT => {}
                GONE => return Err(CHANGED.into()),
                status => return Err(format!("`kdscope open` answered with status {status}")),
            }
            let body = JsFuture::from(response.array_buffer().map_err(explain)?);
            Ok(Uint8Array::new(&body.await.map_err(lost)?).to_vec())
        }
    }
}
