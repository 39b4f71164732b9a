//! The files that were built with this page, whether a server has them or the page itself.

use kdscope_link as link;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element};

use super::{address, dom};

// static/start.js has these.
#[wasm_bindgen(js_namespace = kdscope)]
extern "C" {
    /// The address of one of the files.
    pub fn asset(path: &str) -> String;

    #[wasm_bindgen(catch, js_name = singlePage)]
    async fn compose(fragment: &str) -> Result<JsValue, JsValue>;
}

/// The whole app as one HTML file that opens on the link with this fragment.
pub async fn single_page(fragment: &str) -> Option<Blob> {
    compose(fragment).await.ok()?.dyn_into().ok()
}

/// Where links point: at the address that the site was built for, or else at this page.
pub fn public_address() -> String {
    let setting = dom::find::<Element>("meta[name=kdscope-url]");
    let setting = setting.and_then(|meta| meta.get_attribute("content"));
    setting
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| link::site_of(&address::site()).into())
}
