//! The columns of released libraries, and a comparison of two builds, beside `llvm-readelf`.

use std::collections::BTreeMap;

use kdscope_binary::{Detail, Item, Scan};
use kdscope_conformance::{corpus_files, llvm};
use kdscope_library::{Column, Comparison, Filter, Matching, Names, Row, Summary};
use kdscope_model::descriptor::Descriptor;
use kdscope_present::Overview;

/// Each column, and its key in what `llvm-readelf` prints.
const KEYS: [(&str, &str); 8] = [
    ("wave_size", ".wavefront_size"),
    ("used_vgprs", ".vgpr_count"),
    ("used_sgprs", ".sgpr_count"),
    ("vgpr_spills", ".vgpr_spill_count"),
    ("sgpr_spills", ".sgpr_spill_count"),
    ("lds_bytes", ".group_segment_fixed_size"),
    ("scratch_bytes", ".private_segment_fixed_size"),
    ("code_bytes", "Size"),
];

/// A kernel's keys, with the `Size` of its symbol and the object's `amdhsa.target`.
type Printed = BTreeMap<String, String>;

fn readelf(object: &[u8]) -> BTreeMap<String, Printed> {
    let output = llvm("llvm-readelf-22", &["--notes", "--symbols"], object).unwrap();
    let (mut kernels, mut sizes, mut target) = (Vec::<Printed>::new(), BTreeMap::new(), None);
    for line in str::from_utf8(&output).unwrap().lines() {
        let pair = line.get(4..).and_then(|rest| rest.split_once(':'));
        if line.starts_with("  - .") {
            kernels.push(Printed::new());
        }
        match Vec::from_iter(line.split_whitespace())[..] {
            [_, _, size, "FUNC" | "AMDGPU_HSA_KERNEL", .., name] => _ = sizes.insert(name, size),
            ["amdhsa.target:", id] => target = id.trim_matches('\'').split_once("--"),
            _ if let Some((key, value)) = pair.filter(|(key, _)| key.starts_with('.')) => {
                kernels
                    .last_mut()
                    .unwrap()
                    .insert(key.into(), value.trim().into());
            }
            _ => {}
        }
    }
    let mut by_name = BTreeMap::from_iter(kernels.into_iter().map(|it| (it[".name"].clone(), it)));
    for (name, size) in sizes {
        let printed = by_name.entry(name.into()).or_default();
        printed.extend((size != "0").then(|| ("Size".into(), size.into())));
        printed.extend(target.map(|(_, id)| ("amdhsa.target".into(), id.into())));
    }
    by_name
}

/// Every kernel of a library, after holding its columns against LLVM's, with what LLVM printed.
fn library(name: &str) -> (Vec<(Row, Descriptor)>, Vec<Printed>) {
    let items = |path| {
        let file = std::fs::read(path).unwrap();
        Vec::from_iter(Scan::new(file.len() as u64, Detail::Bytes).over(&file))
    };
    let (mut names, mut build, mut all_printed) = (Names::default(), Vec::new(), Vec::new());
    for item in corpus_files(name).into_iter().flat_map(items) {
        let Item::Object(object) = item else {
            panic!("{item:?}");
        };
        let printed = readelf(&object.bytes);
        let described = printed.values().filter(|it| it.contains_key(".name"));
        assert!([0, object.kernels.len()].contains(&described.count()));
        for descriptor in object.kernels.into_iter().map(|kernel| kernel.descriptor) {
            let row = names.row(name.into(), &descriptor, Summary::unchecked(&descriptor));
            let printed = &printed[row.name.symbol()];
            // AMD's finalizer, which made the v2 objects, wrote no metadata.
            let is_v2 = descriptor.facts.code_object_version == Some(2);
            for (id, key) in KEYS.into_iter().filter(|&(_, key)| !is_v2 || key == "Size") {
                let ours = Column::named(id).unwrap().number(&row.summary);
                let theirs = printed.get(key).map(|value| value.parse().unwrap());
                assert_eq!(ours, theirs, "{id} of {}", row.name.symbol());
            }
            if let Some(target) = printed.get("amdhsa.target") {
                assert_eq!(row.target.to_string(), *target);
            }
            all_printed.push(printed.clone());
            build.push((row, descriptor));
        }
    }
    (build, all_printed)
}

#[test]
fn every_column_is_what_llvm_readelf_prints() {
    for (name, kernels) in [
        ("librocrand.so", 560),
        ("libhsa-5.2.3.so", 290),
        ("bnb-rocm714.dll", 3850),
        ("cupy40-cub.so", 3753),
        ("aiter", 2613),
    ] {
        assert_eq!(library(name).0.len(), kernels);
    }
}

#[test]
#[ignore = "needs scripts/fetch-corpus --all"]
fn one_click_finds_the_kernels_of_librocsparse_that_spill() {
    let (build, printed) = library("librocsparse.so");
    let rows = Vec::from_iter(build.into_iter().map(|(row, _)| row));
    let all = Vec::from_iter(0..rows.len());
    let mut spilling = all.clone();
    spilling.retain(|&place| printed[place][".vgpr_spill_count"] != "0");
    let count = &Overview::of(&rows, &all, false).counts[0];
    assert_eq!(
        (rows.len(), count.label, count.kernels),
        (88137, "Spill VGPRs", 6)
    );
    assert_eq!(
        Filter::parse(count.term)
            .unwrap()
            .select(&rows, &all)
            .places,
        spilling
    );
}

#[test]
fn a_new_compiler_gives_242_kernels_more_scratch() {
    let [(before, old), (after, new)] = ["bnb-rocm64.so", "bnb-rocm714.so"].map(library);
    let scratch = |printed: &[Printed]| -> BTreeMap<_, u32> {
        let entry = |it: &Printed| {
            let key = (it["amdhsa.target"].clone(), it[".name"].clone());
            (key, it[".private_segment_fixed_size"].parse().unwrap())
        };
        printed.iter().map(entry).collect()
    };
    let (old, new) = (scratch(&old), scratch(&new));
    let pairs = Vec::from_iter(
        old.iter()
            .filter_map(|(key, &old)| Some((old, *new.get(key)?))),
    );
    let count = |test: fn(&&(u32, u32)) -> bool| pairs.iter().filter(test).count();
    assert_eq!(
        [
            count(|(a, b)| a < b),
            count(|(a, b)| *a == 0 && *b > 0),
            count(|(a, b)| a > b)
        ],
        [242, 234, 0]
    );

    let comparison = Comparison::new(&before, &after, &Matching::default());
    assert_eq!(comparison.headline.compared, pairs.len());
    assert_eq!(
        comparison.sentences()[0],
        "Scratch grows in 242 kernels, 234 of them from zero, and shrinks in none."
    );
    let mut trends = comparison.headline.deciding_trends();
    let waves = trends.find(|it| it.column.id == "occupancy").unwrap();
    assert!(0 < waves.worse && waves.worse < waves.better, "{waves}");
}
