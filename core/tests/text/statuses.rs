//! HSA's statuses, and the choice among their causes. The numbers are `hsa.h`'s, and the causes ROCr's.

use kdscope_model::crash::Reporter;
use kdscope_present::ClaimKind::{self, Likely, NextStep, Possible, Proved, RuledOut};
use kdscope_present::account;

use super::logs::crash;
use super::*;

/// The headline and the claims of a log by itself.
fn told(text: &str) -> (String, Vec<(ClaimKind, String)>) {
    let log = text::read_log(text).unwrap();
    let account = account(&log.packet, log.file.as_deref()).unwrap();
    let claims = account.claims.into_iter().map(|it| (it.kind, it.text));
    (account.headline, claims.collect())
}

#[track_caller]
fn assert_claims(text: &str, kind: ClaimKind, words: &str) {
    let claims = told(text).1;
    assert!(
        claims.iter().any(|it| it.0 == kind && it.1.contains(words)),
        "{claims:#?}"
    );
}

fn aborted(status: u32, members: &str) -> String {
    format!("{members}\nDevice::callbackQueue aborting with status: {status:#x}\n")
}

#[test]
fn each_status_that_aborts_a_queue_names_its_cause() {
    for (code, name, cause) in [
        (0x1001, "INVALID_ARGUMENT", "more than 1,024 work-items"),
        (0x1003, "INVALID_ALLOCATION", "LDS"),
        (0x1008, "OUT_OF_RESOURCES", "scratch"),
        (0x1009, "INVALID_PACKET_FORMAT", "does not support"),
        (0x100d, "INCOMPATIBLE_ARGUMENTS", "invalid dimensions"),
        (0x100f, "INVALID_ISA", "VGPRs"),
        (0x1010, "INVALID_CODE_OBJECT", "invalid or null code"),
        (0x1016, "EXCEPTION", "trapped"),
        (41, "MEMORY_APERTURE_VIOLATION", "past the end"),
        (42, "ILLEGAL_INSTRUCTION", "no instruction"),
        (43, "MEMORY_FAULT", "past the end"),
        (45, "OUT_OF_REGISTERS", "VGPRs"),
    ] {
        let name = format!("HSA_STATUS_ERROR_{name}");
        for text in [
            &name,
            &aborted(code, ""),
            &format!("{code:#x}"),
            &format!("hsa error {code}"),
        ] {
            let (headline, claims) = told(text);
            assert!(
                headline.contains(&format!("{code:#x} is {name}")),
                "{headline}"
            );
            assert!(
                claims.iter().any(|it| it.1.contains(cause)),
                "{text}: {claims:?}"
            );
            // A number alone proves nothing, and rules nothing out.
            assert!(claims.iter().all(|it| !matches!(it.0, Proved | RuledOut)));
            assert_eq!(claims.iter().filter(|it| it.0 == NextStep).count(), 1);
        }
    }
}

#[test]
fn the_queue_and_the_loader_mean_different_things_by_one_status() {
    let of_loader = "hsa_executable_load_agent_code_object failed: 4109";
    assert_eq!(
        (crash(of_loader).status, crash(of_loader).reporter),
        (Some(0x100d), Some(Reporter::Loader))
    );
    assert_claims(of_loader, Likely, "another processor");
    assert_claims(&aborted(0x100d, ""), Likely, "invalid dimensions");
    assert_claims("0x100d", Possible, "another processor");
    assert_claims("0x100d", Possible, "invalid dimensions");
    // HSA's own words for this one speak of a code object, whoever gives it.
    assert_eq!(
        crash("HSA_STATUS_ERROR_INVALID_CODE_OBJECT: The code object is invalid.").reporter,
        None
    );
    assert_eq!(
        crash("LoaderError: symbol \"helper\" is undefined").status,
        Some(0x1015)
    );
}

#[test]
fn the_packet_chooses_among_the_causes() {
    let packet = |items, scratch, lds| {
        format!(
            "grid=[4096, 1, 1], workgroup=[{items}, 1, 1], private_seg_size={scratch}, group_seg_size={lds}"
        )
    };
    let large = aborted(0x1001, &packet(2048, 0, 0));
    assert_claims(&large, Proved, "2,048 work-items");
    assert_claims(&large, RuledOut, "scratch is 0 B");
    assert_claims(
        &aborted(0x1008, &packet(64, 4096, 0)),
        Likely,
        "too little free memory",
    );
    assert_claims(
        &aborted(0x100d, &packet(0, 0, 0)),
        Proved,
        "workgroup_size_x is 0",
    );
    // The limits are 131,056 B in waves of 64, twice that in waves of 32, and more from gfx12.
    let deep = aborted(0x1008, &packet(64, 150000, 0));
    assert_claims(&deep, Likely, "150,000 B");
    assert_claims(
        &format!("On gfx942:\n{deep}"),
        Proved,
        "past the limit of 131,056 B",
    );
    assert_claims(&format!("On gfx1100:\n{deep}"), Likely, "in waves of 64");
    assert_claims(
        &format!("On gfx1201:\n{deep}"),
        RuledOut,
        "within the limit",
    );
    // gfx950 has 160 KiB.
    let wide = aborted(0x1003, &packet(64, 0, 70000));
    assert_claims(&wide, Likely, "most processors");
    assert_claims(&format!("On gfx942:\n{wide}"), Proved, "70,000 B");
    assert_claims(&format!("On gfx950:\n{wide}"), RuledOut, "within the limit");
}

#[test]
fn too_much_scratch_is_not_blamed_on_a_small_work_group() {
    let text = fixture!("logs/scratch.txt");
    assert_claims(text, Likely, "walk_tree asked for 150,000 B of scratch");
    assert_claims(text, RuledOut, "has 64 work-items");
}

#[test]
fn text_alone_gets_one_next_step() {
    for (text, step) in [
        (fixture!("logs/agent.txt"), "/home/ada/build/lib+gpu.so"),
        (fixture!("logs/agent-old.txt"), "--save-code-objects"),
        (fixture!("logs/hang-starred.txt"), "that holds gather"),
        (fixture!("logs/dmesg-gfx11.txt"), "librocm-debug-agent"),
        (fixture!("logs/stack-limit.txt"), "global memory"),
        (fixture!("logs/triton-error.txt"), "num_stages"),
        (&aborted(0x100f, ""), "AMD_LOG_LEVEL=5"),
    ] {
        assert_claims(text, NextStep, step);
    }
    assert_claims(fixture!("logs/dmesg-gfx9.txt"), Likely, "A pointer is null");
    assert_claims(fixture!("logs/dmesg-gfx9.txt"), RuledOut, "stack");
}

#[test]
fn a_number_is_a_status_only_where_the_text_says_so() {
    for text in [
        ":3:rocvirtual.cpp :4105: 4111 us: status is fine",
        "exit status 41",
        "4095",
    ] {
        assert!(text::read_log(text).is_err(), "{text}");
    }
}
