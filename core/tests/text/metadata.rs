//! A compiler's text gives the same facts as the note in its object.

use super::*;

macro_rules! pair {
    ($text:literal, $object:literal) => {
        (
            fixture!($text),
            &include_bytes!(concat!("../fixtures/text/", $object))[..],
        )
    };
}

#[test]
fn text_and_note_give_the_same_facts() {
    let summary = |all: Vec<Descriptor>| {
        let each = all.into_iter().map(|each| {
            let (hex, facts) = (each.hex(), each.facts);
            let version = facts
                .code_object_version
                .filter(|_| facts.metadata.is_some());
            (
                hex,
                each.target.processor.name,
                facts.name,
                facts.wave_size,
                facts.metadata,
                version,
            )
        });
        each.collect::<Vec<_>>()
    };
    for (text, object) in [
        pair!("kernels.s", "kernels.o"),
        pair!("v2.s", "v2.o"),
        pair!("mesa.s", "mesa.o"),
        pair!("pal.s", "pal.o"),
        pair!("pal-14.s", "pal-14.o"),
        pair!("pal-legacy.s", "pal-legacy.o"),
        pair!("pal-named.s", "pal-named.o"),
        pair!("pal-kernel.s", "pal-kernel.o"),
        pair!("pal-dynamic.s", "pal-dynamic.o"),
        pair!("pal-readelf.txt", "pal.o"),
        pair!("pal-legacy-readelf.txt", "pal-legacy.o"),
    ] {
        assert_eq!(
            summary(paste(text).descriptors),
            summary(in_object(object)),
            "{text}"
        );
    }
}

/// llc compiled this kernel for wave32, and wrote no flag.
#[test]
fn a_compute_shader_without_its_flag_has_no_stated_wave_size() {
    let shader = one(fixture!("pal-kernel.s"));
    assert_eq!((shader.stated_wave_size(), shader.wave_size()), (None, 32));
    assert!(shader.leaves_wave_size_open());
}

#[test]
fn a_tests_lines_may_leave_out_the_flag() {
    let lines =
        "gfx1030\namdpal.pipelines:\n  - .registers:\n      0x2c0a (SPI_SHADER_PGM_RSRC1_PS): 0x1";
    assert_eq!(one(lines).stated_wave_size(), Some(64));
    let checked = lines.replace('\n', "\n; CHECK: ");
    assert_eq!(one(&checked).stated_wave_size(), None);
}

#[test]
fn dynamic_vgprs_are_read_from_text_and_note() {
    let (text, object) = pair!("pal-dynamic.s", "pal-dynamic.o");
    for shader in [one(text), in_object(object).remove(0)] {
        assert_eq!(
            shader.facts.metadata.as_ref().unwrap().dynamic_vgprs,
            Some(true)
        );
        assert_eq!(kdscope_model::analysis::resources(&shader).occupancy, None);
    }
    let fixed = paste(fixture!("pal-named.s")).descriptors;
    assert!(fixed.iter().all(|shader| {
        shader
            .facts
            .metadata
            .as_ref()
            .unwrap()
            .dynamic_vgprs
            .is_none()
    }));
}

#[test]
fn each_pipeline_keeps_its_own_stages() {
    let pipeline = |vgprs: u32| {
        format!(
            "  - .hardware_stages:\n      .ps:\n        .vgpr_count: {vgprs}\n    .registers:\n      11274: {}\n",
            vgprs / 4 - 1
        )
    };
    let text = format!(
        "gfx900\namdpal.pipelines:\n{}{}amdpal.version:\n  - 2\n  - 6",
        pipeline(8),
        pipeline(40)
    );
    let counts: Vec<_> = (paste(&text).descriptors.into_iter())
        .map(|shader| {
            (
                shader.get("spi_shader_pgm_rsrc1_ps.vgprs"),
                shader.facts.metadata.unwrap().vgprs,
            )
        })
        .collect();
    assert_eq!(counts, [(Some(1), Some(8)), (Some(9), Some(40))]);
}

#[test]
fn yaml_as_people_write_it() {
    let metadata = "amdhsa.kernels:
- .symbol: \"demo.kd\"  # the descriptor
  .sgpr_count: {{[0-9]+}}
  .args:
  - { .name: 'it''s, a: b', .size: 8,
      .offset: 0x10 }  // two lines
  -
    .name: !str n
    .size: 4
  .reqd_workgroup_size:
    - 8
    - 4
    - 2
  .vgpr_count: 40 ; all of them";
    let text = format!("{DEMO_SOURCE}.amdgpu_metadata\n{metadata}\n.end_amdgpu_metadata");
    let metadata = one(&text).facts.metadata.unwrap();
    let counts = (
        metadata.sgprs,
        metadata.vgprs,
        metadata.required_workgroup_size,
    );
    assert_eq!(counts, (None, Some(40), Some(64)));
    let arguments: Vec<_> = (metadata.arguments.iter())
        .map(|argument| (&*argument.name, argument.offset, argument.size))
        .collect();
    assert_eq!(arguments, [("it's, a: b", 16, 8), ("n", 0, 4)]);
}

#[test]
fn files_pasted_one_after_another_keep_their_own_metadata() {
    let text = fixture!("kernels.s");
    let changed = text.replace(".kernarg_segment_size: 272", ".kernarg_segment_size: 20");
    let sizes: Vec<_> = (paste(&format!("{text}{changed}")).descriptors.into_iter())
        .map(|kernel| kernel.facts.metadata.unwrap().kernarg_bytes.unwrap())
        .collect();
    assert_eq!((sizes[1], sizes[3]), (272, 20));
}

#[test]
fn deep_nesting_is_passed_over() {
    let nested: String = (0..2000)
        .map(|depth| format!("{}.a:\n", " ".repeat(depth + 4)))
        .collect();
    let flow = "[".repeat(100_000);
    let text = format!(
        "{DEMO_SOURCE}amdhsa.kernels:\n  - .symbol: demo.kd\n{nested}    .vgpr_count: 40\n    .b: {flow}"
    );
    assert_eq!(one(&text).facts.metadata.unwrap().vgprs, Some(40));
}
