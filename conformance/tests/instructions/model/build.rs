//! Compiles `programs.cl`, and ties each line of our listings to the compiler's assembly.

use std::collections::HashMap;
use std::process::Command;
use std::sync::LazyLock;

use kdscope_conformance::{LLVM_23, is_in_llvm_22, llvm};
use kdscope_isa::Listing;
use kdscope_model::descriptor::Descriptor;
use kdscope_model::target::{Family, Processor};
use object::{Object, ObjectSymbol};
use rayon::prelude::*;

use crate::libraries::each_listing;
use crate::paste::statement;

const SOURCE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/instructions/model/programs.cl"
);

pub struct Build {
    pub title: String,
    pub assembly: String,
    /// The machine functions after the last pass that changes their blocks.
    pub mir: String,
    object: Vec<u8>,
}

/// A kernel of a build, as we list its bytes.
pub struct Kernel<'a> {
    pub title: String,
    pub descriptor: &'a Descriptor,
    pub listing: Listing,
    /// For each line of the listing, its number in the assembly, from 0.
    pub numbers: Vec<usize>,
}

/// A build for each family, and for gfx908, which spills to AGPRs, and for gfx1100 in wave64.
pub static BUILDS: LazyLock<Vec<Build>> = LazyLock::new(|| {
    let typical = Family::ALL.iter().copied().map(Processor::typical);
    let mut targets = Vec::from_iter(typical.map(|it| (it, "-w")));
    for (name, option) in [("gfx908", "-w"), ("gfx1100", "-mwavefrontsize64")] {
        targets.push((Processor::named(name).unwrap(), option));
    }
    let builds = targets.into_par_iter();
    builds.map(|(it, option)| Build::new(it, option)).collect()
});

impl Build {
    fn new(processor: &Processor, option: &str) -> Self {
        let clang = match is_in_llvm_22(processor) {
            true => "clang-22".into(),
            false => format!("{LLVM_23}/bin/clang-23"),
        };
        let cpu = format!("-mcpu={}", processor.name);
        let target = ["--target=amdgcn-amd-amdhsa", "-nogpulib", &cpu, option];
        // These options keep out a second copy of each kernel as a function, and padding that has no line.
        let output = Command::new(&clang)
            .args(["-mllvm", "-amdgpu-internalize-symbols"])
            .args(["-mllvm", "-print-after=branch-relaxation"])
            .args(["-mllvm", "-amdgpu-disable-loop-alignment"])
            .args(target)
            .args(["-O2", "-S", "-o", "-", SOURCE])
            .output()
            .expect("clang; use `make conformance`");
        let [assembly, mir] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(output.status.success(), "{cpu}: {mir}");
        // For gfx13, clang 23 writes this wait in every function, and its assembler refuses it.
        let assembly = match processor.family {
            Family::Gfx13 => assembly.replace("\ts_wait_bvhcnt", "\t; s_wait_bvhcnt"),
            _ => assembly,
        };
        let mut labelled = String::new();
        for (number, line) in assembly.lines().enumerate() {
            if statement(line).is_some() {
                labelled += &format!("line_{number}:\n");
            }
            labelled.extend([line, "\n"]);
        }
        // On gfx10.1, the assembler would add an s_nop behind some branches.
        let no_padding = [
            "-Xclangas",
            "-target-feature",
            "-Xclangas",
            "-offset-3f-bug",
        ];
        let arguments = [
            &target[..],
            &no_padding,
            &["-c", "-o", "-", "-x", "assembler"],
        ]
        .concat();
        let object = llvm(&clang, &arguments, labelled.as_bytes()).expect(&cpu);
        Self {
            title: format!("{} {option}", processor.name),
            object: llvm("ld.lld-22", &["-shared", "-o", "-"], &object).expect(&cpu),
            assembly,
            mir,
        }
    }

    pub fn each_kernel(&self, mut visit: impl FnMut(Kernel)) {
        let elf = object::File::parse(&*self.object).unwrap();
        let numbers: HashMap<u64, usize> = HashMap::from_iter(elf.symbols().filter_map(|it| {
            let number = it.name().ok()?.strip_prefix("line_")?;
            Some((it.address(), number.parse().ok()?))
        }));
        let contents = kdscope_binary::read(&self.object);
        each_listing(&self.object, &contents.objects[0], |descriptor, listing| {
            let name = &descriptor.facts.name;
            let entry = elf.symbol_by_name(name).unwrap().address();
            let lines = listing.lines().iter();
            let addresses = lines.map(|it| entry.wrapping_add_signed(it.offset));
            visit(Kernel {
                title: format!("{} {name}", self.title),
                numbers: addresses.map(|it| numbers[&it]).collect(),
                descriptor,
                listing,
            });
        });
    }
}
