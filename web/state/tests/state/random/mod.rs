//! Seeded sequences of actions, with replies that arrive late, out of order or not at all.

mod steps;

use fastrand::Rng;
use kdscope_link as link;
use kdscope_state::{Action, Document, Input, Origin, Page, Pin, PinnedBy, State};

use self::steps::{Step, any_step, take};
use crate::browser::Browser;

const SEQUENCES: u64 = 100;
const STEPS: usize = 120;

/// The bytes of each version, without the repeats that a change of launch or processor makes.
fn versions(document: &Document) -> Vec<String> {
    let mut versions: Vec<_> = document.versions().map(|it| it.hex()).collect();
    versions.dedup();
    versions
}

/// No document loses its edits or history, other than by an edit of that document.
fn check_work_is_kept(before: &State, step: &Step, after: &State) {
    let is_edit = matches!(
        step,
        Step::Act(Action::Edit(_) | Action::Lesson(_) | Action::ApplyLog)
    );
    for (id, old) in before
        .workspace
        .documents()
        .filter(|(_, it)| it.holds_work())
    {
        let new = after.workspace.document(id).expect("work is never removed");
        assert!(old.original().same_bits(new.original()));
        let is_assembling = old.draft().is_some_and(|it| it.input == Input::Assembly);
        if is_assembling || (is_edit && before.workspace.shown_id() == Some(id)) {
            continue;
        }
        assert!(old.current().same_bits(new.current()), "{id:?} changed");
        // Typed text and a log's launch are edits, which take the place of what could be redone.
        let [was, is] =
            [old, new].map(|it| (&it.current().facts.launch, &it.current().facts.crash));
        if old.draft().is_none() && was == is {
            assert_eq!(versions(old), versions(new), "{id:?} lost history");
        }
    }
}

/// All work is on screen, in the kernel list, or in the list of work aside.
fn check_work_is_reachable(state: &State) {
    let (workspace, aside) = (&state.workspace, state.workspace.work_aside());
    let work = workspace.documents().filter(|(_, it)| it.holds_work());
    for (id, _) in work.filter(|(_, it)| it.lesson_step().is_none()) {
        let is_listed = workspace.kernel(id).is_some() || aside.iter().any(|it| it.id == id);
        assert!(
            is_listed || workspace.shown_id() == Some(id),
            "no way to {id:?}"
        );
    }
}

/// A reload keeps the edits on screen, the marks of both sides, and the user's pin.
fn check_reload_keeps_the_view(browser: &Browser) {
    let before = &browser.state;
    if before
        .visible()
        .is_some_and(|it| it.lesson_step().is_none())
    {
        let after = browser.reloaded().state;
        assert_eq!(after.view(), before.view());
        let is_users = |state: &State| state.workspace.pin.iter().any(|it| it.by == PinnedBy::User);
        assert_eq!(is_users(&after), is_users(before));
    }
}

fn check_files_close_with_consent(before: &State, step: &Step, after: &State) {
    for file in before.workspace.unsaved_files() {
        let is_open = after.workspace.library.build(file.build).is_some();
        assert!(is_open || matches!(step, Step::Answer(true)));
    }
}

/// The pin, other than one that a row of the Changes view has put over it.
fn own_pin(state: &State) -> Option<&Pin> {
    let pin = state.workspace.pin.as_ref()?;
    match pin.by {
        PinnedBy::Row => pin.covered.as_deref(),
        _ => Some(pin),
    }
}

/// The user's pin ends and moves by their word alone.
fn check_pin_stays(before: &State, step: &Step, after: &State) {
    let Some(old) = own_pin(before).filter(|it| it.by == PinnedBy::User) else {
        return;
    };
    let Some(new) = own_pin(after).filter(|it| it.by == PinnedBy::User) else {
        let was_in_sight = !before.workspace.compares_row();
        return assert!(was_in_sight && matches!(step, Step::Act(Action::ToggleCompare)));
    };
    let may_move = matches!(
        step,
        Step::Go(_) | Step::Act(Action::SwapSides | Action::CompareWithUnedited)
    );
    assert!(new.document == old.document || may_move);
}

fn check_consistency(browser: &Browser) {
    let (state, workspace) = (&browser.state, &browser.state.workspace);
    assert_eq!(state.page.shows_descriptor(), state.visible().is_some());
    assert!(
        workspace
            .pin
            .iter()
            .all(|pin| workspace.document(pin.document).is_some())
    );
    for (id, document) in workspace.documents() {
        assert_eq!(
            matches!(document.origin, Origin::File(_)),
            workspace.kernel(id).is_some()
        );
    }
    if state.page == Page::Library {
        assert!(!workspace.library.is_empty());
    }
    if state.page.shows_table() {
        assert!(workspace.pin.iter().all(|pin| pin.by != PinnedBy::Row));
    }
    let listed: usize = workspace
        .library
        .builds()
        .map(|it| it.kernels().count())
        .sum();
    // The rows lag only behind many files, and never have a kernel that is gone.
    assert!(state.list.count() == listed || state.is_paused());
    assert!(
        state
            .list
            .matching()
            .all(|id| workspace.library.summary(id).is_some())
    );

    let fragment = &browser.address().fragment;
    match (
        &state.page,
        state.visible().filter(|it| it.lesson_step().is_none()),
    ) {
        (Page::Code, _) => assert_eq!(fragment, "code"),
        (_, Some(document)) => {
            let linked = link::decode(fragment).expect("the address is a link");
            assert_eq!(linked.shown.descriptor, **document.current());
            assert_eq!(linked.compared.is_some(), workspace.sides().is_some());
        }
        (Page::Start, _) => assert!(link::decode(fragment).is_err()),
        (Page::Library, _) => assert_eq!(fragment, "library"),
        (Page::Changes, _) => assert_eq!(fragment, "changes"),
        _ => assert!(fragment.starts_with("reference") || fragment.starts_with("lessons")),
    }
}

/// Once every reply has come, nothing is left waiting.
fn check_it_comes_to_rest(mut browser: Browser) {
    browser.settle();
    while browser.is_asking {
        browser.answer(false);
        browser.settle();
    }
    let state = &browser.state;
    assert!(state.is_idle() && !state.is_listing() && !state.is_checking());
    assert!(state.waiting().is_none());
    assert!(
        state
            .workspace
            .shown()
            .is_none_or(|it| !it.awaits_details())
    );
}

#[test]
fn no_sequence_of_actions_loses_work() {
    let (mut questions, mut departures, mut covered_pins) = (0, 0, 0);
    for seed in 0..SEQUENCES {
        println!("seed {seed}");
        let (mut rng, mut browser) = (Rng::with_seed(seed), Browser::new());
        if seed % 4 == 0 {
            browser.pin_an_edit_and_compare_builds();
        }
        for _ in 0..STEPS {
            let (before, step) = (browser.state.clone(), any_step(&mut rng, &browser));
            println!("  {:.100}", format!("{step:?}"));
            take(&mut browser, step.clone());
            let after = &browser.state;
            check_work_is_kept(&before, &step, after);
            check_work_is_reachable(after);
            if rng.u8(..4) == 0 {
                check_reload_keeps_the_view(&browser);
            }
            check_files_close_with_consent(&before, &step, after);
            check_pin_stays(&before, &step, after);
            check_consistency(&browser);

            let has_left = before.workspace.shown_id() != after.workspace.shown_id();
            departures += u32::from(has_left && before.visible().is_some_and(|it| it.holds_work()));
            covered_pins += u32::from(after.workspace.pin.iter().any(|it| it.covered.is_some()));
            questions += u32::from(browser.is_asking);
        }
        check_it_comes_to_rest(browser);
    }
    assert!(
        questions > 10 && departures > 100 && covered_pins > 0,
        "{questions}, {departures} and {covered_pins} are too few to tell"
    );
}
