//! The work that large and hostile programs take.

use super::*;
use crate::assembly::tests::assemble;

/// Reads a kernel at each of these dwords. Gives the steps that took for each dword of code, and the last usage.
fn steps(set: InstructionSet, words: &[u32], entries: impl Iterator<Item = usize>) -> (f64, Usage) {
    let code = bytes(words);
    let mut reader = Reader::new(set, &code);
    let before = reader.calls.budget.0;
    let last = entries.fold(None, |_, dword| Some(reader.usage(at(dword * 4))));
    (
        (before - reader.calls.budget.0) as f64 / words.len() as f64,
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
fn a_read_that_the_limit_left_unjudged_makes_a_gap() {
    let code = bytes(&[branch(1), NOP, read(9), END]);
    let with_budget = |steps| {
        let mut reader = Reader::new(gfx900(), &code);
        (reader.calls.budget.0, reader.calls.share_below) = (steps, 0);
        reader.usage(at(0))
    };
    assert!(with_budget(100).is_whole());
    for found in (0..100).map(with_budget) {
        let is_limited = found.gaps.iter().any(|gap| gap.kind == GapKind::Limit);
        assert!(is_limited || found.inputs.len() == 1);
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
    // A step for each instruction, and one for each call.
    assert!(steps < 1.34, "{steps}");
    assert_eq!(outcome(&last), (10, vec![]));
}

/// Reads `count` kernels, which all name v40 and nothing higher. Gives the steps for each.
fn steps_of_kernels(
    mut reader: Reader,
    entries: impl Iterator<Item = EntryPoint>,
    count: usize,
) -> usize {
    let before = reader.calls.budget.0;
    for entry in entries {
        assert_eq!(outcome(&reader.usage(entry)), (41, vec![]), "{entry:?}");
    }
    (before - reader.calls.budget.0) / count
}

/// Sixteen times the kernels take no more steps for each, in either order.
#[track_caller]
fn assert_linear(steps: impl Fn(usize, bool) -> usize) {
    for is_reversed in [false, true] {
        let [few, many] = [500, 8_000].map(|count| steps(count, is_reversed));
        assert!(
            many <= few + 1,
            "{few} steps for each of few, {many} for many"
        );
    }
}

fn in_order(count: usize, is_reversed: bool) -> impl Iterator<Item = usize> {
    (0..count).map(move |index| {
        if is_reversed {
            count - 1 - index
        } else {
            index
        }
    })
}

/// Kernel `i` enters at link `i` of a chain, whose end names v40.
#[test]
fn kernels_that_enter_a_chain_at_every_depth_take_linear_work() {
    let address = "s_getpc_b64 s[4:5]; s_add_u32 s4, s4, NEXT@rel32@lo+4; s_addc_u32 s5, s5, NEXT@rel32@hi+12";
    let (called, jumped) = ("s_call_b64 s[30:31], LINK; s_endpgm", "s_branch LINK");
    let (back, calling) = ("s_setpc_b64 s[30:31]", CALLING);
    let (cycle, last) = (calling.replace("NEXT", "f0"), "v_mov_b32 v1, v40");
    for (kernel, link, end) in [
        (called, calling, back),
        (called, calling, &cycle),
        (called, &format!("{address}; s_setpc_b64 s[4:5]"), back),
        (called, "v_mov_b32 v1, 0", back),
        (jumped, "v_mov_b32 v1, 0", "s_endpgm"),
        (
            jumped,
            "s_cbranch_scc0 NEXT; v_mov_b32 v1, v0",
            "s_cbranch_scc0 f0; s_endpgm",
        ),
        (
            jumped,
            &format!(
                "{}; s_swappc_b64 s[30:31], s[4:5]",
                address.replace("NEXT", "leaf")
            ),
            "s_endpgm",
        ),
    ] {
        assert_linear(|count, is_reversed| {
            let kernels =
                (0..count).map(|i| format!("k{i}:; {};", kernel.replace("LINK", &format!("f{i}"))));
            let links = (0..count)
                .map(|i| format!("f{i}:; {};", link.replace("NEXT", &format!("f{}", i + 1))));
            let end = format!("f{count}:; {last}; {end}; leaf:; {back}");
            let text = String::from_iter(kernels.chain(links).chain([end]));
            let assembly = assemble("gfx900", &text);
            let entry = |i| assembly.entry(&format!("k{i}"), Wave::Wave64).unwrap();
            steps_of_kernels(
                assembly.reader(),
                in_order(count, is_reversed).map(entry),
                count,
            )
        });
    }
}

#[test]
fn machine_code_that_is_entered_at_every_depth_takes_linear_work() {
    assert_linear(|count, is_reversed| {
        let code = bytes(&[vec![read(1); count], vec![write(40), END]].concat());
        let entries = in_order(count, is_reversed).map(|index| at(index * 4));
        steps_of_kernels(Reader::new(gfx900(), &code), entries, count)
    });
    assert_linear(|count, is_reversed| {
        let links = [call(1), END, NOP, call(3), END].repeat(count);
        let code = bytes(&[links, vec![NOP, NOP, write(40), RETURN]].concat());
        let entries = in_order(count, is_reversed).map(|index| at(index * 20));
        steps_of_kernels(Reader::new(gfx900(), &code), entries, count)
    });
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
