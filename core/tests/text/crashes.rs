//! What ROCr, the debuggers, the kernel driver, Triton and the compiler print of a failure.

use kdscope_model::crash::{Client, Event, Excess, MemoryFault, ProgramCounter, Resource};
use kdscope_model::descriptor::Packet;
use kdscope_text::CodeObjectUri;

use super::logs::{crash, launch, log};
use super::*;

const AGENT: &str = fixture!("logs/agent.txt");
const ROCGDB: &str = fixture!("logs/rocgdb.txt");
const DMESG: &str = fixture!("logs/dmesg-gfx11.txt");
const TRITON: &str = fixture!("logs/triton.txt");

#[rustfmt::skip]
pub const ALL: &[&str] = &[
    AGENT, ROCGDB, DMESG, TRITON, fixture!("logs/agent-old.txt"), fixture!("logs/dmesg-gfx8.txt"), fixture!("logs/dmesg-gfx9.txt"),
    fixture!("logs/hang-named.txt"), fixture!("logs/hang-starred.txt"), fixture!("logs/hang-unnamed.txt"), fixture!("logs/hip-extended.txt"),
    fixture!("logs/hip-new.txt"), fixture!("logs/launch-bound.txt"), fixture!("logs/scratch.txt"), fixture!("logs/stack-limit.txt"),
    fixture!("logs/triton-error.txt"), fixture!("logs/windows.txt"),
];

/// Where a cut leaves the start of a number: in the middle of each word that has a digit, and before its end.
fn cuts(line: &str) -> Vec<usize> {
    let words = line
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|it| it.len() > 2 && it.starts_with(char::is_numeric));
    let ends = words.flat_map(|word| {
        [word.len() / 2, word.len() - 1].map(|it| word.as_ptr().addr() - line.as_ptr().addr() + it)
    });
    ends.collect()
}

/// Sizes that their printers put last in a line are left out, as nothing shows that one was cut.
#[test]
fn a_text_that_is_cut_short_gives_less_and_nothing_else() {
    let read = |text: &str| {
        let packet = text::read(text, &Options::default()).ok()?.log?.packet;
        let crash = packet.facts.crash.as_deref().cloned().unwrap_or_default();
        let (fault, counter) = (crash.fault, crash.counter);
        #[rustfmt::skip]
        let numbers = [
            crash.status.map(u64::from), fault.address, fault.is_write.map(u64::from), fault.client.map(|it| it as u64),
            crash.excess.and_then(|it| it.needed), crash.excess.and_then(|it| it.limit), crash.object_offset,
            counter.in_memory, counter.in_object, counter.in_kernel.map(|it| it as u64), counter.in_function.map(|it| it as u64),
            packet.get(Packet::KERNEL), packet.get(Packet::ARGUMENTS), packet.get(Packet::SCRATCH),
            packet.get(Packet::GRID[0]), packet.get(Packet::WORKGROUP[0]),
        ];
        Some(numbers)
    };
    let mut wrong = Vec::new();
    for text in ALL {
        let (mut start, mut before) = (0, Default::default());
        for line in text.split_inclusive('\n') {
            // A later line may replace what an earlier one gave, so a cut is held against the lines around it.
            let after = read(&text[..start + line.len()]).unwrap_or_default();
            for end in cuts(line) {
                let cut = read(&text[..start + end]).unwrap_or_default();
                let is_new = |at: usize| {
                    [[None; 16], before, after]
                        .iter()
                        .all(|it| it[at] != cut[at])
                };
                wrong.extend(
                    (0..cut.len())
                        .any(is_new)
                        .then(|| &line[end.saturating_sub(40)..end]),
                );
            }
            (start, before) = (start + line.len(), after);
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(text::read_log("aborting with error : HSA_STATUS_ERROR_").is_err());
}

#[test]
fn the_runtimes_reason_tells_the_kind_of_fault() {
    let fault = |rest| {
        crash(&format!(
            "Memory access fault by GPU node-1 (Agent handle: 0x55d0aa112200) on address {rest}."
        ))
    };
    let at = |address, is_write, is_mapped, client| MemoryFault {
        address: Some(address),
        is_write,
        is_mapped,
        client,
    };
    assert_eq!(
        fault("(nil)(may not be exact address). Reason: Page not present or supervisor privilege")
            .fault,
        at(0, None, Some(false), None)
    );
    assert_eq!(
        fault("0x7000. Reason: Write access to a read-only page").fault,
        at(0x7000, Some(true), Some(true), None)
    );
    assert_eq!(
        fault("0x7000. Reason: Execute access to a page marked NX").fault,
        at(0x7000, None, Some(true), Some(Client::InstructionFetch))
    );
    assert_eq!(
        fault("0x7000. Reason: Unknown").fault,
        at(0x7000, None, None, None)
    );
    assert_eq!(
        fault("(nil). Reason: DRAM ECC failure").event,
        Some(Event::Ecc)
    );
}

#[test]
fn the_agents_dump_gives_the_wave_that_stopped() {
    let (read, crash) = (log(AGENT), crash(AGENT));
    let counter = ProgramCounter {
        in_memory: Some(0x7f6200802c40),
        in_object: Some(0x2c40),
        in_kernel: Some(64),
        in_function: Some(64),
        function: "gather".into(),
        instruction: "s_waitcnt vmcnt(0)".into(),
        source: None,
    };
    assert_eq!(
        (crash.counter, crash.event),
        (counter, Some(Event::MemoryFault))
    );
    assert_eq!(
        (crash.object_offset, crash.object_size),
        (Some(8192), Some(19216))
    );
    assert_eq!(
        (&*read.packet.facts.name, read.file.as_deref()),
        ("gather", Some("/home/ada/build/lib+gpu.so"))
    );
    // Its SGPRs are no buffer that anybody asked about.
    assert!(one(AGENT).is_only_a_crash());
}

#[test]
fn an_older_agent_names_only_the_function() {
    let text = fixture!("logs/agent-old.txt");
    let (read, crash) = (log(text), crash(text));
    assert_eq!(
        (&*read.packet.facts.name, read.packet.subject_name()),
        ("", "check_row(int*, int)")
    );
    assert_eq!(
        (
            crash.event(),
            crash.counter.in_object,
            crash.counter.in_function
        ),
        (Some(Event::Trap), Some(0x10e8), Some(232))
    );
    // An offset in memory is none in a file.
    assert_eq!(
        (read.file, crash.object_offset, crash.object_size),
        (None, None, Some(5848))
    );
}

#[test]
fn a_second_wave_changes_nothing() {
    let second = AGENT
        .replace("2c40", "2c54")
        .replace("gather", "stage")
        .replace("+64", "+84");
    assert_eq!(log(&format!("{AGENT}{second}")), log(AGENT));
}

#[test]
fn rocgdb_gives_the_stop_and_the_marked_dispatch() {
    assert_eq!(
        launch(ROCGDB),
        ("gather".into(), Some([384, 1, 1]), Some([128, 1, 1]))
    );
    let (read, crash) = (log(ROCGDB), crash(ROCGDB));
    let fences = [
        "header.barrier",
        "header.scacquire_fence_scope",
        "header.screlease_fence_scope",
    ];
    assert_eq!(fences.map(|it| read.packet.get(it)), [1, 2, 1].map(Some));
    assert_eq!(read.others[0].facts.name, "stage");
    assert_eq!(
        (crash.event, crash.counter.in_memory),
        (Some(Event::MemoryFault), Some(0x7f6200802c40))
    );
    assert_eq!(crash.counter.source, Some(("crashes.hip".into(), 8)));
}

#[test]
fn rocgdbs_dispatch_may_have_a_cluster_fewer_axes_or_every_column() {
    let row = |cells| format!("* 1    AMDGPU Dispatch 1:1:1 (PKID 0) {cells} saxpy(int, float*)");
    for cells in [
        "[512,1,1] - [64,1,1] B|Aa|Ra",
        "[512,1,1] [2,1,1] [64,1,1]",
        "[512] [64] Aa",
    ] {
        assert_eq!(
            launch(&row(cells)),
            (
                "saxpy(int, float*)".into(),
                Some([512, 1, 1]),
                Some([64, 1, 1])
            )
        );
    }
    let full = one(&row(
        "[512,1,1] [64,1,1] B Shared(2048), Private(16) 0x00007f6200801980 0x00007f6200e00100 (nil)",
    ));
    assert_eq!(
        [Packet::LDS, Packet::SCRATCH, Packet::KERNEL].map(|it| full.get(it)),
        [2048, 16, 0x7f6200801980].map(Some)
    );
    assert_eq!(full.facts.name, "saxpy(int, float*)");
}

#[test]
fn a_backtrace_ends_in_the_kernel() {
    let text = "[Switching to thread 6, lane 0 (AMDGPU Lane 1:1:1:1/0 (0,0,0)[0,0,0])]
#0  pick<float> (at=3) at /home/ada/src/rows.hip:33
#1  0x00007f620080ee40 in sum_rows (out=0x0) at /home/ada/src/rows.hip:40
(gdb) info registers pc
pc             0x7f620080e3bc      0x7f620080e3bc <pick<float>(int)+268>";
    let counter = crash(text).counter;
    assert_eq!(launch(text).0, "sum_rows");
    assert_eq!(
        (&*counter.function, counter.in_function, counter.in_memory),
        ("pick<float>(int)", Some(268), Some(0x7f620080e3bc))
    );
    assert_eq!(counter.source, Some(("rows.hip".into(), 33)));
}

#[test]
fn of_rocgdbs_waves_the_current_one_counts() {
    let text = "  5    AMDGPU Wave 1:1:1:1 (0,0,0)/0 \"demo\" stage (out=0x0) at crashes.hip:14
* 6    AMDGPU Wave 1:1:1:2 (0,0,0)/1 \"demo\" gather (table=0x0) at crashes.hip:7";
    let counter = crash(text).counter;
    assert_eq!(
        (&*counter.function, counter.source),
        ("gather", Some(("crashes.hip".into(), 7)))
    );
}

#[test]
fn a_crash_of_the_host_is_none_of_ours() {
    for text in [
        "Thread 1 \"demo\" received signal SIGSEGV, Segmentation fault.\n[Switching to Thread 0x7ffff7a4 (LWP 812)]\n0x0000555555555149 in main () at demo.c:4",
        "Dump of assembler code for function main:\n=> 0x0000555555555149 <+16>:\tmov    %eax,(%rdx)",
        "BUG: unable to handle page fault for address: ffffa1b2c3d4e5f6",
        "the request ended with status 42\nand the quota was exceeded",
    ] {
        let read = text::read(text, &Options::default());
        assert!(!read.is_ok_and(|it| it.log.is_some()), "{text}");
    }
}

#[test]
fn the_drivers_first_fault_gives_the_client_and_the_direction() {
    let without = |text: &str, words: &[&str]| {
        Vec::from_iter(
            text.lines()
                .filter(|line| !words.iter().any(|it| line.contains(it))),
        )
        .join("\n")
    };
    for (text, address, is_write, client) in [
        (DMESG, 0x7f61edc05000, true, Some(Client::VectorMemory)),
        (
            fixture!("logs/dmesg-gfx9.txt"),
            0,
            false,
            Some(Client::ScalarMemory),
        ),
        (fixture!("logs/dmesg-gfx8.txt"), 0x412345 << 12, false, None),
    ] {
        let fault = MemoryFault {
            address: Some(address),
            is_write: Some(is_write),
            is_mapped: None,
            client,
        };
        assert_eq!(crash(text).fault, fault);
        // The register says the same as the lines that spell it out.
        assert_eq!(crash(&without(text, &["client ID", "RW:"])).fault, fault);
    }
    // A register that reads zero is printed as a read by the colour block.
    let blank = crash(&Vec::from_iter(DMESG.lines().skip(8)).join("\n")).fault;
    assert_eq!(
        (blank.address, blank.client, blank.is_write),
        (Some(0x7f61edc09000), None, None)
    );
    // The other hub numbers its clients in another way.
    let other = without(DMESG, &["client ID", "RW:"])
        .replace("gfxhub", "mmhub")
        .replace("GCVM", "MMVM");
    assert_eq!(crash(&other).fault.client, None);
}

#[test]
fn tritons_json_gives_a_launch() {
    let pretty = TRITON.replace(", ", ",\n  ").replace('{', "{\n  ");
    for text in [TRITON, &pretty] {
        let packet = one(text);
        assert_eq!(launch(text), ("rotate".into(), None, Some([128, 1, 1])));
        assert_eq!(
            (packet.facts.launch.dynamic_lds, packet.get(Packet::LDS)),
            (Some(65536), None)
        );
        assert_eq!(packet.stated_processor().unwrap().name, "gfx1151");
    }
    // The oldest does not say how large a warp is.
    let oldest = one(r#"{"num_warps": 4, "num_stages": 2, "shared": 512, "name": "k"}"#);
    assert_eq!(
        (
            oldest.facts.launch.dynamic_lds,
            oldest.get(Packet::WORKGROUP[0])
        ),
        (Some(512), None)
    );
    assert!(text::read_log(&TRITON.replace("\"hip\"", "\"cuda\"")).is_err());
}

#[test]
fn tritons_json_is_the_launch_of_its_own_kernels_crash() {
    let with_fault = |name| {
        format!("{TRITON}Memory Fault Error [GPU index: 0, faulting addr: 0x7000, kernel: {name}]")
    };
    for (name, workgroup) in [("rotate", Some([128, 1, 1])), ("gather", None)] {
        assert_eq!(launch(&with_fault(name)), (name.into(), None, workgroup));
        assert_eq!(crash(&with_fault(name)).fault.address, Some(0x7000));
    }
    assert_refused(&TRITON[..TRITON.len() - 20], "cut short");
}

#[test]
fn a_limit_error_gives_both_sizes_and_the_kernel() {
    use Resource::*;
    #[rustfmt::skip]
    let errors = [
        (fixture!("logs/stack-limit.txt"), Stack, 160016, Some(131056), "wide_tile"),
        ("k.hip:3:17: error: stack frame size (160016) exceeds limit (131056) in 'Wide(float*)'", Stack, 160016, Some(131056), "Wide(float*)"),
        ("lld: error: local memory (119344) exceeds limit (65536) in function '_Z4widePf'", Lds, 119344, Some(65536), "_Z4widePf"),
        ("error: local memory limit exceeded (98304) in _Z4widePf", Lds, 98304, None, "_Z4widePf"),
        ("error: stack size limit exceeded (181896) in wide", Stack, 181896, None, "wide"),
        ("error: scalar registers limit of 104 exceeded (106) in wide", Sgprs, 106, Some(104), "wide"),
        (fixture!("logs/triton-error.txt"), TritonLds, 98304, Some(65536), ""),
        ("OutOfResources: out of resource: threads, Required: 2048, Hardware limit: 1024. Reducing", TritonWorkgroup, 2048, Some(1024), ""),
    ];
    for (text, resource, needed, limit, name) in errors {
        assert_eq!(
            crash(text).excess,
            Some(Excess {
                resource,
                needed: Some(needed),
                limit
            })
        );
        assert_eq!((&*launch(text).0, log(text).wants_kernel()), (name, false));
    }
    let warning = "k.hip:3:17: warning: stack frame size (2064) exceeds limit (1024) in 'wide' [-Wframe-larger-than]";
    assert!(text::read_log(warning).is_err());
    // With -Werror, the user's own limit gives an error too.
    assert!(
        text::read_log(
            &warning
                .replace("warning", "error")
                .replace("[-W", "[-Werror,-W")
        )
        .is_err()
    );
}

#[test]
fn a_uri_has_a_path_an_offset_and_a_size() {
    let parts = |text| CodeObjectUri::parse(text).map(|it| (it.path, it.offset, it.size));
    assert_eq!(
        parts("file:///a%20b/k.so#offset=8192&size=0x10"),
        Some((Some("/a b/k.so".into()), Some(8192), Some(16)))
    );
    assert_eq!(
        parts("file:///k.co"),
        Some((Some("/k.co".into()), None, None))
    );
    assert_eq!(
        parts("memory://812#offset=0x15d61e0&size=5848"),
        Some((None, Some(0x15d61e0), Some(5848)))
    );
    assert_eq!(parts("file:///k.co#offset=ten"), None);
    assert_eq!(parts("https://example.org/k.co"), None);
}
