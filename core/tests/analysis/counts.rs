//! Entries that have counts and no bytes.

use kdscope_assembler::descriptor_from_counts;
use kdscope_export::Format;
use kdscope_link::{self as link, View};
use kdscope_model::analysis::{Limit, SizeSource, diff, occupancy, resources};
use kdscope_model::descriptor::Origin;
use kdscope_present::{budget, metadata_rows};

use super::*;

fn entry(target: &str, vgprs: u32, sgprs: Option<u32>, lds: Option<u32>) -> Descriptor {
    let mut entry = Descriptor::unknown(Layout::KernelDescriptor, target.parse().unwrap());
    let counts = metadata(&mut entry);
    (counts.vgprs, counts.sgprs, counts.lds_bytes) = (Some(vgprs), sgprs, lds);
    counts.origin = Origin::Compiler;
    entry
}

/// The entry that a compiled kernel leaves when its bytes are taken away.
fn without_bytes(kernel: &Descriptor) -> Descriptor {
    let mut entry = Descriptor::unknown(Layout::KernelDescriptor, kernel.target);
    entry.facts.metadata = kernel.facts.metadata.clone();
    entry.facts.wave_size = Some(kernel.wave_size());
    entry
}

fn compiled() -> Vec<Descriptor> {
    let objects = [
        &include_bytes!("../fixtures/text/kernels.o")[..],
        include_bytes!("../fixtures/text/clang-23.o"),
    ];
    let kernels = |object| Vec::from_iter(binary::read(object).descriptors().cloned());
    objects.into_iter().flat_map(kernels).collect()
}

#[test]
fn counts_give_the_occupancy_of_the_bytes_and_build_their_fields() {
    for kernel in compiled() {
        let entry = without_bytes(&kernel);
        assert!(!entry.contents().has_bits() && kernel.contents().has_bits());
        assert_eq!(resources(&entry).occupancy, resources(&kernel).occupancy);
        let built = descriptor_from_counts(&entry).unwrap();
        for id in [VGPRS, LDS, "private_segment_fixed_size", "kernarg_size"] {
            assert_eq!(built.get(id), kernel.get(id), "{id}");
        }
        assert_eq!(resources(&built).sgprs, resources(&kernel).sgprs);
        assert!(built.is_default(&built.slot("compute_pgm_rsrc1.float_round_mode_32").unwrap()));
        assert!(
            check(&built)
                .iter()
                .all(|it| it.id == "dynamic-stack" || it.id == "denormals-flushed")
        );
    }
}

#[test]
fn no_bit_is_shown_as_known() {
    let entry = entry("gfx942", 140, Some(30), Some(4096));
    assert_eq!(entry.hex(), "?".repeat(128));
    assert!(Format::for_descriptor(&entry).is_empty());
    let budgets = budget(&entry);
    let figures = Vec::from_iter(budgets.iter().map(|it| (it.used, it.encoded, it.allocated)));
    assert_eq!(
        figures,
        [(Some(140), None, Some(144)), (Some(30), None, Some(32))]
    );
    assert!(
        metadata_rows(&entry)
            .iter()
            .all(|row| row.descriptor.is_empty())
    );
    assert_eq!(found(&entry), [""; 0]);
    let view = View::new(entry);
    assert_eq!(link::decode(&link::encode(&view).unwrap()), Ok(view));
}

/// 512 VGPRs a SIMD hold three waves of 144, and four of 128.
#[test]
fn advice_starts_from_the_count() {
    let figure = occupancy(&entry("gfx942", 140, None, Some(8192))).unwrap();
    assert_eq!((figure.waves, figure.is_upper_bound), (3, false));
    assert_eq!(figure.limits, [Limit::Vgprs]);
    assert_eq!(
        figure.advice,
        ["Cut 12 VGPRs, from 140 to 128, for another wave."]
    );
}

#[test]
fn a_count_that_is_left_out_makes_an_upper_bound_if_it_could_matter() {
    for (entry, missing) in [
        (entry("gfx942", 140, None, None), "LDS"),
        (entry("gfx900", 20, None, Some(0)), "SGPRs"),
    ] {
        let figure = occupancy(&entry).unwrap();
        assert!(figure.is_upper_bound);
        assert!(figure.caveats[0].ends_with(&format!("leave out {missing}.")));
    }
}

/// With 32 KiB of LDS, llc prints 8 for work-groups of up to 1024, and 2 for those of 256.
#[test]
fn a_reported_occupancy_suggests_the_workgroup_size_or_is_disputed() {
    let reporting = |waves| {
        let mut entry = entry("gfx90a", 8, Some(16), Some(32768));
        metadata(&mut entry).reported_occupancy = Some(waves);
        occupancy(&entry).unwrap()
    };
    let sized = |waves| (reporting(waves).waves, reporting(waves).size_source);
    assert_eq!(sized(8), (8, SizeSource::Inferred));
    assert_eq!(sized(2), (2, SizeSource::Assumed));
    assert!(reporting(16).caveats[0].contains("reports 16"));
}

#[test]
fn the_limits_of_the_processor_apply() {
    let mut launched = entry("gfx906", 128, Some(16), Some(0));
    launched.facts.launch.workgroup_size = Some(1024);
    assert_eq!(found(&launched), ["workgroup-too-large"]);
    for entry in [
        entry("gfx1100", 300, None, None),
        entry("gfx900", 4, Some(200), None),
        entry("gfx90a", 4, None, Some(70000)),
    ] {
        assert_eq!(found(&entry), ["resource-limit"]);
        assert_eq!(check(&entry)[0].fix, None);
    }
}

#[test]
fn entries_are_compared_by_their_counts() {
    let [before, after] = [128, 140].map(|vgprs| entry("gfx942", vgprs, Some(30), None));
    let changes = diff(&before, &after)
        .into_iter()
        .filter(|row| row.change.counts());
    assert_eq!(Vec::from_iter(changes.map(|row| row.id)), ["used_vgprs"]);
    assert_eq!(changed([&before], [&after]), [[Some(0); 2]]);
    assert!(changed([&before], [&before]).is_empty());
}
