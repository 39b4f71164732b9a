use std::collections::{BTreeMap, BTreeSet};

use kdscope_model::analysis::check;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::{Layout, Role};
use kdscope_model::target::{Family, Processor, Target};

use crate::processors::family_named;
use crate::{blank, hex_number, register_list, table};

const REGISTERS: &str = include_str!("../fixtures/registers.tsv");

fn list(target: &str, pairs: &[[u32; 2]]) -> Descriptor {
    register_list(target.parse().unwrap(), pairs)
}

fn meaning(descriptor: &Descriptor, id: &str) -> String {
    descriptor.meaning(&descriptor.slot(id).unwrap())
}

fn ids(descriptor: &Descriptor) -> Vec<String> {
    descriptor.words().iter().map(|word| word.id()).collect()
}

/// One field of the fixture, on one family.
struct Fact {
    id: String,
    family: Family,
    address: u32,
    low: usize,
    width: usize,
    is_measured: bool,
}

impl Fact {
    fn is_of_a_buffer(&self) -> bool {
        self.id.starts_with("sq_buf")
    }
}

fn facts() -> impl Iterator<Item = Fact> {
    table(REGISTERS).flat_map(|row| {
        row("generations").split(',').map(move |family| Fact {
            id: format!("{}.{}", row("register"), row("field")).to_lowercase(),
            family: family_named(family),
            address: hex_number(row("byte_address")),
            low: row("low_bit").parse().unwrap(),
            width: row("width").parse().unwrap(),
            is_measured: row("source") == "measured",
        })
    })
}

#[test]
fn every_field_of_the_fixture_decodes_in_its_place_under_both_kinds_of_key() {
    for fact in facts() {
        let processor = Processor::typical(fact.family);
        let place = format!("{} on {}", fact.id, processor.name);
        for key in [fact.address, fact.address / 4] {
            let descriptor = match fact.is_of_a_buffer() {
                true => blank(Layout::BufferResource, processor),
                false => register_list(Target::new(processor), &[[key, 0]]),
            };
            let slot = descriptor.slot(&fact.id).expect(&place);
            let is_measured = slot.field.measured.contains(fact.family);
            assert_eq!(
                (slot.low, slot.width, is_measured),
                (fact.low, fact.width, fact.is_measured),
                "{place}"
            );
            assert_ne!(descriptor.role(&slot), Role::Reserved, "{place}");
        }
    }
}

#[test]
fn every_row_is_in_the_fixture_or_says_that_it_was_measured() {
    let facts: BTreeSet<_> = facts()
        .map(|fact| (fact.id, fact.family, fact.low, fact.width))
        .collect();
    let words = [Layout::Registers, Layout::BufferResource]
        .into_iter()
        .flat_map(Layout::table);
    for word in words.filter(|word| !word.name.is_empty()) {
        for field in word.fields {
            for family in field.families.iter() {
                let id = format!("{}.{}", word.name, field.name);
                let row = (id, family, field.low, field.width);
                assert!(
                    facts.contains(&row) || field.measured.contains(family),
                    "{row:?}"
                );
            }
        }
    }
}

#[test]
fn a_registers_bit_is_offered_for_clearing_exactly_when_no_source_names_it() {
    let mut named = BTreeMap::<_, u32>::new();
    for fact in facts().filter(|fact| !fact.is_of_a_buffer()) {
        *named.entry((fact.family, fact.address)).or_default() |=
            u32::MAX >> (32 - fact.width) << fact.low;
    }
    for ((family, address), named) in named {
        let target = Target::new(Processor::typical(family));
        let is_offered = |&bit: &u32| {
            check(&register_list(target, &[[address, bit]]))
                .iter()
                .any(|finding| finding.id == "reserved-bits" && finding.fix.is_some())
        };
        let offered: u32 = (0..32).map(|place| 1 << place).filter(is_offered).sum();
        assert_eq!(offered, !named, "{address:#x} on {family:?}");
    }
}

#[test]
fn a_register_without_a_published_layout_has_no_reserved_bits() {
    let facts: BTreeSet<_> = facts().map(|fact| (fact.id, fact.family)).collect();
    for &family in Family::ALL {
        let shader = blank(Layout::Registers, Processor::typical(family));
        for word in shader.words() {
            let slots = word.slots();
            let is_published = slots
                .iter()
                .any(|slot| facts.contains(&(slot.id(), family)));
            let reserves = slots.iter().any(|slot| shader.role(slot) == Role::Reserved);
            assert!(is_published || !reserves, "{} on {family:?}", word.id());
        }
    }
}

#[test]
fn fields_that_mesas_and_linuxs_headers_leave_out_are_no_finding() {
    let pixel = list("gfx1030", &[[0x286d8, 0x41], [0xb028, 0x1040_0000]]);
    let compute = list("gfx1200", &[[0xb800, 0x8_0000]]);
    for (shader, id) in [
        (&pixel, "spi_ps_in_control.param_gen"),
        (&pixel, "spi_shader_pgm_rsrc1_ps.debug_mode"),
        (&pixel, "spi_shader_pgm_rsrc1_ps.cdbg_user"),
        (&compute, "compute_dispatch_initiator.wgs_dispatch"),
    ] {
        assert_eq!(shader.get(id), Some(1), "{id}");
        assert_eq!(check(shader), [], "{id}");
    }
}

#[test]
fn a_stage_that_the_tables_lack_borrows_no_layout() {
    let shader = list("gfx1100", &[[0x2c4a, 0x082f_0005]]);
    let slots = shader.slots();
    let names: Vec<_> = slots.iter().map(|slot| slot.name()).collect();
    assert_eq!(
        names,
        [
            "vgprs",
            "sgprs",
            "unknown_11_10",
            "float_mode",
            "unknown_31_20"
        ]
    );
    assert_eq!(
        (shader.role(&slots[4]), &*shader.meaning(&slots[4])),
        (Role::Unknown, "layout not known")
    );
    assert!(
        slots[0]
            .word
            .caveat()
            .unwrap()
            .contains("not known for gfx11")
    );
    assert!(
        shader
            .arithmetic(&slots[0])
            .last()
            .unwrap()
            .starts_with("measured from llc")
    );
    assert_eq!(list("gfx1030", &[[0x2c4a, 0]]).words()[0].caveat(), None);
}

#[test]
fn unknown_and_repeated_keys_are_raw_editable_words() {
    let mut shader = list(
        "gfx900",
        &[
            [0x2c07, 1],
            [0xb028, 2],
            [0x2c0a, 3],
            [0x2c07, 4],
            [1, 5],
            [0xb8a0, 6],
        ],
    );
    let expected = [
        "register_0x2c07",
        "spi_shader_pgm_rsrc1_ps",
        "register_0x2c0a_2",
        "register_0x2c07_3",
        "register_0x1",
        "register_0xb8a0",
    ];
    assert_eq!(ids(&shader), expected);
    shader.set("register_0x2c07", 0xdead_beef).unwrap();
    assert_eq!(shader.hex()[..16], *"072c0000efbeadde");
}

#[test]
fn gfx12_takes_llcs_keys_and_the_hardwares() {
    assert_eq!(
        ids(&list("gfx1200", &[[0xa1b3, 0], [0x28a98, 0]])),
        ["spi_ps_input_ena", "vgt_shader_stages_en"]
    );
    assert_eq!(
        ids(&list("gfx1200", &[[0x286cc, 0], [0x2865c, 0]])),
        ["register_0x286cc", "spi_ps_input_ena"]
    );
    assert_eq!(ids(&list("gfx1100", &[[0x2865c, 0]])), ["register_0x2865c"]);
}

#[test]
fn pseudo_registers_have_names_and_units() {
    let shader = list(
        "gfx900",
        &[
            [4, 2],
            [8, 3],
            [0x1000_0026, 41],
            [0x1000_0028, 7],
            [0x1000_004a, 112],
        ],
    );
    let meanings = [
        "spilled_sgprs",
        "spilled_vgprs",
        "ps_num_used_vgprs",
        "ls_num_used_sgprs",
        "cs_scratch_size",
    ]
    .map(|id| meaning(&shader, id));
    assert_eq!(
        meanings,
        ["2 SGPRs", "3 VGPRs", "41 VGPRs", "7 SGPRs", "112 bytes"]
    );
}

#[test]
fn sizes_follow_the_processors_unit() {
    for (target, compute, pixel, scratch) in [
        ("gfx600", "768 bytes", "768 bytes", "3072 bytes a wave"),
        ("gfx1030", "1536 bytes", "1536 bytes", "3072 bytes a wave"),
        (
            "gfx950",
            "3840 bytes, or 6144 as llc counts",
            "6144 bytes",
            "3072 bytes a wave",
        ),
        ("gfx1100", "1536 bytes", "3072 bytes", "768 bytes a wave"),
        ("gfx1250", "6144 bytes", "12288 bytes", "768 bytes a wave"),
    ] {
        let shader = list(
            target,
            &[[0xb84c, 3 << 15], [0xb02c, 3 << 8], [0xb860, 3 << 12]],
        );
        let ids = [
            "compute_pgm_rsrc2.lds_size",
            "spi_shader_pgm_rsrc2_ps.extra_lds_size",
            "compute_tmpring_size.wavesize",
        ];
        assert_eq!(
            ids.map(|id| meaning(&shader, id)),
            [compute, pixel, scratch],
            "{target}"
        );
    }
}

#[test]
fn each_stage_takes_its_wave_size_from_its_own_flag() {
    for (rsrc1, flag, bit) in [
        (0x2e12, 0x2e00, 15),
        (0x2c0a, 0xa1b6, 15),
        (0x2c4a, 0xa2d5, 23),
        (0x2c8a, 0xa2d5, 22),
        (0x2d0a, 0xa2d5, 21),
    ] {
        for target in ["gfx1030", "gfx1200"] {
            assert_eq!(
                list(target, &[[flag, 1 << bit], [rsrc1, 0]]).stated_wave_size(),
                Some(32)
            );
            assert_eq!(
                list(target, &[[flag, !(1 << bit)], [rsrc1, 0]]).stated_wave_size(),
                Some(64)
            );
            assert_eq!(list(target, &[[rsrc1, 0]]).stated_wave_size(), None);
        }
    }
}

#[test]
fn masks_and_float_modes_are_spelt_out() {
    let shader = list("gfx900", &[[0xb028, 0xc0 << 12], [0xb02c, 0x104 << 16]]);
    assert_eq!(
        meaning(&shader, "spi_shader_pgm_rsrc2_ps.excp_en"),
        "float division by zero, memory violation"
    );
    assert_eq!(
        meaning(&shader, "spi_shader_pgm_rsrc1_ps.float_mode"),
        "f32: nearest even, flush inputs and results; f16 and f64: nearest even, keep denormals"
    );
}

/// The addresses are those of Linux's `gc_12_1_0_offset.h`.
#[test]
fn gfx12_5_moved_two_compute_registers() {
    let pairs = [[0xb858, 0], [0xb88c, 0]];
    assert_eq!(
        ids(&list("gfx1250", &pairs)),
        ["compute_tmpring_size", "compute_pgm_rsrc3"]
    );
    assert_eq!(
        ids(&list("gfx1200", &pairs)),
        ["register_0xb858", "register_0xb88c"]
    );
}

#[test]
fn a_released_id_of_reserved_bits_outlives_their_naming() {
    let mut shader = list("gfx1030", &[[0xb848, 0]]);
    shader.set("compute_pgm_rsrc1.reserved_22", 1).unwrap();
    assert_eq!(shader.get("compute_pgm_rsrc1.debug_mode"), Some(1));
    assert_eq!(shader.get("compute_pgm_rsrc1.unknown_31_20"), Some(4));
    assert_eq!(shader.slot("compute_pgm_rsrc1.reserved_32"), None);
}
