use kdscope_state::{Action, Extent, SaveAction};

use crate::browser::{Browser, SGPRS, example, file, fixture, truncated};

fn with_edits() -> Browser {
    let mut browser = Browser::new();
    browser.open("xnack-bad.o");
    browser.type_in(SGPRS, "7");
    browser
}

#[test]
fn unsaved_edits_go_only_with_a_yes() {
    for agrees in [false, true] {
        let mut browser = with_edits();
        browser.open("library.so");
        browser.answer(agrees);
        let kept = if agrees { "library.so" } else { "xnack-bad.o" };
        assert_eq!(browser.titles(), [kept]);
        assert!(browser.state.waiting().is_none());
    }
}

#[test]
fn edits_that_were_downloaded_need_no_question_and_back_still_has_them() {
    let mut browser = with_edits();
    browser.act(SaveAction::Open(Extent::File));
    browser.act(SaveAction::Confirm);
    browser.open("library.so");
    assert_eq!(browser.titles(), ["library.so"]);
    browser.go(-1);
    assert_eq!(browser.sgprs(), 7);
}

#[test]
fn a_download_that_fails_leaves_the_edits_unsaved() {
    let mut browser = with_edits();
    browser.act(SaveAction::Open(Extent::File));
    browser.start(SaveAction::Confirm);
    browser.fail(0);
    browser.act(Action::CloseFiles);
    assert!(browser.is_asking);
}

#[test]
fn a_file_with_no_gpu_code_is_read_before_any_question() {
    let mut browser = with_edits();
    browser.open("empty.o");
    assert!(!browser.is_asking && browser.state.problem.is_some());
    assert_eq!(browser.sgprs(), 7);
}

#[test]
fn a_truncated_file_opens_beside_one_with_edits() {
    let mut browser = with_edits();
    browser.act(Action::OpenFiles(vec![truncated()]));
    assert!(!browser.is_asking);
    assert_eq!(browser.titles(), ["xnack-bad.o", "cut.hipfb"]);
    assert_eq!(browser.state.workspace.edited_kernels().count(), 1);
}

#[test]
fn an_edit_made_while_a_file_is_read_is_asked_about() {
    let mut browser = Browser::new();
    browser.open("xnack-bad.o");
    browser.start(Action::OpenFiles(vec![fixture("library.so")]));
    browser.type_in(SGPRS, "7");
    browser.settle();
    assert!(browser.is_asking);
}

#[test]
fn files_chosen_while_others_are_queued_join_them() {
    let mut browser = Browser::new();
    browser.start(Action::OpenFiles(
        ["v3.o", "v4.o", "v5.o"].map(fixture).into(),
    ));
    browser.open("v6.o");
    assert_eq!(browser.titles(), ["v3.o", "v4.o", "v5.o", "v6.o"]);
}

#[test]
fn the_first_file_is_shown_though_the_second_is_read_sooner() {
    let mut browser = Browser::new();
    browser.start(example("A pixel shader for PAL"));
    while let Some(last) = browser.pending.len().checked_sub(1) {
        browser.deliver(last);
    }
    assert_eq!(browser.descriptor().target.processor.name, "gfx1010");
}

#[test]
fn a_file_that_is_refused_leaves_its_place_to_the_next() {
    let mut browser = Browser::new();
    browser.open("v3.o");
    browser.act(Action::OpenFiles(
        ["empty.o", "v4.o", "v4.o"].map(fixture).into(),
    ));
    assert_eq!(browser.titles(), ["v4.o", "v4.o (2)"]);
    assert!(
        browser
            .state
            .problem
            .as_ref()
            .unwrap()
            .starts_with("empty.o")
    );
}

#[test]
fn a_file_that_holds_a_bare_number_goes_to_the_paste_box() {
    let mut browser = Browser::new();
    browser.act(Action::OpenFiles(vec![file("value.txt", b"0x400".into())]));
    assert!(browser.state.paste_box.asks_register());
    assert!(browser.state.waiting().is_none() && browser.state.problem.is_none());
}

#[test]
fn a_kernel_that_only_the_metadata_has_is_reported_once() {
    let mut browser = Browser::new();
    browser.open("missing.o");
    let builds = browser.state.workspace.library.builds();
    let said = builds
        .flat_map(|build| build.notices())
        .map(|(_, text, _)| text);
    let said = Vec::from_iter(said.chain(browser.state.problem.as_deref().map(String::from)));
    assert_eq!(said.concat().matches("missing-descriptor").count(), 1);
}

#[test]
fn kernels_of_one_name_keep_their_own_edits() {
    let mut browser = Browser::new();
    browser.open_first_of("same-name.co");
    let name = browser.descriptor().facts.name.clone();
    browser.type_in(SGPRS, "7");
    browser.act(Action::StepKernel(1));
    assert_eq!(browser.descriptor().facts.name, name);
    assert!(!browser.document().is_edited());
    browser.act(Action::StepKernel(-1));
    assert_eq!(browser.sgprs(), 7);
}
