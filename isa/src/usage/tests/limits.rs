//! The work that large and hostile programs take.

use super::*;

/// Reads a kernel at each of these dwords. Gives the steps that took for each dword of code, and the last usage.
fn steps(set: InstructionSet, words: &[u32], entries: impl Iterator<Item = usize>) -> (f64, Usage) {
    let code = bytes(words);
    let mut reader = Reader::new(set, &code);
    let before = reader.budget.0;
    let last = entries.fold(None, |_, dword| Some(reader.usage(at(dword * 4))));
    (
        (before - reader.budget.0) as f64 / words.len() as f64,
        last.unwrap(),
    )
}

#[test]
fn loops_and_stray_branches_take_a_few_steps_each() {
    let shapes: [(&[u32], bool); 4] = [
        (&[read(1), branch(-2)], true),
        (&[write(1), read(2), branch(1), NOP], true),
        (&[branch(-1)], true),
        (&[read(1), branch(i16::MAX), branch(i16::MIN)], false),
    ];
    for (shape, is_whole) in shapes {
        for repeats in [1_000, 30_000] {
            let (steps, found) =
                steps(gfx900(), &[shape.repeat(repeats), vec![END]].concat(), 0..1);
            assert!(steps <= 6.0, "{steps} for {shape:x?}");
            assert_eq!(found.is_whole(), is_whole, "{shape:x?}");
        }
    }
}

#[test]
fn a_million_kernels_at_one_entry_read_it_once() {
    let body = [vec![NOP; 10_000], vec![END]].concat();
    let (steps, last) = steps(gfx900(), &body, core::iter::repeat_n(0, 1_000_000));
    assert_eq!((steps, last.is_whole()), (1.0, true));
}

#[test]
fn kernels_that_call_one_function_read_it_once() {
    let kernels = (0..10_000).flat_map(|index| [call(19_999 - 2 * index), END]);
    let words: Vec<_> = kernels.chain([write(9); 10_000]).chain([RETURN]).collect();
    let (steps, last) = steps(gfx900(), &words, (0..20_000).step_by(2));
    assert_eq!((steps, outcome(&last)), (1.0, (10, vec![])));
}

/// Each would take time in the square of its length, so the reader stops, and says so.
#[test]
fn kernels_that_overlap_reach_the_limit() {
    for count in [20_000, 80_000] {
        let (steps, last) = steps(gfx900(), &[vec![NOP; count], vec![END]].concat(), 0..count);
        assert!(steps <= 20.0, "{steps}");
        assert_eq!(last.gaps[0].kind, GapKind::Limit);
    }
}

#[test]
fn garbage_ends_within_the_limit_on_every_processor() {
    let mut random = fastrand::Rng::with_seed(2);
    for set in InstructionSet::all() {
        // One word in four is a scalar instruction that may steer, such as a branch.
        let mut word = || match random.u8(..8) {
            0 => 0xbf80_0000 | random.u32(..48) << 16 | u32::from(random.i16(-50..50) as u16),
            1 => 0xbe80_0000 | random.u32(..1 << 23),
            _ => random.u32(..),
        };
        let words: Vec<_> = (0..4_000).map(|_| word()).collect();
        let (steps, _) = steps(set, &words, 0..words.len());
        assert!(steps < 32.0, "{set:?}: {steps}");
    }
}
