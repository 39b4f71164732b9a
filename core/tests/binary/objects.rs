use kdscope_binary::read;
use kdscope_model::descriptor::{Placement, ProcessorSource};
use kdscope_model::layout::Layout;

use crate::{find, kernels, only_object, rodata, with};

const E_FLAGS: usize = 48;

#[test]
fn v3_to_v6_give_the_bytes_that_llvm_wrote() {
    for (file, name, version, target) in [
        (fixture!("v3.o"), "v3.o", 3, "gfx906"),
        (fixture!("v4.o"), "v4.o", 4, "gfx90a:xnack-"),
        (fixture!("v5.o"), "v5.o", 5, "gfx1100"),
        (fixture!("v5.hsaco"), "v5.hsaco", 5, "gfx1100"),
        (fixture!("v6.o"), "v6.o", 6, "gfx9-generic"),
    ] {
        let contents = read(file);
        assert_eq!(
            kernels(&contents),
            [format!("scale@{target}"), format!("local@{target}")]
        );
        assert_eq!(
            contents
                .descriptors()
                .flat_map(|descriptor| descriptor.bytes().to_vec())
                .collect::<Vec<_>>(),
            rodata(name)
        );
        assert!(
            contents
                .descriptors()
                .all(|descriptor| descriptor.facts.code_object_version == Some(version))
        );
    }
}

#[test]
fn both_metadata_formats_describe_the_source() {
    for file in [fixture!("v2.o"), fixture!("v3.o"), fixture!("v6.o")] {
        let metadata = only_object(file)
            .kernels
            .remove(0)
            .descriptor
            .facts
            .metadata
            .unwrap();
        assert_eq!(
            (
                metadata.lds_bytes,
                metadata.scratch_bytes,
                metadata.wave_size
            ),
            (Some(256), Some(0), Some(64))
        );
        assert_eq!(metadata.required_workgroup_size, Some(64));
        let arguments: Vec<_> = metadata
            .arguments
            .iter()
            .map(|a| (&*a.name, &*a.kind, a.offset, a.size))
            .collect();
        assert_eq!(
            arguments[..3],
            [
                ("out", "global_buffer", 0, 8),
                ("shift", "by_value", 8, 1),
                ("index", "by_value", 16, 8)
            ]
        );
    }
}

#[test]
fn v2_and_mesa_kernels_have_the_long_header() {
    for (file, major) in [(fixture!("v2.o"), 7), (fixture!("mesa-kernel.o"), 9)] {
        let descriptor = only_object(file).kernels.remove(0).descriptor;
        assert_eq!(descriptor.layout(), Layout::AmdKernelCode);
        assert_eq!(
            descriptor.bytes()[..12],
            [1, 0, 0, 0, 2, 0, 0, 0, 1, 0, major, 0]
        );
        assert_eq!(descriptor.facts.placement, None);
    }
}

#[test]
fn v2_without_a_mach_takes_the_processor_from_its_note() {
    for (file, flags, target) in [
        (fixture!("v2.o"), 2, "gfx700"),
        (fixture!("v2-xnack.o"), 0, "gfx906:sramecc-:xnack+"),
    ] {
        let object = only_object(&with(file, E_FLAGS, &[flags, 0]));
        assert_eq!(
            (object.target.to_string().as_str(), object.processor),
            (target, ProcessorSource::Stated)
        );
    }
}

#[test]
fn an_unknown_processor_still_opens() {
    let descriptor = only_object(&with(fixture!("k.co"), E_FLAGS, &[0xee]))
        .kernels
        .remove(0)
        .descriptor;
    assert_eq!(
        (descriptor.facts.processor, descriptor.bytes()),
        (ProcessorSource::Unknown(0xee), &rodata("k.co")[..])
    );
}

#[test]
fn placement_follows_linking() {
    assert_eq!(
        only_object(fixture!("v5.o")).kernels[0]
            .descriptor
            .facts
            .placement,
        Some(Placement::Relocated)
    );
    let descriptor = only_object(fixture!("v5.hsaco"))
        .kernels
        .remove(0)
        .descriptor;
    let Some(Placement::Linked {
        address,
        code,
        loaded,
        ..
    }) = &descriptor.facts.placement
    else {
        panic!("not linked");
    };
    assert_eq!(
        address + descriptor.get("kernel_code_entry_byte_offset").unwrap(),
        code[0].start
    );
    assert!(loaded.start == 0 && loaded.end >= code[0].end);
}

#[test]
fn a_kernel_that_only_the_metadata_has_is_missing() {
    let object = only_object(fixture!("missing.o"));
    assert_eq!(
        (object.kernels.len(), object.missing),
        (1, vec!["local".to_string()])
    );
}

/// Each kernel's VGPRs as encoded, and as its metadata counts them.
fn vgprs(file: &[u8]) -> Vec<(Option<u32>, Option<u32>)> {
    let object = only_object(file);
    assert_eq!(object.missing, [""; 0]);
    let descriptors = object.kernels.into_iter().map(|kernel| kernel.descriptor);
    descriptors
        .map(|it| {
            let encoded = kdscope_model::analysis::resources(&it).vgprs;
            (encoded, it.facts.metadata.and_then(|it| it.vgprs))
        })
        .collect()
}

#[test]
fn kernels_that_share_a_name_each_get_their_own_metadata_or_none() {
    let (small, large) = (Some(40), Some(64));
    assert_eq!(
        vgprs(fixture!("same-name.co")),
        [(small, None), (large, None)]
    );
    assert_eq!(
        vgprs(fixture!("one-described.co")),
        [(small, None), (large, large)]
    );
    assert_eq!(vgprs(fixture!("weak.co")), [(small, small)]);

    let twins = fixture!("twins.co");
    assert_eq!(vgprs(twins), [(small, small), (large, large)]);
    let [first, second] = [40, 64].map(|count| {
        let key = b".vgpr_count";
        find(twins, &[&key[..], &[count]].concat()) + key.len()
    });
    let swapped = with(&with(twins, first, &[64]), second, &[40]);
    assert_eq!(vgprs(&swapped), [(small, small), (large, large)]);
    let short = with(twins, second, &[100]);
    assert_eq!(vgprs(&short), [(small, small), (large, Some(100))]);
}

#[test]
fn the_file_view_has_header_producer_and_notes() {
    let elf = only_object(include_bytes!("../../../static/examples/xnack-bad.o"))
        .elf
        .unwrap();
    assert_eq!(
        (elf.os_name(), elf.abi_version, elf.relocatable),
        ("HSA", 2, true)
    );
    assert!(elf.producer.unwrap().contains("clang version 14."));
    assert_eq!(
        elf.notes[0].summary,
        "amdhsa.kernels: 1; amdhsa.target: amdgcn-amd-amdhsa--gfx90a; amdhsa.version: 1, 1"
    );
    let notes = only_object(fixture!("v2.o")).elf.unwrap().notes;
    assert_eq!(
        notes.iter().map(|note| &*note.summary).collect::<Vec<_>>(),
        ["2.1", "7.0.0 (gfx700)", "amdgcn-amd-amdhsa--gfx700", ""]
    );
}

#[test]
fn damaged_metadata_never_blocks_a_descriptor() {
    for (file, key, damage) in [
        (fixture!("v5.o"), &b"\xa5.args"[..], 0xc1),
        (fixture!("v2.o"), b"Kernels:", b'['),
    ] {
        let contents = read(&with(file, find(file, key), &[damage]));
        assert_eq!(
            contents
                .descriptors()
                .filter(|descriptor| descriptor.facts.metadata.is_none())
                .count(),
            2
        );
        assert!(crate::notices(&contents).contains("metadata note is damaged"));
    }
}
