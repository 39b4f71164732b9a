//! Starting the user's browser.

use std::io::{self, Write};
use std::time::Duration;
use std::{env, thread};

use crate::say;

/// How long a browser has to read the file that leads to the page.
const PATIENCE: Duration = Duration::from_secs(60);

/// Does nothing without a display, where a text browser would take over the terminal.
pub fn open(url: String) {
    let is_set = |name| env::var_os(name).is_some_and(|it| !it.is_empty());
    if cfg!(any(target_os = "macos", windows)) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") {
        thread::spawn(move || {
            if let Err(error) = open_through_file(&url) {
                say(format_args!("no browser could be started: {error}"));
            }
        });
    }
}

/// Every user can read a process's arguments, so the token goes in a file that only its owner can read.
fn open_through_file(url: &str) -> io::Result<()> {
    let mut file = tempfile::Builder::new()
        .prefix("kdscope-")
        .suffix(".html")
        .tempfile()?;
    file.write_all(page_leading_to(url).as_bytes())?;
    ::open::that_detached(file.path())?;
    thread::sleep(PATIENCE);
    Ok(())
}

pub fn page_leading_to(url: &str) -> String {
    format!(
        r#"<!doctype html><title>kdscope</title><meta http-equiv="refresh" content="0; url={url}">"#
    )
}
