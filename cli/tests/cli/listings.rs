//! `show --code` and the columns that need a listing. The compiler's comments in `loops.s` give the answers for `loops.co`.

use serde_json::json;

use crate::*;

const COLUMNS: &str = "instructions,live_vgprs,loop_spills";

fn shown(file: &str, kernel: &str, more: &[&str]) -> Run {
    run(&[
        &["show", "--code", &fixture(file), "--kernel", kernel],
        more,
    ]
    .concat())
    .exits(0)
}

fn listed(file: &str, kernel: &str) -> Value {
    shown(file, kernel, &["--json"]).json().remove(0)
}

fn each(array: &Value, key: &str) -> Vec<Value> {
    Vec::from_iter(array.as_array().unwrap().iter().map(|it| it[key].clone()))
}

fn assembly() -> String {
    std::fs::read_to_string(fixture("loops.s")).unwrap()
}

/// The instructions of `spilling` from a line on, up to the one that has `last`.
fn compiled(first: &str, last: &str) -> Vec<String> {
    let text = assembly();
    let lines = text.lines().skip_while(|line| !line.starts_with(first));
    let is_instruction = |line: &&str| line.starts_with('\t') && !line.starts_with("\t.");
    let mut all = Vec::from_iter(lines.filter(is_instruction).map(String::from));
    all.truncate(all.iter().position(|it| it.contains(last)).unwrap() + 1);
    all
}

/// The instructions of its loop, and how many of them the compiler calls spills and reloads.
fn compiled_loop() -> [usize; 3] {
    let lines = compiled(".LBB0_2:", ".LBB0_2");
    ["", "Spill", "Reload"].map(|mark| lines.iter().filter(|it| it.contains(mark)).count())
}

#[test]
fn json_has_the_compilers_text_loop_and_spills() {
    let source = compiled("spilling:", "s_endpgm");
    let [instructions, spills, reloads] = compiled_loop();
    assert!(spills > 0 && reloads > 0);
    for file in ["loops.co", "loops.s"] {
        let kernel = listed(file, "spilling");
        let lines = kernel["instructions"].as_array().unwrap();
        assert_eq!(lines.len(), source.len());
        for (line, source) in lines.iter().zip(&source) {
            let text = source.split(';').next().unwrap().trim();
            assert!(line["text"] == text || text.contains("branch"), "{line}");
        }
        let figures = ["depth", "instructions", "spills", "reloads"];
        assert_eq!(
            figures.map(|key| each(&kernel["loops"], key)),
            [1, instructions, spills, reloads].map(|it| vec![json!(it)])
        );
        let in_loop = || lines.iter().filter(|it| it["loop_depth"] == 1);
        assert_eq!(
            in_loop().filter(|it| it["spill"] == "store").count(),
            spills
        );
        let place = if file == "loops.s" { "line" } else { "offset" };
        assert_eq!(
            kernel["loops"][0]["header"],
            in_loop().next().unwrap()[place]
        );
        let peak = in_loop().map(|it| it["live_vgprs"].as_u64()).max().unwrap();
        assert_eq!(kernel["loops"][0]["peak_vgprs"].as_u64(), peak);
        assert!(peak > Some(100) && peak <= kernel["used_vgprs"].as_u64());
    }
}

#[test]
fn json_has_these_keys_and_no_others() {
    // As `llvm-objdump -d` gives the second instruction of too_few.
    let expected = json!({
        "offset": 4, "address": 0x1904, "bytes": "14021a7e", "text": "v_mov_b32_e32 v13, s20",
        "live_vgprs": 0, "loop_depth": 0, "spill": null, "file": null, "line": null,
    });
    let output = shown("faults.co", "too_few", &["--json"]);
    assert_eq!(output.json()[0]["instructions"][1], expected);
    assert!(!output.out.contains("\"instructions\":3"));
    assert_eq!(
        listed("faults.o", "too_few")["instructions"][1]["address"],
        0x104
    );
}

#[test]
fn text_has_labels_loops_functions_arguments_and_source_lines() {
    let [instructions, spills, reloads] = compiled_loop();
    let summary = format!("{instructions} instructions, {spills} spills, {reloads} reloads");
    shown("loops.co", "spilling", &[])
        .prints(&format!(".L0:\n; loop at depth 1: {summary}"))
        .prints(" .L0\n")
        .prints("; loops.cl:4, inlined at loops.cl:14")
        .prints("; reload")
        .prints("reads argument steps");
    shown("loops.s", "spilling", &[])
        .prints(&format!(".LBB0_2:\n; loop at depth 1: {summary}"))
        .prints("reads argument steps")
        .prints("highest VGPR, v127");
    for file in ["loops.co", "loops.s"] {
        shown(file, "nested", &[])
            .prints("; loop at depth 2")
            .prints("; to twice")
            .prints("\n\ntwice:\n");
    }
    let nested = &listed("loops.co", "nested")["instructions"];
    assert_eq!(nested[0]["offset"], 0);
    let add = nested
        .as_array()
        .unwrap()
        .iter()
        .rfind(|it| it["line"] == 21)
        .unwrap();
    assert_eq!(add["file"], "/src/loops.cl");
    assert!(add["offset"].as_i64() < Some(0));
}

#[test]
fn a_library_is_listed_in_the_order_of_its_kernels() {
    let library = example("library.so");
    let all = run(&["show", "--code", "--json", &library]).exits(0);
    let rows = run(&["list", "--json", "--columns", COLUMNS, &library]).exits(0);
    assert_eq!(all.column("name"), rows.column("name"));
    let counts = all
        .column("instructions")
        .into_iter()
        .map(|it| json!(it.as_array().unwrap().len()));
    assert_eq!(Vec::from_iter(counts), rows.column("instructions"));
}

#[test]
fn damaged_dwarf_spoils_only_the_source_lines() {
    let mut file = bytes_of(&fixture("loops.co"));
    // The head of the unit: version 5, a compilation unit, with addresses of 8 bytes.
    let unit = file
        .windows(8)
        .position(|it| it == [5, 0, 1, 8, 0, 0, 0, 0]);
    file[unit.unwrap()] = 99;
    let cause = "there are no source lines: the DWARF is damaged";
    piped(&file, &["show", "--code", "-"])
        .exits(0)
        .prints(cause)
        .prints("s_endpgm");
    let output = piped(&file, &["show", "--code", "--json", "-"])
        .exits(0)
        .says(cause);
    assert!(
        each(&output.json()[0]["instructions"], "line")
            .iter()
            .all(Value::is_null)
    );
    assert_eq!(piped(&file, &["check", "-"]).exits(0).err, "");
}

#[test]
fn the_columns_are_the_same_for_a_binary_and_its_assembly() {
    let [_, spills, reloads] = compiled_loop();
    let figures = |file, more: &[&str]| {
        let rows = run(&[
            &["list", "--json", "--columns", COLUMNS, &fixture(file)],
            more,
        ]
        .concat());
        Vec::from_iter(COLUMNS.split(',').map(|id| rows.column(id)))
    };
    let binary = figures("loops.co", &[]);
    assert_eq!(binary[0][0], compiled("spilling:", "s_endpgm").len());
    assert_eq!(binary[2], [spills + reloads, 0]);
    assert_eq!(figures("loops.s", &[]), binary);
    assert!(
        figures("loops.co", &["--no-code"])
            .concat()
            .iter()
            .all(Value::is_null)
    );
    let spilling = run(&[
        "list",
        "--json",
        "--where",
        "loop_spills>0",
        &fixture("loops.co"),
    ]);
    assert_eq!(spilling.column("name"), ["spilling"]);
    assert_eq!(
        run(&["show", "--json", &fixture("loops.co")]).column("instructions"),
        binary[0]
    );
}

#[test]
fn code_that_breaks_off_gives_no_figures() {
    let file = replaced(
        &bytes_of(&fixture("faults.co")),
        &[0x14, 0x02, 0x1a, 0x7e],
        &[0xff; 4],
    );
    let on = |more: &[&str]| piped(&file, &[more, &["-", "--kernel", "too_few"]].concat());
    let rows = on(&["list", "--json", "--columns", COLUMNS]).says("no known instruction");
    assert_eq!(rows.column("instructions"), [Value::Null]);
    on(&["show", "--code"]).prints("FFFFFFFF             ?  .long 0xffffffff");
}

#[test]
fn the_gate_takes_the_columns_and_an_old_baseline_leaves_it_undecided() {
    let file = fixture("loops.co");
    let recorded = run(&["list", "--json", "--columns", "all", &file]).json();
    let gate = |change: &dyn Fn(&mut Value), columns| {
        let mut lines = recorded.clone();
        lines.iter_mut().for_each(change);
        let baseline = String::from_iter(lines.iter().map(|it| format!("{it}\n")));
        piped(baseline, &["diff", "-", &file, "--fail-on", columns])
    };
    gate(&|_| (), COLUMNS).exits(0);
    gate(&|it| it["loop_spills"] = json!(0), COLUMNS)
        .exits(1)
        .prints("loop_spills got worse in 1 kernel");
    let as_of_old = |it: &mut Value| {
        it.as_object_mut()
            .unwrap()
            .retain(|key, _| !COLUMNS.split(',').any(|id| id == key))
    };
    gate(&as_of_old, "occupancy").exits(0);
    gate(&as_of_old, "loop_spills")
        .exits(2)
        .says("only one build gives loop_spills");
}

#[test]
fn an_old_link_says_that_its_instructions_are_shortened() {
    // The kernel too_few in the form that earlier releases wrote: with shortened text, and without code tag 22.
    let old = "#v1/dY6Z2C4JQHMSZ29zWfYkSRj7KpNzSKZ1GOJJgfHN7Z0LgoFEChm2OvTZ29CZ22hmgIOjgOPnfDgZ0i1sHL60ejTX8E4pxc9TbofZ0jv3rivP9UNAeBvdtJf6dlBFXTWnVmldqDSNkmgZ2XYFHm10wBcy7rSVgDlA8PwKaefQt5BOyEQiLaOGQa5seM08AYEi5BlxeDuW1G8oqS9WQZ0KHq01hKs1v0X25QqLI3gUmoWQ";
    let again = run(&["link", old]).exits(0).out;
    for link in [old, again.trim()] {
        for arguments in [&["show", link][..], &["show", "--report", link]] {
            run(arguments)
                .prints("v_mov_b32 v13, s20")
                .prints("The instructions are shortened");
        }
        run(&["check", link]).exits(1).says("are shortened");
    }
    let new = run(&["link", &fixture("faults.co"), "--kernel", "too_few"]).out;
    let output = run(&["show", new.trim()]).prints("v_mov_b32_e32 v13, s20");
    assert!(!output.out.contains("shortened"));
}

#[test]
fn show_and_the_report_say_why_in_the_same_words_and_still_read_back() {
    let [_, spills, reloads] = compiled_loop();
    let why = format!(
        "work-groups of 1024 cap them at 128, and the loop at line 11 needs more, so it has {spills} spills and {reloads} reloads."
    );
    let file = fixture("loops.co");
    let bytes = run(&["show", "--json", &file, "--kernel", "spilling"]).column("bytes");
    assert!(bytes[0].is_string());
    let link = run(&["link", &file, "--kernel", "spilling"]).out;
    run(&["show", link.trim()])
        .prints(&why)
        .prints(&format!("{} spills and reloads in loops", spills + reloads));
    for more in [&[][..], &["--report"]] {
        let output = run(&[&["show", &file, "--kernel", "spilling"], more].concat()).exits(0);
        let words = Vec::from_iter(output.out.split_whitespace()).join(" ");
        assert!(words.contains(&why) && !words.contains("Cut "), "{words}");
        assert_eq!(
            piped(&output.out, &["show", "--json", "-"])
                .exits(0)
                .column("bytes"),
            bytes
        );
    }
}

#[test]
fn diff_code_puts_two_builds_side_by_side() {
    let (old, new) = (built("gemm"), built("gemm-stack"));
    let output = run(&["diff", "--code", &old, &new]).exits(1);
    let output = output
        .prints("Scratch is new and nothing spills")
        .prints("occupancy")
        .prints("code_bytes");
    assert!(
        output
            .out
            .lines()
            .any(|it| it.contains(" >") || it.contains(" |"))
    );
    run(&["diff", "--code", &old, &old])
        .exits(0)
        .prints("The instructions are the same");
    piped(
        descriptor_hex(),
        &["diff", "--code", "--target", "gfx942", "-", &old],
    )
    .prints("as A has none");
}

#[test]
fn diff_where_keeps_the_kernels_of_one_cause() {
    let (old, new) = (built("gemm"), built("gemm-stack"));
    let with = |filter| run(&["diff", "--format", "csv", "--where", filter, &old, &new]);
    assert_eq!(with("cause=more-stack").exits(1).out.lines().count(), 2);
    assert_eq!(with("cause=more-spills").exits(0).out.lines().count(), 1);
    with("cause=luck").refuses("more-spills");
}
