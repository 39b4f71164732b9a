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
        (
            log.primary.kernel.as_deref(),
            log.primary.grid,
            log.primary.scratch_bytes
        ),
        (Some("demo"), Some([4096, 1, 1]), Some(32))
    );
    let launch = log.launch(&one(DEMO_SOURCE));
    assert_eq!(
        (launch.workgroup_size, launch.dynamic_lds),
        (Some(256), Some(70000 - 4096))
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
        (
            read.descriptors[0].bytes(),
            read.log.unwrap().primary.lds_bytes
        ),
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
    assert_eq!(launch.dynamic_lds, Some(70000 - 8 * 512));
}

pub const LEVEL_4: &str = "\
:3:hip_module.cpp           :469 : 5697030001 us: [pid:91 tid:0x7f6309ffb6c0] \x1b[32m hipLaunchKernel ( 0x55f02e200a48, {8,1,1}, {64,1,1}, 0x7ffd5c1e8a10, 0, stream:<null> ) \x1b[0m
:3:rocvirtual.cpp           :778 : 5697030002 us: [pid:91 tid:0x7f6309ffb6c0] Arg0:   = ptr:0x7f25610c0000 obj:[0x7f25610c0000-0x7f25610c0808]
:3:rocvirtual.cpp           :2774: 5697030003 us: [pid:91 tid:0x7f6309ffb6c0] ShaderName : _Z4fillPf
:4:rocvirtual.cpp           :862 : 5697030004 us: [pid:91 tid:0x7f6309ffb6c0] HWq=0x229000, Dispatch Header = 0xb02 (type=2, barrier=1, acquire=1, release=1), setup=3, grid=[512, 1, 1], workgroup=[64, 1, 1], private_seg_size=0, group_seg_size=0, kernel_obj=0x8001b5840, kernarg_address=0x900a0ff00, completion_signal=0x0
:3:hip_module.cpp           :470 : 5697030005 us: [pid:91 tid:0x7f6309ffb6c0] hipLaunchKernel: Returned hipSuccess : 
:3:hip_module.cpp           :469 : 5697030006 us: [pid:91 tid:0x7f6309ffb6c0]  hipLaunchKernel ( 0x55f02e200a50, {4,4,1}, {16,32,1}, 0x7ffd5c1e8a10, 1024, stream:<null> )
:3:rocvirtual.cpp           :2774: 5697030007 us: [pid:91 tid:0x7f6309ffb6c0] ShaderName : demo
:4:rocvirtual.cpp           :862 : 5697030008 us: [pid:91 tid:0x7f6309ffb6c0] HWq=0x229000, Dispatch Header = 0xb02 (type=2, barrier=1, acquire=1, release=1), setup=3, grid=[64, 128, 1], workgroup=[16, 32, 1], private_seg_size=48, group_seg_size=5120, kernel_obj=0x8001b5880, kernarg_address=0x900a0ff80, completion_signal=0x0
:3:rocvirtual.cpp           :2774: 5697030009 us: [pid:91 tid:0x7f6309ffb6c0] ShaderName : __amd_rocclr_copyBuffer
:4:rocvirtual.cpp           :862 : 5697030010 us: [pid:91 tid:0x7f6309ffb6c0] HWq=0x229000, Dispatch Header = 0xb02 (type=2, barrier=1, acquire=1, release=1), setup=3, grid=[1024, 1, 1], workgroup=[1024, 1, 1], private_seg_size=0, group_seg_size=0, kernel_obj=0x8001a0000, kernarg_address=0x900a10000, completion_signal=0x0
:4:rocvirtual.cpp           :1001: 5697030011 us: [pid:91 tid:0x7f6309ffb6c0] HWq=0x229000, BarrierAND Header = 0x1503 (type=3, barrier=1, acquire=2, release=2), dep_signal=[0x0, 0x0, 0x0, 0x0, 0x0], completion_signal=0x7f27d017c880
";

#[test]
fn a_trace_gives_each_kernel_its_own_launch() {
    // Level 3 has the calls' arguments, and no dispatch packets.
    let level_3 = Vec::from_iter(LEVEL_4.lines().filter(|line| line.starts_with(":3"))).join("\n");
    for text in [LEVEL_4, &level_3] {
        let read = paste(text);
        let (log, mut kernel) = (read.log.unwrap(), one(DEMO_SOURCE));
        assert_eq!(
            (log.primary.kernel.as_deref(), log.primary.grid),
            (Some("demo"), Some([64, 128, 1]))
        );
        assert_eq!(read.descriptors, []);
        let sizes = |kernel: &Descriptor| {
            (
                log.launch(kernel).workgroup_size,
                log.launch(kernel).dynamic_lds,
            )
        };
        assert_eq!(sizes(&kernel), (Some(512), Some(1024)));
        kernel.facts.name = "_Z4fillPf".into();
        assert_eq!(sizes(&kernel), (Some(64), Some(0)));
    }
}

#[test]
fn launches_after_an_error_are_not_its_cause() {
    let mut lines = Vec::from_iter(LEVEL_4.lines());
    lines.insert(
        5,
        "Callback: Queue 0x1 aborting with error : HSA_STATUS_ERROR_INVALID_ISA code: 0x100f",
    );
    let log = paste(&lines.join("\n")).log.unwrap();
    assert_eq!(
        (log.primary.kernel.as_deref(), log.primary.workgroup),
        (Some("_Z4fillPf"), Some([64, 1, 1]))
    );
}
