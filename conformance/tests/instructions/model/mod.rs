//! Loops, spills and liveness, against what the compiler says of its own code.

mod build;
mod liveness;
mod loops;
mod mir;
mod spills;

use kdscope_isa::Listing;

use self::build::BUILDS;
use crate::paste;

#[test]
fn pasted_assembly_gives_the_same_as_its_object() {
    let results = |listing: &Listing| {
        let loops = Vec::from_iter(listing.lines().iter().map(|it| it.innermost_loop));
        (loops, listing.live_counts(), listing.spills(None))
    };
    for build in BUILDS.iter() {
        let mut assembly = None;
        build.each_kernel(|kernel| {
            let (set, wave) = kernel.descriptor.instruction_set().unwrap();
            let assembly = assembly.get_or_insert_with(|| paste::assembly(set, &build.assembly));
            let entry = assembly.entry(&kernel.descriptor.facts.name, wave).unwrap();
            let pasted = assembly.reader().listing(kernel.descriptor.starting(entry));
            let is_same = results(&pasted) == results(&kernel.listing);
            assert!(is_same, "{}", kernel.title);
        });
    }
}
