use kdscope_model::analysis::{occupancy, resources};
use kdscope_present::{budget, metadata_rows};
use kdscope_text as text;

use crate::*;

fn pasted(text: &str) -> Descriptor {
    let paste = text::read(text, &Default::default());
    paste.unwrap().descriptors.remove(0)
}

#[test]
fn the_vgprs_that_code_needs_are_enough_with_the_accum_offset_that_it_has() {
    let at = |offset: u32| {
        let kernel = pasted(&format!(
            ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"
            k:
            v_accvgpr_write_b32 a7, v0
            s_endpgm
            .amdhsa_kernel k
            .amdhsa_next_free_vgpr 64
            .amdhsa_next_free_sgpr 8
            .amdhsa_accum_offset {offset}
            .end_amdhsa_kernel"
        ));
        tiles(&kernel).remove(0)
    };
    assert!(at(4).ends_with("code needs 12)"), "{}", at(4));
    assert!(at(32).ends_with("code needs 40, or 12 with a lower ACCUM_OFFSET)"));
}

#[test]
fn counts_that_no_code_could_have_are_errors() {
    for (counts, is_possible) in [
        ("256 vgprs 256 agprs", true),
        ("100 vgprs 257 agprs", false),
        ("257 vgprs 0 agprs", false),
    ] {
        let found = found(&pasted(&format!("gfx942 {counts}")));
        assert_eq!(found.contains(&"resource-limit"), !is_possible, "{counts}");
    }
}

#[test]
fn a_kernel_with_more_vgprs_than_a_wave_can_have_is_not_resident() {
    for (counts, cut) in [("gfx942 600", "600 to 512"), ("gfx1030 300", "300 to 256")] {
        let occupancy = occupancy(&pasted(&format!("{counts} vgprs 0 lds"))).unwrap();
        assert_eq!(occupancy.resident_waves, 0);
        assert!(occupancy.advice[0].contains(cut), "{:?}", occupancy.advice);
    }
}

#[test]
fn the_cards_of_a_kernel() {
    let expected = [
        "VGPRs: 8 (4 arch + 4 acc · code needs 0)",
        "SGPRs: 24 (32 allocated · code needs 17)",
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
