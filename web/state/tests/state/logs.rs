//! From a log to its kernel, its instruction and its packet.

use kdscope_model::descriptor::{Packet, demangle};
use kdscope_state::{Action, Edit, Export, KernelId, Page, Query, Suspects, TableAction};

use crate::browser::{Browser, bytes_of, example, file, fixture};

const FAULT: &str = include_str!("../../src/examples/fault.log");
const EDGE_LAUNCH: &str = "Kernel Name: edge\ngrid=[64, 1, 1], workgroup=[64, 1, 1]\nprivate_seg_size=0, group_seg_size=512";

impl Browser {
    fn suspects(&self) -> Vec<KernelId> {
        match self.state.suspects() {
            Some(Suspects::Found(found)) => found.to_vec(),
            other => panic!("{other:?}"),
        }
    }

    fn choose_target(&mut self, target: &str) {
        let library = &self.state.workspace.library;
        let is_for = |it: &KernelId| library.build(it.build).unwrap().target_name(*it) == target;
        let kernel = self.suspects().into_iter().find(is_for).unwrap();
        self.act(Action::ChooseSuspect(kernel));
    }

    fn chosen_instruction(&self) -> &str {
        let code = &self.state.code;
        &code.listed().unwrap().listing.lines[code.cursor].text
    }

    fn logged_lds(&self) -> Option<u32> {
        self.descriptor().facts.launch.total_lds()
    }
}

#[test]
fn a_crash_and_its_library_lead_to_the_instruction_in_any_order() {
    let log = || file("crash.log", FAULT.into());
    let open = |files| Action::OpenFiles(files);
    for actions in [
        vec![
            Action::Paste(FAULT.into()),
            open(vec![fixture("library.so")]),
        ],
        vec![
            open(vec![fixture("library.so")]),
            Action::Paste(FAULT.into()),
        ],
        vec![open(vec![fixture("library.so")]), open(vec![log()])],
        vec![open(vec![log(), fixture("library.so")])],
        vec![open(vec![fixture("library.so"), log()])],
        vec![example("A crash")],
    ] {
        let mut browser = Browser::new();
        actions.into_iter().for_each(|it| browser.act(it));
        assert_eq!(browser.state.problem, None);
        // The text names no target, so the page asks.
        assert_eq!(browser.suspects().len(), 3);
        browser.choose_target("gfx942");
        assert_eq!(browser.state.page, Page::Code);
        assert_eq!(browser.chosen_instruction(), "s_waitcnt vmcnt(0)");
        assert_eq!(browser.state.log_offer(), None);
    }
}

#[test]
fn the_link_to_a_crash_alone_finds_its_kernel_for_someone_else() {
    let mut browser = Browser::new();
    browser.paste(FAULT);
    assert_eq!(browser.state.suspects(), Some(&Suspects::NoFiles));
    let mut other = browser.shared();
    other.open("library.so");
    // Naming the processor answers the question too.
    other.act(Edit::Retarget("gfx942".parse().unwrap()));
    assert_eq!(other.suspects().len(), 1);
}

#[test]
fn the_link_and_the_report_open_at_the_instruction() {
    let mut browser = Browser::new();
    browser.act(example("A crash"));
    browser.choose_target("gfx942");
    for export in [Export::Link, Export::Markdown] {
        let text = browser.copied(export);
        let (_, rest) = text.split_once("https://example.org/#").unwrap();
        let mut other = Browser::new();
        other.follow_link(rest.split([')', '\n']).next().unwrap());
        assert_eq!(other.chosen_instruction(), "s_waitcnt vmcnt(0)");
        assert_eq!(other.descriptor().stop(), browser.descriptor().stop());
    }
}

#[test]
fn a_log_finds_its_kernel_by_either_name() {
    let symbol = "_ZN6linalg4axpyIfEEviT_PKS1_PS1_";
    for name in [symbol, &demangle(symbol)] {
        let mut browser = Browser::new();
        browser.open("library.so");
        browser.paste(&format!(
            "Kernel Name: {name}\ngrid=[64, 1, 1], workgroup=[64, 1, 1]"
        ));
        browser.choose_target("gfx90a");
        let facts = &browser.descriptor().facts;
        assert_eq!(
            (&*facts.name, facts.launch.work_items()),
            (symbol, Some(64))
        );
    }
}

#[test]
fn a_log_without_a_name_leaves_the_kernels_that_have_its_sizes() {
    let mut browser = Browser::new();
    browser.open("library.so");
    browser.paste("grid=[64, 1, 1], workgroup=[64, 1, 1]\nprivate_seg_size=816, group_seg_size=0");
    browser.choose_target("gfx1100");
    assert!(browser.descriptor().facts.name.contains("top_k"));
    browser.act(Action::ShowLog);
    assert_eq!(browser.suspects().len(), 3);
}

#[test]
fn a_log_of_another_kernel_is_used_only_when_asked() {
    let mut browser = Browser::new();
    browser.open("xnack-good.o");
    browser.paste(
        &(EDGE_LAUNCH.replace("edge", "other")
            + "\nQueue 0x7f0000100000 aborting with error : 0x100f"),
    );
    assert_eq!(browser.suspects(), []);
    assert!(browser.descriptor().facts.crash.is_some());
    browser.go(-1);
    assert_eq!(browser.logged_lds(), None);
    assert_eq!(
        browser.state.log_offer().unwrap().is_about_shown,
        Some(false)
    );
    browser.act(Action::ApplyLog);
    assert_eq!(browser.logged_lds(), Some(512));
    assert_eq!(browser.descriptor().facts.crash, None);
}

#[test]
fn edits_of_the_packet_reach_its_kernel_and_can_be_undone() {
    let mut browser = Browser::new();
    browser.paste(EDGE_LAUNCH);
    browser.open("xnack-good.o");
    assert_eq!(browser.logged_lds(), Some(512));
    browser.act(Action::OpenPacket);
    browser.type_in(Packet::LDS, "4096");
    browser.act(Action::OpenLaunchedKernel);
    assert!(browser.state.visible_kernel().is_some());
    assert_eq!(browser.logged_lds(), Some(4096));
    browser.act(Edit::Undo);
    assert_eq!(browser.logged_lds(), Some(512));
}

#[test]
fn a_triton_cache_lists_with_its_launches() {
    let json = r#"{"name": "edge", "shared": 65536, "num_warps": 2, "warp_size": 64, "target": {"backend": "hip", "arch": "gfx90a", "warp_size": 64}}"#;
    let mut browser = Browser::new();
    browser.act(Action::OpenFiles(vec![
        file("cache/A/edge.hsaco", bytes_of("xnack-good.o")),
        file("cache/A/edge.json", json.into()),
    ]));
    let query = Query {
        text: "occupancy=1".into(),
        ..Query::default()
    };
    browser.act(TableAction::Ask(query));
    // One work-group takes all of a compute unit's LDS, and its two waves go to two of four SIMDs.
    let kernel = browser.state.list.matching().next().unwrap();
    browser.act(Action::ShowKernel(kernel));
    assert_eq!(browser.descriptor().facts.launch.work_items(), Some(128));
}
