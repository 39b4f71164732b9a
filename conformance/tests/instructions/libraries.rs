//! The code objects of the corpus.

use std::collections::HashMap;

use kdscope_binary::{CodeObject, Detail, Item, Scan};
use kdscope_conformance::corpus_files;
use kdscope_isa::{EntryPoint, Listing, Reader};
use kdscope_model::descriptor::Descriptor;
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

pub const COMPILED: [&str; 6] = [
    "librocrand.so",
    "libhsa-5.2.3.so",
    "bnb-rocm64.so",
    "bnb-rocm714.so",
    "bnb-rocm714.dll",
    "cupy40-cub.so",
];

/// Calls `visit` with each code object of a library, or of a folder of them.
pub fn each_object(name: &str, mut visit: impl FnMut(CodeObject)) {
    for path in corpus_files(name) {
        let file = std::fs::read(path).expect("the library; run scripts/fetch-corpus");
        for item in Scan::new(file.len() as u64, Detail::Bytes)
            .with_code()
            .over(&file)
        {
            let Item::Object(object) = item else {
                panic!("{item:?}");
            };
            if !object.kernels.is_empty() {
                visit(object);
            }
        }
    }
}

/// Calls `visit` with the listing of each kernel of a code object, whose ELF file is `bytes`.
pub fn each_listing(
    bytes: &[u8],
    object: &CodeObject,
    mut visit: impl FnMut(&Descriptor, Listing),
) {
    let elf = object::File::parse(bytes).expect("an ELF file");
    let mut sections = elf.sections();
    let text = sections
        .find(|it| it.kind() == SectionKind::Text && it.size() > 0)
        .expect("code");
    let symbols = elf.symbols().chain(elf.dynamic_symbols());
    let own = symbols.filter(|it| it.section_index() == Some(text.index()));
    let is_v2 = object.kernels[0].descriptor.facts.code_object_version == Some(2);
    let is_linked = elf.kind() != object::ObjectKind::Relocatable;
    let base = if is_linked { text.address() } else { 0 };
    let starts: HashMap<_, _> = own
        .filter(|it| is_v2 || it.kind() == SymbolKind::Text)
        .map(|it| (it.name().unwrap(), (it.address() - base) as usize))
        .collect();
    let (set, _) = object.kernels[0].descriptor.instruction_set().unwrap();
    let mut reader =
        Reader::new(set, text.data().unwrap()).with_functions(starts.values().copied().collect());
    for descriptor in object.kernels.iter().map(|it| &it.descriptor) {
        let (_, wave) = descriptor.instruction_set().unwrap();
        // In code object v2, each kernel starts with its descriptor.
        let offset = starts[&*descriptor.facts.name] + if is_v2 { 256 } else { 0 };
        let entry = descriptor.starting(EntryPoint::new(offset, wave));
        visit(descriptor, reader.listing(entry));
    }
}
