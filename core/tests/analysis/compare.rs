use kdscope_model::analysis::{Change, diff, rules};
use kdscope_present::slot_across_generations;

use crate::*;

fn differences(left: &Descriptor, right: &Descriptor) -> Vec<(String, Change)> {
    let rows = diff(left, right);
    assert!(rows.is_sorted_by_key(|row| !row.change.counts()));
    rows.into_iter()
        .filter(|row| row.change.counts())
        .map(|row| (row.id, row.change))
        .collect()
}

#[test]
fn the_same_bits_can_differ_in_meaning() {
    let (wave64, wave32) = (edited("gfx1030", &[]), edited("gfx1030", &[(WAVE32, 1)]));
    assert_eq!(
        differences(&wave64, &wave32),
        [
            (VGPRS.into(), Change::Meaning),
            (WAVE32.into(), Change::Value)
        ]
    );
    assert_eq!(
        differences(&edited("gfx900", &[]), &edited("gfx906", &[])),
        []
    );
    let clamping = edited("gfx1100", &[("compute_pgm_rsrc1.enable_dx10_clamp", 1)]);
    let mut moved_on = clamping.clone();
    moved_on.target = "gfx1200".parse().unwrap();
    let expected = [
        "compute_pgm_rsrc1.enable_dx10_clamp",
        "compute_pgm_rsrc1.wg_rr_en",
    ]
    .map(|id| (id.to_string(), Change::OneSided));
    assert_eq!(differences(&clamping, &moved_on), expected);
}

#[test]
fn fields_are_matched_across_layouts() {
    let header = first_in(include_bytes!("../../../static/examples/kaveri-v2.o"));
    let partner = |left: &Descriptor, right: &Descriptor, id: &str| {
        diff(left, right)
            .into_iter()
            .find(|row| row.id == id)
            .unwrap()
            .right
            .unwrap()
            .id
    };
    let descriptor = edited("gfx700", &[]);
    assert_eq!(
        partner(&header, &descriptor, "workgroup_group_segment_byte_size"),
        LDS
    );
    assert_eq!(
        partner(
            &header,
            &descriptor,
            "code_properties.enable_sgpr_queue_ptr"
        ),
        "kernel_code_properties.enable_sgpr_queue_ptr"
    );
    let by_address = of_words(Layout::Registers, "gfx700", &[0xb848, 3]);
    assert_eq!(
        partner(&by_address, &descriptor, "compute_pgm_rsrc1.vgprs"),
        VGPRS
    );
    assert_eq!(
        differences(
            &by_address,
            &of_words(Layout::Registers, "gfx700", &[0x2e12, 3])
        ),
        []
    );
    assert_eq!(
        differences(
            &by_address,
            &of_words(Layout::Registers, "gfx700", &[0xb848, 3, 0x1234, 0])
        )
        .len(),
        1
    );
}

#[test]
fn an_entry_that_moved_is_no_change_but_a_broken_one_is() {
    let rule = rules()
        .iter()
        .find(|rule| rule.id == "entry-point")
        .unwrap();
    let (broken, sound) = (
        rule.bad.descriptor().unwrap(),
        rule.good.descriptor().unwrap(),
    );
    let mut moved = sound.clone();
    moved.set(ENTRY, 0x1140).unwrap();
    assert!(differences(&sound, &moved).is_empty() && changed([&sound], [&moved]).is_empty());
    assert!(
        diff(&sound, &moved)
            .iter()
            .any(|row| row.change == Change::Moved)
    );
    assert_eq!(
        differences(&sound, &broken),
        [(ENTRY.into(), Change::Value)]
    );
    assert_eq!(changed([&sound], [&broken]), [[Some(0); 2]]);
}

#[test]
fn unknown_bits_are_not_differences() {
    let whole = edited("gfx900", &[(LDS, 64)]);
    let part = fragment(Layout::KernelDescriptor, "gfx900", 48, 0x000f_0001);
    assert_eq!(differences(&whole, &part), [(VGPRS.into(), Change::Value)]);
    assert_eq!(
        diff(&whole, &part)
            .iter()
            .find(|row| row.id == LDS)
            .unwrap()
            .change,
        Change::Unknown
    );
}

#[test]
fn files_are_matched_by_name_and_target_with_the_largest_change_first() {
    let named = |name: &str, target, edits: &[(&str, u64)]| {
        let mut descriptor = edited(target, edits);
        descriptor.facts.name = name.into();
        descriptor
    };
    let left = [
        named("flag", "gfx900", &[]),
        named("twin", "gfx900", &[(VGPRS, 1)]),
        named("twin", "gfx900", &[(VGPRS, 2)]),
        named("slow", "gfx900", &[(VGPRS, 15)]),
        named("gone", "gfx900", &[]),
    ];
    let right = [
        named("gone", "gfx906", &[]),
        named("slow", "gfx900", &[(VGPRS, 16)]),
        named("twin", "gfx900", &[(VGPRS, 2), (ENTRY, 4096)]),
        named("twin", "gfx900", &[(VGPRS, 4)]),
        named("flag", "gfx900", &[("compute_pgm_rsrc1.fp16_ovfl", 1)]),
    ];
    let pairs = [[3, 1], [1, 3], [0, 4]].map(|pair| pair.map(Some));
    let alone = [[Some(4), None], [None, Some(0)]];
    assert_eq!(changed(&left, &right), [&pairs[..], &alone].concat());
}

#[test]
fn a_fields_bits_read_by_every_generation() {
    let descriptor = edited(
        "gfx90a",
        &[(SGPRS, 2), ("compute_pgm_rsrc3.accum_offset", 1)],
    );
    let read = |id| -> Vec<String> {
        let slot = descriptor.slot(id).unwrap();
        slot_across_generations(&descriptor, &slot)
            .iter()
            .map(|each| format!("{}: {}", each.families, each.text(&slot)))
            .collect()
    };
    assert_eq!(
        read(SGPRS),
        ["gfx6 – gfx9.4: 24 SGPRs", "gfx10.1 – gfx13: not used"]
    );
    let accum = read("compute_pgm_rsrc3.accum_offset");
    assert_eq!(
        accum[..3],
        [
            "gfx6 – gfx9: reserved, but not zero",
            "gfx90a, gfx9.4: 8 arch VGPRs",
            "gfx10.1, gfx10.3: shared_vgpr_count: 8 shared VGPRs; reserved"
        ]
    );
}

#[test]
fn a_pal_shader_differs_by_the_scratch_that_its_registers_lack() {
    let small = first_in(include_bytes!("../fixtures/binaries/pal-kernel.o"));
    let large = first_in(include_bytes!("../fixtures/binaries/pal-kernel-scratch.o"));
    assert_eq!(small.bytes(), large.bytes());
    let rows = diff(&small, &large);
    assert_eq!(
        (&*rows[0].id, rows[0].change),
        (".scratch_memory_size", Change::Value)
    );
    assert_eq!(changed([&small], [&large]), [[Some(0); 2]]);
    let mut pasted = small.clone();
    pasted.facts.metadata = None;
    assert!(diff(&small, &pasted).iter().all(|row| !row.change.counts()));
}
