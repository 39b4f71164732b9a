//! The page gives the answers that the engine alone and the CLI give.

#[path = "../../../../core/tests/engine/cases.rs"]
mod cases;

use cases::{Files, Listing};
use kdscope_state::{Action, ChangesStatus, View};

use crate::browser::{Browser, file};

fn open(files: Files) -> Action {
    Action::OpenFiles(
        files
            .iter()
            .map(|&(path, bytes)| file(path, bytes.into()))
            .collect(),
    )
}

fn listing(browser: &Browser) -> Listing {
    let list = &browser.state.list;
    let kernel = |place| {
        let row = list.table.lines.get(place).row();
        (
            row.file.to_string(),
            row.summary.resources.scratch_bytes.unwrap(),
        )
    };
    Listing {
        kernels: (0..list.count()).map(kernel).collect(),
        files_without_code: list.builds[0].engine.census().without_code,
        is_final: list
            .overview
            .counts
            .iter()
            .all(|count| !count.is_pending && !count.remark.contains("not given")),
    }
}

#[test]
fn on_a_folder_and_on_a_damaged_one() {
    for (files, expected) in [
        cases::folder(),
        cases::damaged_folder(),
        cases::folder_for_an_unknown_processor(),
    ] {
        let mut browser = Browser::new();
        browser.act(open(files));
        assert_eq!(listing(&browser), expected);
    }
}

#[test]
fn on_a_cancel() {
    let mut browser = Browser::new();
    browser.start(open(cases::folder().0));
    while browser.titles().is_empty() {
        browser.deliver(0);
    }
    browser.act(Action::CancelReading);
    assert!(!listing(&browser).is_final);
}

#[test]
fn on_a_comparison() {
    let mut browser = Browser::new();
    browser.act(open([cases::old_folder(), cases::folder().0].concat()));
    browser.act(Action::ShowView(View::Changes));
    let changes = &browser.state.changes;
    assert_eq!(changes.status, ChangesStatus::Complete);
    let comparison = changes.comparison().unwrap();
    let verdicts = Vec::from_iter(comparison.changes.iter().map(|it| it.verdict.id()));
    assert_eq!((&verdicts[..], comparison.headline.same), cases::CHANGES);
}

#[test]
fn on_a_comparison_with_a_baseline() {
    let mut browser = Browser::new();
    browser.act(open(
        [vec![("baseline.jsonl", cases::BASELINE)], cases::folder().0].concat(),
    ));
    browser.act(Action::ShowView(View::Changes));
    let comparison = browser.state.changes.comparison().unwrap();
    let verdicts = Vec::from_iter(comparison.changes.iter().map(|it| it.verdict.id()));
    assert_eq!((&verdicts[..], comparison.headline.same), cases::CHANGES);
}
