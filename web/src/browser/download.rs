//! Hands bytes to the browser to save.

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Blob, HtmlAnchorElement, Url};

use super::files;

/// Long enough for the browser to have started on the download.
const KEEP_URL_MS: u32 = 60_000;

pub fn blob(name: &str, blob: &Blob) {
    let (Ok(url), Ok(anchor)) = (
        Url::create_object_url_with_blob(blob),
        document().create_element("a"),
    ) else {
        return;
    };
    let anchor: HtmlAnchorElement = anchor.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    Timeout::new(KEEP_URL_MS, move || _ = Url::revoke_object_url(&url)).forget();
}

pub fn bytes(name: &str, bytes: &[u8]) {
    blob(name, &files::blob_of(bytes));
}
