use kdscope_model::descriptor::ProcessorSource;
use kdscope_text::ErrorKind;

use super::*;

fn each_line(text: &str, start: &str) -> String {
    text.lines()
        .map(|line| format!("{start}{line}\n"))
        .collect()
}

fn literal(text: &str) -> String {
    text.replace('\n', "\\n").replace('\t', "\\t")
}

const WRAPPINGS: &[fn(&str) -> String] = &[
    |text| format!("Here is what I get:\n\n```asm\n{text}\n```\nIs that a bad descriptor?\n"),
    |text| each_line(text, "> "),
    |text| each_line(text, "> > "),
    |text| each_line(text, "+"),
    |text| each_line(text, "-"),
    |text| {
        format!(
            "--- a/kd.txt\n+++ b/kd.txt\n@@ -0,0 +1,4 @@\n{}",
            each_line(text, "+ ")
        )
    },
    |text| each_line(text, "\x1b_bk;t=1700000000000\x07"),
    |text| each_line(text, "2026-12-29T16:34:03.123456Z 01O "),
    |text| each_line(text, "; CHECK: "),
    |text| each_line(text, "// GCN-NEXT: "),
    |text| each_line(text, "> +# OBJ-DAG: "),
    |text| format!("user@host:~/src$ cat kd.txt\n{text}\nuser@host:~/src$ "),
    |text| text.to_uppercase(),
    |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
    |text| text.replace('\n', "\r"),
    |text| text.replace(' ', "\t"),
    |text| text.replace(' ', "\u{a0}"),
    literal,
    |text| format!("\"{}\"", literal(text).replace('"', "\\\"")),
    |text| format!("{{\"body\": \"{}\"}}", literal(text).replace('"', "\\\"")),
    |text| {
        format!(
            "```\r\n{}```",
            each_line(&text.to_uppercase(), "> ").replace('\n', "\r\n")
        )
    },
];

#[test]
fn every_shape_reads_the_same_in_every_wrapping() {
    let others = [
        DEMO_SOURCE,
        "rsrc1=0x00af0084, rsrc2=0x00000885\n",
        "; SGPRBlocks: 5\n; FloatMode: 240\n; COMPUTE_PGM_RSRC2:USER_SGPR: 8\n",
        "COMPUTE_PGM_RSRC2: 0x00000885\n",
        "gfx1100.regCOMPUTE_PGM_RSRC1(0@0x7f0000300280) == 0xe0af0002\n",
        "'0x2c0b (SPI_SHADER_PGM_RSRC2_PS)': 0x400\n",
        "11275:           1024\n",
        ".long 45100\n.long 1024\n",
        "SQ_BUF_RSRC_WORD3 <- 0x31004000\n",
        ">SGPRS[0..3] = { 00500000, 00007f00, 00001000, 31004000 }\n",
        "s0: 00500000   s1: 00007f00   s2: 00001000   s3: 00020000\n",
        "s_mov_b32 s7, 0x1100f000\n",
        "8400af00 85080000 08000000 00000000\n",
        fixture!("kernels.s"),
        fixture!("v2.s"),
        fixture!("pal.s"),
        fixture!("mesa.s"),
    ];
    let summary = |text: &str| {
        let all = paste(text).descriptors;
        all.iter()
            .map(|each| (each.hex(), each.target))
            .collect::<Vec<_>>()
    };
    for text in super::dumps::DUMPS.iter().map(|dump| dump.0).chain(others) {
        for wrap in WRAPPINGS {
            assert_eq!(summary(&wrap(text)), summary(text), "{}", wrap(text));
        }
    }
}

#[test]
fn every_crash_reads_the_same_in_every_wrapping() {
    // Names keep the case that they were pasted in.
    let summary = |text: &str| {
        let log = text::read(text, &Options::default()).ok()?.log?;
        let facts = &log.packet.facts;
        Some(
            format!(
                "{} {} {:?} {:?}",
                log.packet.hex(),
                facts.name,
                facts.launch,
                facts.crash
            )
            .to_lowercase(),
        )
    };
    let mut changed = Vec::new();
    for text in super::crashes::ALL {
        let plain = summary(text);
        assert!(plain.is_some(), "{text}");
        // JSON's keys are others in upper case.
        let wrapped = WRAPPINGS
            .iter()
            .map(|wrap| wrap(text))
            .filter(|it| !it.contains("NUM_WARPS"));
        changed.extend(
            wrapped
                .filter(|it| summary(it) != plain)
                .map(|it| String::from_iter(it.chars().take(120))),
        );
    }
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn a_diff_gives_both_sides() {
    let diff = each_line(DEMO_SOURCE, " ").replace(
        "   .amdhsa_next_free_sgpr 18",
        "-  .amdhsa_next_free_sgpr 18\n+  .amdhsa_next_free_sgpr 19",
    );
    let both = paste(&diff);
    assert_eq!(paste(&each_line(&diff, "    ")), both);
    assert_eq!(names(&both), ["demo (before)", "demo (after)"]);
    assert_eq!(
        (both.descriptors[0].bytes(), both.descriptors[1].get(SGPRS)),
        (DEMO, Some(3))
    );

    let plain = paste(
        "7c7\n<  0030 0000af00 88000000 01000000 00000000\n---\n>  0030 4000af00 88000000 01000000 00000000",
    );
    assert_eq!(
        plain
            .descriptors
            .iter()
            .map(|each| each.get(SGPRS))
            .collect::<Vec<_>>(),
        [Some(0), Some(1)]
    );
}

const TWO_PREFIXES: &str = "\
; OBJ: 0000 00000000 00000000 08000000 00000000
; ANY-NOT: 0030 0000af00 88000000 01000000 00000000
; ANY-NEXT: 0030 4000af00 88000000 01000000 00000000
; OFF-NEXT: 0030 0000af00 88000000 01000000 00000000{{$}}
";

#[test]
fn prefixes_are_variants_and_not_rows_are_ignored() {
    let both = paste(TWO_PREFIXES);
    assert_eq!(names(&both), ["ANY", "OFF"]);
    for (descriptor, sgprs) in both.descriptors.iter().zip([1, 0]) {
        assert_eq!(
            (descriptor.get(SGPRS), descriptor.get("kernarg_size")),
            (Some(sgprs), Some(8))
        );
    }
    assert!(both.notes.iter().any(|note| note.contains("-NOT")));
}

#[test]
fn run_lines_give_each_variant_its_target() {
    let commands = "; RUN: llc -mcpu=gfx90a < %s | FileCheck --check-prefixes=OBJ,ANY %s
; RUN: llc -mcpu=gfx908 -mattr=-xnack < %s \\\n; RUN:   | FileCheck --check-prefixes=OBJ,OFF %s\n";
    let both = paste(&format!("{commands}{TWO_PREFIXES}"));
    let seen = both
        .descriptors
        .iter()
        .map(|each| (each.target.to_string(), each.get(SGPRS)));
    assert_eq!(
        seen.collect::<Vec<_>>(),
        [
            ("gfx90a".into(), Some(1)),
            ("gfx908:xnack-".into(), Some(0))
        ]
    );
}

#[test]
fn the_text_names_the_processor_and_the_user_overrules_it() {
    for (line, target) in [
        (
            ".amdgcn_target \"amdgcn-amd-amdhsa--gfx906:sramecc+:xnack-\"",
            "gfx906:sramecc+:xnack-",
        ),
        ("$ llc -mcpu=kaveri k.ll", "gfx700"),
        (
            "llvm-mc --mcpu=gfx908 -mattr=+xnack,-sramecc",
            "gfx908:sramecc-:xnack+",
        ),
        ("hipcc --offload-arch=gfx942:xnack+ k.hip", "gfx942:xnack+"),
        ("On my gfx1030, I see", "gfx1030"),
        ("llc -mcpu=gfx900 \\\n -mattr=-xnack", "gfx900:xnack-"),
        ("gfx10-3-generic:", "gfx10-3-generic"),
    ] {
        let text = format!("{line}\n{}", fixture!("objdump.txt"));
        assert_eq!(
            (one(&text).target.to_string(), one(&text).facts.processor),
            (target.into(), ProcessorSource::Stated)
        );
        assert_eq!(
            one_with(&text, &on("gfx803")).target.processor.name,
            "gfx803"
        );
    }
    let unsure = one("Fine on my gfx900\nbut not on my gfx1030: rsrc1=0xaf0084");
    assert_eq!(unsure.facts.processor, ProcessorSource::Assumed);
    assert_refused(
        &DEMO_SOURCE.replace("gfx942", "gfx1999"),
        "line 1: unknown processor \"gfx1999\"",
    );

    let two = paste(&(DEMO_SOURCE.to_string() + &DEMO_SOURCE.replace("gfx942", "gfx950")));
    assert_eq!(
        two.descriptors
            .iter()
            .map(|each| each.target.processor.name)
            .collect::<Vec<_>>(),
        ["gfx942", "gfx950"]
    );
}

#[test]
fn text_without_a_descriptor_gets_a_hint() {
    for (text, cause) in [
        ("", "empty"),
        (" \n\n", "empty"),
        (
            "My kernel hangs on gfx90a after 64 iterations.\nAny idea?",
            "paste a hex dump",
        ),
        ("a bad face", "paste a hex dump"),
        (
            "1000: 02 00 06 c0 00 00 00 00 \ts_load_dwordx2 s[0:1], s[4:5], 0x0",
            "paste a hex dump",
        ),
        ("name: build\npriority: 1\nformat: 3", "paste a hex dump"),
        (
            "2026-01-05 12:00:01 started\n2026-01-05 12:00:02 stopped",
            "paste a hex dump",
        ),
        (fixture!("source/kernels.ll"), "source code"),
        (
            "f:\n s_mov_b32 s3, 0\n s_endpgm\n .fill 256, 4, 3212836864",
            "no descriptor",
        ),
    ] {
        assert_eq!(refusal(text).kind, ErrorKind::Nothing, "{text}");
        assert_refused(text, cause);
    }
}

fn numbered(text: &str, prefix: impl Fn(usize) -> String) -> String {
    let lines = text.lines().enumerate();
    lines
        .map(|(index, line)| format!("{}{line}\n", prefix(index)))
        .collect()
}

/// What a log puts before line N. These are known only by being on every line, and the stamps by their form.
const SHARED_PREFIXES: &[fn(usize) -> String] = &[
    |_| "trainer_1  | ".into(),
    |_| "17: ".into(),
    |n| format!("#12 {}.{:03} ", n / 7, n * 31 % 1000),
    |n| {
        format!(
            "Mar  4 10:11:{:02} node{} build[{}]: ",
            n % 60,
            n % 3,
            98 + n
        )
    },
    |n| format!("build (ubuntu)\tRun the tests\t2026-03-04T10:11:12.{n:07}Z "),
    |n| format!("{:6}\t", n + 1),
];
const STAMPS: &[fn(usize) -> String] = &[
    |n| format!("2026-03-04T10:11:12.{:07}Z ", n * 977),
    |n| format!("[rank{}]: ", n * 5 % 12),
    |_| "[rank0]:".into(),
    |n| format!("[{:5}.{n:06}] ", 9990 + n),
    |n| format!("[2026-03-04 10:11:12,{:03}] [INFO] ", n % 1000),
    |n| format!("10:11:{:02} ", n % 60),
    |n| format!("\x1b[36m(Worker pid={})\x1b[0m ", 99 + n % 2),
    |_| "[1,0]<stdout>:".into(),
    |n| format!("build/k.s:{}:", n + 1),
];

#[rustfmt::skip]
pub const FIXTURES: &[&str] = &[
    DEMO_SOURCE, fixture!("source/macros.s"), fixture!("kernels.s"), fixture!("v2.s"), fixture!("pal.s"), fixture!("pal-named.s"),
    fixture!("pal-readelf.txt"), fixture!("pal-legacy-readelf.txt"), fixture!("mesa.s"), fixture!("kernels-objdump.txt"),
    fixture!("objdump-directives.txt"), fixture!("folded-hexdump.txt"), fixture!("gdb-print-string.txt"),
    fixture!("remarks-gfx942.txt"), fixture!("comments-gfx1100.txt"), fixture!("notes-gfx1100.txt"),
    super::counts::RADV, super::counts::RADEONSI, super::counts::ROCPROF_1, super::counts::ROCPROF_3, super::logs::LEVEL_4,
    "gfx942 140 vgprs 8 KiB lds",
];

#[test]
fn a_prefix_or_a_fence_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(15);
    let result = |text: &str| {
        let read = text::read(text, &Options::default()).map_err(|error| error.kind);
        read.map(|read| {
            let without_lines = |mut it: Descriptor| {
                it.facts.code = None;
                it
            };
            (
                Vec::from_iter(read.descriptors.into_iter().map(without_lines)),
                read.log,
            )
        })
    };
    let mut changed = Vec::new();
    let dumps = super::dumps::DUMPS.iter().map(|dump| &dump.0);
    let reports = super::reports::ALL.iter().chain(super::crashes::ALL);
    for &text in FIXTURES.iter().chain(dumps).chain(reports) {
        let shared = if text.trim().lines().count() > 2 {
            SHARED_PREFIXES
        } else {
            &[]
        };
        let mut all = Vec::from_iter(
            STAMPS
                .iter()
                .chain(shared)
                .map(|prefix| numbered(text, prefix)),
        );
        // One within another, and then in a report.
        let nested = numbered(
            &all[random.usize(..all.len())],
            STAMPS[random.usize(..STAMPS.len())],
        );
        all.push(format!("The job prints:\n```\n{nested}```\n"));
        all.push(each_line(&all[random.usize(..all.len() - 1)], "> "));
        all.extend([
            format!("```{text}```"),
            format!("I get: ```{text}\n```"),
            format!("`{}`", text.trim_end()),
        ]);
        let plain = result(text);
        // A long file takes a few of the wrappings.
        random.shuffle(&mut all);
        all.truncate(if text.len() > 4000 { 6 } else { all.len() });
        all.retain(|wrapped| result(wrapped) != plain);
        changed.extend(
            all.iter()
                .map(|it| Vec::from_iter(it.lines().take(3)).join("\n")),
        );
    }
    assert!(changed.is_empty(), "{}", changed.join("\n\n"));
}

#[test]
fn calls_of_a_macro_are_no_prefix() {
    let object = &in_object(include_bytes!("../fixtures/text/calls.o"))[0];
    let source = fixture!("source/calls.s");
    let in_log = numbered(source, SHARED_PREFIXES[0]);
    for text in [source, &source.replace("ZERO", "set2"), &in_log] {
        let kernel = one(text);
        assert_eq!(kernel.bytes(), object.bytes());
        // The last call writes v20.
        assert_eq!(kernel.code().unwrap().vgprs(), 21, "{text}");
        let findings = kdscope_model::analysis::check(&kernel);
        assert!(findings.iter().any(|it| it.id == "vgpr-shortfall"));
    }
    let words = DEMO
        .as_chunks()
        .0
        .iter()
        .map(|&word| format!("WORD {:#x}\n", u32::from_le_bytes(word)));
    let data = format!(
        ".macro WORD value\n.long \\value\n.endm\ndemo.kd:\n{}",
        String::from_iter(words)
    );
    assert_eq!(
        (one(&data).bytes(), &*one(&data).facts.name),
        (DEMO, "demo")
    );
    let wrong = source.replace("v_mov_b32", ".error");
    assert_refused(&wrong, "stops here");
}
