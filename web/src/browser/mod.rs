//! Thin wrappers around the browser's own services.

pub mod address;
pub mod download;
pub mod theme;

use gloo::utils::{document_element, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList, Response};

/// The address of a file that was built with this page.
pub fn asset(path: &str) -> String {
    document_element()
        .get_attribute("data-assets")
        .unwrap_or_default()
        + path
}

pub async fn fetch_example(name: &str) -> Result<File, JsValue> {
    let response: Response =
        JsFuture::from(window().fetch_with_str(&asset(&format!("examples/{name}"))))
            .await?
            .unchecked_into();
    if !response.ok() {
        return Err(JsValue::NULL);
    }
    let blob = JsFuture::from(response.blob()?).await?;
    File::new_with_blob_sequence(&js_sys::Array::of1(&blob), name)
}

pub fn files_of(list: Option<FileList>) -> Vec<File> {
    list.iter()
        .flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)))
        .collect()
}

/// Whether the text reached the clipboard. Browsers offer none over plain HTTP.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

/// Leaves a value on the root element: for `start.js` after a panic, or for the benchmark.
pub fn publish(key: &str, value: Option<&str>) {
    let (root, name) = (document_element(), format!("data-{key}"));
    _ = match value {
        Some(value) => root.set_attribute(&name, value),
        None => root.remove_attribute(&name),
    };
}
