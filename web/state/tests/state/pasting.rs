use kdscope_state::{Action, Edit, Input};
use kdscope_text::Options;

use crate::browser::{Browser, file};

const VGPRS: &str = "compute_pgm_rsrc1.granulated_workitem_vgpr_count";

#[test]
fn a_descriptor_built_from_counts_is_a_new_one_and_back_has_the_counts() {
    let mut browser = Browser::new();
    browser.act(Action::Calculate("gfx942 140 vgprs 8 KiB lds".into()));
    assert!(!browser.descriptor().contents().has_bits() && browser.state.paste_box.is_open);
    browser.act(Action::BuildDescriptor);
    // 18 blocks of 8 hold 140.
    assert_eq!(browser.descriptor().get(VGPRS), Some(17));
    assert_eq!(
        browser.descriptor().get("group_segment_fixed_size"),
        Some(8192)
    );
    browser.go(-1);
    assert!(!browser.descriptor().contents().has_bits());
}

#[test]
fn the_calculator_keeps_the_launch_while_its_line_is_changed() {
    let mut browser = Browser::new();
    browser.act(Action::Calculate("gfx942 64 vgprs".into()));
    for (input, text) in [(Input::WorkgroupSize, "64"), (Input::DynamicLds, "16384")] {
        browser.act(Edit::Type {
            input,
            text: text.into(),
            continues: false,
        });
    }
    for (text, size) in [
        ("gfx942 6 vgprs", Some(64)),
        ("gfx942 65 vgprs", Some(64)),
        ("gfx942 65 vgprs 512 threads", Some(512)),
        ("gfx942 66 vgprs", None),
    ] {
        browser.act(Action::TypeText(text.into()));
        let launch = browser.descriptor().facts.launch.clone();
        assert_eq!(
            (launch.workgroup_size, launch.dynamic_lds),
            (size, Some(16384))
        );
    }
}

#[test]
fn a_name_that_covers_several_chips_is_asked_about_in_a_file_too() {
    let mut browser = Browser::new();
    browser.act(Action::OpenFiles(vec![file(
        "a.txt",
        b"RDNA3 96 vgprs".into(),
    )]));
    let mut options = Options::default();
    options.target = browser.state.paste_box.processor_choices().last().copied();
    browser.act(Action::SetPasteOptions(options));
    assert_eq!(browser.descriptor().target.processor.name, "gfx1103");
}

#[test]
fn a_guessed_radix_is_switched_both_ways_and_the_edits_stay_within_reach() {
    let mut browser = Browser::new();
    browser.paste("gfx900 rsrc1=11468864");
    let radix = |browser: &Browser| {
        let workspace = &browser.state.workspace;
        workspace.reading(workspace.shown_id()?)?.open_radix()
    };
    assert!(radix(&browser).is_some());
    browser.act(Edit::Write(384..385, 1));
    for (chosen, word) in [(16, 0x1146_8864), (10, 11_468_864)] {
        browser.act(Action::ReadInRadix(chosen));
        assert_eq!(radix(&browser), Some(chosen));
        assert_eq!(browser.descriptor().read(384..416), Some(word));
    }
    assert_eq!(browser.state.workspace.work_aside().len(), 1);
}

fn read_for(browser: &mut Browser, name: &str) {
    let mut options = Options::default();
    options.target = name.parse().ok();
    browser.act(Action::SetPasteOptions(options));
}

fn processor(browser: &Browser) -> &'static str {
    browser.descriptor().target.processor.name
}

#[test]
fn a_choice_does_not_outlive_its_text() {
    const NEXT: &str = "On gfx942: 140 VGPRs";
    let replacements: [&[Action]; 3] = [
        &[Action::Paste(NEXT.into())],
        &[Action::TypeText(NEXT.into())],
        &[Action::TypeText("".into()), Action::TypeText(NEXT.into())],
    ];
    for actions in replacements {
        let mut browser = Browser::new();
        browser.paste("RDNA3 96 vgprs");
        read_for(&mut browser, "gfx1100");
        assert_eq!(processor(&browser), "gfx1100");
        actions.iter().for_each(|it| browser.act(it.clone()));
        assert_eq!(processor(&browser), "gfx942");
        assert_eq!(browser.state.paste_box.options, Options::default());
    }
}

#[test]
fn a_choice_lasts_while_its_text_is_typed_on() {
    let choices: [fn(&mut Browser); 3] = [
        |browser| read_for(browser, "gfx1100"),
        |browser| browser.act(Edit::Retarget("gfx1100".parse().unwrap())),
        |browser| {
            read_for(browser, "gfx1100");
            browser.act(Action::HidePasteBox);
            browser.act(Action::ShowPasteBox);
        },
    ];
    for choose in choices {
        let mut browser = Browser::new();
        browser.act(Action::TypeText("96 vgprs".into()));
        choose(&mut browser);
        assert!(browser.state.paste_box.is_open);
        for text in ["96 vgprs 8", "96 vgprs 8k lds", "9 vgprs 8k lds", "9 vgprs"] {
            browser.act(Action::TypeText(text.into()));
            assert_eq!(processor(&browser), "gfx1100", "{text}");
        }
    }
}

#[test]
fn a_choice_in_an_empty_box_is_for_the_next_text() {
    let mut browser = Browser::new();
    read_for(&mut browser, "gfx1100");
    browser.paste("96 vgprs");
    assert_eq!(processor(&browser), "gfx1100");
    browser.paste("gfx942 96 vgprs");
    assert_eq!(processor(&browser), "gfx942");
}
