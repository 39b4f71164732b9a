//! The one place that writes the address bar.

use std::collections::VecDeque;

use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use js_sys::{Date, Uint8Array};
use kdscope_state::{Address, Bookmark};
use wasm_bindgen::{JsCast, JsValue};

// Safari refuses more than 100 history changes in 30 seconds. These allow 40 at once and 60
// delayed.
const WINDOW_MS: f64 = 30_000.0;
const IMMEDIATE_WRITES: usize = 40;
const DELAY_MS: u32 = 500;
/// Holds the fragment in the address bar and the one that is delayed, in case of a reload.
const DELAYED_KEY: &str = "kdscope-delayed-address";

/// The page's address without its fragment.
pub fn site() -> String {
    let here = window().location().href().unwrap_or_default();
    here.split('#').next().unwrap_or_default().into()
}

/// The fragment, without its `#`.
pub fn fragment() -> String {
    let hash = window().location().hash().unwrap_or_default();
    hash.trim_start_matches('#').into()
}

/// What was stored with the present history entry.
pub fn bookmark() -> Option<Bookmark> {
    let stored: Uint8Array = history().state().ok()?.dyn_into().ok()?;
    postcard::from_bytes(&stored.to_vec()).ok()
}

/// Goes to a fragment as a link to it would.
pub fn follow(href: &str) {
    _ = window().location().set_hash(href);
}

#[derive(Default)]
pub struct AddressBar {
    /// The times of the latest writes.
    writes: VecDeque<f64>,
    delayed: Option<(Address, Timeout)>,
}

impl AddressBar {
    pub fn push(&mut self, address: &Address) {
        self.flush();
        self.writes.push_back(Date::now());
        _ = history().push_state_with_url(&stored(address), "", Some(&url(address)));
    }

    pub fn replace(&mut self, address: Address) {
        let now = Date::now();
        self.writes.retain(|&time| now - time < WINDOW_MS);
        if self.writes.len() < IMMEDIATE_WRITES {
            self.writes.push_back(now);
            self.delayed = None;
            replace(&address);
        } else {
            let (later, both) = (
                address.clone(),
                format!("{} {}", fragment(), address.fragment),
            );
            _ = storage().map(|storage| storage.set_item(DELAYED_KEY, &both));
            self.delayed = Some((address, Timeout::new(DELAY_MS, move || replace(&later))));
        }
    }

    /// Makes a delayed write at once, while its history entry is still the present one.
    pub fn flush(&mut self) {
        if let Some((address, _)) = self.delayed.take() {
            replace(&address);
        }
    }

    /// Drops a delayed write, as its history entry has been left.
    pub fn forget_delayed(&mut self) {
        self.delayed = None;
        take_delayed();
    }
}

/// Makes the write that a reload came before.
pub fn catch_up() {
    let both = take_delayed().unwrap_or_default();
    if let Some((_, delayed)) = both.rsplit_once(' ').filter(|(old, _)| *old == fragment()) {
        replace(&Address {
            fragment: delayed.into(),
            bookmark: bookmark(),
        });
    }
}

pub(super) fn storage() -> Option<web_sys::Storage> {
    window().session_storage().ok()?
}

fn take_delayed() -> Option<String> {
    let storage = storage()?;
    let both = storage.get_item(DELAYED_KEY).ok()??;
    storage.remove_item(DELAYED_KEY).ok().and(Some(both))
}

fn replace(address: &Address) {
    take_delayed();
    _ = history().replace_state_with_url(&stored(address), "", Some(&url(address)));
}

fn url(address: &Address) -> String {
    match &*address.fragment {
        "" => site(),
        fragment => format!("{}#{fragment}", site()),
    }
}

fn stored(address: &Address) -> JsValue {
    let bytes = address
        .bookmark
        .as_ref()
        .and_then(|it| postcard::to_allocvec(it).ok());
    bytes.map(|bytes| Uint8Array::from(&bytes[..])).into()
}
