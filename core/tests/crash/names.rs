//! A kernel is found by its name as llvm-cxxfilt and GNU's c++filt spell it.

use kdscope_library::{Filter, Names, Summary};
use kdscope_model::descriptor::{NameMatch, SoughtName, demangle};

use crate::*;

/// Each kernel's symbol, and its two spellings.
fn names() -> Vec<[&'static str; 3]> {
    let rows = include_str!("../fixtures/crashes/kernels.tsv").lines();
    rows.map(|row| Vec::from_iter(row.split('\t').skip(1)).try_into().unwrap())
        .collect()
}

fn rate(sought: &str, symbol: &str) -> NameMatch {
    SoughtName::new(sought).rate(symbol, || demangle(symbol))
}

#[test]
fn a_spelling_matches_its_own_kernel_and_no_other() {
    for spellings @ [own, ..] in names() {
        for (sought, [symbol, ..]) in spellings
            .iter()
            .flat_map(|it| names().into_iter().map(move |other| (it, other)))
        {
            let expected = if symbol == own {
                NameMatch::Exact
            } else {
                NameMatch::None
            };
            assert_eq!(rate(sought, symbol), expected, "{sought} for {symbol}");
        }
    }
}

#[test]
fn a_name_may_lack_its_parameters_or_its_end() {
    let symbol = "_ZN3ops4fillILj256EdLb1EEEvPT0_NS_3BoxINS3_IS1_EEEE";
    for (sought, rating) in [
        ("ops::fill<256u, double, true>", NameMatch::Function),
        ("void ops::fill<256u, double, tr", NameMatch::Start),
        (
            "void ops::fill<256u, double, true>(double*, ops::B...",
            NameMatch::Start,
        ),
        ("fill<256u", NameMatch::Part),
        ("void ops::fill<25u, double", NameMatch::None),
    ] {
        assert_eq!(rate(sought, symbol), rating, "{sought}");
    }
}

#[test]
fn the_filter_takes_a_whole_name_with_its_spaces() {
    let (contents, mut shared) = (kdscope_binary::read(KERNELS), Names::default());
    let rows = Vec::from_iter(
        contents
            .descriptors()
            .map(|it| shared.row("".into(), it, Summary::of(it))),
    );
    for spellings @ [own, ..] in names() {
        for text in spellings
            .iter()
            .flat_map(|it| [it.to_string(), format!("{it} lds<1M"), format!("\"{it}\"")])
        {
            let filter = Filter::parse(&text).unwrap();
            let found = rows
                .iter()
                .filter(|it| filter.admits(*it))
                .map(|it| it.name.symbol());
            assert_eq!(Vec::from_iter(found), [own], "{text}");
        }
    }
}
