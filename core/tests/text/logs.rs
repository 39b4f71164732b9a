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
