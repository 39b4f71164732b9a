use kdscope_model::analysis::{Limit, SizeSource, occupancy, resources};
use kdscope_model::descriptor::Argument;
use kdscope_model::target::Processor;

use crate::*;

fn launched(target: &str, edits: &[(&str, u64)], size: u32) -> Descriptor {
    let mut descriptor = edited(target, edits);
    descriptor.facts.launch.workgroup_size = Some(size);
    descriptor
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
            7,
            Limit::Sgprs,
            "Cut 16 SGPRs, from 96 to 80, for another wave.",
            |d, over| d.set(SGPRS, 9 + over).unwrap(),
        ),
        (
            edited("gfx900", &[(LDS, 20_000)]),
            3,
            Limit::Lds,
            "Cut 3616 bytes of LDS, from 20000 to 16384, for another wave.",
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
    ) = (Some(512), Some(16_384));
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

/// ROCm/rocm-systems PR 10618 measured 7 waves on gfx942 at 92 SGPRs, where LLVM 22 prints 8.
#[test]
fn the_trap_handlers_sgprs_count_and_an_older_figure_is_named() {
    let mut kernel = edited("gfx942", &[(SGPRS, 11)]);
    metadata(&mut kernel).sgprs = Some(92);
    let figure = occupancy(&kernel).unwrap();
    assert_eq!((figure.waves, figure.older_llvm_waves), (7, Some(8)));
    assert!(figure.caveats[0].contains("LLVM 22 gives 8"), "{figure:?}");
    assert_eq!(occupancy(&edited("gfx942", &[])).unwrap().caveats, [""; 0]);
}

/// Room for 4 waves on each of 4 SIMDs holds two groups of 6 waves.
#[test]
fn only_whole_work_groups_are_resident() {
    let kernel = launched("gfx942", &[(VGPRS, 15)], 384);
    let figure = occupancy(&kernel).unwrap();
    assert_eq!((figure.waves, figure.resident_waves), (4, 3));
    assert_eq!(resources(&kernel).resident_waves, Some(3));
    assert_eq!(
        tiles(&kernel)[4],
        "Occupancy: 4 / 8 (waves per SIMD · 3 resident · limited by VGPRs)"
    );
    assert_eq!(
        figure.advice,
        [
            "Cut 32 VGPRs, from 128 to 96, for 5 resident waves.",
            "Work-groups of 320 would leave room for 4 waves."
        ]
    );
    let too_large = launched("gfx906", &[(VGPRS, 31)], 1024);
    assert_eq!(resources(&too_large).resident_waves, Some(0));
}

/// A second group of 8 waves needs 4 slots a SIMD, and 144 VGPRs leave 3: less LDS alone gains nothing.
#[test]
fn cuts_that_only_help_together_are_advised_together() {
    let kernel = launched("gfx942", &[(VGPRS, 17), (LDS, 40000)], 512);
    assert_eq!(
        occupancy(&kernel).unwrap().advice,
        ["Cut 16 VGPRs, from 144 to 128, and 7232 bytes of LDS, from 40000 to 32768, for 4 waves."]
    );
}

#[test]
fn every_advised_cut_gains_a_resident_wave_and_no_register_cut_is_needless() {
    let mut random = fastrand::Rng::with_seed(384);
    let mut advised = 0;
    for processor in Processor::all().iter().cycle().take(2000) {
        let edits = [
            (VGPRS, random.u64(..32)),
            (SGPRS, random.u64(..13)),
            (LDS, random.u64(..32768) >> random.u32(..8)),
        ];
        let kernel = launched(processor.name, &edits, random.u32(1..=1024));
        let before = occupancy(&kernel).unwrap();
        assert!(before.resident_waves <= before.waves);
        let resident_after = |skipped: Option<Limit>| {
            let mut kernel = kernel.clone();
            for cut in before.cuts.iter().filter(|cut| Some(cut.limit) != skipped) {
                let id = [VGPRS, SGPRS, LDS][cut.limit as usize];
                let slot = kernel.slot(id).unwrap();
                kernel.write_amount(&slot, &cut.to.to_string()).unwrap();
            }
            resources(&kernel).resident_waves.unwrap()
        };
        for cut in &before.cuts {
            advised += 1;
            assert!(resident_after(None) > before.resident_waves, "{kernel:?}");
            if cut.limit != Limit::Lds {
                assert_eq!(
                    resident_after(Some(cut.limit)),
                    before.resident_waves,
                    "{kernel:?}"
                );
            }
        }
    }
    assert!(advised > 1000);
}

#[test]
fn dynamic_lds_of_no_given_size_makes_the_figure_an_upper_bound() {
    for kind in ["hidden_dynamic_lds_size", "dynamic_shared_pointer"] {
        let mut kernel = edited("gfx942", &[]);
        assert!(!resources(&kernel).occupancy_is_upper_bound);
        let argument = metadata(&mut kernel)
            .arguments
            .push_mut(Argument::default());
        argument.kind = kind.into();
        assert!(tiles(&kernel)[4].starts_with("Occupancy: ≤ 8 / 8"));
        assert!(occupancy(&kernel).unwrap().caveats[0].contains("upper bound"));
        for (bytes, waves) in [(0, 8), (32768, 2)] {
            kernel.facts.launch.dynamic_lds = Some(bytes);
            let figure = occupancy(&kernel).unwrap();
            assert_eq!((figure.waves, figure.is_upper_bound), (waves, false));
        }
    }
}
