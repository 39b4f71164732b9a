//! Reads the machine code of the examples, and stores what each uses.

#[path = "src/analysis/programs.rs"]
mod programs;

use std::path::Path;
use std::{env, fs};

use kdscope_isa::{EntryPoint, InstructionSet, Reader};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut usages = Vec::new();
    for program in programs::ALL {
        let set = InstructionSet::of(program.processor).ok_or("an example names no processor")?;
        let bytes = Vec::from_iter(program.words.iter().flat_map(|word| word.to_le_bytes()));
        let entry = EntryPoint::new(0, program.wave).with_work_items([1024, 1, 1]);
        usages.push(Reader::new(set, &bytes).usage(entry));
    }
    let path = Path::new(&env::var("OUT_DIR")?).join("usages.postcard");
    Ok(fs::write(path, postcard::to_allocvec(&usages)?)?)
}
