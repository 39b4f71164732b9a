use kdscope_text::ErrorKind;

use super::*;

fn sized(size: &str, settings: &str) -> String {
    DEMO_SOURCE.replace("size 4096", &format!("size {size}")) + settings
}

#[test]
fn deep_and_circular_expressions_are_refused() {
    for deep in [
        "(".repeat(100_000),
        "-".repeat(100_000),
        "max(".repeat(100_000),
    ] {
        assert_refused(
            &sized(&(deep + "1"), ""),
            "line 5: .amdhsa_group_segment_fixed_size: the expression is nested more than 256 deep",
        );
    }
    let forward: String = (0..5000)
        .map(|n| format!(".set s{n}, s{}\n", n + 1))
        .collect();
    assert_refused(&sized("s0", &forward), "nested more than");
    assert_refused(&sized("a", ".set a, b+1\n.set b, a"), "circular");
    assert_refused(&sized("a", ".set a, a"), "circular");
}

#[test]
fn long_chains_and_doubling_symbols_are_cheap() {
    let chain: String = (0..5000)
        .map(|n| format!(".set s{}, max(s{n}, s{n})+1\n", n + 1))
        .collect();
    let descriptor = one(&sized("s5000", &format!(".set s0, 0\n{chain}")));
    assert_eq!(descriptor.get("group_segment_fixed_size"), Some(5000));
    assert_eq!(
        one(&sized(&("1+".repeat(5000) + "0"), "")).get("group_segment_fixed_size"),
        Some(5000)
    );
}

#[test]
fn a_few_characters_cannot_ask_for_gigabytes() {
    let prefixes: String = (0..40)
        .map(|n| format!("; P{n}: .amdhsa_kernarg_size {n}\n"))
        .collect();
    for text in [
        ".zero 0x7fffffffffff",
        ".fill 0x7fffffff, 8, 0",
        "00000000  00 00 00 00 00 00 00 00\n*\nf0000000",
        &prefixes,
    ] {
        assert_eq!(refusal(text).kind, ErrorKind::Limit, "{text}");
    }
}

/// A quick relative of the fuzz targets, for the tests that run everywhere.
#[test]
fn damaged_text_gives_an_answer_or_an_error() {
    let mut random = fastrand::Rng::with_seed(3);
    let seeds = Vec::from_iter(
        super::wrappings::FIXTURES
            .iter()
            .chain(super::reports::ALL)
            .filter(|it| it.len() < 4000),
    );
    let strays = [
        "é",
        "😀",
        "\"",
        "'",
        "\\",
        "(",
        "[",
        "{",
        "<",
        "/*",
        "-",
        ",",
        ":",
        "=",
        "|",
        "\t",
        "\n",
        "```",
        "#v1/",
        "0x",
        "gfx",
        "amdgpu9.",
        "99999999999999999999",
        " <repeats 9 times>",
        "\n.if ",
        "\n.irp ",
        "\n.macro ",
        "\n.endm\n",
        "\n.exitm\n",
        " vgprs ",
        "RX 7",
    ];
    for _ in 0..1000 {
        let mut text = seeds[random.usize(..seeds.len())].to_string();
        for _ in 0..random.usize(1..6) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + [0, 0, 3, 40, 4000][random.usize(..5)]);
            text.replace_range(start..end, strays[random.usize(..strays.len())]);
        }
        match text::read(&text, &on("gfx942")) {
            Ok(read) => assert!(!read.descriptors.is_empty() || read.log.is_some(), "{text}"),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{text}"),
        }
    }
}
