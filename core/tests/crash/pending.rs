//! The accesses that may be under way at a line, by the rules of the ISA guides on the wait counters.

use kdscope_isa::{Assembly, InstructionSet, Wave};

/// The lines that may be under way at the one marked `=>`, nearest first, and whether that line waits for each.
fn pending(processor: &str, code: &str) -> Vec<(usize, bool)> {
    let mut assembly = Assembly::new(InstructionSet::of(processor).unwrap());
    assembly.label("k");
    let (mut count, mut marked) = (0, 0);
    for statement in code.split(';').chain(["s_endpgm"]).map(str::trim) {
        if let Some(label) = statement.strip_suffix(':') {
            assembly.label(label);
            continue;
        }
        marked = if statement.starts_with("=>") {
            count
        } else {
            marked
        };
        assembly.instruction(
            count as u32 + 1,
            statement.trim_start_matches("=> "),
            &|it| it.parse().ok(),
        );
        count += 1;
    }
    let entry = assembly.entry("k", Wave::Wave64).unwrap();
    let accesses = assembly
        .reader()
        .listing(entry)
        .pending_accesses(marked)
        .unwrap();
    accesses.iter().map(|it| (it.line, it.is_awaited)).collect()
}

const LOAD: &str = "global_load_dword v1, v[2:3], off";
const STORE: &str = "global_store_dword v[2:3], v1, off";
const SCALAR: &str = "s_load_dword s4, s[0:1], 0";

#[test]
fn a_wait_leaves_so_many_of_the_last_accesses_open() {
    let three = format!("{LOAD}; {LOAD}; {LOAD}");
    assert_eq!(
        pending("gfx900", &format!("{three}; => s_waitcnt vmcnt(1)")),
        [(2, false), (1, true), (0, true)]
    );
    assert_eq!(
        pending(
            "gfx900",
            &format!("{three}; s_waitcnt vmcnt(1); => s_nop 0")
        ),
        [(2, false)]
    );
    assert_eq!(
        pending(
            "gfx900",
            &format!("{three}; s_waitcnt vmcnt(0); => s_nop 0")
        ),
        []
    );
    assert_eq!(
        pending("gfx900", &format!("=> {LOAD}; {LOAD}")),
        [(0, false)]
    );
}

#[test]
fn scalar_loads_return_in_any_order_and_lds_cannot_fault() {
    let both = format!("{SCALAR}; {SCALAR}; ds_read_b32 v1, v0");
    assert_eq!(
        pending(
            "gfx900",
            &format!("{both}; s_waitcnt lgkmcnt(1); => s_nop 0")
        ),
        [(1, false), (0, false)]
    );
    assert_eq!(
        pending(
            "gfx900",
            &format!("{both}; {LOAD}; s_waitcnt lgkmcnt(0); => s_nop 0")
        ),
        [(3, false)]
    );
}

#[test]
fn stores_have_their_own_counter_from_gfx10() {
    let code = format!("{STORE}; {LOAD}; s_waitcnt vmcnt(0); => s_nop 0");
    assert_eq!(pending("gfx900", &code), []);
    assert_eq!(pending("gfx1030", &code), [(0, false)]);
    assert_eq!(
        pending("gfx1030", &format!("{STORE}; => s_waitcnt_vscnt null, 0")),
        [(0, true)]
    );
    let split = "global_store_b32 v[2:3], v1, off; global_load_b32 v1, v[2:3], off; s_load_b32 s4, s[0:1], 0";
    for (wait, left) in [
        ("storecnt 0", [2, 1]),
        ("loadcnt 0", [2, 0]),
        ("loadcnt_dscnt 1", [2, 0]),
        ("kmcnt 0", [1, 0]),
    ] {
        assert_eq!(
            pending("gfx1200", &format!("{split}; s_wait_{wait}; => s_nop 0")),
            left.map(|it| (it, false))
        );
    }
}

#[test]
fn an_access_counts_if_any_path_leaves_it_open() {
    let skipped = format!("{LOAD}; s_cbranch_scc0 past; s_waitcnt vmcnt(0); past:; => s_nop 0");
    assert_eq!(pending("gfx900", &skipped), [(0, false)]);
    let looped = format!("again:; => s_nop 0; {STORE}; s_cbranch_scc0 again; {LOAD}");
    assert_eq!(pending("gfx900", &looped), [(1, false)]);
}
