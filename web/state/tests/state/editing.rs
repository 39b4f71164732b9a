use kdscope_library::COLUMNS;
use kdscope_state::{Action, Edit, Input, View};

use crate::browser::{Browser, SGPRS, WORDS, fixture};

fn pasted() -> Browser {
    let mut browser = Browser::new();
    browser.paste(WORDS);
    browser
}

fn fill(input: Input, text: &str) -> Edit {
    Edit::Type {
        input,
        text: text.into(),
        continues: false,
    }
}

#[test]
fn the_keystrokes_of_one_value_are_one_step_to_undo() {
    let mut browser = pasted();
    browser.type_in(SGPRS, "12");
    assert_eq!(browser.sgprs(), 12);
    browser.act(Edit::Undo);
    assert!(!browser.document().is_edited() && !browser.document().can_undo());
    browser.act(Edit::Redo);
    assert_eq!(browser.sgprs(), 12);
}

#[test]
fn a_refused_value_leaves_none_of_its_digits_behind() {
    let mut browser = pasted();
    browser.type_in(SGPRS, "3");
    browser.type_in(SGPRS, "99");
    assert_eq!(browser.sgprs(), 3);
    let refusal = browser
        .document()
        .draft()
        .unwrap()
        .refusal()
        .map(|it| it.reason);
    assert_eq!(refusal.as_deref(), Some("must be 0 to 15"));
}

#[test]
fn a_refused_value_keeps_what_can_be_redone() {
    let mut browser = pasted();
    browser.type_in(SGPRS, "3");
    browser.act(Edit::Undo);
    browser.type_in(SGPRS, "99");
    browser.act(Edit::Redo);
    assert_eq!(browser.sgprs(), 3);
}

#[test]
fn revert_keeps_the_chosen_processor_and_can_be_undone() {
    let mut browser = pasted();
    browser.type_in(SGPRS, "7");
    browser.act(Edit::Retarget("gfx803".parse().unwrap()));
    browser.act(Edit::Revert);
    assert!(!browser.document().is_edited());
    assert_eq!(browser.descriptor().target.processor.name, "gfx803");
    browser.act(Edit::Undo);
    assert_eq!(browser.sgprs(), 7);
}

#[test]
fn metadata_that_arrives_late_survives_undo() {
    let mut browser = Browser::new();
    browser.start(Action::OpenFiles(vec![fixture("xnack-bad.o")]));
    while browser.state.visible().is_none() {
        browser.deliver(0);
    }
    assert!(browser.document().awaits_details());
    browser.type_in(SGPRS, "7");
    browser.settle();
    assert_eq!(browser.sgprs(), 7);
    browser.act(Edit::Undo);
    assert!(browser.descriptor().facts.metadata.is_some());
}

#[test]
fn a_row_follows_its_edits_and_their_undoing() {
    let mut browser = Browser::new();
    browser.open("xnack-bad.o");
    let figures = |browser: &Browser| {
        let kernel = browser.state.visible_kernel().unwrap();
        let summary = browser.state.workspace.library.summary(kernel).unwrap();
        Vec::from_iter(COLUMNS.iter().map(|column| column.number(summary)))
    };
    let before = figures(&browser);
    browser.type_in("group_segment_fixed_size", "4096");
    assert!(figures(&browser).contains(&Some(4096)));
    browser.act(Edit::Undo);
    assert_eq!(figures(&browser), before);
}

#[test]
fn a_mistake_in_the_assembly_takes_back_only_the_edit_of_its_line() {
    let mut browser = Browser::new();
    browser.open("xnack-bad.o");
    let text = kdscope_export::assembly(browser.descriptor()).text();
    let text = text.replace("group_segment_fixed_size 0", "group_segment_fixed_size 64");
    for size in ["0", "1", "16", "16x"] {
        let line = format!("private_segment_fixed_size {size}");
        browser.act(Edit::Type {
            input: Input::Assembly,
            text: text.replace("private_segment_fixed_size 0", &line).into(),
            continues: true,
        });
    }
    let sizes = ["group", "private"].map(|it| format!("{it}_segment_fixed_size"));
    assert_eq!(
        sizes.map(|it| browser.descriptor().get(&it)),
        [Some(64), Some(0)]
    );
    browser.act(Edit::Undo);
    assert!(!browser.document().can_undo());
    assert!(
        browser
            .document()
            .drafts()
            .any(|it| it.text.contains("16x"))
    );
    assert!(browser.state.has_unsaved_work());
    browser.act(Edit::DiscardAssembly);
    assert!(!browser.state.has_unsaved_work());
}

#[test]
fn assembly_that_is_still_with_the_worker_outlasts_later_edits_and_a_departure() {
    let mut browser = Browser::new();
    browser.open_first_of("faults.co");
    let text = kdscope_export::assembly(browser.descriptor()).text();
    browser.start(Edit::Type {
        input: Input::Assembly,
        text: text
            .replace("group_segment_fixed_size 0", "group_segment_fixed_size 64")
            .into(),
        continues: true,
    });
    browser.type_in(SGPRS, "7");
    browser.act(Action::StepKernel(1));
    browser.act(Action::StepKernel(-1));
    let lds = browser.descriptor().get("group_segment_fixed_size");
    assert_eq!((lds, browser.sgprs()), (Some(64), 7));
}

#[test]
fn launch_sizes_are_read_whole_or_refused() {
    let mut browser = pasted();
    let launch = |browser: &Browser| browser.descriptor().facts.launch.clone();
    browser.act(fill(Input::DynamicLds, "65,536"));
    browser.act(fill(Input::DynamicLds, "12 or so"));
    assert_eq!(launch(&browser).dynamic_lds, Some(65_536));
    browser.act(fill(Input::DynamicLds, "0"));
    assert_eq!(launch(&browser).dynamic_lds, Some(0));
    browser.act(fill(Input::DynamicLds, ""));
    assert_eq!(launch(&browser).dynamic_lds, None);
    browser.act(fill(Input::WorkgroupSize, "1,024"));
    assert_eq!(launch(&browser).workgroup_size, Some(1024));
}

const DIRECTIVES: &str = ".amdhsa_next_free_vgpr 40\n.amdhsa_next_free_sgpr 18";
const VGPRS: &str = "compute_pgm_rsrc1.granulated_workitem_vgpr_count";

#[test]
fn directives_are_assembled_for_the_last_of_two_quick_choices() {
    let mut browser = Browser::new();
    browser.paste(DIRECTIVES);
    browser.start(Edit::Retarget("gfx1030".parse().unwrap()));
    browser.act(Edit::Retarget("gfx900".parse().unwrap()));
    // gfx9 counts VGPRs in fours.
    assert_eq!(browser.descriptor().get(VGPRS), Some(40 / 4 - 1));
    assert_eq!(browser.descriptor().target.processor.name, "gfx900");
}

#[test]
fn a_reading_for_another_processor_gives_way_to_an_edit_made_meanwhile() {
    let mut browser = Browser::new();
    browser.paste(DIRECTIVES);
    browser.start(Edit::Retarget("gfx900".parse().unwrap()));
    browser.type_in(VGPRS, "33");
    browser.settle();
    assert_eq!(browser.descriptor().get(VGPRS), Some(33));
}

#[test]
fn refused_assembly_waits_while_another_kernel_is_shown() {
    let mut browser = Browser::new();
    browser.open("library.so");
    browser.act(Action::ShowView(View::Descriptor));
    let text = ".amdhsa_kernel k\n.amdhsa_ieee_mod 1\n.end_amdhsa_kernel";
    browser.act(Edit::Type {
        input: Input::Assembly,
        text: text.into(),
        continues: false,
    });
    let draft =
        |browser: &Browser| Some(browser.state.visible()?.drafts().next()?.text.to_string());
    browser.act(Action::StepKernel(1));
    assert_eq!(draft(&browser), None);
    browser.act(Action::StepKernel(-1));
    assert_eq!(draft(&browser).as_deref(), Some(text));
}
