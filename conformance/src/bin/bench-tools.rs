//! What `scripts/bench-cli` cannot do in shell.
//!
//! `measure COMMAND...` discards the command's output, then prints its seconds and peak MiB.
//! `repeat TIMES LIBRARY OUT` writes the library's code objects that many times over, as plain bundles.
//! `extract LIBRARY FOLDER` writes each code object to a file, and `code-bytes LIBRARY` prints how much code they hold.
//! `pack TIMES BUNDLE OUT` writes a bundle's code objects that many times over, as one compressed bundle.

use std::error::Error;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::process::{Command, Stdio};
use std::time::Instant;

use kdscope_binary::{Detail, Scan};
use kdscope_conformance::objects;
use md5::{Digest, Md5};
use nix::sys::resource::{UsageWho, getrusage};
use object::{Object, ObjectSection};

type Outcome = Result<(), Box<dyn Error>>;

const PAGE: u64 = 4096;

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["measure", program, arguments @ ..] => measure(program, arguments),
        ["repeat", times, library, out] => {
            repeat(times.parse()?, &fs::read(library)?, &File::create(out)?)
        }
        ["pack", times, bundle, out] => {
            Ok(fs::write(out, pack(times.parse()?, &fs::read(bundle)?))?)
        }
        ["extract", library, folder] => extract(&fs::read(library)?, folder),
        ["code-bytes", library] => {
            let library = fs::read(library)?;
            let scan = Scan::new(library.len() as u64, Detail::Full).with_code();
            let sizes = objects(scan, &library).map(|object| object.code_size());
            println!("{}", sizes.sum::<usize>());
            Ok(())
        }
        _ => Err("usage: see the head of bench-tools.rs".into()),
    }
}

fn extract(library: &[u8], folder: &str) -> Outcome {
    fs::create_dir(folder)?;
    let scan = Scan::new(library.len() as u64, Detail::Bytes);
    for (index, object) in objects(scan, library).enumerate() {
        fs::write(format!("{folder}/{index}.co"), &*object.bytes)?;
    }
    Ok(())
}

fn measure(program: &str, arguments: &[&str]) -> Outcome {
    let start = Instant::now();
    // Through a pipe, the time would mostly show how fast the machine wakes the reader.
    let mut command = Command::new(program);
    if !command
        .args(arguments)
        .stdout(Stdio::null())
        .status()?
        .success()
    {
        return Err(format!("{program} failed").into());
    }
    let seconds = start.elapsed().as_secs_f64();
    let kibibytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss();
    println!("{seconds:.3} {:.1}", kibibytes as f64 / 1024.0);
    Ok(())
}

/// Every offset keeps its distance, but code and debug data become holes, so the copy takes little disk.
fn repeat(times: u64, library: &[u8], out: &File) -> Outcome {
    let objects = objects(Scan::new(library.len() as u64, Detail::Names), library);
    let host = object::File::parse(library)?;
    let (start, size) = host
        .section_by_name(".hip_fatbin")
        .and_then(|section| section.file_range())
        .ok_or("no .hip_fatbin")?;
    let mut holes = Vec::new();
    for range in objects.map(|object| object.location.range) {
        for section in
            object::File::parse(&library[range.start as usize..range.end as usize])?.sections()
        {
            if section.name()? == ".text" || section.name()?.starts_with(".debug") {
                holes.extend(
                    section
                        .file_range()
                        .map(|(offset, size)| (range.start + offset, size)),
                );
            }
        }
    }
    holes.push((start + size, 0));
    holes.sort_unstable();
    let stride = size.next_multiple_of(PAGE);
    for copy in 0..times {
        let mut at = start;
        for &(hole, size) in &holes {
            out.write_all_at(
                &library[at as usize..hole as usize],
                copy * stride + at - start,
            )?;
            at = hole + size;
        }
    }
    Ok(out.set_len(times * stride)?)
}

fn pack(times: usize, bundle: &[u8]) -> Vec<u8> {
    let objects: Vec<_> = objects(Scan::new(bundle.len() as u64, Detail::Bytes), bundle).collect();
    let entries = || objects.iter().cycle().take(times * objects.len());
    let number = |value: usize| (value as u64).to_le_bytes();
    let mut raw = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &number(entries().count())].concat();
    let table_end = entries().count() * 128;
    let mut offset = table_end;
    for object in entries() {
        let id = format!("hipv4-amdgcn-amd-amdhsa--{}", object.target);
        raw.extend(
            [offset, object.bytes.len(), id.len()]
                .map(number)
                .as_flattened(),
        );
        raw.extend(id.bytes());
        offset += object.bytes.len();
    }
    raw.resize(table_end, 0);
    entries().for_each(|object| raw.extend(&object.bytes));
    let stream = kdscope_pack::zstd(&raw, 3, |_| {});
    let sizes = [32 + stream.len(), raw.len()].map(number);
    let hash = Md5::digest(&raw);
    [
        b"CCOB\x03\0\x01\0",
        sizes.as_flattened(),
        &hash[..8],
        &stream,
    ]
    .concat()
}
