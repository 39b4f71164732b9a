//! Any bytes as machine code and as assembly. The first byte chooses the processor, the wave size and preloading.
#![no_main]

use kdscope_isa::{Assembly, Decoder, EntryPoint, File, InstructionSet, Reader, Wave};

fn machine_code(set: InstructionSet, code: &[u8], entry: EntryPoint) {
    let (decoder, mut reader) = (Decoder::new(set), Reader::new(set, code));
    let usage = reader.usage(entry);
    // The reader takes short cuts, and must find the highest VGPR of plain decoding.
    let mut vgprs = 0;
    for line in reader.listing(entry) {
        let instruction = line.decode(&decoder, code).expect("a listed line decodes");
        assert!(instruction.to_string().starts_with(instruction.mnemonic()));
        let own = &code[..line.offset + instruction.length()];
        let alone = line.decode(&decoder, own).expect("its own bytes suffice");
        assert_eq!(alone.to_string(), instruction.to_string());
        let named = instruction.reads().chain(instruction.writes());
        let ends = named.filter(|it| it.file == File::Vgpr).map(|it| it.end());
        vgprs = ends.fold(vgprs, u16::max);
    }
    // A function can be read under several settings of the banks, and is listed under one.
    assert!(usage.vgprs() == vgprs.into() || usage.vgprs() > 256);
}

fn assembly(set: InstructionSet, text: &str, wave: Wave, preloads: bool) {
    let mut assembly = Assembly::new(set);
    assembly.label("entry");
    for (number, line) in (1..).zip(text.lines()) {
        match line.trim().strip_suffix(':') {
            Some(label) => assembly.label(label),
            None if line.contains(".p2align") => assembly.padding(),
            None => assembly.instruction(number, line, &|text| text.parse().ok()),
        }
    }
    if let Some(entry) = assembly.entry("entry", wave) {
        assembly.reader().usage(entry.preloading(preloads));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [choice, code @ ..] = bytes else {
        return;
    };
    let sets: Vec<_> = InstructionSet::all().collect();
    let set = sets[usize::from(choice % 32) % sets.len()];
    let wave = if choice & 32 == 0 {
        Wave::Wave64
    } else {
        Wave::Wave32
    };
    let preloads = choice & 64 != 0;
    machine_code(set, code, EntryPoint::new(0, wave).preloading(preloads));
    assembly(set, &String::from_utf8_lossy(code), wave, preloads);
});
