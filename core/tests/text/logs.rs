//! What HIP prints of its launches. The shapes follow the format strings of CLR's `rocvirtual.cpp` and `rocdevice.cpp`.

use kdscope_model::crash::{Crash, Event, Excess, Resource};
use kdscope_model::descriptor::Packet;
use kdscope_model::layout::Layout;
use kdscope_text::RuntimeLog;

use super::*;

const LOG: &str = "\
Callback: Queue 0x7f0000100000 aborting with error : HSA_STATUS_ERROR_INVALID_ALLOCATION: The requested allocation is not valid. code: 0x1003
Kernel Name: demo
\tgrid=[4096, 1, 1], workgroup=[128, 2, 1]
\tprivate_seg_size=32, group_seg_size=70000
";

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

#[track_caller]
pub fn log(text: &str) -> RuntimeLog {
    paste(text)
        .log
        .unwrap_or_else(|| panic!("no log in:\n{text}"))
}

#[track_caller]
pub fn crash(text: &str) -> Crash {
    let crash = log(text).packet.facts.crash;
    Crash::clone(&crash.unwrap_or_else(|| panic!("no crash in:\n{text}")))
}

/// The name, the grid and the work-group of the launch that a text is about.
#[track_caller]
pub fn launch(text: &str) -> (String, Option<[u64; 3]>, Option<[u32; 3]>) {
    let log = log(text);
    let packet = Packet::of(&log.packet).unwrap();
    (
        log.packet.facts.name.clone(),
        packet.grid(),
        packet.workgroup(),
    )
}

/// The work-items and the dynamic LDS that a log gives a kernel.
fn sizes(text: &str, mut kernel: Descriptor, fixed_lds: u32) -> (Option<u32>, Option<u32>) {
    log(text).apply(&mut kernel);
    let launch = &kernel.facts.launch;
    (launch.work_items(), launch.added_lds(Some(fixed_lds)))
}

#[test]
fn a_log_alone_gives_its_packet() {
    let read = paste(LOG);
    assert_eq!(read.recognised, "a runtime log");
    let [packet] = &read.descriptors[..] else {
        panic!("{read:?}")
    };
    assert_eq!(packet.layout(), Layout::DispatchPacket);
    assert_eq!(
        launch(LOG),
        ("demo".into(), Some([4096, 1, 1]), Some([128, 2, 1]))
    );
    assert_eq!(
        [Packet::SCRATCH, Packet::LDS, Packet::KERNEL].map(|it| packet.get(it)),
        [Some(32), Some(70000), None]
    );
    assert_eq!(crash(LOG).status, Some(0x1003));
}

#[test]
fn a_report_can_hold_a_log_and_its_kernel() {
    let kernel = one(&format!("{LOG}{DEMO_SOURCE}"));
    assert_eq!(
        (kernel.bytes(), kernel.facts.launch.total_lds()),
        (DEMO, Some(70000))
    );
    assert_eq!(
        sizes(LOG, one(DEMO_SOURCE), 4096),
        (Some(256), Some(70000 - 4096))
    );
}

#[test]
fn a_logs_lds_includes_a_shaders_own() {
    let mut shader = one_with(&format!(".long 47180, {}", 8 << 15), &on("gfx900"));
    log(LOG).apply(&mut shader);
    assert_eq!(
        kdscope_model::analysis::Kernel::new(&shader).added_lds(),
        Some(70000 - 8 * 512)
    );
}

#[test]
fn a_trace_gives_each_kernel_its_own_launch() {
    // Level 3 has the calls' arguments, and no dispatch packets.
    let level_3 = Vec::from_iter(LEVEL_4.lines().filter(|line| line.starts_with(":3"))).join("\n");
    for text in [LEVEL_4, &level_3] {
        assert_eq!(
            launch(text),
            ("demo".into(), Some([64, 128, 1]), Some([16, 32, 1]))
        );
        let mut kernel = one(DEMO_SOURCE);
        assert_eq!(sizes(text, kernel.clone(), 4096), (Some(512), Some(1024)));
        kernel.facts.name = "_Z4fillPf".into();
        assert_eq!(sizes(text, kernel, 0), (Some(64), Some(0)));
    }
}

#[test]
fn launches_after_an_error_are_not_its_cause() {
    let mut lines = Vec::from_iter(LEVEL_4.lines());
    lines.insert(
        5,
        "Callback: Queue 0x1 aborting with error : HSA_STATUS_ERROR_INVALID_ISA code: 0x100f",
    );
    assert_eq!(
        launch(&lines.join("\n")),
        ("_Z4fillPf".into(), Some([512, 1, 1]), Some([64, 1, 1]))
    );
}

#[test]
fn a_fault_takes_the_launch_of_the_kernel_that_it_names() {
    let after = |name| {
        format!(
            "{LEVEL_4}Memory Fault Error [GPU index: 0, faulting addr: 0x7f61edc05000, kernel: {name}]\n"
        )
    };
    assert_eq!(
        launch(&after("fill(float*)")),
        ("_Z4fillPf".into(), Some([512, 1, 1]), Some([64, 1, 1]))
    );
    assert_eq!(launch(&after("other")), ("other".into(), None, None));
    assert_eq!(launch(&after("<unknown>")).0, "demo");
}

/// The bytes are laid out by hand, from `hsa.h` and `hsa_ext_amd.h`. What HIP does not print stays unknown.
#[test]
fn a_printed_packet_has_the_bytes_of_its_structure() {
    for (text, bytes) in [
        (
            LEVEL_4,
            "020b 0300 1000 2000 0100 ???? 40000000 80000000 01000000 30000000 00140000 80581b0008000000 80ffa00009000000 ???????????????? 0000000000000000",
        ),
        // This printer gives every launch the setup 0.
        (
            fixture!("logs/hip-new.txt"),
            "020b ???? 0001 0100 0100 ???? 00080000 01000000 01000000 00000000 00040000 401a8000627f0000 8000e000627f0000 ???????????????? 00f97f10637f0000",
        ),
        (
            fixture!("logs/hang-named.txt"),
            "020b ???? 0001 0100 0100 ???? 00040000 01000000 01000000 00000000 00080000 80198000627f0000 0001e000627f0000 0000000000000000 0000000000000000",
        ),
        (
            fixture!("logs/hip-extended.txt"),
            "000b 03 03 8000 0100 0100 ???? 08000000 0300 0100 02 01 01 ?0 10000000 00020000 40198000627f0000 8000e000627f0000 80f87f10637f0000 00f97f10637f0000",
        ),
    ] {
        assert_eq!(one(text).hex(), bytes.replace(' ', ""), "{text}");
    }
    let extended = fixture!("logs/hip-extended.txt");
    assert_eq!(launch(extended).1, Some([8 * 2 * 128, 3, 1]));
    assert_eq!(one(extended).get("perf_hint.group_mem_carveout"), Some(64));
}

#[test]
fn a_barrier_is_named_and_launches_nothing() {
    let barrier = one(LEVEL_4.lines().last().unwrap());
    assert_eq!(barrier.get("header.type"), Some(3));
    assert!(Packet::of(&barrier).is_none());
}

#[test]
fn each_form_of_a_hang_analysis_gives_its_launch() {
    for (text, name, grid, workgroup, event) in [
        (
            fixture!("logs/hang-named.txt"),
            "stage",
            1024,
            256,
            Event::AddressError,
        ),
        (fixture!("logs/hang-unnamed.txt"), "", 640, 64, Event::Hang),
        (
            fixture!("logs/hang-starred.txt"),
            "gather",
            384,
            128,
            Event::MemoryFault,
        ),
    ] {
        // The analysis counts for more than the launches that were logged before it.
        for text in [text, &format!("{LEVEL_4}{text}")] {
            assert_eq!(
                launch(text),
                (name.into(), Some([grid, 1, 1]), Some([workgroup, 1, 1]))
            );
            assert_eq!(crash(text).event(), Some(event));
        }
    }
}

#[test]
fn an_analysis_without_a_packet_blames_no_earlier_launch() {
    let text = format!(
        "{LEVEL_4}VGPU(0x55d0aa10) hang analysis:\nVGPU(0x55d0aa10) Queue(0x229000). Couldn't find the hang AQL packet!\n"
    );
    assert_eq!(launch(&text), (String::new(), None, None));
}

#[test]
fn an_idle_queue_does_not_hide_the_one_that_is_stuck() {
    let idle = "VGPU(0x55d0aa00) hang analysis:\nVGPU(0x55d0aa00) Queue(0x229000) is idle\n";
    for text in [
        fixture!("logs/hang-named.txt"),
        fixture!("logs/hang-unnamed.txt"),
    ] {
        assert_eq!(launch(&format!("{idle}{text}{idle}")), launch(text));
    }
}

#[test]
fn a_fault_line_gives_its_kernel_and_address() {
    for (inside, name, address) in [
        (
            "host: n1, GPU index: 0, faulting addr: 0x7f61edc05000, kernel: gather",
            "gather",
            Some(0x7f61edc05000),
        ),
        (
            "GPU index: 0, faulting addr: 0x0, kernel: void k<int [4]>(int*)",
            "void k<int [4]>(int*)",
            Some(0),
        ),
        ("GPU index: 0, kernel: Gather", "Gather", None),
        (
            "GPU index: 0, faulting addr: 0x1000, kernel: <unknown>",
            "",
            Some(0x1000),
        ),
    ] {
        let text = format!("Memory Fault Error [{inside}]");
        assert_eq!(
            (&*launch(&text).0, crash(&text).fault.address),
            (name, address)
        );
        assert_eq!(crash(&text).event, Some(Event::MemoryFault));
    }
}

#[test]
fn the_words_that_start_every_line_may_be_the_logs_own() {
    let line = |number| {
        format!(
            "Memory Fault Error [host: n1, GPU index: {number}, faulting addr: 0x7000, kernel: gather]\n"
        )
    };
    let text = String::from_iter((0..6).map(line));
    assert_eq!(log(&text), log(&line(0)));
}

#[test]
fn a_kernel_in_brackets_is_no_stamp() {
    assert_eq!(launch(fixture!("logs/scratch.txt")).0, "walk_tree");
}

#[test]
fn a_refused_launch_gives_its_size_and_the_bound() {
    let excess = |resource, needed, limit| {
        Some(Excess {
            resource,
            needed: Some(needed),
            limit: Some(limit),
        })
    };
    let with_advice = "Launch params (64, 4, 1) are larger than launch bounds (128) for kernel gather please add __launch_bounds__ to kernel define";
    for text in [
        fixture!("logs/launch-bound.txt"),
        with_advice,
        &format!("{LEVEL_4}{with_advice}\n{LEVEL_4}"),
    ] {
        assert_eq!(launch(text), ("gather".into(), None, Some([64, 4, 1])));
        assert_eq!(crash(text).excess, excess(Resource::LaunchBound, 256, 128));
    }
    let windows = fixture!("logs/windows.txt");
    assert_eq!(launch(windows).0, "walk_tree");
    assert_eq!(
        crash(windows).excess,
        excess(Resource::Scratch, 300000, 262112)
    );
}

#[test]
fn a_packet_that_a_terminal_broke_reads_whole() {
    let line = fixture!("logs/hang-unnamed.txt").lines().last().unwrap();
    let whole = one(line);
    for width in [80, 100, 120, 132] {
        let rows = line
            .as_bytes()
            .chunks(width)
            .map(|it| str::from_utf8(it).unwrap());
        let broken = one(&Vec::from_iter(rows).join("\n"));
        for slot in whole.slots() {
            let value = broken.value(&slot);
            assert!(
                value.is_none() || value == whole.value(&slot),
                "{} at {width}",
                slot.id()
            );
        }
        assert_eq!(broken.get(Packet::WORKGROUP[0]), Some(64));
    }
}

#[test]
fn a_debuggers_structure_is_a_packet_and_a_program_that_fills_one_is_not() {
    let printed = "$1 = {header = 2818, setup = 1, workgroup_size_x = 64, workgroup_size_y = 1, workgroup_size_z = 1, reserved0 = 0,
  grid_size_x = 640, grid_size_y = 1, grid_size_z = 1, private_segment_size = 416, group_segment_size = 0,
  kernel_object = 140059097307584, kernarg_address = 0x7f6200e00100, reserved2 = 0, completion_signal = {handle = 0}}";
    assert_eq!(
        launch(printed),
        (String::new(), Some([640, 1, 1]), Some([64, 1, 1]))
    );
    assert_eq!(one(printed).get(Packet::KERNEL), Some(140059097307584));
    let program = "#include <hsa/hsa.h>\nvoid launch(hsa_kernel_dispatch_packet_t *p) {\n  p->workgroup_size_x = 64;\n  p->grid_size_x = 640;\n}\n";
    assert_eq!(refusal(program).kind, text::ErrorKind::Nothing);
}
