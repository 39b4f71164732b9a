//! Builds that the engine, the page and the CLI each open, and the one answer that all three must give.
//!
//! The figures are those of the compiler's comments, in `fixtures/builds/llvm.tsv`.

pub type Files = Vec<(&'static str, &'static [u8])>;

const GEMM: &[u8] = include_bytes!("../fixtures/builds/gemm.co");
const GEMM_WITH_STACK: &[u8] = include_bytes!("../fixtures/builds/gemm-stack.co");
const OTHER: &[u8] = include_bytes!("../fixtures/builds/other.co");
const HOST: &[u8] = include_bytes!("../fixtures/binaries/empty.o");

/// What a front end says of a build.
#[derive(Debug, PartialEq)]
pub struct Listing {
    /// Each kernel's file and scratch size.
    pub kernels: Vec<(String, u32)>,
    pub files_without_code: usize,
    pub is_final: bool,
}

pub fn old_folder() -> Files {
    vec![("old/gemm.co", GEMM), ("old/other.co", OTHER)]
}

/// `gemm` has gained a stack.
pub fn folder() -> (Files, Listing) {
    let files: Files = vec![
        ("new/README", b"Nothing here."),
        ("new/gemm.co", GEMM_WITH_STACK),
        ("new/host.o", HOST),
        ("new/other.co", OTHER),
    ];
    let listing = Listing {
        kernels: vec![("new/gemm.co".into(), 1616), ("new/other.co".into(), 0)],
        files_without_code: 2,
        is_final: true,
    };
    (files, listing)
}

/// The verdicts from [`old_folder`] to [`folder`], and how many kernels are the same.
pub const CHANGES: (&[&str], usize) = (&["worse"], 1);

/// The file that has the stack is cut off.
pub fn damaged_folder() -> (Files, Listing) {
    let (mut files, mut listing) = folder();
    files[1].1 = &GEMM_WITH_STACK[..900];
    listing.kernels.remove(0);
    listing.is_final = false;
    (files, listing)
}

/// `gemm` is for a processor with a mach value that no table has, so that few checks can run.
pub fn folder_for_an_unknown_processor() -> (Files, Listing) {
    const E_FLAGS: usize = 48;
    let (mut files, mut listing) = folder();
    let mut unknown = GEMM_WITH_STACK.to_vec();
    unknown[E_FLAGS] = 0x7e;
    files[1].1 = unknown.leak();
    listing.is_final = false;
    (files, listing)
}

/// Recorded by a release, for `gemm` without a stack, `other`, and a kernel of another target.
pub const BASELINE: &[u8] = include_bytes!("../fixtures/builds/released.jsonl");
