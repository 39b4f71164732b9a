use kdscope_model::layout::Layout;
use kdscope_text::ErrorKind;

use super::*;

#[test]
fn words_by_any_of_their_names() {
    for text in [
        "rsrc1=0x00af0084",
        "compute_pgm_rsrc1=0xAF0084",
        "computePgmRsrc1=0xaf0084",
        "COMPUTE_PGM_RSRC1       = 0x00af0084",
        "kd.compute_pgm_rsrc1 = 11468932;",
        "{\"pgm_rsrc1\": \"0xaf0084\"}",
        "RSRC1: 00af0084",
        "I think rsrc1 is 0xaf0084 here.",
        "rsrc1 0x00af0084",
        "| `rsrc1` | 0xaf0084 |",
        "R_00B848_COMPUTE_PGM_RSRC1 <- 0x00af0084",
        "gfx942.regCOMPUTE_PGM_RSRC1(0@0x7f0000300280) == 0x00af0084",
        "gfx801.mmCOMPUTE_PGM_RSRC1 => 0x00af0084",
        "gfx800.mmCOMPUTE_PGM_RSRC1 => 0x00af0084",
    ] {
        assert_eq!(
            one(text).hex(),
            format!("{}8400af00{}", "?".repeat(96), "?".repeat(24)),
            "{text}"
        );
    }
    let three = one("rsrc1=0x00af0084, rsrc2=0x00000885\nkernel_code_properties=0x8");
    assert_eq!(three.hex()[96..116], LAST_ROW[..20]);
    assert_eq!(
        one("gfx1100.regCOMPUTE_PGM_RSRC1(0@0x7f0000300280) == 0xe0af0002")
            .target
            .processor
            .name,
        "gfx1100"
    );
    assert_eq!(
        one("gfx800.mmCOMPUTE_PGM_RSRC1 => 0x00ac0041")
            .target
            .processor
            .name,
        "gfx802"
    );
    assert_eq!(
        paste("rsrc1=1 rsrc2=2\nrsrc1=3 rsrc2=2").descriptors.len(),
        2
    );
    assert_refused("rsrc1=0x100000000", "line 1: rsrc1 must be 0 to 4294967295");
}

#[test]
fn fields_by_any_of_their_names() {
    for text in [
        "VGPRS = 4",
        "; VGPRBlocks: 4",
        "granulated_workitem_vgpr_count = 4",
        "COMPUTE_PGM_RSRC1.VGPRS=4",
        "compute_pgm_rsrc1_vgprs = 4",
        ".amdhsa_next_free_vgpr 40",
    ] {
        assert_eq!(
            (one(text).get(VGPRS), one(text).get(SGPRS)),
            (Some(4), None),
            "{text}"
        );
    }
    let remark =
        one("remark: k.hip:3:0: VGPRs: 40\nremark: k.hip:3:0: ScratchSize [bytes/lane]: 16");
    assert_eq!(
        (
            remark.get(VGPRS),
            kdscope_model::analysis::resources(&remark).scratch_bytes
        ),
        (None, Some(16))
    );
}

#[test]
fn a_compilers_comments_agree_with_its_descriptor() {
    let comments = fixture!("kernels.s")
        .lines()
        .filter(|line| line.starts_with(';') || line.contains("-- Begin"));
    let read = paste_with(&comments.collect::<Vec<_>>().join("\n"), &on("gfx90a"));
    assert_eq!(names(&read), ["calls", "looks_up"]);
    for (fragment, whole) in read
        .descriptors
        .iter()
        .zip(in_object(include_bytes!("../fixtures/text/kernels.o")))
    {
        let mut known = fragment.slots();
        known.retain(|slot| fragment.value(slot).is_some());
        assert!(known.len() >= 15);
        for slot in known {
            assert_eq!(fragment.value(&slot), whole.value(&slot), "{}", slot.id());
        }
    }
    assert_eq!(
        one("; COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET: 5").get("compute_pgm_rsrc3.accum_offset"),
        Some(5)
    );
    assert_eq!(
        one("; AccumOffset: 24").get("compute_pgm_rsrc3.accum_offset"),
        Some(5)
    );
}

#[test]
fn a_registers_address_is_not_its_value() {
    assert_refused("COMPUTE_PGM_RSRC1 = 0x2e12", "address, not a value");
    assert_refused(
        "#define R_00B848_COMPUTE_PGM_RSRC1 0x00B848",
        "address, not a value",
    );
}

#[test]
fn a_bare_number_asks_which_register_it_is() {
    for text in [
        "0x00af0084",
        "0xAF0084",
        "00af0084",
        "`0xaf0084`",
        ".long 0xaf0084",
        "#define MAGIC 0x00af0084",
    ] {
        assert_eq!(refusal(text).kind, ErrorKind::WhichRegister, "{text}");
        let mut options = on("gfx942");
        options.register = Some("compute_pgm_rsrc1".into());
        assert_eq!(one_with(text, &options).get(VGPRS), Some(4));
    }
    for choice in text::register_choices() {
        let mut options = on("gfx1030");
        options.register = Some(choice.into());
        let descriptor = one_with("0x400", &options);
        let word = descriptor
            .words()
            .into_iter()
            .find(|word| word.id() == choice)
            .unwrap();
        assert_eq!(
            descriptor.read(word.offset * 8..word.bytes().end * 8),
            Some(0x400),
            "{choice}"
        );
    }
    let mut options = on("gfx700");
    options.layout = Some(Layout::BufferResource);
    assert_eq!(
        one_with("0x0100f000", &options).get("sq_buf_rsrc_word3.atc"),
        Some(1)
    );
}

#[test]
fn a_guessed_radix_is_marked_and_can_be_switched() {
    let mut in_decimal = Options::default();
    in_decimal.radix = Some(10);
    for (text, options, rsrc1, guess) in [
        (
            "gfx942 rsrc1 = 11468932",
            Options::default(),
            0xaf0084,
            Some(10),
        ),
        (
            "gfx1030 rsrc1: 60000040",
            Options::default(),
            0x6000_0040,
            Some(16),
        ),
        ("gfx1030 rsrc1: 60000040", in_decimal, 60_000_040, None),
        (
            "rsrc1 = 0xaf0084, kernarg_size = 16",
            Options::default(),
            0xaf0084,
            None,
        ),
    ] {
        let read = paste_with(text, &options);
        assert_eq!(
            (read.descriptors[0].read(384..416), read.guessed_radix),
            (Some(rsrc1), guess),
            "{text}"
        );
    }
}

#[test]
fn a_skipped_value_is_named() {
    for text in ["rsrc1=0xaf0084 rsrc2=0x8g", "rsrc1=0xaf0084 rsrc2=2*n"] {
        assert!(
            paste(text).notes[0].starts_with("rsrc2 was skipped"),
            "{text}"
        );
    }
    assert_refused(
        "#define regCOMPUTE_PGM_RSRC1 0x1bb2",
        "address, not a value",
    );
}

#[test]
fn a_count_beside_a_register_is_not_its_field() {
    let kernel = one("rsrc1=0x00af0084\nVGPRs: 40, SGPRs: 18");
    assert_eq!((kernel.get(VGPRS), kernel.get(SGPRS)), (Some(4), Some(2)));
    let umr = one("gfx1030.mmCOMPUTE_PGM_RSRC2 => 0x00200088");
    assert_eq!(
        kdscope_model::analysis::resources(&umr).lds_bytes,
        Some(32768)
    );
}

#[test]
fn a_value_that_is_skipped_is_named() {
    for (text, skipped) in [
        ("rsrc1=0x00af0084 rscr2=0x885", "rscr2"),
        (
            "rsrc1=0x00af0084, with 140 VGPRs and 8 KiB of LDS",
            "VGPRs 140, LDS 8192",
        ),
        ("vgprs=140 ldss=8192", "8192"),
        ("140 vgprs, available LDS 8192", "available LDS 8192"),
        (".vgpr_count: 8\n.group_segment_fixed_size: 8k", "8k"),
        ("11274: 0x2f0000\n11275: 0x4g0", "0x4g0"),
    ] {
        let notes = paste_with(text, &on("gfx900")).notes;
        assert!(
            matches!(&notes[..], [note] if note.contains(skipped)),
            "{text}: {notes:?}"
        );
    }
}
