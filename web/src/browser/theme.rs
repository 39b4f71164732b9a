//! Light or dark: the system's choice until the user makes one.

use gloo::utils::{document_element, window};

const KEY: &str = "kdscope-theme";

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

pub fn restore() {
    if let Some(theme) = storage().and_then(|storage| storage.get_item(KEY).ok()?) {
        _ = document_element().set_attribute("data-theme", &theme);
    }
}

pub fn toggle() {
    let system_is_dark = || {
        window()
            .match_media("(prefers-color-scheme: dark)")
            .is_ok_and(|list| list.is_some_and(|list| list.matches()))
    };
    let is_dark = document_element()
        .get_attribute("data-theme")
        .map_or_else(system_is_dark, |theme| theme == "dark");
    let theme = if is_dark { "light" } else { "dark" };
    _ = document_element().set_attribute("data-theme", theme);
    if let Some(storage) = storage() {
        _ = storage.set_item(KEY, theme);
    }
}
