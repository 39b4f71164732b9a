use kdscope_core::analysis::{Limit, SizeSource, budget, metadata_rows, occupancy, resources};

use crate::*;

#[test]
fn the_cards_of_a_kernel() {
    let expected = [
        "VGPRs: 8 (4 arch + 4 acc · 0 used)",
        "SGPRs: 24 (32 allocated · 15 used)",
        "LDS: 0 B (of 64 KiB)",
        "Scratch: 0 B (per lane)",
        "Occupancy: 8 / 8 (waves per SIMD)",
    ];
    assert_eq!(
        tiles(&first_in(include_bytes!(
            "../../../static/examples/xnack-good.o"
        ))),
        expected
    );
}

#[test]
fn a_fragment_gives_only_what_it_holds() {
    let mut rsrc1 = fragment(Layout::KernelDescriptor, "gfx1030", 48, 0x60af_000f);
    assert_eq!(resources(&rsrc1), Default::default());
    assert_eq!(
        tiles(&rsrc1)[0],
        "VGPRs: unknown (128 in wave32, 64 in wave64)"
    );
    assert_eq!(
        rsrc1.meaning(&rsrc1.slot(VGPRS).unwrap()),
        "128 VGPRs if wave32"
    );
    rsrc1.facts.wave_size = Some(32);
    assert_eq!(
        (
            resources(&rsrc1).vgprs,
            resources(&rsrc1).lds_bytes,
            occupancy(&rsrc1)
        ),
        (Some(128), None, None)
    );
    assert_eq!(
        tiles(&rsrc1)[4],
        "Occupancy: unknown (at most 8 / 16, by VGPRs)"
    );
}

#[test]
fn a_mesa_shader_says_which_wave_size_it_assumes() {
    let mut shader = of_words(Layout::Registers, "gfx1100", &[0xb128, 5, 0x286e8, 0xd000]);
    let figures = resources(&shader);
    assert_eq!(
        (
            figures.wave_size_assumed,
            figures.vgprs,
            figures.scratch_bytes
        ),
        (true, Some(48), Some(104))
    );
    assert_eq!(tiles(&shader)[0], "VGPRs: 48 (wave32 assumed)");
    shader.facts.wave_size = Some(64);
    let figures = resources(&shader);
    assert_eq!(
        (
            figures.wave_size_assumed,
            figures.vgprs,
            figures.scratch_bytes
        ),
        (false, Some(24), Some(52))
    );
}

#[test]
fn pal_v3_has_resources_without_registers() {
    let contents = binary::read(include_bytes!("../fixtures/binaries/pal-v3.o"));
    let shader = contents
        .descriptors()
        .find(|shader| shader.facts.name == "shade")
        .unwrap();
    let figures = resources(shader);
    assert_eq!(
        (
            shader.bytes().len(),
            figures.lds_bytes,
            figures.scratch_bytes
        ),
        (0, Some(4096), Some(0))
    );
    assert_eq!(figures.vgprs, shader.facts.metadata.as_ref().unwrap().vgprs);
    assert!(figures.occupancy.is_some() && found(shader).is_empty());
}

#[test]
fn the_advice_is_exactly_enough_for_another_wave() {
    let mut gemm = edited("gfx90a", &[(VGPRS, 16)]);
    metadata(&mut gemm).vgprs = Some(131);
    let mut wide = edited("gfx900", &[]);
    wide.facts.launch.workgroup_size = Some(1024);
    type Cure = fn(&mut Descriptor, u64);
    let cases: [(Descriptor, u32, Limit, &str, Cure); 4] = [
        (
            gemm,
            3,
            Limit::Vgprs,
            "Cut 3 VGPRs, from 131 to 128, for another wave.",
            |d, over| d.set(VGPRS, 15 + over).unwrap(),
        ),
        (
            edited("gfx900", &[(SGPRS, 11)]),
            8,
            Limit::Sgprs,
            "Cut 8 SGPRs, from 96 to 88, for another wave.",
            |d, over| d.set(SGPRS, 10 + over).unwrap(),
        ),
        (
            edited("gfx900", &[(LDS, 20_000)]),
            3,
            Limit::Lds,
            "Cut 3616 bytes of LDS, from 20000 to 16384, for 4 waves.",
            |d, over| d.set(LDS, 16_384 + over).unwrap(),
        ),
        (
            wide,
            8,
            Limit::WorkgroupSize,
            "Work-groups of 832 would leave room for 10 waves.",
            |d, over| d.facts.launch.workgroup_size = Some(832 + over as u32),
        ),
    ];
    for (mut descriptor, waves, limit, advice, cure) in cases {
        let before = occupancy(&descriptor).unwrap();
        assert_eq!(
            (before.waves, before.limits, before.advice),
            (waves, vec![limit], vec![advice.to_string()])
        );
        cure(&mut descriptor, 1);
        assert!(resources(&descriptor).occupancy <= Some(waves), "{advice}");
        cure(&mut descriptor, 0);
        assert!(resources(&descriptor).occupancy > Some(waves), "{advice}");
    }
}

#[test]
fn a_cut_in_lds_is_a_whole_block() {
    let shader = first_in(include_bytes!(
        "../../../static/examples/pixel-pal-gfx1100.o"
    ));
    assert_eq!(
        occupancy(&shader).unwrap().advice,
        ["Cut 1024 bytes of LDS, from 4096 to 3072, for 11 waves."]
    );
}

#[test]
fn the_work_group_size_comes_from_the_best_source() {
    let mut descriptor = edited("gfx900", &[(LDS, 16_384)]);
    let used = |descriptor: &Descriptor| {
        occupancy(descriptor)
            .map(|o| (o.workgroup_size, o.size_source, o.waves))
            .unwrap()
    };
    assert_eq!(used(&descriptor), (256, SizeSource::Assumed, 4));
    metadata(&mut descriptor).max_workgroup_size = Some(512);
    assert_eq!(used(&descriptor), (512, SizeSource::Largest, 8));
    metadata(&mut descriptor).required_workgroup_size = Some(128);
    assert_eq!(used(&descriptor), (128, SizeSource::Required, 2));
    (
        descriptor.facts.launch.workgroup_size,
        descriptor.facts.launch.dynamic_lds,
    ) = (Some(512), 16_384);
    assert_eq!(used(&descriptor), (512, SizeSource::Launch, 4));
}

#[test]
fn the_chart_steps_where_a_wave_is_lost() {
    let steps = occupancy(&edited("gfx90a", &[])).unwrap().steps;
    let steps: Vec<_> = steps.iter().map(|step| (step.vgprs, step.waves)).collect();
    assert_eq!(
        steps,
        [
            (64, 8),
            (72, 7),
            (80, 6),
            (96, 5),
            (128, 4),
            (168, 3),
            (256, 2),
            (512, 1)
        ]
    );
}

#[test]
fn dynamic_vgprs_have_no_occupancy() {
    assert_eq!(
        occupancy(&edited(
            "gfx1200",
            &[("compute_pgm_rsrc2.enable_dynamic_vgpr", 1)]
        )),
        None
    );
}

#[test]
fn a_budget_keeps_its_numbers_apart() {
    let mut descriptor = edited("gfx1100", &[(WAVE32, 1), (VGPRS, 3)]);
    metadata(&mut descriptor).vgprs = Some(27);
    let vgprs = &budget(&descriptor)[0];
    assert_eq!(
        (vgprs.used, vgprs.encoded, vgprs.allocated),
        (Some(27), Some(32), Some(48))
    );
    let split = budget(&edited(
        "gfx942",
        &[(VGPRS, 4), ("compute_pgm_rsrc3.accum_offset", 2)],
    ))
    .remove(0)
    .rows;
    assert_eq!(
        [&split[3], &split[4]].map(|row| (row.label, &*row.value)),
        [("Arch VGPRs", "12"), ("AGPRs", "28")]
    );
    let flat = [("kernel_code_properties.enable_sgpr_flat_scratch_init", 1)];
    for (target, edits, reserved) in [
        ("gfx700", &[][..], 0..=4),
        // llc 22 turns flat scratch init on for an empty kernel, and counts 0 SGPRs on gfx803 and 4 on gfx900.
        ("gfx803", &flat, 0..=6),
        ("gfx900", &flat, 4..=6),
        ("gfx942:xnack-", &[], 6..=6),
    ] {
        assert_eq!(
            budget(&edited(target, edits))[1].reserved,
            Some(reserved),
            "{target}"
        );
    }
}

#[test]
fn advice_on_lds_promises_no_more_waves_than_the_vgprs_allow() {
    let mut descriptor = edited("gfx942", &[(VGPRS, 17), (LDS, 40000)]);
    descriptor.facts.launch.workgroup_size = Some(512);
    assert_eq!(
        occupancy(&descriptor).unwrap().advice,
        ["Cut 7232 bytes of LDS, from 40000 to 32768, for 3 waves."]
    );
    descriptor.set(LDS, 32768).unwrap();
    assert_eq!(occupancy(&descriptor).unwrap().waves, 3);
}

#[test]
fn metadata_stands_beside_the_descriptor() {
    let mut descriptor = edited("gfx900", &[(VGPRS, 1), (LDS, 64)]);
    let recorded = metadata(&mut descriptor);
    (
        recorded.vgprs,
        recorded.lds_bytes,
        recorded.kernarg_bytes,
        recorded.wave_size,
    ) = (Some(5), Some(128), Some(8), Some(64));
    let rows = metadata_rows(&descriptor);
    let rows: Vec<_> = rows
        .iter()
        .map(|row| {
            [
                &*row.label,
                &row.metadata,
                &row.descriptor,
                row.agreement.name(),
            ]
        })
        .collect();
    let expected = [
        ["VGPRs", "5", "8", "fits"],
        ["LDS bytes", "128", "64", "differs"],
        ["Kernarg bytes", "8", "", ""],
        ["Wave size", "64", "64", "same"],
    ];
    assert_eq!(rows, expected);
}
