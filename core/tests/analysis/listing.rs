//! Values in the descriptor's terms, and the limits of a listing.

use kdscope_isa::{Assembly, DwarfError, File, InstructionSet, Registers, SourceLines, Wave};
use kdscope_link::{self as link, View};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::listing::{CodeDetail, NamedValue, ValueNames};
use kdscope_text::{self as text, Options};

/// A kernel with the kernarg pointer in s[0:1] and the work-group's id in s2.
fn kernel(processor: &str, body: &str) -> Descriptor {
    let source = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"\nk:\n{body}\ns_endpgm\n.amdhsa_kernel k
        .amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 16\n.end_amdhsa_kernel"
    );
    let mut options = Options::default();
    options.code_detail = CodeDetail::Listing;
    text::read(&source, &options).unwrap().descriptors.remove(0)
}

#[test]
fn values_are_named_by_what_the_descriptor_fills() {
    let body = [
        "s_add_u32 s4, s0, 16",
        "s_load_dword s5, s[0:1], 8",
        "v_lshlrev_b32 v1, 2, v0",
        "s_mov_b32 s6, 7",
        "s_cmp_eq_u32 s4, s5",
        "v_add_u32 v2, s2, v1",
        "s_mov_b32 s7, s6",
        "s_endpgm",
    ];
    let descriptor = kernel("gfx900", &body.join("\n"));
    let mut assembly = Assembly::new(InstructionSet::of("gfx900").unwrap());
    assembly.label("k");
    for (number, line) in (1..).zip(body) {
        assembly.instruction(number, line, &|text| text.parse().ok());
    }
    let entry = descriptor.starting(assembly.entry("k", Wave::Wave64).unwrap());
    let values = assembly.reader().listing(entry).values().unwrap();
    let names = ValueNames::of(&descriptor);
    let name =
        |line, file, number| names.name(&values.of(line, Registers::new(file, number, 1)).unwrap());
    assert_eq!(
        name(4, File::Sgpr, 4),
        Some(NamedValue::KernargPointer(16..=16))
    );
    assert_eq!(name(4, File::Sgpr, 5), Some(NamedValue::Argument(8, 0..=0)));
    assert_eq!(
        name(5, File::Sgpr, 2),
        Some(NamedValue::Starting("work-group id X".into(), 0..=0))
    );
    assert_eq!(
        name(5, File::Vgpr, 1),
        Some(NamedValue::MadeFrom(vec!["work-item id X".into()]))
    );
    assert_eq!(name(6, File::Sgpr, 6), None);
}

#[test]
fn a_load_reads_arguments_only_through_the_kernarg_pointer() {
    let body = "s_load_dwordx2 s[4:5], s[0:1], 0x4\ns_load_dword s6, s[4:5], 0x0\ns_load_dword s6, s[0:1], s2
        s_mov_b32 s1, 0\ns_load_dword s6, s[0:1], 0x0";
    // Before gfx8, the offset counts dwords.
    for (processor, bytes) in [("gfx700", 16..24), ("gfx900", 4..12)] {
        let descriptor = kernel(processor, body);
        let listing = descriptor.code_extras().unwrap().listing.as_ref().unwrap();
        let loaded = listing.lines.iter().filter_map(|line| line.kernarg.clone());
        assert_eq!(Vec::from_iter(loaded), [bytes]);
    }
}

#[test]
fn a_link_cuts_only_a_text_that_no_instruction_has_and_shows_the_cut() {
    let shared = |length: usize| {
        let file = kdscope_binary::read(include_bytes!("../fixtures/binaries/faults.co"));
        let mut descriptor = file.descriptors().next().unwrap().clone();
        let usage = std::sync::Arc::make_mut(&mut descriptor.facts.code.as_mut().unwrap().usage);
        usage.highest_vgpr.as_mut().unwrap().at.text = "v".repeat(length);
        let view = link::decode(&link::encode(&View::new(descriptor)).unwrap()).unwrap();
        let highest = view.shown.descriptor.code().unwrap().highest_vgpr.clone();
        highest.unwrap().at.text
    };
    assert_eq!(shared(400), "v".repeat(400));
    assert!(shared(5000).ends_with("v…") && shared(5000).len() <= 512);
}

/// A unit of DWARF 4 whose abbreviations are the first.
fn unit(entries: &[u8]) -> Vec<u8> {
    let length = (entries.len() as u32 + 7).to_le_bytes();
    [&length[..], &[4, 0, 0, 0, 0, 0, 8], entries].concat()
}

fn refusal(abbreviations: &[u8], units: &[u8]) -> Option<DwarfError> {
    let section = |name: &str| match name {
        ".debug_abbrev" => abbreviations,
        ".debug_info" => units,
        _ => &[],
    };
    SourceLines::new(section).err()
}

#[test]
fn dwarf_that_is_too_deep_or_too_much_work_is_refused() {
    // A compilation unit and an inlined call, each with children and no attributes.
    let abbreviations = [1, 0x11, 1, 0, 0, 2, 0x1d, 1, 0, 0, 0];
    let nest = |depth| unit(&[vec![1], vec![2; depth], vec![0; depth + 1]].concat());
    assert_eq!(refusal(&abbreviations, &nest(100)), None);
    assert_eq!(
        refusal(&abbreviations, &nest(100_000)),
        Some(DwarfError::EntryLimit)
    );
    // Each unit parses the same long table again.
    let long = [
        &[1, 0x11, 0, 0, 0, 2, 0x34, 0][..],
        &[0x3f, 0x19].repeat(10_000),
        &[0; 3],
    ]
    .concat();
    assert_eq!(refusal(&long, &unit(&[1])), None);
    assert_eq!(
        refusal(&long, &unit(&[1]).repeat(10_000)),
        Some(DwarfError::WorkLimit)
    );
}
