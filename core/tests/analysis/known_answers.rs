//! Cases from public bug reports and LLVM's own tests.

use kdscope_model::analysis::{Severity, check, diff, resources, starting_registers};
use kdscope_present::budget;

use crate::*;

#[test]
fn the_xnack_mask_makes_five_sgprs_nine() {
    let any = kernel("gfx90a", "4000af00 88000000 01000000 00000000");
    assert_eq!((any.get(SGPRS), resources(&any).sgprs), (Some(1), Some(16)));
    let registers: Vec<_> = starting_registers(&any)
        .into_iter()
        .map(|row| row.register)
        .collect();
    assert_eq!(registers, ["s[0:3]", "s4", "v0[9:0]"]);
    assert_eq!(budget(&any)[1].reserved, Some(4..=6));
    let off = kernel("gfx90a:xnack-", "0000af00 88000000 01000000 00000000");
    assert_eq!(
        (resources(&off).sgprs, budget(&off)[1].reserved.clone()),
        (Some(8), Some(0..=6))
    );
    assert_eq!((found(&any), found(&off)), (vec![], vec![]));
}

#[test]
fn the_d145401_pair_differs_in_one_field_and_the_bad_one_is_an_error() {
    let bad = first_in(include_bytes!("../../../static/examples/xnack-bad.o"));
    let good = first_in(include_bytes!("../../../static/examples/xnack-good.o"));
    assert_eq!(
        [&bad, &good].map(|side| (budget(side)[1].used, side.get(SGPRS))),
        [(Some(15), Some(1)), (Some(15), Some(2))]
    );
    assert_eq!(
        (found(&bad), found(&good)),
        (vec!["xnack-sgpr-margin"], vec![])
    );
    assert_eq!(check(&bad)[0].severity, Severity::Error);
    let differing: Vec<_> = diff(&bad, &good)
        .into_iter()
        .filter(|row| row.change.counts())
        .map(|row| row.id)
        .collect();
    assert_eq!(differing, [SGPRS]);
    assert!(fixed(&bad).same_bits(&good));
}

#[test]
fn preload_past_the_encoded_count_is_a_warning() {
    let bad = kernel("gfx940", "0000af00 94130000 1a000400");
    let findings = check(&bad);
    assert_eq!(
        (findings.len(), findings[0].id, findings[0].severity),
        (1, "preload-overflow", Severity::Warning)
    );
    assert!(
        findings[0]
            .message
            .contains("10 user and 3 system SGPRs make 13, but 8 are encoded and 16 allocated")
    );
    let good = kernel("gfx940", "4000af00 94130000 1a000400");
    assert!(found(&good).is_empty() && fixed(&bad).same_bits(&good));
}

#[test]
fn gfx1250_counts_user_sgprs_in_six_bits() {
    let descriptor = kernel("gfx1250", "03000cc0 c0000000 08041e00");
    assert_eq!(
        (
            resources(&descriptor).vgprs,
            descriptor.get("compute_pgm_rsrc2.user_sgpr_count")
        ),
        (Some(64), Some(32))
    );
    assert_eq!(found(&descriptor), ["denormals-flushed"]);
    // llc wrote the count in five bits.
    assert_eq!(
        found(&kernel("gfx1250", "03000fc0 80000000 08041e00")),
        ["user-sgpr-count"]
    );
}

#[test]
fn a_missing_wave32_bit_halves_the_vgprs() {
    let mut bad = edited("gfx1030", &[(VGPRS, 7)]);
    metadata(&mut bad).vgprs = Some(64);
    assert_eq!(
        (resources(&bad).vgprs, found(&bad)),
        (Some(32), vec!["vgpr-shortfall"])
    );
    assert_eq!(fixed(&bad).get(VGPRS), Some(15));
    for (id, value) in [(WAVE32, 1), (VGPRS, 15)] {
        let mut good = bad.clone();
        good.set(id, value).unwrap();
        assert_eq!((resources(&good).vgprs, found(&good)), (Some(64), vec![]));
    }
}

#[test]
fn an_sgpr_count_on_gfx10_is_only_a_note() {
    let descriptor = fragment(Layout::KernelDescriptor, "gfx1030", 48, 0x60af_0142);
    assert_eq!(found(&descriptor), ["unused-sgpr-field"]);
    assert!(
        descriptor.words()[0]
            .slots()
            .iter()
            .all(|slot| descriptor.value(slot).is_some())
    );
    assert_eq!(
        descriptor.meaning(&descriptor.slot(SGPRS).unwrap()),
        "not used"
    );
}

#[test]
fn a_pixel_shaders_lds_unit_doubles_on_gfx11() {
    let files: [(&[u8], u64); 4] = [
        (
            include_bytes!("../../../static/examples/pixel-pal-gfx1010.o"),
            0x800,
        ),
        (
            include_bytes!("../../../static/examples/pixel-mesa-gfx1010.o"),
            0x800,
        ),
        (
            include_bytes!("../../../static/examples/pixel-pal-gfx1100.o"),
            0x400,
        ),
        (
            include_bytes!("../../../static/examples/pixel-mesa-gfx1100.o"),
            0x400,
        ),
    ];
    for (file, rsrc2) in files {
        let shader = first_in(file);
        let word = shader
            .slot("spi_shader_pgm_rsrc2_ps.extra_lds_size")
            .unwrap()
            .word;
        assert_eq!(
            shader.read(word.offset * 8..word.offset * 8 + 32),
            Some(rsrc2)
        );
        assert_eq!(
            (resources(&shader).lds_bytes, found(&shader)),
            (Some(4096), vec![])
        );
    }
}

#[test]
fn buffer_constants_decode() {
    let fields = |target, word3, names: &[&str]| -> Vec<u64> {
        let buffer = fragment(Layout::BufferResource, target, 12, word3);
        assert!(found(&buffer).is_empty());
        names
            .iter()
            .map(|name| buffer.get(&format!("sq_buf_rsrc_word3.{name}")).unwrap())
            .collect()
    };
    assert_eq!(fields("gfx700", 0x0100_f000, &["atc", "mtype"]), [1, 0]);
    assert_eq!(fields("gfx801", 0x1100_f000, &["atc", "mtype"]), [1, 2]);
    assert_eq!(
        fields(
            "gfx1010",
            0x3101_4000,
            &["format", "resource_level", "oob_select"]
        ),
        [20, 1, 3]
    );
}
