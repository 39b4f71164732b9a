//! What the Code view says of a kernel: why, what is live, search, and two builds side by side.

use kdscope_binary::{Detail, Item, Scan};
use kdscope_model::analysis::occupancy;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::{CodeDetail, Listing, Outline, align};
use kdscope_present::{self as present, Trace};
use kdscope_text::{self as text, Options};

const ASSEMBLY: &str = include_str!("../fixtures/binaries/loops.s");

fn compiled(index: usize) -> (Descriptor, Listing) {
    let file = include_bytes!("../fixtures/binaries/loops.co");
    let mut items = Scan::new(file.len() as u64, Detail::Full)
        .with_debug_info()
        .over(file);
    let Some(Item::Object(mut object)) = items.next() else {
        panic!("loops.co is a code object")
    };
    (object.described(index), object.listing(index).unwrap())
}

fn written(body: &str) -> Listing {
    let source = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\nk:\n{body}\ns_endpgm\n.amdhsa_kernel k
        .amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 16\n.end_amdhsa_kernel"
    );
    let mut options = Options::default();
    options.code_detail = CodeDetail::Listing;
    let descriptor = text::read(&source, &options).unwrap().descriptors.remove(0);
    Listing::clone(descriptor.code_extras().unwrap().listing.as_ref().unwrap())
}

/// How often the compiler's comments have this word in the loop of `spilling`.
fn in_compiled_loop(word: &str) -> usize {
    let (_, rest) = ASSEMBLY.split_once("\n.LBB0_2:").unwrap();
    rest.split_once(" .LBB0_2").unwrap().0.matches(word).count()
}

#[test]
fn a_kernel_that_its_launch_bound_makes_spill_is_not_told_to_cut_registers() {
    let (descriptor, _) = compiled(0);
    let [spills, reloads] = ["Spill", "Reload"].map(in_compiled_loop);
    assert_eq!(
        present::why(&descriptor).unwrap().to_string(),
        format!(
            "Why 128 VGPRs: work-groups of 1024 cap them at 128, and the loop at line 11 needs more, \
             so it has {spills} spills and {reloads} reloads. A launch bound of 512 would allow 256."
        )
    );
    assert!(occupancy(&descriptor).unwrap().cuts.is_empty());
    assert!(
        super::tiles(&descriptor)
            .iter()
            .any(|it| it.starts_with("Spills: "))
    );
}

#[test]
fn a_small_kernel_costs_no_wave() {
    let why = present::why(&compiled(1).0).unwrap();
    assert!(!why.is_costly);
    assert_eq!(why.remedy, "They cost no wave.");
}

#[test]
fn the_outline_nests_loops_and_has_called_functions() {
    let outline = Outline::of(&compiled(1).1);
    let titles = Vec::from_iter(outline.parts.iter().map(present::part_title));
    assert_eq!(
        titles[1..],
        ["loop at loops.cl:26", "loop at loops.cl:28", "twice"]
    );
    assert!(outline.parts[1].instructions > outline.parts[2].instructions);
    assert_eq!(outline.total.instructions as usize, outline.lines);
}

#[test]
fn the_groups_of_live_values_add_up_and_the_sums_lead_at_the_peak() {
    let (_, listing) = compiled(0);
    for (index, line) in listing.lines.iter().enumerate().step_by(7) {
        let groups = present::live_groups(&listing, index);
        let sum: usize = groups.iter().map(|it| it.count).sum();
        assert_eq!(Some(sum as u16), line.live_vgprs, "{}", line.text);
    }
    let (_, peak) = Outline::of(&listing).heaviest_loop().unwrap().peak.unwrap();
    assert_eq!(
        present::live_groups(&listing, peak)[0].origin,
        "loops.cl:14"
    );
}

#[test]
fn a_trace_follows_one_value_and_not_the_registers_next() {
    let listing = written(
        "v_mov_b32 v1, 1\nv_add_u32 v2, v1, v1\nv_mov_b32 v1, 2\nv_add_u32 v3, v1, v2\nv_add_u32 v3, v1, v0",
    );
    let trace = |line: usize, operand: usize| {
        let spans = listing.lines[line]
            .spans
            .iter()
            .filter(|it| it.registers().is_some());
        let found = Trace::of(&listing, line, *spans.clone().nth(operand).unwrap()).unwrap();
        (found.writes, found.reads, found.is_from_start)
    };
    assert_eq!(trace(1, 1), (vec![0], vec![1], false));
    assert_eq!(trace(2, 0), (vec![2], vec![3, 4], false));
    assert_eq!(trace(4, 2), (vec![], vec![4], true));
}

#[test]
fn search_finds_a_register_in_a_tuple_a_mnemonic_and_a_place() {
    let listing =
        written("v_mov_b32 v12, 1\nglobal_load_dwordx2 v[1:2], v[4:5], off\nv_mov_b32 v3, v1");
    let found = |text| present::search(&listing, text);
    assert_eq!([found("v1"), found(" V1 "), found("v[0:1]")], [[1, 2]; 3]);
    assert_eq!(
        [found("V_MOV"), found("line 4"), found("v9"), found("")],
        [vec![0, 2], vec![1], vec![], vec![]]
    );
    let (_, listing) = compiled(0);
    let line = &listing.lines[40];
    let (offset, address) = (line.offset.unwrap(), line.address.unwrap());
    for text in [
        format!("+{offset:#x}"),
        format!("+{:#X}", offset + 1),
        format!("{address:012X}:"),
    ] {
        assert_eq!(present::search(&listing, &text), [40], "{text}");
    }
}

#[test]
fn alignment_ignores_registers_numbers_and_offsets_but_not_constants() {
    let old = written(
        "global_load_dword v1, v[2:3], off offset:4\ns_cbranch_scc0 .L1\nv_mov_b32 v1, 1\n.L1:\nv_mul_f32 v1, v1, v1",
    );
    let new = written(
        "global_load_dword v5, v[6:7], off\ns_cbranch_scc0 .L9\nv_mov_b32 v5, 2\ns_nop 0\n.L9:\nv_mul_f32 v4, v5, v5",
    );
    let rows = align([&old, &new])
        .into_iter()
        .map(|it| (it.lines, it.is_same));
    assert_eq!(
        Vec::from_iter(rows),
        [
            ([Some(0), Some(0)], true),
            ([Some(1), Some(1)], true),
            ([Some(2), Some(2)], false),
            ([None, Some(3)], false),
            ([Some(3), Some(4)], true),
            ([Some(4), Some(5)], true),
        ]
    );
}

#[test]
fn alignment_has_every_line_of_both_sides_once_and_in_order() {
    let long = written(&"v_mov_b32 v1, 0\ns_nop 1\nv_add_u32 v1, v1, v0\n".repeat(1500));
    let all = [compiled(0).1, compiled(1).1, long];
    for (old, new) in [(0, 1), (1, 2), (2, 0), (2, 2)] {
        let rows = align([&all[old], &all[new]]);
        for (side, own) in [old, new].into_iter().enumerate() {
            let lines = rows.iter().filter_map(|it| it.lines[side]);
            assert!(lines.eq(0..all[own].lines.len() as u32));
        }
        assert_eq!(rows.iter().all(|it| it.is_same), old == new);
    }
}

#[test]
fn a_copy_counts_for_what_wrote_its_original() {
    let listing =
        written("v_mul_f32 v1, v0, v0\nv_mov_b32 v2, v1\nv_mov_b32 v3, 7\nv_add_f32 v0, v2, v3");
    let groups = present::live_groups(&listing, 3)
        .into_iter()
        .map(|it| (it.origin, it.line));
    assert_eq!(
        Vec::from_iter(groups),
        [("v_mov_b32".into(), Some(2)), ("v_mul_f32".into(), Some(0))]
    );
}
