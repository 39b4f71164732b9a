//! From a crash text to its instruction. Addresses and source lines are llvm-objdump's.

use std::fs;

use crate::folders::folder;
use crate::*;

/// A file that `scripts/make-crash-fixtures` made.
pub fn crashed(name: &str) -> String {
    fixture(&format!("../crashes/{name}"))
}

pub fn log(name: &str) -> String {
    fixture(&format!("../text/logs/{name}.txt"))
}

pub fn log_text(name: &str) -> String {
    fs::read_to_string(log(name)).unwrap()
}

/// Runs a command with this text as its `--log`.
pub fn with_log(text: &str, arguments: &[&str]) -> Run {
    piped(text, &[arguments, &["--log", "-"]].concat())
}

struct Instruction {
    address: u64,
    offset: u64,
    text: String,
    line: u64,
}

/// A kernel's instructions, up to its end.
fn disassembly(kernel: &str) -> Vec<Instruction> {
    let listing = fs::read_to_string(crashed("objdump.txt")).unwrap();
    let (mut all, mut line) = (Vec::<Instruction>::new(), 0);
    for row in listing
        .split_once(&format!("<{kernel}>:"))
        .unwrap()
        .1
        .lines()
    {
        if let Some((_, number)) = row.split_once("crashes.hip:") {
            line = number.parse().unwrap();
        } else if let Some((text, rest)) = row.trim().split_once(" // ") {
            let address = u64::from_str_radix(&rest[..12], 16).unwrap();
            let offset = address - all.first().map_or(address, |it| it.address);
            all.push(Instruction {
                address,
                offset,
                text: text.into(),
                line,
            });
            if text == "s_endpgm" {
                break;
            }
        }
    }
    all
}

/// The Nth of a kernel's instructions that start so.
fn nth(kernel: &str, start: &str, place: usize) -> Instruction {
    let all = disassembly(kernel).into_iter();
    all.filter(|it| it.text.starts_with(start))
        .nth(place)
        .unwrap()
}

/// The debug agent's dump of a memory fault at an instruction.
fn dump(kernel: &str, at: &Instruction) -> String {
    let (pc, Instruction { offset, text, .. }) = (0x7f62_0080_0000 + at.address, at);
    format!(
        "wave_2: pc={pc:#x} (stopped, reason: MEMORY_VIOLATION)
scalar registers:
            s0: 00e00100            s1: 00007f62            s2: edd00000            s3: 00007f61
Disassembly for function {kernel}:
    code object: file:///home/ada/build/demo#offset=8192&size=2312
    loaded at: [0x7f6200800000-0x7f6200806000]
 => {pc:#x} <+{offset}>:    {text}
End of disassembly.\n"
    )
}

fn shown(log: &str) -> Value {
    let run = with_log(log, &["show", &crashed("kernels.co"), "--json"]).exits(0);
    let [only] = run.json().try_into().unwrap();
    only
}

fn claims(shown: &Value, kind: &str) -> Vec<String> {
    let all = shown["crash"]["claims"].as_array().unwrap().iter();
    let own = all.filter(|it| it["kind"] == kind);
    own.map(|it| it["message"].as_str().unwrap().into())
        .collect()
}

#[test]
fn a_text_alone_is_explained() {
    let status =
        ":0:rocdevice.cpp :2100: 4100 us: Device::callbackQueue aborting with status: 0x100f";
    for (text, first, later) in [
        (
            status,
            "Status 0x100f is HSA_STATUS_ERROR_INVALID_ISA",
            "too many VGPRs",
        ),
        (
            &log_text("dmesg-gfx11"),
            "A memory fault: a write by a vector memory instruction",
            "librocm-debug-agent",
        ),
        (
            &log_text("stack-limit"),
            "wide_tile needs 160,016 B of stack",
            "past the limit of 131,056 B",
        ),
        (
            &log_text("triton-error"),
            "The kernel needs 98,304 B of LDS",
            "num_stages",
        ),
    ] {
        let run = piped(text, &["show", "-"]).exits(0).prints(later);
        assert!(run.out.starts_with(first), "{}", run.out);
        // No file would tell more.
        assert_eq!(run.err, "");
        piped(text, &["list", "-"]).refuses("`kdscope show` explains it");
        // A check that met no kernel is no pass.
        assert_eq!(
            piped(text, &["check", "-"]).exits(2).says("no kernel").out,
            run.out
        );
    }
    let scratch = run(&["show", &log("scratch")]).exits(0).says("--log FILE");
    assert!(scratch.out.starts_with("walk_tree\n"), "{}", scratch.out);
    scratch
        .prints("walk_tree asked for 150,000 B of scratch")
        .prints("has 64 work-items");
}

#[test]
fn a_dump_alone_names_its_kernel_and_asks_for_the_file() {
    let text = dump("gather", &nth("gather", "s_load", 1));
    let run = piped(&text, &["show", "-"]).exits(0).says("--log FILE");
    assert!(
        run.out.starts_with("A memory fault in gather at +0x8."),
        "{}",
        run.out
    );
    run.prints("Give kdscope /home/ada/build/demo");
    piped(&text, &["show", "-", "--report"])
        .exits(0)
        .prints("### `gather`");
}

#[test]
fn a_counter_leads_to_its_instruction_and_source_line() {
    let file = crashed("kernels.co");
    for kernel in ["gather", "sort_row"] {
        for at in disassembly(kernel).iter().step_by(4) {
            let by_option = run(&[
                "show",
                &file,
                "--json",
                "--pc",
                &format!("{:#x}", at.address),
            ])
            .exits(0)
            .json();
            for shown in [&shown(&dump(kernel, at)), &by_option[0]] {
                let expected = serde_json::json!({
                    "offset": at.offset, "text": at.text, "file": "/home/ada/src/crashes.hip", "line": at.line, "is_exact": true,
                });
                assert_eq!(
                    (&shown["name"], &shown["fault"]),
                    (&kernel.into(), &expected)
                );
            }
            assert_eq!(by_option.len(), 1);
        }
    }
    with_log(&log_text("agent"), &["show", &file])
        .prints("A memory fault in gather at +0x40")
        .prints("crashes.hip:8");
}

#[test]
fn an_address_is_read_as_the_disassembler_prints_it_or_refused() {
    let (file, at) = (crashed("kernels.co"), nth("gather", "global_load", 0));
    let pc = |address: String| run(&["show", &file, "--json", "--pc", &address]);
    for address in [format!("{:012X}:", at.address), at.address.to_string()] {
        assert_eq!(pc(address).exits(0).json()[0]["fault"]["text"], *at.text);
    }
    pc(format!("{:#x}", at.address + 4)).refuses("that is inside");
    pc("0x10".into()).refuses("no instruction starts at 0x10");
    pc("here".into()).refuses("an address looks like");
}

#[test]
fn each_access_under_way_names_its_argument() {
    for (kernel, start, place, words) in [
        (
            "gather",
            "s_waitcnt lgkm",
            0,
            &["load of the arguments", "load of the arguments"][..],
        ),
        (
            "gather",
            "s_waitcnt vm",
            0,
            &["a load through argument index. The wave is waiting"],
        ),
        (
            "gather",
            "s_waitcnt vm",
            1,
            &["through argument table. The wave is waiting"],
        ),
        ("gather", "s_endpgm", 0, &["a store through argument out."]),
        (
            "chase",
            "s_waitcnt vm",
            1,
            &["likely loaded through argument rows"],
        ),
    ] {
        let accesses = claims(&shown(&dump(kernel, &nth(kernel, start, place))), "access");
        let agree = accesses.len() == words.len()
            && accesses.iter().zip(words).all(|it| it.0.contains(it.1));
        assert!(agree, "{accesses:#?}");
    }
}

#[test]
fn a_bad_index_is_likely_only_where_an_access_can_be_at_fault() {
    let waiting = dump("gather", &nth("gather", "s_waitcnt vm", 1));
    let [likely] = claims(&shown(&waiting), "likely").try_into().unwrap();
    assert!(
        likely.contains("past the end") && likely.contains("argument table"),
        "{likely}"
    );

    let as_write = format!("{}{waiting}", log_text("dmesg-gfx11"));
    let of_other_build = waiting.replace("s_waitcnt vmcnt(0)", "s_barrier");
    for text in [
        dump("gather", &nth("gather", "v_mul", 0)),
        as_write,
        of_other_build,
    ] {
        let shown = shown(&text);
        assert_eq!(
            [claims(&shown, "proved"), claims(&shown, "likely")].concat(),
            [""; 0],
            "{text}"
        );
        assert_eq!(claims(&shown, "next_step").len(), 1);
    }
}

#[test]
fn a_kernel_with_few_vgprs_is_not_blamed_for_too_many() {
    let shown = shown(
        "aborting with error : HSA_STATUS_ERROR_OUT_OF_REGISTERS code: 0x2d [GPU index: 0, kernel: gather]",
    );
    assert_eq!(
        (
            claims(&shown, "likely").len(),
            claims(&shown, "ruled_out").len()
        ),
        (0, 1)
    );
}

#[test]
fn a_place_that_is_not_sure_is_not_called_exact() {
    // rocgdb does not say where the code was loaded.
    let by_page = shown(&log_text("rocgdb"));
    assert_eq!(
        (&by_page["fault"]["offset"], &by_page["fault"]["is_exact"]),
        (&0x40.into(), &false.into())
    );
    assert!(claims(&by_page, "place")[0].starts_with("Likely"));

    let mut at = nth("gather", "global_load", 0);
    at.text = "s_barrier".into();
    assert!(
        claims(&shown(&dump("gather", &at)), "place")[0].contains("may not be the build that ran")
    );
    (at.address, at.offset) = (at.address + 4, at.offset + 4);
    assert_eq!(shown(&dump("gather", &at))["fault"], Value::Null);
}

#[test]
fn a_link_and_a_report_have_the_place_and_no_path() {
    let (file, text) = (
        crashed("kernels.co"),
        log_text("hang-starred") + &log_text("agent"),
    );
    let link = with_log(&text, &["link", &file]).exits(0).out;
    let report = with_log(&text, &["show", &file, "--report"])
        .exits(0)
        .prints("crashes.hip:8")
        .prints("argument table")
        .out;
    let (own, linked) = (shown(&text), run(&["show", link.trim(), "--json"]).exits(0));
    for key in ["crash", "launch", "findings"] {
        assert_eq!(
            linked.json()[0][key].to_string(),
            own[key].to_string().replace("/home/ada/src/", "")
        );
    }
    let code = run(&["show", link.trim(), "--code"])
        .exits(0)
        .prints("global_load_dword v0, v[0:1], off");
    for passed_on in [report, linked.out, code.out] {
        assert!(
            !passed_on.contains("/home") && !passed_on.contains("node-17"),
            "{passed_on}"
        );
    }
}

#[test]
fn a_uri_opens_a_part_of_a_file() {
    let (first, second) = (bytes_of(&built("other")), bytes_of(&crashed("kernels.co")));
    let (_folder, root) = folder(&[("a b+c.so", &[&first[..], &second].concat())]);
    let list = |query: String| {
        run(&[
            "list",
            "--json",
            &format!("file://{root}/a%20b%2Bc.so#{query}"),
        ])
    };
    let names = run(&["list", "--json", &crashed("kernels.co")]).column("name");
    assert_eq!(
        list(format!("offset={}&size={}", first.len(), second.len()))
            .exits(0)
            .column("name"),
        names
    );
    assert_eq!(
        list(format!("offset=0&size={:#x}", first.len()))
            .exits(0)
            .column("name"),
        ["_Z5otherPfi"]
    );
    list(format!("offset={}&size={}", first.len(), second.len() + 1)).refuses("another build");
    run(&["list", "memory://812#offset=0x15d61e0&size=5848"]).refuses("--save-code-objects");
}

#[test]
fn the_path_in_a_log_is_never_opened() {
    let uri = format!("file://{}", crashed("kernels.co"));
    let text = log_text("agent").replace(
        "file:///home/ada/build/lib%2Bgpu.so#offset=8192&size=19216",
        &uri,
    );
    let shown = piped(text, &["show", "-", "--json"])
        .exits(0)
        .json()
        .remove(0);
    assert_eq!(
        (&shown["layout"], &shown["fault"]["is_exact"]),
        (&"dispatch-packet".into(), &false.into())
    );
}
