//! What LLVM 23 writes and takes that older versions did not.

use kdscope_model::descriptor::ProcessorSource;

use super::*;

const SOURCE: &str = fixture!("clang-23.s");
const PREFETCH: &str = "compute_pgm_rsrc3.inst_pref_size";

/// Everything but the prefetch size equals the object's.
#[track_caller]
fn assert_agrees(read: &Descriptor, assembled: &Descriptor) {
    for slot in assembled.slots() {
        let expected = assembled.value(&slot).filter(|_| slot.id() != PREFETCH);
        assert_eq!(read.value(&slot), expected, "{}", slot.id());
    }
}

#[test]
fn only_the_prefetch_size_depends_on_the_code() {
    let kernels = in_object(include_bytes!("../fixtures/text/clang-23.o"));
    let read = paste(SOURCE);
    assert_eq!(names(&read), ["calls", "looks_up"]);
    for (read, kernel) in read.descriptors.iter().zip(&kernels) {
        assert_agrees(read, kernel);
        assert_eq!(read.facts.metadata, kernel.facts.metadata);
    }
    assert_eq!(read.notes.len(), 1);
    assert!(read.notes[0].starts_with(".amdhsa_inst_pref_size is unknown"));

    let block = &SOURCE[SOURCE.find(".amdhsa_kernel looks_up").unwrap()..];
    let block = block.split_inclusive(".end_amdhsa_kernel").next().unwrap();
    assert_agrees(&one_with(block, &on("gfx1250")), &kernels[1]);
}

fn with_line(target: &str, line: &str) -> Descriptor {
    let counts = [".amdhsa_next_free_vgpr 9", ".amdhsa_next_free_sgpr 9"];
    let counts: Vec<&str> = (counts.into_iter())
        .filter(|count| !line.starts_with(&count[..22]))
        .collect();
    let text = format!(
        "k: s_endpgm\nend:\n.amdhsa_kernel k\n{}\n{line}\n.end_amdhsa_kernel",
        counts.join("\n")
    );
    one_with(&text, &on(target))
}

#[test]
fn a_field_that_follows_from_an_unknown_value_is_unknown_too() {
    let unknown = |target, line| {
        let descriptor = with_line(target, line);
        let slots = descriptor.slots().into_iter();
        let unknown = slots.filter(|slot| slot.width <= 64 && descriptor.value(slot).is_none());
        unknown
            .map(|slot| slot.name())
            .collect::<Vec<_>>()
            .join(" ")
    };
    for (target, line, fields) in [
        (
            "gfx900",
            ".amdhsa_group_segment_fixed_size end-k",
            "group_segment_fixed_size",
        ),
        (
            "gfx900",
            ".amdhsa_next_free_vgpr max(end-k, 1)",
            "granulated_workitem_vgpr_count",
        ),
        (
            "gfx900",
            ".amdhsa_reserve_flat_scratch (end-k)&1",
            "granulated_wavefront_sgpr_count",
        ),
        ("gfx1030", ".amdhsa_next_free_sgpr end-k", ""),
        ("gfx900", ".amdhsa_ieee_mode ((end-k)<<1)&1", ""),
        (
            "gfx900",
            ".amdhsa_user_sgpr_queue_ptr (end-k)&1",
            "user_sgpr_count enable_sgpr_queue_ptr",
        ),
        (
            "gfx1030",
            ".amdhsa_wavefront_size32 (end-k)&1",
            "granulated_workitem_vgpr_count enable_wavefront_size32",
        ),
    ] {
        assert_eq!(unknown(target, line), fields, "{line}");
    }
    let header = fixture!("v2.s").replace(
        "prefetch_byte_size = 0",
        "prefetch_byte_size = .Lfunc_end0-old",
    );
    assert_eq!(one(&header).get("kernel_code_prefetch_byte_size"), None);
}

/// The values are clang 23's.
#[test]
fn new_functions() {
    for (target, expression, value) in [
        ("gfx1100", "min(3,5,2)", 2),
        ("gfx1100", "instprefsize(129)", 2),
        ("gfx1100", "instprefsize(100000)", 63),
        ("gfx1200", "instprefsize(100000)", 255),
        ("gfx900", "instprefsize(129)", 3),
        ("gfx1100", "occupancy(16,16,1024,16,800,106,16,0,200)", 4),
        ("gfx1100", "occupancy(10,4,256,10,800,16,16,92,4)", 7),
    ] {
        let descriptor = with_line(
            target,
            &format!(".amdhsa_group_segment_fixed_size {expression}"),
        );
        assert_eq!(
            descriptor.get("group_segment_fixed_size"),
            Some(value),
            "{expression}"
        );
    }
}

/// The targets are those that clang 23 then writes.
#[test]
fn a_triple_or_clangs_flags_can_name_the_target() {
    for (line, target) in [
        (
            "; RUN: llc -mtriple=amdgpu9.00-amd-amdhsa < %s | FileCheck --check-prefix=GFX9 %s",
            "gfx900",
        ),
        ("llc -mtriple=amdgpu9.0a -mattr=-xnack", "gfx90a:xnack-"),
        ("clang -target amdgpu9-amd-amdhsa -mcpu=gfx906", "gfx906"),
        (
            "target triple = \"amdgpu10.3-amd-amdhsa\"",
            "gfx10-3-generic",
        ),
        ("clang --target=amdgpu8-amd-amdhsa", "gfx801"),
        (
            ".amdgcn_target \"amdgpu12.50-amd-amdpal-unknown-gfx1250\"",
            "gfx1250",
        ),
        (".amdgcn_target \"amdgpu9-amd-amdhsa--gfx906\"", "gfx906"),
        (
            ".amdgcn_target \"amdgpu9.00-amd-amdhsa--:xnack-\"",
            "gfx900:xnack-",
        ),
        (".amdgcn_target \"amdgcn-amd-amdhsa--fiji\"", "gfx803"),
        (
            "clang -mcpu=gfx90a -mno-xnack -msramecc",
            "gfx90a:sramecc+:xnack-",
        ),
        (
            "clang -cc1as -target-cpu gfx90a -target-feature -xnack",
            "gfx90a:xnack-",
        ),
    ] {
        let descriptor = one(&format!("{line}\nrsrc1=0x00af0040"));
        let read = (descriptor.target.to_string(), descriptor.facts.processor);
        assert_eq!(read, (target.into(), ProcessorSource::Stated), "{line}");
    }
    assert_refused(
        "llc -mtriple=amdgpu14.00-amd-amdhsa\nrsrc1=0x00af0040",
        "unknown processor gfx1400",
    );
}
