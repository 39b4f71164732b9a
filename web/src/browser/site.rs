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
    async fn compose(fragment: &str, listing: &str) -> Result<JsValue, JsValue>;
}

/// The whole app as one HTML file that opens on the link with this fragment. The packed listing may be empty.
pub async fn single_page(fragment: &str, listing: &str) -> Option<Blob> {
    compose(fragment, listing).await.ok()?.dyn_into().ok()
}

fn setting(name: &str) -> Option<String> {
    let meta = dom::find::<Element>(&format!("meta[name=kdscope-{name}]"))?;
    meta.get_attribute("content").filter(|it| !it.is_empty())
}

/// Those two, if this is a saved page that has a listing.
pub fn saved_listing() -> Option<(String, String)> {
    setting("view").zip(setting("listing"))
}

/// Where links point: at the address that the site was built for, or else at this page.
pub fn public_address() -> String {
    setting("url").unwrap_or_else(|| link::site_of(&address::site()).into())
}
