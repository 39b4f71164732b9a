use kdscope_model::target::{ElfFlags, Feature, Processor, Target};

#[test]
fn e_flags_are_read_by_their_version() {
    for (raw, version, expected) in [
        (0x12c, Some(2), "gfx900"),
        (0x02c, Some(2), "gfx900:xnack-"),
        (0x22f, Some(3), "gfx906:xnack-"),
        (0x12f, Some(3), "gfx906:sramecc-"),
        (0x22f, None, "gfx906:xnack-"),
        (0x53f, Some(4), "gfx90a"),
        (0xe3f, Some(4), "gfx90a:sramecc+:xnack-"),
        (0xb4c, Some(5), "gfx942:sramecc-:xnack+"),
        (0x100_0054, Some(6), "gfx11-generic"),
        (0x549, Some(6), "gfx1250"),
        (0x4eb, Some(6), "gfx1250-strict"),
    ] {
        let target = ElfFlags::new(raw, version).target().unwrap();
        assert_eq!(target.to_string(), expected, "{raw:#x} in {version:?}");
    }
}

#[test]
fn the_finalizers_flags_leave_the_processor_to_the_note() {
    let flags = ElfFlags::new(0x3, Some(2));
    assert_eq!(flags.target(), None);
    assert_eq!(
        flags.target_for(Processor::named("carrizo").unwrap()).xnack,
        Feature::On
    );
    assert!(flags.describe().contains(&("trap handler", "on".into())));
}

#[test]
fn an_unassigned_mach_is_no_processor() {
    let flags = ElfFlags::new(0x7e, Some(6));
    assert_eq!((flags.mach(), flags.target()), (Some(0x7e), None));
}

#[test]
fn target_ids_are_read_as_people_write_them() {
    for (typed, expected) in [
        ("amdgcn-amd-amdhsa--gfx90a:xnack-", "gfx90a:xnack-"),
        (" GFX942:xnack+:sramecc- ", "gfx942:sramecc-:xnack+"),
        ("gfx906+xnack+sram-ecc", "gfx906:sramecc+:xnack+"),
        ("kaveri", "gfx700"),
        ("gfx1030:xnack-", "gfx1030"),
        ("amdgcn-amd-amdhsa--gfx10-3-generic", "gfx10-3-generic"),
    ] {
        assert_eq!(typed.parse::<Target>().unwrap().to_string(), expected);
    }
    for (typed, cause) in [
        ("gfx999", "unknown processor"),
        ("gfx90a:xnack", "unknown target feature"),
        ("gfx1030:xnack+", "has no xnack"),
    ] {
        assert!(
            typed
                .parse::<Target>()
                .unwrap_err()
                .to_string()
                .contains(cause),
            "{typed}"
        );
    }
}

#[test]
fn every_target_reads_back_from_its_id() {
    let settings = [Feature::Any, Feature::Off, Feature::On];
    for processor in Processor::with_variants() {
        for (xnack, sramecc) in settings
            .into_iter()
            .flat_map(|xnack| settings.map(|sramecc| (xnack, sramecc)))
        {
            let target = Target::with_features(processor, xnack, sramecc);
            assert_eq!(target.to_string().parse(), Ok(target));
        }
    }
}

/// The pairs are those of LLVM's table of processors and of ROCm's lists of hardware.
#[test]
fn processors_as_people_name_them() {
    for (name, id) in [
        ("Fiji", "gfx803"),
        ("Polaris10", "gfx803:polaris"),
        ("POLARIS 12", "gfx803:polaris"),
        ("Vega20", "gfx906"),
        ("navi31", "gfx1100"),
        ("Navi 21", "gfx1030"),
        ("sienna_cichlid", "gfx1030"),
        ("MI300X", "gfx942"),
        ("AMD Instinct MI250X", "gfx90a"),
        ("mi-100:xnack-", "gfx908:xnack-"),
        ("RX 7900 XTX", "gfx1100"),
        ("7900xtx", "gfx1100"),
        ("Radeon RX 6700 XT", "gfx1031"),
        ("RX 6800 XT", "gfx1030"),
        ("RX 6800M", "gfx1031"),
        ("Radeon PRO W7900", "gfx1100"),
        ("Radeon VII", "gfx906"),
        ("CDNA3", "gfx942"),
        ("gfx9.0.10", "gfx90a"),
        ("amdgcn-amd-amdhsa--fiji", "gfx803"),
        ("amdgcn--amdhsa-gfx803", "gfx803"),
        ("hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+", "gfx90a:xnack+"),
        ("amdgpu9.00-amd-amdhsa", "gfx900"),
        ("amdgpu9.0a-amd-amdhsa--:xnack-", "gfx90a:xnack-"),
        ("amdgpu10.3-amd-amdpal", "gfx10-3-generic"),
        ("amdgpu12.50s-amd-amdhsa", "gfx1250-strict"),
        (
            "amdgpu12.50s-amd-amdhsa--gfx1250-strict:xnack-",
            "gfx1250-strict:xnack-",
        ),
        ("gfx1250_strict", "gfx1250-strict"),
        ("gfx12.5.0", "gfx1250"),
        ("AMD A10 Pro-7350B", "gfx700"),
        ("FirePro S9170", "gfx701"),
        ("Radeon R390x", "gfx702"),
        ("E2-3800", "gfx703"),
        ("Radeon HD 8770", "gfx704"),
        ("Pro A12-8800B", "gfx801"),
        ("Radeon R9 385", "gfx802"),
        ("Radeon R9 FuryX", "gfx803"),
        ("Radeon Pro Duo", "gfx803"),
        ("Mobile FirePro M7170", "gfx805"),
        ("Radeon Vega Frontier Edition", "gfx900"),
        ("Radeon RX Vega 64 Liquid", "gfx900"),
        ("Ryzen 5 2400G", "gfx902"),
        ("AMD Instinct MI100 Accelerator", "gfx908"),
        ("Ryzen 5 Pro 4650GE", "gfx90c"),
        ("Radeon Pro 5600 XT", "gfx1010"),
        ("Radeon RX 5600M", "gfx1010"),
        ("Radeon Pro 5600M", "gfx1011"),
        ("Radeon PRO W7900 Dual Slot", "gfx1100"),
        ("Radeon RX 7700", "gfx1101"),
        ("Radeon 860M", "gfx1152"),
        ("Radeon RX 9070 GRE", "gfx1201"),
    ] {
        let target = name.parse::<Target>().map(|target| target.to_string());
        assert_eq!(target, Ok(id.into()), "{name}");
    }
    for name in [
        "amdgcn-amd-amdhsa",
        "radeon",
        "MI",
        "gfx",
        "gfx1399",
        "RX 9999",
        "a67000",
    ] {
        let error = name.parse::<Target>().unwrap_err();
        assert!(
            matches!(error, kdscope_model::target::TargetError::Processor(_)),
            "{name}"
        );
    }
}

#[test]
fn a_name_for_several_chips_gives_the_choices() {
    use kdscope_model::target::{Processor, TargetError};
    for (name, ids) in [
        ("RDNA3", "gfx1100 gfx1101 gfx1102 gfx1103"),
        ("gfx12.0", "gfx1200 gfx1201"),
        ("Vega 8", "gfx902 gfx90c"),
    ] {
        let Err(TargetError::Ambiguous { choices, .. }) = name.parse::<Target>() else {
            panic!("{name}");
        };
        assert_eq!(
            Vec::from_iter(choices.iter().map(|it| it.name)).join(" "),
            ids
        );
    }
    for processor in Processor::with_variants() {
        for name in processor.popular_names() {
            assert_eq!(name.parse(), Ok(Target::new(processor)), "{name}");
        }
    }
}

/// Mesa's `ac_gpu_info.c` gives Polaris 10 to Vega M 8 waves, and other chips before gfx10 have 10. LLVM has 10 for gfx803.
#[test]
fn polaris_has_fewer_wave_slots_than_fiji() {
    let slots = |name: &str| {
        name.parse::<Target>()
            .unwrap()
            .processor
            .max_waves_per_simd()
    };
    for name in [
        "RX 580",
        "Radeon RX 460",
        "polaris10",
        "polaris11",
        "POLARIS12",
        "VEGAM",
        "Radeon Instinct MI6",
    ] {
        assert_eq!(slots(name), 8, "{name}");
    }
    for name in ["gfx803", "fiji", "R9 Nano", "Radeon Instinct MI8", "tonga"] {
        assert_eq!(slots(name), 10, "{name}");
    }
}

#[test]
fn polaris_selects_the_code_of_gfx803_and_narrows_it() {
    let [polaris, gfx803, gfx900] =
        ["RX 580", "gfx803", "gfx900"].map(|it| it.parse::<Target>().unwrap());
    assert!(polaris != gfx803 && polaris.selects(&gfx803) && gfx803.selects(&polaris));
    assert_eq!(polaris.processor.name, "gfx803");
    assert_eq!(gfx803.narrowed_by(&polaris), polaris);
    assert_eq!(gfx803.narrowed_by(&gfx803), gfx803);
    assert_eq!(gfx900.narrowed_by(&polaris), gfx900);
}
