//! The source lines of every instruction, against `llvm-symbolizer --inlines`.

use std::path::Path;
use std::process::Command;

use kdscope_binary::{Detail, Scan};
use kdscope_conformance::{families_in_llvm_22, objects};
use kdscope_model::listing::Frame;

const HEADER: &str = "
static float square(float x) { return x * x; }
static float norm(float x, float y) {
  return square(x) + square(y - 1);
}
";

/// Inlining three deep and across files, loops, two kernels and a call.
const SOURCE: &str = r#"
#include "include/norm.h"
__attribute__((noinline)) static float far(float x) { return norm(x, x + 3) * 5; }
static float row(global const float *in, int n, int id) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += norm(in[i * 64 + id], sum);
  return sum;
}
kernel void rows(global const float *in, global float *out, int n) {
  int id = __builtin_amdgcn_workitem_id_x();
  for (int j = 0; j < n; j++)
    out[j * 64 + id] = row(in + j, n, id);
}
kernel void calls(global float *out) {
  int id = __builtin_amdgcn_workitem_id_x();
  if (id & 1) out[id] = far(norm(out[id], 2));
}
"#;

const CLANG: &str = "clang-22 -O2 -nogpulib -target amdgcn-amd";

fn run(folder: &Path, command: &str) -> String {
    let mut words = command.split_whitespace();
    let mut tool = Command::new(words.next().unwrap());
    let output = tool.args(words).current_dir(folder).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command}: {complaint}");
    String::from_utf8(output.stdout).unwrap()
}

fn as_symbolizer_prints(frame: &Frame) -> String {
    let [function, file] = [&frame.function, &frame.file].map(|it| it.as_deref().unwrap_or("??"));
    let [line, column] = [frame.line, frame.column].map(|it| it.unwrap_or(0));
    format!("{function}\n{file}:{line}:{column}")
}

/// Line 0 stands for no line, so we give no column for it.
fn without_idle_columns(answer: &str) -> String {
    let lines = answer.lines().map(|line| match line.rsplit_once(':') {
        Some((place, _)) if place.ends_with(":0") => format!("{place}:0"),
        _ => line.into(),
    });
    Vec::from_iter(lines).join("\n")
}

/// The symbolizer takes that name from the symbols, and in an unlinked file may pick one of another section.
fn without_outermost_name(answer: String) -> String {
    let mut lines = Vec::from_iter(answer.lines());
    lines.remove(lines.len().saturating_sub(2));
    lines.join("\n")
}

fn compare(folder: &Path, name: &str, case: &str) {
    let file = std::fs::read(folder.join(name)).unwrap();
    let scan = Scan::new(file.len() as u64, Detail::Full).with_debug_info();
    let object = objects(scan, &file).next().unwrap();
    let (mut lister, mut lines) = (object.lister(), Vec::new());
    for index in 0..object.kernels.len() {
        let listing = lister.list(index).unwrap();
        assert_eq!(listing.omissions, [], "{case}");
        lines.extend(listing.lines);
    }
    let addresses = lines
        .iter()
        .map(|it| format!(" {:#x}", it.address.unwrap()));
    let command = format!("llvm-symbolizer-22 --inlines --no-demangle --obj={name}");
    let answers = run(folder, &(command + &String::from_iter(addresses)));
    let answers = Vec::from_iter(answers.trim_end().split("\n\n"));
    assert_eq!(answers.len(), lines.len(), "{case}");
    let mut deepest = 0;
    for (line, answer) in lines.iter().zip(answers) {
        let frames = line.frames.as_deref().unwrap_or_default();
        let ours = Vec::from_iter(frames.iter().map(as_symbolizer_prints)).join("\n");
        let [ours, theirs] = [ours, without_idle_columns(answer)].map(without_outermost_name);
        assert_eq!(ours, theirs, "{case}: {line:?}");
        deepest = deepest.max(frames.len());
    }
    assert!(deepest >= 4, "{case}: too little was inlined");
}

#[test]
fn every_instruction_has_the_frames_that_llvm_symbolizer_gives() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::create_dir(folder.join("include")).unwrap();
    std::fs::write(folder.join("include/norm.h"), HEADER).unwrap();
    std::fs::write(folder.join("k.cl"), SOURCE).unwrap();
    let mut compressions = ["none", "zlib", "zstd"].into_iter().cycle();
    for processor in families_in_llvm_22() {
        for (version, compression) in [4, 5].into_iter().zip(&mut compressions) {
            let case = format!(
                "-mcpu={} -gdwarf-{version} -gz={compression}",
                processor.name
            );
            run(folder, &format!("{CLANG}-amdhsa {case} -c k.cl -o k.o"));
            let linker = format!("ld.lld-22 -shared --compress-debug-sections={compression}");
            run(folder, &format!("{linker} k.o -o k.co"));
            compare(folder, "k.o", &format!("{case}, relocatable"));
            compare(folder, "k.co", &format!("{case}, linked"));
        }
    }
    // Mesa's relocations keep their addends in place.
    run(
        folder,
        &format!("{CLANG}-mesa3d -mcpu=gfx900 -g -c k.cl -o k.o"),
    );
    compare(folder, "k.o", "Mesa");
}
