use kdscope_model::descriptor::ProcessorSource;
use kdscope_model::layout::Layout;
use kdscope_text::ByteOrder::{Memory, Value};

use super::*;

#[rustfmt::skip]
pub const DUMPS: &[(&str, &str)] = &[
    (fixture!("objdump.txt"), "llvm-objdump -s rows"),
    (fixture!("readelf.txt"), "readelf -x rows"),
    (fixture!("llvm-readelf.txt"), "readelf -x rows"),
    (fixture!("readobj.txt"), "llvm-readobj rows"),
    (fixture!("xxd.txt"), "xxd rows"),
    (fixture!("xxd-e.txt"), "xxd -e rows"),
    (fixture!("xxd-g1.txt"), "xxd rows"),
    (fixture!("xxd-g4.txt"), "xxd rows"),
    (fixture!("xxd-p.txt"), "hex digits"),
    (fixture!("xxd-i.txt"), "a list of bytes"),
    (fixture!("hexdump.txt"), "hexdump or od rows"),
    (fixture!("hexdump-c.txt"), "hexdump -C rows"),
    (fixture!("od.txt"), "od rows"),
    (fixture!("od-x1.txt"), "od rows"),
    (fixture!("od-x4.txt"), "od rows"),
    (fixture!("od-x4-octal.txt"), "od rows"),
    (fixture!("od-x8.txt"), "od rows"),
    (fixture!("gdb-bytes.txt"), "gdb memory rows"),
    (fixture!("gdb-words.txt"), "gdb memory rows"),
    (fixture!("gdb-giants.txt"), "gdb memory rows"),
    (fixture!("gdb-decimal-bytes.txt"), "gdb memory rows in decimal"),
    (fixture!("gdb-decimal-words.txt"), "gdb memory rows in decimal"),
    (fixture!("gdb-decimal-giants.txt"), "gdb memory rows in decimal"),
    (fixture!("gdb-print-hex.txt"), "a list of bytes"),
    (fixture!("gdb-print-signed.txt"), "a list of bytes"),
    (fixture!("gdb-print-words.txt"), "a list of words"),
];

fn joined(size: usize, separator: &str, show: fn(u64) -> String) -> String {
    let value = |bytes: &[u8]| {
        bytes
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | u64::from(byte))
    };
    let shown: Vec<String> = DEMO.chunks(size).map(value).map(show).collect();
    shown.join(separator)
}

#[test]
fn every_tool_gives_the_same_bytes() {
    for (dump, recognised) in DUMPS {
        assert_eq!(one(dump).bytes(), DEMO, "{dump}");
        assert_eq!(one(dump).unknown_mask(), None, "{dump}");
        assert_eq!(paste(dump).recognised, *recognised, "{dump}");
    }
}

#[test]
fn literals_of_every_language() {
    let bytes = joined(1, ", ", |byte| format!("{byte:#04x}"));
    for text in [
        hex::encode(DEMO),
        format!("0x{}", hex::encode(DEMO)),
        format!(">>> kd.hex()\n'{}'", hex::encode(DEMO)),
        format!("kd = bytes.fromhex(\"{}\")", hex::encode(DEMO)),
        format!("\"bytes\": \"{}\",", hex::encode(DEMO)),
        format!("{}\n{}", &hex::encode(DEMO)[..77], &hex::encode(DEMO)[77..]),
        joined(1, " ", |byte| format!("{byte:02x}")),
        joined(1, ":", |byte| format!("{byte:02X}")),
        joined(1, " ", |byte| format!("{byte:#x}")),
        joined(4, " ", |word| format!("{:08x}", (word as u32).swap_bytes())),
        joined(4, " ", |word| format!("{word:08x}")),
        joined(4, "\n", |word| format!("{word:#010x}")),
        format!("b'{}'", DEMO.escape_ascii()),
        format!("bytearray(b'{}')", DEMO.escape_ascii()),
        format!("(b'{}'\n b'{}')", DEMO[..30].escape_ascii(), DEMO[30..].escape_ascii()),
        joined(1, "", |byte| format!("\\x{byte:02x}")),
        format!("{DEMO:?}"),
        format!("{DEMO:#?}"),
        format!("{DEMO:02x?}"),
        format!("{{{bytes}}}"),
        format!("const uint8_t kd[64] = {{ // the descriptor\n{bytes} /* end */\n}};"),
        format!("let kd: [u8; 64] = [{bytes}];"),
        format!("vec![{}]", joined(1, ", ", |byte| format!("{byte}u8"))),
        format!("{{{}}}", joined(2, ", ", |half| format!("{half:#06x}"))),
        format!("{{{}}}", joined(4, ", ", |word| format!("{word:#010x}u"))),
        format!("uint32_t kd[] = {{{}}};", joined(4, ", ", |word| format!("{word:#x}"))),
        format!("[{}]", joined(4, ", ", |word| format!("{word}"))),
        format!("uint64_t kd[8] = {{{}}};", joined(8, ",\n", |word| format!("{word:#x}ULL"))),
        format!("signed char kd[] = {{{}}};", joined(1, ",\n", |byte| format!("{}", byte as i8))),
        format!("[{}]", joined(1, ", ", |byte| format!("{}", byte as i8))),
        format!("short kd[32] = {{{}}};", joined(2, ", ", |half| format!("{}", half as i16))),
        format!("uint8_t kd[64] = {{{}}};", &bytes[..57 * 6]),
        "const int kd[16] = {4096, 48, 280, 0, 0, 0, 0, 0, 0, 0, 0, 5, 0xaf0084, 0x885, 8};".into(),
        fixture!("gdb-print-string.txt").into(),
        joined(1, "\n", |byte| format!("\t.byte\t {byte:#x}")),
        ".long 4096, 48, 280\n.zero 4\n.quad 0\n.fill 5, 4, 0\n.long 5\n.long 0x00af0084, 0x00000885\n.short 8, 0\n.space 4".into(),
    ] {
        assert_eq!(one(&text).bytes(), DEMO, "{text}");
    }
}

#[test]
fn a_lone_last_row_is_a_fragment() {
    for row in [
        " 02b0 8400af00 85080000 08000000 00000000  ................",
        "; OBJ-NEXT: 0030 8400af00 85080000 08000000 00000000",
        "  0x000002b0 8400af00 85080000 08000000 00000000 ................",
        "      0030: 8400AF00 85080000 08000000 00000000  |................|",
        "00000030: 8400 af00 8508 0000 0800 0000 0000 0000  ................",
        "00000030  84 00 af 00 85 08 00 00  08 00 00 00 00 00 00 00  |................|",
        "0x7f00000002b0 <demo.kd+48>:\t0x00af0084\t0x00000885\t0x00000008\t0x00000000",
        "0x30:\t0x0000088500af0084\t0x0000000000000008",
        "00000030: 00af0084 00000885 00000008 00000000  ................",
        "000030 00af0084 00000885 00000008 00000000",
        "0000060 00af0084 00000885 00000008 00000000",
        "0000030 0084 00af 0885 0000 0008 0000 0000 0000",
        " 1a2b30 8400af00 85080000 08000000 00000000",
        " 1a2b3c70 8400af00 85080000 08000000 00000000",
        "8400af00 85080000 08000000 00000000",
        "On gfx942, the row is `8400af00 85080000 08000000 00000000`, I think.",
        "bad: 8400af00 85080000 08000000 00000000",
        "{0x00af0084, 0x00000885, 0x00000008, 0x00000000}",
        ".long 0x00af0084, 0x00000885\n.short 8, 0\n.zero 4",
    ] {
        assert_eq!(one(row).hex(), "?".repeat(96) + LAST_ROW, "{row}");
        assert_eq!(one(row).get("kernarg_size"), None);
    }
    let half = one("0x30:\t0x84\t0x00\t0xaf\t0x00\t0x85\t0x08\t0x00\t0x00");
    assert_eq!(half.hex()[96..], *"8400af0085080000????????????????");
    let both = paste(
        "good: 4000af00 88000000 01000000 00000000\nbad: 0000af00 88000000 01000000 00000000",
    )
    .descriptors;
    assert_eq!((both[0].get(SGPRS), both[1].get(SGPRS)), (Some(1), Some(0)));
    let short = one_with("03000cc0 c0000000 08041e00", &on("gfx1250"));
    assert_eq!(short.get("compute_pgm_rsrc2.user_sgpr_count"), Some(32));
}

#[test]
fn folded_rows_are_repeated_and_missing_rows_are_unknown() {
    for dump in [
        fixture!("folded-hexdump.txt"),
        fixture!("folded-hexdump-c.txt"),
        fixture!("folded-od.txt"),
    ] {
        assert_eq!(one(dump).hex(), "0".repeat(96) + LAST_ROW, "{dump}");
    }
    let rows = fixture!("objdump.txt")
        .lines()
        .filter(|row| !row.starts_with(" 0010"));
    let descriptor = one(&rows.collect::<Vec<_>>().join("\n"));
    assert_eq!(descriptor.get("kernel_code_entry_byte_offset"), None);
    assert_eq!(descriptor.bytes(), DEMO);
}

#[test]
fn a_text_column_is_not_data_and_can_prove_the_order() {
    let bytes = [b"12345678 abcdef0", &DEMO[16..]].concat();
    for dump in [
        fixture!("odd-objdump.txt"),
        fixture!("odd-readelf.txt"),
        fixture!("odd-xxd-e.txt"),
        fixture!("odd-xxd-g4.txt"),
    ] {
        assert_eq!(one(dump).bytes(), bytes, "{dump}");
        assert!(!paste(dump).byte_order_guessed, "{dump}");
    }
    let refused = one(fixture!("odd-refused.txt"));
    assert_eq!((refused.bytes(), &*refused.facts.name), (&*bytes, "odd"));
}

#[test]
fn an_open_byte_order_is_said_and_can_be_switched() {
    let order = |text| (paste(text).byte_order, paste(text).byte_order_guessed);
    let row = "00000030: 00af0084 00000885 00000008 00000000  ................";
    assert_eq!(order(row), (Some(Value), true));
    assert_eq!(
        order("8400af00 85080000 08000000 00000000"),
        (Some(Memory), true)
    );
    assert_eq!(order(fixture!("readobj.txt")), (Some(Memory), false));
    assert_eq!(order(fixture!("gdb-words.txt")), (Some(Value), false));
    assert_eq!(order(DEMO_SOURCE), (None, false));
    assert!(!paste(&format!("$ xxd -e kd.bin\n{row}")).byte_order_guessed);

    let mut options = Options::default();
    options.byte_order = Some(Memory);
    assert_eq!(one_with(row, &options).hex()[96..104], *"00af0084");
    assert!(!paste_with(row, &options).byte_order_guessed);
}

#[test]
fn a_section_gives_its_descriptors_and_not_its_constants_or_code() {
    let bytes = |all: Vec<Descriptor>| all.iter().map(Descriptor::hex).collect::<Vec<_>>();
    let kernels = in_object(include_bytes!("../fixtures/text/kernels.o"));
    assert_eq!(
        bytes(paste(fixture!("kernels-objdump.txt")).descriptors),
        bytes(kernels)
    );

    let sections = fixture!("kernels-sections.txt");
    assert_eq!(
        bytes(paste(sections).descriptors),
        bytes(paste(fixture!("kernels-objdump.txt")).descriptors)
    );
    assert_refused(
        &sections[sections.find("Contents of section .note").unwrap()..],
        "no part of this dump",
    );

    let header = one(fixture!("v2-objdump.txt"));
    assert_eq!(
        header.bytes(),
        in_object(include_bytes!("../fixtures/text/v2.o"))[0].bytes()
    );
    assert_eq!(
        (header.layout(), header.target.processor.name),
        (Layout::AmdKernelCode, "gfx700")
    );
    assert_eq!(paste(&hex::encode(DEMO).repeat(4)).descriptors.len(), 4);
    assert_eq!(paste(&fixture!("xxd.txt").repeat(2)).descriptors.len(), 2);
    assert_eq!(one(fixture!("gdb-bytes.txt")).facts.name, "demo");
}

#[test]
fn a_descriptor_need_not_be_aligned_in_a_file() {
    let mut dump = fixture!("xxd.txt").to_string();
    for row in (0..4).rev() {
        dump = dump.replace(&format!("000000{row}0:"), &format!("000010{}8:", row + 1));
    }
    assert_eq!(one(&dump).hex(), hex::encode(DEMO));
}

#[test]
fn the_processor_is_assumed_unless_the_bytes_rule_it_out() {
    let text = "00 ".repeat(48) + "4000af00 88000000 01000000 00000000";
    let descriptor = one(&text);
    assert_eq!(
        (
            descriptor.get(SGPRS),
            descriptor.get("compute_pgm_rsrc2.user_sgpr_count")
        ),
        (Some(1), Some(4))
    );
    assert_eq!(
        (descriptor.target, descriptor.facts.processor),
        (Default::default(), ProcessorSource::Assumed)
    );
    assert_eq!(
        one_with(&text, &on("gfx900")).facts.processor,
        ProcessorSource::Stated
    );
    assert_eq!(
        one("0030 4201af60 88000000 09040000 00000000")
            .target
            .processor
            .name,
        "gfx1030"
    );
}

#[test]
fn wrong_sizes_and_typos_are_named() {
    assert_refused(&hex::encode(&DEMO[..63]), "63 bytes");
    assert_refused(&"00 ".repeat(63), "63 bytes");
    assert_refused(
        " 00000000 00000000 00000000 00000000\n*\n 00af0084 00000885 00000008 00000000",
        "line 2: without offsets",
    );
    assert_refused(
        &("00 ".repeat(16) + "zz " + &"00 ".repeat(16)),
        "line 1: zz is not hex",
    );
    assert_refused(&hex::encode(DEMO)[1..], "127 hex digits");
    assert_refused(&hex::encode(DEMO).replace("af", "ag"), "'g'");
    assert_refused(
        &fixture!("objdump.txt").replace("85080000", "85o80000"),
        "line 7: 'o' in 85o80000",
    );
    assert_refused(
        &fixture!("objdump.txt").replace("85080000", "8508000"),
        "line 7: 8508000 has a digit too few",
    );
    assert_refused(
        "uint8_t kd[] = {0x184, 0, 0, 0};",
        "0x184 does not fit in 8 bits",
    );
    assert_refused(".short 0x10000", "does not fit in 16 bits");
}
