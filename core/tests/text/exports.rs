use kdscope_export::{Format, assembly, to_text};
use kdscope_model::layout::Layout;
use kdscope_model::target::{Processor, Target};
use kdscope_text::reassemble;

use super::*;

fn samples() -> Vec<Descriptor> {
    let texts = [
        DEMO_SOURCE,
        fixture!("kernels.s"),
        fixture!("v2.s"),
        fixture!("pal.s"),
        fixture!("pal-legacy.s"),
        fixture!("mesa.s"),
        "gfx1030 SGPRS[0..3] = { 00500000, 00007f00, 00001000, 31004000 }",
        "s_mov_b32 s7, 0x1100f000",
        "rsrc1=0x00af0084",
        "0030 8400af00 85080000 08000000 00000000",
        "; SGPRBlocks: 5\n; COMPUTE_PGM_RSRC2:USER_SGPR: 8",
        "workitem_vgpr_count = 7\nuser_sgpr_count = 6",
        "gfx1100 SPI_SHADER_PGM_RSRC2_PS.EXTRA_LDS_SIZE = 4",
    ];
    texts
        .iter()
        .flat_map(|text| paste(text).descriptors)
        .collect()
}

fn has_header(format: Format) -> bool {
    !matches!(format, Format::Hex | Format::ObjdumpRows)
}

/// Each register's id and value, whichever form its key has.
fn values(descriptor: &Descriptor) -> Vec<(String, Option<u64>)> {
    descriptor
        .slots()
        .iter()
        .map(|slot| (slot.id(), descriptor.value(slot)))
        .collect()
}

#[test]
fn every_export_pastes_back() {
    for descriptor in samples() {
        for &format in Format::for_descriptor(&descriptor)
            .iter()
            .chain(&[Format::Assembly])
        {
            let text = to_text(&descriptor, format);
            let back = one(&text);
            assert_eq!(back.layout(), descriptor.layout(), "{text}");
            if !matches!(format, Format::PalMetadata | Format::LongPairs) {
                assert_eq!(back.hex(), descriptor.hex(), "{text}");
            }
            if has_header(format) {
                assert_eq!(values(&back), values(&descriptor), "{text}");
                let facts = |each: &Descriptor| {
                    (
                        each.target,
                        each.facts.processor,
                        each.facts.name.clone(),
                        each.stated_wave_size(),
                    )
                };
                assert_eq!(facts(&back), facts(&descriptor), "{text}");
            }
        }
    }
}

#[test]
fn rows_are_llvm_objdumps_and_registers_are_llcs() {
    assert!(fixture!("objdump.txt").ends_with(&to_text(&one(DEMO_SOURCE), Format::ObjdumpRows)));
    let pixel = &paste(fixture!("mesa.s")).descriptors[0];
    assert!(
        to_text(pixel, Format::PalMetadata)
            .contains("      '0x2c0b (SPI_SHADER_PGM_RSRC2_PS)': 0x00000800\n")
    );
    assert!(
        to_text(&one("11275: 1024"), Format::LongPairs)
            .contains(".long 0xb02c\n  .long 0x00000400")
    );
    let check = to_text(&one("rsrc1=0x00af0084"), Format::FileCheck);
    assert!(check.contains("; CHECK-NEXT: 0030 8400af00 {{........}} {{........}} {{........}}\n"));
    assert!(check.contains(&format!("; {VGPRS} = 4 (40 VGPRs)\n")));
}

#[test]
fn lines_know_their_fields_and_the_command_has_the_features() {
    let text = assembly(&one(DEMO_SOURCE));
    assert!(text.exact && text.lost.is_empty() && text.caveat.is_none());
    let line = text
        .lines
        .iter()
        .find(|line| line.fields == [VGPRS])
        .unwrap();
    assert_eq!(line.text, "  .amdhsa_next_free_vgpr 40");
    assert!(
        text.text()
            .contains("// llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -mattr=-xnack")
    );
}

#[test]
fn bits_without_a_directive_are_declared_and_survive_an_edit() {
    let mut descriptor = one(DEMO_SOURCE);
    for (id, value) in [
        ("compute_pgm_rsrc1.priority", 2),
        ("compute_pgm_rsrc2.user_sgpr_count", 1),
        ("kernel_code_entry_byte_offset", 4096),
    ] {
        descriptor.set(id, value).unwrap();
    }
    let text = assembly(&descriptor);
    assert!(!text.exact);
    assert_eq!(
        text.lost,
        [
            "compute_pgm_rsrc1.priority",
            "compute_pgm_rsrc2.user_sgpr_count"
        ]
    );
    assert!(
        text.text().contains("// Not exact.")
            && text.text().contains("// compute_pgm_rsrc1.priority = 2")
    );

    let mut expected = descriptor.clone();
    expected.set(VGPRS, 7).unwrap();
    let edited = text.text().replace("vgpr 40", "vgpr 64");
    assert_eq!(reassemble(&edited, &descriptor).unwrap(), expected);
    expected
        .set("compute_pgm_rsrc2.user_sgpr_count", 2)
        .unwrap();
    assert_eq!(
        reassemble(
            &edited.replace(".end_", ".amdhsa_user_sgpr_count 2\n.end_"),
            &descriptor
        )
        .unwrap(),
        expected
    );
    assert_eq!(
        reassemble(&to_text(&one(DEMO_SOURCE), Format::Data), &descriptor)
            .unwrap()
            .bytes(),
        DEMO
    );
    assert_eq!(
        reassemble(&edited.replace("vgpr 64", "vgpr 640"), &descriptor)
            .unwrap_err()
            .line,
        Some(6)
    );
}

#[test]
fn an_edit_of_a_fragment_leaves_the_rest_unknown() {
    let fragment = one("rsrc1=0x00af0084");
    assert!(!assembly(&fragment).exact);
    let edited = reassemble(
        &(assembly(&fragment).text() + ".amdhsa_kernarg_size 8"),
        &fragment,
    )
    .unwrap();
    assert_eq!(
        (
            edited.get("kernarg_size"),
            edited.get(VGPRS),
            edited.get("group_segment_fixed_size")
        ),
        (Some(8), Some(4), None)
    );

    let shader = one_with("11275: 1024", &on("gfx1100"));
    let edited = reassemble(
        &assembly(&shader).text().replace("0x00000400", "0x800"),
        &shader,
    )
    .unwrap();
    assert_eq!(
        edited.get("spi_shader_pgm_rsrc2_ps.extra_lds_size"),
        Some(8)
    );
}

#[test]
fn hostile_names_stay_text() {
    let names = [
        "<img src=x onerror=alert(1)>",
        "[a](b) `c` ```",
        "a\"b'c\\",
        "*/ int x; /*",
        "\u{1b}[2J\u{202e}",
        "a\n.amdhsa_ieee_mode 0\r\n",
        "{{.*}} CHECK: -mcpu=gfx600",
        "9 größe",
        "gfx600",
    ];
    for (mut descriptor, name) in samples()
        .into_iter()
        .flat_map(|sample| names.map(|name| (sample.clone(), name)))
    {
        descriptor.facts.name = name.into();
        for &format in Format::for_descriptor(&descriptor)
            .iter()
            .filter(|&&format| has_header(format))
        {
            let text = to_text(&descriptor, format);
            for danger in [
                "<img",
                "](",
                "`",
                "\"b'",
                "*/",
                "\u{1b}",
                "\u{202e}",
                "\r",
                "{{.*",
                "\n.amdhsa_ieee_mode 0",
            ] {
                assert!(!text.contains(danger), "{text}");
            }
            let back = one(&text);
            assert_eq!(
                (&*back.facts.name, back.target, values(&back)),
                (name, descriptor.target, values(&descriptor)),
                "{text}"
            );
        }
    }
}

/// Half of their bytes are zero, so that some are free of reserved bits.
fn random_descriptors() -> impl Iterator<Item = Descriptor> {
    let mut rng = fastrand::Rng::with_seed(4);
    (0..200).map(move |_| {
        let layout = rng
            .choice([
                Layout::KernelDescriptor,
                Layout::AmdKernelCode,
                Layout::BufferResource,
                Layout::DispatchPacket,
            ])
            .unwrap();
        let bytes = (0..layout.size().unwrap())
            .map(|_| if rng.bool() { 0 } else { rng.u8(..) })
            .collect();
        Descriptor::new(
            layout,
            Target::new(rng.choice(Processor::all()).unwrap()),
            bytes,
        )
        .unwrap()
    })
}

#[test]
fn any_bytes_survive_every_exact_format() {
    let mut options = Options::default();
    for descriptor in random_descriptors() {
        for format in [
            Format::FileCheck,
            Format::CArray,
            Format::Data,
            Format::Hex,
            Format::ObjdumpRows,
        ] {
            options.layout = (!has_header(format)).then_some(descriptor.layout());
            assert_eq!(
                one_with(&to_text(&descriptor, format), &options).hex(),
                descriptor.hex()
            );
        }
    }
}

#[test]
fn assembly_changes_only_the_fields_that_it_declares_lost() {
    for descriptor in random_descriptors() {
        let text = assembly(&descriptor);
        let back = one(&text.text());
        for slot in descriptor
            .slots()
            .iter()
            .filter(|slot| slot.id() != "kernel_code_entry_byte_offset")
        {
            let same = slot
                .bits()
                .all(|bit| back.read(bit..bit + 1) == descriptor.read(bit..bit + 1));
            assert_eq!(same, !text.lost.contains(&slot.id()), "{}", slot.id());
        }
        assert_eq!(
            reassemble(&(text.text() + "// touched"), &descriptor).unwrap(),
            descriptor
        );
    }
}
