//! Text of the kinds that public bug reports hold, each of which can be read in a wrong way.

use kdscope_model::analysis::{check, resources};
use kdscope_model::descriptor::ProcessorSource::{Assumed, Stated};
use kdscope_model::layout::Layout;
use kdscope_report::assumptions;

use super::*;

macro_rules! reports {
    ($($name:ident = $file:literal,)*) => {
        $(const $name: &str = include_str!(concat!("../fixtures/text/reports/", $file, ".txt"));)*
        pub const ALL: &[&str] = &[$($name),*];
    };
}

reports! {
    OPERANDS = "disasm-operands",
    STATISTICS = "stats-count-as-field",
    REMARKS = "remarks",
    V2_ISA = "v2-isa-directive",
    TRIPLE = "trunk-triple",
    TWO_PROCESSORS = "two-processors",
    BARE_HEX = "hex-without-prefix",
    SHORT_VALUE = "short-value",
    MESA_NAMES = "mesa-enum-names",
    MESA_LDS = "mesa-compute-lds",
    PAL_CHECK = "pal-check-pattern",
    RODATA = "rodata-skip",
    MACRO = "macro-args",
    JOB_LOG = "job-log",
    UMR = "umr-rows",
    GDB_DECIMAL = "gdb-decimal",
    GDB_REPEATS = "gdb-repeats",
    OBJDUMP = "objdump-directives",
    OBJDUMP_V2 = "objdump-v2-bytes",
}

/// The name, the target and the VGPRs.
fn headline(descriptor: &Descriptor) -> (&str, &str, Option<u32>) {
    (
        &descriptor.facts.name,
        descriptor.target.processor.name,
        resources(descriptor).vgprs,
    )
}

#[test]
fn operands_are_no_descriptor() {
    assert_refused(OPERANDS, "instructions but no descriptor");
    assert_refused(OPERANDS, "llvm-objdump -s -j .rodata");
}

#[test]
fn counts_are_no_fields() {
    let entry = one_with(STATISTICS, &on("gfx803"));
    assert!(!entry.contents().has_bits());
    let counts = entry.facts.metadata.unwrap();
    assert_eq!((counts.vgprs, counts.sgprs), (Some(20), Some(14)));
}

#[test]
fn remarks_are_an_entry() {
    let entry = one_with(REMARKS, &on("gfx942"));
    assert_eq!(headline(&entry), ("blur_rows", "gfx942", Some(140)));
    let it = resources(&entry);
    assert_eq!(
        [it.sgprs, it.lds_bytes, it.scratch_bytes, it.occupancy],
        [30, 4096, 48, 3].map(Some)
    );
}

#[test]
fn a_directive_or_a_triple_names_the_processor() {
    for (text, expected) in [
        (V2_ISA, ("sum", "gfx803", Some(40))),
        (TRIPLE, ("", "gfx900", Some(64))),
    ] {
        assert_eq!(
            (headline(&one(text)), one(text).facts.processor),
            (expected, Stated)
        );
    }
}

#[test]
fn of_two_processors_one_is_assumed_and_the_other_offered() {
    let kernel = one(TWO_PROCESSORS);
    assert_eq!(kernel.facts.processor, Assumed);
    assert_eq!(kernel.facts.other_targets, ["gfx1100".parse().unwrap()]);
    assert!(assumptions(&kernel)[0].message.contains("gfx1100"));
}

#[test]
fn words_without_a_prefix_or_with_few_digits() {
    let words = |text| [384, 416].map(|at| one(text).read(at..at + 32).unwrap());
    assert_eq!(words(BARE_HEX), [0x6000_0040, 0x8c]);
    assert_eq!(words(SHORT_VALUE), [0x00af_0040, 0x84]);
}

#[test]
fn mesas_names_are_values() {
    let buffer = one_with(MESA_NAMES, &on("gfx803"));
    let meaning = |name| buffer.meaning(&buffer.find_slot(name).unwrap());
    assert_eq!(
        [
            "dst_sel_x",
            "dst_sel_y",
            "dst_sel_z",
            "dst_sel_w",
            "num_format",
            "data_format"
        ]
        .map(meaning),
        ["X", "Y", "constant 0", "constant 1", "UINT", "INVALID"]
    );
    let ids = [
        "sq_buf_rsrc_word3.atc",
        "sq_buf_rsrc_word1.base_address_hi",
        "sq_buf_rsrc_word2.num_records",
    ];
    assert_eq!(ids.map(|id| buffer.get(id)), [1, 2, 96].map(Some));
}

#[test]
fn mesas_registers_are_live_ones() {
    let shader = one_with(MESA_LDS, &on("gfx803"));
    assert_eq!(
        (shader.layout(), resources(&shader).lds_bytes),
        (Layout::Registers, Some(32768))
    );
    assert!(
        check(&shader)
            .iter()
            .all(|finding| finding.severity.name() == "note")
    );
}

#[test]
fn a_tests_prefixes_do_not_change_the_nesting() {
    let stages = paste(PAL_CHECK).descriptors;
    let stages = Vec::from_iter(
        stages
            .iter()
            .map(|it| (headline(it), it.stated_wave_size())),
    );
    assert_eq!(
        stages,
        [
            (("vs", "gfx1030", Some(6)), Some(32)),
            (("ps", "gfx1030", Some(40)), Some(64))
        ]
    );
}

#[test]
fn a_section_keeps_a_descriptor_without_float_modes() {
    assert_eq!(paste_with(RODATA, &on("gfx900")).descriptors.len(), 2);
}

#[test]
fn macros_and_time_stamps() {
    assert_eq!(headline(&one(MACRO)), ("small", "gfx900", Some(24)));
    assert_eq!(headline(&one(JOB_LOG)), ("k", "gfx90a", Some(8)));
}

#[test]
fn umrs_rows_without_a_label() {
    let buffers = paste_with(UMR, &on("gfx1030")).descriptors;
    assert_eq!(
        Vec::from_iter(buffers.iter().map(Descriptor::hex)),
        [
            "00005000007f000000040000ac6f0131",
            "00006000007f000000080000ac6f0131"
        ]
    );
}

/// The bytes are llvm-mc's, with the entry offset that the linker gave.
#[test]
fn gdb_in_decimal_and_with_repeats() {
    let bytes = format!(
        "00000000000000000800000000000000{:0<56}01000000{}",
        "8010", "4000af00840000000800000000000000"
    );
    for text in [GDB_DECIMAL, GDB_REPEATS] {
        assert_eq!(one(text).hex(), bytes);
        assert_eq!(one(text).get("kernel_code_entry_byte_offset"), Some(4224));
    }
}

#[test]
fn llvm_objdumps_text_gives_the_bytes_that_it_read() {
    for options in [on("gfx942"), Options::default()] {
        assert_eq!(resources(&one_with(OBJDUMP, &options)).sgprs, Some(16));
        assert_eq!(
            one_with(fixture!("objdump-directives.txt"), &options).bytes(),
            DEMO
        );
    }
    let block = &OBJDUMP[OBJDUMP.find(".amdhsa_kernel").unwrap()..];
    assert_eq!(one(block).bytes(), one(OBJDUMP).bytes());
    let header = one(OBJDUMP_V2);
    assert_eq!(
        (header.layout(), headline(&header)),
        (Layout::AmdKernelCode, ("sum", "gfx803", Some(40)))
    );
}
