//! What the conformance tests share: running LLVM and finding the released libraries.

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use kdscope_binary::{CodeObject, Item, Scan};
use kdscope_model::target::{Family, Processor};
use walkdir::{DirEntry, WalkDir};

/// Runs an LLVM tool on `input` and returns what it printed, or its complaint.
pub fn llvm(tool: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let mut file = tempfile::NamedTempFile::new().expect("a temporary file");
    file.write_all(input).expect("room for the input");
    let output = Command::new(tool)
        .args(arguments)
        .arg(file.path())
        .output()
        .unwrap_or_else(|error| panic!("cannot run {tool}: {error}; use `make conformance`"));
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into_owned())
    }
}

/// Where `scripts/setup` puts the newest LLVM, which has clang but neither llc nor llvm-mc.
pub const LLVM_23: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../.tools/llvm-23");

/// Runs clang 23 for HSA on `input`. `arguments` name the processor, the language and the kind of output.
pub fn clang_23(arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let usual = ["--target=amdgcn-amd-amdhsa", "-nogpulib", "-w", "-o", "-"];
    let arguments = [&usual, arguments].concat();
    llvm(&format!("{LLVM_23}/bin/clang-23"), &arguments, input)
}

/// Whether LLVM 22 knows a processor.
pub fn is_in_llvm_22(processor: &Processor) -> bool {
    let is_newer = matches!(processor.family, Family::Gfx117 | Family::Gfx13)
        || ["gfx1154", "gfx12-5-generic"].contains(&processor.name);
    is_in_llvm_23(processor) && !is_newer
}

/// The best-known processor of each family that LLVM 22 knows.
pub fn families_in_llvm_22() -> impl Iterator<Item = &'static Processor> {
    let typical = Family::ALL.iter().copied().map(Processor::typical);
    typical.filter(|processor| is_in_llvm_22(processor))
}

/// Whether LLVM 23 knows a processor: it has dropped two, and one came after it.
pub fn is_in_llvm_23(processor: &Processor) -> bool {
    !["gfx940", "gfx941", "gfx1250-strict"].contains(&processor.name)
}

/// The folder that `scripts/fetch-corpus` fills.
pub fn corpus_folder() -> PathBuf {
    std::env::var_os("KDSCOPE_CORPUS")
        .expect("KDSCOPE_CORPUS is unset; use `make conformance`")
        .into()
}

/// A library of the corpus, or the code objects in one of its folders.
pub fn corpus_files(name: &str) -> Vec<PathBuf> {
    let path = corpus_folder().join(name);
    let is_code = |extension: &OsStr| extension == "co" || extension == "hsaco";
    let is_wanted = |file: &PathBuf| *file == path || file.extension().is_some_and(is_code);
    let entries = WalkDir::new(&path).sort_by_file_name().into_iter();
    let files = entries.map(|entry| entry.expect("run scripts/fetch-corpus"));
    let files = files.filter(|entry| !entry.file_type().is_dir());
    files.map(DirEntry::into_path).filter(is_wanted).collect()
}

/// The code objects that a scan finds in a file.
pub fn objects(scan: Scan, file: &[u8]) -> impl Iterator<Item = CodeObject> {
    scan.over(file).filter_map(|item| match item {
        Item::Object(object) => Some(object),
        Item::Notice(_) => None,
    })
}

/// A compiler of LLVM's intermediate language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compiler {
    Llc22,
    Clang23,
}

impl Compiler {
    pub fn processors(self) -> impl Iterator<Item = &'static Processor> {
        Processor::all().iter().filter(move |processor| match self {
            Self::Llc22 => is_in_llvm_22(processor),
            Self::Clang23 => is_in_llvm_23(processor),
        })
    }

    /// The assembly and the object file for `source`. `features` are as for llc's `-mattr`.
    pub fn compile(
        self,
        os: &str,
        processor: &Processor,
        features: &str,
        source: &str,
    ) -> (String, Vec<u8>) {
        let (triple, cpu) = (
            format!("amdgcn-amd-{os}"),
            format!("-mcpu={}", processor.name),
        );
        let run = |is_object: bool| match self {
            Self::Llc22 => {
                let kind = if is_object { "obj" } else { "asm" };
                let arguments = [
                    "-mtriple",
                    &triple,
                    &cpu,
                    "-mattr",
                    features,
                    "-filetype",
                    kind,
                    "-o",
                    "-",
                ];
                llvm("llc-22", &arguments, source.as_bytes())
            }
            Self::Clang23 => {
                let kind = if is_object { "-c" } else { "-S" };
                let mut arguments = vec!["-target", &triple, &cpu, kind, "-x", "ir"];
                // As llc does: generate optimised code, but leave the source as it is.
                arguments.extend(["-O2", "-Xclang", "-disable-llvm-passes"]);
                let each = |feature| ["-Xclang", "-target-feature", "-Xclang", feature];
                arguments.extend(features.split(',').flat_map(each));
                clang_23(&arguments, source.as_bytes())
            }
        };
        let [assembly, object] = [false, true].map(|is_object| {
            run(is_object).unwrap_or_else(|error| panic!("{cpu}: {error}\n{source}"))
        });
        (
            String::from_utf8(assembly).expect("assembly is text"),
            object,
        )
    }
}
