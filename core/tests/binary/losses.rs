//! No damage may cost a kernel in silence, however little of the file a scan reads.

use fastrand::Rng;
use kdscope_binary::{Detail, Item, Scan};

use crate::CONTAINERS;

const OTHERS: &[&[u8]] = &[
    include_bytes!("../fixtures/binaries/plain.hipfb"),
    include_bytes!("../fixtures/binaries/coff.obj"),
    include_bytes!("../fixtures/binaries/v3.o"),
    include_bytes!("../fixtures/binaries/v5.hsaco"),
    include_bytes!("../fixtures/binaries/mesa-kernel.o"),
    include_bytes!("../fixtures/binaries/mesa-sections.o"),
    include_bytes!("../fixtures/binaries/same-name.co"),
    include_bytes!("../fixtures/binaries/twins.co"),
    include_bytes!("../fixtures/binaries/stripped.co"),
];

/// How many kernels and shaders a scan lists, and how much else it has to say.
fn listed_and_said(file: &[u8], detail: Detail) -> (usize, usize) {
    let (mut listed, mut said) = (0, 0);
    for item in Scan::new(file.len() as u64, detail).over(file) {
        match item {
            Item::Object(object) => {
                // PAL's registers of no stage are listed together, but are no shader.
                let names = object.kernels.iter().map(|it| &it.descriptor.facts.name);
                listed += names.filter(|name| *name != "pipeline").count();
                said += object.missing.len();
            }
            Item::Notice(_) => said += 1,
        }
    }
    (listed, said)
}

/// A few flipped bits, changed bytes and overwritten runs, and now and then a cut.
fn damage(file: &mut Vec<u8>, random: &mut Rng) -> Vec<String> {
    // Drawn as u32, so that the cases are the same where usize has 32 bits.
    let mut below = |bound: usize| random.u32(..bound as u32) as usize;
    let mut story = Vec::new();
    for _ in 0..[1, 1, 2, 4][below(4)] {
        let at = below(file.len());
        let (run, byte) = match below(4) {
            0 => (1, file[at] ^ 1 << below(8)),
            1 => (1, below(256) as u8),
            2 => (1 + below(8), [0, 0xff][below(2)]),
            _ => (1 + below(32), 0),
        };
        (file.iter_mut().skip(at).take(run)).for_each(|old| *old = byte);
        story.push(format!("{run} × {byte:#x} at {at:#x}"));
    }
    if below(20) == 0 {
        file.truncate(below(file.len()));
        story.push(format!("cut at {:#x}", file.len()));
    }
    story
}

/// The cases that lose a kernel in silence, each with the number of places that were damaged.
fn silent_losses(cases_a_file: u64) -> Vec<(usize, String)> {
    let mut losses = Vec::new();
    for (number, intact) in CONTAINERS.iter().chain(OTHERS).enumerate() {
        let (whole, said) = listed_and_said(intact, Detail::Full);
        assert_eq!(said, 0, "file {number}");
        for seed in 0..cases_a_file {
            let mut file = intact.to_vec();
            let story = damage(&mut file, &mut Rng::with_seed(seed));
            let is_silent = |&detail: &Detail| matches!(listed_and_said(&file, detail), (listed, 0) if listed < whole);
            if [Detail::Names, Detail::Full].iter().any(is_silent) {
                losses.push((story.len(), format!("file {number}: {}", story.join(", "))));
            }
        }
    }
    losses
}

#[test]
fn a_lost_kernel_is_reported() {
    assert_eq!(silent_losses(300), []);
}

/// Damage in several places can take a kernel and every trace of it. Damage in one place cannot.
#[test]
#[ignore = "takes a minute with --release"]
fn a_lost_kernel_is_reported_in_a_million_cases() {
    let mut losses = silent_losses(40_000);
    println!("{} silent losses: {losses:#?}", losses.len());
    losses.retain(|&(places, _)| places == 1);
    assert_eq!(losses, []);
}
