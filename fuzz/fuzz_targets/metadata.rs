//! Any bytes as the metadata note of a sound code object, in each of the note's forms.
#![no_main]

macro_rules! object {
    ($name:literal) => {
        include_bytes!(concat!("../../core/tests/fixtures/binaries/", $name))
    };
}

/// An object, and the owner and type of its note.
const HOSTS: [(&[u8], &str, u32); 4] = [
    (object!("v5.o"), "AMDGPU\0", 32),
    (object!("pal.o"), "AMDGPU\0", 32),
    (object!("v2.o"), "AMD\0", 10),
    (object!("pal-legacy.o"), "AMD\0", 12),
];
const SHT_NOTE: [u8; 4] = 7u32.to_le_bytes();

/// Appends a note, and points the note section at it.
fn with_note(object: &[u8], owner: &str, kind: u32, content: &[u8]) -> Vec<u8> {
    let mut file = object.to_vec();
    let start = file.len().next_multiple_of(4);
    let header = [owner.len() as u32, content.len() as u32, kind].map(u32::to_le_bytes);
    for part in [&[], header.as_flattened(), owner.as_bytes(), content] {
        file.extend(part);
        file.resize(file.len().next_multiple_of(4), 0);
    }
    let place = [start, file.len() - start].map(|number| (number as u64).to_le_bytes());
    let table = u64::from_le_bytes(object[40..48].try_into().unwrap()) as usize;
    let mut sections = file[table..].chunks_exact_mut(64);
    let section = sections.find(|section| section[4..8] == SHT_NOTE).unwrap();
    section[24..40].copy_from_slice(place.as_flattened());
    file
}

libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    for (object, owner, kind) in HOSTS {
        let contents = kdscope_binary::read(&with_note(object, owner, kind, content));
        let mut descriptors = contents.descriptors();
        let described = descriptors.find(|descriptor| descriptor.facts.metadata.is_some());
        described.into_iter().for_each(kdscope_fuzz::show);
    }
});
