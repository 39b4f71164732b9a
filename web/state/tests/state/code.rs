use kdscope_library::Column;
use kdscope_state::{Action, Instructions, Panel};

use crate::browser::Browser;

fn texts(browser: &Browser) -> Vec<String> {
    match browser.state.code().instructions {
        Instructions::Read(all) => all.iter().map(|it| it.text.clone()).collect(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn instructions_are_fetched_for_the_code_panel_and_follow_the_kernel() {
    let mut browser = Browser::new();
    browser.open_first_of("faults.co");
    assert_eq!(browser.state.code().instructions, Instructions::Awaited);
    browser.act(Action::ShowInstruction(8));
    assert_eq!(browser.state.panel, Panel::Code);
    assert_eq!(browser.state.code().focus.as_deref(), Some(&8));
    assert_eq!(texts(&browser)[1], "v_mov_b32_e32 v1, s2");
    browser.act(Action::StepKernel(1));
    assert_eq!(browser.state.code().focus, None);
    assert_eq!(texts(&browser)[1], "v_mov_b32_e32 v13, s20");
}

#[test]
fn a_link_has_the_summary_but_no_instructions() {
    let mut browser = Browser::new();
    browser.open_first_of("faults.co");
    let recipient = browser.reloaded();
    assert_eq!(recipient.descriptor().code(), browser.descriptor().code());
    assert!(recipient.descriptor().code().is_ok());
    assert_eq!(
        recipient.state.code().instructions,
        Instructions::Unavailable
    );
}

#[test]
fn the_columns_of_a_listing_are_worked_out_once_a_table_asks() {
    let mut browser = Browser::new();
    browser.open_first_of("loops.co");
    let figures = |browser: &Browser| {
        let (lines, column) = (
            &browser.state.list.table.lines,
            Column::named("loop_spills").unwrap(),
        );
        Vec::from_iter((0..lines.count()).map(|it| column.number(&lines.get(it).row().summary)))
    };
    assert_eq!(figures(&browser), [None, None]);
    browser.filter("loop_spills>0");
    assert!(matches!(figures(&browser)[..], [Some(1..), Some(0)]));
    assert!(browser.state.is_idle());
}
