use kdscope_library::Column;
use kdscope_report::TableFormat;
use kdscope_state::{
    Action, Contents, Edit, Effect, Page, Query, TableAction, TableExport, TableItem, View,
};

use crate::browser::{Browser, bytes_of, file, fixture};

const LDS: &str = "group_segment_fixed_size";

fn library() -> Browser {
    let mut browser = Browser::new();
    browser.open("library.so");
    browser
}

fn column(id: &str) -> &'static Column {
    Column::named(id).unwrap()
}

impl Browser {
    pub fn filter(&mut self, text: &str) {
        let mut query = self.state.list.table.query.clone();
        query.text = text.into();
        self.act(TableAction::Ask(query));
    }

    fn cells(&self, id: &str) -> Vec<String> {
        let table = &self.state.list.table;
        let text = |&place: &usize| column(id).text(table.lines.get(place).row());
        table.matching.iter().map(text).collect()
    }

    fn count_of(&self, term: &str) -> usize {
        let mut counts = self.state.list.overview.counts.iter();
        counts.find(|count| count.term == term).unwrap().kernels
    }
}

#[test]
fn several_kernels_open_in_the_library_and_one_on_its_descriptor() {
    let mut browser = library();
    assert_eq!(browser.state.page, Page::Library);
    assert_eq!(browser.history.len(), 2);
    let compilers = browser.state.list.builds[0].compilers();
    assert!(
        matches!(&Vec::from_iter(compilers)[..], [only] if only.starts_with("Debian clang 22.") && !only.contains('('))
    );
    browser.open("plain.hipfb");
    assert_eq!(browser.state.page, Page::Library);
    browser.open("k.co");
    assert_eq!(browser.state.page, Page::Descriptor);
    browser.act(Action::OpenFiles(
        ["k.co", "xnack-bad.o"].map(fixture).into(),
    ));
    assert_eq!(browser.state.page, Page::Library);
}

#[test]
fn back_from_a_row_returns_to_the_same_place() {
    let mut browser = library();
    browser.filter("axpy");
    browser.act(TableAction::Scroll(90));
    browser.act(TableAction::Open(2));
    assert_eq!(
        browser.state.visible_kernel(),
        browser.state.list.matching().nth(2)
    );
    browser.go(-1);
    let table = &browser.state.list.table;
    assert_eq!(browser.state.page, Page::Library);
    assert_eq!(
        (&*table.query.text, table.scroll, table.cursor),
        ("axpy", 90, 2)
    );
}

#[test]
fn after_a_reload_the_library_s_address_leads_to_the_start() {
    assert_eq!(library().reloaded().state.page, Page::Start);
}

#[test]
fn rows_counts_filter_and_order_follow_an_edit_and_its_undoing() {
    let mut browser = library();
    browser.act(TableAction::Ask(
        Query::default().sorted_by(column("lds_bytes")),
    ));
    let before = browser.cells("lds_bytes");
    browser.act(TableAction::Open(17));
    browser.type_in(LDS, "1048576");
    browser.go(-1);
    assert_eq!(browser.cells("lds_bytes")[0], "1,024 KiB");
    assert_eq!(browser.state.list.table.cursor, 0);
    assert_eq!(browser.count_of("is=edited"), 1);
    browser.filter("is=edited errors>0");
    assert_eq!(browser.cells("lds_bytes"), ["1,024 KiB"]);

    browser.act(Action::ShowView(View::Descriptor));
    browser.act(Edit::Undo);
    assert_eq!(browser.state.list.matching().len(), 0);
    browser.filter("");
    assert_eq!(browser.cells("lds_bytes"), before);
}

fn large_library() -> Browser {
    let mut browser = Browser::new();
    let block = |number| {
        format!(
            ".amdhsa_kernel k{number}\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel\n"
        )
    };
    browser.paste(&String::from_iter((0..2001).map(block)));
    browser
}

#[test]
fn in_a_large_library_the_reading_rests_at_each_keystroke() {
    for (mut browser, rests) in [(large_library(), true), (library(), false)] {
        browser.act(Action::ShowView(View::Descriptor));
        browser.start(Action::OpenFiles(vec![fixture("xnack-bad.o")]));
        let listing = browser.pending.iter().find_map(|(job, _)| *job).unwrap();
        let effects = browser.state.update(Edit::Undo.into());
        let is_rest = |it: &Effect| matches!(it, Effect::RestJob(job) if *job == listing);
        assert_eq!(effects.iter().any(is_rest), rests);
    }
}

#[test]
fn in_a_large_library_the_rows_wait_for_a_pause_in_the_typing() {
    let mut browser = large_library();
    browser.type_in(LDS, "4096");
    assert_eq!(browser.count_of("is=edited"), 0);
    browser.settle();
    assert_eq!(browser.count_of("is=edited"), 1);

    browser.start(Edit::Undo);
    browser.start(Action::ShowView(View::Library));
    assert_eq!(browser.count_of("is=edited"), 0);
}

#[test]
fn a_count_s_term_takes_the_place_of_the_last_one_s_and_keeps_the_words() {
    let mut browser = library();
    browser.filter("linalg");
    browser.act(TableAction::ToggleTerm("is=close".into()));
    browser.act(TableAction::ToggleTerm("scratch_bytes>0".into()));
    let query = &browser.state.list.table.query;
    assert_eq!(query.text, "linalg scratch_bytes>0");
    assert_eq!(query.sort.unwrap().column.id, "scratch_bytes");
    browser.act(TableAction::ToggleTerm("scratch_bytes>0".into()));
    assert_eq!(browser.state.list.table.query.text, "linalg");
}

#[test]
fn a_faulty_term_is_explained_and_left_out() {
    let mut browser = library();
    browser.filter("AXPY<float ocupancy<2 vgprs>");
    assert_eq!(browser.state.list.matching().len(), 3);
    let mistake = browser.state.list.table.mistake.as_deref().unwrap();
    assert!(mistake.contains("did you mean occupancy"), "{mistake}");
}

#[test]
fn a_group_unfolds_and_folds_from_within() {
    let mut browser = library();
    let (text, is_grouped) = ("axpy<float".into(), true);
    browser.act(TableAction::Ask(Query {
        text,
        is_grouped,
        ..Query::default()
    }));
    assert!(matches!(
        browser.state.list.table.entries[..],
        [TableItem::Group(_, false)]
    ));
    browser.act(TableAction::Open(0));
    assert_eq!(browser.state.list.table.entries.len(), 4);
    browser.act(Action::StepKernel(2));
    browser.act(TableAction::Unfold(false));
    let table = &browser.state.list.table;
    assert_eq!((table.entries.len(), table.cursor), (1, 0));
}

#[test]
fn findings_are_said_to_be_coming_until_the_code_is_read() {
    let mut browser = Browser::new();
    browser.start(Action::OpenFiles(
        ["xnack-good.o", "xnack-bad.o"].map(fixture).into(),
    ));
    while browser.state.list.activity.pass != Some(kdscope_engine::Depth::Checks) {
        browser.deliver(0);
    }
    let text = "errors>0".into();
    browser.start(TableAction::Ask(Query {
        text,
        ..Query::default()
    }));
    let list = &browser.state.list;
    assert!(list.matching().len() == 0 && list.table.undecided > 0);
    browser.settle();
    // Only its instructions prove that this build is wrong.
    assert_eq!(browser.cells("file"), ["xnack-bad.o"]);
    assert_eq!(browser.state.list.table.undecided, 0);
}

#[test]
fn the_export_has_the_rows_and_columns_on_screen() {
    let mut browser = Browser::new();
    let files = ["=a.o", "b.o"].map(|name| file(name, bytes_of("xnack-bad.o")));
    browser.act(Action::OpenFiles(files.into()));
    for other in browser.state.list.table.columns() {
        if !["file", "errors"].contains(&other.id) {
            browser.act(TableAction::ToggleColumn(other));
        }
    }
    browser.filter("a.o");
    let export = TableAction::Export(TableExport::Download(TableFormat::Csv));
    let [Effect::Download(name, Contents::Bytes(bytes))] = &browser.state.update(export.into())[..]
    else {
        panic!("one download");
    };
    assert_eq!(
        (&**name, &bytes[..]),
        ("kernels.csv", &b"file,errors\n'=a.o,1\n"[..])
    );
}

#[test]
fn a_wheel_s_rows_name_their_members() {
    let mut browser = Browser::new();
    browser.open("wheel.whl");
    let mut files = browser.cells("file");
    files.dedup();
    assert!(
        files.len() > 1 && files.iter().all(|it| it.starts_with("wheel.whl/")),
        "{files:?}"
    );
    assert!(browser.state.list.table.columns().contains(&column("file")));
}

#[test]
fn a_column_that_the_filter_is_about_comes_into_sight() {
    let mut browser = library();
    browser.filter("wave=32");
    assert!(
        browser
            .state
            .list
            .table
            .columns()
            .contains(&column("wave_size"))
    );
}

#[test]
fn pasted_counts_of_several_kernels_open_as_rows() {
    let remarks = |(name, spills): (&str, u32)| {
        let lines = [
            format!("Function Name: {name}"),
            "    SGPRs: 20".into(),
            "    VGPRs: 64".into(),
            format!("    VGPRs Spill: {spills}"),
        ];
        let remark =
            |line| format!("k.hip:1:1: remark: {line} [-Rpass-analysis=kernel-resource-usage]\n");
        lines.map(remark).concat()
    };
    let mut browser = Browser::new();
    browser.paste(&("-mcpu=gfx942\n".to_owned() + &[("a", 0), ("b", 12)].map(remarks).concat()));
    assert_eq!(browser.state.page, Page::Library);
    browser.filter("vgpr_spills>0 used_vgprs=64");
    assert_eq!(browser.cells("name"), ["b"]);
}

#[test]
fn steps_go_on_from_where_an_edit_took_the_kernel_out_of_the_filter() {
    for distance in [1, -1] {
        let mut browser = Browser::new();
        browser.open("library.so");
        let text = "scratch_bytes=0".into();
        browser.act(TableAction::Ask(Query {
            text,
            ..Query::default()
        }));
        let kernels = Vec::from_iter(browser.state.list.matching());
        browser.act(Action::ShowKernel(kernels[3]));
        browser.type_in("private_segment_fixed_size", "16");
        browser.settle();
        assert_eq!(browser.state.list.position(kernels[3]), None);
        browser.act(Action::StepKernel(distance));
        assert_eq!(
            browser.state.visible_kernel(),
            Some(kernels[(3 + distance) as usize])
        );
    }
}
