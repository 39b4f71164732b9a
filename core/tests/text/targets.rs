//! Which processor a text is read for, and what is said when that is in doubt.

use kdscope_export::assembly;
use kdscope_model::descriptor::ProcessorSource;
use kdscope_text::{ErrorKind, Options, read, reassemble};

fn target_of(text: &str) -> String {
    read(text, &Options::default()).unwrap().descriptors[0]
        .target
        .to_string()
}

#[test]
fn prose_can_give_the_xnack_setting() {
    assert_eq!(
        target_of("gfx90a xnack off, rsrc1=0x00af0000"),
        "gfx90a:xnack-"
    );
    assert_eq!(target_of("gfx90a xnack any, rsrc1=0x00af0040"), "gfx90a");
}

#[test]
fn a_quoted_string_keeps_its_own_quoted_target() {
    let text = r#"".amdgcn_target "amdgcn-amd-amdhsa--gfx1100"\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n""#;
    assert_eq!(target_of(text), "gfx1100");
}

#[test]
fn an_unknown_processor_on_a_command_line_is_named() {
    let error = read("llc -mcpu=gfx1399\nrsrc1=0x00af0040", &Options::default()).unwrap_err();
    assert!(
        error.to_string().contains("unknown processor gfx1399"),
        "{error}"
    );
}

#[test]
fn overruling_the_texts_processor_is_said() {
    let mut options = Options::default();
    options.target = Some("gfx90a".parse().unwrap());
    let paste = read("gfx1030: rsrc1=0x60af0142", &options).unwrap();
    assert_eq!(
        paste.notes,
        ["The text names gfx1030, but was read for gfx90a."]
    );
}

#[test]
fn an_edit_of_the_assembly_cannot_change_the_processor() {
    let row = format!(
        "gfx90a\n{}4000af00880000000100000000000000",
        "00".repeat(48)
    );
    let descriptor = &read(&row, &Options::default()).unwrap().descriptors[0];
    let edited = assembly(descriptor).text().replace("gfx90a", "gfx942");
    assert!(
        reassemble(&edited, descriptor)
            .unwrap_err()
            .to_string()
            .contains("read as gfx90a")
    );
}

#[test]
fn a_shader_and_a_buffer_in_one_log_are_both_kept() {
    let text = "gfx1100\n11275: 1024\n>SGPRS[0..3] = { 00500000, 00007f00, 00001000, 31004000 }";
    let layouts: Vec<_> = read(text, &Options::default())
        .unwrap()
        .descriptors
        .iter()
        .map(|found| found.layout().id())
        .collect();
    assert_eq!(layouts, ["registers", "buffer-resource"]);
}

#[test]
fn processors_as_reports_name_them() {
    for (line, target) in [
        ("On an AMD Instinct MI300X:", "gfx942"),
        ("My card is a Radeon RX 7900 XTX (RADV NAVI31).", "gfx1100"),
        ("7900XT here", "gfx1100"),
        ("This is on Fiji", "gfx803"),
        ("polaris10 again", "gfx803:polaris"),
        ("Vega 20, xnack off", "gfx906:xnack-"),
        ("an RDNA3 card, the gfx1101", "gfx1101"),
        ("HSA_OVERRIDE_GFX_VERSION=10.3.0 ./app", "gfx1030"),
        ("amdllpc -gfxip=11.0.2 shader.pipe", "gfx1102"),
        ("attributes #0 = { \"target-cpu\"=\"tonga\" }", "gfx802"),
        ("Name: amdgcn-amd-amdhsa-gfx908", "gfx908"),
        ("hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+", "gfx90a:xnack+"),
        (".amd_amdgpu_isa \"amdgcn-amd-amdhsa--carrizo\"", "gfx801"),
        (
            "[Vendor: AMD, Architecture: AMDGPU, Major: 7, Minor: 0, Stepping: 1]",
            "gfx701",
        ),
    ] {
        let kernel = super::one(&format!("{line}\nrsrc1=0x00af0040"));
        let read = (kernel.target.to_string(), kernel.facts.processor);
        assert_eq!(read, (target.into(), ProcessorSource::Stated), "{line}");
    }
    for line in [
        "me@phoenix:~$ cat /opt/fiji/log",
        "the hawaii_test case",
        "some gfx9 card",
    ] {
        let kernel = super::one(&format!("{line}\nrsrc1=0x00af0040"));
        assert_eq!(kernel.facts.processor, ProcessorSource::Assumed, "{line}");
    }
}

#[test]
fn a_name_for_several_chips_is_asked_about() {
    let text = "On RDNA3 I get rsrc1=0x60af0040";
    let question = super::refusal(text);
    let choices = Vec::from_iter(question.choices.iter().map(|it| it.processor.name));
    assert_eq!(
        (question.kind, &choices[..]),
        (
            ErrorKind::WhichProcessor,
            &["gfx1100", "gfx1101", "gfx1102", "gfx1103"][..]
        )
    );
    assert_eq!(
        super::paste_with(text, &super::on("gfx1102")).notes,
        [""; 0]
    );
    assert_eq!(super::refusal("RDNA3 hangs").kind, ErrorKind::Nothing);
    // A generation only narrows the guess.
    let kernel = super::one("On gfx12 I get rsrc1=0x600f0040");
    assert_eq!(
        (kernel.target.processor.name, kernel.facts.processor),
        ("gfx1200", ProcessorSource::Assumed)
    );
}

#[test]
fn a_choice_between_named_processors_is_marked() {
    for (lines, other) in [
        ("Fine on MI250X, but not on gfx1100:", "gfx1100"),
        ("gfx90a: fine. gfx942: hangs.", "gfx942"),
        (
            "hipcc --offload-arch=gfx90a --offload-arch=gfx1030 k.hip",
            "gfx1030",
        ),
        ("llc -mcpu=gfx908 k.ll\nllc -mcpu=gfx90a k.ll", "gfx908"),
    ] {
        let kernel = super::one(&format!("{lines}\nrsrc1=0x00af0040"));
        assert_eq!(
            (kernel.target.processor.name, kernel.facts.processor),
            ("gfx90a", ProcessorSource::Assumed),
            "{lines}"
        );
        assert_eq!(
            kernel.facts.other_targets,
            [other.parse().unwrap()],
            "{lines}"
        );
    }
}

#[test]
fn the_assemblers_default_version_does_not_name_a_processor() {
    let block = |lines: &str| {
        super::one(&format!(
            ".amd_kernel_code_t\n{lines}\n.end_amd_kernel_code_t"
        ))
    };
    assert_eq!(
        block("user_sgpr_count = 2").facts.processor,
        ProcessorSource::Assumed
    );
    let own = block(
        "amd_machine_version_major = 7\namd_machine_version_minor = 0\namd_machine_version_stepping = 1",
    );
    assert_eq!(
        (own.target.processor.name, own.facts.processor),
        ("gfx701", ProcessorSource::Stated)
    );
}

#[test]
fn a_dumps_text_column_names_no_processor() {
    let dump = fixture!("cut-target.txt");
    assert!(dump.contains("--gfx94\n"));
    let object = super::in_object(include_bytes!("../fixtures/text/cut-target.o"));
    assert_eq!(super::one(dump).bytes(), object[0].bytes());
    for row in [
        " 0510 64687361 2d2d6766 78393030 00000000  dhsa--gfx900....",
        "00000510: 2066 696a 6920 0000 0000 0000 0000 0000   fiji ..........",
        "00000510  67 66 78 39 30 38 00 00  00 00 00 00 00 00 00 00  |gfx908..........|",
    ] {
        let kernel = super::one(&format!("{}{row}", fixture!("objdump.txt")));
        assert_eq!(kernel.facts.processor, ProcessorSource::Assumed, "{row}");
    }
    assert_eq!(
        target_of("0030 4000af00 88000000 01000000 00000000 gfx942"),
        "gfx942"
    );
}

/// LLVM's AMDGPUUsage reserves the wave32 bit before gfx10, and its assembler refuses the directive there.
#[test]
fn a_sign_that_alone_chose_the_processor_is_named() {
    let mut bytes = super::DEMO.to_vec();
    bytes[44..56].copy_from_slice(&[0, 0, 0, 0, 0, 0, 0xaf, 0, 0x84, 0, 0, 0]);
    assert_eq!(super::paste(&hex::encode(&bytes)).notes, [""; 0]);
    bytes[57] |= 4;
    assert_eq!(
        super::paste(&hex::encode(&bytes)).notes,
        [
            "gfx1030 was chosen over gfx90a, gfx942, gfx900 by the wave32 bit (enable_wavefront_size32) alone, \
          which would be an error before gfx10."
        ]
    );
    assert_eq!(
        super::paste_with(&hex::encode(&bytes), &super::on("gfx1030")).notes,
        [""; 0]
    );
    for (text, sign) in [
        (
            ".amdhsa_wavefront_size32 1",
            "an error there (.amdhsa_wavefront_size32 is not supported",
        ),
        (
            "96 vgprs wave32",
            "by the wave size alone, which would be an error there",
        ),
        ("rsrc1=0x20af0000", "wgp_mode alone, which would"),
    ] {
        let notes = super::paste(text).notes;
        assert!(notes.iter().any(|note| note.contains(sign)), "{notes:?}");
    }
}
