use kdscope_library::Verdict;
use kdscope_report::TableFormat;
use kdscope_state::{
    Action, Age, ChangesAction, ChangesStatus, Effect, Page, PairVerdict, PinnedBy, Query,
    TableAction, TableExport, View,
};

use crate::browser::{Browser, SGPRS, WORDS, bytes_of, file, fixture};

fn start_comparing(browser: &mut Browser) {
    browser.act(Action::ShowView(View::Changes));
    browser.act(ChangesAction::Open(
        Age::Before,
        vec![fixture("xnack-good.o")],
    ));
    browser.start(ChangesAction::Open(
        Age::After,
        vec![fixture("xnack-bad.o")],
    ));
}

impl Browser {
    pub fn pin_an_edit_and_compare_builds(&mut self) {
        self.paste(WORDS);
        self.type_in(SGPRS, "7");
        self.act(Action::ToggleCompare);
        start_comparing(self);
        self.settle();
    }
}

fn compared() -> Browser {
    let mut browser = Browser::new();
    start_comparing(&mut browser);
    browser.settle();
    browser
}

fn verdicts(browser: &Browser) -> Vec<Verdict> {
    let comparison = browser.state.changes.comparison().unwrap();
    comparison.changes.iter().map(|it| it.verdict).collect()
}

#[test]
fn a_new_error_is_worse_and_swapped_it_is_better() {
    let mut browser = compared();
    assert_eq!(browser.state.page, Page::Changes);
    assert_eq!(verdicts(&browser), [Verdict::Worse]);
    browser.act(ChangesAction::Swap);
    assert_eq!(verdicts(&browser), [Verdict::Better]);
}

#[test]
fn errors_are_not_compared_until_the_code_of_both_sides_is_read() {
    let mut browser = Browser::new();
    start_comparing(&mut browser);
    while browser.state.changes.status == ChangesStatus::Reading {
        browser.deliver(0);
    }
    assert_eq!(browser.state.changes.status, ChangesStatus::WithoutErrors);
    assert_eq!(verdicts(&browser), [Verdict::Neutral]);
    browser.settle();
    assert_eq!(verdicts(&browser), [Verdict::Worse]);
}

#[test]
fn two_open_folders_are_the_sides_unasked() {
    let mut browser = Browser::new();
    let files = [
        ("old/k.o", "xnack-good.o"),
        ("old/v5.o", "v5.o"),
        ("new/k.o", "xnack-bad.o"),
        ("new/v5.o", "v5.o"),
    ];
    browser.act(Action::OpenFiles(
        files.map(|(path, name)| file(path, bytes_of(name))).into(),
    ));
    browser.act(Action::ShowView(View::Changes));
    assert_eq!(verdicts(&browser), [Verdict::Worse]);
    assert_eq!(browser.state.changes.comparison().unwrap().headline.same, 2);
}

#[test]
fn a_side_that_is_refused_is_asked_for_again() {
    let mut browser = Browser::new();
    browser.act(Action::ShowView(View::Changes));
    browser.act(Action::OpenFiles(["v4.o", "empty.o"].map(fixture).into()));
    assert_eq!(browser.state.changes.status, ChangesStatus::LacksSide);
    assert!(browser.state.problem.is_some());
    browser.open("v5.o");
    assert_eq!(browser.state.changes.status, ChangesStatus::Complete);
}

#[test]
fn a_row_opens_its_pair_and_back_brings_the_user_s_pin_again() {
    let mut browser = Browser::new();
    browser.pin_an_edit_and_compare_builds();
    let pinned = browser.state.workspace.pin.clone();
    assert_eq!(pinned.as_ref().unwrap().by, PinnedBy::User);
    browser.act(TableAction::Open(0));
    for _ in 0..2 {
        let sides = browser.state.workspace.sides().unwrap();
        assert_eq!(sides.map(|it| it.source), ["xnack-good.o", "xnack-bad.o"]);
        browser.go(-1);
        assert_eq!(browser.state.page, Page::Changes);
        assert_eq!(browser.state.workspace.pin, pinned);
        browser.go(1);
    }
}

#[test]
fn a_row_s_pin_does_not_outlast_its_pair() {
    let mut browser = compared();
    browser.act(TableAction::Open(0));
    assert_eq!(
        browser.state.workspace.pin.as_ref().unwrap().by,
        PinnedBy::Row
    );
    browser.open("library.so");
    assert!(browser.state.workspace.pin.is_none());
    assert_eq!(browser.titles(), ["library.so"]);
}

#[test]
fn one_target_of_a_file_is_compared_with_another() {
    let mut browser = Browser::new();
    browser.open("library.so");
    let build = browser.state.list.builds[0].id;
    browser.act(ChangesAction::Compare([build; 2]));
    assert_eq!(verdicts(&browser), []);
    let targets = browser.state.changes.targets[0].clone();
    for (age, target) in Age::BOTH.into_iter().zip(targets) {
        browser.act(ChangesAction::MatchTarget(age, Some(target)));
    }
    let comparison = browser.state.changes.comparison().unwrap();
    assert_eq!(
        (
            comparison.headline.compared,
            comparison.matched_targets.len()
        ),
        (6, 1)
    );
    assert!(comparison.one_sided.is_empty());
}

#[test]
fn steps_from_a_pair_go_through_the_changes_and_back_returns_to_the_last() {
    let mut browser = Browser::new();
    browser.open("library.so");
    browser.act(ChangesAction::Compare([browser.state.list.builds[0].id; 2]));
    for (age, target) in Age::BOTH
        .into_iter()
        .zip(browser.state.changes.targets[0].clone())
    {
        browser.act(ChangesAction::MatchTarget(age, Some(target)));
    }
    browser.act(TableAction::Open(0));
    let first = browser.descriptor().facts.name.clone();
    browser.act(Action::StepKernel(1));
    let [before, after] = browser
        .state
        .workspace
        .sides()
        .unwrap()
        .map(|it| it.descriptor);
    assert!(before.facts.name == after.facts.name && after.facts.name != first);
    browser.go(-1);
    assert_eq!(
        (&browser.state.page, browser.state.changes.table.cursor),
        (&Page::Changes, 1)
    );
}

#[test]
fn a_further_file_is_the_new_build_and_two_are_both() {
    let mut browser = compared();
    browser.open("xnack-good.o");
    assert_eq!(verdicts(&browser), []);
    browser.act(Action::OpenFiles(
        ["xnack-bad.o", "xnack-good.o"].map(fixture).into(),
    ));
    assert_eq!(verdicts(&browser), [Verdict::Better]);
}

#[test]
fn a_refused_file_and_a_swap_keep_the_sides_and_the_filter() {
    let mut browser = compared();
    let sides = browser.state.changes.sides;
    let text = "edge".into();
    browser.act(TableAction::Ask(Query {
        text,
        ..Query::default()
    }));
    for age in Age::BOTH {
        browser.act(ChangesAction::Open(age, vec![fixture("empty.o")]));
        assert!(
            browser
                .state
                .problem
                .as_ref()
                .unwrap()
                .starts_with("empty.o: ")
        );
        assert_eq!(browser.state.changes.sides, sides);
    }
    browser.act(ChangesAction::Swap);
    assert_eq!(verdicts(&browser), [Verdict::Better]);
    assert_eq!(browser.state.changes.table.query.text, "edge");
}

#[test]
fn a_swap_while_a_refused_file_loads_keeps_both_sides() {
    let mut browser = compared();
    let [before, after] = browser.state.changes.sides;
    browser.start(ChangesAction::Open(Age::After, vec![fixture("empty.o")]));
    browser.act(ChangesAction::Swap);
    assert_eq!(browser.state.changes.sides, [after, before]);
}

#[test]
fn an_export_has_the_kernels_of_a_target_that_one_side_lacks() {
    let mut browser = Browser::new();
    browser.act(Action::ShowView(View::Changes));
    browser.act(Action::OpenFiles(
        ["xnack-good.o", "library.so"].map(fixture).into(),
    ));
    let mut added = |text: &str| {
        browser.act(TableAction::Ask(Query {
            text: text.into(),
            ..Query::default()
        }));
        let export = TableAction::Export(TableExport::Copy(TableFormat::Csv));
        match browser.state.update(export.into()).pop() {
            Some(Effect::Copy(_, csv)) => csv.lines().filter(|it| it.starts_with("added,")).count(),
            other => panic!("{other:?}"),
        }
    };
    // The library has six kernels for each of three targets.
    assert_eq!(
        [added(""), added("target=gfx942"), added("verdict=worse")],
        [18, 6, 0]
    );
    assert!(
        !browser
            .state
            .changes
            .comparison()
            .unwrap()
            .one_sided
            .is_empty()
    );
}

#[test]
fn both_sides_of_a_pair_move_to_another_target() {
    let mut browser = Browser::new();
    browser.open_first_of("plain.hipfb");
    // Only the first target's copy changes.
    let (old, mut bytes) = (
        browser.descriptor().bytes().to_vec(),
        bytes_of("plain.hipfb"),
    );
    let at = bytes.windows(64).position(|it| it == old).unwrap();
    bytes[at + 5] = 16;
    browser.act(Action::ShowView(View::Changes));
    browser.act(ChangesAction::Open(
        Age::After,
        vec![file("new.hipfb", bytes)],
    ));
    browser.act(TableAction::Open(0));
    for is_changed in [false, true] {
        browser.act(Action::StepTarget(1));
        let [before, after] = browser.state.workspace.sides().unwrap();
        assert_eq!(
            (&*before.source, &*after.source),
            ("plain.hipfb", "new.hipfb")
        );
        assert_eq!(before.descriptor.target, after.descriptor.target);
        match browser.state.changes.verdict(&browser.state.workspace) {
            PairVerdict::Changed(change) => assert!(is_changed && change.verdict == Verdict::Worse),
            verdict => assert!(!is_changed && verdict == PairVerdict::Unchanged),
        }
    }
}
