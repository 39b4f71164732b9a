//! Compiles our own kernels.

use kdscope_conformance::{LLVM_23, llvm};

/// A source with its language.
pub type Source = (&'static [u8], &'static str);

pub const KERNELS: Source = (include_bytes!("kernels.cl"), "cl");
pub const RECURSION: Source = (include_bytes!("recursion.ll"), "ir");

/// What a clang of this version writes with these options.
pub fn compile(
    (source, language): Source,
    version: u32,
    processor: &str,
    options: &[&str],
) -> Vec<u8> {
    let clang = match version {
        23 => format!("{LLVM_23}/bin/clang-23"),
        _ => format!("clang-{version}"),
    };
    let cpu = format!("-mcpu={processor}");
    let usual = [
        "--target=amdgcn-amd-amdhsa",
        "-nogpulib",
        "-w",
        "-cl-std=CL2.0",
        &cpu,
    ];
    let arguments = [&usual, options, &["-o", "-", "-x", language]].concat();
    llvm(&clang, &arguments, source).unwrap_or_else(|error| panic!("{clang} {cpu}: {error}"))
}
