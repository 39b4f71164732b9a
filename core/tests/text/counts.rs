//! Counts without bytes. Those of LLVM are held against the objects that it wrote in the same run.

use kdscope_model::analysis::resources;
use kdscope_model::descriptor::Origin;
use kdscope_text::ErrorKind;

use super::*;

/// The name; then VGPRs, SGPRs, LDS and scratch, with `-` where one is unknown.
fn line(entry: &Descriptor) -> String {
    let it = entry.facts.metadata.as_ref().unwrap();
    let counts = [it.vgprs, it.sgprs, it.lds_bytes, it.scratch_bytes];
    let counts = counts.map(|count| count.map_or("-".into(), |count| count.to_string()));
    format!("{} {}", entry.facts.name, counts.join(" "))
        .trim()
        .into()
}

#[track_caller]
fn lines(text: &str, options: &Options) -> Vec<String> {
    paste_with(text, options)
        .descriptors
        .iter()
        .map(line)
        .collect()
}

const BUILDS: [(&str, &[u8], [&str; 3]); 2] = [
    (
        "gfx942",
        include_bytes!("../fixtures/text/counts-gfx942.o"),
        [
            fixture!("remarks-gfx942.txt"),
            fixture!("comments-gfx942.txt"),
            fixture!("notes-gfx942.txt"),
        ],
    ),
    (
        "gfx1100",
        include_bytes!("../fixtures/text/counts-gfx1100.o"),
        [
            fixture!("remarks-gfx1100.txt"),
            fixture!("comments-gfx1100.txt"),
            fixture!("notes-gfx1100.txt"),
        ],
    ),
];

#[test]
fn remarks_comments_and_notes_agree_with_the_object() {
    let summary = |it: &Descriptor| (line(it), resources(it).occupancy);
    for (target, object, texts) in BUILDS {
        let kernels = in_object(object);
        for text in texts {
            let read = paste_with(text, &on(target)).descriptors;
            assert_eq!(
                Vec::from_iter(read.iter().map(summary)),
                Vec::from_iter(kernels.iter().map(summary)),
                "{text}"
            );
        }
        for (entry, kernel) in paste(texts[2]).descriptors.iter().zip(&kernels) {
            assert!(!entry.contents().has_bits());
            assert_eq!(
                (entry.target, &entry.facts.metadata),
                (kernel.target, &kernel.facts.metadata)
            );
        }
    }
}

#[test]
fn the_notes_of_several_objects_keep_their_targets() {
    let both = paste(&[BUILDS[0].2[2], BUILDS[1].2[2]].concat()).descriptors;
    let targets = Vec::from_iter(both.iter().map(|it| it.target.processor.name));
    assert_eq!(targets, [["gfx942"; 3], ["gfx1100"; 3]].concat());
}

#[test]
fn metadata_that_was_cut_out_or_picked_with_grep() {
    let (_, object, [.., notes]) = BUILDS[0];
    let expected = Vec::from_iter(in_object(object).iter().map(line));
    let is_wanted = |line: &&str| {
        ["_count", "fixed_size", ".name:"]
            .iter()
            .any(|key| line.contains(key))
    };
    let picked = Vec::from_iter(notes.lines().filter(is_wanted)).join("\n");
    assert_eq!(lines(&picked, &on("gfx942")), expected);
    assert_eq!(
        lines(
            ".sgpr_count: 30\n    .vgpr_count: 256\n    .vgpr_spill_count: 3",
            &on("gfx942")
        ),
        ["256 30 - -"]
    );
    let source = fixture!("kernels.s");
    let alone = &source[source.find(".amdgpu_metadata").unwrap()..];
    assert_eq!(
        lines(alone, &Options::default()),
        lines(source, &Options::default())
    );
}

#[test]
fn a_parallel_build_for_two_processors() {
    let [first, second] = [0, 1].map(|build| BUILDS[build].2[0]);
    let other = second.replace("counts.cl", "other.cl");
    let (mut log, mut others) = (
        "[ 5%] hipcc --offload-arch=gfx942 --offload-arch=gfx1100 -c counts.cl\n".to_string(),
        other.lines(),
    );
    for line in first.lines() {
        log += &format!(
            "{line}\n{}\nk.h:3:9: warning: unused variable 'vgprs' [-Wunused]\n",
            others.next().unwrap_or("")
        );
    }
    let read = paste(&log).descriptors;
    let on_target = |name| {
        Vec::from_iter(
            read.iter()
                .filter(|it| it.target.processor.name == name)
                .map(line),
        )
    };
    for (target, object, _) in BUILDS {
        assert_eq!(
            on_target(target),
            Vec::from_iter(in_object(object).iter().map(line))
        );
    }
}

/// llc gives 61 VGPRs and 10 AGPRs as a total of 74 on gfx90a, and of 61 on gfx908.
#[test]
fn agprs_count_as_the_processor_keeps_them() {
    let remarks = "remark: k.hip:1:0: Function Name: k\nremark: k.hip:1:0:     SGPRs: 9\nremark: k.hip:1:0:     VGPRs: 61\nremark: k.hip:1:0:     AGPRs: 10";
    assert_eq!(lines(remarks, &on("gfx90a")), ["k 74 9 - -"]);
    assert_eq!(lines(remarks, &on("gfx908")), ["k 61 9 - -"]);
}

pub const RADV: &str = "
Vertex Shader as ESGS:
*** SHADER STATS ***
Driver pipeline hash: 1234567890123456789
SGPRs: 108
VGPRs: 24
Spilled SGPRs: 0
Spilled VGPRs: 0
Code size: 412
LDS size: 1024
Scratch size: 0
Subgroups per SIMD: 32
Pre-Sched SGPRs: 14
Pre-Sched VGPRs: 11
SMEM: 3
********************

Compute Shader:
*** SHADER STATS ***
SGPRs: 108
VGPRs: 256
Spilled SGPRs: 0
Spilled VGPRs: 17
Code size: 37000
LDS size: 16384
Scratch size: 4096
Subgroups per SIMD: 4
********************
";

pub const RADEONSI: &str = "Pixel Shader:
Shader main disassembly:
\tv_mov_b32_e32 v0, 1.0 ; 7E0002F2
\ts_endpgm              ; BF810000

*** SHADER CONFIG ***
SPI_PS_INPUT_ADDR = 0xd077
SPI_PS_INPUT_ENA  = 0x0002
*** SHADER STATS ***
SGPRS: 24
VGPRS: 36
Spilled SGPRs: 0
Spilled VGPRs: 0
Private memory VGPRs: 5
Code Size: 212 bytes
LDS: 2 blocks
Scratch: 1024 bytes per wave
Max Waves: 7
********************
";

#[test]
fn mesas_statistics() {
    assert_eq!(
        lines(RADV, &on("gfx1030")),
        [
            "Vertex Shader as ESGS 24 108 1024 0",
            "Compute Shader 256 108 16384 -"
        ]
    );
    let radv = paste(RADV);
    assert_eq!(
        radv.descriptors[1]
            .facts
            .metadata
            .as_ref()
            .unwrap()
            .vgpr_spills,
        Some(17)
    );
    assert_eq!(radv.descriptors[1].target.processor.name, "gfx1030");
    assert!(radv.notes[0].contains("4096 bytes for a wave"));

    let pixel = one_with(RADEONSI, &on("Polaris10"));
    assert_eq!(
        (line(&pixel), resources(&pixel).occupancy),
        ("Pixel Shader 36 24 1024 16".into(), Some(7))
    );
    assert_eq!(pixel.get("spi_ps_input_ena.persp_center_ena"), Some(1));

    let short = "debug: Shader Stats: SGPRS: 16 VGPRS: 8 Code Size: 56 LDS: 0 Scratch: 128 Max Waves: 8 \
        Spilled SGPRs: 0 Spilled VGPRs: 2 PrivMem VGPRs: 0 Outputs: 1 (VS, W32)\n";
    assert_eq!(lines(&short.repeat(2), &on("gfx1100")), ["vs 8 16 0 4"; 2]);
    assert_eq!(one(short).stated_wave_size(), Some(32));
}

pub const ROCPROF_1: &str = "\
Index,KernelName,gpu-id,queue-id,queue-index,pid,tid,grd,wgr,lds,scr,arch_vgpr,accum_vgpr,sgpr,wave_size,sig,obj,SQ_WAVES
0,\"gemm<float, 4>(float const*, int) [clone .kd]\",2,0,0,71,71,65536,512,32768,16,128,64,48,64,0x0,0x7f7b8e2ee840,1024.0
1,\"fill.kd\",2,0,2,71,71,4096,64,0,0,4,4,16,64,0x0,0x7f7b8e2ee880,64.0
2,\"gemm<float, 4>(float const*, int) [clone .kd]\",2,0,4,71,71,8192,512,32768,16,128,64,48,64,0x0,0x7f7b8e2ee840,128.0
";

pub const ROCPROF_3: &str = r#""Kind","Agent_Id","Kernel_Name","LDS_Block_Size","Scratch_Size","VGPR_Count","Accum_VGPR_Count","SGPR_Count","Workgroup_Size_X","Workgroup_Size_Y","Workgroup_Size_Z","Grid_Size_X"
"KERNEL_DISPATCH","Agent 2","gemm<float, 4>(float const*, int)",32768,16,128,64,48,32,16,1,65536
"KERNEL_DISPATCH","Agent 2","fill",0,0,4,4,16,64,1,1,4096
"#;

#[test]
fn rocprofs_tables_give_each_kernel_once() {
    let in_spreadsheet = ROCPROF_3
        .replace(", ", "\0")
        .replace(',', "\t")
        .replace('\0', ", ")
        .replace('"', "");
    let with_total = format!("{ROCPROF_3}Total,,,32768,16,132,68,64,96,17,2,69632");
    for text in [ROCPROF_1, ROCPROF_3, &in_spreadsheet, &with_total] {
        assert_eq!(
            lines(text, &on("MI250X")),
            [
                "gemm<float, 4>(float const*, int) 192 48 32768 16",
                "fill 8 16 0 0"
            ]
        );
        let facts = &paste(text).descriptors[0].facts;
        assert_eq!(
            (
                facts.launch.workgroup_size,
                facts.metadata.as_ref().unwrap().origin
            ),
            (Some(512), Origin::Profiler)
        );
    }
    assert_refused(
        "\"Name\",\"Calls\",\"TotalDurationNs\"\n\"fill\",3,1200",
        "rocprofv3 --kernel-trace",
    );
}

#[test]
fn counts_as_people_type_them() {
    for text in [
        "gfx942 140 vgprs 8 KiB lds",
        "gfx942: 140 VGPRs, 8,192 B of LDS",
        "vgprs=140 lds=8k gfx942",
        "MI300X vgpr 140 lds 0x2000",
        "8kb lds, 140vgprs on gfx942",
        "My kernel uses 140 VGPRs and 8 KB of shared memory.\nWhy is its occupancy so low on an MI300X?",
        "| target | VGPRs | LDS |\n|---|---|---|\n| gfx942 | 140 | 8192 |",
        "target vgprs lds\ngfx942   140 8192",
    ] {
        let entry = one(text);
        assert_eq!(
            (line(&entry), entry.target.processor.name),
            ("140 - 8192 -".into(), "gfx942"),
            "{text}"
        );
        assert_eq!(
            (resources(&entry).occupancy, paste(text).notes.len()),
            (Some(3), 0),
            "{text}"
        );
    }
    let launched = one("RX 6800 vgprs 96, 30 sgprs, wave64, 16x16 threads, 12 bytes scratch");
    assert_eq!(
        (
            line(&launched),
            launched.wave_size(),
            launched.facts.launch.workgroup_size
        ),
        ("96 30 - 12".into(), 64, Some(256))
    );
    assert_eq!(
        lines(
            "It went from 128 VGPRs to 140 VGPRs, up by 12 VGPRs, of 512 VGPRs per SIMD",
            &on("gfx942")
        ),
        ["128 - - -", "140 - - -"]
    );
    assert!(paste("gfx942 140 vgprs 8192").notes[0].starts_with("8192 was skipped"));
    for text in [
        "gfx942 -5 vgprs",
        "gfx942 14.5 vgprs",
        "gfx942 vgprs=many",
        "gfx942 99999999999 vgprs",
    ] {
        assert_eq!(refusal(text).kind, ErrorKind::Mistake, "{text}");
    }
}

#[test]
fn counts_in_other_shapes() {
    let launch = |name: &str, sgprs| {
        format!(
            "dispatch[0], wgr(256), lds(512), scr(0), vgpr(24), sgpr({sgprs}), kernel-name(\"{name}.kd\")\n"
        )
    };
    let launches = [launch("a", 32), launch("a", 32), launch("b", 48)].concat();
    assert_eq!(
        lines(&launches, &on("gfx906")),
        ["a 24 32 512 0", "b 24 48 512 0"]
    );
    let v2 = "Kernels:\n  - Name: old\n    CodeProps:\n      NumSGPRs: 14\n      NumVGPRs: 7\n      WavefrontSize: 64";
    assert_eq!(lines(v2, &on("gfx803")), ["old 7 14 - -"]);
    // 256 VGPRs a SIMD hold three waves of 84, and 64 KiB of LDS one work-group of four.
    for (text, waves) in [
        ("gfx803 workitem_vgpr_count = 82", 3),
        ("gfx942 64 KiB lds", 1),
    ] {
        let figures = resources(&one(text));
        assert_eq!(
            (figures.occupancy, figures.occupancy_is_upper_bound),
            (Some(waves), true),
            "{text}"
        );
    }
}
