//! Lowers the register fields of released kernels, with their metadata removed. llvm-objdump says when that is too far.

use kdscope_binary::CodeObject;
use kdscope_model::analysis::{Severity, check};
use kdscope_model::descriptor::Descriptor;
use kdscope_model::layout::Layout;
use kdscope_present::budget;
use object::{Object, ObjectSection, ObjectSymbol};

use crate::comparison::{registers, with_full_numbers};
use crate::libraries::{COMPILED, each_object};
use crate::objdump;

const ONE_IN: u32 = 40;

/// The register file, its field, and the rule that must notice. In the order of the budget.
const FILES: [(char, &str, &str); 2] = [
    (
        'v',
        "compute_pgm_rsrc1.granulated_workitem_vgpr_count",
        "vgpr-shortfall",
    ),
    (
        's',
        "compute_pgm_rsrc1.granulated_wavefront_sgpr_count",
        "sgpr-shortfall",
    ),
];

fn listing(object: &CodeObject, kernel: &Descriptor) -> String {
    let elf = object::File::parse(&*object.bytes).unwrap();
    let mut symbols = elf.symbols().chain(elf.dynamic_symbols());
    let symbol = symbols
        .find(|it| it.name() == Ok(&kernel.facts.name))
        .unwrap();
    let section = elf
        .section_by_index(symbol.section_index().unwrap())
        .unwrap();
    let code = section
        .data_range(symbol.address(), symbol.size())
        .unwrap()
        .unwrap();
    objdump::disassemble(
        code,
        kernel.target.processor.name,
        kernel.code().unwrap().wave,
    )
}

/// The highest register of a file that a listing names.
fn highest(listing: &str, file: char) -> Option<u32> {
    let of_line = |text: String| {
        let named = registers(&text)
            .into_iter()
            .filter_map(|it| it.strip_prefix(file));
        let last = named.filter_map(|it| it.trim_end_matches(']').rsplit(':').next()?.parse().ok());
        last.max()
    };
    let lines = objdump::instructions(listing).map(|it| with_full_numbers(it.text));
    lines.filter_map(of_line).max()
}

#[test]
fn an_allocation_that_is_too_small_is_always_caught() {
    let mut random = fastrand::Rng::with_seed(13);
    let (mut kernels, mut caught) = (0, [0, 0]);
    for library in COMPILED.into_iter().chain(["aiter"]) {
        each_object(library, |mut object| {
            let mut sample = Vec::from_iter(0..object.kernels.len());
            // llvm-objdump cannot read gfx7.
            sample.retain(|&index| {
                let kernel = &object.kernels[index].descriptor;
                let is_listable = !kernel.target.processor.name.starts_with("gfx7");
                random.u32(..ONE_IN) == 0
                    && is_listable
                    && kernel.layout() == Layout::KernelDescriptor
            });
            object.read_code(sample.iter().copied());
            for index in sample {
                let mut kernel = object.kernels[index].descriptor.clone();
                let listing = listing(&object, &kernel);
                kernel.facts.metadata = None;
                kernels += 1;
                for (place, (file, field, rule)) in FILES.into_iter().enumerate() {
                    let (mut lowered, highest) = (kernel.clone(), highest(&listing, file));
                    for value in 0..kernel.get(field).unwrap_or(0) {
                        lowered.set(field, value).unwrap();
                        if budget(&lowered)[place].allocated <= highest {
                            let mut findings = check(&lowered).into_iter();
                            assert!(
                                findings.any(|it| it.id == rule && it.severity == Severity::Error),
                                "{library}: {} on {}, {field} = {value}",
                                kernel.facts.name,
                                kernel.target
                            );
                            caught[place] += 1;
                        }
                    }
                }
            }
        });
    }
    println!("{kernels} kernels: {caught:?} VGPR and SGPR values caught");
    assert!(kernels > 300 && caught[0] > 1000 && caught[1] > 300);
}
