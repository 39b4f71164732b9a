//! The code objects of the corpus.

use std::path::{Path, PathBuf};

use kdscope_conformance::corpus_folder;
use kdscope_core::binary::{CodeObject, Detail, Item, Scan};

pub const COMPILED: [&str; 6] = [
    "librocrand.so",
    "libhsa-5.2.3.so",
    "bnb-rocm64.so",
    "bnb-rocm714.so",
    "bnb-rocm714.dll",
    "cupy40-cub.so",
];

fn code_objects_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut found: Vec<_> = paths
        .flat_map(|path| {
            if path.is_dir() {
                code_objects_in(&path)
            } else {
                vec![path]
            }
        })
        .filter(|path| path.extension().is_some_and(|extension| extension == "co"))
        .collect();
    found.sort();
    found
}

/// Calls `visit` with each code object of a library, or of a folder of them.
pub fn each_object(name: &str, mut visit: impl FnMut(CodeObject)) {
    let path = corpus_folder().join(name);
    for path in if path.is_dir() {
        code_objects_in(&path)
    } else {
        vec![path]
    } {
        let file = std::fs::read(path).expect("the library; run scripts/fetch-corpus");
        for item in Scan::new(file.len() as u64, Detail::Bytes)
            .with_code()
            .over(&file)
        {
            let Item::Object(object) = item else {
                panic!("{item:?}");
            };
            if !object.kernels.is_empty() {
                visit(object);
            }
        }
    }
}
