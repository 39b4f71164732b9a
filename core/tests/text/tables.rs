//! Tables as spreadsheets and profilers write them.

use kdscope_assembler as assembler;
use kdscope_model::analysis::{check, resources};

use super::*;

fn lds(text: &str) -> Option<u32> {
    resources(&one_with(text, &on("gfx90a"))).lds_bytes
}

#[test]
fn a_unit_in_a_heading_or_a_label_counts() {
    for text in [
        "Kernel,VGPRs,SGPRs,LDS (KB)\ngemm,32,48,64",
        "Kernel,VGPRs,LDS [KiB]\ngemm,32,64.00",
        "kernel,vgprs,lds_kb\ngemm,32,64",
        "Kernel;VGPRs;LDS size in kB;\ngemm;32;64,0;",
        "Kernel,VGPRs,LDS(KB/workgroup)\ngemm,32,64",
        "Kernel,VGPRs,LDS (dwords)\ngemm,32,16384",
        "Kernel,VGPRs,LDS (bytes)\ngemm,32,\"65,536\"",
        "Kernel,VGPRs,LDS (KB)\ngemm,32,65536 B",
        "Kernel;VGPRs;LDS\ngemm;32;65 536",
        "Kernel,VGPRs,\"LDS\n(KB)\"\ngemm,32,64",
        "Kernel VGPRs LDS (KB)\ngemm   32    64",
        "| Kernel | VGPRs | LDS, KB |\n|---|---|---|\n| gemm | 32 | 64 |",
        "VGPRs: 32, LDS (KB): 64",
        "vgprs=32 lds_kb=64",
        "VGPRs: 32\nLDS in KiB: 64",
        "32 vgprs, lds 64 kilobytes",
    ] {
        assert_eq!(lds(text), Some(65536), "{text}");
        assert_eq!(paste_with(text, &on("gfx90a")).notes, [""; 0], "{text}");
    }
    assert_eq!(lds("Kernel;VGPRs;LDS (KB)\ngemm;32;1,5"), Some(1536));
}

#[test]
fn a_unit_that_is_not_ours_is_named_and_not_read() {
    for heading in [
        "LDS (%)",
        "LDS (blocks)",
        "LDS per CU",
        "Scratch (bytes/wave)",
        "Occupancy (%)",
    ] {
        let read = paste_with(
            &format!("Kernel,VGPRs,{heading}\ngemm,32,50"),
            &on("gfx90a"),
        );
        let counts = read.descriptors[0].facts.metadata.as_ref().unwrap();
        assert_eq!(
            [
                counts.lds_bytes,
                counts.scratch_bytes,
                counts.reported_occupancy
            ],
            [None; 3]
        );
        assert!(read.notes[0].contains(heading), "{:?}", read.notes);
    }
    assert_refused("32 vgprs, lds 2 blocks", "blocks");
    assert_refused("vgprs: 140, LDS (%): 50", "LDS (%)");
    assert_refused(
        "Kernel,VGPRs (before),VGPRs (after)\ngemm,32,64",
        "VGPRs (after)",
    );
}

#[test]
fn a_quoted_line_break_stays_in_its_cell() {
    let table = "Kernel,Note,VGPRs,LDS\n\"gemm\ntiled\",none,32,64\nfill,\"was \"\"slow\"\":\nold,,200,0\nnow fine\",8,0\nlast,,4,0";
    let read = paste_with(table, &on("gfx90a"));
    assert_eq!(names(&read), ["gemm\ntiled", "fill", "last"]);
    let vgprs = read.descriptors.iter().map(|it| resources(it).vgprs);
    assert_eq!(Vec::from_iter(vgprs), [32, 8, 4].map(Some));
    assert_eq!((read.notes.len(), read.unread), (0, 0));
    let inches = paste("Kernel,Note,VGPRs\na,5\" disk,32\nb,3\" disk,8");
    assert_eq!(names(&inches), ["a", "b"]);
}

#[test]
fn rows_that_start_alike_keep_their_first_cell() {
    let table = |first: &dyn Fn(u32) -> String, gap: &str| {
        let rows = (1..=5).map(|row| {
            [first(row), (row * 8).to_string(), "1024".into(), "7".into()].join(gap) + "\n"
        });
        ["name", "vgprs", "lds", "calls\n"].join(gap) + &String::from_iter(rows)
    };
    for gap in [" ", "\t", ","] {
        for first in [
            |row| format!("k{row}"),
            |row| format!("{row}"),
            |row| format!("2026-03-0{row}"),
        ] as [fn(u32) -> String; 3]
        {
            let read = paste_with(&table(&first, gap), &on("gfx90a"));
            assert_eq!(names(&read), Vec::from_iter((1..=5).map(first)));
            assert_eq!(resources(&read.descriptors[4]).vgprs, Some(40));
        }
    }
}

#[test]
fn every_cell_and_row_that_is_skipped_is_named() {
    let rows = String::from_iter((0..20).map(|row| format!("k{row},32,tbd\n")));
    let read = paste_with(
        &format!("Kernel,VGPRs,LDS\n{rows}lost,n/a,0\nshifted,1,32,0\ncut,32"),
        &on("gfx90a"),
    );
    assert_eq!(
        (read.descriptors.len(), read.notes.len(), read.unread),
        (20, 23, 3)
    );
    assert!(read.notes[19].starts_with("LDS of k19 was skipped: \"tbd\""));
    assert!(read.notes[20].contains("Line 22") && read.notes[20].contains("n/a"));
}

/// rocprofiler-sdk gives (ACCUM_OFFSET + 1) * 4 as `VGPR_Count`, and the rest of the allocation as `Accum_VGPR_Count`.
#[test]
fn rocprofs_accumulation_registers_are_the_rest_of_the_allocation() {
    for header in [
        "Kernel_Name,VGPR_Count,Accum_VGPR_Count",
        "KernelName,arch_vgpr,accum_vgpr",
    ] {
        let entry = one_with(&format!("{header}\nbiglds,4,260"), &on("gfx942"));
        assert_eq!(
            (resources(&entry).vgprs, check(&entry)),
            (Some(264), vec![])
        );
        let built = assembler::descriptor_from_counts(&entry).unwrap();
        assert_eq!(
            [VGPRS, "compute_pgm_rsrc3.accum_offset"].map(|id| built.get(id)),
            [Some(32), Some(0)]
        );
        // On gfx908 it repeats the VGPRs.
        let counts = one_with(&format!("{header}\nk,64,64"), &on("gfx908"))
            .facts
            .metadata
            .unwrap();
        assert_eq!((counts.vgprs, counts.agprs), (Some(64), None));
    }
}

#[test]
fn only_rocprofv3_leaves_the_launchs_lds_open() {
    for (header, dynamic) in [
        ("KernelName,arch_vgpr,lds", Some(0)),
        ("Kernel_Name,Arch_VGPR,LDS_Per_Workgroup", Some(0)),
        ("Kernel_Name,VGPR_Count,LDS_Block_Size", None),
        ("Kernel_Id,VGPR_Count,LDS_Block_Size", None),
    ] {
        let facts = one_with(&format!("{header}\n7,8,512"), &on("gfx1151")).facts;
        assert_eq!(facts.launch.dynamic_lds, dynamic, "{header}");
        assert_eq!(
            facts.metadata.unwrap().origin,
            kdscope_model::descriptor::Origin::Profiler
        );
    }
}
