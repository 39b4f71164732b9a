use kdscope_engine::Gap;
use kdscope_state::{Action, Build, DiskFile, Page};

use crate::browser::{Browser, WORDS, bytes_of, file};

fn folder() -> Vec<DiskFile> {
    vec![
        file("build/README", "Nothing here.".into()),
        file("build/cut.o", bytes_of("v4.o")[..900].into()),
        file("build/empty", Vec::new()),
        file("build/host.o", bytes_of("empty.o")),
        file("build/lib/plain.hipfb", bytes_of("plain.hipfb")),
        file("build/log.txt", WORDS.into()),
        file("build/stray.bin", vec![0; 64]),
        file("build/v5.o", bytes_of("v5.o")),
    ]
}

fn record(browser: &Browser) -> &Build {
    &browser.state.list.builds[0]
}

#[test]
fn files_with_no_gpu_code_are_counted_and_damaged_ones_named() {
    let mut browser = Browser::new();
    browser.act(Action::OpenFiles(folder()));
    assert_eq!(browser.titles(), ["build/lib/plain.hipfb", "build/v5.o"]);
    assert_eq!(
        (&browser.state.page, &browser.state.problem),
        (&Page::Library, &None)
    );
    let record = record(&browser);
    assert_eq!(record.engine.census().without_code, 5);
    assert!(matches!(
        Vec::from_iter(record.notices())[..],
        [("build/cut.o", _, true)]
    ));
}

#[test]
fn a_folder_with_no_kernels_gets_one_message_and_closes_nothing() {
    let mut browser = Browser::new();
    browser.open("v4.o");
    browser.act(Action::OpenFiles(folder()[..4].into()));
    assert_eq!(browser.titles(), ["v4.o"]);
    let problem = browser.state.problem.as_deref().unwrap();
    assert_eq!(problem.lines().count(), 2, "{problem}");
}

#[test]
fn after_cancel_no_count_is_final() {
    let mut browser = Browser::new();
    browser.start(Action::OpenFiles(folder()));
    while browser.titles().is_empty() {
        browser.deliver(0);
    }
    browser.act(Action::CancelReading);
    assert_eq!(record(&browser).engine.gaps()[0], Gap::Unlisted);
    let counts = &browser.state.list.overview.counts;
    let scratch = counts.iter().find(|it| it.label == "Use scratch").unwrap();
    assert!(scratch.is_pending && !browser.state.is_listing());
}

#[test]
fn the_rows_of_many_files_follow_in_steps_and_end_complete() {
    let mut browser = Browser::new();
    let copy = |number| file(&format!("build/{number}.o"), bytes_of("xnack-bad.o"));
    browser.start(Action::OpenFiles((0..40).map(copy).collect()));
    // The first pause outlasts all the jobs.
    while let Some(job) = browser.pending.iter().position(|(job, _)| job.is_some()) {
        browser.deliver(job);
    }
    assert!(browser.state.list.count() < 40 && browser.state.is_listing());
    browser.settle();
    browser.filter("errors>0");
    assert_eq!(browser.state.list.matching().len(), 40);
    assert!(!browser.state.is_checking());
}
