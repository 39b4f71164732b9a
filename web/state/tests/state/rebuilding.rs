//! The files of `kdscope open`, as they are rebuilt.

use kdscope_state::{Action, DiskFile, Page, View};

use crate::browser::{Browser, SGPRS, bytes_of, file, fixture};

fn served(name: &str) -> DiskFile {
    file("k.o", bytes_of(name))
}

impl Browser {
    fn news(&self) -> &str {
        self.state.served.news.as_deref().unwrap_or_default()
    }
}

#[test]
fn a_rebuild_keeps_the_kernel_and_the_view_and_says_what_moved() {
    for (view, page) in [
        (View::Descriptor, Page::Descriptor),
        (View::Code, Page::Code),
    ] {
        let mut browser = Browser::new();
        browser.serve(&[served("xnack-bad.o")]);
        browser.act(Action::ShowView(view));
        assert_eq!((browser.sgprs(), browser.news()), (1, ""));
        browser.serve(&[served("xnack-good.o")]);
        assert_eq!((browser.sgprs(), &browser.state.page), (2, &page));
        assert_eq!(browser.titles(), ["k.o"]);
        assert!(
            browser.news().contains("SGPRs 16 → 24"),
            "{}",
            browser.news()
        );
    }
}

#[test]
fn only_the_file_that_changed_is_read_again_and_a_table_stays() {
    let (mut browser, other) = (Browser::new(), fixture("xnack-bad.o"));
    browser.serve(&[served("library.so"), other.clone()]);
    browser.act(Action::ShowView(View::Descriptor));
    browser.act(Action::StepKernel(7));
    let [name, target] = [
        browser.descriptor().facts.name.clone(),
        browser.descriptor().target.to_string(),
    ];
    browser.act(Action::ShowView(View::Library));
    let ids = |it: &Browser| Vec::from_iter(it.state.workspace.library.builds().map(|it| it.id));
    let before = ids(&browser);
    browser.serve(&[served("library.so"), other]);
    assert_eq!(browser.state.page, Page::Library);
    assert_eq!(browser.state.list.count(), 19);
    assert!(!ids(&browser).contains(&before[0]) && ids(&browser).contains(&before[1]));
    browser.act(Action::ShowView(View::Descriptor));
    assert_eq!(browser.descriptor().facts.name, name);
    assert_eq!(browser.descriptor().target.to_string(), target);
}

#[test]
fn edits_outlive_a_rebuild() {
    let mut browser = Browser::new();
    browser.serve(&[served("xnack-bad.o")]);
    browser.type_in(SGPRS, "7");
    browser.serve(&[served("xnack-good.o")]);
    assert!(browser.news().contains("Earlier edits"));
    let aside = browser.state.workspace.work_aside();
    browser.act(Action::ShowDocument(aside[0].id));
    assert_eq!(browser.sgprs(), 7);
}

#[test]
fn a_broken_build_is_reported_and_the_next_takes_its_place() {
    let mut browser = Browser::new();
    browser.serve(&[served("xnack-bad.o")]);
    browser.serve(&[served("empty.o")]);
    assert!(browser.state.problem.is_some());
    assert_eq!(browser.sgprs(), 1);
    browser.serve(&[served("xnack-good.o")]);
    assert_eq!((browser.sgprs(), &browser.state.problem), (2, &None));
}
