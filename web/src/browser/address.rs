//! The one place that writes the address bar.

use std::collections::VecDeque;

use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

// Safari refuses more than 100 history changes in 30 seconds. These allow 40 at once and 60 delayed.
const WINDOW_MS: f64 = 30_000.0;
const IMMEDIATE_WRITES: usize = 40;
const DELAY_MS: u32 = 500;

#[derive(Default)]
pub struct AddressBar {
    /// Set to delay writing, which takes milliseconds that a run of keystrokes cannot spare.
    pub is_busy: bool,
    writes: VecDeque<f64>,
    delayed: Option<(Timeout, String, JsValue)>,
}

/// The fragment, without its `#`.
pub fn fragment() -> String {
    window()
        .location()
        .hash()
        .unwrap_or_default()
        .trim_start_matches('#')
        .to_string()
}

/// What [`AddressBar::show`] stored with the current history entry.
pub fn stored() -> Option<String> {
    history().state().ok()?.as_string()
}

/// This page's address with another fragment.
pub fn url(fragment: &str) -> String {
    let here = window().location().href().unwrap_or_default();
    let page = here.split('#').next().unwrap_or_default();
    if fragment.is_empty() {
        page.to_string()
    } else {
        format!("{page}#{fragment}")
    }
}

fn replace(url: &str, stored: &JsValue) {
    _ = history().replace_state_with_url(stored, "", Some(url));
}

impl AddressBar {
    /// Shows a fragment, as a new history entry if `is_step` is set.
    pub fn show(&mut self, fragment: &str, stored: Option<String>, is_step: bool) {
        let (url, state) = (url(fragment), JsValue::from(stored));
        let now = js_sys::Date::now();
        self.writes.retain(|&time| now - time < WINDOW_MS);
        if is_step {
            self.flush();
            _ = history().push_state_with_url(&state, "", Some(&url));
        } else if self.writes.len() < IMMEDIATE_WRITES && !self.is_busy {
            self.delayed = None;
            replace(&url, &state);
        } else {
            let (later, stored) = (url.clone(), state.clone());
            self.delayed = Some((
                Timeout::new(DELAY_MS, move || replace(&later, &stored)),
                url,
                state,
            ));
            return;
        }
        self.writes.push_back(now);
    }

    /// Writes a delayed fragment now, while its history entry is still the current one.
    pub fn flush(&mut self) {
        if let Some((_, url, state)) = self.delayed.take() {
            replace(&url, &state);
        }
    }

    /// Drops a delayed write, which belongs to the entry that was just left.
    pub fn moved(&mut self) {
        self.delayed = None;
    }
}
