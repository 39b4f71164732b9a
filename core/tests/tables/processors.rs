use kdscope_model::target::{Agprs, ElfFlags, Family, Processor, Target};

use crate::{hex_number, table};

const PROCESSORS: &str = include_str!("../fixtures/processors.tsv");

pub fn family_named(name: &str) -> Family {
    *Family::ALL
        .iter()
        .find(|family| format!("{family:?}").eq_ignore_ascii_case(name))
        .unwrap()
}

#[test]
fn every_column_agrees_with_llvm() {
    for row in table(PROCESSORS) {
        let p = Processor::named(row("processor")).unwrap();
        let yes = |has: bool| if has { "yes" } else { "no" }.to_string();
        let in_waves =
            |figure: fn(&Processor, u32) -> u32, lanes| match p.wave_sizes().contains(&lanes) {
                true => figure(p, lanes).to_string(),
                false => "-".into(),
            };
        let joined = |numbers: Vec<u32>, separator| {
            numbers
                .iter()
                .map(u32::to_string)
                .collect::<Vec<_>>()
                .join(separator)
        };
        let agprs = match p.agprs() {
            Agprs::Unified => "unified",
            Agprs::Separate => "separate",
            _ => "no",
        };
        for (column, ours) in [
            (
                "aliases",
                if p.aliases.is_empty() {
                    "-".into()
                } else {
                    p.aliases.join(",")
                },
            ),
            ("mach", format!("{:#x}", p.mach)),
            (
                "isa_version",
                joined(p.isa_version.map(u32::from).into(), "."),
            ),
            ("generic_version", u8::from(p.is_generic()).to_string()),
            ("xnack", yes(p.has_xnack())),
            ("sramecc", yes(p.has_sramecc())),
            ("wave_sizes", joined(p.wave_sizes().into(), ",")),
            ("default_wave", p.wave_sizes()[0].to_string()),
            (
                "vgpr_enc_granule_w32",
                in_waves(Processor::vgpr_encoding_granule, 32),
            ),
            (
                "vgpr_enc_granule_w64",
                in_waves(Processor::vgpr_encoding_granule, 64),
            ),
            (
                "vgpr_alloc_granule_w32",
                in_waves(Processor::vgpr_allocation_granule, 32),
            ),
            (
                "vgpr_alloc_granule_w64",
                in_waves(Processor::vgpr_allocation_granule, 64),
            ),
            ("total_vgprs_w32", in_waves(Processor::total_vgprs, 32)),
            ("total_vgprs_w64", in_waves(Processor::total_vgprs, 64)),
            ("max_vgprs_per_wave", p.max_vgprs().to_string()),
            ("agprs", agprs.into()),
            ("addressable_sgprs", p.addressable_sgprs().to_string()),
            ("max_waves_per_simd", p.max_waves_per_simd().to_string()),
            ("max_lds_per_workgroup", p.max_lds().to_string()),
            ("lds_granule_bytes", p.lds_granule().to_string()),
            ("wgp_mode", yes(p.has_wgp_mode())),
            (
                "architected_flat_scratch",
                yes(p.has_architected_flat_scratch()),
            ),
            ("architected_sgprs", yes(p.has_architected_sgprs())),
            ("packed_workitem_ids", yes(p.packs_workitem_ids())),
            ("kernarg_preload", yes(p.has_kernarg_preload())),
            ("max_user_sgprs", p.max_user_sgprs().to_string()),
            ("sgpr_init_bug", yes(p.has_sgpr_init_bug())),
            ("user_sgpr_init16_bug", yes(p.pads_user_sgprs())),
        ] {
            assert_eq!(
                ours,
                row(column).replace("e_flags-only", "yes"),
                "{} {column}",
                p.name
            );
        }
        assert_eq!(p.family, family_named(row("family")));
        assert_eq!(
            ElfFlags::new(hex_number(row("default_e_flags_v6")), Some(6)).target(),
            Some(Target::new(p))
        );
    }
}

#[test]
fn the_only_others_are_two_that_llvm_23_has_dropped_and_one_that_came_after() {
    let listed: Vec<_> = table(PROCESSORS).map(|row| row("processor")).collect();
    let others = Processor::all()
        .iter()
        .filter(|processor| !listed.contains(&processor.name));
    let others: Vec<_> = others
        .map(|processor| (processor.name, processor.mach, processor.family))
        .collect();
    assert_eq!(
        others,
        [
            ("gfx940", 0x40, Family::Gfx94),
            ("gfx941", 0x4b, Family::Gfx94),
            ("gfx1250-strict", 0xeb, Family::Gfx125),
        ]
    );
}
