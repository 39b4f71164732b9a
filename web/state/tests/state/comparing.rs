use std::rc::Rc;

use kdscope_binary as binary;
use kdscope_state::{Action, Edit, Export, PinnedBy, View};

use crate::browser::{Browser, OTHER_WORDS, SGPRS, WORDS, bytes_of, example, file};

fn pinned_with_an_edit() -> Browser {
    let mut browser = Browser::new();
    browser.paste(WORDS);
    browser.type_in(SGPRS, "7");
    browser.act(Action::ToggleCompare);
    browser
}

fn link_to(text: &str) -> String {
    let mut browser = Browser::new();
    browser.paste(text);
    browser.address().fragment.clone()
}

#[test]
fn the_pin_stays_however_the_other_side_is_opened() {
    let ways: [fn(&mut Browser); 11] = [
        |browser| browser.act(example("One wrong bit")),
        |browser| {
            let mut other = Browser::new();
            other.act(example("One wrong bit"));
            browser.follow_link(&other.address().fragment);
        },
        |browser| browser.paste(OTHER_WORDS),
        |browser| browser.act(Action::TypeText(OTHER_WORDS.into())),
        |browser| browser.paste(&format!("https://example.org/#{}", link_to(OTHER_WORDS))),
        |browser| browser.follow_link(&link_to(OTHER_WORDS)),
        |browser| browser.open("library.so"),
        |browser| browser.act(example("Two words from a log")),
        |browser| {
            browser.follow_link("");
            browser.act(example("A HIP library"));
        },
        |browser| {
            let sample = Rc::new(browser.document().unedited());
            browser.follow_link("reference");
            browser.act(Action::OpenSample(sample, None));
        },
        |browser| {
            browser.follow_link(&format!(
                "lessons/{}",
                kdscope_present::teach::lessons()[0].id
            ))
        },
    ];
    for (way, open) in ways.into_iter().enumerate() {
        let mut browser = pinned_with_an_edit();
        open(&mut browser);
        let [pinned, _] = browser
            .state
            .workspace
            .sides()
            .unwrap_or_else(|| panic!("way {way}"));
        assert_eq!(pinned.descriptor.get(SGPRS), Some(7), "way {way}");
        assert!(pinned.unedited.is_some());
    }
}

#[test]
fn swapping_and_stopping_keeps_the_edits_of_both_sides() {
    let mut browser = pinned_with_an_edit();
    browser.paste(OTHER_WORDS);
    browser.type_in(SGPRS, "9");
    browser.act(Action::SwapSides);
    browser.act(Action::ToggleCompare);
    assert_eq!(browser.sgprs(), 7);
    browser.act(Edit::Undo);
    assert_eq!(browser.sgprs(), 1);
    browser.act(Action::ShowDocument(
        browser.state.workspace.work_aside()[0].id,
    ));
    assert_eq!(browser.sgprs(), 9);
}

#[test]
fn a_link_has_the_edits_of_the_pinned_side() {
    let mut browser = pinned_with_an_edit();
    browser.paste(OTHER_WORDS);
    let mut recipient = browser.shared();
    let [pinned, shown] = recipient.state.workspace.sides().unwrap();
    assert_eq!(pinned.descriptor.get(SGPRS), Some(7));
    assert_eq!(pinned.unedited.unwrap().get(SGPRS), Some(1));
    assert_eq!(shown.unedited, None);
    recipient.act(Action::SwapSides);
    recipient.act(Edit::Revert);
    assert_eq!(recipient.sgprs(), 1);
}

#[test]
fn the_users_pin_outlives_a_reload_with_or_without_another_side() {
    let mut browser = pinned_with_an_edit();
    for _ in 0..2 {
        let mut reloaded = browser.reloaded();
        reloaded.act(example("Two words from a log"));
        let [pinned, _] = reloaded.state.workspace.sides().unwrap();
        assert_eq!(pinned.descriptor.get(SGPRS), Some(7));
        browser.paste(OTHER_WORDS);
    }
}

#[test]
fn a_pinned_descriptor_is_compared_with_its_later_edits() {
    let mut browser = pinned_with_an_edit();
    assert!(browser.state.workspace.sides().is_none());
    browser.type_in(SGPRS, "9");
    let sides = browser.state.workspace.sides().unwrap();
    assert_eq!(sides.map(|it| it.descriptor.get(SGPRS)), [Some(7), Some(9)]);
}

#[test]
fn an_example_after_one_that_is_a_comparison_starts_afresh() {
    let mut browser = Browser::new();
    browser.act(example("One wrong bit"));
    assert!(browser.state.workspace.sides().is_some());
    browser.act(example("A HIP library"));
    assert!(browser.state.workspace.pin.is_none());
    assert_eq!(browser.titles(), ["library.so"]);
}

#[test]
fn a_broken_entry_offset_is_a_change_between_files() {
    let mut broken = bytes_of("k.co");
    let offset = binary::read(&broken).objects[0].kernels[0]
        .offset()
        .unwrap();
    // The entry offset is at byte 16, and the entry must be 256-byte aligned.
    broken[offset as usize + 16] ^= 4;
    let mut browser = Browser::new();
    browser.open("k.co");
    browser.act(Action::ToggleCompare);
    browser.act(Action::OpenFiles(vec![file("broken.co", broken)]));
    browser.act(Action::ShowView(View::Changes));
    let comparison = browser.state.changes.comparison().unwrap();
    assert_eq!((comparison.changes.len(), comparison.headline.same), (1, 0));
}

#[test]
fn going_back_to_an_example_that_is_a_comparison_keeps_the_users_pin() {
    let mut browser = Browser::new();
    browser.act(example("One wrong bit"));
    browser.paste(WORDS);
    while !(browser.state.workspace.pin.iter()).any(|pin| pin.by == PinnedBy::User) {
        browser.act(Action::ToggleCompare);
    }
    browser.go(-1);
    browser.act(example("Two words from a log"));
    let [pinned, _] = browser.state.workspace.sides().unwrap();
    assert_eq!(pinned.descriptor.get(SGPRS), Some(1));
}

#[test]
fn both_sides_stay_marked_as_edited_after_a_swap() {
    let mut browser = Browser::new();
    browser.paste(WORDS);
    browser.type_in(SGPRS, "3");
    browser.act(Action::ToggleCompare);
    browser.type_in(SGPRS, "5");
    browser.act(Action::SwapSides);
    let sides = browser.state.workspace.sides().unwrap();
    let facts = sides.map(|it| {
        (
            it.descriptor.get(SGPRS),
            it.unedited.unwrap().get(SGPRS),
            it.source,
        )
    });
    assert_eq!(
        facts,
        [
            (Some(5), Some(1), "".into()),
            (Some(3), Some(1), "a copy".into())
        ]
    );
    let report = browser.copied(Export::Markdown);
    assert!(
        report.contains("Edited in kdscope") && report.contains("#### Edits"),
        "{report}"
    );
}
