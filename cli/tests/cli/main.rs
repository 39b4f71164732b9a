//! The built program, run as a user would.

mod agreement;
mod bounds;
mod builds;
mod code;
mod crashes;
mod damage;
mod folders;
mod gate;
#[cfg(unix)]
mod guide;
mod inputs;
mod launches;
mod listings;
mod lists;
mod logged_kernels;
mod open;
mod pastes;
#[cfg(target_os = "linux")]
mod progress;
mod reports;
mod set;
mod sharing;
#[cfg(target_os = "linux")]
mod terminal;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

/// The last row of a gfx90a descriptor with SGPR field 1 and 4 user SGPRs, after 48 zero bytes.
fn descriptor_hex() -> String {
    "00".repeat(48) + "4000af00880000000100000000000000"
}

fn example(name: &str) -> String {
    format!("{}/../static/examples/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn fixture(name: &str) -> String {
    format!(
        "{}/../core/tests/fixtures/binaries/{name}",
        env!("CARGO_MANIFEST_DIR")
    )
}

/// A code object that `scripts/make-gate-fixtures` compiled.
fn built(name: &str) -> String {
    fixture(&format!("../builds/{name}.co"))
}

/// What the compiler's comments say of it.
fn llvm_says(name: &str, figure: &str) -> u64 {
    let table = std::fs::read_to_string(fixture("../builds/llvm.tsv")).unwrap();
    let start = format!("{name}\t{figure}\t");
    let value = table.lines().find_map(|line| line.strip_prefix(&start));
    value.unwrap().parse().unwrap()
}

fn bytes_of(path: &str) -> Vec<u8> {
    std::fs::read(path).unwrap()
}

fn replaced(file: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    while let Some(at) = file.windows(old.len()).position(|window| window == old) {
        file[at..at + new.len()].copy_from_slice(new);
    }
    file
}

#[derive(Debug)]
struct Run {
    code: i32,
    bytes: Vec<u8>,
    out: String,
    err: String,
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kdscope"));
    command.args(arguments).env_remove("KDSCOPE_URL");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn piped(input: impl AsRef<[u8]>, arguments: &[&str]) -> Run {
    let mut child = command(arguments).spawn().unwrap();
    // A wrong call ends before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    Run {
        code: output.status.code().unwrap(),
        out: String::from_utf8_lossy(&output.stdout).into(),
        err: String::from_utf8(output.stderr).unwrap(),
        bytes: output.stdout,
    }
}

fn run(arguments: &[&str]) -> Run {
    piped("", arguments)
}

impl Run {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn prints(self, words: &str) -> Self {
        assert!(self.out.contains(words), "{}", self.out);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "{}", self.err);
        self
    }

    #[track_caller]
    fn refuses(self, cause: &str) {
        assert_eq!(self.exits(2).says(cause).out, "");
    }

    fn json(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// One key of each JSON line.
    fn column(&self, key: &str) -> Vec<Value> {
        self.json().iter().map(|line| line[key].clone()).collect()
    }
}

fn field(shown: &Value, id: &str) -> Value {
    shown["fields"]
        .as_array()
        .unwrap()
        .iter()
        .find(|field| field["id"] == id)
        .unwrap()
        .clone()
}

const SGPRS: &str = "compute_pgm_rsrc1.granulated_wavefront_sgpr_count";
