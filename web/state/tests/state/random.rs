//! Seeded sequences of actions, with replies that arrive late, out of order or not at all.

use std::rc::Rc;

use fastrand::Rng;
use kdscope_core::library::COLUMNS;
use kdscope_core::link;
use kdscope_core::teach::lessons;
use kdscope_core::text::ByteOrder;
use kdscope_state::{
    Action, Age, ChangesAction, DiskFile, Document, EXAMPLES, Edit, Extent, Input, LessonAction,
    Origin, Page, Pin, PinnedBy, Query, SaveAction, State, TableAction, View,
};

use crate::browser::{Browser, OTHER_WORDS, WORDS, bytes_of, file, fixture, truncated};

const SEQUENCES: u64 = 100;
const STEPS: usize = 120;

const BLOCKS: &str = ".amdhsa_kernel a\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n\
    .end_amdhsa_kernel\n.amdhsa_kernel b\n.amdhsa_next_free_vgpr 40\n.amdhsa_next_free_sgpr 8\n\
    .end_amdhsa_kernel\n";
const TEXTS: [&str; 10] = [
    "gfx942 140 vgprs 8 KiB lds",
    "RDNA3 96 vgprs",
    WORDS,
    OTHER_WORDS,
    BLOCKS,
    "rsrc1=0x00af0084",
    "00500000 00007f00 00001000 31004000",
    "grid=[64, 1, 1], workgroup=[64, 1, 1]\ngroup_seg_size=512",
    "why does my kernel hang?",
    "",
];

#[derive(Clone, Debug)]
enum Step {
    Act(Action),
    Go(isize),
    FollowLink(String),
    Deliver(usize),
    Fail(usize),
    Answer(bool),
}

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

fn any_edit(rng: &mut Rng, document: &Document) -> Edit {
    let bytes = document.current().bytes().len().max(1);
    let input = pick(
        rng,
        &[Input::Byte(bytes - 1), Input::DynamicLds, Input::Assembly],
    );
    let bit = rng.usize(..bytes * 8);
    match rng.u8(..10) {
        0..3 => Edit::Write(bit..bit + 1, rng.u64(..2)),
        3..6 => Edit::Type {
            input,
            text: pick(rng, &["1", "12", "nonsense", WORDS]).into(),
            continues: rng.bool(),
        },
        6 => Edit::Retarget(pick(rng, &["gfx900", "gfx1100"]).parse().unwrap()),
        _ => pick(
            rng,
            &[
                Edit::Undo,
                Edit::Redo,
                Edit::Revert,
                Edit::Escape,
                Edit::Leave(input),
            ],
        ),
    }
}

fn any_folder(rng: &mut Rng) -> Vec<DiskFile> {
    let names = ["empty.o", "plain.hipfb", "xnack-bad.o", "rodata.txt"].into_iter();
    let names = names.filter(|_| rng.bool());
    names
        .map(|name| file(&format!("build/{name}"), bytes_of(name)))
        .collect()
}

fn any_table_action(rng: &mut Rng, state: &State) -> TableAction {
    match rng.u8(..6) {
        0 => TableAction::Ask(Query {
            text: pick(rng, &["", "a", "vgprs>", "is=edited"]).into(),
            is_grouped: rng.bool(),
            ..state
                .list
                .table
                .query
                .sorted_by(&COLUMNS[rng.usize(..COLUMNS.len())])
        }),
        1 => TableAction::Unfold(rng.bool()),
        _ => TableAction::Open(rng.usize(..2)),
    }
}

fn any_changes_action(rng: &mut Rng, state: &State) -> ChangesAction {
    let (age, builds) = (pick(rng, &Age::BOTH), &state.list.builds);
    match rng.u8(..6) {
        0 if !builds.is_empty() => ChangesAction::Choose(age, pick(rng, builds).id),
        1 => ChangesAction::Swap,
        2 => ChangesAction::Open(age, any_folder(rng)),
        _ => ChangesAction::Open(
            age,
            vec![fixture(["xnack-good.o", "xnack-bad.o"][age as usize])],
        ),
    }
}

fn any_action(rng: &mut Rng, state: &State) -> Action {
    let aside = state.workspace.work_aside();
    let kernels = &Vec::from_iter(state.list.matching());
    match (rng.u8(..30), state.visible()) {
        (0..5, None) if state.page.shows_table() => any_table_action(rng, state).into(),
        (5..8, None) if state.page == Page::Changes => any_changes_action(rng, state).into(),
        (24..28, _) => {
            Action::ShowView(pick(rng, &[View::Library, View::Descriptor, View::Changes]))
        }
        (28, _) => Action::OpenFiles(any_folder(rng)),
        (0..8, Some(document)) => Action::Edit(any_edit(rng, document)),
        (8, Some(document)) => Action::OpenSample(Rc::new(document.unedited()), None),
        (9..11, _) => {
            let name = pick(
                rng,
                &["xnack-good.o", "xnack-bad.o", "plain.hipfb", "empty.o"],
            );
            let others = [truncated(), file("blocks.s", BLOCKS.into())];
            let files = [fixture(name)].into_iter().chain(others);
            Action::OpenFiles(files.filter(|_| rng.bool()).collect())
        }
        (11, _) => Action::OpenExample(&EXAMPLES[rng.usize(1..EXAMPLES.len())]),
        (20, _) if !aside.is_empty() => Action::ShowDocument(pick(rng, &aside).id),
        (12..14, _) => Action::Paste(pick(rng, &TEXTS).into()),
        (14, _) => Action::TypeText(pick(rng, &TEXTS).into()),
        (15, _) if !kernels.is_empty() => Action::ShowKernel(pick(rng, kernels)),
        (16..18, _) => any_table_action(rng, state).into(),
        (18..20, _) => pick(rng, &[Action::ToggleCompare, Action::SwapSides]),
        _ => pick(
            rng,
            &[
                Action::StepKernel(1),
                Action::ShowInstruction(4),
                Action::StepTarget(-1),
                Action::CompareWithUnedited,
                Action::ReadInOrder(ByteOrder::Memory),
                Action::Save(SaveAction::Open(Extent::File)),
                Action::Save(SaveAction::Confirm),
                Action::ReadInRadix(16),
                Action::ApplyLog,
                Action::BuildDescriptor,
                Action::CancelReading,
                Action::CloseFiles,
                Action::ShowPasteBox,
                Action::BackToDescriptor,
                Action::Lesson(LessonAction::Perform),
                Action::Lesson(LessonAction::GoTo(1)),
                Action::Lesson(LessonAction::Leave),
            ],
        ),
    }
}

fn any_step(rng: &mut Rng, browser: &Browser) -> Step {
    let pending = browser.pending.len();
    match rng.u8(..40) {
        // The browser's dialog lets nothing else happen.
        _ if browser.is_asking => Step::Answer(rng.bool()),
        0..24 if pending > 0 => Step::Deliver(rng.usize(..pending)),
        24 if pending > 0 => Step::Fail(rng.usize(..pending)),
        25..28 => Step::Go(pick(rng, &[-2, -1, -1, 1])),
        28..30 => {
            let visited = pick(rng, &browser.history).fragment;
            let lesson = format!("lessons/{}", lessons()[0].id);
            Step::FollowLink(
                pick(
                    rng,
                    &[
                        "",
                        "library",
                        "changes",
                        "reference",
                        "v1/x",
                        &lesson,
                        &visited,
                    ],
                )
                .into(),
            )
        }
        _ => Step::Act(any_action(rng, &browser.state)),
    }
}

fn take(browser: &mut Browser, step: Step) {
    match step {
        Step::Act(action) => browser.start(action),
        Step::Go(distance) => browser.go(distance),
        Step::FollowLink(fragment) => browser.follow_link(&fragment),
        Step::Deliver(index) => browser.deliver(index),
        Step::Fail(index) => browser.fail(index),
        Step::Answer(agrees) => browser.answer(agrees),
    }
}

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
        if old.draft().is_none() && old.current().facts.launch == new.current().facts.launch {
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
        let is_open = after.workspace.library.file(file).is_some();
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
        .files()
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
        (_, Some(document)) => {
            let linked = link::decode(fragment).expect("the address is a link");
            assert_eq!(linked.descriptor, **document.current());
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
