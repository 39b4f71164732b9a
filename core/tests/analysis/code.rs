//! Descriptors against their code. `fixtures/sources/faults.s` holds the instructions that are cited here.

use kdscope_binary::{Detail, Item, Scan};
use kdscope_link::{self as link, View};
use kdscope_model::analysis::{Severity, starting_registers};
use kdscope_model::descriptor::NoCode;
use kdscope_present::{SpanKind, allocation, coverage, resource_use};

use crate::*;

const RELOCATABLE: &[u8] = include_bytes!("../fixtures/binaries/faults.o");
const LINKED: &[u8] = include_bytes!("../fixtures/binaries/faults.co");
const XNACK_BAD: &[u8] = include_bytes!("../../../static/examples/xnack-bad.o");
const XNACK_GOOD: &[u8] = include_bytes!("../../../static/examples/xnack-good.o");
const KERNARG_POINTER: &str = "kernel_code_properties.enable_sgpr_kernarg_segment_ptr";

fn named(file: &[u8], name: &str) -> Descriptor {
    let contents = binary::read(file);
    contents
        .descriptors()
        .find(|it| it.facts.name == name)
        .unwrap()
        .clone()
}

/// Each finding's severity and id, and its first instruction with its offset.
fn proofs(descriptor: &Descriptor) -> Vec<String> {
    let findings = check(descriptor).into_iter();
    findings
        .map(|finding| {
            let at = &finding.instructions[0];
            assert!(
                finding
                    .message
                    .contains(&format!("\"{}\" at +{:#x}", at.text, at.offset))
            );
            format!(
                "{} {}: {} {}",
                finding.severity.name(),
                finding.id,
                at.offset,
                at.text
            )
        })
        .collect()
}

#[test]
fn each_fault_is_proved_by_its_instruction_and_cured_by_its_fixes() {
    let cases: [(&str, &[&str]); 6] = [
        ("sound", &[]),
        ("caller", &[]),
        (
            "too_few",
            &[
                "error vgpr-shortfall: 4 v_mov_b32_e32 v13, s20",
                "error sgpr-shortfall: 0 s_mov_b32 s20, 3",
                "note accum-overlap: 4 v_mov_b32_e32 v13, s20",
            ],
        ),
        ("under_vcc", &["error sgpr-shortfall: 0 s_mov_b32 s14, 0"]),
        (
            "agpr_past",
            &["error vgpr-shortfall: 0 v_accvgpr_write_b32 a8, 0"],
        ),
        (
            "no_scratch",
            &[
                "error scratch-disabled: 0 scratch_store_dword off, v0, off",
                "error stack-overrun: 0 scratch_store_dword off, v0, off",
            ],
        ),
    ];
    for file in [RELOCATABLE, LINKED] {
        for (name, expected) in cases {
            let mut kernel = named(file, name);
            assert_eq!(proofs(&kernel), expected);
            for _ in expected {
                kernel = fixed(&kernel);
            }
            assert_eq!(found(&kernel), [""; 0], "{name}");
        }
    }
}

#[test]
fn a_call_into_another_section_is_followed_before_and_after_linking() {
    for file in [RELOCATABLE, LINKED] {
        let caller = named(file, "caller");
        let code = caller.code().unwrap();
        assert_eq!((code.vgprs(), code.sgprs(), code.is_whole()), (8, 8, true));
    }
}

#[test]
fn the_bit_that_would_fill_a_register_is_named() {
    let unset = named(LINKED, "unset");
    assert_eq!(
        proofs(&unset),
        ["error unset-input: 4 v_mov_b32_e32 v1, s3"]
    );
    let finding = check(&unset).remove(0);
    assert_eq!(
        finding.field.unwrap(),
        "compute_pgm_rsrc2.enable_sgpr_workgroup_id_y"
    );
    let mut kernel = named(LINKED, "sound");
    kernel.set("kernarg_size", 8).unwrap();
    kernel.set(KERNARG_POINTER, 0).unwrap();
    assert_eq!(
        proofs(&kernel),
        ["error unset-input: 0 s_load_dwordx2 s[4:5], s[0:1], 0x0"]
    );
    assert_eq!(check(&kernel)[0].field.as_deref(), Some(KERNARG_POINTER));
}

/// LLVM review D145401: the same code, with SGPR field 1 from llc 14 and 2 from its assembler.
#[test]
fn the_xnack_bug_is_an_error_with_proof() {
    let (mut bad, good) = (first_in(XNACK_BAD), first_in(XNACK_GOOD));
    assert_eq!(
        proofs(&bad),
        ["error xnack-sgpr-margin: 0 s_mov_b32 s12, 1"]
    );
    assert_eq!(found(&good), [""; 0]);
    assert_eq!(fixed(&bad).bytes(), good.bytes());
    let spans = allocation(&bad).remove(1).spans;
    let of_kind = |kind| {
        Vec::from_iter(
            spans
                .iter()
                .filter(|it| it.kind == kind)
                .map(|it| (it.registers.start, it.label)),
        )
    };
    assert_eq!(
        of_kind(SpanKind::Reserved),
        [(14, "VCC"), (12, "XNACK mask")]
    );
    assert_eq!(of_kind(SpanKind::Collision), [(12, "collision")]);
    bad.target = "gfx90a:xnack-".parse().unwrap();
    assert_eq!(found(&bad), [""; 0]);
}

#[test]
fn metadata_that_overstates_counts_only_as_far_as_the_code_is_unread() {
    let overstating = |name| {
        let mut kernel = named(LINKED, name);
        (metadata(&mut kernel).vgprs, metadata(&mut kernel).sgprs) = (Some(64), Some(96));
        kernel
    };
    let severities =
        |kernel: &Descriptor| Vec::from_iter(check(kernel).iter().map(|it| it.severity));
    let (mut whole, partial) = (overstating("sound"), overstating("indexed"));
    assert_eq!(severities(&whole), []);
    assert_eq!(severities(&partial), [Severity::Warning; 2]);
    whole.facts.code = None;
    assert_eq!(severities(&whole), [Severity::Error; 2]);
}

#[test]
fn the_coverage_says_what_was_read() {
    let (whole, partial) = (
        coverage(&named(LINKED, "sound")),
        coverage(&named(LINKED, "indexed")),
    );
    assert!(whole.is_whole && whole.summary.contains("All of the code"));
    assert!(!partial.is_whole && partial.summary.contains("Part of the code"));
    assert!(
        partial.gaps[0]
            .0
            .contains("at +0x0 reaches VGPRs by an index")
    );
    assert_eq!(resource_use(&named(LINKED, "indexed"))[0].code, "≥ 2");
    assert!(
        coverage(&edited("gfx942", &[]))
            .summary
            .contains("not against the code")
    );
}

#[test]
fn code_metadata_and_descriptor_stand_side_by_side() {
    let rows = resource_use(&first_in(XNACK_BAD));
    let sgprs = rows.iter().find(|row| row.label == "SGPRs").unwrap();
    assert_eq!(
        [&sgprs.code, &sgprs.metadata, &sgprs.descriptor],
        ["13 + 4 reserved", "15", "16"]
    );
}

#[test]
fn code_stops_counting_when_an_edit_makes_it_another_kernels() {
    let mut kernel = named(LINKED, "too_few");
    kernel.target = "gfx1100".parse().unwrap();
    assert_eq!(kernel.code(), Err(NoCode::OtherProcessor("gfx942")));
    let mut kernel = named(LINKED, "too_few");
    kernel.set(ENTRY, kernel.get(ENTRY).unwrap() + 256).unwrap();
    assert_eq!(kernel.code(), Err(NoCode::OtherEntry));
    assert_eq!(found(&kernel), [""; 0]);
    let mut kernel = named(LINKED, "sound");
    kernel
        .set("kernarg_preload.kernarg_preload_spec_length", 1)
        .unwrap();
    assert_eq!(kernel.code(), Err(NoCode::PreloadEntry));
}

#[test]
fn no_finding_gives_comfort_that_another_takes_away() {
    let mut kernel = first_in(XNACK_BAD);
    kernel.set(SGPRS, 0).unwrap();
    assert_eq!(found(&kernel), ["xnack-sgpr-margin", "sgpr-shortfall"]);
    assert!(!check(&kernel)[1].message.contains("Nothing collides"));

    // It names v9 and indexes. Field 0 grants 8 VGPRs, which gfx1100 rounds up to 24 in wave32.
    let mut kernel = first_in(include_bytes!("../fixtures/binaries/long.hipfb"));
    kernel.set(VGPRS, 0).unwrap();
    assert!(check(&kernel)[0].message.contains("names v9"));
    kernel.facts.metadata.get_or_insert_default().vgprs = Some(64);
    assert!(
        check(&kernel)[0]
            .message
            .contains("says that the code uses 64")
    );
}

#[test]
fn an_unknown_word_is_listed_and_data_is_not_read_as_code() {
    let at = |word: u32| {
        RELOCATABLE
            .windows(4)
            .position(|it| it == word.to_le_bytes())
    };
    let mut file = RELOCATABLE.to_vec();
    // `v_mov_b32_e32 v13, s20` of too_few.
    file[at(0x7e1a_0214).unwrap()..][..4].fill(0xff);
    let listed = binary::read(&file).objects[0].listing(1).unwrap().lines;
    assert_eq!(
        (listed[1].offset, &*listed[1].text),
        (Some(4), ".long 0xffffffff")
    );

    // Here `.rodata` lies between two executable sections. Without their relocations, the entries point into it.
    let mut file = RELOCATABLE.to_vec();
    let headers = u64::from_le_bytes(file[40..48].try_into().unwrap()) as usize;
    for header in file[headers..].chunks_exact_mut(64).filter(|it| it[4] == 4) {
        header[4] = 0;
    }
    assert_eq!(named(&file, "sound").code(), Err(NoCode::NotRead));
}

#[test]
fn a_starting_register_knows_its_first_use() {
    let map = starting_registers(&named(LINKED, "sound"));
    let uses = map
        .iter()
        .map(|it| (&*it.register, it.first_use.as_ref().unwrap().offset));
    assert_eq!(
        Vec::from_iter(uses),
        [("s[0:1]", 0), ("s2", 8), ("v0[9:0]", 16)]
    );
}

#[test]
fn a_link_carries_the_summary_and_so_the_findings() {
    for kernel in binary::read(LINKED).descriptors() {
        let fragment = link::encode(&View::new(kernel.clone())).unwrap();
        assert!(fragment.len() < 600, "{fragment}");
        assert_eq!(link::decode(&fragment).unwrap().shown.descriptor, *kernel);
    }
}

#[test]
fn every_layout_with_code_has_it_read() {
    let files: [&[u8]; 6] = [
        include_bytes!("../fixtures/binaries/v2.o"),
        include_bytes!("../fixtures/binaries/v3.o"),
        include_bytes!("../fixtures/binaries/mesa-kernel.o"),
        include_bytes!("../fixtures/binaries/mesa.o"),
        include_bytes!("../fixtures/binaries/pal.o"),
        include_bytes!("../fixtures/binaries/pal-v3.o"),
    ];
    for descriptor in files
        .iter()
        .flat_map(|file| Vec::from_iter(binary::read(file).descriptors().cloned()))
    {
        assert!(descriptor.code().is_ok(), "{}", descriptor.facts.name);
        assert!(
            check(&descriptor)
                .iter()
                .all(|it| it.severity == Severity::Note)
        );
    }
}

#[test]
fn code_is_read_only_when_asked_for_and_is_listed_with_its_bytes() {
    let object = |scan: Scan| match scan.over(LINKED).next() {
        Some(Item::Object(object)) => object,
        other => panic!("{other:?}"),
    };
    let scan = || Scan::new(LINKED.len() as u64, Detail::Full);
    assert_eq!(object(scan()).code_size(), 0);
    let listed = object(scan().with_code())
        .listing(1)
        .unwrap()
        .lines
        .into_iter();
    // As `llvm-mc -show-encoding` gives them.
    assert_eq!(
        Vec::from_iter(listed.map(|it| format!(
            "{} {} {}",
            it.offset.unwrap(),
            hex::encode(it.bytes),
            it.text
        ))),
        [
            "0 830094be s_mov_b32 s20, 3",
            "4 14021a7e v_mov_b32_e32 v13, s20",
            "8 000081bf s_endpgm"
        ]
    );
}
