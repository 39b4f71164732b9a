//! Counts, popular names of processors, and the program's own output as its input.

use super::*;

fn text_fixture(name: &str) -> String {
    fixture(&format!("../text/{name}"))
}

#[test]
fn typed_counts_have_an_occupancy_a_link_and_no_bits() {
    let typed = "MI300X 140 vgprs 8 KiB lds";
    let shown = piped(typed, &["show", "--json", "-"])
        .exits(0)
        .json()
        .remove(0);
    let figures =
        ["target", "used_vgprs", "lds_bytes", "occupancy"].map(|key| shown[key].to_string());
    assert_eq!(figures, ["\"gfx942\"", "140", "8192", "3"]);
    assert!(
        shown["fields"]
            .as_array()
            .unwrap()
            .iter()
            .all(|field| field["value"].is_null())
    );
    let listing = piped(typed, &["show", "-"]).exits(0).out;
    assert_eq!(
        piped(listing, &["list", "-"]).out,
        piped(typed, &["list", "-"]).out
    );
    let link = piped(typed, &["link", "-"]).exits(0).out;
    let advice = "Cut 12 VGPRs, from 140 to 128";
    run(&["show", &format!("see <{}>.", link.trim())])
        .exits(0)
        .prints(advice)
        .prints("--from-counts");
    piped(typed, &["show", "--asm", "--from-counts", "-"])
        .exits(0)
        .prints(".amdhsa_next_free_vgpr 144");
    piped("gfx906 128 vgprs 1024 threads", &["check", "-"])
        .exits(1)
        .prints("workgroup-too-large");
}

#[test]
fn a_name_for_several_chips_is_asked_about() {
    piped("RDNA4 96 vgprs", &["list", "-"]).refuses("gfx1200, gfx1201 with --target");
    piped("96 vgprs", &["list", "-", "--target", "RDNA4"]).refuses("gfx1200, gfx1201");
    piped("96 vgprs", &["list", "-", "--target", "RX 7900 XTX"])
        .exits(0)
        .prints("gfx1100 ");
}

#[test]
fn a_guessed_radix_is_said_with_its_switch() {
    let text = "gfx1030 rsrc1: 60000040";
    piped(text, &["show", "--hex", "-"])
        .exits(0)
        .prints("40000060")
        .says("--radix decimal");
    piped(text, &["show", "--hex", "-", "--radix", "decimal"])
        .exits(0)
        .prints("28879303");
}

#[test]
fn two_build_logs_are_compared_by_their_counts() {
    let before = text_fixture("remarks-gfx942.txt");
    let after = std::fs::read_to_string(&before)
        .unwrap()
        .replace("VGPRs Spill: 0", "VGPRs Spill: 4");
    let changes = piped(
        after,
        &["diff", &before, "-", "--target", "gfx942", "--json"],
    )
    .exits(1);
    assert_eq!(changes.column("verdict"), ["worse"; 3]);
    let sides = piped(
        &changes.out,
        &["list", "-", "--json", "--columns", "vgpr_spills"],
    )
    .exits(0);
    assert_eq!(sides.column("vgpr_spills"), [0, 4, 0, 4, 0, 4]);
}

#[test]
fn every_output_reads_back() {
    let object = text_fixture("counts-gfx1100.o");
    let listed = |input: &str| piped(input, &["list", "-", "--json", "--columns", "all"]).exits(0);
    let own = run(&["list", &object, "--json", "--columns", "all"]);
    for (command, keys) in [
        ("list --json", "name target bytes"),
        ("check --json", "name target bytes"),
        ("show", "name target bytes"),
        ("show --json", "name target bytes used_vgprs occupancy"),
        ("show --report", "name target bytes used_vgprs occupancy"),
        (
            "list --json --columns all",
            "name target bytes used_vgprs occupancy",
        ),
        ("list", "name target vgprs lds_bytes occupancy"),
        (
            "list --format csv --columns all",
            "name target used_vgprs used_sgprs lds_bytes occupancy",
        ),
        (
            "list --format markdown --columns all",
            "name target used_vgprs used_sgprs lds_bytes occupancy",
        ),
    ] {
        let arguments = Vec::from_iter(command.split(' ').chain([object.as_str()]));
        let read = listed(&run(&arguments).exits(0).out);
        for key in keys.split(' ') {
            assert_eq!(read.column(key), own.column(key), "{command}: {key}");
        }
    }
}
