use kdscope_library::{Name, group};
use kdscope_present::{Labels, fitted, path_label};

use super::*;

fn named(names: &[&str]) -> Vec<Row> {
    rows(names.iter().map(|name| kernel(name, "gfx90a")))
}

fn labels(names: &[&str]) -> Vec<String> {
    let rows = named(names);
    let labels = Labels::new(&rows);
    let each = rows.iter().map(|row| labels.of(&row.name));
    each.map(|it| format!("{}|{}", it.stem, it.rest)).collect()
}

#[test]
fn a_template_is_the_name_before_its_arguments() {
    for (symbol, template) in [
        ("_Z4gemmIfLi128EEvPT_", "gemm"),
        ("_ZN12_GLOBAL__N_14fillEPf", "(anonymous namespace)::fill"),
        (
            "_ZN1a12_GLOBAL__N_14fillIiEEvPT_",
            "a::(anonymous namespace)::fill",
        ),
        ("plain", "plain"),
        ("", "(unnamed)"),
    ] {
        assert_eq!(Name::new(symbol.into()).template(), template);
    }
}

#[test]
fn groups_keep_the_order_of_their_first_lines() {
    let rows = rows([
        kernel("_Z1aIiEvv", "gfx90a").vgprs(16),
        kernel("b", "gfx90a"),
        kernel("_Z1aIfEvv", "gfx942").vgprs(64),
    ]);
    let groups = group(&rows, &[1, 2, 0]);
    let each = groups.iter().map(|it| (it.template(), &it.places[..]));
    assert_eq!(each.collect::<Vec<_>>(), [("b", &[1][..]), ("a", &[2, 0])]);
    assert_eq!(groups[1].range(&rows, column("vgprs")), Some(16..=64));
}

#[test]
fn labels_keep_what_differs() {
    assert_eq!(
        labels(&["_Z1aIiEvPT_", "_Z1aIfEvPT_", "_Z1bPi", "_Z1bPf", "_Z1cPi"]),
        ["a|<int>", "a|<float>", "b|(int*)", "b|(float*)", "|c"]
    );
    let long = |tile, unroll| {
        format!(
            "Cijk_Ailk_Bljk_HHS_BH_MT{tile}_MI16x16x16x1_SN_1LDSB0_APM1_U{unroll}_WG32_4_1_WGM8_ABV0"
        )
    };
    assert_eq!(
        labels(&[&long("64x64", 2), &long("128x64", 2), &long("64x64", 4)]),
        [
            "Cijk_|…_MT64x64_…_U2_…",
            "Cijk_|…_MT128x64_…_U2_…",
            "Cijk_|…_MT64x64_…_U4_…"
        ]
    );
}

#[test]
fn long_overloads_keep_only_the_parameter_that_tells_them_apart() {
    let overload = |engine| {
        format!(
            "host::generate<(unsigned int)1, dist::uniform<float> >(device::{engine}*, float*, unsigned long)"
        )
    };
    assert_eq!(
        labels(&[&overload("xorwow"), &overload("philox")]),
        [
            "host::generate|<1, uniform<float>>(xorwow*, …)",
            "host::generate|<1, uniform<float>>(philox*, …)"
        ]
    );
    // Here only the namespace does.
    let [a, b] = ["a", "b"].map(|it| overload("xorwow").replace("dist::", &format!("{it}::")));
    assert!(labels(&[&a, &b])[1].contains("b::"));
}

#[test]
fn a_file_that_is_named_for_its_kernel_is_told_by_its_folder() {
    let label = |path: &str| {
        let mut row = named(&["gemm"]).remove(0);
        row.file = path.into();
        path_label(&row)
    };
    assert_eq!(label("aot/M=8/gemm.hsaco"), "aot/M=8/");
    assert_eq!(label("aot/M=8/all.hsaco"), "aot/M=8/all.hsaco");
    assert_eq!(label("gemm.hsaco"), "gemm.hsaco");
}

#[test]
fn different_names_never_get_one_label() {
    let words = [
        "block_reduce_config",
        "float",
        "rocprim::tuple<long long>",
        "4",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let name = |_| {
            let arguments = (0..random.usize(2..6)).map(|_| random.choice(words).unwrap());
            format!(
                "some::namespace::kernel<{}>(int)",
                Vec::from_iter(arguments).join(", ")
            )
        };
        let names = std::collections::BTreeSet::from_iter((0..3).map(name));
        let labels = labels(&Vec::from_iter(names.iter().map(String::as_str)));
        let distinct = std::collections::BTreeSet::from_iter(&labels);
        assert_eq!(distinct.len(), names.len(), "{names:?} {labels:?}");
    }
}

#[test]
fn a_fitted_text_keeps_the_words_that_set_it_apart() {
    let paths = [
        "build/kernels/gfx942/attention/forward_fp16.co",
        "build/kernels/gfx950/attention/forward_fp16.co",
        "build/kernels/gfx942/attention/forward_bf16.co",
        "build/kernels/gfx942/attention/forward_fp16.co",
    ];
    assert_eq!(fitted(&paths, 46), paths);
    assert_eq!(
        fitted(&paths, 18),
        [
            "…gfx942/…fp16.…",
            "…kernels/gfx950/…",
            "…gfx942/…bf16.…",
            "…gfx942/…fp16.…"
        ]
    );
}

#[test]
fn fitted_texts_stay_distinct_and_within_any_width() {
    let mut random = fastrand::Rng::with_seed(450);
    let words = [
        "a",
        "ab_",
        "é<",
        "128, ",
        "…",
        "::",
        "averyveryverylongword",
    ];
    let mut text = |_| String::from_iter((0..random.usize(..12)).map(|_| words[random.usize(..7)]));
    let texts = std::collections::BTreeSet::from_iter((0..300).map(&mut text));
    let texts = Vec::from_iter(texts.iter().map(String::as_str));
    for width in 6..60 {
        let short = std::collections::BTreeSet::from_iter(fitted(&texts, width));
        assert_eq!(short.len(), texts.len(), "{width}");
        assert!(
            short.iter().all(|it| it.chars().count() <= width),
            "{width}"
        );
    }
}
