//! What a user or the browser may do next.

use std::rc::Rc;

use fastrand::Rng;
use kdscope_library::COLUMNS;
use kdscope_model::descriptor::Citation;
use kdscope_present::teach::lessons;
use kdscope_state::{
    Action, Age, ChangesAction, CodeAction, DiskFile, Document, EXAMPLES, Edit, Extent, Input,
    LessonAction, Page, Panel, Query, SaveAction, State, TableAction, View,
};
use kdscope_text::ByteOrder;

use crate::browser::{Browser, OTHER_WORDS, WORDS, bytes_of, file, fixture, truncated};

const BLOCKS: &str = ".amdhsa_kernel a\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n\
    .end_amdhsa_kernel\n.amdhsa_kernel b\n.amdhsa_next_free_vgpr 40\n.amdhsa_next_free_sgpr 8\n\
    .end_amdhsa_kernel\n";
const TEXTS: [&str; 12] = [
    "gfx942 140 vgprs 8 KiB lds",
    "RDNA3 96 vgprs",
    WORDS,
    OTHER_WORDS,
    BLOCKS,
    "rsrc1=0x00af0084",
    "00500000 00007f00 00001000 31004000",
    "grid=[64, 1, 1], workgroup=[64, 1, 1]\ngroup_seg_size=512",
    "Kernel Name: edge\ngrid=[64, 1, 1], workgroup=[64, 1, 1]",
    "wave_1: pc=0x7f0000001004 (stopped, reason: MEMORY_VIOLATION)\nDisassembly for function edge:\n => 0x7f0000001004 <+4>:",
    "why does my kernel hang?",
    "",
];

#[derive(Clone, Debug)]
pub(super) enum Step {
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
                Edit::DiscardAssembly,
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
        (24..28, _) => Action::ShowView(pick(
            rng,
            &[View::Library, View::Descriptor, View::Code, View::Changes],
        )),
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
        (11, _) => {
            // A link leaves out the chart of a compiled kernel, so it would not equal its document.
            let small = EXAMPLES.iter().filter(|it| it.files() != ["library.so"]);
            Action::OpenExample(pick(rng, &Vec::from_iter(small)))
        }
        (20, _) if !aside.is_empty() => Action::ShowDocument(pick(rng, &aside).id),
        (12..14, _) => Action::Paste(pick(rng, &TEXTS).into()),
        (14, _) => Action::TypeText(pick(rng, &TEXTS).into()),
        (15, _) if !kernels.is_empty() => Action::ShowKernel(pick(rng, kernels)),
        (21, _) if !kernels.is_empty() => Action::ChooseSuspect(pick(rng, kernels)),
        (16..18, _) => any_table_action(rng, state).into(),
        (18..20, _) => pick(rng, &[Action::ToggleCompare, Action::SwapSides]),
        _ => pick(
            rng,
            &[
                Action::StepKernel(1),
                Action::ShowInstruction(Citation::new(4, Vec::new(), String::new())),
                Action::ShowField("kernarg_size".into()),
                CodeAction::Move(3, true).into(),
                CodeAction::TraceNext(1).into(),
                CodeAction::Search("v".into()).into(),
                CodeAction::CopySelection.into(),
                Action::StepTarget(-1),
                Action::CompareWithUnedited,
                Action::ShowPanel(Panel::Assembly),
                Action::ReadInOrder(ByteOrder::Memory),
                Action::Save(SaveAction::Open(Extent::File)),
                Action::Save(SaveAction::Confirm),
                Action::ReadInRadix(16),
                Action::ApplyLog,
                Action::ShowLog,
                Action::DismissLog,
                Action::OpenPacket,
                Action::OpenLaunchedKernel,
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

pub(super) fn any_step(rng: &mut Rng, browser: &Browser) -> Step {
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

pub(super) fn take(browser: &mut Browser, step: Step) {
    match step {
        Step::Act(action) => browser.start(action),
        Step::Go(distance) => browser.go(distance),
        Step::FollowLink(fragment) => browser.follow_link(&fragment),
        Step::Deliver(index) => browser.deliver(index),
        Step::Fail(index) => browser.fail(index),
        Step::Answer(agrees) => browser.answer(agrees),
    }
}
