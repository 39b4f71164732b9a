//! Text that holds numbers of every kind, and no descriptor.

use fastrand::Rng;
use kdscope_export as export;
use kdscope_model::layout::Layout;

use super::*;

fn lines_of(random: &mut Rng, line: impl Fn(&mut Rng, usize) -> String) -> String {
    (0..random.usize(2..24))
        .map(|index| line(random, index) + "\n")
        .collect()
}

fn disassembly(random: &mut Rng) -> String {
    let style = random.u8(..4);
    lines_of(random, |random, index| {
        let (register, literal, words) = (
            random.u8(..24),
            random.u32(..) >> random.u8(..32),
            [random.u32(..), random.u32(..)],
        );
        let instruction = match index % 4 {
            0 => format!("s_load_dword s{register}, s[0:1], {:#x}", literal % 256),
            1 => format!("v_add_f32_e32 v{register}, {literal:#010x}, v1"),
            2 => format!("s_mov_b32 s{}, {literal:#x}", register | 3),
            _ => format!(
                "global_load_dwordx4 v[0:3], v{register}, s[4:5] offset:{}",
                literal % 4096
            ),
        };
        let (address, bytes) = (
            0x1000 + index * 8,
            words[0]
                .to_le_bytes()
                .map(|it| format!("{it:02x}"))
                .join(" "),
        );
        match style {
            0 => format!(
                "\t{instruction:58} // {address:012X}: {:08X} {:08X}",
                words[0], words[1]
            ),
            1 => format!("   {instruction} ; {:08x} {:08x}", words[0], words[1]),
            2 => format!("   0x{address:016x} <+{}>:\t{instruction}", index * 8),
            _ => format!("  {address:x}:\t{bytes} {bytes} \tmov    ${literal:#x},%eax"),
        }
    })
}

fn source_code(random: &mut Rng) -> String {
    let body = lines_of(random, |random, _| {
        let (small, word) = (random.u32(..300), random.u32(..));
        match random.u8(..9) {
            0 => format!(
                "  const uint32_t table[4] = {{{word:#x}, {small}, {:#x}, {}}};",
                random.u32(..),
                random.u8(..)
            ),
            1 => format!("  int vgprs = {small}, kernarg_size = {};", small * 8),
            2 => format!("  uint32_t user_sgpr_count : {};", small % 7),
            3 => "  uint32_t rsrc1 = 0;".into(),
            4 => format!("  kd.compute_pgm_rsrc2 |= n << {};", small % 32),
            5 => format!("  // needs {small} VGPRs and 4 KiB of LDS"),
            6 => format!("  launch({small}, {}, 1, {word:#010x});", small * 2),
            7 => format!(
                "  float weights[] = {{{small}, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}};"
            ),
            _ => format!("  if (wavefront_size == 64) return hash ^ {word:#x};"),
        }
    });
    format!("#include <hip/hip_runtime.h>\nvoid f() {{\n{body}}}\n")
}

fn build_log(random: &mut Rng) -> String {
    let body = lines_of(random, |random, index| match random.u8(..8) {
        0 => format!("[{index:3}%] Building HIP object k{index}.hip.o"),
        1 => format!(
            "2026-03-04 10:11:{index:02} {} {}",
            random.u32(..),
            random.u16(..)
        ),
        2 => format!("commit {:032x}{:08x}", random.u128(..), random.u32(..)),
        3 => format!("{:032x}  librocblas.so", random.u128(..)),
        4 => format!(
            "#{index} {:#018x} in launch () at k.cpp:{}",
            random.u64(..1 << 47),
            random.u8(..)
        ),
        5 => {
            format!("k.hip:{index}:5: warning: loop not unrolled, 12 VGPRs wanted [-Wpass-failed]")
        }
        6 => format!("sha256:{:032x}{:032x}", random.u128(..), random.u128(..)),
        _ => format!(
            "{:012x}-{:012x} r-xp 00000000 08:01 {} /lib/libc.so",
            random.u64(..1 << 47),
            random.u64(..1 << 47),
            random.u32(..)
        ),
    });
    format!(
        "make[1]: Entering directory '/src/build'\n{body}make[1]: Leaving directory '/src/build'\n"
    )
}

fn memory(random: &mut Rng) -> String {
    let kind = random.u8(..5);
    let word = |random: &mut Rng| match kind {
        0 => random.u64(..),
        1 => u64::from(random.f32().to_bits()) << 32 | u64::from(random.f32().to_bits()),
        2 => 0x7fff_0000_0000 + random.u64(..1 << 32),
        3 => random.u64(1..1000) << 32 | random.u64(1..1000),
        _ => u64::from_le_bytes([0; 8].map(|_| random.alphanumeric() as u8)),
    };
    let rows = [2, 4, 4, 8, 16, 64][random.usize(..6)];
    let (style, base) = (random.u8(..5), random.usize(..64) * 16);
    let row = |index: usize| {
        let (address, words) = (base + index * 16, [word(random), word(random)]);
        let bytes = words.map(u64::to_le_bytes).concat();
        let groups = |size| Vec::from_iter(bytes.chunks(size).map(hex::encode)).join(" ");
        match style {
            0 => format!("{address:08x}: {}\n", groups(2)),
            1 => format!("{address:08x}  {}\n", groups(1)),
            2 => format!(" {:04x} {}\n", address + 0x1000, groups(4)),
            3 => format!(
                "{:#x}:\t{:#018x}\t{:#018x}\n",
                address + 0x7f00_0000,
                words[0],
                words[1]
            ),
            _ => format!(
                "{:#x} <data+{address}>:\t{}\t{}\n",
                address + 0x4000,
                words[0] as i64,
                words[1] as i64
            ),
        }
    };
    (0..rows).map(row).collect()
}

#[test]
fn disassembly_source_code_build_logs_and_other_memory_give_no_descriptor() {
    let mut random = Rng::with_seed(15);
    for make in [disassembly, source_code, build_log, memory] {
        for _ in 0..100 {
            refusal(&make(&mut random));
        }
    }
}

#[test]
fn addresses_times_and_small_numbers_give_no_descriptor() {
    for text in [
        "0x7f0000001000 0x7f0000002000",
        "void f() {\n  launch(107, 214, 1, 0x017c6e29);\n}",
        &"0x00007f1234560000\n".repeat(8),
        "[1709547072, 1709547073, 1709547074, 1709547075]",
        "Contents of section .data:\n 0000 10000000 00000000 00000000 00000000",
    ] {
        refusal(text);
    }
}

#[test]
fn the_refusal_says_what_the_text_seems_to_be_and_what_to_run() {
    let mut random = Rng::with_seed(16);
    for (text, seems, command) in [
        (source_code(&mut random), "source code", "-Rpass-analysis"),
        (build_log(&mut random), "build log", "-Rpass-analysis"),
        (memory(&mut random), "other memory", "llvm-objdump -s"),
        (fixture!("source/kernels.ll").into(), "LLVM IR", "llc"),
        (
            "ptxas info    : Used 32 registers".into(),
            "NVIDIA",
            "hipcc",
        ),
        (
            ":3:hip_error.cpp :27 : hipGetLastError: Returned hipSuccess".into(),
            "runtime log",
            "AMD_LOG_LEVEL=5",
        ),
    ] {
        assert_refused(&text, seems);
        assert_refused(&text, command);
    }
}

#[test]
fn the_user_or_a_symbol_can_vouch_for_any_bytes() {
    let rows = |symbol: &str| -> String {
        let row =
            |at| format!("{at:#x} <{symbol}+{at}>:\t0x1111111111111111\t0x2222222222222222\n");
        [0, 16, 32, 48].map(row).concat()
    };
    refusal(&rows("table"));
    assert_eq!(one(&rows("k.kd")).facts.name, "k");
    let mut options = Options::default();
    options.layout = Some(Layout::KernelDescriptor);
    assert_eq!(one_with(&rows("table"), &options).bytes()[0], 0x11);
    // Our own exports of such bytes have nothing but their shape.
    for format in [export::Format::Hex, export::Format::ObjdumpRows] {
        let read = paste(&export::to_text(&one(&rows("k.kd")), format));
        assert!(read.notes[0].contains("do not look like a descriptor"));
    }
}

#[test]
fn a_constant_among_instructions_needs_a_buffer_instruction() {
    let moves = "s_mov_b32 s6, -1\ns_mov_b32 s7, 0x1100f000\nv_mov_b32 v0, 0\n";
    refusal(moves);
    assert_eq!(
        one(&format!("{moves}buffer_store_dword v0, off, s[4:7], 0"))
            .facts
            .name,
        "s[4:7]"
    );
}
