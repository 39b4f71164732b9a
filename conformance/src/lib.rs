//! What the conformance tests share: running LLVM and finding the released libraries.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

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

/// The folder that `scripts/fetch-corpus` fills.
pub fn corpus_folder() -> PathBuf {
    std::env::var_os("KDSCOPE_CORPUS")
        .expect("KDSCOPE_CORPUS is unset; use `make conformance`")
        .into()
}
