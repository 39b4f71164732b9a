//! Seeded graphs against plain searches, and graphs that are made to be costly.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;

use super::{listing, live};
use crate::Listing;

const REGISTERS: u8 = 5;

/// A statement of a seeded program. Each can fall through, so that all are listed, and an `s_endpgm` follows the last.
#[derive(Clone, Copy)]
enum Statement {
    Branch(usize),
    Move { to: u8, from: u8 },
}

struct Program(Vec<Statement>);

impl Program {
    fn seeded(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let count = random.usize(1..40);
        let statement = |_| match random.bool() {
            true => Statement::Branch(random.usize(..=count)),
            false => Statement::Move {
                to: random.u8(..REGISTERS),
                from: random.u8(..REGISTERS),
            },
        };
        Self((0..count).map(statement).collect())
    }

    fn listing(&self) -> Listing {
        let each = self.0.iter().enumerate().map(|(line, it)| match it {
            Statement::Branch(target) => format!("l{line}:; s_cbranch_scc0 l{target};"),
            Statement::Move { to, from } => format!("l{line}:; s_mov_b32 s{to}, s{from};"),
        });
        let text = format!("{} l{}:; s_endpgm", String::from_iter(each), self.0.len());
        listing("gfx942", &text)
    }

    fn successors(&self, line: usize) -> Vec<usize> {
        match self.0.get(line) {
            Some(&Statement::Branch(target)) => vec![line + 1, target],
            Some(_) => vec![line + 1],
            None => vec![],
        }
    }

    /// The lines at the ends of the paths from `starts` that go on only from lines that `passes` accepts.
    fn reached(&self, mut starts: Vec<usize>, passes: impl Fn(usize) -> bool) -> BTreeSet<usize> {
        let mut seen = BTreeSet::new();
        while let Some(line) = starts.pop() {
            if seen.insert(line) && passes(line) {
                starts.extend(self.successors(line));
            }
        }
        seen
    }

    /// The lines that share a cycle with `line`, on paths that avoid `without`.
    fn cycle(&self, line: usize, without: &[usize]) -> BTreeSet<usize> {
        let onward = |from| self.reached(self.successors(from), |it| !without.contains(&it));
        let mut cycle = onward(line);
        cycle.retain(|&it| !without.contains(&it) && onward(it).contains(&line));
        cycle
    }

    fn is_live(&self, line: usize, register: u8) -> bool {
        let moves = |line: usize| match self.0.get(line) {
            Some(&Statement::Move { to, from }) => Some((to, from)),
            _ => None,
        };
        let reached = self.reached(vec![line], |it| moves(it).is_none_or(|it| it.0 != register));
        reached
            .into_iter()
            .filter_map(moves)
            .any(|it| it.1 == register)
    }
}

/// A loop is all that shares a cycle with its header, once the headers of the loops around it are taken away.
#[test]
fn loops_are_the_cycles_of_seeded_graphs() {
    let (mut nested, mut irreducible) = (0, 0);
    for seed in 0..300 {
        let program = Program::seeded(seed);
        let listing = program.listing();
        let loops = listing.loops();
        let outward = |own| core::iter::successors(own, |&it: &usize| loops[it].parent);
        let headers = |own| Vec::from_iter(outward(own).map(|it| loops[it].header));
        let lines = || {
            listing
                .lines()
                .iter()
                .map(|it| it.innermost_loop)
                .enumerate()
        };
        for (index, own) in loops.iter().enumerate() {
            let inside = lines().filter(|it| outward(it.1).any(|it| it == index));
            let inside = BTreeSet::from_iter(inside.map(|it| it.0));
            assert_eq!(
                inside,
                program.cycle(own.header, &headers(own.parent)),
                "{seed}"
            );
            assert_eq!(own.depth as usize, headers(Some(index)).len(), "{seed}");
            let outside = lines().map(|it| it.0).filter(|it| !inside.contains(it));
            let mut entries = outside.flat_map(|it| program.successors(it));
            let has_side_entry = entries.any(|it| it != own.header && inside.contains(&it));
            assert_eq!(own.is_irreducible, has_side_entry, "{seed}");
            nested += usize::from(own.depth > 1);
            irreducible += usize::from(has_side_entry);
        }
        for (line, own) in lines().filter(|&(line, own)| !headers(own).contains(&line)) {
            assert!(
                program.cycle(line, &headers(own)).is_empty(),
                "{seed}: a loop is missed"
            );
        }
    }
    assert!(nested > 100 && irreducible > 100);
}

/// The search for writers shares no code with the ranges.
#[test]
fn a_live_range_has_every_writer_of_its_register() {
    for seed in 0..100 {
        let listing = Program::seeded(seed).listing();
        let ranges = listing.live_ranges().unwrap();
        for line in 0..listing.lines().len() {
            let is_here =
                |it: &&crate::LiveRange| it.lines.iter().any(|it| it.contains(&(line as u32)));
            let here = Vec::from_iter(ranges.iter().filter(is_here));
            let mut values = listing.live_values(line).unwrap();
            values.retain(|it| it.register.file == crate::File::Sgpr);
            assert_eq!(here.len(), values.len(), "{seed}, line {line}");
            for value in values {
                let range = here
                    .iter()
                    .find(|it| it.register == value.register)
                    .unwrap();
                assert!(
                    value
                        .writers
                        .iter()
                        .all(|&it| range.writes.contains(&(it as u32))),
                    "{seed}"
                );
                assert!(range.is_from_start || !value.is_from_start, "{seed}");
            }
        }
    }
}

#[test]
fn a_register_that_is_used_twice_has_two_ranges_and_a_result_comes_back_from_a_call() {
    let text = "v_mov_b32 v1, 1; v_mov_b32 v2, v1; v_mov_b32 v1, 2; s_call_b64 s[30:31], f; v_mov_b32 v3, v1; s_endpgm; \
        f:; v_add_u32 v1, 1, v1; s_setpc_b64 s[30:31]";
    let mut ranges = listing("gfx942", text).live_ranges().unwrap();
    ranges.retain(|it| it.register == crate::Registers::new(crate::File::Vgpr, 1, 1));
    let uses = Vec::from_iter(ranges.iter().map(|it| (&it.writes[..], &it.reads[..])));
    assert_eq!(uses, [(&[0][..], &[1][..]), (&[2], &[6]), (&[6], &[4])]);
}

#[test]
fn live_registers_are_those_that_a_search_finds_read() {
    for seed in 0..300 {
        let program = Program::seeded(seed);
        let listing = program.listing();
        let counts = listing.live_counts().unwrap();
        for (line, found) in live(&listing).into_iter().enumerate() {
            let expected = (0..REGISTERS).filter(|&it| program.is_live(line, it));
            let expected = Vec::from_iter(expected.map(|it| format!("s{it}")));
            assert_eq!(found, expected.join(" "), "{seed}, line {line}");
            assert_eq!(usize::from(counts[line].sgprs), expected.len());
        }
    }
}

const BLOCKS: usize = 100_000;

/// Runs each analysis on code that keeps v0 to its end. With quadratic work, none would finish.
fn analyse(blocks: impl Iterator<Item = String>) -> Listing {
    let text = String::from_iter(blocks) + "scratch_store_dword off, v0, off; s_endpgm";
    let listing = listing("gfx942", &text);
    assert_eq!(listing.lines().len(), BLOCKS + 2);
    if let Ok(counts) = listing.live_counts() {
        assert!(counts[..=BLOCKS].iter().all(|it| it.vgprs == 1));
    }
    if let Ok(values) = listing.live_values(BLOCKS) {
        assert!(values.iter().all(|it| it.is_from_start));
    }
    if let Ok(spills) = listing.spills(None) {
        assert!(spills.iter().all(Option::is_none));
    }
    listing
}

#[test]
fn a_deep_nest_ends() {
    let headers = (0..BLOCKS / 2).map(|it| format!("l{it}:; s_nop 0;"));
    let latches = (0..BLOCKS / 2)
        .rev()
        .map(|it| format!("s_cbranch_scc0 l{it};"));
    let listing = analyse(headers.chain(latches));
    let depths = listing.loops().iter().map(|it| it.depth as usize);
    assert!(depths.eq(1..=BLOCKS / 2));
}

#[test]
fn a_large_irreducible_graph_ends() {
    let mut random = Rng::with_seed(22);
    let block = |it| format!("l{it}:; s_cbranch_scc0 l{};", random.usize(..BLOCKS));
    let listing = analyse((0..BLOCKS).map(block));
    assert!(listing.loops().iter().any(|it| it.is_irreducible));
}
