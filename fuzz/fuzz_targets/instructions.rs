//! Any bytes as machine code and as assembly. The first byte chooses the processor, the wave size and how the kernel starts.
#![no_main]

use kdscope_isa::{Assembly, EntryPoint, File, Instruction, InstructionSet, Listing, Reader, Wave};

fn evaluate(text: &str) -> Option<i64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(u64::cast_signed),
        None => text.parse().ok(),
    }
}

fn texts(instruction: &Instruction, set: InstructionSet, wave: Wave) {
    let text = instruction.to_string();
    assert!(text.starts_with(instruction.mnemonic()));
    let tokens = instruction.tokens().into_iter();
    assert_eq!(String::from_iter(tokens.map(|it| it.text)), text);
    // A word with stray bits has a text that stands for another word, so the two need not be equal.
    if let Some(parsed) = Instruction::parse(set, &text, wave, &evaluate) {
        assert!(parsed.to_string().starts_with(parsed.mnemonic()));
    }
}

/// Each analysis may reach its limit, but what it gives must fit the listing.
fn analyses(listing: &Listing) {
    let (lines, loops) = (listing.lines(), listing.loops());
    for own in loops {
        assert!(lines[own.header].starts_block);
        assert!(own.parent.is_none_or(|it| loops[it].depth + 1 == own.depth));
    }
    let sizes = listing.sum_by_loop(|_| 1, |sum, own| *sum += own);
    assert!(sizes.iter().all(|size| (1..=lines.len()).contains(size)));
    let middle = lines.len() / 2;
    if let (Ok(counts), Ok(values)) = (listing.live_counts(), listing.live_values(middle)) {
        let vgprs = values.iter().filter(|it| it.register.file == File::Vgpr);
        assert!(vgprs.count() >= counts.get(middle).map_or(0, |it| it.vgprs.into()));
        let mut writers = values.iter().flat_map(|it| &it.writers);
        assert!(writers.all(|&line| line < lines.len()));
    }
    for range in listing.live_ranges().iter().flatten() {
        let mut places = range.writes.iter().chain(&range.reads);
        assert!(places.all(|&line| (line as usize) < lines.len()));
    }
    for spills in [None, Some(2)].map(|count| listing.spills(count)) {
        assert!(spills.iter().all(|it| it.len() == lines.len()));
    }
    let Ok(values) = listing.values() else {
        return;
    };
    for (index, line) in lines.iter().enumerate() {
        let reads = line.instruction().into_iter().flat_map(Instruction::reads);
        let known = reads.filter_map(|it| values.of(index, it));
        known.for_each(|value| assert!(!value.range.is_empty()));
    }
}

fn machine_code(set: InstructionSet, code: &[u8], wave: Wave, entry: EntryPoint) {
    let mut reader = Reader::new(set, code);
    let (usage, listing) = (reader.usage(entry), reader.listing(entry));
    // The reader takes short cuts, and must find the highest VGPR of the listed instructions.
    let mut vgprs = 0;
    for line in listing.lines() {
        let instruction = line.instruction().expect("a listed word decodes");
        assert!(line.position + instruction.length() <= code.len());
        texts(instruction, set, wave);
        let named = instruction.reads().chain(instruction.writes());
        let ends = named.filter(|it| it.file == File::Vgpr).map(|it| it.end());
        vgprs = ends.fold(vgprs, u16::max);
    }
    // A function can be read under several settings of the banks, and is listed under one.
    assert!(usage.vgprs() == vgprs.into() || usage.vgprs() > 256);
    analyses(&listing);
}

fn assembly(set: InstructionSet, text: &str, wave: Wave, start: impl Fn(EntryPoint) -> EntryPoint) {
    let mut assembly = Assembly::new(set);
    assembly.label("entry");
    for (number, line) in (1..).zip(text.lines()) {
        match line.trim().strip_suffix(':') {
            Some(label) => assembly.label(label),
            None if line.contains(".p2align") => assembly.padding(),
            None => assembly.instruction(number, line, &evaluate),
        }
    }
    if let Some(entry) = assembly.entry("entry", wave).map(start) {
        let mut reader = assembly.reader();
        reader.usage(entry);
        let listing = reader.listing(entry);
        for instruction in listing.lines().iter().filter_map(|it| it.instruction()) {
            texts(instruction, set, wave);
        }
        analyses(&listing);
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
    let start = |entry: EntryPoint| match entry.preloading(choice & 64 != 0) {
        entry if choice & 128 == 0 => entry.with_work_items([256, 4, 1]),
        entry => entry,
    };
    machine_code(set, code, wave, start(EntryPoint::new(0, wave)));
    assembly(set, &String::from_utf8_lossy(code), wave, start);
});
