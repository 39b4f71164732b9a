//! Every instruction of the released libraries, against llvm-objdump.
//!
//! Our decoder cuts each function into instructions, and llvm-objdump is shown each distinct one once. If it agrees
//! on all their lengths, it would have cut the functions in the same places.

use std::collections::{BTreeMap, HashSet};

use kdscope_binary::CodeObject;
use kdscope_isa::{Decoder, InstructionSet, Wave};
use object::{Object, ObjectKind, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

use crate::comparison::{Comparison, difference};
use crate::libraries::{COMPILED, each_object};
use crate::objdump;

/// `s_set_vgpr_msb`, without its operand.
const SET_VGPR_MSB: u32 = 0xbf86_0000;
/// Bounds the memory that a listing takes.
const BATCH: usize = 200_000;

/// An instruction's bytes, under a setting of the VGPR banks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Word {
    bytes: [u8; 20],
    length: u8,
    vgpr_msb: u8,
}

/// The bytes of each function. One with no size reaches to the next.
fn functions(object: &CodeObject) -> Vec<&[u8]> {
    let elf = object::File::parse(&*object.bytes).expect("an ELF file");
    let mut all = Vec::new();
    for section in elf.sections().filter(|it| it.kind() == SectionKind::Text) {
        let own = elf
            .symbols()
            .filter(|it| it.section_index() == Some(section.index()));
        let starts = own.filter(|it| it.kind() == SymbolKind::Text);
        let base = if elf.kind() == ObjectKind::Relocatable {
            0
        } else {
            section.address()
        };
        let sizes: BTreeMap<_, _> = starts
            .map(|it| ((it.address() - base) as usize, it.size() as usize))
            .collect();
        let mut rest = section.data().unwrap();
        // In code object v2, each kernel starts with its descriptor.
        let is_v2 = object.kernels[0].descriptor.facts.code_object_version == Some(2);
        for (&start, &size) in sizes.iter().rev() {
            let function;
            (rest, function) = rest.split_at(start);
            let end = if size == 0 {
                function.len()
            } else {
                size.min(function.len())
            };
            all.push(&function[if is_v2 { 256 } else { 0 }..end]);
        }
    }
    assert!(!all.is_empty());
    all
}

fn against_objdump(processor: &str, wave: Wave, words: &[Word], comparison: &mut Comparison) {
    let decoder = Decoder::new(InstructionSet::of(processor).unwrap());
    let (mut code, mut offsets) = (Vec::new(), Vec::new());
    for word in words {
        if processor.starts_with("gfx125") {
            code.extend((SET_VGPR_MSB | u32::from(word.vgpr_msb)).to_le_bytes());
        }
        offsets.push(code.len());
        code.extend(&word.bytes[..word.length.into()]);
    }
    let listing = objdump::disassemble(&code, processor, wave);
    let mut listed = objdump::instructions(&listing).peekable();
    for (word, offset) in words.iter().zip(offsets) {
        while listed.next_if(|it| it.offset < offset).is_some() {}
        let theirs = listed.next_if(|it| it.offset == offset);
        let (length, text) = theirs.map_or((0, "(inside another)"), |it| (it.length, it.text));
        let ours = decoder.decode_with_vgpr_msb(&code[offset..], wave, word.vgpr_msb);
        comparison.add(
            processor,
            text,
            difference(&code[offset..][..length], text, ours.as_ref()),
        );
    }
}

fn compare(libraries: &[&str]) -> Comparison {
    let mut distinct = BTreeMap::<_, HashSet<Word>>::new();
    let (mut total, mut on_gfx7) = (0, 0);
    for library in libraries {
        each_object(library, |object| {
            let set = InstructionSet::of(object.target.processor.name).unwrap();
            let (processor, decoder) = (set.processors()[0], Decoder::new(set));
            let is_wave32 = object.kernels[0].descriptor.wave_size() == 32;
            let wave = if is_wave32 {
                Wave::Wave32
            } else {
                Wave::Wave64
            };
            let words = distinct.entry((processor, wave)).or_default();
            for mut rest in functions(&object) {
                let mut vgpr_msb = 0;
                while !rest.is_empty() {
                    let Some(ours) = decoder.decode_with_vgpr_msb(rest, wave, vgpr_msb) else {
                        panic!(
                            "{library}, {processor}: not decoded: {:02x?}",
                            &rest[..rest.len().min(20)]
                        );
                    };
                    let (mut bytes, length) = ([0; _], ours.length());
                    bytes[..length].copy_from_slice(&rest[..length]);
                    // llvm-objdump cannot read gfx7.
                    if processor == "gfx700" {
                        on_gfx7 += 1;
                    } else {
                        total += 1;
                        words.insert(Word {
                            bytes,
                            length: length as u8,
                            vgpr_msb,
                        });
                    }
                    (rest, vgpr_msb) = (&rest[length..], ours.vgpr_msb().unwrap_or(vgpr_msb));
                }
            }
        });
    }
    println!("{libraries:?}: {total} instructions, and {on_gfx7} for gfx7 that were only decoded");
    let mut comparison = Comparison::default();
    for ((processor, wave), words) in distinct {
        for batch in Vec::from_iter(words).chunks(BATCH) {
            against_objdump(processor, wave, batch, &mut comparison);
        }
    }
    comparison
}

#[test]
fn compiled_libraries() {
    compare(&COMPILED).assert_agreement(500_000);
}

#[test]
fn assembly_kernels() {
    compare(&["aiter"]).assert_agreement(100_000);
}

#[test]
#[ignore = "needs scripts/fetch-corpus --all"]
fn gigabyte_library() {
    compare(&["librocsparse.so"]).assert_agreement(500_000);
}
