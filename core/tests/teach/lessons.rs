//! Plays each lesson, and holds what its text claims against what the page would show.

use kdscope_binary as binary;
use kdscope_model::analysis::{check, rules, starting_registers, verdicts};
use kdscope_model::descriptor::Descriptor;
use kdscope_present::teach::{launch_diagram, lessons};
use kdscope_present::{budget, launch_rows, tiles};

/// Everything that the explorer shows of a descriptor with one field selected.
fn screen(descriptor: &Descriptor, field: &str) -> String {
    let slot = descriptor
        .slot(field)
        .unwrap_or_else(|| panic!("no {field} on {}", descriptor.target));
    let mut lines = descriptor.arithmetic(&slot);
    lines.push(format!("Meaning: {}", descriptor.meaning(&slot)));
    let word = slot.word.bytes();
    lines.push(format!(
        "Word: {:#x}",
        descriptor.read(word.start * 8..word.end * 8).unwrap()
    ));
    let tiles = tiles(descriptor).into_iter().chain(
        budget(descriptor)
            .into_iter()
            .flat_map(|budget| budget.rows),
    );
    lines.extend(tiles.map(|tile| format!("{}: {} {}", tile.label, tile.value, tile.detail)));
    lines.extend(
        starting_registers(descriptor)
            .iter()
            .map(|row| format!("{} {}", row.register, row.holds)),
    );
    let findings = check(descriptor);
    let verdicts = verdicts(descriptor, &findings).into_iter();
    lines.extend(verdicts.map(|it| format!("{}: {}", it.promise.title(), it.answer.name())));
    let launch = launch_rows(descriptor, &findings).into_iter();
    lines.extend(launch.map(|it| format!("{}: {}", it.aspect.title(), it.answer.name())));
    let stages = launch_diagram(descriptor).into_iter().flatten();
    lines.extend(stages.map(|it| it.holds));
    lines.extend(findings.into_iter().map(|finding| finding.message));
    lines.join("\n")
}

/// For each lesson and step, what the screen must show once the step is done.
#[rustfmt::skip]
const SHOWN: [&[&[&str]]; 10] = [
    &[
        &["0x4c0 + 0x1040 = entry at 0x1500", "Meaning: 4160 bytes"],
        &["s[0:1] dispatch packet address", "s[2:3] kernarg segment address: reaches past"],
        &["s4 work-group id X"],
        &["Occupancy: 2 / 8"],
    ],
    &[&["(7 + 1) × 8 = 64 VGPRs", "64 used"], &["VGPRs: 32 "], &["VGPRs: 64 ", "Occupancy: 8 /"], &["72 allocated", "Occupancy: 10 /"]],
    &[&["16 allocated · code needs 17", "Used: 15"], &[], &["mask lies in s[12:13]", "names s12"], &["SGPRs: 24 32 allocated"]],
    &[
        &["Arguments: fits", "Stack: fits", "LDS: fits"],
        &["Arguments: short", "bytes 0 to 15"],
        &["Stack: short", "bytes 60 to 63"],
        &["LDS: unknown"],
        &["LDS: short", "Unless the launch adds"],
    ],
    &[
        &["Word: 0x7f00000204c0", "at 0x4c0 in the file", "at 0x1500 in the file", "Work-group: fits", "LDS: fits", "Scratch: fits"],
        &["Work-group: short", "512", "256"],
        &["Work-group: fits", "LDS: short"],
        &["LDS: fits", "Occupancy: 2 /"],
    ],
    &[
        &["s[0:1] kernarg segment address", "s2 work-group id X", "s3 work-group id Y"],
        &["s[2:3] argument x: reaches past"],
        &["s8 work-group id X", "s9 work-group id Y", "make 10, but 8 are encoded"],
        &["SGPRs: 16 "],
    ],
    &[
        &["VGPRs: 136 72 arch + 64 acc", "Occupancy: 3 /"],
        &["64 arch + 72 acc", "Occupancy: 3 /"],
        &["VGPRs: 128 ", "Occupancy: 4 /"],
        &["VGPRs: 64 ", "AGPRs: 64 "],
    ],
    &[&["Meaning: 256 bytes"], &["grants 4 VGPRs"], &["Meaning: 4 VGPRs", "Word: 0xaf0040"], &["1024 bytes of LDS"]],
    &[&["8 × 512 = 4096 bytes"], &["8 × 1024 = 8192 bytes"], &["LDS: 4096 B", "Word: 0x400"], &["LDS: 4096 B"]],
    &[
        &["Meaning: 32", "Size: 4096 B", "Bounds: raw"],
        &["Meaning: 10_11_11_USCALED"],
        &["Size: 4096 B", "Bounds: raw"],
        &[],
        &["Meaning: 32_UINT", "Word: 0x31014000"],
    ],
];

/// The numbers in a text, and the registers such as `s4`.
fn figures(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words
        .filter(|word| {
            word.trim_start_matches('s')
                .starts_with(|c: char| c.is_ascii_digit())
        })
        .collect()
}

#[test]
fn each_lesson_does_what_it_says() {
    assert_eq!(lessons().len(), SHOWN.len());
    for (lesson, shown) in lessons().iter().zip(SHOWN) {
        assert_eq!(lesson.steps.len(), shown.len(), "{}", lesson.id);
        let mut descriptor = lesson.steps[0].descriptor().unwrap();
        for (index, (step, shown)) in lesson.steps.iter().zip(shown).enumerate() {
            let place = format!("{} step {index}", lesson.id);
            descriptor = step.descriptor().unwrap_or(descriptor);
            assert_eq!(
                lesson.descriptor_at(index).as_ref(),
                Some(&descriptor),
                "{place}"
            );
            assert_eq!(
                step.is_done(&descriptor),
                step.action().is_none(),
                "{place}"
            );
            let before = check(&descriptor);
            step.perform(&mut descriptor);
            assert!(step.is_done(&descriptor), "{place}");

            let screen = screen(&descriptor, step.field);
            assert_eq!(
                shown.iter().find(|line| !screen.contains(**line)),
                None,
                "{place}\n{screen}"
            );
            let checked = shown.join(" ");
            assert_eq!(
                figures(step.effect)
                    .iter()
                    .find(|figure| !figures(&checked).contains(figure)),
                None,
                "{place}"
            );
            // The text names every finding that the step brings up, and no other.
            let after = check(&descriptor);
            for rule in rules() {
                let [was, is] = [&before, &after]
                    .map(|findings| findings.iter().any(|finding| finding.id == rule.id));
                let is_named = step.effect.contains(rule.id);
                assert!(
                    if is_named { is } else { was || !is },
                    "{place}: {}",
                    rule.id
                );
            }
            let says_sound = ["is gone", "warning goes", "is sound", "out of the way"]
                .iter()
                .any(|words| step.effect.contains(words));
            assert!(!says_sound || after.is_empty(), "{place}");
        }
    }
}

#[test]
fn the_xnack_lesson_has_the_bytes_that_llvm_14_wrote() {
    let lesson = lessons()
        .iter()
        .find(|lesson| lesson.id == "xnack")
        .unwrap();
    let contents = binary::read(include_bytes!("../../../static/examples/xnack-bad.o"));
    assert_eq!(
        lesson.descriptor_at(0).unwrap().hex(),
        contents.descriptors().next().unwrap().hex()
    );
}
