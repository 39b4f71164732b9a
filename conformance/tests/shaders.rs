//! Shader resources against llc, for every stage, family and container.

use kdscope_binary as binary;
use kdscope_conformance::{families_in_llvm_22, llvm};
use kdscope_model::analysis::{self, Severity};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::{Family, Processor};

const STAGES: [&str; 7] = ["ls", "hs", "es", "gs", "vs", "ps", "cs"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Container {
    Mesa,
    Pal,
    PalLegacy,
    PalV3,
}

/// One function for each stage, each with its own registers, stack and LDS. Returns the LDS sizes too.
fn pipeline(container: Container, random: &mut fastrand::Rng) -> (String, Vec<u32>) {
    let mut source = String::from(match container {
        Container::PalLegacy => "!amdgpu.pal.metadata = !{!0}\n!0 = !{}\n",
        Container::PalV3 => {
            "!amdgpu.pal.metadata.msgpack = !{!0}\n!0 = !{!\"\\81\\AEamdpal.version\\92\\03\\00\"}\n"
        }
        Container::Mesa | Container::Pal => "",
    });
    let mut lds_sizes = Vec::new();
    for stage in STAGES {
        let (vgpr, sgpr, stack, lds) = (
            random.u32(2..200),
            random.u32(8..80),
            random.u32(1..400),
            random.u32(1..4000),
        );
        lds_sizes.push(lds * 4);
        source += &format!(
            r#"@lds_{stage} = internal addrspace(3) global [{lds} x i32] poison
define amdgpu_{stage} void @{stage}(i32 %i) {{
  call void asm sideeffect "", "~{{v{vgpr}}},~{{s{sgpr}}}"()
  %stack = alloca [{stack} x i32], addrspace(5)
  %private = getelementptr i32, ptr addrspace(5) %stack, i32 %i
  store volatile i32 1, ptr addrspace(5) %private
  %local = getelementptr i32, ptr addrspace(3) @lds_{stage}, i32 %i
  store volatile i32 1, ptr addrspace(3) %local
  ret void
}}
"#
        );
    }
    (source, lds_sizes)
}

/// A number from llc's comments on the function of this name.
fn comment(assembly: &str, function: &str, label: &str) -> u32 {
    let after_function = assembly.split_once(&format!("\n{function}:")).unwrap().1;
    number_after(after_function, &format!("; {label}:"))
}

fn number_after(text: &str, label: &str) -> u32 {
    let number = text
        .split_once(label)
        .unwrap()
        .1
        .split_whitespace()
        .next()
        .unwrap();
    number
        .strip_prefix("0x")
        .map_or_else(|| number.parse(), |digits| u32::from_str_radix(digits, 16))
        .unwrap()
}

/// Bytes in a step of the stage's LDS field, as measured with llc. It records LDS for two stages only.
fn lds_unit(processor: &Processor, stage: &str) -> Option<u32> {
    Some(match (stage, processor.family) {
        ("cs" | "ps", Family::Gfx6) => 256,
        ("ps", Family::Gfx11 | Family::Gfx115 | Family::Gfx12) => 1024,
        ("ps", Family::Gfx125) => 4096,
        ("cs", Family::Gfx125) => 2048,
        ("cs" | "ps", _) => 512,
        _ => return None,
    })
}

fn compare(shader: &Descriptor, container: Container, lanes: u32, assembly: &str, lds: u32) {
    let (processor, stage) = (shader.target.processor, &*shader.facts.name);
    let case = format!("{container:?} {stage} on {} wave{lanes}", processor.name);
    let found = analysis::resources(shader);
    let said = |label| comment(assembly, stage, label);
    assert_eq!(found.wave_size, Some(lanes), "{case}");

    let (vgprs, sgprs) = (said("NumVGPRsForWavesPerEU"), said("NumSGPRsForWavesPerEU"));
    if container == Container::PalV3 {
        assert_eq!(
            (found.vgprs, found.sgprs),
            (Some(vgprs), Some(sgprs)),
            "{case}"
        );
    } else {
        // llc raises both fields as far as the occupancy that LDS allows is kept.
        let granule = processor.vgpr_encoding_granule(lanes);
        assert_eq!(found.vgprs, Some(vgprs.next_multiple_of(granule)), "{case}");
        let sgprs = processor
            .allocates_sgprs()
            .then(|| sgprs.next_multiple_of(8));
        assert_eq!(found.sgprs, sgprs, "{case}");
    }
    if container == Container::PalV3 {
        // v3 holds bytes, and a pixel shader's twice. llc's second figure is too large on gfx6 and too small on gfx1250.
        let values = assembly.split_once(&format!("  .{stage}:")).unwrap().1;
        let extra = if stage == "ps" {
            number_after(assembly, ".ps_extra_lds_size:")
        } else {
            0
        };
        let written = number_after(values, ".lds_size:").max(extra);
        assert_eq!(found.lds_bytes, Some(written), "{case}");
    } else if let Some(unit) = lds_unit(processor, stage) {
        assert_eq!(found.lds_bytes, Some(lds.next_multiple_of(unit)), "{case}");
    }
    let scratch_unit = match container {
        Container::Mesa if processor.family >= Family::Gfx11 => 256 / lanes,
        Container::Mesa => 1024 / lanes,
        _ => 16,
    };
    assert_eq!(
        found.scratch_bytes,
        Some(said("ScratchSize").next_multiple_of(scratch_unit)),
        "{case}"
    );
    assert!(
        analysis::check(shader)
            .iter()
            .all(|finding| finding.severity < Severity::Error),
        "{case}: {:?}",
        analysis::check(shader)
    );
}

fn every_stage_and_family(container: Container) {
    let mut random = fastrand::Rng::with_seed(container as u64);
    for processor in families_in_llvm_22() {
        for &lanes in processor.wave_sizes() {
            let (source, lds_sizes) = pipeline(container, &mut random);
            let triple = if container == Container::Mesa {
                "amdgcn-mesa-mesa3d"
            } else {
                "amdgcn-amd-amdpal"
            };
            let llc = |filetype| {
                let (cpu, wave) = (
                    format!("-mcpu={}", processor.name),
                    format!("-mattr=+wavefrontsize{lanes},-promote-alloca"),
                );
                llvm(
                    "llc-22",
                    &[
                        "-mtriple",
                        triple,
                        &cpu,
                        &wave,
                        "-filetype",
                        filetype,
                        "-o",
                        "-",
                    ],
                    source.as_bytes(),
                )
                .unwrap()
            };
            let assembly = String::from_utf8(llc("asm")).unwrap();
            let contents = binary::read(&llc("obj"));
            assert_eq!(
                contents
                    .descriptors()
                    .map(|shader| &shader.facts.name)
                    .collect::<Vec<_>>(),
                STAGES
            );
            for (shader, lds) in contents.descriptors().zip(lds_sizes) {
                let mut shader = shader.clone();
                // What a user does where the file does not record it.
                shader.facts.wave_size.get_or_insert(lanes);
                compare(&shader, container, lanes, &assembly, lds);
            }
        }
    }
}

#[test]
fn mesa() {
    every_stage_and_family(Container::Mesa);
}

#[test]
fn pal() {
    every_stage_and_family(Container::Pal);
}

#[test]
fn pal_legacy() {
    every_stage_and_family(Container::PalLegacy);
}

#[test]
fn pal_v3() {
    every_stage_and_family(Container::PalV3);
}
