//! Every instruction of the released libraries, against LLVM 23's disassembler and assembler.
//!
//! Our decoder cuts each function into instructions, and LLVM is shown each distinct one once. If it agrees
//! on all their lengths, it would have cut the functions in the same places.

use std::collections::{BTreeMap, HashSet};

use kdscope_binary::CodeObject;
use kdscope_isa::{Decoder, InstructionSet, Wave};
use object::{Object, ObjectKind, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};
use rayon::prelude::*;

use crate::libraries::{COMPILED, each_object};
use crate::llvm_23::{Sample, assemble, disassemble};
use crate::objdump;
use crate::tally::Tally;
use crate::texts::{self, Text};

/// `s_set_vgpr_msb`, without its operand.
const SET_VGPR_MSB: u32 = 0xbf86_0000;
/// Bounds the memory that one run of LLVM takes.
const BATCH: usize = 50_000;

/// An instruction's bytes, under a setting of the VGPR banks.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Word {
    bytes: [u8; 20],
    length: u8,
    vgpr_msb: u8,
}

impl Word {
    fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }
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

/// For what LLVM 23's C API cannot read. It does not follow `s_set_vgpr_msb`, and it refuses a word on which
/// llvm-objdump only warns.
fn of_objdump(processor: &str, wave: Wave, words: &[Word]) -> Vec<Sample> {
    let (mut code, mut offsets) = (Vec::new(), Vec::new());
    for word in words {
        if word.vgpr_msb != 0 {
            code.extend((SET_VGPR_MSB | u32::from(word.vgpr_msb)).to_le_bytes());
        }
        offsets.push(code.len());
        code.extend(word.bytes());
    }
    let listing = objdump::disassemble(&code, processor, wave);
    let mut listed = objdump::instructions(&listing);
    let sample = |offset| {
        let theirs = listed.find(|it| it.offset == offset).expect("a line");
        Sample {
            bytes: code[offset..][..theirs.length].into(),
            text: theirs.text.split(';').next().unwrap().trim_end().into(),
        }
    };
    offsets.into_iter().map(sample).collect()
}

fn compare_batch(processor: &str, wave: Wave, words: &[Word]) -> Tally<Text> {
    let set = InstructionSet::of(processor).unwrap();
    let decoder = Decoder::new(set);
    let decode = |it: &Word| decoder.decode_with_vgpr_msb(it.bytes(), wave, it.vgpr_msb);
    let ours = Vec::from_iter(words.iter().map(|it| decode(it).unwrap().to_string()));
    let theirs = if words[0].vgpr_msb != 0 {
        of_objdump(processor, wave, words)
    } else if processor == "gfx700" {
        // With no disassembler, LLVM's text is its assembler's echo of ours.
        let echoes = assemble(
            processor,
            wave,
            &Vec::from_iter(ours.iter().map(|it| &**it)),
        );
        let echoes = echoes.into_iter().zip(&ours);
        echoes.map(|(echo, ours)| echo.expect(ours)).collect()
    } else {
        let mut theirs = disassemble(
            processor,
            wave,
            &Vec::from_iter(words.iter().map(Word::bytes)),
        );
        let refused = theirs
            .iter_mut()
            .zip(words)
            .filter(|it| it.0.bytes.is_empty());
        let (places, refused): (Vec<_>, Vec<Word>) = refused.unzip();
        if !refused.is_empty() {
            println!("{processor}: {} are left to llvm-objdump", refused.len());
            let listed = of_objdump(processor, wave, &refused);
            places
                .into_iter()
                .zip(listed)
                .for_each(|(place, sample)| *place = sample);
        }
        theirs
    };
    for (word, theirs) in words.iter().zip(&theirs) {
        assert_eq!(word.bytes(), theirs.bytes, "{processor}: {}", theirs.text);
    }
    let samples = Vec::from_iter(theirs.into_iter().zip(ours.into_iter().map(Some)));
    texts::compare(set, wave, &samples).0
}

fn compare(libraries: &[&str]) -> Tally<Text> {
    let mut distinct = BTreeMap::<_, HashSet<Word>>::new();
    let mut total = 0;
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
                    total += 1;
                    words.insert(Word {
                        bytes,
                        length: length as u8,
                        vgpr_msb,
                    });
                    (rest, vgpr_msb) = (&rest[length..], ours.vgpr_msb().unwrap_or(vgpr_msb));
                }
            }
        });
    }
    println!("{libraries:?}: {total} instructions");
    let mut batches = Vec::new();
    for ((processor, wave), words) in distinct {
        let mut words = Vec::from_iter(words);
        words.sort_unstable();
        let (plain, banked): (Vec<_>, Vec<_>) = words.into_iter().partition(|it| it.vgpr_msb == 0);
        if !banked.is_empty() {
            println!(
                "{processor}: {} distinct ones are in other banks",
                banked.len()
            );
        }
        let own = plain.chunks(BATCH).chain(banked.chunks(BATCH));
        batches.extend(own.map(|words| (processor, wave, words.to_vec())));
    }
    let batches = batches.into_par_iter();
    let tallies = batches.map(|(processor, wave, words)| compare_batch(processor, wave, &words));
    tallies.reduce(Tally::default, Tally::join)
}

/// The other bits are the unused destination of 30 `v_cmpx_*`, and the high half of five 16-bit literals.
#[test]
fn compiled_libraries() {
    let bounds = [
        (Text::Exact, 700_000..=usize::MAX),
        (Text::ExactButUnusedSource, 0..=28_000),
        (Text::EqualButOtherBits, 0..=35),
    ];
    compare(&COMPILED).assert_within("compiled", &bounds);
}

/// The other bits are those of `op_sel` and `op_sel_hi` for a third scale, which `v_mfma_scale_*` lacks.
#[test]
fn assembly_kernels() {
    let bounds = [
        (Text::Exact, 200_000..=usize::MAX),
        (Text::EqualButOtherBits, 0..=5_214),
    ];
    compare(&["aiter"]).assert_within("aiter", &bounds);
}

#[test]
#[ignore = "needs scripts/fetch-corpus --all"]
fn gigabyte_library() {
    let bounds = [
        (Text::Exact, 2_000_000..=usize::MAX),
        (Text::ExactButUnusedSource, 0..=200_000),
        (Text::EqualButOtherBits, 0..=2_000),
    ];
    compare(&["librocsparse.so"]).assert_within("librocsparse", &bounds);
}
