//! Code that is read in shared pieces, against the same code read in one.

use alloc::collections::BTreeSet;

use super::*;

/// The kernel at each dword, from a reader that leaves all that it has seen to tails.
fn in_pieces(words: &[u32]) -> Vec<Usage> {
    let code = bytes(words);
    let mut reader = Reader::new(gfx900(), &code);
    reader.calls.share_below = usize::MAX;
    Vec::from_iter((0..words.len()).map(|index| reader.usage(at(index * 4))))
}

fn read_registers(usage: &Usage) -> Vec<u16> {
    let reads = usage.inputs.iter();
    let mut registers = Vec::from_iter(reads.map(|it| it.register.first));
    registers.sort_unstable();
    registers
}

#[test]
fn a_read_in_a_tail_counts_for_each_kernel_that_does_not_write_first() {
    let words = [
        &[write(1); 20][..],
        &[NOP; 20],
        &[branch(1), NOP, read(1), write(1), END],
    ]
    .concat();
    for (index, usage) in in_pieces(&words).iter().enumerate().take(43) {
        let expected: &[u16] = if index < 20 { &[] } else { &[1] };
        assert_eq!(read_registers(usage), expected, "{index}");
    }
}

#[test]
fn seeded_programs_use_the_same_and_lack_no_register_that_they_have() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let length = random.i16(1..40);
        let word = |index: i16| match random.u8(..20) {
            0..7 => write(random.u32(1..8)),
            7..14 => read(random.u32(1..8)),
            14..18 => branch(random.i16(0..=length) - index - 1),
            18 => jump(random.i16(0..=length) - index - 1),
            _ => END,
        };
        let words: Vec<_> = (0..length).map(word).chain([END]).collect();
        let code = bytes(&words);
        for (index, pieces) in in_pieces(&words).iter().enumerate() {
            let whole = Reader::new(gfx900(), &code).usage(at(index * 4));
            assert_eq!(outcome(pieces), outcome(&whole), "{index} of {words:x?}");
            assert_eq!(pieces.extent, whole.extent, "{index} of {words:x?}");
            for input in &pieces.inputs {
                let to = index.wrapping_add_signed(input.at.offset as isize / 4);
                let states = states(&words, index, write(input.register.first.into()));
                assert!(states.contains(&(to, false)), "{index} of {words:x?}");
            }
        }
    }
}

/// Each dword that a path from `entry` comes to, with whether it has met `writing`.
fn states(words: &[u32], entry: usize, writing: u32) -> BTreeSet<(usize, bool)> {
    let (mut found, mut open) = (BTreeSet::new(), vec![(entry, false)]);
    while let Some((index, was_written)) = open.pop() {
        let word = words[index];
        if !found.insert((index, was_written)) || word == END {
            continue;
        }
        let (kind, is_written) = (word & 0xffff_0000, was_written || word == writing);
        if kind != jump(0) {
            open.push((index + 1, is_written));
        }
        if kind == jump(0) || kind == branch(0) {
            open.push((
                (index + 1).wrapping_add_signed((word as i16).into()),
                is_written,
            ));
        }
    }
    found
}
