use std::collections::BTreeSet;

use kdscope_model::analysis::rules;
use kdscope_model::layout::Layout;
use kdscope_model::target::Processor;
use kdscope_present::teach::{Block, Kind, entry, reference, search};

fn text_of(address: &str) -> String {
    let text = |block| match block {
        Block::Paragraph(text) => text,
        Block::Table { rows, .. } => {
            let lines = rows.iter().map(|row| {
                row.iter()
                    .map(|cell| &*cell.text)
                    .collect::<Vec<_>>()
                    .join(" | ")
            });
            lines.collect::<Vec<_>>().join("\n")
        }
    };
    entry(address)
        .unwrap()
        .blocks()
        .into_iter()
        .map(text)
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn everything_in_the_tables_has_an_address_of_its_own() {
    let addresses: BTreeSet<String> = reference().into_iter().map(|entry| entry.address).collect();
    assert_eq!(addresses.len(), reference().len());
    assert!(addresses.iter().all(|address| {
        address
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte))
    }));
    let mut expected: Vec<String> = rules()
        .iter()
        .map(|rule| format!("check/{}", rule.id))
        .collect();
    expected.extend(
        Processor::all()
            .iter()
            .map(|processor| format!("processor/{}", processor.name)),
    );
    for layout in Layout::ALL {
        expected.push(format!("layout/{}", layout.id()));
        for (word, field) in layout
            .table()
            .iter()
            .flat_map(|word| word.fields.iter().map(move |field| (word, field)))
        {
            expected.push(format!(
                "field/{}{}{}",
                word.name,
                if word.name.is_empty() { "" } else { "." },
                field.name
            ));
            expected.extend(
                field
                    .directives
                    .iter()
                    .map(|name| format!("directive/{}", &name[1..])),
            );
        }
    }
    assert_eq!(
        expected
            .iter()
            .find(|address| !addresses.contains(*address)),
        None
    );
}

#[test]
fn every_link_leads_somewhere_and_every_example_has_its_field() {
    let entries = reference();
    for entry in &entries {
        assert!(!entry.summary.is_empty(), "{}", entry.address);
        for block in entry.blocks() {
            let Block::Table { headings, rows, .. } = block else {
                continue;
            };
            assert!(
                !rows.is_empty() && rows.iter().all(|row| row.len() == headings.len()),
                "{}",
                entry.address
            );
            for cell in rows.iter().flatten() {
                assert!(!cell.text.is_empty(), "{}", entry.address);
                assert!(
                    cell.link
                        .iter()
                        .all(|link| entries.iter().any(|other| other.address == *link)),
                    "{cell:?}"
                );
            }
        }
        let examples = entry.examples();
        assert_eq!(
            examples.is_empty(),
            entry.kind == Kind::Term || entry.address == "check/missing-descriptor",
            "{}",
            entry.address
        );
        for live in examples {
            assert!(
                live.field
                    .iter()
                    .all(|id| live.descriptor.slot(id).is_some()),
                "{}",
                entry.address
            );
        }
    }
}

#[test]
fn a_field_shows_its_bits_formula_and_names_by_generation() {
    for (address, line) in [
        (
            "field/compute_pgm_rsrc2.user_sgpr_count",
            "gfx12.5, gfx13 | 6:1 | user SGPRs",
        ),
        (
            "field/compute_pgm_rsrc1.granulated_workitem_vgpr_count",
            "gfx90a, gfx9.4 | 5:0 | (value + 1) × 8 VGPRs in wave64",
        ),
        (
            "field/compute_pgm_rsrc1.granulated_workitem_vgpr_count",
            "Other names: VGPRS, VGPRBlocks, .amdhsa_next_free_vgpr.",
        ),
        (
            "field/spi_shader_pgm_rsrc2_ps.extra_lds_size",
            "gfx11, gfx11.5, gfx12 | 15:8 | value × 1024 bytes",
        ),
        (
            "field/compute_pgm_rsrc2.lds_size",
            "gfx950 | 23:15 | value × 1280 bytes, but llc counts 2048",
        ),
        (
            "directive/amdhsa_enable_private_segment",
            "gfx9.4, gfx11 – gfx13 | 0",
        ),
    ] {
        assert!(text_of(address).contains(line), "{}", text_of(address));
    }
}

#[test]
fn search_finds_by_any_name_best_first() {
    const VGPRS: &str = "field/compute_pgm_rsrc1.granulated_workitem_vgpr_count";
    const IN_REGISTER: &str = "field/compute_pgm_rsrc1.vgprs";
    for (query, best) in [
        ("VGPRBlocks", VGPRS),
        ("vgprs", VGPRS),
        ("granulated_workitem_vpgr_count", VGPRS),
        ("granulated_workitem", VGPRS),
        (".amdhsa_next_free_vgpr", "directive/amdhsa_next_free_vgpr"),
        (
            "COMPUTE_PGM_RSRC2:TGID_X_EN",
            "field/compute_pgm_rsrc2.tgid_x_en",
        ),
        ("computePgmRsrc1", "word/compute_pgm_rsrc1"),
        ("0x2c0b", "word/spi_shader_pgm_rsrc2_ps"),
        ("regCOMPUTE_PGM_RSRC1", "word/compute_pgm_rsrc1"),
        ("mmCOMPUTE_PGM_RSRC1", "word/compute_pgm_rsrc1"),
        ("R_00B848_COMPUTE_PGM_RSRC1", "word/compute_pgm_rsrc1"),
        ("0x00B848", "word/compute_pgm_rsrc1"),
        ("S_00B848_VGPRS", IN_REGISTER),
        ("COMPUTE_PGM_RSRC1__VGPRS_MASK", IN_REGISTER),
        ("COMPUTE_PGM_RSRC1__VGPRS__SHIFT", IN_REGISTER),
        (
            "G_00B02C_EXTRA_LDS_SIZE",
            "field/spi_shader_pgm_rsrc2_ps.extra_lds_size",
        ),
        ("extra lds", "field/spi_shader_pgm_rsrc2_ps.extra_lds_size"),
        ("hs wgp", "field/spi_shader_pgm_rsrc1_hs.wgp_mode"),
        ("MI300X", "processor/gfx942"),
        ("Navi31", "processor/gfx1100"),
        (" Kaveri ", "processor/gfx700"),
        ("xnack-sgpr", "check/xnack-sgpr-margin"),
    ] {
        assert_eq!(search(query)[0].address, best, "{query}");
    }
    assert!(
        search(".amdhsa_next_free_vgpr")
            .iter()
            .any(|entry| entry.address == VGPRS)
    );
    assert!(search(" ").is_empty() && search("no such thing anywhere").is_empty());
}
