use kdscope_present::across_generations;

use crate::*;

fn buffer(target: &str, word1: u32, word3: u32) -> Descriptor {
    of_words(
        Layout::BufferResource,
        target,
        &[0x50_0000, 0x7f00 | word1, 0x1000, word3],
    )
}

#[test]
fn the_cards_of_a_buffer() {
    let expected = [
        "Base: 0x7f0000500000 ()",
        "Size: 4096 B (the record count is in bytes)",
        "Stride: 0 B ()",
        "Format: 32_FLOAT (converting loads return X, Y, Z, W)",
        "Bounds: raw (A load returns 0, and a store is dropped, when its byte offset reaches 4096.)",
    ];
    assert_eq!(tiles(&buffer("gfx900", 0, 0x0002_7fac)), expected);
    assert_eq!(tiles(&buffer("gfx1100", 0, 0x3001_6fac)), expected);
    let alone = present::tiles(&fragment(
        Layout::BufferResource,
        "gfx1030",
        12,
        0x3101_4000,
    ));
    assert_eq!(
        alone.iter().map(|tile| &*tile.value).collect::<Vec<_>>(),
        ["unknown", "unknown", "unknown", "32_UINT", "raw"]
    );
}

#[test]
fn the_unit_of_the_record_count_follows_the_generation() {
    const STRIDE_16: u32 = 16 << 16;
    const SWIZZLED: u32 = 1 << 31;
    for (target, word1, word3, size) in [
        ("gfx700", STRIDE_16, 0x0002_7000, "65536 B"),
        ("gfx803", STRIDE_16, 0x0002_7000, "4096 B"),
        ("gfx803", STRIDE_16 | SWIZZLED, 0x0002_7000, "65536 B"),
        ("gfx900", STRIDE_16, 0x0002_7000, "65536 B"),
        ("gfx1030", STRIDE_16, 0x1101_6000, "65536 B"),
        ("gfx1030", STRIDE_16, 0x3101_6000, "4096 B"),
        ("gfx1030", 0, 0x2101_6000, "no limit"),
        ("gfx1030", 0, 0x0101_6000, "0 B"),
        ("gfx1100", STRIDE_16 | 1 << 30, 0x3001_6000, "65536 B"),
        ("gfx1200", STRIDE_16, 0x1005_6000, "262144 B"),
    ] {
        assert_eq!(
            present::tiles(&buffer(target, word1, word3))[1].value,
            size,
            "{target} {word1:#x} {word3:#x}"
        );
    }
}

#[test]
fn constants_pass_on_their_own_generation() {
    for (word3, targets) in [
        (0x0002_0000, &["gfx803", "gfx906", "gfx90a", "gfx942"][..]),
        (0x3101_4000, &["gfx1010", "gfx1030", "gfx1100"]),
        (0x3100_4000, &["gfx1100", "gfx1200"]),
        (0x0000_f000, &["gfx600", "gfx803"]),
        (0x00e8_f000, &["gfx700"]),
        (0x00e8_0000, &["gfx803"]),
        (0x00e0_0000, &["gfx900"]),
        (0x31c1_6000, &["gfx1030", "gfx1100"]),
    ] {
        for target in targets {
            assert_eq!(
                check(&buffer(target, 0, word3)),
                [],
                "{word3:#x} on {target}"
            );
        }
    }
    assert!(found(&of_words(Layout::BufferResource, "gfx1030", &[0; 4])).is_empty());
}

#[test]
fn constants_warn_on_another() {
    for (word3, target, cause) in [
        (0x0002_0000, "gfx1030", "RESOURCE_LEVEL is 0"),
        (0x0002_0000, "gfx1100", "OOB_SELECT is 0"),
        (0x0002_7000, "gfx1200", "makes sense on gfx6 – gfx9.4."),
        (
            0x3101_4000,
            "gfx90a",
            "oob_select on gfx10.1 – gfx11.5, gfx12",
        ),
        (0x3101_4000, "gfx803", "MTYPE is 6"),
        (0x1100_f000, "gfx900", "atc on gfx6 – gfx8"),
        (0x3100_0000, "gfx1030", "INVALID"),
        (0x3105_0000, "gfx1030", "80 is no valid format"),
        (0xffff_ffff, "gfx900", "type is 3"),
    ] {
        for descriptor in [
            buffer(target, 0, word3),
            fragment(Layout::BufferResource, target, 12, word3),
        ] {
            assert_eq!(
                found(&descriptor),
                ["buffer-word3"],
                "{word3:#x} on {target}"
            );
            assert!(
                check(&descriptor)[0].message.contains(cause),
                "{}",
                check(&descriptor)[0].message
            );
        }
    }
}

#[test]
fn word_3_alone_reads_under_every_generation() {
    let descriptor = fragment(Layout::BufferResource, "gfx1010", 12, 0x3101_4000);
    let generations = across_generations(&descriptor, &descriptor.words()[0]);
    let verdicts: Vec<_> = generations
        .iter()
        .map(|each| (each.families.to_string(), each.problems.is_empty()))
        .collect();
    let expected = [
        ("gfx6 – gfx8", false),
        ("gfx9 – gfx9.4", false),
        ("gfx10.1", true),
        ("gfx10.3", true),
        ("gfx11, gfx11.5", true),
        ("gfx11.7, gfx13", true),
        ("gfx12", true),
        ("gfx12.5", true),
    ];
    assert_eq!(
        verdicts,
        expected.map(|(name, is_sound)| (name.to_string(), is_sound))
    );
}
