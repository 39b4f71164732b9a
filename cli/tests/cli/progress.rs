//! What long work shows meanwhile.

use std::fs;
use std::io::{self, Read};
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::terminal::shown_on_terminal;
use crate::{command, example};

const FILES: usize = 200;
const ERASE: &str = "\r\x1b[2K";

/// Lists a folder, which takes long because its output is left unread for a while.
fn list_slowly(stderr: impl Into<Stdio>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    for number in 0..FILES {
        let copy = folder.path().join(format!("{number}.so"));
        fs::copy(example("library.so"), copy).unwrap();
    }
    let mut list = command(&["list", "--json", folder.path().to_str().unwrap()]);
    let mut child = list.env("TERM", "xterm").stderr(stderr).spawn().unwrap();
    let mut out = child.stdout.take().unwrap();
    out.read_exact(&mut [0]).unwrap();
    sleep(Duration::from_millis(700));
    io::copy(&mut out, &mut io::sink()).unwrap();
    child.wait_with_output().unwrap().stderr
}

#[test]
fn a_terminal_is_told_how_far_the_work_has_come_and_is_left_clean() {
    let shown = shown_on_terminal(80, |terminal| drop(list_slowly(terminal)));
    assert!(shown.contains(&format!(" of {FILES}: ")), "{shown:?}");
    assert!(shown.ends_with(ERASE), "{shown:?}");
}

#[test]
fn a_log_gets_no_progress() {
    assert_eq!(list_slowly(Stdio::piped()), b"");
}
