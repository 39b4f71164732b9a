//! Kernels that ask for more than the processor has. The limits are those of LLVM's AMDGPUUsage and AMD's ISA guides.

use kdscope_model::analysis::{Limit, occupancy, resources, sample};

use crate::*;

fn pasted(text: &str) -> Descriptor {
    let mut paste = kdscope_text::read(text, &Default::default()).unwrap();
    paste.descriptors.remove(0)
}

#[test]
fn one_step_past_a_limit_leaves_no_wave() {
    for (text, most, past, limit) in [
        ("gfx942 # bytes LDS", 65536, 65537, Limit::Lds),
        ("gfx950 # KiB LDS", 160, 161, Limit::Lds),
        // A WGP has 128 KiB, of which one work-group can have half.
        ("gfx1100 # KiB LDS", 64, 128, Limit::Lds),
        ("gfx942 # KiB dynamic LDS", 64, 65, Limit::Lds),
        ("gfx942 32 KiB LDS, # KiB dynamic LDS", 32, 33, Limit::Lds),
        ("gfx942 # vgprs", 512, 513, Limit::Vgprs),
        ("gfx1100 # vgprs", 256, 257, Limit::Vgprs),
        ("gfx942 8 vgprs # agprs", 256, 257, Limit::Vgprs),
        ("gfx906 8 vgprs # agprs", 0, 4, Limit::Vgprs),
        ("gfx906 # vgprs 1024 threads", 64, 65, Limit::Vgprs),
        ("gfx942 8 vgprs # sgprs", 102, 200, Limit::Sgprs),
        ("gfx1100 8 vgprs # sgprs", 106, 200, Limit::Sgprs),
        ("gfx942 8 vgprs # threads", 1024, 1025, Limit::WorkgroupSize),
        (
            "gfx942 8 vgprs # bytes scratch",
            131_056,
            131_060,
            Limit::Scratch,
        ),
    ] {
        let with = |count: u32| pasted(&text.replace('#', &count.to_string()));
        assert!(occupancy(&with(most)).unwrap().resident_waves > 0, "{text}");
        let (figure, listed) = (occupancy(&with(past)).unwrap(), resources(&with(past)));
        assert_eq!(
            (figure.waves, figure.resident_waves, figure.is_upper_bound),
            (0, 0, false),
            "{text}"
        );
        assert_eq!((listed.occupancy, figure.older_llvm_waves), (Some(0), None));
        assert_eq!(figure.limits, [limit], "{text}");
        assert!(!found(&with(past)).is_empty(), "{text}");
    }
}

#[test]
fn the_card_and_the_advice_say_so() {
    let kernel = pasted("gfx942 128 KiB LDS");
    assert_eq!(
        tiles(&kernel).pop().unwrap(),
        "Occupancy: 0 / 8 (no wave can run · limited by LDS)"
    );
    assert_eq!(
        occupancy(&kernel).unwrap().advice,
        ["Cut 65536 bytes of LDS, from 131072 to 65536, for 1 resident wave."]
    );
    // No cut of registers or LDS helps here.
    let kernel = pasted("gfx942 256 vgprs 1 MiB scratch");
    assert_eq!(occupancy(&kernel).unwrap().advice, [""; 0]);
}

#[test]
fn a_size_that_is_only_allowed_keeps_the_compilers_figure() {
    let kernel = sample::kernel("gfx906")
        .with("compute_pgm_rsrc1.granulated_workitem_vgpr_count", 31)
        .with_metadata(|metadata| metadata.max_workgroup_size = Some(1024));
    let figure = occupancy(&kernel).unwrap();
    assert_eq!((figure.waves, figure.resident_waves), (2, 0));
}
