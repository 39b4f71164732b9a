//! Counts in people's own words.

use kdscope_model::analysis::resources;

use super::*;

/// Each count that was read.
fn counts(text: &str) -> String {
    let entry = one(text);
    let (it, launch) = (entry.facts.metadata.as_ref().unwrap(), &entry.facts.launch);
    let all = [
        ("vgprs", it.vgprs),
        ("agprs", it.agprs),
        ("sgprs", it.sgprs),
        ("lds", it.lds_bytes),
        ("dynamic", launch.dynamic_lds),
        ("scratch", it.scratch_bytes),
        ("spills", it.vgpr_spills),
        ("wave", it.wave_size),
        ("group", launch.workgroup_size),
        ("bound", it.max_workgroup_size),
    ];
    let given = all.map(|(name, count)| Some(format!("{name}={}", count?)));
    Vec::from_iter(given.into_iter().flatten()).join(" ")
}

#[test]
fn cudas_tritons_and_everyday_words_are_labels() {
    for (text, expected) in [
        ("140 registers", "vgprs=140"),
        ("registers: 140", "vgprs=140"),
        ("registers 140 lds 4096", "vgprs=140 lds=4096"),
        ("140 regs 8k smem", "vgprs=140 lds=8192"),
        (
            "140 regs, 30 scalar regs, 32KB shared",
            "vgprs=140 sgprs=30 lds=32768",
        ),
        ("32KB shared vgprs 140", "vgprs=140 lds=32768"),
        ("a 64-VGPR kernel, 64 bytes stack", "vgprs=64 scratch=64"),
        ("64 vgprs, 16 accumulation registers", "vgprs=80 agprs=16"),
        ("128 registers, 12 registers spilled", "vgprs=128 spills=12"),
        (
            "n_regs=96 shared=16384 num_warps=4",
            "vgprs=96 lds=16384 group=256",
        ),
        ("64 vgprs, 8 waves per workgroup", "vgprs=64 group=512"),
        (
            "64 vgprs, warp size 64, __launch_bounds__(512)",
            "vgprs=64 wave=64 bound=512",
        ),
        (
            "140 regs no smem 1024 threads",
            "vgprs=140 lds=0 group=1024",
        ),
        ("no dynamic LDS 140 registers", "vgprs=140 dynamic=0"),
        (
            "64 vgprs no dynamic stack 256 threads",
            "vgprs=64 group=256",
        ),
        ("64 vgprs, uses LDS 256 threads", "vgprs=64 group=256"),
        ("64 vgprs, sgprs 30 registers", "vgprs=64 sgprs=30"),
        ("vgprs 64/sgprs 32", "vgprs=64 sgprs=32"),
        (
            "128 vgprs per wavefront, 30 sgprs per warp",
            "vgprs=128 sgprs=30",
        ),
        (
            "64 vgprs, 32 KiB LDS per thread block, 256 threads per CTA",
            "vgprs=64 lds=32768 group=256",
        ),
        (
            "64 vgprs, LDS 8 KiB per work group 256 threads",
            "vgprs=64 lds=8192 group=256",
        ),
        (
            "64 vgprs, 48 KiB LDS (dynamic) 256 threads",
            "vgprs=64 lds=0 dynamic=49152 group=256",
        ),
        ("256 threads per block 64 vgprs", "vgprs=64 group=256"),
        (
            "VGPRs per thread: 64, LDS per block: 4096",
            "vgprs=64 lds=4096",
        ),
        ("64 regs/thread, threads/block 128", "vgprs=64 group=128"),
        (
            "\n140 registers\n8 KiB static LDS\n4 KiB dynamic LDS\n256 threads",
            "vgprs=140 lds=8192 dynamic=4096 group=256",
        ),
    ] {
        let text = format!("gfx942 {text}");
        assert_eq!(counts(&text), expected, "{text}");
        assert_eq!(paste(&text).notes, [""; 0], "{text}");
    }
}

/// 64 KiB hold two work-groups of 32 KiB, and one of 40 KiB. Each puts one wave on a SIMD.
#[test]
fn dynamic_lds_is_added_to_the_fixed() {
    for (text, fixed, waves) in [
        ("32 KiB dynamic LDS", 0, 2),
        ("64 vgprs, dynamic lds 32768", 0, 2),
        ("64 vgprs, 32k of dynamic shared memory", 0, 2),
        ("8 KiB LDS, 32 KiB dynamic LDS", 8192, 1),
        ("32 KiB LDS (dynamic), 8 KiB LDS", 8192, 1),
        ("64 vgprs 8 KiB LDS 32 KiB LDS dynamic", 8192, 1),
        ("LDS 8 KiB, LDS 32 KiB dynamic", 8192, 1),
        ("LDS 8 KiB dynamic 32 KiB", 8192, 1),
        ("LDS (dynamic): 32 KiB", 0, 2),
        ("LDS: 8 KiB + 32 KiB dynamic", 8192, 1),
        ("8 KiB static + 32 KiB dynamic LDS", 8192, 1),
    ] {
        let entry = one(&format!("gfx942 {text}"));
        let figures = resources(&entry);
        assert_eq!(
            (
                figures.lds_bytes,
                entry.facts.launch.dynamic_lds,
                figures.occupancy
            ),
            (Some(fixed), Some(32768), Some(waves)),
            "{text}"
        );
    }
}

#[test]
fn the_same_words_about_something_else_are_skipped_with_a_note() {
    for other in [
        "8 shared VGPRs",
        "512 registers per SIMD",
        "max registers 128",
        "4096 bytes of scratch per wave",
        "8 KiB static scratch",
        "shared 5 files",
        "LDS 8 KiB per wave",
        "8 KiB LDS/wave",
        "shared memory 128 bytes per thread",
        "128 B smem/thread",
        "2048 threads/CU",
        "512 regs/SIMD",
        "shared memory 8192 floats",
        "of which 32 KiB dynamic",
        "grid 4096 threads",
        "4096 threads total",
        "spills 12 registers",
        "spill registers 12",
    ] {
        let text = format!("gfx942 64 vgprs, {other}");
        assert_eq!(counts(&text), "vgprs=64", "{text}");
        assert!(paste(&text).notes[0].contains("skipped"), "{text}");
    }
    for text in [
        "I shared 5 files",
        "registers: see below",
        "the registers are 32 bits wide",
    ] {
        assert_refused(text, "no descriptor");
    }
}
