//! The code objects of the corpus.

use kdscope_binary::{CodeObject, Detail, Item, Scan};
use kdscope_conformance::corpus_files;

pub const COMPILED: [&str; 6] = [
    "librocrand.so",
    "libhsa-5.2.3.so",
    "bnb-rocm64.so",
    "bnb-rocm714.so",
    "bnb-rocm714.dll",
    "cupy40-cub.so",
];

/// Calls `visit` with each code object of a library, or of a folder of them.
pub fn each_object(name: &str, mut visit: impl FnMut(CodeObject)) {
    for path in corpus_files(name) {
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
