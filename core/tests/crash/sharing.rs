//! What links and bug reports carry of a crash.

use kdscope_link::{self as link, View};
use kdscope_model::analysis::check;
use kdscope_present::account;
use kdscope_report as report;

use crate::*;

macro_rules! logs {
    ($($name:literal),*) => { [$(include_str!(concat!("../fixtures/text/logs/", $name, ".txt"))),*] };
}

#[rustfmt::skip]
const LOGS: [&str; 14] = logs![
    "agent", "agent-old", "dmesg-gfx11", "dmesg-gfx9", "hang-named", "hang-starred", "hang-unnamed", "hip-extended", "launch-bound",
    "rocgdb", "scratch", "stack-limit", "triton", "windows"
];

fn linked(descriptor: &Descriptor) -> Descriptor {
    let fragment = link::encode(&View::new(descriptor.clone())).unwrap();
    link::decode(&fragment).unwrap().shown.descriptor
}

#[test]
fn a_link_has_the_packet_the_crash_and_the_findings() {
    for log in LOGS {
        let kernel = with_log(compiled("gather"), log);
        for shown in [pasted(log), kernel.clone()]
            .into_iter()
            .chain(kernel.launching_packet())
        {
            let back = linked(&shown);
            assert_eq!(
                (back.hex(), &back.facts.crash),
                (shown.hex(), &shown.facts.crash),
                "{log}"
            );
            let (own, other) = (&shown.facts.launch, &back.facts.launch);
            assert_eq!(
                (&own.packet, own.dynamic_lds),
                (&other.packet, other.dynamic_lds)
            );
            assert_eq!(
                (check(&back), account(&back, None)),
                (check(&shown), account(&shown, None))
            );
        }
    }
}

#[test]
fn no_host_and_no_path_is_passed_on() {
    for log in LOGS {
        for shown in [pasted(log), with_log(compiled("gather"), log)] {
            let passed_on = format!(
                "{:?} {}",
                linked(&shown),
                report::markdown(&View::new(shown), "")
            );
            for private in ["node-17", "/home", "ada/", "gpu.so", "0000:c6"] {
                assert!(!passed_on.contains(private), "{private} in {passed_on}");
            }
        }
    }
}

#[test]
fn a_report_has_the_packet_and_pastes_back_as_its_kernel() {
    let log = LOGS[5].replace("[128,", "[192,");
    let kernel = with_log(compiled("gather"), &log);
    let markdown = report::markdown(&View::new(kernel.clone()), "");
    for words in [
        "A memory fault in gather",
        "0x7f61edc05000",
        "launch-mismatch",
        "`workgroup_size_x`",
        "192",
    ] {
        assert!(markdown.contains(words), "{words} in {markdown}");
    }
    let back = text::read(&markdown, &Default::default())
        .unwrap()
        .descriptors;
    assert_eq!(
        Vec::from_iter(back.iter().map(Descriptor::bytes)),
        [kernel.bytes()]
    );
}

#[test]
fn a_report_of_a_log_alone_names_no_processor_that_the_log_does_not() {
    for log in LOGS.iter().filter(|it| !it.contains("gfx1151")) {
        let markdown = report::markdown(&View::new(pasted(log)), "");
        assert!(!markdown.contains("`gfx"), "{markdown}");
    }
}
