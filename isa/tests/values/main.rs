//! Seeded integer programs run in a plain interpreter, and every value that is read must lie within what the analysis claimed.

mod interpreter;
mod programs;

use interpreter::{Wavefront, argument};
use kdscope_isa::{
    Assembly, File, InstructionSet, Listing, Origin, Registers, Value, Values, Wave,
};

const WORK_ITEMS: u16 = 192;

fn number(text: &str) -> Option<i64> {
    match text.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

fn listing(processor: &str, wave: Wave, lines: &[String]) -> Listing {
    let mut assembly = Assembly::new(InstructionSet::of(processor).unwrap());
    assembly.label("kernel");
    for (index, line) in (0..).zip(lines) {
        match line.strip_suffix(':') {
            Some(label) => assembly.label(label),
            None => assembly.instruction(index, line, &number),
        }
    }
    let entry = assembly
        .entry("kernel", wave)
        .unwrap()
        .with_work_items([WORK_ITEMS, 1, 1]);
    let mut reader = assembly.reader();
    let gaps = reader.usage(entry).gaps;
    assert!(gaps.is_empty(), "{gaps:?}\n{}", lines.join("\n"));
    reader.listing(entry)
}

/// Whether `actual` is among the numbers that a claim allows. `start` is the wave at the start of the function.
fn allows(claim: &Value, actual: u32, start: &Wavefront, lane: usize) -> bool {
    let dword = |index: u16| match claim.origin {
        None => 0,
        Some(Origin::Start(first)) => {
            start.register(Registers::new(first.file, first.first + index, 1), lane)
        }
        Some(Origin::Loaded(pair, offset)) => {
            let pointer = [0, 1].map(|half| {
                u64::from(start.register(Registers::new(File::Sgpr, pair.first + half, 1), 0))
            });
            argument(
                (pointer[1] << 32 | pointer[0])
                    .wrapping_add(u64::from(offset) + 4 * u64::from(index)),
            )
        }
        Some(other) => panic!("{other:?}"),
    };
    let (base, shift) = match claim.is_high_half {
        true => (i128::from(dword(1)) << 32 | i128::from(dword(0)), 32),
        false => (dword(0).into(), 0),
    };
    let [least, most] =
        [claim.range.start(), claim.range.end()].map(|&it| (base + i128::from(it)) >> shift);
    i128::from(actual.wrapping_sub(least as u32)) <= most - least
        && actual & !claim.possible_bits == 0
}

/// Runs a program once. Gives how many reads were checked, and how many of them had a claim that says something.
fn check_run(
    lines: &[String],
    listing: &Listing,
    values: &Values,
    mut wavefront: Wavefront,
) -> (usize, usize) {
    let (mut checked, mut known, mut starts) = (0, 0, vec![wavefront.clone()]);
    for _ in 0..2_000 {
        let Some(index) = wavefront.next_statement(lines) else {
            break;
        };
        let place = listing
            .lines()
            .iter()
            .position(|it| it.source_line == Some(index as u32))
            .unwrap();
        let instruction = listing.lines()[place].instruction().unwrap();
        for register in instruction.reads().flat_map(Registers::each) {
            let claim = values.of(place, register).unwrap();
            let lanes = match register.file {
                File::Vgpr => wavefront.active_lanes(),
                _ => vec![0],
            };
            for lane in lanes {
                let actual = wavefront.register(register, lane);
                assert!(
                    allows(&claim, actual, starts.last().unwrap(), lane),
                    "{register} is {actual:#x} in lane {lane} at line {index}, `{}`, not {claim:x?}\n{}",
                    lines[index],
                    lines.join("\n")
                );
            }
            checked += 1;
            known += usize::from(claim.origin.is_some() || claim.possible_bits != u32::MAX);
        }
        wavefront.execute(lines);
        match instruction.mnemonic() {
            "s_call_b64" => starts.push(wavefront.clone()),
            "s_setpc_b64" => drop(starts.pop()),
            _ => {}
        }
    }
    (checked, known)
}

#[test]
fn every_value_lies_within_its_claim() {
    let (mut checked, mut known) = (0, 0);
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (processor, wave) =
            [("gfx900", Wave::Wave64), ("gfx1030", Wave::Wave32)][seed as usize % 2];
        let lines = programs::program(&mut random, wave);
        let listing = listing(processor, wave, &lines);
        let values = listing.values().unwrap();
        for _ in 0..4 {
            let (own, own_known) = check_run(
                &lines,
                &listing,
                &values,
                Wavefront::random(&mut random, wave, WORK_ITEMS),
            );
            (checked, known) = (checked + own, known + own_known);
        }
    }
    // An analysis that claimed nothing would pass too.
    assert!(
        checked > 50_000 && known > checked / 4,
        "{known} of {checked}"
    );
}
