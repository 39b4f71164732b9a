use kdscope_state::{Action, Edit, LessonAction, Page};

use crate::browser::{Browser, OTHER_WORDS, SGPRS, WORDS};

fn edited_twice() -> Browser {
    let mut browser = Browser::new();
    browser.paste(WORDS);
    browser.type_in(SGPRS, "5");
    browser.type_in(SGPRS, "12");
    browser
}

#[test]
fn back_returns_to_the_edits_and_undoes_them_one_at_a_time() {
    let ways_to_leave: [fn(&mut Browser); 5] = [
        |browser| browser.paste(OTHER_WORDS),
        |browser| browser.open("library.so"),
        |browser| browser.follow_link(""),
        |browser| browser.follow_link("reference"),
        |browser| browser.follow_link("v1/damaged"),
    ];
    for leave in ways_to_leave {
        let mut browser = edited_twice();
        leave(&mut browser);
        browser.go(-1);
        for sgprs in [12, 5, 1] {
            assert_eq!(browser.sgprs(), sgprs);
            browser.act(Edit::Undo);
        }
    }
}

#[test]
fn the_address_has_each_keystroke() {
    assert_eq!(edited_twice().reloaded().sgprs(), 12);
}

#[test]
fn a_bookmark_from_before_a_reload_finds_no_other_document() {
    let before = edited_twice();
    let mut browser = before.reloaded();
    browser.paste(OTHER_WORDS);
    browser.paste(OTHER_WORDS);
    let address = before.address().clone();
    browser.act(Action::Navigate(address.fragment, address.bookmark));
    assert_eq!(browser.sgprs(), 12);
}

#[test]
fn a_damaged_link_shows_no_bytes_and_stays_in_the_address_bar() {
    let mut browser = edited_twice();
    browser.follow_link("v1/damaged");
    assert!(browser.state.visible().is_none() && browser.state.problem.is_some());
    assert_eq!(browser.address().fragment, "v1/damaged");
    browser.act(Action::BackToDescriptor);
    assert_eq!(browser.sgprs(), 12);
}

#[test]
fn typing_in_the_paste_box_shares_a_history_entry_until_there_is_an_edit() {
    let mut browser = Browser::new();
    browser.act(Action::TypeText(WORDS.into()));
    browser.act(Action::TypeText(OTHER_WORDS.into()));
    assert_eq!(browser.history.len(), 2);
    assert_eq!(browser.state.workspace.documents().count(), 1);
    browser.type_in(SGPRS, "7");
    browser.act(Action::TypeText(WORDS.into()));
    browser.go(-1);
    assert_eq!(browser.sgprs(), 7);
}

#[test]
fn a_paste_that_is_refused_in_the_reference_is_brought_into_sight() {
    let mut browser = Browser::new();
    browser.follow_link("reference");
    browser.paste("why does my kernel hang?");
    assert_eq!(browser.state.page, Page::Start);
    assert!(browser.state.paste_box.error().is_some());
}

#[test]
fn a_lesson_keeps_its_step_over_a_reload() {
    let mut browser = Browser::new();
    browser.follow_link(&format!("lessons/{}", kdscope_core::teach::lessons()[0].id));
    browser.act(Action::Lesson(LessonAction::GoTo(2)));
    assert_eq!(
        browser.reloaded().document().lesson_step().unwrap().index,
        2
    );
}
