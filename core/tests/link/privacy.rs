//! No path or address of the input gets into a link or a report. Each private part here has `secret` in it.

use kdscope_link::{self as link, View};
use kdscope_model::descriptor::{Argument, Descriptor, Metadata};
use kdscope_model::layout::Layout;
use kdscope_model::target::Target;
use kdscope_report as report;
use kdscope_text as text;

/// What the reader of a link gets, which like the report must hold nothing private.
#[track_caller]
fn shared(descriptor: &Descriptor) -> Descriptor {
    let mut view = View::new(descriptor.clone());
    view.compared = Some(descriptor.clone().into());
    let opened = link::decode(&link::encode(&view).unwrap()).unwrap();
    for text in [format!("{opened:?}"), report::markdown(&view, "")] {
        assert!(!text.contains("secret"), "{text}");
    }
    let again = link::decode(&link::encode(&opened).unwrap()).unwrap();
    assert_eq!(again, opened);
    opened.shown.descriptor
}

fn blank() -> Descriptor {
    Descriptor::new(Layout::KernelDescriptor, Target::default(), vec![0; 64]).unwrap()
}

fn pasted(text: &str) -> Descriptor {
    let mut paste = text::read(text, &text::Options::default()).unwrap();
    paste.descriptors.remove(0)
}

fn with_statement(statement: &str) -> Descriptor {
    pasted(&format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n.text\nk:\n  {statement}\n  s_endpgm\n.rodata\n.amdhsa_kernel k\n\
         .amdhsa_next_free_vgpr 4\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel\n"
    ))
}

#[test]
fn a_statement_that_is_not_read_is_cited_by_its_name_registers_and_numbers() {
    for (statement, cited) in [
        (r#".incbin "/srv/secret/blob.bin""#, ".incbin …"),
        (r#".incbin"secret", 4"#, ".incbin …"),
        (r#".include "C:\\secret\\macros.inc""#, ".include …"),
        (r#".ascii "https://me:secret@example.org""#, ".ascii …"),
        (
            "load_table v1, s[2:3], secret.example.org",
            "load_table v1, s[2:3], …",
        ),
        ("load_table 4, secret", "load_table 4, …"),
        (".long 0xbf800000, 1", ".long 0xbf800000, 1"),
        (r#"s_branch "/secret/label""#, "s_branch …"),
    ] {
        let kernel = shared(&with_statement(statement));
        assert_eq!(kernel.code().unwrap().gaps[0].at.text, cited);
    }
}

#[test]
fn an_instruction_is_cited_without_its_comments() {
    for (statement, cited) in [
        ("v_mov_b32 v13, s0 ; /secret/k.hip:3", "v_mov_b32 v13, s0"),
        (
            "v_fma_f32 v[26/2], -|v1|, 0.5, neg(s0) clamp",
            "v_fma_f32 v[26/2], -|v1|, 0.5, neg(s0) clamp",
        ),
        (
            "v_mov_b32 v13, table@abs32@lo",
            "v_mov_b32 v13, table@abs32@lo",
        ),
    ] {
        let kernel = shared(&with_statement(statement));
        assert_eq!(
            kernel
                .code()
                .unwrap()
                .highest_vgpr
                .as_ref()
                .unwrap()
                .at
                .text,
            cited
        );
    }
    for statement in [
        "v_mov_b32 v13, /* /secret/k.hip */ s0",
        ".file 1 \"/secret\" \"k.hip\"\n.ident \"secret\"\nv_mov_b32 v13, s0",
    ] {
        assert_eq!(
            shared(&with_statement(statement)).code().unwrap().vgprs(),
            14
        );
    }
}

#[test]
fn a_compiler_keeps_its_name_version_and_revision() {
    for (producer, public) in [
        (
            "AMD clang version 19.0.0git (https://me:secret@example.org/llvm roc-6.4.4 25224 d366fa84f3fd)",
            "AMD clang version 19.0.0git (roc-6.4.4 25224 d366fa84f3fd)",
        ),
        (
            "AMD clang version 23.0.0git (git@secret:llvm.git 46fcb339fb61+PATCHED:440716f8b87b)",
            "AMD clang version 23.0.0git (46fcb339fb61+PATCHED:440716f8b87b)",
        ),
        (
            "clang version 12.0.0 (/secret/clang 1100ebe275a9)",
            "clang version 12.0.0 (1100ebe275a9)",
        ),
        (
            r"clang version 18.1.0 (C:\my secret (x86)\llvm 1100ebe275a9)",
            "clang version 18.1.0 (1100ebe275a9)",
        ),
        (
            "clang version 18.1.0 (https://me:a)secret@10.1.2.3/x)",
            "clang version 18.1.0",
        ),
        ("clang version 18.1.0 (secret", "clang version 18.1.0"),
        (
            "/secret/bin/clang version 17.0.6-secret.example.org",
            "clang version 17.0.6",
        ),
        (
            "Android (1, on secret) clang version 17.0.2",
            "Android clang version 17.0.2",
        ),
        (
            "Ubuntu clang version 14.0.0-1ubuntu1.1",
            "Ubuntu clang version 14.0.0-1ubuntu1.1",
        ),
        (
            "Debian clang version 19.1.7 (3+b1)",
            "Debian clang version 19.1.7 (3+b1)",
        ),
        (
            "Debian clang version 19.1.7 (++20250114103320+cd708029e0b2-1~exp1)",
            "Debian clang version 19.1.7 (cd708029e0b2)",
        ),
        (
            "clang version 14.0.6 (/secret/a); clang version 15.0.7 (ssh://secret/b)",
            "clang version 14.0.6; clang version 15.0.7",
        ),
        ("GCC: (secret 13.2.0-23) 13.2.0", "GCC: 13.2.0"),
        (
            "Linker: LLD 19.0.0 (/secret/llvm c7fe45cf4b81)",
            "Linker: LLD 19.0.0 (c7fe45cf4b81)",
        ),
        (
            "rustc version 1.80.0 (051478957 2024-07-21)",
            "rustc version 1.80.0 (051478957)",
        ),
        ("zig 0.13.0", "zig 0.13.0"),
        ("built on secret 1.2", "1.2"),
        ("built on secret", ""),
        ("Host 192.0.2.7", ""),
    ] {
        let mut kernel = blank();
        kernel.facts.producer = Some(producer.into());
        assert_eq!(shared(&kernel).facts.producer.unwrap_or_default(), public);
    }
}

#[test]
fn a_name_loses_the_place_in_it() {
    for (name, public) in [
        ("run<(lambda at /secret/k.hip:3:9)>", "run<(lambda at …)>"),
        (
            r"struct (unnamed at C:\my secret\k.cl:1:1)*",
            "struct (unnamed at …)*",
        ),
        ("(lambda at secret.hip:3:9)", "(lambda at …)"),
        ("me@secret:~$ Compute Shader", "… Compute Shader"),
        (
            "apply<&operator/(A, A)>(int)",
            "apply<&operator/(A, A)>(int)",
        ),
        ("_Z1kv.intern.1f3a", "_Z1kv.intern.1f3a"),
    ] {
        let (mut kernel, mut metadata, mut argument) =
            (blank(), Metadata::default(), Argument::default());
        argument.type_name = name.into();
        metadata.arguments.push(argument);
        (kernel.facts.name, kernel.facts.metadata) = (name.into(), Some(metadata));
        assert_eq!(shared(&kernel).facts.name, public);
    }
}

#[test]
fn of_named_values_only_settings_are_kept() {
    let shader = pasted(
        ".amdgcn_target \"amdgcn-amd-amdpal--gfx1100\"
.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .hardware_stages:
      .cs:
        .entry_point_symbol: main
        .vgpr_count: 7
        .wgp_mode: true
        .threadgroup_dimensions: [8, 8, 1]
        .order: LateZ
        .source: /secret/blur.comp
        .built_on: secret
        .files:
          /secret/blur.comp: 1
...
.end_amdgpu_pal_metadata",
    );
    let named = shared(&shader).facts.metadata.unwrap().named;
    let values = Vec::from_iter(named.iter().map(|(_, value)| &**value));
    assert_eq!(
        values,
        [".cs", "main", "7", "true", "8, 8, 1", "LateZ", "…", "…"]
    );
}

/// The first release made this link from a kernel with an `.incbin` line.
#[test]
fn a_stored_link_opens_whole_and_its_path_goes_no_further() {
    let kernel = link::decode("v1/lYw9CsJQEIR33o8GwYiaQmyMqSVRc4C8mwReSBHUBIy8Nh5I8AheyRvoik06cWB32fmGAQmRaWnoTxm60bX3axx88Z1rpdwWInnf1WFHXedZ28pAUyQRJGkaYBMCRPgwTGI8WHZ0v5nS2IKMJ7zQADBgv2py0Z1Ny226D90u3YTtVkIFaybLuKoLW9VhlLRlcS4viT02NmYnktBvgnrEjw").unwrap().shown.descriptor;
    assert_eq!(
        kernel.code().unwrap().gaps[0].at.text,
        r#".incbin "/secret/blob.bin""#
    );
    assert_eq!(shared(&kernel).code().unwrap().gaps[0].at.text, ".incbin …");
}

#[test]
fn the_address_of_a_link_has_no_password_token_or_folder() {
    for (page, site) in [
        (
            "https://me:secret@example.org/a@b/",
            "https://example.org/a@b/",
        ),
        (
            "http://127.0.0.1:8080/?token=secret#v1/x",
            "http://127.0.0.1:8080/",
        ),
        ("file:///home/secret/k-gfx90a.html", "file:///kdscope.html"),
    ] {
        let url = link::url(link::site_of(page), &View::new(blank())).unwrap();
        assert_eq!(url.split_once('#').unwrap().0, site);
    }
}
