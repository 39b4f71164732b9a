//! Released kernels are found by the names that LLVM's and GNU's demanglers give them.

use std::collections::{BTreeSet, HashMap};
use std::io::{Seek, Write};
use std::process::Command;

use kdscope_binary::{Detail, Scan};
use kdscope_conformance::{corpus_files, llvm, objects};
use kdscope_library::Name;
use kdscope_model::descriptor::{NameMatch, SoughtName, neutral_spelling};
use rayon::prelude::*;

const TOOLS: [&str; 2] = ["llvm-cxxfilt-22", "c++filt"];
/// How many names of a library are held against all its others.
const SEEDED: usize = 16;

/// The distinct names of the kernels in some files, sorted by their symbols.
fn names_in(files: impl Iterator<Item = Vec<u8>>) -> Vec<Name> {
    let mut symbols = BTreeSet::new();
    for file in files {
        for object in objects(Scan::new(file.len() as u64, Detail::Names), &file) {
            let kernels = object.kernels.into_iter();
            symbols.extend(kernels.map(|it| it.descriptor.facts.name));
        }
    }
    symbols.into_iter().map(Name::new).collect()
}

fn demangled_by(tool: &str, names: &[Name]) -> Vec<String> {
    let mut file = tempfile::tempfile().unwrap();
    for name in names {
        writeln!(file, "{}", name.symbol()).unwrap();
    }
    file.rewind().unwrap();
    let output = Command::new(tool).stdin(file).output();
    let output =
        output.unwrap_or_else(|it| panic!("cannot run {tool}: {it}; use `make conformance`"));
    let printed = String::from_utf8(output.stdout).unwrap();
    let lines = Vec::from_iter(printed.lines().map(String::from));
    assert_eq!(lines.len(), names.len(), "{tool}");
    lines
}

/// How many names the tool demangles, and the spellings that do not find their own kernel.
///
/// A match up to the parameters will do, as the demanglers disagree on their types where a template argument is a lambda.
///
/// No spelling may match another kernel as well as its own. All pairs would take minutes, so most are held only against
/// their neighbours and those that we spell alike.
fn search(tool: &str, names: &[Name]) -> (usize, Vec<String>) {
    let theirs = demangled_by(tool, names);
    let mut alike = HashMap::<_, Vec<_>>::new();
    for (index, name) in names.iter().enumerate() {
        let spelling = neutral_spelling(name.demangled());
        alike.entry(spelling).or_default().push(index);
    }
    let seeded = fastrand::Rng::with_seed(1).choose_multiple(0..names.len(), SEEDED);
    let is_missed = |&(index, text): &(usize, &String)| {
        let sought = SoughtName::new(text);
        let own = names[index].rate(&sought);
        let near = match seeded.contains(&index) || own != NameMatch::Exact {
            true => 0..names.len(),
            false => index.saturating_sub(1)..names.len().min(index + 2),
        };
        let alike = alike.get(&neutral_spelling(text)).into_iter().flatten();
        // The tool itself spells a few symbols alike.
        for other in near.chain(alike.copied()).filter(|&it| theirs[it] != *text) {
            let rating = names[other].rate(&sought);
            let is_selected = rating > NameMatch::Part && rating >= own;
            assert!(!is_selected, "{tool}: {text} selects {}", theirs[other]);
        }
        own < NameMatch::Function
    };
    let missed = theirs.par_iter().enumerate().filter(is_missed);
    let missed =
        missed.map(|(index, text)| format!("{text}\n  ours: {}", names[index].demangled()));
    let pairs = names.iter().zip(&theirs);
    let demangled = pairs.filter(|(name, text)| name.symbol() != *text).count();
    (demangled, missed.collect())
}

/// A name that stays mangled is found as a symbol, so the 99% are of the `count` others.
fn nearly_all_are_found(library: &str, count: usize) {
    let read = |path| std::fs::read(path).expect("the library; run scripts/fetch-corpus");
    let names = names_in(corpus_files(library).into_iter().map(read));
    for tool in TOOLS {
        let (demangled, missed) = search(tool, &names);
        println!(
            "{library}, {tool}: of {} names, {demangled} are demangled and {} missed",
            names.len(),
            missed.len()
        );
        assert_eq!(demangled, count, "{library}, {tool}");
        missed.iter().take(4).for_each(|it| println!("{it}"));
        assert!(100 * missed.len() <= demangled, "{library}, {tool}");
    }
}

#[test]
fn released_libraries() {
    for (library, count) in [
        ("librocrand.so", 80),
        ("libhsa-5.2.3.so", 0),
        ("bnb-rocm64.so", 175),
        ("bnb-rocm714.so", 175),
        ("bnb-rocm714.dll", 175),
        ("cupy40-cub.so", 417),
        ("aiter", 1372),
    ] {
        nearly_all_are_found(library, count);
    }
}

/// The released names have few of the things that demanglers spell differently.
#[test]
fn compiled_names() {
    // GNU's demangler cannot read all that clang mangles since version 18.
    let arguments = "--offload-arch=gfx942 --offload-device-only --no-gpu-bundle-output -nogpuinc -nogpulib \
        -std=c++20 -fclang-abi-compat=17 -c -o - -x hip";
    let arguments = Vec::from_iter(arguments.split(' '));
    let file = llvm("clang-22", &arguments, include_bytes!("names.hip")).unwrap();
    let names = names_in([file].into_iter());
    for tool in TOOLS {
        let (demangled, missed) = search(tool, &names);
        println!(
            "{tool}: of {} names, {demangled} are demangled",
            names.len()
        );
        assert!(
            demangled == names.len() && demangled >= 30 && missed.is_empty(),
            "{tool}:\n{}",
            missed.join("\n")
        );
    }
}

#[test]
#[ignore = "needs scripts/fetch-corpus --all"]
fn gigabyte_library() {
    nearly_all_are_found("librocsparse.so", 11_431);
}
