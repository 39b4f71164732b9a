use kdscope_present::teach::lessons;
use kdscope_state::{Action, Edit, LessonAction, Page, StepProgress};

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
    browser.follow_link(&format!("lessons/{}", lessons()[0].id));
    browser.act(Action::Lesson(LessonAction::GoTo(2)));
    assert_eq!(
        browser.reloaded().document().lesson_step().unwrap().index,
        2
    );
}

#[test]
fn a_step_is_ticked_only_on_the_descriptor_that_it_speaks_of() {
    let progress = |browser: &Browser| {
        let step = browser.document().lesson_step().unwrap();
        step.progress(browser.descriptor())
    };
    for lesson in lessons() {
        let mut browser = Browser::new();
        browser.follow_link(&format!("lessons/{}", lesson.id));
        for index in 0..lesson.steps.len() {
            browser.act(Action::Lesson(LessonAction::GoTo(index)));
            assert_ne!(progress(&browser), StepProgress::Strayed);
            browser.act(Action::Lesson(LessonAction::Perform));
            assert_eq!(progress(&browser), StepProgress::Done);
            let flipped = browser.descriptor().read(0..1).map_or(1, |bit| bit ^ 1);
            for edit in [
                Edit::Retarget("gfx601".parse().unwrap()),
                Edit::Write(0..1, flipped),
            ] {
                browser.act(edit);
                assert_ne!(
                    progress(&browser),
                    StepProgress::Done,
                    "{} {index}",
                    lesson.id
                );
                browser.act(Edit::Undo);
            }
        }
    }
}

#[test]
fn a_changed_processor_stays_marked_after_a_reload_and_for_a_recipient() {
    let mut browser = edited_twice();
    browser.act(Edit::Retarget("gfx1030".parse().unwrap()));
    for mut other in [browser.reloaded(), browser.shared()] {
        let given = other.document().given_target().unwrap();
        assert_eq!(given.processor.name, "gfx900");
        assert_eq!(other.descriptor().target.processor.name, "gfx1030");
        other.act(Edit::Retarget(given));
        assert_eq!((other.document().given_target(), other.sgprs()), (None, 12));
    }
}

#[test]
fn work_whose_history_entry_was_overwritten_is_listed() {
    let mut browser = edited_twice();
    assert_eq!(browser.state.workspace.work_aside(), []);
    browser.go(-1);
    browser.paste(OTHER_WORDS);
    browser.act(Action::ShowDocument(
        browser.state.workspace.work_aside()[0].id,
    ));
    browser.act(Edit::Undo);
    assert_eq!(browser.sgprs(), 5);
}

#[test]
fn a_new_view_starts_afresh_but_an_edit_or_the_next_kernel_does_not() {
    let mut browser = edited_twice();
    assert_eq!(browser.views_entered, 1);
    browser.follow_link("reference");
    browser.follow_link("reference/field/kernarg_size");
    assert_eq!(browser.views_entered, 3);
    browser.open("library.so");
    browser.act(Action::BackToDescriptor);
    browser.views_entered = 0;
    browser.act(Action::StepKernel(1));
    assert_eq!(browser.views_entered, 0);
}
