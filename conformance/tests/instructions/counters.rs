//! The instruction that a program counter leads to, against llvm-objdump's at that address of the same file.

use std::sync::Arc;

use kdscope_binary::CodeObject;
use kdscope_conformance::is_in_llvm_22;
use kdscope_model::crash::{Crash, Miss, Precision, Stop};
use kdscope_model::target::Family;
use object::{Object, ObjectSymbol, SymbolKind};
use rayon::prelude::*;

use crate::libraries::{COMPILED, each_object};
use crate::objdump::{self, Listed};
use crate::tally::Tally;

/// Of each library.
const KERNELS: usize = 20;
/// In each kernel.
const ADDRESSES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Found {
    Equal,
    /// The address is inside an instruction, and we name that one.
    Inside,
    Wrong,
}

fn stop_at(object: &CodeObject, index: usize, address: usize) -> Result<Stop, Miss> {
    let (mut kernel, mut crash) = (object.kernels[index].descriptor.clone(), Crash::default());
    crash.counter.in_object = Some(address as u64);
    kernel.facts.crash = Some(Arc::new(crash));
    object.stop(index, &kernel).expect("a counter")
}

/// From a kernel's symbol to the next function's. Those of assembly kernels have no size.
fn extent(object: &CodeObject, name: &str) -> (u64, u64) {
    let elf = object::File::parse(&*object.bytes).expect("an ELF file");
    let functions = || elf.symbols().filter(|it| it.kind() == SymbolKind::Text);
    let start = functions()
        .find(|it| it.name() == Ok(name))
        .expect(name)
        .address();
    let later = functions().map(|it| it.address()).filter(|&it| it > start);
    (start, later.min().unwrap_or(u64::MAX))
}

fn compare_kernel(object: &CodeObject, index: usize, seed: u64) -> Tally<Found> {
    let kernel = &object.kernels[index].descriptor;
    let (name, processor) = (&kernel.facts.name, object.target.processor.name);
    let (_, wave) = kernel.instruction_set().unwrap();
    let (start, stop) = extent(object, name);
    let options = [
        format!("--start-address={start}"),
        format!("--stop-address={stop}"),
    ];
    let listing = objdump::list(&object.bytes, processor, wave, &[&options[0], &options[1]]);
    let listed = Vec::from_iter(objdump::instructions(&listing));
    assert!(!listed.is_empty(), "{processor} {name}: {listing}");
    // The listing goes on through the padding up to the next symbol.
    let is_end = |it: &Listed| {
        ["s_endpgm", "s_branch", "s_setpc"]
            .iter()
            .any(|end| it.text.starts_with(end))
    };
    let last = listed.iter().rposition(is_end).unwrap();
    let (mut random, mut tally) = (fastrand::Rng::with_seed(seed), Tally::default());
    let (entry, end) = (listed[0].offset, listed[last].offset + listed[last].length);
    for _ in 0..ADDRESSES {
        let address = 4 * random.usize(entry / 4..end / 4);
        let theirs = listed.iter().rfind(|it| it.offset <= address).unwrap();
        let text = theirs.text.split(';').next().unwrap().trim_end();
        // It names a branch's target where that has a symbol, and we give the distance.
        let labelled = text
            .split_once(' ')
            .filter(|it| listing.contains(&format!("<{}>:", it.1)));
        let has_text = |it: &str| labelled.map_or(it == text, |own| it.starts_with(own.0));
        let expected = (theirs.offset - entry) as i64;
        let ours = stop_at(object, index, address);
        let (kind, at) = match (&ours, address == theirs.offset) {
            (Ok(stop), true) if stop.precision == Precision::Exact => {
                (Found::Equal, Some(&stop.at))
            }
            (Err(Miss::Inside(at)), false) => (Found::Inside, Some(at)),
            _ => (Found::Wrong, None),
        };
        let is_equal = at.is_some_and(|it| it.offset == expected && has_text(&it.text));
        tally.add(if is_equal { kind } else { Found::Wrong }, || {
            let ours = ours.as_ref().map(|it| &it.at);
            format!("{processor} {name} {address:#x} | {expected} {text} | {ours:?}")
        });
    }
    tally
}

/// llvm-objdump reads neither gfx6 and gfx7 nor code object v2.
fn compare(library: &str) -> Tally<Found> {
    let mut objects = Vec::new();
    each_object(library, |object| {
        let processor = object.target.processor;
        let is_v2 = object.kernels[0].descriptor.facts.code_object_version == Some(2);
        if !is_v2 && processor.family >= Family::Gfx8 && is_in_llvm_22(processor) {
            objects.push(object);
        }
    });
    let mut random = fastrand::Rng::with_seed(1);
    let kernels = objects
        .iter()
        .flat_map(|object| (0..object.kernels.len()).map(move |index| (object, index)));
    let chosen = random.choose_multiple(kernels, KERNELS).into_iter();
    let chosen = Vec::from_iter(chosen.map(|(object, index)| (object, index, random.u64(..))));
    let tallies = chosen.into_par_iter();
    let tallies = tallies.map(|(object, index, seed)| compare_kernel(object, index, seed));
    tallies.reduce(Tally::default, Tally::join)
}

#[test]
fn seeded_addresses() {
    let libraries = COMPILED.into_iter().chain(["aiter"]);
    let tally = libraries.map(compare).fold(Tally::default(), Tally::join);
    let bounds = [
        (Found::Equal, 350..=usize::MAX),
        (Found::Inside, 100..=usize::MAX),
    ];
    tally.assert_within("counters", &bounds);
}
