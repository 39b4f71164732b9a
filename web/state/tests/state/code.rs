use kdscope_library::Column;
use kdscope_state::{Action, CodeAction, Listed, Page, View};

use crate::browser::{Browser, file, fixture};

fn in_code_of(name: &str) -> Browser {
    let mut browser = Browser::new();
    browser.open_first_of(name);
    browser.act(Action::ShowView(View::Code));
    browser
}

fn listed(browser: &Browser) -> &Listed {
    browser.state.code.listed().unwrap()
}

fn chosen(browser: &Browser) -> &str {
    listed(browser).listing.lines[browser.state.code.cursor].shown_text()
}

#[test]
fn a_citation_leads_to_its_instruction_and_the_view_follows_the_kernel() {
    let mut browser = Browser::new();
    browser.open_first_of("faults.co");
    assert!(browser.state.code.listed().is_none());
    let cited = browser
        .descriptor()
        .code()
        .unwrap()
        .highest_vgpr
        .clone()
        .unwrap()
        .at;
    browser.act(Action::ShowInstruction(cited.clone()));
    assert_eq!(
        (&browser.state.page, chosen(&browser)),
        (&Page::Code, &*cited.text)
    );
    browser.act(Action::StepKernel(1));
    assert_eq!(browser.state.page, Page::Code);
    assert_eq!(
        listed(&browser).listing.lines[1].text,
        "v_mov_b32_e32 v13, s20"
    );
}

#[test]
fn it_opens_at_the_peak_and_a_branch_can_be_followed_and_come_back_from() {
    let mut browser = in_code_of("loops.co");
    let lines = listed(&browser).listing.lines.clone();
    let most = lines.iter().map(|it| it.live_vgprs).max().unwrap();
    assert_eq!(lines[browser.state.code.cursor].live_vgprs, most);
    browser.act(CodeAction::Search("s_cbranch".into()));
    let branch = browser.state.code.cursor;
    browser.act(CodeAction::Follow);
    assert_eq!(Some(browser.state.code.cursor), lines[branch].target);
    browser.act(CodeAction::Back);
    assert_eq!(browser.state.code.cursor, branch);
    browser.act(CodeAction::NextSpill);
    assert!(chosen(&browser).starts_with("scratch_") || chosen(&browser).starts_with("buffer_"));
}

#[test]
fn the_address_holds_no_code_and_a_descriptors_link_only_what_it_cites() {
    let mut browser = in_code_of("faults.co");
    assert_eq!(browser.address().fragment, "code");
    let whole = listed(&browser).listing.lines.len();
    browser.act(Action::ShowView(View::Descriptor));
    let mut recipient = browser.shared();
    recipient.act(Action::ShowView(View::Code));
    assert!(!listed(&recipient).is_whole() && listed(&recipient).outline.is_none());
    assert!((1..whole).contains(&listed(&recipient).listing.lines.len()));
}

#[test]
fn a_source_file_joins_the_listing_and_opens_nothing() {
    let mut browser = in_code_of("loops.co");
    let (rows, descriptor) = (listed(&browser).rows.len(), browser.descriptor().clone());
    let source = include_bytes!("../../../../core/tests/fixtures/sources/loops.cl");
    browser.act(Action::OpenFiles(vec![file("loops.cl", source.into())]));
    assert_eq!(
        (&browser.state.page, browser.descriptor()),
        (&Page::Code, &descriptor)
    );
    assert!(listed(&browser).rows.len() > rows);
    let texts =
        (0..listed(&browser).listing.lines.len()).filter_map(|it| listed(&browser).source_of(it));
    assert!(
        texts
            .map(|it| it.1)
            .any(|it| it.starts_with("sums[i] = add_product"))
    );
    browser.act(Action::OpenFiles(vec![fixture("faults.co")]));
    assert_ne!(browser.state.page, Page::Code);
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
