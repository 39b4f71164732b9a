//! Tables on a terminal, held against the same command's output to a pipe.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::process::Stdio;
use std::thread;

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Winsize};

use crate::{built, command, example};

/// What `write` puts on a new terminal of this width.
pub fn shown_on_terminal(width: u16, write: impl FnOnce(File)) -> String {
    let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC);
    let screen = screen.unwrap();
    pty::unlockpt(&screen).unwrap();
    let size = Winsize {
        ws_row: 24,
        ws_col: width,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    termios::tcsetwinsize(&screen, size).unwrap();
    let path = pty::ptsname(&screen, Vec::new()).unwrap();
    let terminal = File::options().write(true).open(path.to_str().unwrap());
    // A terminal that nobody reads fills up on a slow machine, and would block the program.
    let reader = thread::spawn(|| {
        let mut shown = Vec::new();
        // A terminal that has been closed ends with an error.
        _ = File::from(screen).read_to_end(&mut shown);
        shown
    });
    write(terminal.unwrap());
    String::from_utf8(reader.join().unwrap()).unwrap()
}

fn shown(arguments: &[&str], width: u16) -> String {
    let run = |terminal| {
        let mut command = command(arguments);
        command.stdout(terminal).stderr(Stdio::null());
        assert!(command.status().unwrap().code() < Some(2), "{arguments:?}");
    };
    shown_on_terminal(width, run).replace("\r\n", "\n")
}

fn piped(arguments: &[&str]) -> String {
    String::from_utf8(command(arguments).output().unwrap().stdout).unwrap()
}

#[track_caller]
fn assert_within<'a>(mut lines: impl Iterator<Item = &'a str>, width: u16) {
    assert_eq!(lines.find(|it| it.chars().count() > width.into()), None);
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

/// A table of counts whose names are long, and differ only in their middle.
fn long_names(folder: &tempfile::TempDir, vgprs: u32) -> String {
    let row = |size| {
        format!(
            "\"library::detail::tiled_matrix_product<library::layout::row_major, {size}, library::epilogue::bias_and_activation<float>>(float const*, float*)\",gfx942,{vgprs},4096\n"
        )
    };
    let rows = [16, 32, 64, 128].map(row).concat();
    let path = folder.path().join(format!("{vgprs}.csv"));
    fs::write(&path, format!("name,target,vgprs,lds\n{rows}")).unwrap();
    path.to_str().unwrap().into()
}

#[test]
fn a_list_fits_with_whole_figures_and_distinct_names() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["list", &long_names(&folder, 140)];
    let whole = piped(&arguments);
    assert!(
        whole
            .lines()
            .skip(1)
            .all(|line| line.ends_with("(float const*, float*)"))
    );
    for width in [80, 100, 132] {
        let shown = shown(&arguments, width);
        assert_within(shown.lines(), width);
        assert_eq!(shown.lines().count(), 5);
        let rows = shown.lines().zip(whole.lines()).skip(1);
        for ((short, whole), size) in rows.zip(["16,", "32,", "64,", "128,"]) {
            assert_eq!(words(short)[..7], words(whole)[..7]);
            assert!(words(short)[7..].concat().contains(size), "{short}");
        }
    }
}

#[test]
fn columns_that_do_not_fit_go_on_a_further_line() {
    let (library, columns) = (
        example("library.so"),
        "target,vgprs,sgprs,lds_bytes,scratch_bytes,occupancy,code_bytes,limiter,advice",
    );
    let arguments = ["list", &library, "--columns", columns];
    let shown_narrow = shown(&arguments, 40);
    assert_within(shown_narrow.lines(), 40);
    assert_eq!(words(&shown_narrow), words(&piped(&arguments)));
    assert_within(
        shown(&["list", &library, &built("gemm"), "--columns", "all"], 80).lines(),
        80,
    );
}

#[test]
fn csv_and_json_stay_whole_on_a_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let file = long_names(&folder, 140);
    for format in ["--format=csv", "--json"] {
        assert_eq!(
            shown(&["list", &file, format], 60),
            piped(&["list", &file, format])
        );
    }
}

#[test]
fn a_comparison_fits_with_distinct_names() {
    let folder = tempfile::tempdir().unwrap();
    let shown = shown(
        &["diff", &long_names(&folder, 128), &long_names(&folder, 140)],
        70,
    );
    assert_within(shown.lines(), 70);
    let kernels = BTreeSet::from_iter(shown.lines().filter(|it| it.starts_with("worse ")));
    assert_eq!(kernels.len(), 4, "{shown}");
    assert!(kernels.iter().all(|line| line.ends_with(" on gfx942")));
}

#[test]
fn two_listings_fit_side_by_side_and_lose_no_word() {
    let arguments = ["diff", "--code", &built("gemm"), &built("gemm-stack")];
    let (shown, whole) = (shown(&arguments, 80), piped(&arguments));
    assert_within(shown.lines().skip_while(|line| !line.contains("+0x")), 80);
    let operands = |text| BTreeSet::from_iter(words(text).into_iter().filter(|it| it.len() > 1));
    assert!(whole.contains("+0x"));
    assert_eq!(operands(&shown), operands(&whole));
}

#[test]
fn the_tables_of_a_report_fit_and_lose_no_word() {
    let arguments = ["show", &built("gemm")];
    let shown = shown(&arguments, 80);
    assert_within(
        shown
            .lines()
            .filter(|line| line.starts_with("  0x") || line.starts_with("    ")),
        80,
    );
    assert_eq!(words(&shown).concat(), words(&piped(&arguments)).concat());
}
