use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_model::target::Target;
use kdscope_present::teach::{diagram, lessons};

/// What the digit cells show, from the highest bit down.
fn digits(svg: &str) -> String {
    let attribute = |line: &str, name: &str| {
        line.split_once(name)
            .unwrap()
            .1
            .split('"')
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    let cells = svg
        .lines()
        .filter(|line| line.contains("\"m b c\"") || line.contains("\"m d c\""));
    let mut cells: Vec<_> = cells
        .map(|line| {
            (
                attribute(line, " y=\""),
                attribute(line, " x=\""),
                line.trim_end_matches("</text>").chars().last().unwrap(),
            )
        })
        .collect();
    cells.sort();
    cells.into_iter().map(|cell| cell.2).collect()
}

#[test]
fn every_word_is_drawn_with_its_own_bits() {
    for descriptor in lessons()
        .iter()
        .filter_map(|lesson| lesson.descriptor_at(0))
    {
        for word in descriptor.words() {
            let (svg, size) = (diagram(&descriptor, &word), word.word.size * 8);
            let value = descriptor.read(word.offset * 8..word.offset * 8 + size);
            assert_eq!(
                digits(&svg),
                value.map_or(String::new(), |value| format!("{value:0size$b}")),
                "{}",
                word.id()
            );
            assert!(
                word.slots().iter().all(|slot| svg.contains(&slot.name())),
                "{}",
                word.id()
            );
        }
    }
}

#[test]
fn unknown_bits_are_not_drawn_as_zero() {
    let mut descriptor = Descriptor::unknown(Layout::KernelDescriptor, Target::default());
    descriptor
        .set("compute_pgm_rsrc1.granulated_workitem_vgpr_count", 5)
        .unwrap();
    assert_eq!(
        digits(&diagram(&descriptor, &descriptor.words()[0])),
        "?".repeat(26) + "000101"
    );
}

#[test]
fn a_hostile_name_stays_text() {
    let mut descriptor = lessons()[0].descriptor_at(0).unwrap();
    descriptor.facts.name =
        "</text><script>a&b</script>]]>\n\u{1b}\u{0}\u{ffff}".to_string() + &"x".repeat(9999);
    let svg = diagram(&descriptor, &descriptor.words()[0]);
    assert!(svg.contains(
        "&lt;/text&gt;&lt;script&gt;a&amp;b&lt;/script&gt;]]&gt;\\n\\u{1b}\\u{0}\u{fffd}xxx"
    ));
    assert!(!svg.contains("<script") && !svg.contains(&"x".repeat(200)));
}
