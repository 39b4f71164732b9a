//! The files of `kdscope open`, when that command serves this page.

use std::collections::HashMap;

use gloo::timers::future::TimeoutFuture;
use gloo::utils::{history, window};
use kdscope_state::{DiskFile, Event};
use kdscope_worker::{ServedFile, Source, authorized};
use serde::Deserialize;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Response, Url};

use super::{address, files};

const TOKEN_KEY: &str = "kdscope-token";
const POLL_MS: u32 = 500;

#[derive(Deserialize)]
struct Listing {
    revision: u64,
    files: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    is_in_folder: bool,
    size: u64,
    url: String,
}

/// Moves the token out of the address, which people copy, and into this tab's storage, which outlives a reload.
pub fn take_token() -> Option<String> {
    let url = Url::new(&window().location().href().ok()?).ok()?;
    let is_local = kdscope_link::is_local(&url.href());
    let Some(token) = url.search_params().get("token").filter(|_| is_local) else {
        return address::storage()?.get_item(TOKEN_KEY).ok()?;
    };
    url.search_params().delete("token");
    _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&url.href()));
    _ = address::storage().map(|it| it.set_item(TOKEN_KEY, &token));
    Some(token)
}

async fn list(token: &str) -> Option<Listing> {
    let request = authorized("open/files", token).ok()?;
    let response = JsFuture::from(window().fetch_with_request(&request)).await;
    let response = Some(Response::from(response.ok()?)).filter(Response::ok)?;
    let text = JsFuture::from(response.text().ok()?).await.ok()?;
    serde_json::from_str(&text.as_string()?).ok()
}

/// Tells of the files, and again after each rebuild. One that has not changed keeps its handle.
pub async fn watch(token: String, tell: impl Fn(Event)) {
    let (mut known, mut revision) = (HashMap::<String, DiskFile>::new(), None);
    let mut answers = true;
    loop {
        let listing = list(&token).await;
        if std::mem::replace(&mut answers, listing.is_some()) != answers {
            tell(Event::ServerAnswers(answers));
        }
        if let Some(listing) = listing.filter(|it| revision != Some(it.revision)) {
            revision = Some(listing.revision);
            let file = |entry: Entry| {
                // The worker would resolve it against its own script's folder.
                let whole = Url::new_with_base(&entry.url, &address::site())
                    .ok()?
                    .href();
                let served = ServedFile {
                    url: whole,
                    token: token.clone(),
                    size: entry.size,
                };
                let new =
                    || files::file_at(&entry.name, entry.is_in_folder, Source::Served(served));
                let file = known.remove(&entry.url).unwrap_or_else(new);
                Some((entry.url, file))
            };
            let all = Vec::from_iter(listing.files.into_iter().filter_map(file));
            tell(Event::Served(all.iter().map(|it| it.1.clone()).collect()));
            known = all.into_iter().collect();
        }
        TimeoutFuture::new(POLL_MS).await;
    }
}
