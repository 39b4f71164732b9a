//! Live registers and implicit operands, against the compiler's machine functions.

use std::collections::{BTreeSet, HashSet};

use kdscope_isa::{File, Operand};
use rayon::prelude::*;

use super::build::BUILDS;
use super::mir::{self, Fate};
use crate::libraries::{COMPILED, each_listing, each_object};
use crate::tally::Tally;

/// Who has a register as live into a block. Where we differ, the compiler's own instructions tell why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Live {
    Both,
    OnlyOurs(Fate),
    OnlyTheirs(Fate),
}

#[test]
fn blocks_start_with_the_compilers_liveins() {
    let (mut tally, mut blocks) = (Tally::default(), 0);
    for build in BUILDS.iter() {
        let starts = mir::block_starts(&build.assembly);
        build.each_kernel(|kernel| {
            let function = mir::Function::named(&build.mir, &kernel.descriptor.facts.name);
            // In a called function we count what its callers keep, and the compiler all that it must preserve.
            let own = &kernel.listing.functions()[0].lines;
            let is_wanted =
                |line| own.contains(&line) && starts.contains_key(&kernel.numbers[line]);
            for (line, live) in kernel.listing.live_registers(is_wanted).unwrap() {
                let block = starts[&kernel.numbers[line]];
                let numbered = live
                    .iter()
                    .filter(|it| matches!(it.file, File::Vgpr | File::Agpr | File::Sgpr));
                let ours = BTreeSet::from_iter(numbered.map(|it| it.to_string()));
                let theirs = &function.0[block].liveins;
                blocks += 1;
                for name in ours.union(theirs) {
                    let kind = match (ours.contains(name), theirs.contains(name)) {
                        (true, true) => Live::Both,
                        (true, false) => Live::OnlyOurs(function.fate(block, name)),
                        (false, _) => Live::OnlyTheirs(function.fate(block, name)),
                    };
                    tally.add(kind, || format!("{} bb.{block} {name}", kernel.title));
                }
            }
        });
    }
    println!("{blocks} blocks");
    let bounds = [
        (Live::Both, 30_000..=usize::MAX),
        // The compiler lists neither a register that it reserves, nor the undefined part of a wide operand.
        (Live::OnlyOurs(Fate::Read), 0..=500),
        (Live::OnlyOurs(Fate::ReadAsUndefined), 0..=250),
        // The stack pointer, and the registers that a function saves.
        (Live::OnlyOurs(Fate::Call), 0..=250),
        (Live::OnlyTheirs(Fate::Unread), 0..=350),
        // The convention passes the stack's buffer to a function that does not use it.
        (Live::OnlyTheirs(Fate::Call), 0..=100),
    ];
    tally.assert_within("live registers", &bounds);
}

fn uses(operand: &Operand) -> impl Iterator<Item = mir::Use<'static>> {
    let name = operand.registers().and_then(|it| match it.file {
        File::Scc => Some("scc"),
        File::Exec => Some("exec"),
        File::Vcc => Some("vcc"),
        _ => None,
    });
    let ways = [(operand.is_read(), false), (operand.is_written(), true)];
    ways.into_iter()
        .filter_map(move |(has, is_write)| Some((name.filter(|_| has)?, is_write)))
}

/// Takes the opcodes that the compiler names as assembly does.
#[test]
fn implicit_operands_are_the_compilers() {
    let mut tally = Tally::default();
    for build in BUILDS.iter() {
        let mut opcodes = mir::implicit_operands(&build.mir);
        build.each_kernel(|kernel| {
            for line in kernel.listing.lines() {
                let Some(mut theirs) = opcodes.remove(line.text().split(' ').next().unwrap())
                else {
                    continue;
                };
                theirs.retain(|it| ["scc", "exec", "vcc"].contains(&it.0));
                let operands = line.instruction().unwrap().operands().iter();
                let all: HashSet<_> = operands.clone().flat_map(uses).collect();
                let mut implicit = operands.filter(|it| it.is_implicit()).flat_map(uses);
                let agrees = theirs.iter().all(|it| all.contains(it))
                    && implicit.all(|it| theirs.contains(&it));
                tally.add(if agrees { "Equal" } else { "Other" }, || {
                    format!("{} {}: {all:?}, not {theirs:?}", build.title, line.text())
                });
            }
        });
    }
    tally.assert_within("opcodes", &[("Equal", 1_200..=usize::MAX)]);
}

/// The metadata of `aiter` is written by hand, so the registers that the code names stand in for it.
#[test]
fn peaks_of_released_kernels_fit_their_registers() {
    let of_library = |library: &str| {
        let mut tally = Tally::default();
        each_object(library, |mut object| {
            object.read_code(0..object.kernels.len());
            each_listing(&object.bytes, &object, |descriptor, listing| {
                let (usage, metadata) = (descriptor.code().unwrap(), &descriptor.facts.metadata);
                let stated = metadata.as_ref().and_then(|it| it.vgprs.zip(it.sgprs));
                let named = (usage.vgprs() + usage.agprs(), usage.sgprs());
                let (vectors, sgprs) = stated.filter(|_| library != "aiter").unwrap_or(named);
                // On gfx908 the metadata has the larger of the two files.
                let is_apart = descriptor.target.processor.name == "gfx908";
                let fits = |it: &kdscope_isa::LiveCounts| {
                    let own = if is_apart {
                        it.vgprs.max(it.agprs)
                    } else {
                        it.vector()
                    };
                    u32::from(own) <= vectors && u32::from(it.sgprs) <= sgprs
                };
                let spills = metadata.as_ref().and_then(|it| it.vgpr_spills);
                let kind = match (listing.live_counts(), listing.spills(spills)) {
                    (Ok(counts), Ok(_)) if counts.iter().all(fits) => "Fits",
                    (Ok(_), Ok(_)) => "Too many",
                    _ => "Limit",
                };
                tally.add(kind, || {
                    format!("{library} {} {}", descriptor.target, descriptor.facts.name)
                });
            });
        });
        tally
    };
    let libraries = [&["aiter"][..], &COMPILED].concat().into_par_iter();
    let tally = libraries
        .map(of_library)
        .reduce(Tally::default, Tally::join);
    tally.assert_within("kernels", &[("Fits", 17_891..=17_891)]);
}
