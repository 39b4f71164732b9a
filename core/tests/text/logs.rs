use super::*;

const LOG: &str = "\
Callback: Queue 0x7f0000100000 aborting with error : HSA_STATUS_ERROR_INVALID_ALLOCATION: The requested allocation is not valid. code: 0x1003
Kernel Name: demo
\tgrid=[4096, 1, 1], workgroup=[128, 2, 1]
\tprivate_seg_size=32, group_seg_size=70000
";

#[test]
fn a_log_gives_a_launch_and_no_descriptor() {
    let read = paste(LOG);
    assert_eq!(
        (read.descriptors.len(), &*read.recognised),
        (0, "a runtime log")
    );
    let log = read.log.unwrap();
    assert_eq!(
        (log.kernel.as_deref(), log.grid, log.scratch_bytes),
        (Some("demo"), Some([4096, 1, 1]), Some(32))
    );
    let launch = log.launch(&one(DEMO_SOURCE));
    assert_eq!(
        (launch.workgroup_size, launch.dynamic_lds),
        (Some(256), 70000 - 4096)
    );
    let error = log.error.unwrap();
    assert_eq!(
        (error.code, &*error.name),
        (Some(0x1003), "HSA_STATUS_ERROR_INVALID_ALLOCATION")
    );
    assert!(error.explanation.contains("LDS"));
}

#[test]
fn an_error_is_explained_from_its_name_or_its_code() {
    for (text, code) in [
        ("HSA_STATUS_ERROR_INVALID_ISA", 0x100f),
        ("Queue 0x1 aborting with error : code: 0x2d", 0x2d),
    ] {
        let error = paste(text).log.unwrap().error.unwrap();
        assert_eq!(error.code, Some(code));
        assert!(error.explanation.contains("too many VGPRs"));
    }
}

#[test]
fn a_report_can_hold_both() {
    let read = paste(&format!("{LOG}{DEMO_SOURCE}"));
    assert_eq!(
        (read.descriptors[0].bytes(), read.log.unwrap().lds_bytes),
        (DEMO, Some(70000))
    );
}

/// The numbers are `hsa.h`'s, and the causes those of the table in ROCr's `AqlQueue::ExceptionHandler`.
#[test]
fn each_status_that_aborts_a_queue_names_its_cause() {
    for (code, name, cause) in [
        (0x1001, "INVALID_ARGUMENT", "work-group was too large"),
        (0x1003, "INVALID_ALLOCATION", "LDS"),
        (0x1008, "OUT_OF_RESOURCES", "scratch"),
        (0x1009, "INVALID_PACKET_FORMAT", "does not support"),
        (0x100d, "INCOMPATIBLE_ARGUMENTS", "invalid dimensions"),
        (0x100f, "INVALID_ISA", "VGPRs"),
        (0x1010, "INVALID_CODE_OBJECT", "invalid or null code"),
        (0x1016, "EXCEPTION", "trapped"),
        (41, "MEMORY_APERTURE_VIOLATION", "beyond the legal range"),
        (42, "ILLEGAL_INSTRUCTION", "no instruction"),
        (43, "MEMORY_FAULT", "not mapped"),
        (45, "OUT_OF_REGISTERS", "VGPRs"),
    ] {
        let name = format!("HSA_STATUS_ERROR_{name}");
        for text in [&name, &format!("aborting with error : code: {code:#x}")] {
            let error = paste(text).log.unwrap().error.unwrap();
            assert_eq!((error.code, &error.name), (Some(code), &name));
            assert!(error.explanation.contains(cause), "{error:?}");
        }
    }
}

#[test]
fn a_logs_lds_includes_a_shaders_own() {
    let shader = one_with(&format!(".long 47180, {}", 8 << 15), &on("gfx900"));
    let launch = paste(LOG).log.unwrap().launch(&shader);
    assert_eq!(launch.dynamic_lds, 70000 - 8 * 512);
}
